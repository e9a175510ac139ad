//! The report as a student reads it: what was seen, where, and what to do next.

pub use super::preview::Colours;

use super::{CaseReport, Report, Verdict, preview};
use crate::{
    diagnose::{Finding, Source},
    files, words,
};
use colored::{Color, Colorize};
use std::{env, io::IsTerminal, os::fd::AsFd};

const INDENT: usize = 2;
const WIDEST_TEXT: usize = 100;
const FINDINGS_SHOWN: usize = 4;
const PRINTED_LINES: usize = 12;

/// What the stream that is written to can show.
#[derive(Clone, Copy)]
pub struct Screen {
    /// Nothing for a pipe or a file, whose lines are left whole.
    pub size: Option<(usize, usize)>,
    pub colours: Colours,
}

impl Screen {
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
    screen: Screen,
    text: String,
    /// The same advice is given once.
    advised: Vec<String>,
}

impl Page {
    pub fn new(screen: Screen) -> Self {
        Self { screen, text: String::new(), advised: Vec::new() }
    }

    fn room(&self, indent: usize) -> usize {
        self.screen.size.map_or(usize::MAX, |(columns, _)| columns.saturating_sub(indent).max(1))
    }

    pub fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    fn line(&mut self, indent: usize, text: impl std::fmt::Display) {
        self.text += &format!("{:indent$}{text}\n", "");
    }

    /// Wrapped at spaces, each line in the given style.
    pub fn paragraph(&mut self, indent: usize, text: &str, style: impl Fn(&str) -> colored::ColoredString) {
        let room = if self.screen.size.is_some() { self.room(indent).min(WIDEST_TEXT) } else { usize::MAX / 2 };
        for line in textwrap::wrap(
            &words::printable(text),
            textwrap::Options::new(room).word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false),
        ) {
            self.line(indent, style(&line));
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.paragraph(0, text, |line| line.bold());
        self.gap();
    }

    pub fn hint(&mut self, number: usize, of: usize, text: &str, latest: bool) {
        self.paragraph(INDENT, &format!("Hint {number} of {of}: {text}"), |line| {
            if latest { line.yellow() } else { line.normal() }
        });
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

    fn verbatim(&mut self, text: &str) {
        words::printable(text)
            .lines()
            .for_each(|line| self.line(2 * INDENT, line.chars().take(300).collect::<String>()));
    }

    fn stages(&mut self, report: &Report) {
        let mut marks = Vec::new();
        for (id, cleared) in report.progress() {
            marks.extend(match (cleared, &report.stage) {
                (Some(true), _) => Some((format!("✓ {id}"), Color::Green)),
                (Some(false), Some(stage)) => {
                    Some((format!("✗ {id}: stage {} of {}", stage.number, stage.of), Color::Red))
                }
                _ => None,
            });
        }
        let (mut line, mut used) = (Vec::new(), 0);
        for (mark, colour) in marks {
            if used > 0 && used + mark.chars().count() > self.room(INDENT) {
                self.line(INDENT, std::mem::take(&mut line).join("   "));
                used = 0;
            }
            used += mark.chars().count() + 3;
            line.push(mark.color(colour).to_string());
        }
        if used > 0 {
            self.line(INDENT, line.join("   "));
        }
    }

    /// A finding. Its usual causes are left out where a hint is to teach them.
    pub fn finding(&mut self, finding: &Finding, case: Option<&CaseReport>) {
        self.paragraph(INDENT, &words::sentence(&finding.message), |line| line.bold());
        let first = finding.file.as_ref().zip(finding.line).map(|(file, line)| (file, line, &finding.source));
        let second = finding.other.iter().map(|other| (&other.file, other.line, &other.source));
        let mut places: Vec<_> = first.into_iter().chain(second).collect();
        places.dedup();
        for (file, line, source) in places {
            self.line(
                2 * INDENT,
                format!(
                    "{}  {}",
                    words::printable(&format!("{file}:{line}")).cyan(),
                    source.as_deref().unwrap_or_default()
                )
                .trim_end(),
            );
        }
        let case = case.map(|case| format!(", on the case {} ({})", case.name, case.setting())).unwrap_or_default();
        self.paragraph(2 * INDENT, &format!("{}{case}", finding.kind), |line| line.dimmed());
        finding.clues.iter().for_each(|clue| self.plain(&format!("Across the cases, {clue}.")));
        if let Some(detail) = &finding.detail {
            self.gap();
            self.verbatim(detail);
        }
        if let Some(advice) =
            finding.advice.as_ref().filter(|advice| !finding.shows_stage && !self.advised.contains(advice))
        {
            self.advised.push(advice.clone());
            self.gap();
            self.plain(advice);
        }
        self.gap();
    }

    fn pictures(&mut self, report: &Report) {
        let Some(((_, rows), (case, comparison))) = self.screen.size.zip(report.shown_case()) else { return };
        let Some(pictures) = comparison.pictures() else { return };
        if report.findings.first().is_none_or(|first| first.case.as_ref() != Some(&case.name)) {
            self.aside(&format!("The case {}:", case.name));
        }
        preview::draw(&pictures, self.room(INDENT), (rows / 3).clamp(6, 16), self.screen.colours)
            .iter()
            .for_each(|line| self.line(INDENT, line));
        self.gap();
    }

    fn printed(&mut self, printed: &str) {
        let lines: Vec<_> = printed.lines().take(PRINTED_LINES + 1).collect();
        if !lines.is_empty() {
            self.aside(if lines.len() > PRINTED_LINES {
                "Your code printed this, and more (`grader run` shows it all):"
            } else {
                "Your code printed:"
            });
            self.verbatim(&lines[..lines.len().min(PRINTED_LINES)].join("\n"));
            self.gap();
        }
    }
}

pub fn render(report: &Report, screen: Screen) -> String {
    let mut page = Page::new(screen);
    page.heading(&report.heading());
    page.stages(report);
    page.gap();
    if let Some(conclusion) = report.conclusion() {
        let (mark, colour) = if report.verdict == Verdict::Pass { ("✓", Color::Green) } else { ("✗", Color::Red) };
        page.paragraph(INDENT, &format!("{mark} {conclusion}"), |line| line.color(colour));
        page.gap();
    }
    // What follows the stage's own finding is for a later stage to teach.
    let staged = report.findings.iter().position(|finding| finding.shows_stage);
    let shown = |(index, finding): &(usize, &Finding)| {
        report.exercise.is_none() || *index < FINDINGS_SHOWN.min(staged.unwrap_or(usize::MAX)) || finding.shows_stage
    };
    report
        .findings
        .iter()
        .enumerate()
        .filter(shown)
        .for_each(|(_, finding)| page.finding(finding, report.case(finding)));
    let hidden = report.findings.iter().enumerate().filter(|entry| !shown(entry)).count();
    if hidden > 0 {
        page.aside(&format!("{} in --json and --html.", words::count(hidden, "more finding")));
        page.gap();
    }
    page.pictures(report);
    if let Some(counts) = report.shown_counts() {
        page.aside(&counts.heading());
        page.verbatim(&counts.table());
        page.gap();
    }
    page.printed(&report.printed);
    if let Some(stage) = &report.stage {
        if staged.is_some_and(|index| index > 0) && stage.hint.is_some() {
            page.plain("The hint is about the last of these findings. What stands before it is another mistake; mend that first.");
        }
        stage.hint.iter().for_each(|hint| page.hint(stage.hint_number, stage.hints, hint, true));
    }
    if let Some(exercise) = report.exercise.as_ref().filter(|_| !report.cases.is_empty()) {
        let more = report.stage.as_ref().is_some_and(|stage| stage.hint_number < stage.hints);
        let runs =
            report.findings.first().is_some_and(|first| first.kind.source() != Source::Build && !first.is_measured());
        let slow = report.findings.first().is_some_and(|first| first.kind.is_of_speed());
        let offers = [
            more.then(|| format!("More: grader hint {exercise}")),
            runs.then(|| format!("Step through it: grader debug {exercise}")),
            slow.then(|| format!("Time it: grader bench {exercise}")),
        ];
        offers.iter().flatten().for_each(|offer| page.plain(offer));
    }
    if let Some(saved) = &report.saved {
        page.aside(&format!("Your output: {}", files::shown(&saved.output)));
        saved.difference.iter().for_each(|path| page.aside(&format!("The difference: {}", files::shown(path))));
    }
    report.notes.iter().for_each(|note| page.aside(&format!("Note: {note}.")));
    page.finish()
}
