//! Numbers and lists as messages write them.

use crate::text;

pub use grader_model::printable;

/// `9999` as `9,999`.
pub fn number(value: impl ToString) -> String {
    let text = value.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}", groups.join(&text!("digit-group")))
}

/// A measurement with the language's decimal mark. A value that the student's code computed keeps its point.
fn decimal(number: &str) -> String {
    number.replace('.', &text!("decimal-mark"))
}

pub fn ordinal(position: usize) -> String {
    text!("ordinal", position)
}

/// A thread's or a block's index: `5`, or `(5, 2)` where there is more than one dimension.
pub fn index(at: [u32; 3], extent: [u32; 3]) -> String {
    match extent {
        [_, 1, 1] => at[0].to_string(),
        [.., 1] => format!("({}, {})", at[0], at[1]),
        _ => format!("({}, {}, {})", at[0], at[1], at[2]),
    }
}

/// `a, b and c`.
pub fn list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => text!("list", others = rest.join(", "), last),
        _ => items.concat(),
    }
}

/// A share as a percentage that never rounds to none or all.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.1 => text!("percent-nearly-none"),
        percent if percent > 99.9 && percent < 100.0 => text!("percent-nearly-all"),
        percent if percent.fract() != 0.0 && !(1.0..=99.0).contains(&percent) => {
            text!("percent", percent = decimal(&format!("{percent:.1}")))
        }
        percent => text!("percent", percent = format!("{percent:.0}")),
    }
}

/// A value of an array, with no more digits than a reader can use.
pub fn value(value: f64) -> String {
    match value.abs() {
        size if size.fract() == 0.0 && size < 1e15 => format!("{value}"),
        size if (1e-4..1e9).contains(&size) => format!("{}", value as f32),
        _ => format!("{value:.4e}"),
    }
}

/// A measured figure, to three significant digits.
pub fn figure(value: f64) -> String {
    if value.abs() >= 999.5 {
        return number(value.round());
    }
    decimal(&rounded(value, 3).to_string())
}

/// The nearest number with this many significant digits.
pub(crate) fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A score, to two decimals, and with none that are 0.
pub fn points(value: f64) -> String {
    // Adding 0 turns the negative zero of an empty sum into a plain one.
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// `48 KiB`, `79.2 GiB`.
pub fn bytes(amount: usize) -> String {
    let unit = (amount.max(1).ilog2() / 10).min(3);
    text!("size-in-bytes", amount = figure(amount as f64 / f64::from(1 << (10 * unit))), unit)
}

/// A message with its capital and its full stop. The names of tools and files keep their case.
pub fn sentence(text: &str) -> String {
    let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
    let word = text.split(' ').next().unwrap_or_default();
    let is_name = ["nvcc", "rustc", "g++", "clang", "make"].contains(&word) || word.contains(['.', '/']);
    format!(
        "{}{rest}{}",
        if is_name { first.into() } else { first.to_uppercase() },
        if text.ends_with(['.', '?', '!']) { "" } else { "." }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_by_thousands() {
        assert_eq!([number(0), number(-999), number(1000), number(-1234567)], ["0", "-999", "1,000", "-1,234,567"]);
    }

    #[test]
    fn figures_keep_three_digits() {
        assert_eq!(
            [0.0, 0.012345, 4.0, 31.96, 999.7, 12345.6].map(figure),
            ["0", "0.0123", "4", "32", "1,000", "12,346"]
        );
    }

    #[test]
    fn a_share_never_rounds_to_none_or_all() {
        let shown = [0.0, 0.00001, 0.005, 0.333, 0.996, 0.99999, 1.0].map(percent);
        assert_eq!(shown, ["0%", "under 0.1%", "0.5%", "33%", "99.6%", "over 99.9%", "100%"]);
    }

    #[test]
    fn ordinals_follow_their_last_digits() {
        let shown = [2, 3, 4, 11, 13, 21, 32, 103, 1024].map(ordinal);
        assert_eq!(shown, ["second", "third", "4th", "11th", "13th", "21st", "32nd", "103rd", "1024th"]);
    }
}
