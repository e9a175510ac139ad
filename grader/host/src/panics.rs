//! Reports a panic as a failed run, at a line of the student's own file.

use grader_protocol::{Event, HostError};
use std::{backtrace::Backtrace, panic::PanicHookInfo, process};

/// The status with which Rust itself ends a program that has panicked.
const PANIC_STATUS: i32 = 101;

pub(crate) fn install_hook() {
    std::panic::set_hook(Box::new(|panic| {
        let (file, line) = place_of(panic);
        let message = message_of(panic).to_owned();
        Event::Failed(HostError { driver: None, panicked: true, message, file, line }).emit();
        process::exit(PANIC_STATUS);
    }));
}

fn message_of<'a>(panic: &'a PanicHookInfo) -> &'a str {
    let formatted = panic.payload().downcast_ref::<String>().map(String::as_str);
    let literal = panic.payload().downcast_ref::<&str>().copied();
    formatted.or(literal).unwrap_or("a panic")
}

fn place_of(panic: &PanicHookInfo) -> (String, u32) {
    let Some(location) = panic.location() else { return (String::new(), 0) };
    let place = (location.file().to_owned(), location.line());
    if is_in_exercise(location.file()) {
        return place;
    }
    // The panic is inside a library, and the student can act only on the call from their own file.
    let backtrace = Backtrace::force_capture().to_string();
    backtrace.lines().find_map(place_in_exercise).unwrap_or(place)
}

/// A host is compiled in its own folder, so its files have bare names.
fn is_in_exercise(file: &str) -> bool {
    !file.contains('/')
}

/// Reads a line of a backtrace that has the form `at ./FILE:LINE:COLUMN`, if its file is one of the exercise's.
fn place_in_exercise(text: &str) -> Option<(String, u32)> {
    let place = text.trim().strip_prefix("at ")?.trim_start_matches("./");
    let mut parts = place.split(':');
    let file = parts.next().filter(|file| is_in_exercise(file))?;
    let line = parts.next()?.parse().ok()?;
    Some((file.to_owned(), line))
}
