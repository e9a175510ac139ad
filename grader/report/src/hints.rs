//! The hints that `grader hint` gives: a stage's own, or three steps towards a mistake that nobody seeded.

use crate::{
    FORMAT, Report, StageReport,
    catalogue::Message,
    terminal::{Page, Screen},
    text, words,
};
use grader_model::{
    Place, Sources,
    mistake::{Idea, Mistake, Part, Support},
};
use serde::Serialize;
use std::collections::BTreeSet;

/// What is seen, the part of the code, and the line.
pub const STEPS: usize = 3;
/// More changed lines than these are not listed.
const MOST_CHANGES: usize = 4;
const QUOTED_CHARACTERS: usize = 160;

/// Its fields are the JSON.
#[derive(Serialize)]
pub struct Hints {
    format: u32,
    exercise: String,
    /// Those that are revealed.
    pub hints: Vec<String>,
    pub place: Option<HintPlace>,
    #[serde(skip)]
    heading: String,
    /// How many there are to reveal.
    of: usize,
    /// It follows the last hint.
    #[serde(skip)]
    ending: Option<String>,
}

#[derive(Serialize)]
pub struct HintPlace {
    #[serde(flatten)]
    place: Place,
    proved: bool,
}

/// A few words for a kind of mistake.
pub fn name_of(idea: Idea) -> String {
    Message::of_variant("idea", &idea).text()
}

impl Hints {
    pub fn none(exercise: &str) -> Self {
        let (heading, exercise) = (exercise.into(), exercise.into());
        Self { format: FORMAT, exercise, hints: Vec::new(), place: None, heading, of: 0, ending: None }
    }

    pub fn of_stage(exercise: &str, stage: &StageReport, hints: &[String]) -> Self {
        let heading = text!("hint-heading", exercise, stage = stage.id, number = stage.number, of = stage.of);
        let ending = (stage.hint_number == stage.hints).then(|| text!("hint-no-more"));
        Self { hints: hints.into(), heading, ending, ..Self::none(exercise) }
    }

    /// `changed` are the lines that differ from the last check's.
    pub fn of_mistake(
        report: &Report,
        mistake: Option<&Mistake>,
        sources: &Sources,
        changed: &BTreeSet<Place>,
    ) -> Self {
        let exercise = report.exercise.as_deref().unwrap_or_default();
        let seen = report.findings.first().map(|first| words::sentence(&first.message)).unwrap_or_default();
        let heading = text!("hint-heading-own", exercise);
        let Some(mistake) = mistake else {
            return Self { hints: without_a_place(report, &seen, changed), heading, ..Self::none(exercise) };
        };
        let Mistake { place, idea, part, support, is_gap } = mistake;
        let about = Message::of_variant("idea", idea).with("purpose", part.purpose).with("is_gap", is_gap);
        let [concept, question] = ["concept", "question"].map(|name| about.attribute(name).unwrap_or_default());
        let quoted = sources.get(&place.file).and_then(|text| text.lines().nth((place.line as usize).checked_sub(1)?));
        let quoted: String = quoted.unwrap_or_default().trim().chars().take(QUOTED_CHARACTERS).collect();
        let at = text!("hint-line", is_gap, file = place.file, line = place.line, before = place.line - 1, quoted);
        let hints = vec![
            format!("{seen} {concept}"),
            part_of_the_code(&place.file, part, *idea),
            format!("{at} {question} {}", Message::of_variant("support", support).text()),
        ];
        let place = Some(HintPlace { place: place.clone(), proved: mistake.is_proved() });
        Self { hints, place, heading, ..Self::none(exercise) }
    }

    /// Adds a line to a stage's hints, which cannot know the student's own code.
    pub fn point_at(&mut self, place: &Place, support: Support) {
        self.place = Some(HintPlace { place: place.clone(), proved: support == Support::Proof });
        if support != Support::Stage {
            let support = Message::of_variant("support", &support).text();
            self.ending = Some(text!("hint-in-your-code", place = place.to_string(), support));
        }
    }

    /// Keeps the first `count` hints, of the `limit` that the course allows.
    pub fn reveal(&mut self, count: usize, limit: usize) {
        self.of = self.hints.len().min(limit);
        self.hints.truncate(count.min(limit));
    }

    pub fn render(&self, screen: Screen) -> String {
        let mut page = Page::new(screen);
        page.heading(&self.heading);
        for (hint, number) in self.hints.iter().zip(1..) {
            page.hint(number, self.of, hint, number == self.hints.len());
        }
        match &self.ending {
            _ if self.hints.len() < self.of => page.plain(&text!("offer-hint", exercise = self.exercise)),
            _ if self.of == 0 => page.aside(&text!("hint-none-given")),
            Some(ending) => page.aside(ending),
            None => {}
        }
        page.finish()
    }
}

fn part_of_the_code(file: &str, Part { function, purpose, lines: [first, last] }: &Part, idea: Idea) -> String {
    let place =
        text!("hint-part", file, has_function = function.is_some(), function, has_lines = *last > 0, first, last);
    let next = match idea {
        Idea::Barrier | Idea::Wait | Idea::Atomic | Idea::Sharing => text!("hint-follow-two"),
        Idea::Guard | Idea::Placement | Idea::Flow | Idea::ExtraStatement => text!("hint-follow-one"),
        Idea::Syntax => return place,
        _ => text!("hint-follow", purpose),
    };
    format!("{place} {next}")
}

/// Facts alone, as a guess could send the student the wrong way.
fn without_a_place(report: &Report, seen: &str, changed: &BTreeSet<Place>) -> Vec<String> {
    let exercise = report.exercise.as_deref().unwrap_or_default();
    let advice = report
        .findings
        .first()
        .and_then(|first| first.advice.as_deref())
        .map(|advice| text!("hint-usual-causes", advice));
    let shows_at = report.findings.first().and_then(|first| first.located.place());
    let shows_at = shows_at.map(|place| text!("hint-shows-at", place = place.to_string()));
    let changes: Vec<_> = changed.iter().map(Place::to_string).collect();
    let changes = (1..=MOST_CHANGES).contains(&changes.len()).then(|| text!("hint-changed-lines", changes));
    let parts = [
        Some(seen.into()),
        Some(text!("hint-unknown")),
        shows_at,
        changes,
        advice,
        Some(text!("hint-use-the-debugger", exercise)),
    ];
    vec![parts.into_iter().flatten().collect::<Vec<_>>().join(" ")]
}
