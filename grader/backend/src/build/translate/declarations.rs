//! `__global__`, `__device__`, `__shared__` and the other qualifiers.

use super::{Refusal, Tokens, Translation};
use grader_model::Feature;
use std::ops::Range;

/// The alignments leave gaps between variables, so that an overrun lands in no neighbour.
const SHARED: &str = "__attribute__((used, aligned(131072))) thread_local";
const DEVICE: &str = "used, aligned(65536), visibility(\"default\")";
const SPACES: [&str; 4] = ["__device__", "__constant__", "__managed__", "__shared__"];
/// These are followed by parentheses that are no parameter list.
const ATTRIBUTES: [&str; 7] =
    ["__attribute__", "__attribute", "alignas", "decltype", "__launch_bounds__", "__typeof__", "__declspec"];

struct Declaration {
    /// From its first token to the end of its first name.
    head: Range<usize>,
    is_function: bool,
}

impl Declaration {
    fn around(tokens: &Tokens, marker: usize) -> Self {
        let mut start = marker;
        while !matches!(tokens.before(start), ";" | "{" | "}" | "") {
            start -= 1;
        }
        let mut end = marker;
        loop {
            end = match tokens.at(end) {
                "(" if ATTRIBUTES.contains(&tokens.before(end)) => tokens.skip(end),
                "[" if tokens.at(end + 1) == "[" => tokens.skip(end),
                "<" => 1 + tokens.partner(end).unwrap_or(end),
                "(" | ";" | "=" | "[" | "{" | "," | "operator" | "" => break,
                _ => end + 1,
            }
        }
        let parameters = tokens.at(end) == "("
            && !tokens.at(end + 1).starts_with(|first: char| first.is_ascii_digit() || "*&-".contains(first));
        let lambda = tokens.at(end) == "{" && tokens.before(marker) == "]";
        Self { head: start..end, is_function: parameters || lambda || tokens.at(end) == "operator" }
    }

    fn find(&self, tokens: &Tokens, word: &str) -> Option<usize> {
        self.head.clone().find(|&index| tokens.at(index) == word)
    }

    /// A function's braces, if this defines it.
    fn body(&self, tokens: &Tokens) -> Option<Range<usize>> {
        let mut at = self.head.end;
        while tokens.at(at) != "{" {
            at = Some(tokens.skip(at)).filter(|_| !matches!(tokens.at(at), ";" | ""))?;
        }
        Some(at..tokens.partner(at)?)
    }
}

struct Kernel {
    name: String,
    /// Its closing brace and its launch bounds, unless it is a template.
    enrolment: Option<(usize, String)>,
}

pub fn translate(translation: &mut Translation, enrol: bool) -> Result<(), Box<Refusal>> {
    let mut kernels = Vec::new();
    for index in 0..translation.tokens.0.len() {
        let tokens = &translation.tokens;
        if !tokens.0[index].text.starts_with(b"__") {
            continue;
        }
        match tokens.at(index) {
            "__launch_bounds__" => translation.remove(index..tokens.skip(index + 1).min(tokens.0.len())),
            "__noinline__" if !matches!(tokens.before(index), "(" | "," | "::") => translation.replace(index, ""),
            word if word == "__global__" || SPACES.contains(&word) => {
                let declaration = Declaration::around(tokens, index);
                if word == "__global__" || word == "__device__" && declaration.is_function {
                    kernels.extend(function(translation, index, &declaration)?);
                } else {
                    variable(translation, index, &declaration);
                }
            }
            _ => {}
        }
    }
    // A template or an overload has no one address, and no name that a host could ask for.
    for Kernel { name, enrolment } in kernels.iter().filter(|_| enrol) {
        if let Some((end, bounds)) =
            enrolment.as_ref().filter(|_| kernels.iter().filter(|other| other.name == *name).count() == 1)
        {
            translation.replace(
                *end,
                format!("}} static bool __grader_kernel_{end} = ::__grader::enrol<{name}>({name}{bounds});"),
            );
        }
    }
    Ok(())
}

fn function(
    translation: &mut Translation,
    marker: usize,
    declaration: &Declaration,
) -> Result<Option<Kernel>, Box<Refusal>> {
    translation.replace(marker, "");
    let tokens = &translation.tokens;
    let Some(body) = declaration.body(tokens) else { return Ok(None) };
    if let Some(index) = body.clone().find(|&index| matches!(tokens.at(index), "asm" | "__asm" | "__asm__")) {
        return Err(Box::new(Refusal {
            unsupported: Some(Feature::InlinePtx),
            ..*translation.refusal(index, "inline PTX")
        }));
    }
    if tokens.at(marker) != "__global__" {
        return Ok(None);
    }
    let mut name = declaration.head.end.saturating_sub(1);
    if ["int", "float", "double", "bool", "char", "long", "unsigned"].contains(&tokens.before(name)) {
        return Err(translation.refusal(name, "a __global__ function must have a void return type"));
    }
    while tokens.before(name) == "::" && name >= 2 {
        name -= 2;
    }
    let bounds = declaration.find(tokens, "__launch_bounds__").map(|at| at + 2..tokens.skip(at + 1) - 1);
    let bounds = bounds.map(|range| format!(", {}", tokens.joined(range))).unwrap_or_default();
    let enrolment = declaration.find(tokens, "template").is_none().then_some((body.end, bounds));
    Ok(Some(Kernel { name: tokens.joined(name..declaration.head.end), enrolment }))
}

fn variable(translation: &mut Translation, marker: usize, declaration: &Declaration) {
    let tokens = &translation.tokens;
    let external = declaration.find(tokens, "extern").is_some_and(|at| !tokens.at(at + 1).starts_with('"'));
    let shared = declaration.find(tokens, "__shared__");
    let first = shared.or(declaration.head.clone().find(|&index| SPACES.contains(&tokens.at(index))));
    let alignment = declaration
        .find(tokens, "alignas")
        .filter(|_| shared.is_some())
        .map(|at| at..tokens.skip(at + 1).min(tokens.0.len()));
    let text = match (shared.is_some(), external) {
        _ if first != Some(marker) => String::new(),
        (_, true) => String::new(),
        (true, false) => SHARED.into(),
        (false, false) => format!("__attribute__((section(\"grader_device_{marker}\"), {DEVICE}))"),
    };
    if let Some(at) = declaration.find(tokens, "extern").filter(|_| shared.is_some()) {
        translation.replace(at, "extern __thread");
    }
    translation.replace(marker, text);
    // C++ allows `alignas` in fewer places than nvcc does, and shared memory is aligned beyond any request.
    translation.remove(alignment.unwrap_or(0..0));
}
