//! `grader doctor`.

use super::{Passed, Place, json, say};
use crate::doctor::{self, Check, Status};
use grader_report::{FORMAT, text, words::printable};

/// Find the tools, try them on a kernel, and say how to mend what does not work
#[derive(clap::Args)]
pub struct Args {
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, place: &Place) -> Passed {
    let mut checks = Vec::new();
    doctor::examine(|| place.cache(), place.device, &mut |check: Check| {
        let mark = match check.status {
            Status::Ok => "✓",
            Status::Absent => "–",
            Status::Broken => "✗",
        };
        if !args.json {
            say(format_args!("{mark} {}: {}", check.label(), printable(&check.detail)));
        }
        checks.push(check);
    });
    let works = checks.iter().all(|check| check.status != Status::Broken);
    if args.json {
        json(
            &serde_json::json!({ "format": FORMAT, "verdict": if works { "pass" } else { "error" }, "checks": checks }),
        )?;
    } else if works {
        say(format!("\n{}", text!("doctor-all-works")));
    }
    let broken: Vec<_> = checks.iter().filter(|check| check.status == Status::Broken).map(Check::label).collect();
    anyhow::ensure!(works, text!("doctor-faults", checks = broken.join(", ")));
    Ok(true)
}
