//! Drafts a whole program's exercise: how it is built, its first case, and what its outputs are.

mod build;
mod inputs;

use super::{Draft, Request, outputs};
use crate::{
    author::{quoted, quoted_list},
    check,
};
use anyhow::{Result, anyhow, bail, ensure};
use grader_backend::{Backends, Subject};
use grader_model::{Failure, Finding, Kind, Run, Sources, Stop, Verdict, finding::Misuse, printable};
use grader_report::{FindingReport, text};
use grader_sys::{files, pattern};
use std::{
    collections::BTreeSet,
    path::Path,
    time::{Duration, Instant},
};

/// A case may take this many times as long as the solution did under the checkers, and at least this many seconds.
const PATIENCE: f64 = 5.0;
const LEAST_TIME_LIMIT: f64 = 10.0;
/// A program that seeds its random numbers with the time gives the same ones for this long.
const ONE_TICK: Duration = Duration::from_millis(1100);
const RUNS: usize = 3;
const PRINTED_LINES_SHOWN: usize = 3;

/// What goes into the manifest.
#[derive(Default)]
struct Settings {
    sources: Vec<String>,
    flags: Vec<String>,
    /// For every case.
    files: BTreeSet<String>,
    arguments: Vec<String>,
    stdin: Option<String>,
    /// Those that the case both reads and writes.
    changed_in_place: Vec<String>,
    needs_only_a_launch: bool,
    time_limit: f64,
    /// The tables of the outputs.
    outputs: String,
}

impl Settings {
    fn written(&self) -> String {
        let list = |key: &str, words: &[String]| {
            if words.is_empty() { String::new() } else { format!("{key} = {}\n", quoted_list(words)) }
        };
        let files: Vec<_> = self.files.iter().cloned().collect();
        [
            format!("time_limit = {}\n\n[program]\n", self.time_limit),
            list("sources", &self.sources),
            list("flags", &self.flags),
            list("files", &files),
            self.outputs.clone(),
            "\n[[case]]\nname = \"first\"\n".into(),
            list("arguments", &self.arguments),
            self.stdin.iter().map(|name| format!("stdin = {}\n", quoted(name))).collect(),
            list("files", &self.changed_in_place),
            if self.needs_only_a_launch { "needs = \"launch\"\n".into() } else { String::new() },
        ]
        .concat()
    }
}

struct Program<'a, 'b> {
    draft: &'a mut Draft<'b>,
    settings: Settings,
}

pub fn draft(draft: &mut Draft, request: &Request) -> Result<()> {
    let settings = Settings { flags: request.flags.into(), time_limit: request.time_limit, ..Settings::default() };
    let mut program = Program { draft, settings };
    program.draft.write_sources()?;
    for (name, path) in &program.draft.given.others {
        copy(path, &program.draft.path(name))?;
    }
    program.take_case(request)?;
    program.find_build()?;
    let runs = program.observe()?;
    program.settings.outputs = outputs::tables(program.draft, &runs)?;
    program.write()?;
    program.draft.bless()?;
    program.check_solution()?;

    let (draft, readme) = (program.draft, "README.md");
    draft.created.remarks.push(text!("new-no-generator"));
    if !draft.path(readme).exists() {
        let files: Vec<_> = draft.given.differing().map(|name| format!("`{name}`")).collect();
        files::write(&draft.path(readme), text!("new-readme-of-program", name = draft.name, files) + "\n")?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    ensure!(
        from.metadata()?.len() <= grader_lab::invocation::MOST_INPUT_BYTES,
        text!("new-file-too-large", path = files::shown(from))
    );
    files::write(to, files::read(from)?)
}

impl Program<'_, '_> {
    fn write(&mut self) -> Result<()> {
        self.draft.write_head(self.draft.name, &self.settings.written())
    }

    fn solution(&self) -> Result<Sources> {
        self.draft.lab.exercise(self.draft.name)?.solution()
    }

    fn run(&mut self) -> Result<Verdict> {
        self.write()?;
        let (exercise, solution) = (self.draft.lab.exercise(self.draft.name)?, self.solution()?);
        let case = exercise.load_question(&exercise.manifest.cases[0])?;
        check::output(&Backends::new(self.draft.machine, Subject::Exercise(&solution)), &exercise, &case)
    }

    fn clean_run(&mut self) -> Result<Run> {
        let verdict = self.run()?;
        verdict.clean_run().cloned().ok_or_else(|| self.refusal(&verdict))
    }

    /// The error for a solution that fails.
    fn refusal(&self, verdict: &Verdict) -> anyhow::Error {
        let Some(first) = verdict.findings.first() else { return anyhow!(text!("new-no-output")) };
        let report = FindingReport::new(first, &|_| None);
        let streams = verdict.runs.first().and_then(|run| run.streams.clone()).unwrap_or_default();
        let printed = printable(&format!("{}{}{}", verdict.printed, streams.stdout, streams.stderr));
        let lines: Vec<_> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = lines[lines.len().saturating_sub(PRINTED_LINES_SHOWN)..]
            .iter()
            .map(|line| line.chars().take(200).collect());
        let last = Some(last.collect::<Vec<String>>().join(" / ")).filter(|text| !text.is_empty());
        let lacks_input =
            self.settings.stdin.is_none() && self.solution().is_ok_and(|it| check::reads_standard_input(&it));
        let has_exited =
            matches!(verdict.runs.first().and_then(|run| run.stop.as_ref()), Some(Stop::Student(Failure::Exited(_))));
        let remedy = match first.kind() {
            Kind::CompileError => "build",
            _ if lacks_input && first.thread.is_none() => "stdin",
            Kind::Timeout => "time",
            _ if has_exited || matches!(first.finding, Finding::HostMisuse(Misuse::NoLaunch)) => "arguments",
            _ => "mend",
        };
        anyhow!(text!("new-program-fails", finding = report.summary(), printed = last, remedy))
    }

    /// Some runs of the solution, which are more than a second apart if it may use the time as a seed.
    fn observe(&mut self) -> Result<Vec<Run>> {
        let mut runs = vec![self.clean_run()?];
        let first_ended = Instant::now();
        self.separate_outputs_from_inputs(&runs[0])?;
        while runs.len() < RUNS {
            if pattern(r"\btime\s*\(|\bsystem_clock\b").is_match(&self.draft.given.code()) {
                std::thread::sleep(ONE_TICK.saturating_sub(first_ended.elapsed()));
            }
            runs.push(self.clean_run()?);
        }
        let exercise = self.draft.lab.exercise(self.draft.name)?;
        let inputs: Vec<_> =
            exercise.load_question(&exercise.manifest.cases[0])?.invocation.files.into_keys().collect();
        let shown: Vec<_> = inputs.iter().take(6).collect();
        let (arguments, stdin) = (self.settings.arguments.join(" "), self.settings.stdin.clone());
        let arguments = Some(arguments).filter(|words| !words.is_empty());
        self.draft.guess(text!(
            "new-case",
            arguments,
            stdin,
            count = inputs.len(),
            inputs = shown,
            more = inputs.len() - shown.len()
        ));
        Ok(runs)
    }

    /// A file that was there and is written is either left from an earlier run by hand, or changed in place.
    fn separate_outputs_from_inputs(&mut self, first: &Run) -> Result<()> {
        for name in first.named.keys().filter(|name| self.draft.path(name).is_file()).collect::<Vec<_>>() {
            self.settings.files.remove(name);
            let path = self.draft.path(name);
            let contents = files::read(&path)?;
            std::fs::remove_file(&path)?;
            let without = self.run()?;
            let is_left_over = without.clean_run().and_then(|run| run.named.get(name)).is_some_and(|new| {
                *new == first.named[name]
                    || grader_model::text::is_text(&new.bytes) && new.bytes.len().abs_diff(contents.len()) < 16
            });
            if !is_left_over {
                files::write(&path, contents)?;
                self.settings.changed_in_place.push(name.clone());
            }
        }
        Ok(())
    }

    /// The first check tells how long a case takes, and whether the outputs depend on the kernels.
    fn check_solution(&mut self) -> Result<()> {
        let (exercise, solution) = (self.draft.lab.exercise(self.draft.name)?, self.solution()?);
        let backends = Backends::new(self.draft.machine, Subject::Exercise(&solution));
        backends.build()?;
        let started = Instant::now();
        let verdict = check::verdict(&backends, &exercise.load(grader_model::Goal::Check { every_case: false })?)?;
        let seconds = started.elapsed().as_secs_f64();
        let is_idle = |found: &grader_model::Located| {
            matches!(found.finding, Finding::HostMisuse(Misuse::RightWithoutKernel { .. }))
        };
        if verdict.findings.first().is_some_and(is_idle) {
            self.settings.needs_only_a_launch = true;
            self.draft.created.remarks.push(text!("new-outputs-ignore-kernels"));
        } else if !verdict.passed() {
            bail!(self.refusal(&verdict));
        }
        self.settings.time_limit = (PATIENCE * seconds).ceil().clamp(LEAST_TIME_LIMIT, 3600.0);
        self.write()
    }
}
