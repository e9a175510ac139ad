//! Cases that no student has seen: some of the exercise's own, with other data from the secret seed.

use super::store::digest;
use crate::{
    data::Data,
    diagnose::output::is_tiny,
    lab::{Exercise, input::Input, manifest::Case},
};
use anyhow::Result;

const MOST: usize = 3;

fn draw(seed: &str, parts: &[&str]) -> u64 {
    u64::from_str_radix(&digest([seed].iter().chain(parts))[..16], 16).unwrap_or(0)
}

/// The first, the middle and the last of the cases that are large enough to tell; of the small ones, if there are any.
pub fn twins(exercise: &Exercise) -> Result<Vec<usize>> {
    let cases = &exercise.manifest.cases;
    let varies = |data: &Data| data.elements().any(|value| Some(value) != data.elements().next());
    let mut ranked = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let inputs = exercise.load_inputs(case)?;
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

/// Odd sizes shrink a little, so that they stay ragged and in range. Sizes that were equal stay equal.
pub fn inputs(exercise: &Exercise, case: &Case, seed: &str, number: usize) -> Result<Vec<Data>> {
    let name = format!("{}/{}/{number}", exercise.name, case.name());
    let generated = case.inputs.iter().all(|input| input.get_ref().generate.is_some());
    let resize = |size: usize| match generated && size % 2 == 1 && size > 24 {
        true => size - 2 * (draw(seed, &[&name, &size.to_string()]) % 4) as usize,
        false => size,
    };
    let fresh = |(position, input): (usize, &toml::Spanned<Input>)| {
        let (old, seed) = (input.get_ref(), draw(seed, &[&name, "input", &position.to_string()]));
        let new = Input { seed, width: old.width.map(resize), height: old.height.map(resize), ..old.clone() };
        let mut data = exercise.load(&[toml::Spanned::new(input.span(), new)])?.swap_remove(0);
        if old.file.is_some() {
            let pixel = data.shape.channels * data.shape.element.size();
            data.bytes.rotate_left(pixel * (seed as usize % data.shape.pixels()));
        }
        Ok(data)
    };
    case.inputs.iter().enumerate().map(fresh).collect()
}
