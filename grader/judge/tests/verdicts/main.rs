//! Verdicts on evidence that each test makes up. Nothing is built or run.

mod checks;
mod grades;
mod programs;
mod script;
mod two_devices;
