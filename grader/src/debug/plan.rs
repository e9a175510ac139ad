//! What to run under the debugger, and where to stop: the user's wishes first, then what a check finds.

use super::{
    Launch, Stop,
    target::{self, Thread},
};
use crate::{
    build::{Options, Refusal, accepted},
    check::{
        self, Machine, once,
        program::{self, Program},
    },
    diagnose::Source,
    files,
    lab::{Exercise, KERNEL},
    process::Input,
    words,
};
use anyhow::{Context, Result, ensure};
use std::{ffi::OsString, fs::File, ops::Range, path::Path, time::SystemTime};

/// What the user asked for in place of the grader's own choice.
pub struct Wishes<'a> {
    pub launch: Option<u32>,
    pub block: Option<[u32; 3]>,
    pub thread: Option<[u32; 3]>,
    pub pixel: Option<[u32; 3]>,
    pub case: Option<&'a str>,
    /// `LINE`, or `FILE:LINE`.
    pub line: Option<&'a str>,
}

pub struct Plan {
    pub launch: Launch,
    pub stop: Stop,
    /// Lines to print first.
    pub remarks: Vec<String>,
}

type Planned = Result<Result<Plan, Vec<Refusal>>>;

impl Wishes<'_> {
    fn names_a_thread(&self) -> bool {
        self.block.is_some() || self.thread.is_some()
    }

    fn amend(&self, mut stop: Stop, folder: &Path, default_file: &str) -> Result<Stop> {
        if self.names_a_thread() {
            let (block, thread) = (self.block.unwrap_or_default(), self.thread.unwrap_or_default());
            stop = Stop { thread: Some(Thread { launch: 0, block, thread }), ..Stop::default() };
        }
        if let Some(text) = self.line {
            let (file, line) = text.rsplit_once(':').unwrap_or((default_file, text));
            let lines = files::read_text(&folder.join(file)).context("--break names no source file")?.lines().count();
            let line = line.parse().ok().filter(|line| (1..=lines as u32).contains(line));
            stop.place = Some((
                file.into(),
                line.with_context(|| format!("--break takes a line of {file}, from 1 to {lines}"))?,
            ));
            let in_host = [".rs", ".cpp", ".cc", ".c"].iter().any(|extension| file.ends_with(extension));
            stop.thread = (!in_host).then(|| stop.thread.unwrap_or_default());
        }
        stop.thread.iter_mut().for_each(|thread| thread.launch = self.launch.unwrap_or(thread.launch));
        Ok(stop)
    }
}

impl Plan {
    pub fn of_exercise(machine: &Machine, exercise: &Exercise, wishes: &Wishes, folder: &Path) -> Planned {
        let (sources, cases) = (exercise.sources()?, &exercise.manifest.cases);
        let named = |name: &str| {
            let suggestion = || words::suggestion(name, cases.iter().map(|case| case.name()));
            cases
                .iter()
                .position(|case| case.name() == name)
                .with_context(|| format!("there is no case `{name}`; {}", suggestion()))
        };
        let chosen = wishes.case.map(named).transpose()?;
        let artifacts = accepted!(machine.build(&sources)?);
        // Else gdb warns that the source is newer than a build from the cache.
        for built in [&artifacts.host].into_iter().chain(&artifacts.for_cpu) {
            let _ = File::open(built).and_then(|file| file.set_modified(SystemTime::now()));
        }
        let report = check::check(machine, exercise, &sources)?;
        let failing = report.findings.iter().find_map(|finding| finding.case.as_deref()).map(named).transpose()?;
        let index = chosen.or(failing).unwrap_or(0);
        let (case, result) = (&cases[index], &report.cases[index]);
        let mut remarks = vec![format!("{} · the case {} ({})", report.heading(), case.name(), result.setting())];
        if !artifacts.options.has("--device-debug") {
            remarks
                .push("The Makefile builds without `-G`, so on a GPU no breakpoint in the kernel is ever hit.".into());
        }

        let own = report
            .findings
            .iter()
            .chain(&report.evidence)
            .filter(|finding| finding.case.as_ref().is_none_or(|name| name == case.name()));
        let fault = own
            .filter(|finding| matches!(finding.kind.source(), Source::Run | Source::Checkers))
            .find_map(Stop::of_finding);
        let output = match &result.comparison {
            Some(comparison) => Some(comparison.output.data.clone()),
            None if fault.is_some() || result.correct.is_some() => None,
            None => {
                let (inputs, parameters) = (exercise.load_inputs(case)?, exercise.parameters(case));
                once::run(machine, exercise, &sources, once::Target::Device, &inputs, &parameters, false)?.output
            }
        };
        let expected = exercise.load_expected(case)?;
        let wrong = output
            .filter(|output| output.shape == expected.shape)
            .map(|output| output.wrong_values(&expected, exercise.tolerance(case)));
        let first_wrong =
            |mut values: Range<usize>| values.find(|&value| wrong.as_ref().is_some_and(|wrong| wrong[value]));
        let writer = |value| target::writer(machine, exercise, &artifacts, case, expected.shape, value);
        let stop = match (wishes.pixel, fault, first_wrong(0..expected.shape.values())) {
            (Some(pixel), ..) => {
                let value = target::value_at(expected.shape, pixel)?;
                writer(first_wrong(value..value + expected.shape.channels).unwrap_or(value))?
            }
            (_, Some(fault), _) => fault,
            (.., Some(value)) => {
                writer(value).map(|stop| Stop { reason: format!("{}, the first wrong one", stop.reason), ..stop })?
            }
            _ => Stop::entry(report.findings.first().map_or("nothing is wrong", |finding| &finding.message)),
        };
        let launch = Launch::of_case(machine, exercise, &artifacts, case, folder)?;
        Ok(Ok(Self { stop: wishes.amend(stop, &launch.cwd, KERNEL)?, launch, remarks }))
    }

    /// With `may_run`, the program first runs under the checkers, unless the wishes name a thread.
    pub fn of_program(
        machine: &Machine,
        options: Options,
        arguments: &[OsString],
        wishes: &Wishes,
        may_run: bool,
        folder: &Path,
    ) -> Planned {
        ensure!(
            wishes.pixel.is_none() && wishes.case.is_none(),
            "a whole program has no pixels or cases; choose with --block and --thread"
        );
        let launch =
            accepted!(Launch::of_program(machine, &options, arguments, folder)?.map_err(|refusal| vec![refusal]));
        let first = options.inputs.iter().find(|input| input.ends_with(".cu")).unwrap_or(&options.inputs[0]).clone();
        let (mut stop, mut remarks) = (Stop::entry(""), Vec::new());
        if may_run && !wishes.names_a_thread() {
            let report = program::check(
                machine,
                &Program { options, arguments, time_limit: None, echo: false, counts: false, input: Input::Nothing },
            )?;
            remarks.push(report.heading());
            stop = report
                .findings
                .iter()
                .find_map(Stop::of_finding)
                .unwrap_or(Stop::entry("no checker has caught a thread"));
        }
        Ok(Ok(Self { stop: wishes.amend(stop, &launch.cwd, &first)?, launch, remarks }))
    }
}
