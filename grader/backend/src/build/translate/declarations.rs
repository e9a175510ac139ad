//! `__global__`, `__device__`, `__shared__` and the other qualifiers.

use super::{Purpose, Refusal, Space, Tokens, Translation, launches, locals, outline::Function};
use grader_model::{Feature, Finding, Located, RefusalCause, protocol::Remark};
use std::ops::Range;

/// The alignments leave gaps between variables, so that an overrun lands in no neighbour.
const SHARED: &str = "__attribute__((used, aligned(131072))) thread_local";
const DEVICE: &str = "used, aligned(65536), visibility(\"default\")";
const SPACES: [&str; 4] = ["__device__", "__constant__", "__managed__", "__shared__"];
/// These are followed by parentheses that are no parameter list.
const ATTRIBUTES: [&str; 7] =
    ["__attribute__", "__attribute", "alignas", "decltype", "__launch_bounds__", "__typeof__", "__declspec"];

/// A file with one of these may launch a kernel that is cast to `void*`.
const LAUNCHES_BY_ADDRESS: [&[u8]; 3] = [b"cudaLaunchKernel", b"cudaLaunchCooperativeKernel", b"cudaKernelNodeParams"];

struct Declaration {
    /// From its first token to the end of its first name.
    head: Range<usize>,
    is_function: bool,
}

impl Declaration {
    fn around(tokens: &Tokens, marker: usize) -> Self {
        let (start, mut end) = (tokens.statement_start(marker), marker);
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

    /// The index of a function's name, before any arguments of a template.
    fn name(&self, tokens: &Tokens) -> usize {
        let last = if tokens.at(self.head.end) == "operator" { self.head.end } else { self.head.end.saturating_sub(1) };
        let last = last.min(tokens.0.len() - 1);
        if tokens.at(last) == ">" { tokens.partner(last).unwrap_or(last).saturating_sub(1) } else { last }
    }

    /// The positions of a function's parameters that are references.
    fn references(&self, tokens: &Tokens) -> Vec<usize> {
        let (mut references, mut position) = (Vec::new(), 0);
        let (mut at, end) = (self.head.end + 1, tokens.partner(self.head.end).unwrap_or(0));
        while at < end {
            match tokens.at(at) {
                "," => position += 1,
                "&" => references.push(position),
                "(" if tokens.at(at + 1) == "&" => references.push(position),
                "<" => at = tokens.partner(at).unwrap_or(at),
                // A default value may have any operator.
                "=" => break,
                _ => {}
            }
            at = tokens.skip(at);
        }
        references
    }

    /// A function's parameters, without their default values.
    fn parameters(&self, tokens: &Tokens) -> String {
        let list = launches::split(tokens, self.head.end + 1..tokens.partner(self.head.end).unwrap_or(0));
        let without_default = |mut parameter: Range<usize>| {
            let start = parameter.start;
            tokens.joined(start..parameter.find(|&at| tokens.at(at) == "=").unwrap_or(parameter.end))
        };
        list.into_iter().map(without_default).collect::<Vec<_>>().join(", ")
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

pub struct Kernel {
    name: String,
    body: Range<usize>,
    /// The arguments of its `__launch_bounds__`.
    bounds: Option<String>,
    parameters: String,
    is_template: bool,
}

/// Returns the kernels that are defined.
pub fn translate(translation: &mut Translation, purpose: Purpose) -> Result<Vec<Kernel>, Box<Refusal>> {
    let (mut kernels, mut dynamic_arrays) = (Vec::new(), Vec::new());
    for index in 0..translation.tokens.0.len() {
        let tokens = &translation.tokens;
        if !tokens.0[index].text.starts_with(b"__") {
            continue;
        }
        match tokens.at(index) {
            "__launch_bounds__" => translation.remove(index..tokens.skip(index + 1).min(tokens.0.len())),
            "__host__" => translation.replace(index, ""),
            "__noinline__" if !matches!(tokens.before(index), "(" | "," | "::") => translation.replace(index, ""),
            word if word == "__global__" || SPACES.contains(&word) => {
                let declaration = Declaration::around(tokens, index);
                if word == "__global__" || word == "__device__" && declaration.is_function {
                    kernels.extend(function(translation, index, &declaration, purpose)?);
                } else {
                    if word == "__shared__" && declaration.find(tokens, "extern").is_some() {
                        let rest = tokens.rest_of_statement(declaration.head.end);
                        dynamic_arrays
                            .extend(rest.filter(|&at| tokens.at(at) == "[" && tokens.is_name(at - 1)).map(|at| at - 1));
                    }
                    variable(translation, index, &declaration);
                }
            }
            _ => {}
        }
    }
    translation.outline.remarks.extend(aliased_arrays(translation, &dynamic_arrays));
    Ok(kernels)
}

/// Makes the kernels known to the device. `cuda/include/grader/launch.h` has the functions.
pub fn announce(translation: &mut Translation, kernels: &[Kernel], purpose: Purpose) {
    let has_barriers =
        translation.tokens.0.iter().any(|token| token.is_own && matches!(token.text, b"__syncthreads" | b"sync"));
    let end_of_body = if purpose.is_checked && has_barriers { "::__grader::reach_end(); }" } else { "}" };
    let launches_by_address =
        translation.tokens.0.iter().any(|token| token.is_own && LAUNCHES_BY_ADDRESS.contains(&token.text));
    for Kernel { name, body, bounds, parameters, is_template } in kernels {
        translation.replace(body.end, end_of_body);
        if purpose.whole_program {
            let bounds = bounds.as_deref().unwrap_or_default();
            let answer = match launches_by_address {
                true => format!(" ::__grader::tell_parameters((void (*)({parameters}))0)"),
                false => String::new(),
            };
            let question = format!("if (::__grader::is_only_asked({bounds})) return{answer};");
            translation.start_body_with(body.start, &question);
        // A template or an overload has no one address, and no name that a host could ask for.
        } else if !is_template && kernels.iter().filter(|other| other.name == *name).count() == 1 {
            let (end, bounds) = (body.end, bounds.as_ref().map(|bounds| format!(", {bounds}")).unwrap_or_default());
            translation.replace(
                end,
                format!("{end_of_body} static bool __grader_kernel_{end} = ::__grader::enrol<{name}>({name}{bounds});"),
            );
        }
    }
}

/// A remark for each function that uses two `extern __shared__` arrays, which are given by the indices of their names.
fn aliased_arrays(Translation { tokens, outline, .. }: &Translation, arrays: &[usize]) -> Vec<Located> {
    let bodies = || outline.functions.iter().filter_map(|function| function.body.clone());
    let remark = |body: Range<usize>| {
        let is_visible =
            |array: usize| body.contains(&array) || array < body.start && !bodies().any(|it| it.contains(&array));
        let is_used = |array: usize| body.clone().any(|at| at != array && tokens.at(at) == tokens.at(array));
        let mut used = arrays.iter().copied().filter(|&array| is_visible(array) && is_used(array));
        let first = used.next()?;
        let second = used.find(|&other| tokens.at(other) != tokens.at(first))?;
        let remark = Remark::AliasedSharedArrays { first: tokens.at(first).into(), second: tokens.at(second).into() };
        Some(Located { other: Some(tokens.place(first)), ..Finding::Remark(remark).at(Some(tokens.place(second))) })
    };
    bodies().filter_map(remark).collect()
}

fn function(
    translation: &mut Translation,
    marker: usize,
    declaration: &Declaration,
    purpose: Purpose,
) -> Result<Option<Kernel>, Box<Refusal>> {
    translation.replace(marker, "");
    let tokens = &translation.tokens;
    let (name, body) = (declaration.name(tokens), declaration.body(tokens));
    let space = match (tokens.at(marker), declaration.find(tokens, "__host__")) {
        ("__global__", _) => Space::Kernel,
        (_, None) => Space::Device,
        (_, Some(_)) => Space::HostAndDevice,
    };
    let last_line = tokens.0[body.as_ref().map_or(name, |body| body.end)].line;
    let names = body.clone().unwrap_or_default().rev().filter(|&at| tokens.is_name(at));
    translation.outline.functions.push(Function {
        name: tokens.at(name).into(),
        space,
        place: tokens.place(name),
        last_line,
        body: body.clone(),
        references: declaration.references(tokens),
        mentions: names.map(|at| (tokens.at(at).into(), tokens.0[at].line)).collect(),
    });
    let Some(body) = body else { return Ok(None) };
    if purpose.is_checked && tokens.0[marker].is_own && declaration.find(tokens, "constexpr").is_none() {
        locals::translate(translation, body.clone());
    }
    let tokens = &translation.tokens;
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
    let (bounds, is_template) =
        (bounds.map(|range| tokens.joined(range)), declaration.find(tokens, "template").is_some());
    let (name, parameters) = (tokens.joined(name..declaration.head.end), declaration.parameters(tokens));
    Ok(Some(Kernel { name, body, bounds, parameters, is_template }))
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
    let section = if declaration.find(tokens, "__managed__").is_some() { "grader_managed" } else { "grader_device" };
    let is_initialised =
        shared.is_some() && tokens.rest_of_statement(declaration.head.end).any(|at| tokens.at(at) == "=");
    let text = match (shared.is_some(), external) {
        _ if first != Some(marker) => String::new(),
        (_, true) => String::new(),
        (true, false) => SHARED.into(),
        (false, false) => format!("__attribute__((section(\"{section}_{marker}\"), {DEVICE}))"),
    };
    if let Some(at) = declaration.find(tokens, "extern").filter(|_| shared.is_some()) {
        translation.replace(at, "extern __thread");
    }
    translation.replace(marker, text);
    if is_initialised {
        translation.object(RefusalCause::InitializedShared, declaration.head.end - 1);
    }
    // C++ allows `alignas` in fewer places than nvcc does, and shared memory is aligned beyond any request.
    translation.remove(alignment.unwrap_or(0..0));
}
