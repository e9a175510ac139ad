//! Numbers and lists as messages write them.

/// `9999` as `9,999`.
pub fn number(value: impl ToString) -> String {
    let text = value.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{sign}{}", groups.join(","))
}

/// `1 byte`, `2 bytes`.
pub fn count(amount: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(amount), if amount == 1 { "" } else { "s" })
}

pub fn ordinal(position: usize) -> String {
    let suffix = match (position % 10, position % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    match position {
        2 => "second".into(),
        3 => "third".into(),
        _ => format!("{position}{suffix}"),
    }
}

/// `a, b and c`.
pub fn list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A share as a percentage that never rounds to none or all.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 0.1 => "under 0.1%".into(),
        percent if percent > 99.9 && percent < 100.0 => "over 99.9%".into(),
        percent if percent.fract() != 0.0 && !(1.0..=99.0).contains(&percent) => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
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
    format!("{value:.2e}").parse::<f64>().unwrap_or(value).to_string()
}

/// `48 KiB`, `79.2 GiB`.
pub fn bytes(amount: usize) -> String {
    let unit = (amount.max(1).ilog2() / 10).min(3);
    format!("{} {}", figure(amount as f64 / f64::from(1 << (10 * unit))), ["B", "KiB", "MiB", "GiB"][unit as usize])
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

/// "Did you mean …?", or the choices when none is near.
pub fn suggestion<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<_> = choices.into_iter().collect();
    let distance = |choice: &str| strsim::damerau_levenshtein(&wrong.to_lowercase(), &choice.to_lowercase());
    match choices.iter().min_by_key(|choice| distance(choice)) {
        Some(nearest) if distance(nearest) <= 1 + nearest.len() / 3 => format!("did you mean `{nearest}`?"),
        Some(_) => format!("choose from {}", choices.join(", ")),
        None => "there are none".into(),
    }
}

/// Text from a student's program with nothing left that a terminal would obey.
pub fn printable(text: &str) -> String {
    let shown = |letter: char| if letter.is_control() && !matches!(letter, '\n' | '\t') { '\u{fffd}' } else { letter };
    text.replace("\r\n", "\n").chars().map(shown).collect()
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
    fn escape_sequences_do_not_survive() {
        assert_eq!(printable("a\x1b[2Jb\r\n\u{9b}"), "a\u{fffd}[2Jb\n\u{fffd}");
    }
}
