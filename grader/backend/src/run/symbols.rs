//! Lines, names and element sizes, from the debug information of what the CPU device ran.

use crate::build::messages;
use gimli::{AttributeValue, DebuggingInformationEntry, EndianSlice, LittleEndian, UnitRef, constants::*};
use grader_model::{Declared, Element, ElementKind, Place};
use object::{Object, ObjectSection, ObjectSymbol};
use std::{cell::OnceCell, sync::Arc};

type Reader<'a> = EndianSlice<'a, LittleEndian>;
type Entry<'a> = DebuggingInformationEntry<Reader<'a>>;

pub struct Symbols<'a> {
    dwarf: Arc<gimli::Dwarf<Reader<'a>>>,
    lines: addr2line::Context<Reader<'a>>,
    variables: OnceCell<Vec<Variable>>,
}

struct Variable {
    declared: Declared,
    /// The type of its numbers, or of the first one in a struct.
    number: Option<Element>,
    is_parameter: bool,
    is_external: bool,
    /// The code of the function that declares it.
    scope: Option<std::ops::Range<u64>>,
}

impl Variable {
    fn is_dynamic_shared(&self) -> bool {
        self.is_external && self.declared.extents.first() == Some(&0)
    }
}

impl<'a> Symbols<'a> {
    pub fn read(file: &'a [u8]) -> Option<Self> {
        let elf = object::File::parse(file).ok()?;
        let section =
            |id: gimli::SectionId| elf.section_by_name(id.name()).map_or(Ok(&[][..]), |section| section.data());
        let dwarf =
            Arc::new(gimli::Dwarf::load(|id| section(id).map(|data| EndianSlice::new(data, LittleEndian))).ok()?);
        Some(Self { lines: addr2line::Context::from_arc_dwarf(dwarf.clone()).ok()?, dwarf, variables: OnceCell::new() })
    }

    /// The innermost line of the student's own among these calls.
    pub fn place(&self, trace: &[u64]) -> Option<Place> {
        self.places(trace).next()
    }

    /// The lines of these calls, innermost first, but for those of compilers and toolkits.
    pub fn places(&self, trace: &[u64]) -> impl Iterator<Item = Place> {
        let calls = trace.iter().filter_map(|&address| self.lines.find_frames(address).skip_all_loads().ok());
        calls.flat_map(|mut frames| std::iter::from_fn(move || frames.next().ok()?)).filter_map(|frame| {
            let place = frame.location?;
            let file = place.file.filter(|file| !messages::is_foreign(file))?;
            Some(Place { file: messages::plain_path(file), line: place.line? })
        })
    }

    /// A parameter of the kernel that these calls started in.
    pub fn parameter(&self, trace: &[u64], index: usize) -> Option<Declared> {
        self.typed_parameter(trace, index).map(|(declared, _)| declared)
    }

    pub fn typed_parameter(&self, trace: &[u64], index: usize) -> Option<(Declared, Option<Element>)> {
        let own = |variable: &&Variable| {
            variable.is_parameter
                && variable.scope.as_ref().zip(trace.last()).is_some_and(|(scope, at)| scope.contains(at))
        };
        self.variables().filter(own).nth(index).map(|variable| (variable.declared.clone(), variable.number))
    }

    /// The local variable at `depth` bytes below the frame pointer of the function at `site`, and its bytes from there.
    pub fn local_at(&self, site: u64, depth: usize) -> Option<(Declared, usize)> {
        let unit = self.lines.find_dwarf_and_unit(site).skip_all_loads()?;
        let (mut entries, mut skipped_depth, mut frame_base) = (unit.entries(), isize::MAX, None);
        let mut found: Option<(Declared, usize)> = None;
        while let Ok(Some(entry)) = entries.next_dfs() {
            if entry.depth() > skipped_depth {
                continue;
            }
            skipped_depth = isize::MAX;
            if [DW_TAG_subprogram, DW_TAG_lexical_block, DW_TAG_inlined_subroutine].contains(&entry.tag()) {
                if !holds(unit, entry, site) {
                    skipped_depth = entry.depth();
                } else if entry.tag() == DW_TAG_subprogram {
                    frame_base = frame_base_offset(unit, entry);
                }
            } else if let Some(gimli::Operation::FrameOffset { offset }) = first_operation(unit, entry, DW_AT_location)
            {
                let (declared, _) = declared(unit, entry, false);
                let len = declared.extents.iter().product::<usize>() * declared.element;
                let into = usize::try_from(-(depth as i64) - frame_base? - offset).ok().filter(|&into| into < len);
                // Optimised code may give one place to two variables.
                if let Some(room) =
                    into.map(|into| len - into).filter(|&room| found.as_ref().is_none_or(|it| it.1 < room))
                {
                    found = Some((declared, room));
                }
            }
        }
        found
    }

    /// The variable of this name that is nearest in scope.
    pub fn variable(&self, trace: &[u64], name: &str) -> Option<Declared> {
        self.nearest(trace, |variable| variable.declared.name == name).map(|variable| variable.declared.clone())
    }

    /// The `extern __shared__` array that is nearest in scope.
    pub fn dynamic_shared(&self, trace: &[u64]) -> Option<Declared> {
        self.nearest(trace, Variable::is_dynamic_shared).map(|variable| variable.declared.clone())
    }

    /// The same for a variable that may belong to a function that the kernel calls. Dynamic shared memory has no name.
    pub fn typed_variable(&self, trace: &[u64], name: Option<&str>) -> Option<(Declared, Option<Element>)> {
        let wanted =
            |it: &Variable| name.map_or(it.is_dynamic_shared(), |name| it.declared.name == name && !it.is_parameter);
        let found = self.nearest(trace, wanted).or_else(|| self.variables().find(|it| wanted(it)))?;
        Some((found.declared.clone(), found.number))
    }

    fn nearest(&self, trace: &[u64], wanted: impl Fn(&Variable) -> bool) -> Option<&Variable> {
        let distance = |variable: &Variable| match &variable.scope {
            Some(scope) => trace.iter().position(|at| scope.contains(at)),
            None => Some(trace.len()),
        };
        let candidates = self.variables().filter(|variable| wanted(variable));
        let visible = candidates.filter_map(|variable| Some((distance(variable)?, variable)));
        visible.min_by_key(|(distance, _)| *distance).map(|(_, variable)| variable)
    }

    fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.variables.get_or_init(|| self.read_variables()).iter()
    }

    fn read_variables(&self) -> Vec<Variable> {
        let (mut variables, mut headers) = (Vec::new(), self.dwarf.units());
        while let Some(unit) = headers.next().ok().flatten().and_then(|header| self.dwarf.unit(header).ok()) {
            let unit = unit.unit_ref(&self.dwarf);
            let (mut entries, mut functions) = (unit.entries(), Vec::new());
            while let Ok(Some(entry)) = entries.next_dfs() {
                functions.retain(|&(depth, _)| depth < entry.depth());
                if entry.tag() == DW_TAG_subprogram {
                    let code = unit.die_ranges(entry).and_then(|mut ranges| ranges.next()).ok().flatten();
                    // The linker moves code that it dropped to address 0.
                    functions.push((
                        entry.depth(),
                        code.filter(|code| code.begin > 1).map_or(0..0, |code| code.begin..code.end),
                    ));
                }
                let is_parameter = entry.tag() == DW_TAG_formal_parameter
                    && functions.last().is_some_and(|&(depth, _)| depth + 1 == entry.depth());
                if is_parameter || entry.tag() == DW_TAG_variable {
                    let (declared, is_array) = declared(unit, entry, is_parameter);
                    let is_external = is_array && entry.has_attr(DW_AT_declaration);
                    variables.push(Variable {
                        declared,
                        number: number_in(unit, entry),
                        is_parameter,
                        is_external,
                        scope: functions.last().map(|(_, code)| code.clone()),
                    });
                }
            }
        }
        variables
    }
}

fn holds<'a>(unit: UnitRef<Reader<'a>>, entry: &Entry<'a>, site: u64) -> bool {
    let Ok(mut ranges) = unit.die_ranges(entry) else { return false };
    // The linker moves code that it dropped to address 0.
    std::iter::from_fn(|| ranges.next().ok()?).any(|code| code.begin > 1 && (code.begin..code.end).contains(&site))
}

/// The operation of an expression that has just one.
fn first_operation<'a>(
    unit: UnitRef<Reader<'a>>,
    entry: &Entry<'a>,
    attribute: DwAt,
) -> Option<gimli::Operation<Reader<'a>>> {
    let mut operations = entry.attr_value(attribute)?.exprloc_value()?.operations(unit.encoding());
    operations.next().ok()?.filter(|_| matches!(operations.next(), Ok(None)))
}

/// How far above the frame pointer a function's frame base is, on x86-64.
fn frame_base_offset<'a>(unit: UnitRef<Reader<'a>>, function: &Entry<'a>) -> Option<i64> {
    match first_operation(unit, function, DW_AT_frame_base)? {
        gimli::Operation::CallFrameCFA => Some(16),
        gimli::Operation::Register { register: gimli::X86_64::RBP } => Some(0),
        _ => None,
    }
}

fn follow<'a>(unit: UnitRef<Reader<'a>>, entry: &Entry<'a>, attribute: DwAt) -> Option<Entry<'a>> {
    let AttributeValue::UnitRef(offset) = entry.attr_value(attribute)? else { return None };
    unit.entry(offset).ok()
}

/// The entry's type, past any `const`, `volatile` or `typedef`.
fn type_of<'a>(unit: UnitRef<Reader<'a>>, entry: &Entry<'a>) -> Option<Entry<'a>> {
    let mut types =
        std::iter::successors(follow(unit, entry, DW_AT_type), |entry| follow(unit, entry, DW_AT_type)).take(64);
    types.find(|entry| {
        ![DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_restrict_type, DW_TAG_typedef].contains(&entry.tag())
    })
}

/// The type of the first number that a variable holds or points to.
fn number_in<'a>(unit: UnitRef<Reader<'a>>, entry: &Entry<'a>) -> Option<Element> {
    let origin = follow(unit, entry, DW_AT_abstract_origin).or_else(|| follow(unit, entry, DW_AT_specification));
    let inside = |outer: &Entry<'a>| {
        if ![DW_TAG_structure_type, DW_TAG_class_type].contains(&outer.tag()) {
            return type_of(unit, outer);
        }
        let mut entries = unit.entries_at_offset(outer.offset()).ok()?;
        entries.next_dfs().ok()?;
        type_of(unit, entries.next_dfs().ok()?.filter(|first| first.tag() == DW_TAG_member)?)
    };
    let mut types = std::iter::successors(type_of(unit, origin.as_ref().unwrap_or(entry)), inside).take(4);
    let base = types.find(|it| it.tag() == DW_TAG_base_type)?;
    let AttributeValue::Encoding(encoding) = base.attr_value(DW_AT_encoding)? else { return None };
    let choices = match base.attr_value(DW_AT_byte_size)?.udata_value()? {
        4 => [Element::F32, Element::I32, Element::U32],
        8 => [Element::F64, Element::I64, Element::U64],
        _ => return None,
    };
    Some(choices[[DW_ATE_float, DW_ATE_signed].iter().position(|&it| it == encoding).unwrap_or(2)])
}

/// The declaration, and whether it is that of an array.
fn declared<'a>(unit: UnitRef<Reader<'a>>, entry: &Entry<'a>, through_pointer: bool) -> (Declared, bool) {
    let origin = follow(unit, entry, DW_AT_abstract_origin).or_else(|| follow(unit, entry, DW_AT_specification));
    let entry = origin.as_ref().unwrap_or(entry);
    let name = entry
        .attr_value(DW_AT_name)
        .and_then(|name| unit.attr_string(name).ok())
        .map(|name| name.to_string_lossy().into());
    let number = |entry: &Entry<'a>, attribute| entry.attr_value(attribute)?.udata_value().map(|value| value as usize);
    let (mut inner, mut extents) = (type_of(unit, entry), Vec::new());
    let is_array = inner.as_ref().is_some_and(|inner| inner.tag() == DW_TAG_array_type);
    if let Some(pointer) = inner.clone().filter(|inner| through_pointer && inner.tag() == DW_TAG_pointer_type) {
        (inner, extents) = (type_of(unit, &pointer), vec![0]);
    }
    while let Some(array) = inner.clone().filter(|inner| inner.tag() == DW_TAG_array_type) {
        let Ok(mut entries) = unit.entries_at_offset(array.offset()) else { break };
        let _ = entries.next_dfs();
        while let Some(range) = entries.next_dfs().ok().flatten().filter(|entry| entry.tag() == DW_TAG_subrange_type) {
            extents.push(
                number(range, DW_AT_count).or_else(|| number(range, DW_AT_upper_bound)?.checked_add(1)).unwrap_or(0),
            );
        }
        inner = type_of(unit, &array);
    }
    let size = |inner: Entry<'a>| {
        number(&inner, DW_AT_byte_size).or((inner.tag() == DW_TAG_pointer_type).then_some(size_of::<usize>()))
    };
    let kind = match inner.as_ref().map(Entry::tag) {
        Some(tag) if tag == DW_TAG_base_type => ElementKind::Number,
        Some(tag) if tag == DW_TAG_pointer_type => ElementKind::Pointer,
        _ => ElementKind::Other,
    };
    // A class that another file defines has no size here.
    let extents = if inner.clone().and_then(size).is_none() && extents.is_empty() { vec![0] } else { extents };
    (
        Declared { name: name.unwrap_or_default(), element: inner.and_then(size).unwrap_or(1).max(1), extents, kind },
        is_array,
    )
}

/// `_ZZ4blurE4tile` as `tile`, and `_Z4blurPi` as `blur`.
pub fn plain_name(symbol: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let demangled = cpp_demangle::Symbol::new(symbol)
        .ok()
        .filter(|_| symbol.starts_with("_Z"))
        .and_then(|name| name.demangle_with_options(&options).ok());
    demangled.as_deref().unwrap_or(symbol).rsplit("::").next().unwrap_or(symbol).into()
}

/// Whether a program can list the whole environment, which takes no call that a preloaded library could see.
pub fn imports_environment(program: &std::path::Path) -> bool {
    let Ok(file) = std::fs::File::open(program).map(object::ReadCache::new) else { return true };
    let Ok(elf) = object::File::parse(&file) else { return true };
    elf.dynamic_symbols().any(|symbol| symbol.name().is_ok_and(|name| name == "environ" || name == "__environ"))
}
