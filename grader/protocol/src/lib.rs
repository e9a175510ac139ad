//! What the grader, a host and the CPU device tell each other.
//!
//! The grader writes a [`Job`] and starts the host, which appends [`Event`]s to a file, as does
//! the CPU device inside it. Files survive a crash and work under a debugger or a sanitizer.

mod event;
mod fault;
pub mod flow;
mod history;
mod job;
mod measure;
mod reason;
pub mod seal;
mod slip;
pub mod trace;
mod workload;

pub use event::*;
pub use fault::*;
pub use history::*;
pub use job::*;
pub use measure::*;
pub use reason::*;
pub use slip::*;
pub use workload::*;

/// Names the file that events are appended to, one JSON object a line.
pub const EVENTS_VARIABLE: &str = "GRADER_EVENTS";
/// Holds the key with which the CPU device is to [`seal`] its events.
pub const SEAL_VARIABLE: &str = "GRADER_SEAL";
/// Holds the exercise's [`Signature`]s as JSON, for the CPU device.
pub const SIGNATURES_VARIABLE: &str = "GRADER_SIGNATURES";
/// Holds the seconds of processor time after which the CPU device gives up on one block.
pub const BLOCK_LIMIT_VARIABLE: &str = "GRADER_BLOCK_SECONDS";
/// Set under a debugger: the launch, block and thread that it waits for, as seven numbers.
pub const FOCUS_VARIABLE: &str = "GRADER_FOCUS";

/// Under a debugger, holds the offset into its buffer of the access that the thread in focus is to stop at.
pub const FOCUS_OFFSET_VARIABLE: &str = "GRADER_FOCUS_OFFSET";
/// Names the folder of a [`trace`]d run.
pub const TRACE_VARIABLE: &str = "GRADER_TRACE";
/// For a case of a program exercise, holds a [`Run`]'s `poison`, `checked` and `in_order` as three numbers.
pub const TURN_VARIABLE: &str = "GRADER_TURN";
/// For such a case under a debugger, these name the program's working folder and its standard input.
pub const FOLDER_VARIABLE: &str = "GRADER_FOLDER";
pub const STDIN_VARIABLE: &str = "GRADER_STDIN";

/// Set for a measured run, in which the CPU device records the host's calls and is the same on every machine.
pub const MEASURE_VARIABLE: &str = "GRADER_MEASURE";
/// Set when the library before a real driver is to time launches and copies.
pub const TIME_VARIABLE: &str = "GRADER_TIME";
/// Set when launches are to succeed and do nothing.
pub const IDLE_VARIABLE: &str = "GRADER_IDLE";
/// Set for a trial of edits: the number of a site and that of its variant, for each edit that is chosen.
/// The CPU device then ends the process at a kernel's first fault.
pub const EDITS_VARIABLE: &str = "GRADER_EDITS";
/// Names a file, to which such a trial adds the number of each site that it reaches.
pub const REACHED_VARIABLE: &str = "GRADER_REACHED";
/// Set by tests to turn off every shortcut of the CPU device's checkers, which must change no finding.
pub const NO_SHORTCUTS_VARIABLE: &str = "GRADER_NO_SHORTCUTS";
/// How many devices the CPU device shows to a whole program. Users set this one.
pub const DEVICES_VARIABLE: &str = "GRADER_CPU_DEVICES";
/// The name that the CPU device gives itself.
pub const CPU_DEVICE_NAME: &str = "grader CPU device";
