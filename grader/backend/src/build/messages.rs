//! Finds the first error, and its place in the student's files, in what a tool printed.

use crate::setup;
use anyhow::{Result, bail, ensure};
use grader_model::{MachineFault, Place, Refusal, RefusalCause, printable};
use grader_sys::{
    pattern,
    process::{End, Finished},
};
use regex_lite::Regex;
use std::sync::LazyLock;

const LOG_LINES: usize = 30;
const LOG_COLUMNS: usize = 300;

/// A file's name as the student knows it, without the scratch folder that it was compiled in.
pub fn plain_path(path: &str) -> String {
    static SCRATCH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^.*/\.grader-\w+/source/"));
    SCRATCH.replace(path, "").trim_start_matches("./").into()
}

/// Whether a file is part of a compiler, of a toolkit or of the grader.
pub fn is_foreign(path: &str) -> bool {
    const SIGNS: &str = concat!(
        r"^<|^/usr/(include|lib)|^/usr/.*/include/|^/rustc/",
        r"|/(support|prelude)/[0-9a-f]{24}/|/targets/[\w-]+/include/|/include/c\+\+/|(^|/)grader-cccl/",
    );
    static FOREIGN: LazyLock<Regex> = LazyLock::new(|| pattern(SIGNS));
    FOREIGN.is_match(path)
}

/// A tool's words, fit to be shown and without the names of scratch folders.
pub fn cleaned(printed: &str) -> String {
    pattern(r"[^\s']*/\.grader-\w+/(source/)?").replace_all(&printable(printed), "").into()
}

pub fn shortened(line: &str) -> String {
    line.chars().take(LOG_COLUMNS).collect()
}

/// The refusal of a tool that failed, or an error if the machine is at fault.
pub fn refusal(tool: &str, finished: &Finished) -> Result<Refusal> {
    let printed = cleaned(&finished.printed());
    if let Some((line, setup)) = setup::shortage(&printed) {
        bail!(MachineFault::ToolFails { tool: tool.into(), message: line.into(), setup });
    }
    ensure!(finished.end != End::Signalled(libc::SIGKILL), MachineFault::ToolKilled { tool: tool.into() });
    let mut refusal = first_error(&printed);
    if !matches!(finished.end, End::Exited(_) | End::Signalled(_)) {
        (refusal.cause, refusal.message) = (RefusalCause::OverLimits, String::new());
    }
    if refusal.message.starts_with("undefined reference to") {
        refusal.cause = RefusalCause::UndefinedReference;
    } else if refusal.message.contains("__grader::Launch") {
        refusal.cause = RefusalCause::LaunchConfiguration;
    }
    let lines = printed.lines().filter(|line| concerns_the_student(line)).take(LOG_LINES);
    let log = lines.map(|line| shortened(line) + "\n").collect();
    Ok(Refusal { tool: tool.into(), log, errors: places_of_errors(&printed), ..refusal })
}

/// An error inside a template counts on the line that uses the template.
fn places_of_errors(printed: &str) -> Vec<Place> {
    let place = |line: &str| {
        let signs = [": error: ", ":   required from here", ": note: in instantiation of"];
        let mut parts = signs.iter().find_map(|sign| line.split_once(sign))?.0.split(':');
        let file = parts.next().filter(|file| !is_foreign(file))?;
        Some(Place { file: plain_path(file), line: parts.next()?.parse().ok()? })
    };
    printed.lines().filter_map(place).collect()
}

/// A launch becomes templates in the grader's own header, and the compiler's way through those helps nobody.
fn concerns_the_student(line: &str) -> bool {
    let is_ours = line.contains("__grader") || line.contains("/include/grader/") || line.contains("In lambda function");
    let is_ours = is_ours || line.contains("In instantiation of") && line.contains("<lambda(auto");
    let is_aside =
        line.starts_with("make: *** [") || line.contains(": warning: ") || line.ends_with("required from here");
    let is_a_way_in = line.starts_with("In file included from ") || line.trim_start().starts_with("from ");
    !(is_aside
        || is_ours
        || is_a_way_in
            && (line.contains("/support/") || line.contains("grader-cccl/") || line.contains("<command-line>")))
}

/// The first line of a tool that could not do its work, for a [`MachineFault`].
pub fn complaint(refusal: Refusal) -> String {
    match refusal.cause {
        RefusalCause::Diagnostic | RefusalCause::UndefinedReference => refusal.message,
        _ => refusal.log.lines().next().unwrap_or_default().into(),
    }
}

fn first_error(printed: &str) -> Refusal {
    let error = pattern(concat!(
        r"(?:^|[:)] |^ptxas |^nvlink |^nvcc )(?:fatal error|catastrophic error|error(?: #[\w-]+)?|fatal) *: (.*)",
        r"|((?:undefined reference to|multiple definition of) .*)|\*\*\* ([^\[].*?)\.?(?:  Stop\.)?$|^(?:make|/bin/sh): (?:\d+: |line \d+: )?(.*(?:not found|No such file or directory))",
    ));
    let lines: Vec<_> = printed.lines().collect();
    let found = lines
        .iter()
        .enumerate()
        .find_map(|(index, line)| Some((index, error.captures(line)?.iter().skip(1).flatten().next()?.as_str())));
    let Some((index, message)) = found else {
        return match lines.iter().find(|line| !line.trim().is_empty()) {
            Some(first) => Refusal { message: first.trim().into(), ..Refusal::default() },
            None => Refusal { cause: RefusalCause::Silent, ..Refusal::default() },
        };
    };
    // An error inside a header is placed on the student's line that led to it, which is printed nearby.
    let place = pattern(r"^(?:In file included from |\s+from |.*/ld: )?([^\s:(][^:(]*)(?::(\d+)|\((\d+)\))(?:[:,]|$)");
    let near = lines[index..]
        .iter()
        .take(2)
        .chain(lines[..index].iter().rev().take_while(|line| !line.contains("warning")))
        .chain(&lines[index..]);
    let mut places = near
        .filter_map(|line| place.captures(line))
        .filter(|parts| !is_foreign(&parts[1]) && !parts[1].starts_with("make"));
    let (file, line) = places.next().map_or((None, None), |parts| {
        (Some(plain_path(&parts[1])), parts.get(2).or(parts.get(3)).and_then(|line| line.as_str().parse().ok()))
    });
    Refusal { message: shortened(message.trim()), file, line, ..Refusal::default() }
}

/// The prerequisites in a make rule that a compiler wrote.
pub fn prerequisites(rule: &str) -> Vec<String> {
    let listed = rule.split_once(": ").map_or("", |(_, listed)| listed).replace("\\\n", " ").replace("\\ ", "\0");
    listed
        .split_whitespace()
        .map(|name| name.replace('\0', " ").replace("\\#", "#").replace("$$", "$"))
        .filter(|name| !is_foreign(name))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_of_each_tool_is_found_with_its_place() {
        for (printed, message, place) in [
            (
                "kernel.cu: In function 'f':\nkernel.cu:7:3: error: 'x' was not declared\n",
                "'x' was not declared",
                Some(("kernel.cu", 7)),
            ),
            (
                "k.cu(2): warning #177-D: unused\nmy k.cu(9): error: expected a \";\"\n",
                "expected a \";\"",
                Some(("my k.cu", 9)),
            ),
            ("Makefile:7: *** missing separator.  Stop.\n", "missing separator", Some(("Makefile", 7))),
            (
                "make: *** No rule to make target 'k.c', needed by 'k'.  Stop.\n",
                "No rule to make target 'k.c', needed by 'k'",
                None,
            ),
            (
                "make: nvc: No such file or directory\nmake: *** [Makefile:7: k] Error 127\n",
                "nvc: No such file or directory",
                None,
            ),
            ("ptxas error   : too much shared data\n", "too much shared data", None),
            ("a.cu:4:9:   required from here\n/usr/include/x.h:1:1: error: no match\n", "no match", Some(("a.cu", 4))),
            (
                "/usr/bin/ld: a.o: in function `main':\n./a.cu:3: undefined reference to `f()'\n",
                "undefined reference to `f()'",
                Some(("a.cu", 3)),
            ),
        ] {
            let found = first_error(printed);
            assert_eq!((found.message.as_str(), found.file.as_deref().zip(found.line)), (message, place));
        }
    }

    #[test]
    fn prerequisites_may_have_spaces() {
        assert_eq!(prerequisites("k.o: k.cu /a\\ b/c.h \\\n /usr/include/x.h\n"), ["k.cu", "/a b/c.h"]);
    }
}
