//! Compares outputs with their references, once each.
//!
//! A procedure starts again after every request, and comparing large pictures is the only slow thing that it does.

use crate::patterns::{self, WrongOutput};
use grader_model::{Case, Comparison, Data, Finding, Output};
use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

/// The output of one or two runs of a case, beside its reference.
pub struct Assessment {
    pub comparison: Comparison,
    pub is_wrong: bool,
    correct: OnceCell<f64>,
    explanation: OnceCell<Vec<Finding>>,
}

impl Assessment {
    fn new(comparison: Comparison) -> Self {
        let Comparison { output, expected, tolerance } = &comparison;
        let is_wrong = !output.data.matches(expected, *tolerance) || output.has_unwritten();
        Self { comparison, is_wrong, correct: OnceCell::new(), explanation: OnceCell::new() }
    }

    /// The share of the pixels or elements that are right.
    pub fn correct(&self) -> f64 {
        let Comparison { output, expected, tolerance } = &self.comparison;
        *self.correct.get_or_init(|| output.correct(expected, *tolerance))
    }

    /// The pattern of a wrong output. There is always at least one finding.
    pub fn explanation(&self, case: &Case) -> &[Finding] {
        let Comparison { output, expected, tolerance } = &self.comparison;
        let wrong = WrongOutput { input: case.inputs.first(), expected, output, tolerance: *tolerance };
        self.explanation.get_or_init(|| patterns::explain(&wrong))
    }
}

/// What an assessment was made from. Each part is known by its address, and is held so that no other can take it.
struct Entry {
    earlier: Option<Rc<Assessment>>,
    data: Arc<Data>,
    assessment: Rc<Assessment>,
}

#[derive(Default)]
pub struct Assessments(RefCell<Vec<Entry>>);

impl Assessments {
    /// `zeroed` says that the host cleared memory. A case without a reference has no assessment.
    pub fn of_first_run(&self, case: &Case, data: &Arc<Data>, zeroed: bool) -> Option<Rc<Assessment>> {
        let expected = case.expected.as_ref()?;
        Some(self.find_or_make(None, data, expected, || Comparison {
            output: Arc::new(Output::of_one_run(data.clone(), zeroed)),
            expected: expected.clone(),
            tolerance: case.tolerance,
        }))
    }

    pub fn with_second_run(&self, first: &Rc<Assessment>, data: &Arc<Data>) -> Rc<Assessment> {
        let Comparison { output, expected, tolerance } = &first.comparison;
        self.find_or_make(Some(first), data, expected, || {
            let mut output = Output::clone(output);
            output.compare_with(data.clone(), expected, *tolerance);
            Comparison { output: Arc::new(output), ..first.comparison.clone() }
        })
    }

    fn find_or_make(
        &self,
        earlier: Option<&Rc<Assessment>>,
        data: &Arc<Data>,
        expected: &Arc<Data>,
        compare: impl FnOnce() -> Comparison,
    ) -> Rc<Assessment> {
        let is_same = |entry: &&Entry| {
            entry.earlier.as_ref().map(Rc::as_ptr) == earlier.map(Rc::as_ptr)
                && Arc::ptr_eq(&entry.data, data)
                && Arc::ptr_eq(&entry.assessment.comparison.expected, expected)
        };
        let mut entries = self.0.borrow_mut();
        if let Some(entry) = entries.iter().find(is_same) {
            return entry.assessment.clone();
        }
        let assessment = Rc::new(Assessment::new(compare()));
        entries.push(Entry { earlier: earlier.cloned(), data: data.clone(), assessment: assessment.clone() });
        assessment
    }
}
