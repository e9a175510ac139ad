//! `grader devices`.

use super::{Passed, Place, json, json_error, print, say, worded};
use grader_backend::{Driver, driver::Properties};
use grader_report::{
    DeviceReport, FORMAT, table,
    words::{bytes, figure, number, printable},
};

/// Show every GPU's properties and limits
#[derive(clap::Args)]
pub struct Args {
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

fn rows(device: &Properties) -> Vec<Vec<String>> {
    let size = |amount: i32| bytes(amount as usize);
    let extent = |limits: [i32; 3]| limits.map(number).join(" × ");
    let megahertz = |clock: f64| format!("{} MHz", figure(clock));
    let shared = [device.shared_per_block, device.shared_per_block_opt_in, device.shared_per_multiprocessor].map(size);
    let rows = [
        ("Compute capability", Some(device.compute_capability.clone())),
        ("Multiprocessors", Some(number(device.multiprocessors))),
        (
            "Cores",
            device
                .cores
                .map(|cores| format!("{}, or {} a multiprocessor", number(cores), cores / device.multiprocessors)),
        ),
        ("Clock", device.clock_mhz.map(megahertz)),
        ("Memory", Some(bytes(device.memory))),
        ("Memory clock", device.memory_clock_mhz.map(megahertz)),
        ("Memory bus", device.memory_bus_bits.map(|bits| format!("{} bits", number(bits)))),
        ("Peak bandwidth", device.peak_gb_per_s.map(|rate| format!("{} GB/s", figure(rate)))),
        ("L2 cache", device.l2_cache.map(size)),
        (
            "Shared memory",
            Some(format!("{} a block ({} on request), {} a multiprocessor", shared[0], shared[1], shared[2])),
        ),
        ("Registers", Some(format!("{} a block", number(device.registers_per_block)))),
        (
            "Threads",
            Some(format!(
                "{} a warp, {} a block, {} a multiprocessor",
                device.warp_size,
                number(device.threads_per_block),
                number(device.threads_per_multiprocessor)
            )),
        ),
        ("Blocks", Some(format!("{} a multiprocessor", device.blocks_per_multiprocessor))),
        ("Block limits", Some(extent(device.block_limits))),
        ("Grid limits", Some(extent(device.grid_limits))),
    ];
    rows.into_iter().filter_map(|(name, value)| Some(vec![format!("  {name}"), value?])).collect()
}

pub fn run(args: Args, place: &Place) -> Passed {
    let found = Driver::find(|| place.cache(), place.device).and_then(|driver| Ok((driver.properties()?, driver)));
    let (devices, driver) = json_error(args.json, found)?;
    let (device, notes) = (DeviceReport::from(&driver.target), worded(&driver.notes));
    if args.json {
        let document = serde_json::json!({ "format": FORMAT, "verdict": "pass", "device": device, "devices": devices, "notes": notes });
        return json(&document).map(|()| true);
    }
    for device in &devices {
        print(format_args!("{}: {}{}\n", device.index, printable(&device.name), table(&["", ""], 2, rows(device))));
    }
    notes.iter().for_each(|note| say(format_args!("Note: {note}.")));
    Ok(true)
}
