//! The nearest valid spelling of a mistyped name.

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

#[cfg(test)]
mod tests {
    use super::suggestion;

    #[test]
    fn a_near_name_is_offered_and_otherwise_all_are() {
        assert_eq!(suggestion("Tilte", ["format", "title"]), "did you mean `title`?");
        assert_eq!(suggestion("colour", ["format", "title"]), "choose from format, title");
        assert_eq!(suggestion("colour", []), "there are none");
    }
}
