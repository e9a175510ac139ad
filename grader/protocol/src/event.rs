//! What a running program reports.

use crate::{Breakage, Call, Count, EVENTS_VARIABLE, Fault, Gap, Shape, Workload, seal};
use serde::{Deserialize, Serialize};
use std::{fs::File, io::Write, sync::OnceLock};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The host is about to open the device.
    Opening,
    /// The next run of the job starts, on the device of this name.
    Began { device: String },
    /// The run hands back one of several outputs. Its file is the run's own, with `.0`, `.1` and so on added.
    Named { name: String, shape: Shape },
    /// The run returned. There is no shape if its outputs are named.
    Returned { shape: Option<Shape>, seconds: f64 },
    /// The run returned an error, or panicked.
    Failed(HostError),
    /// The end-of-run record. Without it a run is never clean.
    Ended(Summary),
    /// The CPU device vouches for the run, where it has been given a key.
    Sealed(seal::Seal),
    /// The CPU device caught something.
    Fault(Fault),
    /// A launch that is still running has shown this. It counts only if the process dies before [`Self::Settled`].
    Suspected(Fault),
    /// That launch has ended, and its faults follow.
    Settled,
    /// The CPU device has got through more blocks. At most one a second, and only with a limit for blocks.
    Progress { launch: u32 },
    /// How far a launch that takes long has come.
    Covered(Coverage),
    /// A launch's memory traffic, from a kernel that was built for counting.
    Counted(Vec<Count>),
    /// A checked launch has made more accesses than any before it in this run, or is repeating very many stores.
    Worked(Box<Workload>),
    /// In a measured run, a call with the code addresses in the host that led to it, innermost first.
    Called { call: Call, trace: Vec<u64> },
    /// The host read a clock. The host crate itself does so twice in each run.
    ReadClock,
    /// The host read a file, the environment or something else that is not part of its case.
    ReadSurroundings,
    /// A program tried to change this file, which is outside its folder, and was stopped.
    WroteOutside(String),
    /// A checker could not cover everything.
    Limited(Gap),
    /// The machine failed, not the program.
    Broken(Breakage),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HostError {
    /// The driver's name for the error, if it came from the driver.
    pub driver: Option<String>,
    pub panicked: bool,
    pub message: String,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// How many launches of this run came before.
    pub launch: u32,
    /// The share of its threads that have ended, which is above 0, and how long they took.
    pub share: f64,
    pub seconds: f64,
}

impl Coverage {
    /// If the other threads take as long.
    pub fn seconds_left(&self) -> f64 {
        self.seconds * (1.0 - self.share) / self.share
    }
}

/// Filled in by the CPU device, or by the library that sits before a real driver.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[repr(C)]
pub struct Summary {
    pub launches: u32,
    /// The host filled device memory with zeros, which hides the poison.
    pub zeroed: bool,
    /// The driver refused a launch outright.
    pub launch_refused: bool,
    /// In all launches. On a GPU this and the next are measured only on request.
    pub kernel_seconds: f64,
    /// In all copies and fills.
    pub copy_seconds: f64,
}

pub(crate) fn file() -> Option<&'static File> {
    static FILE: OnceLock<Option<File>> = OnceLock::new();
    let open = || File::options().append(true).create(true).open(std::env::var_os(EVENTS_VARIABLE)?).ok();
    FILE.get_or_init(open).as_ref()
}

impl Event {
    /// Whether no host has any business to report it.
    pub fn is_only_the_devices(&self) -> bool {
        match self {
            Self::Sealed(_) | Self::Fault(_) | Self::Suspected(_) | Self::Settled | Self::Progress { .. } => true,
            Self::Counted(_) | Self::Worked(_) | Self::Called { .. } | Self::Limited(_) => true,
            Self::Covered(_) => true,
            Self::Opening | Self::Began { .. } | Self::Named { .. } | Self::Returned { .. } | Self::Failed(_) => false,
            Self::Ended(_) | Self::ReadClock | Self::ReadSurroundings | Self::WroteOutside(_) | Self::Broken(_) => {
                false
            }
        }
    }

    /// Appends the event in one write, so that the host's and the device's never interleave.
    pub fn emit(&self) {
        if let (Some(mut file), Ok(json)) = (file(), serde_json::to_vec(self)) {
            let line = [seal::next_signature(&json).as_bytes(), &json, b"\n"].concat();
            // A lost event loses the end-of-run record too, which the grader notices.
            let _ = file.write_all(&line);
        }
    }
}
