//! What the judge asks the back ends to do.

use serde::{Deserialize, Serialize};

/// The bytes that fill fresh device memory in a case's first run and in its second.
pub const POISONS: [u8; 2] = [0xfe, 0x7b];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    Build,
    Run(Batch),
    /// Asks the compiler for a local variable that is read before it is set, which no checker can see.
    UnsetLocal,
}

/// Runs that may share a process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub role: Role,
    pub mode: Mode,
    pub turns: Vec<Turn>,
    /// How many times this batch has been asked for before.
    pub attempt: u8,
}

/// What a back end is needed for. One back end may fill several roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The device that the user chose, whose outputs count.
    Target,
    /// The device that runs the grader's own checkers.
    Checkers,
    /// The vendor's checking tools, on the target.
    Sanitizer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// An ordinary run of a check.
    Judged,
    /// The host's calls are recorded. With `traffic`, the kernel's memory traffic is counted too.
    Measured { traffic: bool },
    /// Local variables start as zeros instead of as poison.
    ZeroedLocals,
    /// Launches do nothing, and uploads are recorded.
    WithoutKernels,
    /// A run on a user's own input, which may be large and so may take long.
    Unhurried,
    /// Launches and copies are timed. Only the first turn's output is kept.
    Timed,
    /// The run is recorded for `grader explain`. The judge never asks for it.
    Traced,
    /// A whole program runs. A `rerun` prints nothing, and reads a copy of the first run's standard input.
    Program { rerun: bool },
}

/// One run of one case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    /// The case's index in the exercise.
    pub case: usize,
    /// The byte that fills fresh device memory. With 0, the memory is left as it comes.
    pub poison: u8,
    /// Whether every checker runs, or only addresses are checked.
    pub checked: bool,
}

impl Batch {
    pub fn new(role: Role, mode: Mode, turns: impl Into<Vec<Turn>>) -> Self {
        Self { role, mode, turns: turns.into(), attempt: 0 }
    }
}

impl Turn {
    pub fn first(case: usize, checked: bool) -> Self {
        Self { case, poison: POISONS[0], checked }
    }

    /// A value that holds the poison in both runs was never written.
    pub fn second(case: usize, checked: bool) -> Self {
        Self { case, poison: POISONS[1], checked }
    }

    pub fn is_second(self) -> bool {
        self.poison == POISONS[1]
    }
}
