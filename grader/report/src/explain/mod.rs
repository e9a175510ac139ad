//! The story of one value in words: for the terminal, as JSON, and as a page.

pub mod page;
mod passages;
pub mod terminal;
mod timeline;

use crate::{CaseReport, FORMAT, FindingReport, Report, text};
use grader_model::{Finding, Kind, Place, Refusal, Shape, Source};
use grader_trace::{
    Explanation, Story,
    story::{Actor, Spot},
};
use passages::{Passage, Writer, name_of};
use serde::Serialize;
use std::sync::Arc;

/// Its serialised fields are the JSON.
#[derive(Clone, Serialize)]
pub struct Account {
    format: u32,
    exercise: Option<String>,
    case: Option<String>,
    /// The buffer that the value is downloaded from, and how it is laid out.
    output: Option<OutputReport>,
    #[serde(flatten)]
    story: Arc<Story>,
    finding: Option<FindingReport>,
    /// The command that stops where the story does.
    debug: String,
    /// The lines of each race that the checkers have found.
    #[serde(skip)]
    races: Vec<Vec<Place>>,
    #[serde(skip)]
    heading: String,
    /// What stands after `grader debug` to name the run.
    #[serde(skip)]
    subject: String,
    #[serde(skip)]
    is_asked_for: bool,
    #[serde(skip)]
    passages: Vec<Passage>,
    /// Whether the passages tell of the value's inputs.
    #[serde(skip)]
    tells_of_inputs: bool,
}

#[derive(Clone, Serialize)]
struct OutputReport {
    buffer: String,
    #[serde(flatten)]
    shape: Shape,
}

pub fn unbuilt_json(refusals: Vec<Refusal>) -> serde_json::Value {
    let findings: Vec<_> =
        refusals.into_iter().map(|it| FindingReport::new(&Finding::CompileError(it).into(), &|_| None)).collect();
    let mut document = serde_json::to_value(Story::default()).unwrap_or_default();
    (document["format"], document["finding"]) = (FORMAT.into(), serde_json::json!(findings.first()));
    document
}

impl Account {
    /// It has no story yet.
    pub fn new(
        report: &Report,
        case: Option<&CaseReport>,
        findings: Vec<FindingReport>,
        subject: String,
        is_asked_for: bool,
    ) -> Self {
        let on_case = |it: &CaseReport| {
            text!("debug-heading", heading = report.heading(), case = it.name, setting = it.setting())
        };
        Self {
            format: FORMAT,
            exercise: report.exercise.clone(),
            case: case.map(|case| case.name.clone()),
            output: None,
            story: Arc::default(),
            finding: findings.first().cloned(),
            races: findings.iter().filter(|it| it.kind == Kind::Race).map(|it| it.located.places().collect()).collect(),
            debug: format!("grader debug {subject}"),
            heading: case.map_or_else(|| report.heading(), on_case),
            subject,
            is_asked_for,
            passages: Vec::new(),
            tells_of_inputs: false,
        }
    }

    /// The finding, unless it only says that values are wrong.
    fn incident(&self) -> Option<&FindingReport> {
        self.finding
            .as_ref()
            .filter(|finding| finding.located.source() != Source::Output || self.story.expected.is_none())
    }

    pub fn of(mut self, explanation: &Explanation, text_of: &dyn Fn(&str) -> Option<String>) -> Self {
        self.story = explanation.story().into();
        let (story, survey) = (self.story.clone(), explanation.survey);
        let mut writer = Writer::new(text_of, survey.launches.len());
        story.race.iter().for_each(|race| writer.race(race));
        let has_stopped = survey.launches.iter().any(|launch| launch.has_faulted || !launch.has_ended);
        let focus = explanation.question.output.as_ref().zip(explanation.question.value);
        match focus.zip(story.at) {
            Some(((output, value), at)) => {
                let (shape, buffer) = (output.data.shape, survey.name(output.source));
                let (is_wrong, is_the_point) = (output.is_wrong(value), self.is_asked_for || self.incident().is_none());
                if is_the_point || is_wrong && !has_stopped {
                    if !output.is_the_cases {
                        writer.say(text!("explain-result", buffer, is_exercise = self.case.is_some()), None);
                    }
                    writer.value(
                        &story,
                        name_of(Spot { at, channel: story.channel }, shape),
                        is_wrong,
                        !self.is_asked_for,
                    );
                    writer.origin(&story, shape);
                    self.tells_of_inputs = story.writer.as_ref().is_some_and(|it| !it.is_a_librarys())
                        && (story.race.is_none() || self.is_asked_for);
                    if self.tells_of_inputs {
                        writer.inputs(&story, is_wrong);
                    }
                }
                if is_the_point {
                    let glimpsed = story.nearest.as_ref().and_then(|it| it.threads.last()).map(|it| &it.thread);
                    self.debug = self.debug_command(story.writer.as_ref().map(|_| (at, shape)), glimpsed);
                }
                self.output = Some(OutputReport { buffer, shape });
            }
            None if self.incident().is_none() => writer.say(text!("explain-no-result"), None),
            None => {}
        }
        Self { passages: writer.passages, ..self }
    }

    fn debug_command(&self, value: Option<([usize; 2], Shape)>, thread: Option<&Actor>) -> String {
        let list = |at: [u32; 3]| {
            Vec::from_iter(
                at[..at.iter().rposition(|&it| it > 0).map_or(1, |last| last + 1)].iter().map(u32::to_string),
            )
            .join(",")
        };
        let choice = match (value, thread) {
            // The debugger knows nothing of a whole program's `--width`.
            (Some(([x, y], shape)), _) if shape.height == 1 || self.case.is_none() => {
                format!(" --at {}", y * shape.width + x)
            }
            (Some(([x, y], _)), _) => format!(" --at {x},{y}"),
            (None, Some(it)) => {
                let launch = if it.launch > 0 { format!(" --launch {}", it.launch) } else { String::new() };
                format!("{launch} --block {} --thread {}", list(it.block), list(it.thread))
            }
            (None, None) => String::new(),
        };
        format!("grader debug {}{choice}", self.subject)
    }
}
