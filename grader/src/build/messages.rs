//! Finds the first error, and its place in the student's files, in what a tool printed.

use super::Refusal;
use crate::{
    process::{End, Finished},
    words,
};
use anyhow::{Result, bail};
use regex_lite::Regex;

const LOG_LINES: usize = 30;
const LOG_COLUMNS: usize = 300;

/// Signs that a tool failed for lack of something, whatever the code says.
const MACHINE_FAULTS: [(&str, &str); 7] = [
    ("No space left on device", "free some disk space"),
    ("Disk quota exceeded", "free some disk space"),
    ("Killed signal terminated program", "close other programs to free memory"),
    ("cannot execute 'cc1", "install g++ again"),
    ("cannot find -l", "install that library, or give its folder with -L"),
    ("linker `cc` not found", "install g++"),
    ("'omp.h' file not found", "install your compiler's OpenMP library, or set CXX=g++"),
];

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a tested literal")
}

/// A file's name as the student knows it, without the scratch folder that it was compiled in.
pub fn plain_path(path: &str) -> String {
    let path = pattern(r"^.*/\.grader-\w+/source/").replace(path, "");
    path.trim_start_matches("./").into()
}

/// Whether a file is part of a compiler, of a toolkit or of the grader.
pub fn is_foreign(path: &str) -> bool {
    pattern(r"^<|^/usr/(include|lib)|^/usr/.*/include/|^/rustc/|/(support|prelude)/[0-9a-f]{24}/|/targets/[\w-]+/include/|/include/c\+\+/").is_match(path)
}

/// The refusal of a tool that failed, or an error if the machine is at fault.
pub fn refusal(tool: &str, finished: &Finished) -> Result<Refusal> {
    let printed = words::printable(&finished.printed());
    let printed = pattern(r"[^\s']*/\.grader-\w+/(source/)?").replace_all(&printed, "");
    let own_words = || printed.lines().filter(|line| !line.contains(" | "));
    for (sign, remedy) in MACHINE_FAULTS {
        if let Some(line) = own_words().find(|line| line.contains(sign) && !line.contains("#error")) {
            bail!("{tool} could not work ({}); {}", line.trim(), crate::setup::explain(line).unwrap_or(remedy.into()));
        }
    }
    let mut refusal = first_error(&printed);
    anyhow::ensure!(
        finished.end != End::Signalled(libc::SIGKILL),
        "something killed {tool}; close other programs to free memory"
    );
    if !matches!(finished.end, End::Exited(_) | End::Signalled(_)) {
        refusal.message = "it did not finish within its limits of time, memory, processes and output".into();
    }
    let lines = printed.lines().filter(|line| !line.starts_with("make: *** [")).take(LOG_LINES);
    let log = lines.map(|line| line.chars().take(LOG_COLUMNS).chain(['\n']).collect::<String>()).collect();
    Ok(Refusal { tool: tool.into(), log, ..refusal })
}

fn first_error(printed: &str) -> Refusal {
    let error = pattern(concat!(
        r"(?:^|[:)] |^ptxas |^nvlink |^nvcc )(?:fatal error|catastrophic error|error(?: #[\w-]+|\[E\d+\])?|fatal) *: (.*)",
        r"|((?:undefined reference to|multiple definition of) .*)|\*\*\* ([^\[].*?)\.?(?:  Stop\.)?$|^(?:make|/bin/sh): (?:\d+: |line \d+: )?(.*(?:not found|No such file or directory))",
    ));
    let lines: Vec<_> = printed.lines().collect();
    let found = lines
        .iter()
        .enumerate()
        .find_map(|(index, line)| Some((index, error.captures(line)?.iter().skip(1).flatten().next()?.as_str())));
    let Some((index, message)) = found else {
        let first = lines.iter().find(|line| !line.trim().is_empty());
        return Refusal {
            message: first.unwrap_or(&"it failed and printed nothing").trim().into(),
            ..Refusal::default()
        };
    };
    // An error inside a header is placed on the student's line that led to it, which is printed nearby.
    let place =
        pattern(r"^(?:\s*--> |In file included from |\s+from |.*/ld: )?([^\s:(][^:(]*)(?::(\d+)|\((\d+)\))(?:[:,]|$)");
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
    Refusal { message: message.trim().chars().take(LOG_COLUMNS).collect(), file, line, ..Refusal::default() }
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
    fn each_tool_s_first_error_is_found_with_its_place() {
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
            (
                "error[E0425]: cannot find value `x`\n  --> host.rs:12:5\n",
                "cannot find value `x`",
                Some(("host.rs", 12)),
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
