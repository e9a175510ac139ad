//! Cases that no student has seen: some of the exercise's own, with other data from the secret seed.

use super::store::digest;
use crate::check::{self, generated, references::as_expected};
use anyhow::Result;
use grader_backend::{Backends, Machine, Subject};
use grader_lab::ExerciseFolder;
use grader_model::{
    Case, Data, Form, Run, Sources,
    data::is_tiny,
    manifest::{CaseEntry, Input, Spanned},
};

const MOST: usize = 3;

fn draw(seed: &str, parts: &[&str]) -> u64 {
    u64::from_str_radix(&digest([seed].iter().chain(parts))[..16], 16).unwrap_or(0)
}

/// The first, the middle and the last of the cases that are large enough to tell; of the small ones, if there are any.
pub fn twins(exercise: &ExerciseFolder) -> Result<Vec<usize>> {
    let cases = &exercise.manifest.cases;
    let varies = |data: &Data| data.elements().any(|value| Some(value) != data.elements().next());
    let mut ranked = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        ranked.extend(case.generator.as_ref().map(|_| ((false, false), index)));
        let inputs = exercise.load_inputs(&case.inputs)?;
        ranked.extend(
            inputs
                .first()
                .filter(|first| varies(first))
                .map(|first| ((is_tiny(first.shape), !case.is_checked()), index)),
        );
    }
    let best = ranked.iter().map(|(rank, _)| *rank).min();
    let fit: Vec<_> = ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, index)| index).collect();
    // With fewer than three, one serves again.
    Ok((0..MOST).filter_map(|place| fit.get(place * fit.len().saturating_sub(1) / (MOST - 1)).copied()).collect())
}

/// A case like this one with other inputs, and without its references.
pub fn case(exercise: &ExerciseFolder, entry: &CaseEntry, seed: &str, number: usize) -> Result<Case> {
    let name = format!("{}/{}/{number}", exercise.name, entry.name());
    match exercise.form() {
        Form::Program => generated::case(exercise, entry, draw(seed, &[&name])),
        _ => Ok(Case { inputs: inputs(exercise, entry, seed, &name)?, ..exercise.load_question(entry)? }),
    }
}

/// Odd sizes shrink a little, so that they stay ragged and in range. Sizes that were equal stay equal.
fn inputs(exercise: &ExerciseFolder, case: &CaseEntry, seed: &str, name: &str) -> Result<Vec<Data>> {
    let generated = case.inputs.iter().all(|input| input.get_ref().generate.is_some());
    let resize = |size: usize| match generated && size % 2 == 1 && size > 24 {
        true => size - 2 * (draw(seed, &[name, &size.to_string()]) % 4) as usize,
        false => size,
    };
    let fresh = |(position, input): (usize, &Spanned<Input>)| {
        let (old, seed) = (input.get_ref(), draw(seed, &[name, "input", &position.to_string()]));
        let new = Input { seed, width: old.width.map(resize), height: old.height.map(resize), ..old.clone() };
        let mut data = exercise.load_input(&new)?;
        if old.file.is_some() {
            let pixel = data.shape.channels * data.shape.element.size();
            data.bytes.rotate_left(pixel * (seed as usize % data.shape.pixels()));
        }
        Ok(data)
    };
    case.inputs.iter().enumerate().map(fresh).collect()
}

/// The run that a fresh case's references come from. There is none if the solution fails on it, as other data may be
/// more than the exercise promises to handle.
pub fn reference(
    machine: &Machine,
    exercise: &ExerciseFolder,
    solution: &Sources,
    (entry, case): (&CaseEntry, &Case),
) -> Result<Option<Run>> {
    let run =
        |subject| check::output(&Backends::new(machine, subject), exercise, case).map(|it| it.clean_run().cloned());
    let solved = run(Subject::Exercise(solution));
    if solution.reference().is_none() {
        return Ok(solved.ok().flatten());
    }
    let reference = run(Subject::Reference(solution))?;
    // A kernel that only a GPU runs is tried later, when the solution is checked on these cases.
    let Ok(solved) = solved else { return Ok(reference) };
    let agrees = |reference: &Run| {
        solved.is_some_and(|it| grader_judge::is_right(&as_expected(exercise, Some(entry), reference), &it))
    };
    Ok(reference.filter(agrees))
}
