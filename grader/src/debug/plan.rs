//! What to run under the debugger, and where to stop: the user's wishes first, then what a check finds.

use super::stop::Stop;
use crate::{
    check,
    explain::{Tracing, case_named, usual_case},
};
use anyhow::{Context, Result, ensure};
use grader_backend::{Backends, Focus, Launch, Machine, Moment, Options, Program, Subject};
use grader_lab::ExerciseFolder;
use grader_model::{CPP_HOST, Form, Goal, KERNEL, Located, Place, Refusal, Source, Unjudged};
use grader_report::{Report, text};
use grader_sys::{files, process};
use std::{ffi::OsString, path::Path};

/// What the user asked for in place of the grader's own choice.
pub struct Wishes<'a> {
    pub launch: Option<u32>,
    pub block: Option<[u32; 3]>,
    pub thread: Option<[u32; 3]>,
    pub pixel: Option<[u32; 3]>,
    pub case: Option<&'a str>,
    /// Whether the usual case is that of `grader explain`.
    pub prefers_small_case: bool,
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
            stop = Stop::default();
            stop.at.thread = Some(Focus { launch: 0, block, thread });
        }
        if let Some(text) = self.line {
            let (file, line) = text.rsplit_once(':').unwrap_or((default_file, text));
            let lines =
                files::read_text(&folder.join(file)).with_context(|| text!("debug-break-file"))?.lines().count();
            let line = line.parse().ok().filter(|line| (1..=lines as u32).contains(line));
            let line = line.with_context(|| text!("debug-break-line", file, lines))?;
            (stop.at.place, stop.at.moment) = (Some(Place { file: file.into(), line }), Moment::FirstVisit);
            let in_host = [".rs", ".cpp", ".cc", ".c", CPP_HOST].iter().any(|extension| file.ends_with(extension));
            stop.at.thread = (!in_host).then(|| stop.at.thread.unwrap_or_default());
        }
        stop.at.thread.iter_mut().for_each(|thread| thread.launch = self.launch.unwrap_or(thread.launch));
        Ok(stop)
    }
}

impl Plan {
    fn new(machine: &Machine, tracing: &Tracing, launch: Launch, mut stop: Stop, remarks: Vec<String>) -> Self {
        // gdb is told by the CPU device when the moment has come. Only cuda-gdb must count.
        if machine.gpu.is_some() {
            stop.count_visits(tracing, &launch.cwd);
        }
        Self { launch, stop, remarks }
    }

    pub fn of_exercise(machine: &Machine, exercise: &ExerciseFolder, wishes: &Wishes, folder: &Path) -> Planned {
        let (sources, named) = (exercise.sources()?, |name: &str| case_named(exercise, name));
        let chosen = wishes.case.map(named).transpose()?;
        let backends = Backends::new(machine, Subject::Exercise(&sources));
        let loaded = exercise.load(Goal::Check { every_case: false })?;
        let verdict = check::verdict(&backends, &loaded)?;
        if !verdict.build.refusals.is_empty() {
            return Ok(Err(verdict.build.refusals));
        }
        let report = check::report(exercise, &sources, &verdict);
        let failing = report.findings.iter().find_map(|finding| finding.case.as_deref()).map(named).transpose()?;
        let small = wishes.prefers_small_case.then(|| usual_case(&loaded, &verdict));
        let index = chosen.or(small).or(failing).unwrap_or(0);
        let (case, result) = (&loaded.cases[index], &report.cases[index]);
        let mut remarks =
            vec![text!("debug-heading", heading = report.heading(), case = case.name, setting = result.setting())];
        if !verdict.build.has_debug_info {
            remarks.push(text!("debug-no-debug-info"));
        }

        let is_on_this_case = |found: &&Located| found.case.as_ref().is_none_or(|name| *name == case.name);
        let own = verdict.findings.iter().chain(&verdict.unfolded).filter(is_on_this_case);
        let fault =
            own.filter(|found| matches!(found.source(), Source::Run | Source::Checkers)).find_map(Stop::of_finding);
        let one_case = exercise.with_one_case(Goal::Output, case.clone());
        let output = result.comparison.as_ref().map(|comparison| comparison.name.as_str());
        let tracing = Tracing { output, at: wishes.pixel, ..Tracing::new(&backends, &one_case) };
        let may_be_wrong = result.correct != Some(1.0) && case.expected.iter().any(|it| !it.format.is_text());
        let writer = match (wishes.pixel, &fault) {
            _ if wishes.names_a_thread() => None,
            (None, None) if may_be_wrong => Stop::of_writer(&tracing)?,
            (None, _) => None,
            (Some(_), _) => Stop::of_writer(&tracing)?,
        };
        let reason = || report.findings.first().map_or_else(|| text!("debug-nothing-wrong"), |it| it.message.clone());
        let stop = writer.or(fault).unwrap_or_else(|| Stop::entry(reason()));
        let launch = backends.launch(&one_case, folder)?;
        let of_a_program =
            exercise.editable().find(|name| name.ends_with(".cu")).filter(|_| sources.form() == Form::Program);
        let stop = wishes.amend(stop, &launch.cwd, of_a_program.unwrap_or(KERNEL))?;
        Ok(Ok(Self::new(machine, &tracing, launch, stop, remarks)))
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
        let names_a_pixel = wishes.pixel.is_some() && !wishes.prefers_small_case;
        ensure!(!names_a_pixel && wishes.case.is_none(), text!("debug-program-has-no-cases"));
        let first = options.inputs.iter().find(|input| input.ends_with(".cu")).unwrap_or(&options.inputs[0]).clone();
        let input = process::Input::Nothing;
        let program = Program { options, arguments, time_limit: None, counts: false, is_traced: true, input };
        let (backends, exercise) = (Backends::new(machine, Subject::Program(&program)), check::exercise_of(&program));
        let build = backends.build()?;
        if !build.refusals.is_empty() {
            return Ok(Err(build.refusals.clone()));
        }
        if let Some(unsupported) = build.unsupported.clone().filter(|_| build.target.runs_checkers()) {
            return Err(Unjudged::Unsupported(unsupported).into());
        }
        let launch = backends.launch(&exercise, folder)?;
        let (mut stop, mut remarks) = (Stop::entry(""), Vec::new());
        let tracing = Tracing { at: wishes.pixel, ..Tracing::new(&backends, &exercise) };
        if may_run && wishes.pixel.is_some() {
            stop = Stop::of_writer(&tracing)?.unwrap_or(stop);
        } else if may_run && !wishes.names_a_thread() {
            let verdict = check::verdict(&backends, &exercise)?;
            remarks.push(Report::of(None, &verdict, &|_| None).heading());
            stop = verdict
                .findings
                .iter()
                .find_map(Stop::of_finding)
                .unwrap_or(Stop::entry(text!("debug-nothing-caught")));
        }
        let stop = wishes.amend(stop, &launch.cwd, &first)?;
        Ok(Ok(Self::new(machine, &tracing, launch, stop, remarks)))
    }
}
