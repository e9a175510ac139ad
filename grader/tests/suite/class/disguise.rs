//! The same work with other names and another layout.

use super::Work;
use grader_sys::pattern;
use std::collections::BTreeSet;

/// Its variables and constants, but for those that are also a field's name or stand in a string.
fn variables(file: &str, code: &str) -> BTreeSet<String> {
    let declaration = match file.ends_with(".rs") {
        true => r"\b(?:let(?: mut)?|const|for) (\w+)\b",
        false => r"\b(?:int|unsigned|float|bool|char|size_t|uchar\d)[*&]* (?:const )?(\w+)\s*[=;,)\[]",
    };
    let declared = pattern(declaration).captures_iter(code).map(|parts| parts[1].to_owned()).collect::<BTreeSet<_>>();
    let is_field = |name: &String| {
        pattern(&format!(r"[{{,] {name}( }}|,[^\n(]*}}|: )|\{{ ?{name}\b[,:}}]|fn {name}\b")).is_match(code)
    };
    let is_member = |name: &String| code.contains(&format!("->{name}"));
    let is_keyword = |name: &String| ["int", "char", "long", "short", "_"].contains(&name.as_str());
    declared
        .into_iter()
        .filter(|name| !(is_keyword(name) || is_member(name) || file.ends_with(".rs") && is_field(name)))
        .collect()
}

pub fn renamed(work: &Work) -> Work {
    let code = |name: &String| *name != "Makefile";
    let without_comments = |text: &str| pattern(r"//.*").replace_all(text, "").into_owned();
    let all = work.0.iter().filter(|(name, _)| code(name));
    let names: Vec<_> = all
        .flat_map(|(name, text)| variables(name, &without_comments(text)).into_iter().map(move |it| (name, it)))
        .collect();
    let rename = |file: &String, text: &str| {
        let word = |parts: &regex_lite::Captures| {
            let is_it = |(of, name): &(&String, String)| {
                *of == file && Some(name.as_str()) == parts.get(1).map(|it| it.as_str())
            };
            names.iter().position(is_it).map_or(parts[0].to_owned(), |index| format!("q{index}_"))
        };
        pattern(r##""[^"\n]*"|#include.*|\.\.|(?:\.|::|->)\w+|(\w+)"##)
            .replace_all(&without_comments(text), word)
            .into_owned()
    };
    Work(
        work.0
            .iter()
            .map(|(name, text)| (name.clone(), if code(name) { rename(name, text) } else { text.clone() }))
            .collect(),
    )
}

/// Every brace on a line of its own, a line for each argument, no blanks around operators, and Windows's line ends.
pub fn reformatted(work: &Work) -> Work {
    let line = |text: &str| {
        let text = text.split("//").next().unwrap_or_default().trim();
        if text.starts_with('#') || text.contains('"') {
            return format!("\r\n{text}\r\n");
        }
        let tight =
            [" = ", " * ", " + ", " / "].iter().fold(text.to_owned(), |text, sign| text.replace(sign, sign.trim()));
        tight.replace(", ", " ,\r\n\t").replace('{', "\r\n{ /* begin */\r\n") + " "
    };
    let file = |name: &str, text: &String| match name {
        "Makefile" => format!("# Mine.\n\n{}", text.replace(" = ", "=")),
        _ => text.lines().map(line).collect(),
    };
    Work(work.0.iter().map(|(name, text)| (name.clone(), file(name, text))).collect())
}
