//! How late work is, and what that costs.

use crate::sheet::folded;
use grader_lab::LateRule;
use grader_report::{class::Reason, text};
use grader_sys::pattern;

const DAY: u64 = 86_400;
/// The starts of Moodle's words for its units in English, French, German and Spanish, folded.
const UNITS: [(&str, u64); 5] =
    [("year an jahr", 365 * DAY), ("day jour tag dia", DAY), ("hour heure stunde hora", 3600), ("min", 60), ("s", 1)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Late {
    /// Canvas says only that work is late.
    pub seconds: Option<u64>,
}

impl Late {
    /// From a status of Moodle's, such as `Submitted for grading - 2 days 3 hours late`.
    pub fn in_status(status: &str) -> Option<Self> {
        let says_late = |part: &&str| {
            let is_word = |word: &str| ["late", "retard", "spater", "verspatet", "despues"].contains(&&*folded(word));
            part.split_whitespace().any(is_word)
        };
        let part = status.split(" - ").find(says_late)?;
        let amounts = pattern(r"(\d+)\s*([^\s\d]+)");
        let seconds = amounts.captures_iter(part).map(|parts| {
            let unit = folded(&parts[2]);
            let (_, size) = UNITS.iter().find(|(starts, _)| starts.split(' ').any(|start| unit.starts_with(start)))?;
            parts[1].parse::<u32>().ok().map(|count| u64::from(count) * size)
        });
        Some(Self { seconds: seconds.sum::<Option<u64>>().filter(|&seconds| seconds > 0) })
    }

    pub fn words(self) -> String {
        let Some(seconds) = self.seconds else { return text!("late") };
        let minutes = seconds.div_ceil(60);
        text!("late-by", days = minutes / 1440, hours = minutes / 60 % 24, minutes = minutes % 60)
    }

    /// Whether the penalty would differ if it were known how late the work is.
    pub fn is_guessed(self, rule: &LateRule) -> bool {
        self.seconds.is_none() && (rule.percent_per_day > 0.0 || rule.grace_minutes > 0)
    }

    /// Work of unknown lateness counts as one day late. No score goes below 0.
    pub fn penalty(self, rule: &LateRule, score: f64, maximum: f64) -> Option<Reason> {
        if self.seconds.is_some_and(|seconds| seconds <= rule.grace_minutes.saturating_mul(60)) {
            return None;
        }
        let days = self.seconds.map_or(1, |seconds| seconds.div_ceil(DAY));
        let percent = (rule.percent + rule.percent_per_day * days as f64).min(rule.most_percent.unwrap_or(100.0));
        let points = (percent / 100.0 * maximum).min(score);
        (points > 0.0).then(|| Reason::new(-points, text!("credit-late", late = self.words(), percent)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moodles_statuses_are_read_in_four_languages() {
        for (status, seconds) in [
            ("Submitted for grading - 2 days 3 hours late - Graded", Some(Some(2 * DAY + 3 * 3600))),
            ("Submitted for grading - 5 mins 2 secs late -  - ", Some(Some(302))),
            ("Remis pour évaluation - En retard de 1 jour 2 heures", Some(Some(DAY + 7200))),
            ("Zur Bewertung abgegeben - 1 Stunde 4 Minuten später", Some(Some(3840))),
            ("Enviado para calificar - 3 días después", Some(Some(3 * DAY))),
            ("Submitted - late", Some(None)),
            ("Submitted for grading - Extension granted until: 5 May 2026", None),
            ("No submission - Assignment is overdue by: 2 days", None),
        ] {
            assert_eq!(Late::in_status(status).map(|late| late.seconds), seconds, "{status}");
        }
    }

    #[test]
    fn a_penalty_counts_each_day_begun_and_has_bounds() {
        let rule = LateRule { percent: 5.0, percent_per_day: 10.0, most_percent: Some(40.0), grace_minutes: 15 };
        let cost = |seconds, score| Late { seconds }.penalty(&rule, score, 20.0).map_or(0.0, |reason| -reason.points);
        let lateness = [Some(900), Some(901), Some(DAY), Some(DAY + 1), Some(9 * DAY), None];
        assert_eq!(lateness.map(|seconds| cost(seconds, 20.0)), [0.0, 3.0, 3.0, 5.0, 8.0, 3.0]);
        assert_eq!(cost(Some(DAY), 2.0), 2.0);
    }
}
