//! Puts the parts of a story into sentences, which the terminal and the page both show.

use crate::{QuotedPlace, text, wording::threads::subject, words};
use grader_model::{Place, Shape, data::is_picture};
use grader_trace::{
    Story,
    story::{Actor, Element, Filler, Glimpse, Nearest, Race, RaceSide, Spot},
};
use std::collections::BTreeSet;

/// A sentence lists no more elements than this.
const LISTED: usize = 4;
/// With this many blocks for each place that a launch writes, it is their overlap that leaves other places unwritten.
const OVERLAP: f64 = 1.5;

/// A sentence, with the lines that it speaks of.
#[derive(Clone)]
pub struct Passage {
    pub text: String,
    pub places: Vec<QuotedPlace>,
    pub starts_paragraph: bool,
}

pub struct Writer<'a> {
    pub passages: Vec<Passage>,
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

pub fn name_of(Spot { at: [x, y], channel }: Spot, shape: Shape) -> String {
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

impl<'a> Writer<'a> {
    pub fn new(text_of: &'a dyn Fn(&str) -> Option<String>, launches: usize) -> Self {
        Self { passages: Vec::new(), text_of, starts_paragraph: true, launches }
    }

    pub fn say(&mut self, text: String, place: Option<Place>) {
        let places = Vec::from_iter(place.map(|place| QuotedPlace::new(place, self.text_of)));
        let starts_paragraph = std::mem::take(&mut self.starts_paragraph);
        self.passages.push(Passage { text: words::sentence(&text), places, starts_paragraph });
    }

    fn launch_of(&self, actor: &Actor) -> String {
        text!("explain-launch", kernel = actor.kernel, launch = actor.launch + 1, launches = self.launches)
    }

    pub fn race(&mut self, Race { sides, spans_blocks, .. }: &Race) {
        for RaceSide { thread, action, barrier_before, barrier_after, .. } in sides {
            let [before, after] = [barrier_before, barrier_after].map(|place| place.as_ref().map(|place| place.line));
            let (who, action) = (subject(Some(thread.shape)), text!("action", action));
            let barriers = match (before, after) {
                (None, None) => text!("explain-no-barriers"),
                _ if before == after => text!("explain-same-barrier", before),
                _ => text!("explain-barriers", before, after),
            };
            self.say(text!("explain-race-side", who, action, barriers), thread.place());
        }
        self.say(text!("explain-race-cause", spans_blocks), None);
        self.starts_paragraph = true;
    }

    pub fn value(&mut self, story: &Story, name: String, is_wrong: bool, is_first: bool) {
        let name = text!("explain-first", name, is_first = is_first && is_wrong && story.expected.is_some());
        let [value, expected] = [story.value, story.expected].map(|it| it.map(words::value));
        let sentence = match story.filler {
            Some(Filler::Nothing) => text!("explain-unwritten", name, expected),
            _ if story.expected.is_some() && !is_wrong => text!("explain-right", name, value),
            _ => text!("explain-value", name, value, expected),
        };
        self.say(sentence, None);
    }

    pub fn origin(&mut self, story: &Story, shape: Shape) {
        match (&story.writer, &story.filler) {
            (Some(writer), _) if writer.is_a_librarys() => self.say(text!("explain-library"), None),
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

    fn nearest(&mut self, Nearest { written, threads, is_at_edge, overlap }: &Nearest, shape: Shape) {
        let [first, others @ ..] = &threads[..] else { return };
        let (who, launch) = (subject(Some(first.thread.shape)), self.launch_of(&first.thread));
        let Some(written) = *written else {
            self.say(text!("explain-none-written", launch), None);
            return self.glimpse(first, false);
        };
        self.say(text!("explain-nearest", value = name_of(written, shape), who, launch), None);
        others.iter().for_each(|next| self.glimpse(next, true));
        if *overlap >= OVERLAP {
            self.say(text!("explain-overlap", overlap), None);
        } else if *is_at_edge {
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
        // The last test of a busy thread explains only why it did no more.
        let place = thread.place().filter(|_| wrote.is_empty() || !is_next);
        let text = match &wrote[..] {
            [] => text!("explain-idle", who, has_line = place.is_some()),
            _ => text!("explain-busy", who, wrote = listed(wrote), has_line = place.is_some()),
        };
        self.say(text, place);
    }

    pub fn inputs(&mut self, story: &Story, is_wrong: bool) {
        self.starts_paragraph = true;
        let buffers = BTreeSet::from_iter(story.reads.iter().map(|read| &read.element.buffer));
        let part = |buffer: &&String| {
            let reads = || story.reads.iter().filter(|read| read.element.buffer == **buffer);
            let lines = BTreeSet::from_iter(reads().filter_map(|read| read.line));
            let (lines, elements) = (
                Vec::from_iter(lines.iter().map(u32::to_string)),
                Vec::from_iter(reads().map(|it| it.element.clone())),
            );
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
        if let count @ 1.. = story.reads.iter().filter(|read| read.tested).count() {
            self.say(text!("explain-tested", count, is_all = count == story.reads.len()), None);
        }
        if !story.complete {
            self.say(text!("explain-incomplete"), None);
        }
        let (missing, extra) =
            (story.missing.as_deref().unwrap_or_default(), story.extra.as_deref().unwrap_or_default());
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
