//! Stores which inputs each value of a small case depends on, as a trace of the solution shows it.
//!
//! A trace can claim too much: a sliding sum adds a value and takes it off again. So the claims are tested by changing
//! single inputs, and none is stored for an exercise in which too few of the values then change.

use super::Tracing;
use anyhow::Result;
use grader_backend::{Backends, Device, Machine, Subject, TracedBuild};
use grader_lab::ExerciseFolder;
use grader_model::{Case, Goal, Unjudged, protocol::trace::Orders};
use grader_sys::files;
use grader_trace::{Explanation, Reference, Scope, Window};

/// A larger case gets none.
const SCOPE: Scope = Scope::Window { values: 1 << 20, accesses: 4_000_000 };
/// The claims are tested in up to this many cases, with this many inputs each, until so many of them hold in one.
const TESTED_CASES: usize = 3;
const SAMPLES: usize = 6;
const LEAST_SHARE: f64 = 0.8;

/// There is none if the file is missing, damaged or out of date.
pub fn read(folder: &ExerciseFolder, case: &Case) -> Option<Reference> {
    Reference::decode(&files::read(&folder.references().dependencies(&case.name)).ok()?, case)
}

/// Writes the files that are missing or out of date, and removes those of no small case. Returns how many it wrote.
pub fn store(machine: &Machine, folder: &ExerciseFolder) -> Result<usize> {
    let small: Vec<_> = folder.manifest.cases.iter().filter(|entry| entry.is_checked()).collect();
    let needed: Vec<_> = small.iter().map(|entry| folder.references().dependencies(entry.name())).collect();
    for path in folder.references().folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.extension().is_some_and(|it| it == "reads") && path.is_file() && !needed.contains(&path) {
            std::fs::remove_file(path)?;
        }
    }
    let mut cases: Vec<_> = small.into_iter().map(|entry| folder.load_case(entry)).collect::<Result<_>>()?;
    if !folder.solution_folder().is_dir() || cases.iter().all(|case| read(folder, case).is_some()) {
        return Ok(0);
    }
    let (solution, machine) = (folder.solution()?, Machine::find(machine.cache.clone(), Device::Cpu)?);
    let backends = Backends::new(&machine, Subject::Exercise(&solution));
    let usual = backends.build()?;
    if !usual.refusals.is_empty() || usual.unsupported.is_some() {
        return Ok(0);
    }

    let build = match backends.traced_build() {
        Err(error) if error.is::<Unjudged>() => return Ok(0),
        build => build?,
    };
    let (mut references, mut is_confirmed, mut tested) = (Vec::new(), false, 0);
    cases.sort_by_key(Case::is_tiny);
    for case in &cases {
        let needs_test = !is_confirmed && tested < TESTED_CASES;
        let (reference, share) = match trace(&backends, &build, folder, case, needs_test) {
            Err(error) if error.is::<Unjudged>() => (None, None),
            traced => traced?,
        };
        tested += usize::from(share.is_some());
        is_confirmed |= share.is_some_and(|share| share >= LEAST_SHARE);
        references.push(reference.unwrap_or_else(|| Reference::unknown(case)));
    }
    for (case, reference) in cases.iter().zip(references) {
        let reference = if is_confirmed { reference } else { reference.unconfirmed() };
        files::write(&folder.references().dependencies(&case.name), reference.encode())?;
    }
    Ok(cases.len())
}

/// With `needs_test`, also returns the share of the sampled claims that hold.
fn trace(
    backends: &Backends,
    build: &TracedBuild,
    folder: &ExerciseFolder,
    case: &Case,
    needs_test: bool,
) -> Result<(Option<Reference>, Option<f64>)> {
    let exercise = folder.with_one_case(Goal::Output, case.clone());
    let tracing = Tracing::new(backends, &exercise);
    let survey = tracing.survey()?;
    tracing.explain(&survey, Some(build), SCOPE, |explanation, window| {
        let output = explanation.question.output.as_ref().filter(|it| window == Some(Window::whole(it.data.shape)));
        let is_right =
            output.is_some_and(|it| it.expected.is_none() || it.first_wrong(0..it.data.shape.values()).is_none());
        let reference = is_right.then(|| Reference::of(case, explanation)).flatten();
        let share = reference.as_ref().filter(|_| needs_test).map(|it| test(&tracing, explanation, it)).transpose()?;
        Ok((reference, share.flatten()))
    })?
}

fn test(tracing: &Tracing, explanation: &Explanation, reference: &Reference) -> Result<Option<f64>> {
    let mut shares = Vec::new();
    for sample in reference.samples(explanation, SAMPLES) {
        let orders = Orders { perturbed: Some((sample.upload, sample.bytes.clone())), ..Orders::default() };
        shares.push(sample.share_changed(explanation, &tracing.run(None, &orders)?.recording));
    }
    Ok((!shares.is_empty()).then(|| shares.iter().sum::<f64>() / shares.len() as f64))
}
