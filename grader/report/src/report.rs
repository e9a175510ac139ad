//! One report: a verdict in words. Its fields are the JSON, and the terminal and the HTML page only render it.

use crate::{FindingReport, catalogue::message, describe, say, text, words};
use grader_model::{
    CaseResult, CaseTraffic, CheckerCoverage, Comparison, Kind, Located, Note, Streams, Target, Tool, Verdict,
    manifest::Manifest,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf};

pub const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    #[default]
    Error,
    Skipped,
}

impl Status {
    /// Its word for a reader. It displays as its word in JSON.
    pub fn label(self) -> String {
        crate::text!("status", status = self)
    }
}

impl std::fmt::Display for Status {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Default, Serialize)]
pub struct Report {
    pub format: u32,
    pub exercise: Option<String>,
    pub title: Option<String>,
    pub device: Option<DeviceReport>,
    /// The compilers that ran, with the flags that matter.
    pub built_with: Option<String>,
    pub verdict: Status,
    /// Why the grader could not judge.
    pub error: Option<String>,
    pub stage: Option<StageReport>,
    /// The ids of all stages, in order.
    pub stages: Vec<String>,
    pub findings: Vec<FindingReport>,
    /// What is legal but probably unmeant. These fail nothing.
    pub remarks: Vec<FindingReport>,
    /// The findings as rules see them, before any is folded away.
    #[serde(skip)]
    pub unfolded: Vec<Located>,
    pub cases: Vec<CaseReport>,
    pub checkers: Vec<CheckerCoverage>,
    /// For each case that was held to a budget.
    pub counts: Vec<CaseTraffic>,
    /// What was not checked, and why.
    pub notes: Vec<String>,
    /// The start of what the student's code printed.
    pub printed: String,
    /// Nothing had changed, so this is the last check's report.
    pub repeated: bool,
    pub saved: Option<Saved>,
    #[serde(flatten)]
    pub program: Option<Streams>,
}

#[derive(Clone, Serialize)]
pub struct DeviceReport {
    /// `cpu` or `gpu`.
    pub kind: &'static str,
    pub name: String,
}

impl From<&Target> for DeviceReport {
    fn from(target: &Target) -> Self {
        Self { kind: if target.has_real_speed() { "gpu" } else { "cpu" }, name: target.name.clone() }
    }
}

#[derive(Serialize)]
pub struct StageReport {
    pub id: String,
    pub number: usize,
    pub of: usize,
    /// A course that gives no hints has none.
    pub hint: Option<String>,
    pub hint_number: usize,
    pub hints: usize,
}

#[derive(Serialize)]
pub struct CaseReport {
    pub name: String,
    pub verdict: Status,
    /// The share of its pixels or elements that are right.
    pub correct: Option<f64>,
    pub input: String,
    pub parameters: BTreeMap<String, f64>,
    #[serde(skip)]
    pub comparison: Option<Comparison>,
}

#[derive(Serialize)]
pub struct Saved {
    pub output: PathBuf,
    pub difference: Option<PathBuf>,
}

impl Report {
    /// A report with no verdict yet. `exercise` is the exercise's name and manifest.
    pub fn new(exercise: Option<(&str, &Manifest)>, target: Option<&Target>) -> Self {
        let stages = exercise.iter().flat_map(|(_, manifest)| &manifest.stages);
        Self {
            format: FORMAT,
            exercise: exercise.map(|(name, _)| name.into()),
            title: exercise.map(|(_, manifest)| manifest.title.to_string()),
            device: target.map(DeviceReport::from),
            stages: stages.map(|stage| stage.id().into()).collect(),
            ..Self::default()
        }
    }

    /// The whole report of a verdict. `text_of` gives the text of a source file, for quoting its lines.
    pub fn of(
        exercise: Option<(&str, &Manifest)>,
        verdict: &Verdict,
        text_of: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let build = &verdict.build;
        let was_built = build.refusals.is_empty() && !build.compilers.is_empty();
        let mut report = Self {
            built_with: was_built.then(|| words::list(&build.compilers)),
            verdict: if verdict.passed() { Status::Pass } else { Status::Fail },
            findings: verdict.findings.iter().map(|found| FindingReport::new(found, text_of)).collect(),
            remarks: verdict.remarks.iter().map(|found| FindingReport::new(found, text_of)).collect(),
            unfolded: verdict.unfolded.clone(),
            cases: verdict.cases.iter().map(CaseReport::from).collect(),
            checkers: verdict.checkers.clone(),
            counts: verdict.traffic.clone(),
            notes: build.notes.iter().map(say).collect(),
            printed: verdict.printed.clone(),
            program: verdict.runs.first().and_then(|run| run.streams.clone()),
            ..Self::new(exercise, Some(&build.target))
        };
        if let Some(((_, manifest), stage)) = exercise.zip(verdict.stage) {
            report.reach(manifest, stage);
        }
        report
    }

    /// Sets the stage, by its index, with its first hint.
    pub fn reach(&mut self, manifest: &Manifest, index: usize) {
        let stage = &manifest.stages[index];
        self.stage = Some(StageReport {
            id: stage.id().into(),
            number: index + 1,
            of: self.stages.len(),
            hint: stage.hints.first().cloned(),
            hint_number: stage.hints.len().min(1),
            hints: stage.hints.len(),
        });
    }

    /// Shows a later hint of the stage that was reached, counted from 1.
    pub fn show_hint(&mut self, manifest: &Manifest, number: usize) {
        if let Some(stage) = self.stage.as_mut().filter(|stage| stage.hints > 0) {
            stage.hint_number = number.clamp(1, stage.hints);
            stage.hint = manifest.stages[stage.number - 1].hints.get(stage.hint_number - 1).cloned();
        }
    }

    /// Whether it passes, or has a stage's own symptom as the thing to act on.
    pub fn is_on_course(&self) -> bool {
        self.findings.first().is_none_or(|first| first.located.shows_stage)
    }

    pub fn note(&mut self, note: &Note) {
        self.notes.push(say(note));
    }

    /// `tp0 · box blur · NVIDIA H100 · nvcc 13.0.88 -g -G`.
    pub fn heading(&self) -> String {
        let device = self.device.as_ref().map(|device| device.name.as_str());
        let parts = [self.exercise.as_deref(), self.title.as_deref(), device, self.built_with.as_deref()];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// Whether the work fails in a run, which a trace can then show.
    pub fn can_be_explained(&self) -> bool {
        self.findings.first().is_some_and(|first| first.located.source() != grader_model::Source::Build)
    }

    pub fn case(&self, finding: &FindingReport) -> Option<&CaseReport> {
        self.cases.iter().find(|case| Some(&case.name) == finding.case.as_ref())
    }

    /// Where a stage shows, its hint is the one thing to act on.
    pub fn shown_remarks(&self) -> &[FindingReport] {
        if self.stage.is_some() { &[] } else { &self.remarks }
    }

    /// The traffic of the first finding's case, or else of the first that was counted.
    pub fn shown_counts(&self) -> Option<&CaseTraffic> {
        let lead = self.findings.first().map(|finding| &finding.case);
        self.counts.iter().find(|counts| Some(&counts.case) == lead).or(self.counts.first())
    }

    /// The wrong output that goes with the findings.
    pub fn shown_case(&self) -> Option<(&CaseReport, &Comparison)> {
        let candidates = self.findings.iter().filter_map(|finding| self.case(finding)).chain(&self.cases);
        let mut wrong = candidates.filter(|case| case.verdict == Status::Fail && case.correct != Some(1.0));
        wrong.find_map(|case| Some((case, case.comparison.as_ref()?)))
    }

    /// Each stage with whether it is cleared, as far as that is known.
    pub fn progress(&self) -> Vec<(&str, Option<bool>)> {
        let state = |number: usize| match &self.stage {
            Some(stage) => (number <= stage.number).then_some(number < stage.number),
            None => (self.verdict == Status::Pass).then_some(true),
        };
        self.stages.iter().zip(1..).map(|(id, number)| (id.as_str(), state(number))).collect()
    }

    /// The verdict in a sentence, where no stage says it.
    pub fn conclusion(&self) -> Option<String> {
        let message = match (self.verdict, self.exercise.is_some(), &self.stage) {
            (Status::Pass, true, _) => {
                message!("conclusion-pass", cases = self.cases.len(), has_budget = !self.counts.is_empty())
            }
            (Status::Pass, false, _) => message!("conclusion-clean-program"),
            (Status::Fail, true, None) if self.findings.first().is_some_and(|first| first.kind == Kind::Workload) => {
                message!("conclusion-shortcut")
            }
            (Status::Fail, true, None) if !self.stages.is_empty() => message!("conclusion-no-stage"),
            (Status::Fail, _, None) => message!("conclusion-findings", findings = self.findings.len()),
            _ => return self.error.as_deref().map(words::sentence),
        };
        let name = |checker: &CheckerCoverage| match checker.name {
            Tool::CpuDevice => text!("checker-cpu-device"),
            tool => tool.to_string(),
        };
        let checkers: Vec<_> = self.checkers.iter().filter(|checker| checker.complete).map(name).collect();
        Some(message.with("checker_count", checkers.len()).with("checkers", checkers).text())
    }
}

impl From<&CaseResult> for CaseReport {
    fn from(case: &CaseResult) -> Self {
        Self {
            name: case.name.clone(),
            verdict: match case.passed {
                Some(true) => Status::Pass,
                Some(false) => Status::Fail,
                None => Status::Skipped,
            },
            correct: case.correct,
            input: match case.arguments.as_deref() {
                Some([]) => text!("no-arguments"),
                Some(arguments) => words::printable(&arguments.join(" ")),
                None => case.inputs.iter().copied().map(describe).collect::<Vec<_>>().join(", "),
            },
            parameters: case.parameters.clone(),
            comparison: case.comparison.clone(),
        }
    }
}

impl CaseReport {
    /// `451×300 RGB pixels, level 1, radius 2`.
    pub fn setting(&self) -> String {
        let input = Some(self.input.clone()).filter(|input| !input.is_empty());
        let parameters = self.parameters.iter().map(|(name, value)| format!("{name} {}", words::value(*value)));
        input.into_iter().chain(parameters).collect::<Vec<_>>().join(", ")
    }
}
