//! The JSON of `check` and of `hint`, as diagnostics.

use super::files::Exercise;
use grader_model::protocol::Relation;
use grader_report::{role_label, text, words::sentence};
use serde::Deserialize;
use serde_json::{Value, json};

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const INFORMATION: u8 = 3;

#[derive(Deserialize)]
pub struct Checked {
    verdict: String,
    stage: Option<Stage>,
    findings: Vec<Finding>,
    remarks: Vec<Finding>,
}

#[derive(Deserialize)]
struct Stage {
    id: String,
    number: usize,
    of: usize,
    hint: Option<String>,
    hint_number: usize,
    hints: usize,
}

#[derive(Deserialize)]
struct Finding {
    kind: String,
    message: String,
    case: Option<String>,
    #[serde(flatten)]
    place: Option<Place>,
    other: Option<Place>,
    related: Vec<Related>,
    advice: Option<String>,
    clues: Vec<String>,
}

#[derive(Deserialize)]
struct Place {
    file: String,
    line: u32,
}

#[derive(Deserialize)]
struct Related {
    role: Relation,
    #[serde(flatten)]
    place: Place,
}

#[derive(Deserialize)]
pub struct Revealed {
    hints: Vec<String>,
    of: usize,
    place: Option<Place>,
}

impl Revealed {
    pub fn worded(&self) -> impl DoubleEndedIterator<Item = String> {
        self.hints.iter().enumerate().map(|(index, text)| text!("hint", number = index + 1, of = self.of, text))
    }
}

impl Checked {
    pub fn has_passed(&self) -> bool {
        self.verdict == "pass"
    }

    /// Each with its file. What belongs to no line stands at the very start of `home`, and marks no code.
    pub fn diagnostics(&self, exercise: &Exercise, home: &str, revealed: Option<&Revealed>) -> Vec<(String, Value)> {
        let diagnostic = |place: Option<&Place>, severity: u8, code: &str, message: String| {
            let start = json!({ "line": 0, "character": 0 });
            let on_line = place.and_then(|place| Some((place.file.clone(), exercise.range(&place.file, place.line)?)));
            let (file, range) = on_line.unwrap_or_else(|| (home.into(), json!({ "start": start, "end": start })));
            (
                file,
                json!({ "range": range, "severity": severity, "source": "grader", "code": code, "message": message }),
            )
        };
        let mut all = Vec::new();
        // Where a stage shows, its hints take the place of the advice and of the remarks.
        let remarks = if self.stage.is_some() { &[][..] } else { &self.remarks };
        for (findings, severity) in [(&self.findings[..], ERROR), (remarks, WARNING)] {
            for finding in findings {
                let message = finding.worded(self.stage.is_none());
                let (file, mut shown) = diagnostic(finding.place.as_ref(), severity, &finding.kind, message);
                shown["relatedInformation"] = finding.related(exercise).into();
                all.push((file, shown));
            }
        }
        if let Some(revealed) = revealed.filter(|revealed| !revealed.hints.is_empty()) {
            // Only the last hint gives the line away.
            let place = revealed.place.as_ref().filter(|_| revealed.hints.len() == revealed.of);
            all.push(diagnostic(place, INFORMATION, "hint", Vec::from_iter(revealed.worded()).join("\n")));
        } else if let Some(Stage { id, number, of, hint, hint_number, hints }) = &self.stage {
            let mut message = text!("stage-reached", id, number, of);
            message
                .extend(hint.iter().map(|text| format!("\n{}", text!("hint", number = hint_number, of = hints, text))));
            all.push(diagnostic(None, INFORMATION, "hint", message));
        }
        all
    }
}

impl Finding {
    fn worded(&self, with_advice: bool) -> String {
        let mut lines = vec![sentence(&self.message)];
        lines.extend(self.case.iter().map(|case| text!("lsp-on-case", case)));
        lines.extend(self.clues.iter().map(|clue| text!("across-cases", clue)));
        lines.extend(self.advice.clone().filter(|_| with_advice));
        lines.join("\n")
    }

    fn related(&self, exercise: &Exercise) -> Vec<Value> {
        let other = self.other.iter().map(|place| (place, text!("lsp-other-side")));
        let behind = self.related.iter().map(|it| (&it.place, text!("lsp-related", role = role_label(it.role))));
        let located = |(Place { file, line }, message): (&Place, String)| {
            let location = json!({ "uri": exercise.uri_of(file), "range": exercise.range(file, *line)? });
            Some(json!({ "location": location, "message": message }))
        };
        other.chain(behind).filter_map(located).collect()
    }
}
