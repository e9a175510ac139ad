//! What nvcc refuses of device code: calls to and from the host's, the host's variables, and too much shared memory.
//!
//! The compiler's call graph says which overload each call means, and the outline says how each function is marked.
//! A wrong refusal would block right code, so anything in doubt passes: a function counts as the host's only if no
//! function of its name is marked for the device, and of the libraries only well-known host functions count.

use super::Reviewed;
use crate::build::{
    messages,
    translate::{Outline, Space, objection},
};
use crate::run::plain_name;
use grader_model::{Place, Refusal, RefusalCause};
use grader_sys::pattern;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};
use std::collections::BTreeMap;

const HOST_LIBRARY: &str = concat!(
    r"^(s?rand|random|drand48|exit|puts|putchar|[fs]n?printf|fflush|fopen|str(len|n?cmp|n?cpy|cat)|memcmp|time|qsort|calloc|realloc|u?sleep)$",
    r"|^_ZN?K?(St\d+(max|min|clamp|swap|sort|fill|copy|accumulate|numeric_limits|vector|array|map|mersenne_twister_engine)I",
    r"|St7__cxx1112basic_string|So|StlsI)",
);
const DEVICE_LIBRARY: &str = r"^_Z\d+(__syncthreads|__shfl_|__ballot_sync|atomic[A-Z])";
const MOST_STATIC_SHARED: u64 = 48 << 10;

/// A function in the graph.
struct Node<'a> {
    symbol: &'a str,
    /// Its declaration, in the compiler's words.
    text: &'a str,
    /// Library functions have none.
    place: Option<Place>,
}

impl Node<'_> {
    /// The name with its scopes, as in `std::vector::size`.
    fn qualified_name(&self) -> String {
        let mut head =
            self.text.split_once("operator").map_or(self.text.into(), |(scope, _)| format!("{scope}operator"));
        let arguments = pattern(r"<[^<>()]*>");
        while arguments.is_match(&head) {
            head = arguments.replace_all(&head, "").into();
        }
        head.split('(').next().and_then(|head| head.rsplit([' ', '*', '&']).next()).unwrap_or_default().into()
    }

    /// The same with an operator's sign. The compiler loses the text of a function that is declared twice.
    fn shown_name(&self) -> String {
        let sign = self.text.split_once("operator").and_then(|(_, rest)| Some(&rest[..rest.get(1..)?.find('(')? + 1]));
        if self.text.contains('(') { self.qualified_name() + sign.unwrap_or_default() } else { self.symbol.into() }
    }

    fn name(&self) -> String {
        self.qualified_name().rsplit([':', '~']).next().unwrap_or_default().into()
    }

    /// Where it runs, unless that is in doubt.
    fn space(&self, outline: &Outline) -> Option<Space> {
        let place = self.place.as_ref()?;
        if self.text.contains("<lambda") { None } else { outline.space_of(&self.name(), place) }
    }
}

/// The text between the quotes that follow `key`.
fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_once(key)?.1.split('"').nth(1)
}

/// `file:line:column`, if it is in the student's files.
fn own_place(text: &str) -> Option<Place> {
    let (file, line) = text.rsplit_once(':')?.0.rsplit_once(':')?;
    (!messages::is_foreign(file)).then_some(Place { file: messages::plain_path(file), line: line.parse().ok()? })
}

/// A function's title in the graph, without its file. A constructor or a destructor has two symbols for one body.
fn key(title: &str) -> String {
    title.rsplit(':').next().unwrap_or(title).replace("C1E", "C2E").replace("D1Ev", "D2Ev")
}

pub fn first_objection(file: &Reviewed) -> Option<Refusal> {
    let mut nodes = BTreeMap::new();
    for line in file.call_graph.lines().filter(|line| line.starts_with("node:")) {
        let Some((title, (text, place))) =
            field(line, "title:").zip(field(line, "label:").and_then(|it| it.split_once("\\n")))
        else {
            continue;
        };
        let node = Node { symbol: title.rsplit(':').next()?, text, place: own_place(place) };
        nodes.insert(key(title), (node.space(file.outline), node));
    }
    let (host_library, device_library) = (pattern(HOST_LIBRARY), pattern(DEVICE_LIBRARY));
    let wrong_call = |line: &str| {
        let (caller_space, caller) = nodes.get(&key(field(line, "sourcename:")?))?;
        let (callee_space, callee) = nodes.get(&key(field(line, "targetname:")?))?;
        let is_relaxed = |node: &Node| file.relaxes_constexpr && node.text.contains("constexpr ");
        let is_in = |library: &regex_lite::Regex| callee.place.is_none() && library.is_match(callee.symbol);
        let cause = match ((*caller_space)?, callee_space) {
            _ if is_relaxed(callee) || is_relaxed(caller) => return None,
            (_, Some(Space::Kernel)) => RefusalCause::CallOfKernel,
            (Space::Kernel | Space::Device, Some(Space::Host)) => RefusalCause::HostFunctionOnDevice,
            (Space::Kernel | Space::Device, None) if is_in(&host_library) => RefusalCause::HostLibraryOnDevice,
            (Space::Host, Some(Space::Device)) => RefusalCause::DeviceFunctionOnHost,
            (Space::Host, None) if is_in(&device_library) => RefusalCause::DeviceFunctionOnHost,
            _ => return None,
        };
        Some(objection(cause, &callee.shown_name(), own_place(field(line, "label:")?)?))
    };
    let calls = file.call_graph.lines().filter(|line| line.starts_with("edge:"));
    let object = object::File::parse(file.object).ok()?;
    let in_space =
        |wanted: &'static [Space]| nodes.values().filter(|(space, _)| space.is_some_and(|it| wanted.contains(&it)));
    let host_variables =
        in_space(&[Space::Kernel, Space::Device]).filter_map(|(_, node)| host_variable(node, &object, file.outline));
    let excesses = in_space(&[Space::Kernel]).filter_map(|(_, node)| too_much_shared(node, &object));
    let objections = calls.filter_map(wrong_call).chain(host_variables).chain(excesses);
    objections.min_by_key(|refusal| refusal.line)
}

/// A variable of the host's that the function uses. Each function and each variable has a section that bears its name.
fn host_variable(function: &Node, object: &object::File, outline: &Outline) -> Option<Refusal> {
    let place = function.place.as_ref()?;
    let written = outline.functions.iter().find(|it| it.place == *place && it.body.is_some())?;
    let code = object.section_by_name(&format!(".text.{}", function.symbol))?;
    code.relocations().find_map(|(_, relocation)| {
        let RelocationTarget::Symbol(index) = relocation.target() else { return None };
        let section = object.section_by_index(object.symbol_by_index(index).ok()?.section_index()?).ok()?;
        let prefixes = [".data.rel.local.", ".data.rel.", ".data.", ".bss."];
        let symbol = prefixes.into_iter().find_map(|prefix| section.name().ok()?.strip_prefix(prefix))?;
        let is_constant_or_local = symbol.starts_with("ro.") || symbol.starts_with("_ZZ") || symbol.starts_with("_ZGV");
        let name = plain_name(symbol);
        let &line = written.mentions.get(&name).filter(|_| !is_constant_or_local)?;
        Some(objection(RefusalCause::HostVariableOnDevice, &name, Place { line, ..place.clone() }))
    })
}

/// The symbols of a function's own static variables start with the function's.
fn too_much_shared(kernel: &Node, object: &object::File) -> Option<Refusal> {
    let own_name = format!("{}{}", kernel.symbol.len(), kernel.symbol);
    let scope = format!("_ZZ{}E", kernel.symbol.strip_prefix("_Z").unwrap_or(&own_name));
    let shared = object.symbols().filter(|symbol| symbol.kind() == object::SymbolKind::Tls);
    let bytes: u64 = shared.filter(|it| it.name().is_ok_and(|name| name.starts_with(&scope))).map(|it| it.size()).sum();
    let place = kernel.place.clone().filter(|_| bytes > MOST_STATIC_SHARED)?;
    Some(objection(RefusalCause::TooMuchSharedMemory, &bytes.to_string(), place))
}
