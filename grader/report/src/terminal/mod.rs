//! The report as a student reads it: what was seen, where, and what to do next.

mod page;
mod preview;

pub use page::{Page, Screen};
pub use preview::Colours;

use crate::{
    CaseReport, FindingReport, Report, Status, comparison::Pictures, counts, finding::QuotedPlace, text, words,
};
use colored::{Color, Colorize};
use grader_model::Source;
use page::INDENT;
use std::path::Path;

const FINDINGS_SHOWN: usize = 4;
const PRINTED_LINES: usize = 12;
const BETWEEN_STAGES: &str = "   ";

pub fn render(report: &Report, screen: Screen) -> String {
    let mut page = Page::new(screen);
    page.heading(&report.heading());
    page.stages(report);
    page.conclusion(report);
    page.findings(report);
    page.remarks(report);
    page.pictures(report);
    if let Some(traffic) = report.shown_counts() {
        page.aside(&counts::heading(traffic));
        page.verbatim(&counts::table(traffic));
        page.gap();
    }
    page.printed(&report.printed);
    page.stage_hint(report);
    page.next_steps(report);
    if let Some(saved) = &report.saved {
        page.aside(&text!("saved-output", path = from_here(&saved.output)));
        saved.difference.iter().for_each(|path| page.aside(&text!("saved-difference", path = from_here(path))));
    }
    report.notes.iter().for_each(|note| page.aside(&text!("note", note)));
    page.finish()
}

/// A path from the current folder, if it lies inside.
fn from_here(path: &Path) -> String {
    path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(path).display().to_string()
}

/// The position of the finding that chose the stage.
fn staged(report: &Report) -> Option<usize> {
    report.findings.iter().position(|finding| finding.located.shows_stage)
}

impl Page {
    fn stages(&mut self, report: &Report) {
        let (mut line, mut used) = (Vec::new(), 0);
        for (id, cleared) in report.progress() {
            let (mark, colour) = match (cleared, &report.stage) {
                (Some(true), _) => (format!("✓ {id}"), Color::Green),
                (Some(false), Some(stage)) => {
                    (format!("✗ {}", text!("stage-reached", id, number = stage.number, of = stage.of)), Color::Red)
                }
                _ => continue,
            };
            if used > 0 && used + mark.chars().count() > self.room(INDENT) {
                self.line(INDENT, std::mem::take(&mut line).join(BETWEEN_STAGES));
                used = 0;
            }
            used += mark.chars().count() + BETWEEN_STAGES.len();
            line.push(mark.color(colour).to_string());
        }
        if used > 0 {
            self.line(INDENT, line.join(BETWEEN_STAGES));
        }
        self.gap();
    }

    fn conclusion(&mut self, report: &Report) {
        let Some(conclusion) = report.conclusion() else { return };
        let (mark, colour) = if report.verdict == Status::Pass { ("✓", Color::Green) } else { ("✗", Color::Red) };
        self.paragraph(INDENT, &format!("{mark} {conclusion}"), |line| line.color(colour));
        self.gap();
    }

    fn findings(&mut self, report: &Report) {
        // What follows the stage's own finding is for a later stage to teach.
        let leading = FINDINGS_SHOWN.min(staged(report).unwrap_or(usize::MAX));
        let mut hidden = 0;
        for (position, finding) in report.findings.iter().enumerate() {
            if report.exercise.is_none() || position < leading || finding.located.shows_stage {
                self.finding(finding, report.case(finding));
            } else {
                hidden += 1;
            }
        }
        if hidden > 0 {
            self.aside(&text!("hidden-findings", count = hidden));
            self.gap();
        }
    }

    fn remarks(&mut self, report: &Report) {
        if !report.shown_remarks().is_empty() {
            self.paragraph(INDENT, &text!("remarks", count = report.remarks.len()), |line| line.yellow());
            self.gap();
            report.remarks.iter().for_each(|remark| self.finding(remark, None));
        }
    }

    pub(crate) fn quote(&mut self, label: &str, QuotedPlace { file, line, source }: &QuotedPlace) {
        let place = words::printable(&format!("{file}:{line}")).cyan();
        self.line(2 * INDENT, format!("{label}{place}  {}", source.as_deref().unwrap_or_default()).trim_end());
    }

    pub fn finding(&mut self, finding: &FindingReport, case: Option<&CaseReport>) {
        self.paragraph(INDENT, &words::sentence(&finding.message), |line| line.bold());
        let mut places = finding.places();
        places.dedup();
        places.iter().for_each(|place| self.quote("", place));
        finding.related.iter().for_each(|related| self.quote(&(related.label() + " "), &related.place));
        let kind = match case {
            Some(case) => text!("kind-on-case", kind = finding.kind, case = case.name, setting = case.setting()),
            None => finding.kind.to_string(),
        };
        self.paragraph(2 * INDENT, &kind, |line| line.dimmed());
        finding.clues.iter().for_each(|clue| self.plain(&text!("across-cases", clue)));
        if let Some(detail) = &finding.detail {
            self.gap();
            self.verbatim(detail);
        }
        if let Some(advice) = finding.shown_advice().filter(|advice| !self.advised.iter().any(|given| given == advice))
        {
            self.advised.push(advice.into());
            self.gap();
            self.plain(advice);
        }
        self.gap();
    }

    fn pictures(&mut self, report: &Report) {
        let Some(((_, rows), (case, comparison))) = self.screen.size.zip(report.shown_case()) else { return };
        let Some(pictures) = Pictures::of(comparison) else { return };
        if report.findings.first().is_none_or(|first| first.case.as_ref() != Some(&case.name)) {
            self.aside(&text!("shown-case", case = case.name));
        }
        for line in preview::draw(&pictures, self.room(INDENT), (rows / 3).clamp(6, 16), self.screen.colours) {
            self.line(INDENT, line);
        }
        self.gap();
    }

    fn printed(&mut self, printed: &str) {
        let lines: Vec<_> = printed.lines().take(PRINTED_LINES).collect();
        if !lines.is_empty() {
            self.aside(&text!("printed", is_cut = printed.lines().nth(PRINTED_LINES).is_some()));
            self.verbatim(&lines.join("\n"));
            self.gap();
        }
    }

    fn stage_hint(&mut self, report: &Report) {
        let Some(stage) = &report.stage else { return };
        let Some(hint) = &stage.hint else { return };
        if staged(report).is_some_and(|position| position > 0) {
            self.plain(&text!("hint-is-about-last"));
        }
        self.hint(stage.hint_number, stage.hints, hint, true);
    }

    fn next_steps(&mut self, report: &Report) {
        let Some(exercise) = report.exercise.as_ref().filter(|_| !report.cases.is_empty()) else { return };
        if !report.is_on_course() && report.findings.iter().all(|finding| finding.located.source() != Source::Build) {
            self.plain(&text!("offer-search", exercise));
        } else if report.stage.as_ref().is_some_and(|stage| stage.hint_number < stage.hints) {
            self.plain(&text!("offer-hint", exercise));
        }
        let Some(first) = report.findings.first().map(|finding| &finding.located) else { return };
        if matches!(first.source(), Source::Output | Source::Checkers) {
            self.plain(&text!("offer-explain", exercise));
        }
        if first.source() != Source::Build && !first.finding.is_measured() {
            self.plain(&text!("offer-debug", exercise));
        }
        if first.kind().is_of_speed() {
            self.plain(&text!("offer-bench", exercise));
        }
    }
}
