//! An exercise's last verdict, which stands for as long as nothing that it follows from has changed.
//!
//! A verdict is kept only if another run would give it again: the target is deterministic, and the code was not seen to
//! read a clock, a file or anything else beyond its case.

use super::{gather, load_while_building, report};
use crate::bundle;
use anyhow::Result;
use grader_backend::{Backends, Key, Machine, Subject};
use grader_judge::Judge;
use grader_lab::ExerciseFolder;
use grader_model::{Comparison, Data, Evidence, Form, Kind, Located, Output, Shape, Sources, Verdict, manifest};
use grader_report::Report;
use grader_sys::{files, process::joined};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, fs, io, path::Path, sync::Arc, thread};

/// The file's first line. The shown output follows, then its reference, then whether each value is unwritten.
#[derive(Serialize, Deserialize)]
struct Header {
    /// The digest of the sources.
    sources: String,
    /// The digest of the cases, the grader and the machine.
    given: String,
    /// The digest of what was built, which covers the tools and every included file.
    built: String,
    verdict: Verdict,
    /// The case whose output is shown, with the shapes of that output and of its reference.
    shown: Option<Shown>,
}

#[derive(Serialize, Deserialize)]
struct Shown {
    case: usize,
    name: String,
    shapes: [Shape; 2],
}

/// A check whose verdict is kept in `file`. Unless asked to run `again`, it gives that verdict while nothing changes.
pub fn check(
    machine: &Machine,
    folder: &ExerciseFolder,
    sources: &Sources,
    file: &Path,
    again: bool,
) -> Result<Report> {
    if !machine.target().is_deterministic() || sources.form() == Form::Program {
        return super::check(machine, folder, sources);
    }
    let backends = Backends::new(machine, Subject::Exercise(sources));
    let last = read(file).filter(|(header, _)| !again && header.sources == digest_sources(sources));
    let given = thread::scope(|scope| {
        let digesting = scope.spawn(|| digest_given(machine, folder));
        // The same sources are most likely built already, and confirming that takes as long as the digest.
        if last.is_some() {
            backends.build()?;
        }
        anyhow::Ok(joined(digesting))
    })?;
    let Some(given) = given else { return super::check(machine, folder, sources) };
    if let Some((header, values)) = last.filter(|(header, _)| header.given == given)
        && backends.build()?.refusals.is_empty()
        && header.built == backends.fingerprint()?
        && let Some(verdict) = restore(header, &values, folder)
    {
        return Ok(Report { repeated: true, ..report(folder, sources, &verdict) });
    }
    let exercise = load_while_building(&backends, folder, sources)?;
    let judge = Judge::new(&exercise);
    let evidence = gather(&judge, &backends, &exercise)?;
    let verdict = judge.verdict(&evidence)?;
    // If the verdict cannot be kept, the next check only takes longer.
    if verdict.build.refusals.is_empty() && would_repeat(&verdict, &evidence) {
        let _ = backends.fingerprint().and_then(|built| write(file, sources, given, built, &verdict));
    } else {
        let _ = fs::remove_file(file);
    }
    Ok(report(folder, sources, &verdict))
}

fn digest_sources(sources: &Sources) -> String {
    Key::new("sources").with_files(sources.iter()).name()
}

/// There is none if one of the exercise's files cannot be read.
pub fn digest_given(machine: &Machine, folder: &ExerciseFolder) -> Option<String> {
    let cores = thread::available_parallelism().ok();
    let setting = format!("{} {cores:?} {:?}", bundle::FINGERPRINT, machine.notes);
    let references = folder.reference_files();
    let paths: BTreeSet<_> =
        folder.input_files().chain(references).chain([folder.folder().join(manifest::FILE)]).collect();
    let key = Key::new("given").with(setting);
    Some(paths.iter().try_fold(key, |key, path| Some(key.with(digest_file(path).ok()?.as_bytes())))?.name())
}

fn digest_file(path: &Path) -> io::Result<blake3::Hash> {
    Ok(blake3::Hasher::new().update_reader(fs::File::open(path)?)?.finalize())
}

fn would_repeat(verdict: &Verdict, evidence: &Evidence) -> bool {
    let may_vary =
        |found: &Located| matches!(found.kind(), Kind::Timeout | Kind::Crash | Kind::ExitStatus | Kind::Unstable);
    // What is printed is usually wanted fresh, and a checker may have given up because of the machine's load.
    verdict.printed.is_empty()
        && verdict.checkers.iter().all(|checker| checker.complete)
        && !verdict.unfolded.iter().any(may_vary)
        && !evidence.runs().any(|run| run.read_surroundings)
}

fn read(file: &Path) -> Option<(Header, Vec<u8>)> {
    let mut bytes = fs::read(file).ok()?;
    let values = bytes.split_off(bytes.iter().position(|&byte| byte == b'\n')? + 1);
    Some((serde_json::from_slice(&bytes).ok()?, values))
}

fn restore(Header { mut verdict, shown, .. }: Header, values: &[u8], folder: &ExerciseFolder) -> Option<Verdict> {
    let Some(Shown { case, name, shapes }) = shown else { return Some(verdict) };
    let (output, rest) = values.split_at_checked(shapes[0].bytes())?;
    let (expected, unwritten) = rest.split_at_checked(shapes[1].bytes())?;
    let mut output = Output::of_one_run(Data { shape: shapes[0], bytes: output.into() }, false);
    output.unwritten = unwritten.iter().map(|&flag| flag != 0).collect();
    verdict.cases.get_mut(case)?.comparison = Some(Comparison {
        output: Arc::new(output),
        expected: Arc::new(Data { shape: shapes[1], bytes: expected.into() }),
        tolerance: folder.manifest.tolerance_of(&name, folder.manifest.cases.get(case)),
        name,
    });
    Some(verdict)
}

fn write(file: &Path, sources: &Sources, given: String, built: String, verdict: &Verdict) -> Result<()> {
    let comparison = verdict.shown_case().and_then(|case| Some((case, verdict.cases[case].comparison.as_ref()?)));
    let shown = comparison.map(|(case, both)| Shown {
        case,
        name: both.name.clone(),
        shapes: [both.output.data.shape, both.expected.shape],
    });
    let sources = digest_sources(sources);
    let mut bytes = serde_json::to_vec(&Header { sources, given, built, verdict: verdict.clone(), shown })?;
    bytes.push(b'\n');
    if let Some((_, Comparison { output, expected, .. })) = comparison {
        bytes.extend(&output.data.bytes);
        bytes.extend(&expected.bytes);
        bytes.extend(output.unwritten.iter().map(|&flag| u8::from(flag)));
    }
    files::write(file, bytes)
}
