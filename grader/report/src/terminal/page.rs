//! A screen, and text that is fitted to it.

use super::Colours;
use crate::{text, words};
use colored::Colorize;
use std::{env, io::IsTerminal, os::fd::AsFd};

pub(super) const INDENT: usize = 2;
const WIDEST_TEXT: usize = 100;
const WIDEST_VERBATIM: usize = 300;

/// What the stream that is written to can show.
#[derive(Clone, Copy)]
pub struct Screen {
    /// Its columns and rows. A pipe or a file has none, and its lines are left whole.
    pub size: Option<(usize, usize)>,
    pub colours: Colours,
}

impl Screen {
    /// No colour and whole lines, whatever the environment asks for.
    pub(crate) fn plain() -> Self {
        colored::control::set_override(false);
        Self { size: None, colours: Colours::None }
    }

    pub fn of(stream: impl AsFd + IsTerminal) -> Self {
        let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let forced = set("CLICOLOR_FORCE").is_some_and(|value| value != "0");
        let coloured =
            set("NO_COLOR").is_none() && (forced || stream.is_terminal() && set("TERM").as_deref() != Some("dumb"));
        let full = set("COLORTERM").is_some_and(|value| value == "truecolor" || value == "24bit");
        let measured = terminal_size::terminal_size_of(&stream)
            .map(|(width, height)| (usize::from(width.0), usize::from(height.0)));
        let guessed = || (set("COLUMNS").and_then(|columns| columns.parse().ok()).unwrap_or(80), 30);
        colored::control::set_override(coloured);
        Self {
            size: (forced || stream.is_terminal()).then(|| measured.unwrap_or_else(guessed)),
            colours: if !coloured {
                Colours::None
            } else if full {
                Colours::True
            } else {
                Colours::Palette
            },
        }
    }
}

/// Text that is fitted to a screen as it is added.
pub struct Page {
    pub(super) screen: Screen,
    text: String,
    /// The same advice is given once.
    pub(super) advised: Vec<String>,
}

impl Page {
    pub fn new(screen: Screen) -> Self {
        Self { screen, text: String::new(), advised: Vec::new() }
    }

    pub(super) fn room(&self, indent: usize) -> usize {
        self.screen.size.map_or(usize::MAX, |(columns, _)| columns.saturating_sub(indent).max(1))
    }

    pub fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub(super) fn line(&mut self, indent: usize, text: impl std::fmt::Display) {
        self.text += &format!("{:indent$}{text}\n", "");
    }

    /// Wrapped at spaces, each line in the given style.
    pub fn paragraph(&mut self, indent: usize, text: &str, style: impl Fn(&str) -> colored::ColoredString) {
        let room = if self.screen.size.is_some() { self.room(indent).min(WIDEST_TEXT) } else { usize::MAX / 2 };
        let options =
            textwrap::Options::new(room).word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false);
        for line in textwrap::wrap(&words::printable(text), options) {
            self.line(indent, style(&line));
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.paragraph(0, text, |line| line.bold());
        self.gap();
    }

    pub fn hint(&mut self, number: usize, of: usize, text: &str, latest: bool) {
        self.paragraph(
            INDENT,
            &text!("hint", number, of, text),
            |line| {
                if latest { line.yellow() } else { line.normal() }
            },
        );
        self.gap();
    }

    pub fn finish(self) -> String {
        format!("{}\n", self.text.trim_end())
    }

    pub fn plain(&mut self, text: &str) {
        self.paragraph(INDENT, text, |line| line.normal());
    }

    pub fn aside(&mut self, text: &str) {
        self.paragraph(INDENT, text, |line| line.dimmed());
    }

    pub(crate) fn verbatim(&mut self, text: &str) {
        words::printable(text)
            .lines()
            .for_each(|line| self.line(2 * INDENT, line.chars().take(WIDEST_VERBATIM).collect::<String>()));
    }
}
