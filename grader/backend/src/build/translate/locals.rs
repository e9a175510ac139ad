//! Has device code announce each local variable that it declares without a value, for `cuda/include/grader/translated.h`.
//!
//! Tokens have no types, so a declaration is known by its shape: at least two names in a row at the start of a statement.

use super::{Tokens, Translation};
use std::ops::Range;

/// A statement with one of these among its first names declares no unset variable on the stack.
const OTHER_WORDS: [&str; 24] = [
    "return",
    "goto",
    "else",
    "do",
    "case",
    "default",
    "delete",
    "new",
    "throw",
    "typedef",
    "using",
    "namespace",
    "static",
    "extern",
    "constexpr",
    "__shared__",
    "__constant__",
    "__device__",
    "struct",
    "class",
    "union",
    "enum",
    "operator",
    "sizeof",
];

pub fn translate(translation: &mut Translation, body: Range<usize>) {
    let mut at = body.start + 1;
    while at < body.end {
        let tokens = &translation.tokens;
        if matches!(tokens.at(at), "struct" | "class" | "union") {
            // The members of a local class look like variables.
            at = tokens.rest_of_statement(at).last().map_or(at + 1, |last| tokens.skip(last));
            continue;
        }
        let is_in_for = tokens.before(at) == "(" && tokens.before(at - 1) == "for";
        if (is_in_for || matches!(tokens.before(at), ";" | "{" | "}"))
            && let Some((names, end)) = unset_names(tokens, at)
        {
            let watched = names.into_iter().filter(|name| needs_watching(tokens, name, at..end, body.end));
            let calls: Vec<_> = watched.map(|name| format!("::__grader::unset({name}, \"{name}\")")).collect();
            if !calls.is_empty() {
                let calls = calls.join(", ");
                // The head of a loop has no room for a statement, but has for one more variable.
                let text =
                    if is_in_for { format!(", *__grader_unset = ({calls}, nullptr);") } else { format!("; {calls};") };
                translation.replace(end, text);
            }
        }
        at += 1;
    }
}

/// If a declaration starts here: the names that it gives no value, and the index of its semicolon.
fn unset_names<'a>(tokens: &Tokens<'a>, start: usize) -> Option<(Vec<&'a str>, usize)> {
    let (mut at, mut words) = (start, 0);
    loop {
        match tokens.at(at) {
            word if OTHER_WORDS.contains(&word) => return None,
            "::" => words -= i32::from(at > start),
            "<" if words > 0 => {
                at = tokens.partner(at).filter(|&end| tokens.is_name(end + 1) && tokens.at(end - 1) != "-")?
            }
            "*" if words > 0 => {}
            _ if tokens.is_name(at) => words += 1,
            _ => break,
        }
        at += 1;
    }
    if words < 2 || !tokens.is_name(at - 1) || !matches!(tokens.at(at), ";" | "," | "[" | "=") {
        return None;
    }
    // A condition such as `a * b[0] < c;` has the same start.
    let (mut names, mut name) = (Vec::new(), at - 1);
    loop {
        let mut next = tokens.rest_of_statement(name + 1).find(|&at| tokens.at(at) != "[");
        match next.map(|at| tokens.at(at)) {
            None | Some(",") => names.push(tokens.at(name)),
            Some("=" | "{" | "(") => {
                next = tokens.rest_of_statement(name + 1).find(|&at| matches!(tokens.at(at), "," | "<"))
            }
            Some(_) => return None,
        }
        // A comma after `<` may be that of a template's arguments, so the search ends there.
        let Some(comma) = next.filter(|&at| tokens.at(at) == ",") else { break };
        name = (comma + 1..).find(|&at| !matches!(tokens.at(at), "*" | "&")).filter(|&at| tokens.is_name(at))?;
    }
    let end = tokens.skip(tokens.rest_of_statement(start).last()?);
    // A semicolon that two others surround in a loop's head ends its condition.
    let is_condition = tokens.before(start) == ";" && tokens.before(opening(tokens, start)) == "for";
    (tokens.at(end) == ";" && !is_condition).then_some((names, end))
}

/// The innermost bracket that is open at this token.
fn opening(tokens: &Tokens, mut at: usize) -> usize {
    while at > 0 && !matches!(tokens.at(at), "(" | "{") {
        at -= 1;
        if matches!(tokens.at(at), ")" | "}") {
            at = tokens.partner(at).unwrap_or(1).saturating_sub(1);
        }
    }
    at
}

/// Watching makes every access slower, so a variable that is plainly set first is left alone. So is one that is
/// shuffled, since a broadcast has every lane but one offer a value that it never set.
fn needs_watching(tokens: &Tokens, name: &str, declaration: Range<usize>, end: usize) -> bool {
    let mut mentions =
        (declaration.end..end).filter(|&at| tokens.at(at) == name && !matches!(tokens.before(at), "." | "->"));
    let is_shuffled = mentions.clone().any(|at| tokens.before(opening(tokens, at)).contains("shfl"));
    let Some(first) = mentions.next() else { return false };
    let is_assigned = tokens.at(first + 1) == "=" && tokens.at(first + 2) != "=";
    let is_sure = match tokens.before(first) {
        "(" => tokens.before(first - 1) == "for",
        ";" | "}" => opening(tokens, first) == opening(tokens, declaration.start),
        _ => false,
    };
    let statement_end = tokens.rest_of_statement(first).last().map_or(first, |last| tokens.skip(last));
    !(is_shuffled || is_assigned && is_sure && mentions.next().is_none_or(|second| second > statement_end))
}
