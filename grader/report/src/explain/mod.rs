//! The story of one value in words: for the terminal, as JSON, and as a page.

pub mod page;
pub mod terminal;
mod timeline;

use crate::{CaseReport, FORMAT, FindingReport, QuotedPlace, Report, text, wording::threads::subject, words};
use grader_model::{Finding, Refusal, Shape, Source, data::is_picture};
use grader_trace::{
    Explanation, Story,
    story::{Actor, Element, Filler, Glimpse, Nearest, Race, RaceSide, Spot},
};
use serde::Serialize;
use std::{collections::BTreeSet, sync::Arc};

/// A sentence lists no more elements than this.
const LISTED: usize = 4;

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

/// A sentence, with the lines that it speaks of.
#[derive(Clone)]
struct Passage {
    text: String,
    places: Vec<QuotedPlace>,
    starts_paragraph: bool,
}

pub fn unbuilt_json(refusals: Vec<Refusal>) -> serde_json::Value {
    let findings: Vec<_> = refusals.into_iter().map(|it| FindingReport::new(&Finding::CompileError(it).into(), &|_| None)).collect();
    let mut document = serde_json::to_value(Story::default()).unwrap_or_default();
    (document["format"], document["finding"]) = (FORMAT.into(), serde_json::json!(findings.first()));
    document
}

struct Writer<'a> {
    passages: Vec<Passage>,
    text_of: &'a dyn Fn(&str) -> Option<String>,
    starts_paragraph: bool,
    /// How many launches the run has.
    launches: usize,
}

fn listed(elements: &[Element]) -> String {
    let shown = |it: &Element| format!("`{}[{}]`", it.buffer, it.index);
    match elements {
        [first @ .., last] if elements.len() > LISTED => {
            format!("{}, …, {}", Vec::from_iter(first[..LISTED - 1].iter().map(shown)).join(", "), shown(last))
        }
        _ => words::list(&Vec::from_iter(elements.iter().map(shown))),
    }
}

fn name_of(Spot { at: [x, y], channel }: Spot, shape: Shape) -> String {
    let place = match shape.height {
        _ if is_picture(shape) => text!("debug-pixel", x, y),
        1 => text!("debug-element", pixel = x),
        _ => text!("explain-cell", x, y),
    };
    match shape.channels {
        1 => place,
        _ => text!("explain-channel", place, channel, is_picture = is_picture(shape)),
    }
}

impl Writer<'_> {
    fn say(&mut self, text: String, place: Option<grader_model::Place>) {
        let places = Vec::from_iter(place.map(|place| QuotedPlace::new(place, self.text_of)));
        let starts_paragraph = std::mem::take(&mut self.starts_paragraph);
        self.passages.push(Passage { text: words::sentence(&text), places, starts_paragraph });
    }

    fn launch_of(&self, actor: &Actor) -> String {
        text!("explain-launch", kernel = actor.kernel, launch = actor.launch + 1, launches = self.launches)
    }

    fn race(&mut self, Race { element, sides, spans_blocks }: &Race) {
        self.say(text!("explain-race", element = listed(std::slice::from_ref(element)), launch = self.launch_of(&sides[0].thread)), None);
        for RaceSide { thread, action, barrier_before, barrier_after, .. } in sides {
            let [before, after] = [barrier_before, barrier_after].map(|place| place.as_ref().map(|place| place.line));
            let (who, action) = (subject(Some(thread.shape)), text!("action", action));
            self.say(text!("explain-race-side", who, action, before, after), thread.place());
        }
        self.say(text!("explain-race-cause", spans_blocks), None);
        self.starts_paragraph = true;
    }

    fn origin(&mut self, story: &Story, shape: Shape) {
        match (&story.writer, &story.filler) {
            (Some(writer), _) => {
                let (who, launch) = (subject(Some(writer.shape)), self.launch_of(writer));
                self.say(text!("explain-writer", who, launch, writers = story.writers), writer.place());
            }
            (_, Some(Filler::Upload(place))) => self.say(text!("explain-uploaded"), place.clone()),
            (_, Some(Filler::Fill(place))) => self.say(text!("explain-filled"), place.clone()),
            (_, Some(Filler::Host)) => self.say(text!("explain-not-downloaded"), None),
            (_, Some(Filler::Untraced)) => self.say(text!("explain-writer-untraced"), None),
            (_, Some(Filler::Nothing) | None) => {}
        }
        match &story.nearest {
            Some(nearest) if !matches!(story.filler, Some(Filler::Host)) => self.nearest(nearest, shape),
            None if self.launches == 0 => self.say(text!("explain-no-launch"), None),
            _ => {}
        }
    }

    fn nearest(&mut self, Nearest { written, threads, is_at_edge }: &Nearest, shape: Shape) {
        let [first, others @ ..] = &threads[..] else { return };
        let (who, launch) = (subject(Some(first.thread.shape)), self.launch_of(&first.thread));
        let Some(written) = *written else {
            self.say(text!("explain-none-written", launch), None);
            return self.glimpse(first, false);
        };
        self.say(text!("explain-nearest", value = name_of(written, shape), who, launch), None);
        others.iter().for_each(|next| self.glimpse(next, true));
        if *is_at_edge {
            let at = first.thread.shape;
            let size = |it: [u32; 3]| it[..it.iter().rposition(|&it| it > 1).map_or(1, |last| last + 1)].to_vec();
            let threads: u64 = at.grid_dim.iter().chain(&at.block_dim).map(|&it| u64::from(it)).product();
            let (grid, block, pixels) = (size(at.grid_dim), size(at.block_dim), shape.pixels());
            self.say(text!("explain-edge", grid, block, threads, pixels, is_picture = is_picture(shape)), None);
        } else if others.is_empty() {
            self.glimpse(first, false);
        }
    }

    fn glimpse(&mut self, Glimpse { thread, wrote }: &Glimpse, is_next: bool) {
        let who = text!("explain-next", who = subject(Some(thread.shape)), is_next);
        let text = match &wrote[..] {
            [] => text!("explain-idle", who, has_line = thread.line.is_some()),
            _ => text!("explain-busy", who, wrote = listed(wrote), has_line = thread.line.is_some()),
        };
        self.say(text, thread.place());
    }

    fn inputs(&mut self, story: &Story, is_wrong: bool) {
        self.starts_paragraph = true;
        let buffers = BTreeSet::from_iter(story.reads.iter().map(|read| &read.element.buffer));
        let part = |buffer: &&String| {
            let reads = || story.reads.iter().filter(|read| read.element.buffer == **buffer);
            let lines = BTreeSet::from_iter(reads().filter_map(|read| read.line));
            let (lines, elements) = (Vec::from_iter(lines.iter().map(u32::to_string)), Vec::from_iter(reads().map(|it| it.element.clone())));
            let what = match elements.len() {
                ..=LISTED => listed(&elements),
                count => text!("explain-elements", count, buffer),
            };
            text!("explain-part", what, count = lines.len(), lines)
        };
        let parts = Vec::from_iter(buffers.iter().map(part));
        match &parts[..] {
            [] => self.say(text!("explain-no-reads"), None),
            _ => self.say(text!("explain-reads", parts, launches = story.launches), None),
        }
        if !story.complete {
            self.say(text!("explain-incomplete"), None);
        }
        let (missing, extra) = (story.missing.as_deref().unwrap_or_default(), story.extra.as_deref().unwrap_or_default());
        if !missing.is_empty() && is_wrong {
            self.say(text!("explain-missing", count = missing.len(), elements = listed(missing)), None);
        }
        if !extra.is_empty() && is_wrong {
            self.say(text!("explain-extra", count = extra.len(), elements = listed(extra)), None);
        }
        if is_wrong && story.missing.is_some() && missing.is_empty() && extra.is_empty() {
            self.say(text!("explain-right-inputs", is_sure = story.extra.is_some()), None);
        }
    }
}

impl Account {
    /// It has no story yet.
    pub fn new(report: &Report, case: Option<&CaseReport>, finding: Option<FindingReport>, subject: String, is_asked_for: bool) -> Self {
        let on_case = |it: &CaseReport| text!("debug-heading", heading = report.heading(), case = it.name, setting = it.setting());
        Self {
            format: FORMAT,
            exercise: report.exercise.clone(),
            case: case.map(|case| case.name.clone()),
            output: None,
            story: Arc::default(),
            finding,
            debug: format!("grader debug {subject}"),
            heading: case.map_or_else(|| report.heading(), on_case),
            subject,
            is_asked_for,
            passages: Vec::new(),
            tells_of_inputs: false,
        }
    }

    /// The finding, unless it only says that the output is wrong.
    fn incident(&self) -> Option<&FindingReport> {
        self.finding.as_ref().filter(|finding| finding.located.source() != Source::Output)
    }

    pub fn of(mut self, explanation: &Explanation, text_of: &dyn Fn(&str) -> Option<String>) -> Self {
        let (story, survey) = (explanation.story(), explanation.survey);
        let mut writer = Writer { passages: Vec::new(), text_of, starts_paragraph: true, launches: survey.launches.len() };
        story.race.iter().for_each(|race| writer.race(race));
        let has_stopped = survey.launches.iter().any(|launch| launch.has_faulted || !launch.has_ended);
        let focus = explanation.question.output.as_ref().zip(explanation.question.value);
        match focus.zip(story.at) {
            Some(((output, value), at)) => {
                let (shape, is_wrong) = (output.data.shape, output.is_wrong(value));
                self.output = Some(OutputReport { buffer: survey.name(output.source), shape });
                if self.is_asked_for || self.incident().is_none() || is_wrong && !has_stopped {
                    if !output.is_the_cases {
                        writer.say(text!("explain-result", buffer = survey.name(output.source), is_exercise = self.case.is_some()), None);
                    }
                    let name = name_of(Spot { at, channel: story.channel }, shape);
                    let name = text!("explain-first", name, is_first = is_wrong && !self.is_asked_for && story.expected.is_some());
                    let [value, expected] = [story.value, story.expected].map(|it| it.map(words::value));
                    let sentence = match story.filler {
                        Some(Filler::Nothing) => text!("explain-unwritten", name, expected),
                        _ if story.expected.is_some() && !is_wrong => text!("explain-right", name, value),
                        _ => text!("explain-value", name, value, expected),
                    };
                    writer.say(sentence, None);
                    writer.origin(&story, shape);
                    self.tells_of_inputs = story.writer.is_some() && (story.race.is_none() || self.is_asked_for);
                    if self.tells_of_inputs {
                        writer.inputs(&story, is_wrong);
                    }
                    let glimpsed = story.nearest.as_ref().and_then(|it| it.threads.last()).map(|it| &it.thread);
                    if self.is_asked_for || self.incident().is_none() {
                        self.debug = self.debug_command(story.writer.as_ref().map(|_| (at, shape)), glimpsed);
                    }
                }
            }
            None if self.incident().is_none() => writer.say(text!("explain-no-result"), None),
            None => {}
        }
        Self { passages: writer.passages, story: story.into(), ..self }
    }

    fn debug_command(&self, value: Option<([usize; 2], Shape)>, thread: Option<&Actor>) -> String {
        let list = |at: [u32; 3]| Vec::from_iter(at[..at.iter().rposition(|&it| it > 0).map_or(1, |last| last + 1)].iter().map(u32::to_string)).join(",");
        let choice = match (value, thread) {
            // The debugger knows nothing of a whole program's `--width`.
            (Some(([x, y], shape)), _) if shape.height == 1 || self.case.is_none() => format!(" --at {}", y * shape.width + x),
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
