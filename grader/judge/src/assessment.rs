//! Compares outputs with their references, once each.
//!
//! A procedure starts again after every request, and comparing large pictures is the only slow thing that it does.

use crate::{
    patterns::{self, WrongOutput},
    text,
};
use grader_model::{Case, Comparison, Data, Expected, Finding, Format, Located, Output, Run, picture::Channels};
use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

/// One output of one or two runs of a case, beside its reference.
pub struct Assessment {
    pub name: String,
    /// There is none for text, nor for an output that is missing or cannot be read.
    pub comparison: Option<Comparison>,
    pub is_wrong: bool,
    correct: OnceCell<f64>,
    explanation: OnceCell<Vec<Finding>>,
}

impl Assessment {
    fn of_values(comparison: Comparison) -> Self {
        let Comparison { name, output, expected, tolerance } = &comparison;
        let is_wrong = !output.data.matches(expected, *tolerance) || output.has_unwritten();
        let (correct, explanation) = Default::default();
        Self { name: name.clone(), comparison: Some(comparison), is_wrong, correct, explanation }
    }

    fn without_values(expected: &Expected, finding: Option<Finding>) -> Self {
        let correct = match &finding {
            None => 1.0,
            Some(Finding::WrongText(text)) => 1.0 - (text.wrong_lines as f64 / text.lines.max(1) as f64).min(1.0),
            Some(_) => 0.0,
        };
        let (is_wrong, explanation) = (finding.is_some(), OnceCell::from(Vec::from_iter(finding)));
        Self { name: expected.name.clone(), comparison: None, is_wrong, correct: correct.into(), explanation }
    }

    pub fn of_one_run(expected: &Expected, run: &Run) -> Self {
        let Some(output) = run.output_named(&expected.name) else {
            return Self::without_values(expected, Some(Finding::MissingOutput));
        };
        if let Format::Text { masks, any_order, extra_lines } = &expected.format {
            let rules =
                text::Rules { masks, any_order: *any_order, extra_lines: *extra_lines, tolerance: expected.tolerance };
            let wrong = text::compare(&output.bytes, &expected.data.bytes, &rules);
            return Self::without_values(expected, wrong.map(|wrong| Finding::WrongText(Box::new(wrong))));
        }
        let Some(data) = values(expected, output) else {
            let (bytes, is_picture) = (output.bytes.len(), expected.format == Format::Picture);
            return Self::without_values(expected, Some(Finding::UnreadableOutput { bytes, is_picture }));
        };
        // A reference may have been saved with an alpha channel that the host's picture lacks.
        let has_idle_alpha = (data.shape.channels, expected.data.shape.channels) == (3, 4);
        Self::of_values(Comparison {
            name: expected.name.clone(),
            output: Arc::new(Output::of_one_run(data, run.summary.is_some_and(|summary| summary.zeroed))),
            expected: if has_idle_alpha { Arc::new(expected.data.with_channels(0..3)) } else { expected.data.clone() },
            tolerance: expected.tolerance,
        })
    }

    /// The share of the pixels, elements or lines that are right.
    pub fn correct(&self) -> f64 {
        let of_values = |it: &Comparison| it.output.correct(&it.expected, it.tolerance);
        *self.correct.get_or_init(|| self.comparison.as_ref().map_or(0.0, of_values))
    }

    /// The pattern of a wrong output. There is always at least one finding.
    pub fn findings(&self, case: &Case) -> impl Iterator<Item = Located> {
        let explain = |Comparison { output, expected, tolerance, .. }: &Comparison| {
            patterns::explain(&WrongOutput { input: case.inputs.first(), expected, output, tolerance: *tolerance })
        };
        let output = Some(&self.name).filter(|name| !name.is_empty());
        let place = move |finding: &Finding| Located { output: output.cloned(), ..finding.clone().into() };
        let explanation = self.explanation.get_or_init(|| self.comparison.iter().flat_map(explain).collect());
        explanation.iter().map(place).map(|found| found.on_case(&case.name))
    }
}

fn values(expected: &Expected, output: &Arc<Data>) -> Option<Arc<Data>> {
    let channels = match expected.data.shape.element.size() {
        1 => Channels::Exactly(expected.data.shape.channels),
        _ => Channels::Own,
    };
    expected.format.read(output, channels)
}

/// What an assessment was made from. Each part is known by its address, and is held so that no other can take it.
struct Entry {
    earlier: Option<Rc<Assessment>>,
    output: Arc<Data>,
    expected: Arc<Data>,
    assessment: Rc<Assessment>,
}

#[derive(Default)]
pub struct Assessments(RefCell<Vec<Entry>>);

impl Assessments {
    pub fn of_first_run(&self, expected: &Expected, run: &Run) -> Rc<Assessment> {
        self.find_or_make(None, expected, run, || Rc::new(Assessment::of_one_run(expected, run)))
    }

    pub fn with_second_run(&self, first: &Rc<Assessment>, expected: &Expected, run: &Run) -> Rc<Assessment> {
        self.find_or_make(Some(first), expected, run, || {
            let second = || values(expected, run.output_named(&expected.name)?);
            match first.comparison.as_ref().and_then(|comparison| Some((comparison, second()?))) {
                Some((comparison, second)) => {
                    let mut output = Output::clone(&comparison.output);
                    output.compare_with(second, &comparison.expected, comparison.tolerance);
                    Rc::new(Assessment::of_values(Comparison { output: Arc::new(output), ..comparison.clone() }))
                }
                None if first.is_wrong => first.clone(),
                None => Rc::new(Assessment::of_one_run(expected, run)),
            }
        })
    }

    fn find_or_make(
        &self,
        earlier: Option<&Rc<Assessment>>,
        expected: &Expected,
        run: &Run,
        make: impl FnOnce() -> Rc<Assessment>,
    ) -> Rc<Assessment> {
        let Some(output) = run.output_named(&expected.name) else { return make() };
        let is_same = |entry: &&Entry| {
            entry.earlier.as_ref().map(Rc::as_ptr) == earlier.map(Rc::as_ptr)
                && Arc::ptr_eq(&entry.output, output)
                && Arc::ptr_eq(&entry.expected, &expected.data)
        };
        let mut entries = self.0.borrow_mut();
        if let Some(entry) = entries.iter().find(is_same) {
            return entry.assessment.clone();
        }
        let (output, expected, assessment) = (output.clone(), expected.data.clone(), make());
        entries.push(Entry { earlier: earlier.cloned(), output, expected, assessment: assessment.clone() });
        assessment
    }
}
