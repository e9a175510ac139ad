//! `grader bandwidth`.

use super::{
    Passed, Place,
    figures::{Files, caveat},
    json, json_error, say, worded,
};
use anyhow::Result;
use grader_backend::{
    Driver,
    driver::{Direction, Memory, RUNS, Rate},
};
use grader_report::{
    DeviceReport, FORMAT, plot, table, text,
    words::{bytes, figure},
};
use std::path::PathBuf;

/// Measure copies to the device, from it and on it, over a range of sizes
#[derive(clap::Args)]
pub struct Args {
    /// The host's memory [default: both]
    #[arg(long, value_enum)]
    memory: Option<Memory>,
    /// The folder for the CSV file and the plot [default: .grader/measured]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

/// The rates of each kind of copy.
fn kinds(rates: &[Rate]) -> impl Iterator<Item = &[Rate]> {
    rates.chunk_by(|a, b| (a.direction, a.memory) == (b.direction, b.memory))
}

/// Its direction, and its host memory.
fn label(rate: &Rate) -> [String; 2] {
    let direction = match rate.direction {
        Direction::HostToDevice => text!("bandwidth-to-device"),
        Direction::DeviceToHost => text!("bandwidth-to-host"),
        Direction::DeviceToDevice => text!("bandwidth-on-device"),
    };
    let memory = match rate.memory {
        Some(Memory::Pinned) => text!("bandwidth-pinned"),
        Some(Memory::Pageable) => text!("bandwidth-pageable"),
        None => text!("bandwidth-both-ways"),
    };
    [direction, memory]
}

fn measure(args: &Args, place: &Place) -> Result<(Driver, Vec<Rate>, Files)> {
    let driver = Driver::find(|| place.cache(), place.device)?;
    let rates = driver.bandwidth(&args.memory.map_or(vec![Memory::Pageable, Memory::Pinned], |memory| vec![memory]))?;
    let line = |rates: &[Rate]| plot::Series {
        name: label(&rates[0]).join(", "),
        values: rates.iter().map(|rate| (rate.bytes, rate.gb_per_s)).collect(),
    };
    let caveat = caveat(driver.target.has_real_speed());
    let plot = plot::rates(
        &text!("bandwidth-title", device = driver.target.name),
        caveat.as_deref(),
        &kinds(&rates).map(line).collect::<Vec<_>>(),
    )?;
    let files = Files::write(
        args.out.as_deref(),
        place,
        "bandwidth",
        &DeviceReport::from(&driver.target),
        (&rates, "direction memory bytes ms gb_per_s"),
        plot,
    )?;
    Ok((driver, rates, files))
}

pub fn run(args: Args, place: &Place) -> Passed {
    let (driver, rates, files) = json_error(args.json, measure(&args, place))?;
    let (device, notes) = (DeviceReport::from(&driver.target), worded(&driver.notes));
    if args.json {
        let document = serde_json::json!({
            "format": FORMAT, "verdict": "pass", "device": device, "rates": rates, "runs": RUNS, "saved": files, "notes": notes
        });
        return json(&document).map(|()| true);
    }
    let kinds: Vec<_> = kinds(&rates).collect();
    let header =
        |part: usize| [String::new()].into_iter().chain(kinds.iter().map(move |rates| label(&rates[0])[part].clone()));
    let row = |size: usize| {
        [bytes(kinds[0][size].bytes)]
            .into_iter()
            .chain(kinds.iter().map(|rates| figure(rates[size].gb_per_s)))
            .collect()
    };
    let rows = [header(1).collect()].into_iter().chain((0..kinds[0].len()).map(row));
    say(format_args!("{}\n", text!("bandwidth-heading", device = device.name, runs = RUNS)));
    say(table(&header(0).collect::<Vec<_>>(), 0, rows));
    files.say(&notes);
    Ok(true)
}
