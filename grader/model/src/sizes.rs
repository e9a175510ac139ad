//! A manifest's `[sizes]`: numbers that a host reads like parameters, and that follow from each case's inputs.

use crate::{Phrase, Shape, phrase};
use std::collections::BTreeMap;

/// Each size's formula, by its name.
pub type Sizes = BTreeMap<String, String>;

/// The parameters, with the value of each size added.
///
/// A formula may use the parameters, the other sizes, and `width(N)` and `height(N)` of the inputs, counted from 0.
pub fn evaluate(
    sizes: &Sizes,
    inputs: &[Shape],
    parameters: &BTreeMap<String, f64>,
) -> Result<BTreeMap<String, f64>, Phrase> {
    let mut known = parameters.clone();
    let mut left: Vec<_> = sizes.iter().collect();
    while let Some(&(name, formula)) = left.first() {
        let count = left.len();
        left.retain(|&(name, formula)| {
            let value = value_of(formula, inputs, &known);
            value.inspect(|&value| _ = known.insert(name.clone(), value)).is_none()
        });
        if left.len() == count {
            // A size that only depends on a faulty one is not the one to blame.
            let all: BTreeMap<_, _> = sizes.keys().map(|name| (name.clone(), 1.0)).chain(known).collect();
            let faulty = left.into_iter().find(|(_, formula)| value_of(formula, inputs, &all).is_none());
            let (name, formula) = faulty.unwrap_or((name, formula));
            return Err(phrase!("sizes-no-value", name, formula));
        }
    }
    Ok(known)
}

fn value_of(formula: &str, inputs: &[Shape], known: &BTreeMap<String, f64>) -> Option<f64> {
    let mut look_up = |name: &str, arguments: Vec<f64>| match (name, &arguments[..]) {
        ("width", &[input]) => Some(inputs.get(input as usize)?.width as f64),
        ("height", &[input]) => Some(inputs.get(input as usize)?.height as f64),
        (_, []) => known.get(name).copied(),
        _ => None,
    };
    fasteval::ez_eval(formula, &mut look_up).ok().filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Element;

    fn values(sizes: &[(&str, &str)]) -> Result<Vec<f64>, Phrase> {
        let sizes = sizes.iter().map(|&(name, formula)| (name.into(), formula.into())).collect();
        let input = Shape { element: Element::F32, width: 83, height: 53, channels: 1 };
        evaluate(&sizes, &[input], &[("radius".into(), 2.0)].into()).map(|known| known.into_values().collect())
    }

    #[test]
    fn a_size_may_use_a_later_one_and_the_faulty_one_is_named() {
        let sizes = [("blocks", "ceil(width / 16)"), ("width", "width(0) + radius")];
        assert_eq!(values(&sizes), Ok(vec![6.0, 2.0, 85.0]));
        for formula in ["?", "width(1)", "1 / 0", "depth"] {
            let faulty = phrase!("sizes-no-value", name = "b", formula);
            assert_eq!(values(&[("a", "b + 1"), ("b", formula)]), Err(faulty));
        }
        assert!(values(&[("a", "b"), ("b", "a")]).is_err());
    }
}
