//! Traces a run, for `grader explain` and for the debugger's stop in a value's writer.

pub mod dependencies;
mod subject;

pub use subject::{Asked, Subject, Told, case_named, usual_case};

use anyhow::{Result, ensure};
use grader_backend::{Backends, TracedBuild};
use grader_model::{
    Exercise, Expected, Located, Run, Shape, Stop, Unjudged, picture::Channels, protocol::trace::Orders,
};
use grader_report::{describe, text};
use grader_trace::{Explanation, Output, Plan, Question, Recording, Reference, Scope, Window};

/// One case, or a whole program, and what is wanted of it.
pub struct Tracing<'a> {
    pub backends: &'a Backends<'a>,
    /// Its first case runs.
    pub exercise: &'a Exercise,
    /// The output that is wrong, where the case has several.
    pub output: Option<&'a str>,
    pub finding: Option<&'a Located>,
    pub reference: Option<&'a Reference>,
    pub at: Option<[u32; 3]>,
    /// The length of the rows of a result whose shape is not known.
    pub width: Option<usize>,
}

/// A traced run, and how it ended.
pub struct Traced {
    pub recording: Recording,
    pub run: Run,
}

impl<'a> Tracing<'a> {
    pub fn new(backends: &'a Backends, exercise: &'a Exercise) -> Self {
        Self { backends, exercise, output: None, finding: None, reference: None, at: None, width: None }
    }

    pub fn run(&self, build: Option<&TracedBuild>, orders: &Orders) -> Result<Traced> {
        let (recording, run) = self.backends.trace(self.exercise, build, orders)?;
        match &run.stop {
            Some(Stop::Machine(fault)) => Err(fault.clone().into()),
            Some(Stop::Unsupported(unsupported)) => Err(Unjudged::Unsupported(unsupported.clone()).into()),
            _ => Ok(Traced { recording, run }),
        }
    }

    pub fn survey(&self) -> Result<Traced> {
        self.run(None, &Orders::default())
    }

    fn expected(&self) -> Option<&'a Expected> {
        let with_values = self.exercise.cases[0].expected.iter().filter(|expected| !expected.format.is_text());
        with_values.clone().find(|it| Some(it.name.as_str()) == self.output).or_else(|| with_values.clone().next())
    }

    pub fn question(&self, survey: &Traced) -> Result<Question<'a>> {
        let expected = self.expected();
        let returned = expected.and_then(|expected| {
            let channels = Channels::Exactly(expected.data.shape.channels);
            expected.format.read(survey.run.output_named(&expected.name)?, channels)
        });
        let mut output = Output::find(&survey.recording, expected, returned, self.width);
        self.reference.into_iter().zip(&mut output).for_each(|(reference, output)| reference.complete(output));
        if let (Some(width), Some(Output { data, .. })) = (self.width, &output) {
            ensure!(data.shape.width == width, text!("explain-bad-width", width, shape = describe(data.shape)));
        }
        let (finding, given) = (self.finding.cloned(), &self.exercise.cases[0].inputs[..]);
        let mut question = Question { output, value: None, finding, given, reference: self.reference };
        question.value = match (self.at, &question.output) {
            (Some(at), Some(output)) => {
                let first = value_at(output.data.shape, at)?;
                Some(output.first_wrong(first..first + output.data.shape.channels).unwrap_or(first))
            }
            (Some(at), None) => expected.map(|expected| value_at(expected.data.shape, at)).transpose().map(|_| None)?,
            (None, _) => question.usual_value(&survey.recording),
        };
        Ok(question)
    }

    /// Follows the blocks that matter, and hands the result to `tell`.
    pub fn explain<T>(
        &self,
        survey: &Traced,
        build: Option<&TracedBuild>,
        scope: Scope,
        tell: impl FnOnce(&Explanation, Option<Window>) -> T,
    ) -> Result<T> {
        let question = self.question(survey)?;
        let plan = Plan::new(&survey.recording, &question, scope);
        if plan.orders.followed.is_empty() && plan.orders.only_until.is_none() {
            // Even the first block is too long to follow.
            return Ok(tell(&Explanation::new(&survey.recording, &survey.recording, &question), plan.window));
        }
        let mut followed = self.run(build, &plan.orders)?;
        if plan.was_kept(&survey.recording, &question, &followed.recording) {
            return Ok(tell(&Explanation::new(&survey.recording, &followed.recording, &question), plan.window));
        } else if plan.orders.only_until.is_some() {
            followed = self.run(build, &Orders { only_until: None, ..plan.orders })?;
        }
        // This run is its own survey, and its output may even have another size.
        let mut own = self.question(&followed)?;
        let shape = |question: &Question| question.output.as_ref().map(|output| output.data.shape);
        ensure!(shape(&own) == shape(&question), text!("explain-unsteady"));
        own.value = question.value;
        Ok(tell(&Explanation::new(&followed.recording, &followed.recording, &own), plan.window))
    }
}

/// The index of a pixel's first value. An index alone may count on through the rows.
fn value_at(shape: Shape, [x, y, z]: [u32; 3]) -> Result<usize> {
    let (column, row) = (x as usize, y as usize);
    let is_index = row == 0 && column < shape.pixels() && !grader_model::data::is_picture(shape);
    let is_inside = is_index || column < shape.width && row < shape.height;
    ensure!(is_inside && z == 0, text!("debug-outside", shape = describe(shape), x, y));
    Ok((row * shape.width + column) * shape.channels)
}
