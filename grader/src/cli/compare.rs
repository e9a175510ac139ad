//! `grader compare`.

use super::{Passed, json, json_error, say};
use anyhow::{Result, ensure};
use grader_lab::data::{self, read_picture};
use grader_model::picture::Channels;
use grader_report::{FORMAT, difference, text};
use grader_sys::process::joined;
use serde_json::json as object;
use std::{path::PathBuf, thread};

/// Compare two pictures pixel by pixel, as 8-bit RGB
#[derive(clap::Args)]
pub struct Args {
    /// A PNG, JPEG, PPM, PGM or BMP file
    a: PathBuf,
    /// The one to compare it with
    b: PathBuf,
    /// Write a picture of where they differ
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

/// Whether they are the same, in words, and as data.
fn compare(args: &Args) -> Result<(bool, String, serde_json::Value)> {
    if let Some(diff) = args.diff.as_ref().and_then(|diff| diff.canonicalize().ok()) {
        ensure!(
            [&args.a, &args.b].iter().all(|path| path.canonicalize().ok().as_ref() != Some(&diff)),
            text!("compare-would-replace")
        );
    }
    let (a, b) = thread::scope(|scope| {
        let b = scope.spawn(|| read_picture(&args.b, Channels::Exactly(3)));
        (read_picture(&args.a, Channels::Exactly(3)), joined(b))
    });
    let (a, b) = (a?, b?);
    let (width, pixels, sizes) =
        (a.shape.width, a.shape.pixels(), [&a, &b].map(|picture| [picture.shape.width, picture.shape.height]));
    if a.shape != b.shape {
        let [first, second] = sizes.map(|[width, height]| format!("{width}×{height}"));
        return Ok((
            false,
            text!("compare-sizes", a = args.a.display().to_string(), b = args.b.display().to_string(), first, second),
            object!({ "sizes": sizes }),
        ));
    }
    args.diff.iter().try_for_each(|path| data::write(&difference::draw(&a, &b, |_, error| error > 0), path))?;
    let Some(found) = difference::measure(&a, &b) else {
        return Ok((true, text!("compare-identical", pixels), object!({ "sizes": sizes, "differing": 0 })));
    };
    let (place, values) =
        (|pixel: usize| (pixel % width, pixel / width), [&a, &b].map(|picture| &picture.bytes[3 * found.first..][..3]));
    let point = |pixel: usize| format!("{:?}", place(pixel));
    let [in_a, in_b] = values.map(|colour| format!("{colour:?}"));
    let mut lines = vec![
        text!("compare-differing", differing = found.pixels, pixels, share = found.pixels as f64 / pixels as f64),
        text!("compare-first", point = point(found.first), in_a, in_b),
        text!("compare-largest", error = found.largest.0, point = point(found.largest.1)),
    ];
    lines.extend(args.diff.iter().map(|path| text!("compare-picture", path = path.display().to_string())));
    let data = object!({
        "sizes": sizes, "differing": found.pixels, "first": place(found.first), "first_values": values,
        "largest_error": found.largest.0, "largest_at": place(found.largest.1),
    });
    Ok((false, lines.join("\n"), data))
}

pub fn run(args: Args) -> Passed {
    let (same, text, mut data) = json_error(args.json, compare(&args))?;
    if args.json {
        (data["format"], data["verdict"]) = (FORMAT.into(), if same { "pass" } else { "fail" }.into());
        json(&data)?;
    } else {
        say(text);
    }
    Ok(same)
}
