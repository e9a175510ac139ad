//! Reads the function that a host is to call: a kernel, or a function of the instructor's that launches kernels.

use super::types::{Types, element};
use crate::author::code::{self, Function};
use anyhow::{Context, Result, ensure};
use grader_model::{Element, sizes};
use grader_report::text;
use grader_sys::pattern;
use std::collections::BTreeMap;

/// One number or one pointer that the function takes, by itself or as a member of a struct.
pub struct Value {
    /// As C++ names it, as in `a` or `A.width`.
    pub path: String,
    /// Of the number, or of what the pointer points to.
    pub type_name: String,
    pub kind: Kind,
}

pub enum Kind {
    Number(Element),
    Buffer { is_const: bool, layout: Layout },
}

/// What a buffer holds.
#[derive(Clone, PartialEq)]
pub enum Layout {
    Numbers(Element),
    /// Bytes, with this many to a pixel.
    Pixels(usize),
    /// Structs or vectors. Each member is an input or an output of its own.
    Members(Vec<(String, Element)>),
}

impl Value {
    /// A name for it in the manifest and in the host.
    pub fn key(&self) -> String {
        self.path.replace('.', "_").trim_start_matches('_').into()
    }

    pub fn layout(&self) -> Option<&Layout> {
        if let Kind::Buffer { layout, .. } = &self.kind { Some(layout) } else { None }
    }

    pub fn number(&self) -> Option<Element> {
        if let Kind::Number(element) = self.kind { Some(element) } else { None }
    }

    pub fn is_writable(&self) -> bool {
        matches!(self.kind, Kind::Buffer { is_const: false, .. })
    }

    /// The member and the type of each array that a buffer is made from.
    pub fn arrays(&self) -> Vec<(Option<&str>, Element)> {
        match self.layout() {
            Some(&Layout::Numbers(element)) => vec![(None, element)],
            Some(Layout::Pixels(_)) => vec![(None, Element::U8)],
            Some(Layout::Members(members)) => {
                members.iter().map(|(name, element)| (Some(name.as_str()), *element)).collect()
            }
            None => Vec::new(),
        }
    }

    pub fn array_name(&self, member: Option<&str>) -> String {
        member.map_or(self.path.clone(), |member| format!("{}.{member}", self.path))
    }
}

pub struct Prototype {
    pub name: String,
    /// As in `<float, 256>`, or nothing.
    pub template_arguments: String,
    pub is_kernel: bool,
    /// What a function that launches returns.
    pub result: Option<Element>,
    /// Whether such a function copies its arrays to the device itself.
    pub copies_itself: bool,
    /// The name of each parameter, with its type if it is a struct.
    pub parameters: Vec<(String, Option<String>)>,
    pub values: Vec<Value>,
    /// The whole numbers that the code names.
    pub constants: BTreeMap<String, f64>,
    /// The function's body, and the code of the functions that it may call.
    pub code: String,
    pub other_kernels: Vec<String>,
}

fn constants(code: &str) -> BTreeMap<String, f64> {
    let defined = pattern(r"(?m)^\s*#\s*define\s+(\w+)[ \t]+(.+)$|\bconst(?:expr)?\s+(?:\w+\s+)+(\w+)\s*=\s*([^;]+);");
    let mut known = BTreeMap::new();
    for parts in defined.captures_iter(code) {
        let [name, formula] = parts.iter().skip(1).flatten().map(|part| part.as_str().trim()).collect::<Vec<_>>()[..]
        else {
            continue;
        };
        let formula = pattern(r"(\d)[uU]\b").replace_all(formula, "$1").into_owned();
        known = sizes::evaluate(&[(name.into(), formula)].into(), &[], &known).unwrap_or(known);
    }
    known.retain(|_, value| value.fract() == 0.0 && *value >= 1.0);
    known
}

/// The one function that reaches every launch, if there are any launches.
fn launcher<'a>(functions: &'a [Function<'a>]) -> Result<Option<&'a Function<'a>>> {
    let in_host: Vec<_> =
        functions.iter().filter(|function| !function.is_kernel() && !function.head.contains("__device__")).collect();
    let calls = |caller: &Function, callee: &Function| {
        caller.name != callee.name && pattern(&format!(r"\b{}\s*[(<]", callee.name)).is_match(caller.body)
    };
    let mut launching: Vec<_> = in_host.iter().copied().filter(|function| function.body.contains("<<<")).collect();
    let is_new_caller = |function: &Function, known: &[&Function]| {
        known.iter().all(|it| it.name != function.name) && known.iter().any(|it| calls(function, it))
    };
    while let Some(caller) = in_host.iter().find(|function| is_new_caller(function, &launching)) {
        launching.push(caller);
    }
    let roots: Vec<_> =
        launching.iter().copied().filter(|function| !launching.iter().any(|caller| calls(caller, function))).collect();
    ensure!(
        roots.len() < 2,
        text!("new-several-launchers", names = roots.iter().map(|it| format!("`{}`", it.name)).collect::<Vec<_>>())
    );
    Ok(roots.first().copied())
}

/// Each of a template's parameters with a value: that of an instantiation in the code, its default, or a usual one.
fn template_arguments(function: &Function, code: &str) -> Vec<(String, String)> {
    let list = function
        .head
        .find("template")
        .and_then(|at| code::bracketed(function.head, at + function.head[at..].find('<')?));
    let instantiated = pattern(&format!(r"\btemplate\s[^;{{<]*\b{}\s*<([^<>]*)>", function.name)).captures(code);
    let mut given = instantiated.iter().flat_map(|parts| parts[1].split(',')).map(str::trim);
    let side = if super::is_two_dimensional(function.body) { "16" } else { "256" };
    let argument = |parameter: &str| {
        let (declared, default) =
            parameter.split_once('=').map_or((parameter, None), |(declared, value)| (declared, Some(value.trim())));
        let words: Vec<_> = declared.split_whitespace().collect();
        let usual = match words[..] {
            ["typename" | "class", ..] => "float",
            ["bool", ..] => "true",
            [.., name] if pattern("(?i)radius|halo|unroll|items|per|^r$").is_match(name) => "2",
            _ => side,
        };
        (words.last().unwrap_or(&"").to_string(), given.next().or(default).unwrap_or(usual).to_owned())
    };
    list.map(|list| function.head[list].split(',').map(argument).collect()).unwrap_or_default()
}

impl Prototype {
    /// `code` has the kernel's file and its headers, without their comments.
    pub fn read(code: &str) -> Result<Self> {
        let (functions, mut types, mut constants) = (code::functions(code), Types::read(code), constants(code));
        let kernels = || functions.iter().filter(|function| function.is_kernel());
        let function = launcher(&functions)?.or(kernels().next()).with_context(|| text!("new-no-kernel"))?;
        let arguments = template_arguments(function, code);
        for (name, value) in &arguments {
            match value.parse() {
                Ok(number) => _ = constants.insert(name.clone(), number),
                Err(_) => _ = types.aliases.insert(name.clone(), value.clone()),
            }
        }
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        for text in function.parameters.split(',').filter(|text| !["", "void"].contains(&text.trim())) {
            let unusable = || text!("new-bad-parameter", parameter = text.trim());
            let declared = types.declaration(text).with_context(unusable)?;
            let members = types.members(&declared.type_name).filter(|_| declared.pointers == 0);
            parameters.push((declared.name.clone(), members.as_ref().map(|_| declared.type_name.clone())));
            let Some(members) = members else {
                values.push(types.value(declared.name.clone(), declared).with_context(unusable)?);
                continue;
            };
            for member in members {
                values.push(types.value(format!("{}.{}", declared.name, member.name), member).with_context(unusable)?);
            }
        }
        let returned = types.declaration(&format!(
            "{} result",
            function.head.rsplit('>').next().unwrap_or_default().replace("static", "").replace("inline", "")
        ));
        let result = returned.filter(|it| it.pointers == 0).and_then(|it| element(&it.type_name));
        ensure!(
            result.is_some() || values.iter().any(Value::is_writable),
            text!("new-writes-nothing", kernel = function.name)
        );

        let is_run = |other: &&Function| other.name == function.name || !function.is_kernel() || !other.is_kernel();
        let listed: Vec<_> = arguments.into_iter().map(|(_, value)| value).collect();
        let run_code: String =
            functions.iter().filter(is_run).flat_map(|function| [function.head, function.body]).collect();
        Ok(Self {
            name: function.name.into(),
            template_arguments: if listed.is_empty() { String::new() } else { format!("<{}>", listed.join(", ")) },
            is_kernel: function.is_kernel(),
            result,
            copies_itself: run_code.contains("cudaMalloc") && run_code.contains("HostToDevice"),
            parameters,
            values,
            constants,
            code: run_code,
            other_kernels: kernels().filter(|other| !is_run(other)).map(|other| other.name.into()).collect(),
        })
    }

    /// Why only a host in C++ can run it.
    pub fn need_for_cpp(&self) -> Option<String> {
        let is_plain = |value: &Value| match &value.kind {
            Kind::Number(_) => element(&value.type_name).is_some(),
            Kind::Buffer { layout, .. } => !matches!(layout, Layout::Members(_)),
        };
        if !self.is_kernel {
            Some(text!("new-reason-launch"))
        } else if !self.template_arguments.is_empty() {
            Some(text!("new-reason-template"))
        } else {
            let has_structs = self.parameters.iter().any(|(_, struct_type)| struct_type.is_some());
            (has_structs || !self.values.iter().all(is_plain)).then(|| text!("new-reason-types"))
        }
    }

    /// The positions of the buffers among the values.
    pub fn buffers(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.values.len()).filter(|&index| self.values[index].layout().is_some())
    }

    /// Whether the function takes this buffer in the host's memory.
    pub fn is_in_host(&self, value: &Value) -> bool {
        let name = value.path.to_lowercase();
        !self.is_kernel
            && (name.starts_with("h_") || name.starts_with("host") || self.copies_itself && !name.starts_with("d_"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(code: &str) -> Option<Vec<String>> {
        let values = Prototype::read(code).ok()?.values;
        Some(
            values
                .iter()
                .flat_map(|it| match it.number() {
                    Some(_) => vec![format!("{}:{}", it.path, it.type_name)],
                    None => {
                        it.arrays().iter().map(|&(member, of)| format!("{}[{of:?}]", it.array_name(member))).collect()
                    }
                })
                .collect(),
        )
    }

    #[test]
    fn aliases_templates_vectors_and_structs_come_down_to_numbers() {
        let code = "typedef double real;\ntypedef struct { int width; real *data; } M;\nstruct P { float x, y; int id; __device__ int f() { return 1; } };\n\
            template <typename T, int N = 4> __global__ void k(const M a, P* p, T b[], float2* __restrict__ v, size_t n) {}";
        let wanted = "a.width:int a.data[F64] p.x[F32] p.y[F32] p.id[I32] b[F32] v.x[F32] v.y[F32] n:size_t";
        assert_eq!(read(code).unwrap().join(" "), wanted);
    }

    #[test]
    fn a_struct_may_hold_vectors() {
        let code = "struct P { float2 at; int id; }; __global__ void k(P* p) {}";
        assert_eq!(read(code).unwrap(), ["p.at.x[F32]", "p.at.y[F32]", "p.id[I32]"]);
    }

    #[test]
    fn what_no_host_can_pass_is_refused() {
        for list in ["", "const int* a", "Image a", "int** a", "int*", "float a[][16]"] {
            assert_eq!(read(&format!("__global__ void k({list}) {{}}")), None, "{list}");
        }
    }

    #[test]
    fn the_function_that_reaches_every_launch_is_called() {
        let code =
            "__global__ void k(int* a) {} void one(int* b) { k<<<1, 1>>>(b); } void two(int* c) { k<<<1, 1>>>(c); }";
        assert_eq!(read(code), None);
        assert_eq!(read(&format!("{code} void both(int* d) {{ one(d); two(d); }}")).unwrap(), ["d[I32]"]);
    }
}
