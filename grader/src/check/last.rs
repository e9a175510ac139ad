//! An exercise's last report, which stands for as long as nothing that it follows from has changed.
//!
//! Only the CPU device's reports are kept, and only those that another run would give again.

use super::{Artifacts, Machine};
use crate::{
    build::{cache::Key, messages::pattern},
    data::{Data, Shape},
    diagnose::{Kind, output::Output},
    files,
    lab::{Exercise, Sources, manifest},
    report::{Checker, Comparison, Report},
};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::{fs, path::Path};

/// Signs of code that depends on more than its case.
const LOOKS_AROUND: &str =
    r"\b(env|fs|io|net|os|path|process|thread|time)::|\b(fopen|getenv|clock|clock64|rand|time)\s*\(";

/// The file's first line. The shown output follows, then its reference, then whether each value is unwritten.
#[derive(Serialize, Deserialize)]
struct Header<R> {
    given: String,
    built: String,
    report: R,
    /// What the report's JSON leaves out.
    staged: Option<usize>,
    shown: Option<(usize, [Shape; 2])>,
}

pub struct Last<'a> {
    file: &'a Path,
    exercise: &'a Exercise,
    /// The digest of all that is known before the build.
    given: String,
    kept: Option<(Header<Report>, Vec<u8>)>,
}

/// An artifact's path holds the digest of its sources, of all that they include, and of its tools.
fn digest(artifacts: &Artifacts) -> String {
    let Artifacts { options, host, for_cpu, cubin, notes } = artifacts;
    Key::new("built").with(format!("{:?} {host:?} {for_cpu:?} {cubin:?} {notes:?}", options.words())).name()
}

impl<'a> Last<'a> {
    /// Nothing where no report may be kept.
    pub fn open(file: &'a Path, machine: &Machine, exercise: &'a Exercise, sources: &Sources) -> Option<Self> {
        let looks_around = pattern(LOOKS_AROUND);
        let mut own = sources.iter().filter(|(name, _)| *name != crate::lab::REFERENCE);
        if machine.gpu.is_some() || own.any(|(_, text)| looks_around.is_match(text)) {
            return None;
        }
        let hints: Vec<_> = exercise.manifest.stages.iter().map(|stage| &stage.hints).collect();
        let cores = std::thread::available_parallelism().ok();
        let setting = format!("{} {cores:?} {:?} {hints:?}", crate::bundle::FINGERPRINT, machine.notes);
        let references = exercise.manifest.cases.iter().filter_map(|case| exercise.reference_file(case));
        let paths: std::collections::BTreeSet<_> =
            exercise.input_files().chain(references).chain([exercise.folder().join(manifest::FILE)]).collect();
        let key = Key::new("given").with(setting).with_files(sources.iter());
        let given = paths.iter().try_fold(key, |key, path| Some(key.with(fs::read(path).ok()?)))?.name();
        let kept = fs::read(file).ok().and_then(|mut bytes| {
            let rest = bytes.split_off(bytes.iter().position(|&byte| byte == b'\n')? + 1);
            Some((serde_json::from_slice::<Header<Report>>(&bytes).ok().filter(|header| header.given == given)?, rest))
        });
        Some(Self { file, exercise, given, kept })
    }

    /// Whether only the build can still tell that something has changed.
    pub fn is_likely(&self) -> bool {
        self.kept.is_some()
    }

    pub fn report(&mut self, machine: &Machine, artifacts: &Artifacts) -> Option<Report> {
        let (header, rest) = self.kept.take().filter(|(header, _)| header.built == digest(artifacts))?;
        let checkers = vec![Checker { name: Checker::CPU_DEVICE, complete: true }];
        let mut report = Report { device: Some(machine.describe()), checkers, repeated: true, ..header.report };
        if let Some(staged) = header.staged {
            report.findings.get_mut(staged)?.shows_stage = true;
        }
        if let Some((case, shapes)) = header.shown {
            let (output, rest) = rest.split_at_checked(shapes[0].bytes())?;
            let (expected, unwritten) = rest.split_at_checked(shapes[1].bytes())?;
            let output = Output {
                unwritten: unwritten.iter().map(|&flag| flag != 0).collect(),
                ..Output::of_one_run(Data { shape: shapes[0], bytes: output.into() }, false)
            };
            let tolerance = self.exercise.tolerance(self.exercise.manifest.cases.get(case)?);
            report.cases.get_mut(case)?.comparison =
                Some(Comparison { output, expected: Data { shape: shapes[1], bytes: expected.into() }, tolerance });
        }
        Some(report)
    }

    pub fn keep(self, report: &Report, artifacts: &Artifacts) -> Result<()> {
        let may_vary = |kind| matches!(kind, Kind::Timeout | Kind::Crash | Kind::ExitStatus | Kind::Unstable);
        // What is printed is usually wanted fresh, and a note of the run's own may be about the machine's load.
        if !report.printed.is_empty()
            || report.evidence.iter().any(|finding| may_vary(finding.kind))
            || report.checkers.iter().any(|checker| !checker.complete)
        {
            let _ = fs::remove_file(self.file);
            return Ok(());
        }
        let shown = report.shown_case();
        let index = |name: &str| report.cases.iter().position(|case| case.name == name);
        let header = Header {
            given: self.given,
            built: digest(artifacts),
            report,
            staged: report.findings.iter().position(|finding| finding.shows_stage),
            shown: shown
                .and_then(|(case, both)| Some((index(&case.name)?, [both.output.data.shape, both.expected.shape]))),
        };
        let mut bytes = serde_json::to_vec(&header)?;
        bytes.push(b'\n');
        if let Some((_, Comparison { output, expected, .. })) = shown {
            bytes.extend(&output.data.bytes);
            bytes.extend(&expected.bytes);
            bytes.extend(output.unwritten.iter().map(|&flag| u8::from(flag)));
        }
        files::write(self.file, bytes)
    }
}
