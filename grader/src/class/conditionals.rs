//! Flags code that is compiled in one way for the checkers, and may be in another for a GPU.

use crate::author::code::without_comments;
use grader_lab::bugs::Bugs;
use grader_model::Sources;
use grader_report::text;
use grader_sys::pattern;
use std::collections::BTreeMap;

/// Every build of CUDA code has these alike.
const ALIKE: [&str; 3] = ["__cplusplus", "__CUDACC__", "__NVCC__"];

/// The macros of the compiler's that the code tests, each with the first line that does so.
fn tested(sources: &Sources) -> BTreeMap<String, String> {
    let mut macros = BTreeMap::new();
    for (file, text) in sources.cuda().filter(|(_, text)| text.contains("__") && text.contains('#')) {
        let code = without_comments(text);
        let defined: Vec<_> = pattern(r"#\s*define\s+(\w+)").captures_iter(&code).map(|it| it[1].to_owned()).collect();
        let (condition, reserved) = (pattern(r"^\s*#\s*(?:el)?if(?:n?def)?\b"), pattern(r"\b__\w+"));
        for (line, directive) in (1..).zip(code.lines()).filter(|(_, line)| condition.is_match(line)) {
            let names = reserved.find_iter(directive).map(|name| name.as_str());
            for name in names.filter(|name| !ALIKE.contains(name) && !defined.iter().any(|own| own == name)) {
                macros.entry(name.into()).or_insert(format!("{file}:{line}"));
            }
        }
    }
    macros
}

pub fn review(work: &Sources, bugs: &Bugs) -> Option<String> {
    let given = tested(&bugs.solution);
    let (name, place) = tested(work).into_iter().find(|(name, _)| !given.contains_key(name))?;
    Some(text!("grade-conditional", name, place))
}
