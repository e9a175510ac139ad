//! `grader compare`.

use super::{Passed, json, json_error, say};
use anyhow::{Result, ensure};
use grader_lab::data::{self, read_picture};
use grader_report::{
    FORMAT, difference,
    words::{count, number, percent},
};
use grader_sys::process::joined;
use serde_json::json as object;
use std::{path::PathBuf, thread};

/// Compare two pictures pixel by pixel, as 8-bit RGB
#[derive(clap::Args)]
pub struct Args {
    /// A PNG or JPEG file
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
            "--diff would replace one of the two pictures; give it another name"
        );
    }
    let (a, b) = thread::scope(|scope| {
        let b = scope.spawn(|| read_picture(&args.b, Some(3)));
        (read_picture(&args.a, Some(3)), joined(b))
    });
    let (a, b) = (a?, b?);
    let (width, pixels, sizes) =
        (a.shape.width, a.shape.pixels(), [&a, &b].map(|picture| [picture.shape.width, picture.shape.height]));
    if a.shape != b.shape {
        let [first, second] = sizes.map(|[width, height]| format!("{width}×{height}"));
        return Ok((
            false,
            format!("The sizes differ: {} is {first}, and {} is {second}.", args.a.display(), args.b.display()),
            object!({ "sizes": sizes }),
        ));
    }
    args.diff.iter().try_for_each(|path| data::write(&difference::draw(&a, &b, |_, error| error > 0), path))?;
    let Some(found) = difference::measure(&a, &b) else {
        return Ok((
            true,
            format!("Identical: all {} are the same, as 8-bit RGB.", count(pixels, "pixel")),
            object!({ "sizes": sizes, "differing": 0 }),
        ));
    };
    let (place, values) =
        (|pixel: usize| (pixel % width, pixel / width), [&a, &b].map(|picture| &picture.bytes[3 * found.first..][..3]));
    let mut text = format!(
        "{} of {} differ ({}).\n",
        number(found.pixels),
        count(pixels, "pixel"),
        percent(found.pixels as f64 / pixels as f64)
    );
    text += &format!("The first is {:?}: {:?} against {:?}.\n", place(found.first), values[0], values[1]);
    text += &format!("The largest error is {}, at {:?}.", found.largest.0, place(found.largest.1));
    text.extend(args.diff.iter().map(|path| format!("\nThe difference: {}", path.display())));
    let data = object!({ "sizes": sizes, "differing": found.pixels, "first": place(found.first), "first_values": values, "largest_error": found.largest.0, "largest_at": place(found.largest.1) });
    Ok((false, text, data))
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
