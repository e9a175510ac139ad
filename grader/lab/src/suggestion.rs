//! The nearest valid spelling of a mistyped name.

use grader_model::{Phrase, phrase};

fn distance(wrong: &str, choice: &str) -> usize {
    strsim::damerau_levenshtein(&wrong.to_lowercase(), &choice.to_lowercase())
}

/// Whether `wrong` could be a slip of the fingers for `choice`.
pub fn is_near(wrong: &str, choice: &str) -> bool {
    distance(wrong, choice) <= 1 + choice.len() / 3
}

/// "Did you mean …?", or the choices when none is near.
pub fn suggestion<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> Phrase {
    let choices: Vec<_> = choices.into_iter().collect();

    match choices.iter().min_by_key(|choice| distance(wrong, choice)) {
        Some(nearest) if is_near(wrong, nearest) => phrase!("suggestion-nearest", nearest),
        Some(_) => phrase!("suggestion-all", choices = choices.join(", ")),
        None => phrase!("suggestion-none"),
    }
}

#[cfg(test)]
mod tests {
    fn suggestion<const N: usize>(wrong: &str, choices: [&str; N]) -> String {
        grader_report::say(&super::suggestion(wrong, choices))
    }

    #[test]
    fn a_near_name_is_offered_and_otherwise_all_are() {
        assert_eq!(suggestion("Tilte", ["format", "title"]), "did you mean `title`?");
        assert_eq!(suggestion("colour", ["format", "title"]), "choose from format, title");
        assert_eq!(suggestion("colour", []), "there are none");
    }
}
