//! What the CPU device records in a measured run: memory traffic, and the host's calls.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    GlobalLoad,
    GlobalStore,
    GlobalAtomic,
    SharedLoad,
    SharedStore,
    SharedAtomic,
}

impl Operation {
    pub fn is_shared(self) -> bool {
        self >= Self::SharedLoad
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traffic {
    /// One for each thread and value.
    pub accesses: u64,
    /// One for each time that a warp makes the access.
    pub requests: u64,
    /// The same, with a request for 8-byte values counted twice and one for 16-byte values four times.
    pub word_requests: u64,
    /// The 32-byte sectors of global memory that the requests touch.
    pub sectors: u64,
    /// The extra turns that requests take, as their lanes want different words of one bank of shared memory.
    pub conflicts: u64,
}

impl std::ops::AddAssign for Traffic {
    fn add_assign(&mut self, other: Self) {
        self.accesses += other.accesses;
        self.requests += other.requests;
        self.word_requests += other.word_requests;
        self.sectors += other.sectors;
        self.conflicts += other.conflicts;
    }
}

/// One launch's traffic at one place in the code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Count {
    /// As in [`crate::Actor`].
    pub trace: Vec<u64>,
    pub operation: Operation,
    pub traffic: Traffic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Upload,
    Download,
    OnDevice,
}

/// Something that a host does. Events are known by their handles.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Call {
    Launch(LaunchShape),
    /// With `waits`, all earlier work has ended when the call returns, and so has the copy.
    Copy {
        direction: Direction,
        pinned: bool,
        waits: bool,
    },
    /// Follows an upload, with the [`digest`] of its bytes.
    Uploaded(u64),
    /// Follows a launch or a copy that has taken this place in the device's order of work.
    ///
    /// `beside` has the places of the earlier copies that a launch may overlap, or of the launches that a copy may.
    Queued {
        place: u64,
        bytes: usize,
        beside: Vec<u64>,
    },
    Record(usize),
    /// For what came before this event, or for everything.
    Wait(Option<usize>),
    Elapsed {
        start: usize,
        stop: usize,
    },
    /// It reads the computer's own clock.
    Clock,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LaunchShape {
    pub kernel: String,
    pub blocks: u64,
    pub threads: usize,
    /// How many such blocks fit on one multiprocessor at once.
    pub resident: usize,
    /// The threads that one multiprocessor holds.
    pub capacity: usize,
    pub multiprocessors: usize,
}

/// FNV-1a, as this crate goes into every host and must stay small.
pub fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |digest, &byte| (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
