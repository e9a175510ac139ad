//! Checks an exercise or a whole program, chooses what to explain, and has it told.

use super::{Tracing, dependencies};
use crate::check;
use anyhow::{Context, Result};
use grader_backend::{Backends, Program, text_of};
use grader_lab::{ExerciseFolder, suggestion};
use grader_model::{Exercise, Finding, Goal, Located, Refusal, Source, Sources, Verdict};
use grader_report::{
    FindingReport, Report,
    explain::{Account, page},
    text,
};
use grader_sys::{files, process::joined};
use grader_trace::Scope;
use std::thread;

/// A page is at most this long. It starts with a window of this many values and accesses, and halves that to fit.
const PAGE_BYTES: usize = 5_000_000;
const PAGE_VALUES: usize = 100_000;
const PAGE_ACCESSES: u64 = 800_000;

pub enum Subject<'a> {
    Exercise(&'a ExerciseFolder, &'a Sources),
    /// With the words that name it on a command line.
    Program(&'a Program<'a>, Vec<String>),
}

#[derive(Default)]
pub struct Asked<'a> {
    pub case: Option<&'a str>,
    pub at: Option<[u32; 3]>,
    pub width: Option<usize>,
    pub wants_page: bool,
}

pub struct Told {
    pub account: Account,
    pub page: Option<String>,
}

pub fn case_named(folder: &ExerciseFolder, name: &str) -> Result<usize> {
    let names = || folder.manifest.cases.iter().map(|case| case.name());
    names()
        .position(|it| it == name)
        .with_context(|| text!("unknown-case", suggestion = suggestion(name, names()), name))
}

/// The case of the first finding. A wrong output is easier to see in a small case, and only those have dependencies.
pub fn usual_case(exercise: &Exercise, verdict: &Verdict) -> usize {
    let cases = &exercise.cases;
    let first = verdict
        .findings
        .iter()
        .find_map(|found| Some((found, cases.iter().position(|case| Some(&case.name) == found.case.as_ref())?)));
    let is_handy = |&index: &usize| cases[index].checked && !cases[index].is_tiny();
    let Some((found, leading)) = first else { return (0..cases.len()).find(is_handy).unwrap_or(0) };
    let has_wrong_values = found.source() == Source::Output && !matches!(found.finding, Finding::WrongShape { .. });
    if !has_wrong_values || cases[leading].checked {
        return leading;
    }
    let wrong = || (0..cases.len()).filter(|&index| verdict.cases[index].correct.is_some_and(|share| share < 1.0));
    wrong().find(is_handy).or_else(|| wrong().find(|&index| cases[index].checked)).unwrap_or(leading)
}

impl Subject<'_> {
    fn text_of(&self, file: &str) -> Option<String> {
        match self {
            Self::Exercise(_, sources) => text_of(sources, file),
            Self::Program(..) => files::read_text(file.as_ref()).ok(),
        }
    }

    /// What is to be checked: all cases, unless one is named.
    fn load(&self, asked: &Asked) -> Result<Exercise> {
        Ok(match (self, asked.case) {
            (Self::Exercise(folder, _), Some(name)) => {
                let case = folder.load_case(&folder.manifest.cases[case_named(folder, name)?])?;
                folder.with_one_case(Goal::Check { every_case: true }, case)
            }
            (Self::Exercise(folder, sources), None) => check::load_for(folder, sources)?,
            (Self::Program(..), Some(_)) => anyhow::bail!(text!("explain-program-has-no-cases")),
            (Self::Program(program, _), None) => check::exercise_of(program),
        })
    }

    /// `backends` must be those of this subject, on the CPU device.
    pub fn explain(&self, backends: &Backends, asked: &Asked) -> Result<Result<Told, Vec<Refusal>>> {
        let (checked, refusals) = (self.load(asked)?, &backends.build()?.refusals);
        if !refusals.is_empty() {
            return Ok(Err(refusals.clone()));
        }
        thread::scope(|scope| {
            let building = scope.spawn(|| backends.traced_build());
            let verdict = check::verdict(backends, &checked)?;
            let index = usual_case(&checked, &verdict);
            let exercise = Exercise { cases: vec![checked.cases[index].clone()], ..checked.clone() };
            let (case, result) = (&exercise.cases[0], verdict.cases.get(index));
            let is_on_case = |found: &&Located| found.case.as_ref().is_none_or(|name| *name == case.name);
            let of_runs = verdict.findings.iter().chain(&verdict.unfolded).filter(|it| it.source() != Source::Build);
            let findings: Vec<_> = of_runs.filter(is_on_case).collect();
            let reference = match self {
                Self::Exercise(folder, _) => dependencies::read(folder, case),
                Self::Program(..) => None,
            };
            let tracing = Tracing {
                output: result.and_then(|result| result.comparison.as_ref()).map(|it| it.name.as_str()),
                finding: findings.first().copied(),
                reference: reference.as_ref(),
                at: asked.at,
                width: asked.width,
                ..Tracing::new(backends, &exercise)
            };
            let (survey, build) = (tracing.survey()?, joined(building)?);
            let blank = self.account(&verdict, index, &findings, asked);
            let (mut values, mut accesses) = (PAGE_VALUES, PAGE_ACCESSES);
            loop {
                let scope = if asked.wants_page { Scope::Window { values, accesses } } else { Scope::Value };
                let told = tracing.explain(&survey, Some(&build), scope, |explanation, window| -> Result<Told> {
                    let account = blank.clone().of(explanation, &|file| self.text_of(file));
                    let atlas = asked.wants_page.then(|| explanation.atlas(window, accesses as usize));
                    let page = atlas
                        .map(|atlas| page::render(&account, &atlas, explanation.survey, &|file| self.text_of(file)));
                    Ok(Told { account, page: page.transpose()? })
                })??;
                if told.page.as_ref().is_none_or(|page| page.len() <= PAGE_BYTES) || values < 1000 {
                    return Ok(Ok(told));
                }
                (values, accesses) = (values / 2, accesses / 2);
            }
        })
    }

    /// All but the story.
    fn account(&self, verdict: &Verdict, case: usize, findings: &[&Located], asked: &Asked) -> Account {
        let text_of = |file: &str| self.text_of(file);
        let (report, words) = match self {
            Self::Exercise(folder, _) => {
                let report = Report::of(folder.named_manifest(), &Verdict { stage: None, ..verdict.clone() }, &text_of);
                let words = vec![folder.name.clone(), "--case".into(), report.cases[case].name.clone()];
                (report, words)
            }
            Self::Program(_, words) => (Report::of(None, verdict, &text_of), words.clone()),
        };
        let quoted: Vec<_> = words.iter().map(|word| shlex::try_quote(word).unwrap_or_default()).collect();
        let findings = findings.iter().map(|found| FindingReport::new(found, &text_of)).collect();
        Account::new(&report, report.cases.get(case), findings, quoted.join(" "), asked.at.is_some())
    }
}
