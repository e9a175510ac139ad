//! Finds the first error, and its place in the student's files, in rustc's JSON.

use crate::build::messages;
use anyhow::{Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use grader_model::{MachineFault, Place, Refusal, RefusalCause};
use grader_sys::{
    pattern,
    process::{End, Finished},
};
use std::path::Path;

/// The refusal of a rustc that failed on `file`, or an error if the machine is at fault.
pub fn refusal(finished: &Finished, file: &str) -> Result<Refusal> {
    let (mut text, mut errors) = (String::new(), Vec::new());
    for line in finished.stderr.lines() {
        match serde_json::from_str::<Diagnostic>(line) {
            Ok(diagnostic) => {
                text += diagnostic.rendered.as_deref().unwrap_or_default();
                errors.extend((diagnostic.level == DiagnosticLevel::Error).then_some(diagnostic));
            }
            // A rustc that crashes says so in plain text.
            Err(_) => text.extend([line, "\n"]),
        }
    }
    let as_text = Finished { end: finished.end, stdout: finished.stdout.clone(), stderr: text };
    let mut refusal = messages::refusal("rustc", &as_text)?;
    if let Some(first) = errors.first().filter(|_| refusal.cause == RefusalCause::Diagnostic) {
        refusal.message =
            messages::shortened(messages::cleaned(&first.message).lines().next().unwrap_or_default().trim());
    }
    let span = errors.iter().find_map(own_span);
    let has_no_main = errors.iter().filter_map(|error| error.code.as_ref()).any(|code| code.code == "E0601");
    // A diagnostic that quotes a very long line is cut off with the rest of the output.
    let is_cut_off = errors.is_empty() && finished.stderr.starts_with('{');
    let was_stopped = !matches!(finished.end, End::Exited(_));
    let is_in_the_code =
        span.is_some() || has_no_main || is_cut_off || was_stopped || refusal.log.contains("undefined");
    ensure!(is_in_the_code, MachineFault::RustcFails { message: messages::complaint(refusal) });
    refusal.file = Some(span.map_or(file.into(), |span| messages::plain_path(&messages::cleaned(&span.file_name))));
    if let Some(habit) = span.zip(errors.first()).and_then(|(span, first)| habit_from_c(span, first)) {
        refusal.cause = habit;
    }
    refusal.line = span.map(|span| span.line_start as u32);
    let place =
        |span: &DiagnosticSpan| Place { file: messages::plain_path(&span.file_name), line: span.line_start as u32 };
    refusal.errors = errors.iter().filter_map(own_span).map(place).collect();
    Ok(refusal)
}

/// What someone who knows C has probably written on the line of an error.
fn habit_from_c(span: &DiagnosticSpan, error: &Diagnostic) -> Option<RefusalCause> {
    let line = span.text.first()?.text.split("//").next()?;
    let types = r"(?:unsigned|int|float|double|long|size_t|char|auto|dim3)";
    let habits = [
        (RefusalCause::LoopOfC, r"\bfor\s*\(.*;|\w(?:\+\+|--)\s*[;)]".into(), true),
        (RefusalCause::DeclarationOfC, format!(r"^\s*(?:const\s+)?{types}[\s*]+\w+[\w\s]*[=;(]"), true),
        (RefusalCause::CastOfC, format!(r"\((?:{types}|[iuf](?:8|16|32|64|size))\)\s*[\w(]"), !line.contains("sizeof")),
        (RefusalCause::CeilOfC, r"(?:^|[^.\w])ceilf?\s*\(".into(), true),
        (RefusalCause::SizeofOfC, r"\bsizeof\b".into(), true),
        (RefusalCause::CopyOrderOfC, r"\bmemcpy_\w+\(\s*&mut\b".into(), true),
        (RefusalCause::ConditionalOfC, r"\s\?\s.*\s:\s".into(), true),
    ];
    let habit = habits.into_iter().find(|(_, sign, may_be)| *may_be && pattern(sign).is_match(line));
    let mixes_numbers = pattern(r"expected `[iuf](?:\d+|size)`, found `[iuf](?:\d+|size)`");
    let mixed = error.rendered.as_ref().is_some_and(|rendered| mixes_numbers.is_match(rendered));
    habit.map(|(cause, ..)| cause).or(mixed.then_some(RefusalCause::MixedNumbers))
}

/// Where the error is. One inside another crate's macro is placed on the student's call of that macro.
fn own_span(error: &Diagnostic) -> Option<&DiagnosticSpan> {
    let primary = error.spans.iter().filter(|span| span.is_primary).min_by_key(|span| span.byte_start);
    let mut calls = std::iter::successors(primary, |span| Some(&span.expansion.as_ref()?.span));
    let in_a_library = |span: &DiagnosticSpan| span.expansion.is_some() && Path::new(&span.file_name).is_absolute();
    calls.find(|span| !messages::is_foreign(&span.file_name) && !in_a_library(span))
}

#[cfg(test)]
mod tests {
    use super::*;
    use grader_sys::{files::Scratch, process};

    fn refused(code: &str, flags: &[&str]) -> Result<Refusal> {
        let folder = Scratch::new().unwrap();
        std::fs::write(folder.join("host.rs"), code).unwrap();
        let mut rustc = std::process::Command::new(crate::host::rust_tool("rustc").unwrap());
        rustc.args(["host.rs", "--edition=2024", "--error-format=json"]).args(flags).current_dir(&*folder);
        refusal(&process::tool(&mut rustc).unwrap(), "host.rs")
    }

    #[test]
    fn the_first_error_is_found_with_its_line_and_its_log() {
        let refusal = refused("fn main() {\n    x;\n    y;\n}", &[]).unwrap();
        assert_eq!((refusal.message.as_str(), refusal.line), ("cannot find value `x` in this scope", Some(2)));
        assert!(refusal.log.starts_with("error[E0425]: cannot find value `x` in this scope\n --> host.rs:2:5\n"));
    }

    #[test]
    fn a_habit_from_c_is_known_by_its_line() {
        for (line, cause) in [
            ("int blocks = n / 2;", RefusalCause::DeclarationOfC),
            ("let blocks = ceil(n / 2);", RefusalCause::CeilOfC),
            ("let bytes = n * sizeof(uchar3);", RefusalCause::SizeofOfC),
            ("memcpy_dtod(&mut n, &n);", RefusalCause::CopyOrderOfC),
            ("for (int i = 0; i < n; i++) {}", RefusalCause::LoopOfC),
            ("let a = n > 1 ? n : 1;", RefusalCause::ConditionalOfC),
            ("let a = (int) n;", RefusalCause::CastOfC),
            ("let a: i32 = n;", RefusalCause::MixedNumbers),
            ("let a = (m as f32).ceil(); // int b = sizeof(c);", RefusalCause::Diagnostic),
        ] {
            let code =
                format!("fn memcpy_dtod(_: &u32, _: &mut u32) {{}}\nfn main() {{\nlet mut n = 1u32;\n{line}\n}}");
            assert_eq!(refused(&code, &[]).unwrap().cause, cause, "{line}");
        }
    }

    #[test]
    fn an_error_inside_a_library_macro_is_placed_on_its_call() {
        let refusal = refused("struct A;\nfn main() {\n    assert_eq!(A, A);\n}", &[]).unwrap();
        assert_eq!((refusal.file.as_deref(), refusal.line), (Some("host.rs"), Some(3)));
    }

    #[test]
    fn a_linker_that_fails_on_right_code_is_a_fault_of_the_machine() {
        let error = refused("fn main() {}", &["-Clinker=false"]).unwrap_err();
        assert!(matches!(error.downcast_ref(), Some(MachineFault::RustcFails { .. })), "{error}");
    }
}
