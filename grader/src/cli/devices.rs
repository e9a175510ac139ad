//! `grader devices`.

use super::{Passed, Place, json, json_error, print, say_notes, worded};
use grader_backend::{Driver, driver::Properties};
use grader_report::{
    DeviceReport, FORMAT, table, text,
    words::{bytes, number, printable},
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
    let megahertz = |clock: f64| text!("devices-megahertz", clock);
    let [per_block, on_request, per_multiprocessor] =
        [device.shared_per_block, device.shared_per_block_opt_in, device.shared_per_multiprocessor].map(size);
    let cores = |cores| text!("devices-cores-value", cores, per_multiprocessor = cores / device.multiprocessors);
    let threads = text!(
        "devices-threads-value",
        per_warp = device.warp_size,
        per_block = device.threads_per_block,
        per_multiprocessor = device.threads_per_multiprocessor
    );
    let rows = [
        (text!("devices-capability"), Some(device.compute_capability.clone())),
        (text!("devices-multiprocessors"), Some(number(device.multiprocessors))),
        (text!("devices-cores"), device.cores.map(cores)),
        (text!("devices-clock"), device.clock_mhz.map(megahertz)),
        (text!("devices-memory"), Some(bytes(device.memory))),
        (text!("devices-memory-clock"), device.memory_clock_mhz.map(megahertz)),
        (text!("devices-bus"), device.memory_bus_bits.map(|bits| text!("devices-bus-value", bits))),
        (text!("devices-peak"), device.peak_gb_per_s.map(|rate| text!("devices-peak-value", rate))),
        (text!("devices-l2"), device.l2_cache.map(size)),
        (text!("devices-shared"), Some(text!("devices-shared-value", per_block, on_request, per_multiprocessor))),
        (text!("devices-registers"), Some(text!("devices-registers-value", per_block = device.registers_per_block))),
        (text!("devices-threads"), Some(threads)),
        (
            text!("devices-blocks"),
            Some(text!("devices-blocks-value", per_multiprocessor = device.blocks_per_multiprocessor)),
        ),
        (text!("devices-block-limits"), Some(extent(device.block_limits))),
        (text!("devices-grid-limits"), Some(extent(device.grid_limits))),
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
    say_notes(&notes);
    Ok(true)
}
