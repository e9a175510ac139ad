//! An address in the student's terms: `in[9999]`, one past its 9,999 bytes.

use crate::{
    build::messages::pattern,
    run::symbols::{Declared, Symbols, plain_name},
    words::{count, number},
};
use grader_protocol::{Buffer, Touch};

/// An index this close below 2^32 is taken for a negative one.
const WRAPS: i64 = 1 << 24;

pub struct Spot {
    declared: Option<Declared>,
    /// For when it has no name.
    what: &'static str,
    /// From the declared name's address.
    offset: i64,
    len: usize,
    size: usize,
}

impl Spot {
    pub fn new(touch: &Touch, trace: &[u64], symbols: Option<&Symbols>) -> Self {
        let (declared, what, start) = match &touch.buffer {
            &Buffer::Allocation { parameter: Some((index, start)) } => {
                (symbols.and_then(|s| s.parameter(trace, index)), "a device buffer", start)
            }
            Buffer::Variable { symbol, .. } => {
                let name = plain_name(symbol);
                let found = symbols.and_then(|symbols| symbols.variable(trace, &name));
                (found.or(Some(Declared { name, element: touch.size, extents: vec![0] })), "a variable", 0)
            }
            Buffer::DynamicShared => {
                (symbols.and_then(|symbols| symbols.dynamic_shared(trace)), "the dynamic shared memory", 0)
            }
            _ => (None, "a device buffer", 0),
        };
        let declared = declared.filter(|declared| !declared.name.is_empty());
        let start = if declared.is_some() { start } else { 0 };
        Self { declared, what, offset: touch.offset - start as i64, len: touch.buffer_size - start, size: touch.size }
    }

    pub fn buffer(&self) -> Option<&str> {
        self.declared.as_ref().map(|declared| declared.name.as_str())
    }

    fn element(&self) -> usize {
        self.declared.as_ref().map_or(1, |declared| declared.element)
    }

    /// `` `tile[3][16]` ``, or `` 4 bytes at `in[5]` ``.
    pub fn name(&self) -> String {
        let Some(Declared { name, element, extents }) = &self.declared else {
            return format!("{} at byte {} of {}", count(self.size, "byte"), number(self.offset), self.what);
        };
        let mut index = self.offset.div_euclid(*element as i64);
        if extents.is_empty() && index != 0 {
            return format!("`(&{name})[{index}]`");
        }
        let mut indices = Vec::new();
        for (position, &extent) in extents.iter().enumerate().rev() {
            let extent = extent.max(1) as i64;
            indices.insert(0, format!("[{}]", if position == 0 { index } else { index.rem_euclid(extent) }));
            index = index.div_euclid(extent);
        }
        let wider = if self.size > *element { format!("{} at ", count(self.size, "byte")) } else { String::new() };
        format!("{wider}`{name}{}`", indices.concat())
    }

    /// How it lies outside its buffer.
    pub fn overrun(&self) -> String {
        let element = if self.len.is_multiple_of(self.element()) { self.element() } else { 1 };
        let extent = count(self.len / element, if element == 1 { "byte" } else { "element" });
        let past = (self.offset - self.len as i64).div_euclid(element as i64);
        let wrapped = self.offset / self.element() as i64 - (1 << 32);
        match past {
            _ if (-WRAPS..0).contains(&wrapped) => {
                format!("past its {extent}: the index is unsigned, and {} wraps around to this", number(wrapped))
            }
            _ if self.offset < 0 => format!("before the start of its {extent}"),
            ..0 => format!("which runs past the end of its {extent}"),
            _ if element != self.element() => format!("past its {extent}"),
            _ => format!("{} its {extent}", steps_past(past)),
        }
    }
}

fn steps_past(beyond_the_first: i64) -> String {
    if beyond_the_first == 0 {
        "one past".into()
    } else {
        format!("{} past", number(beyond_the_first.saturating_add(1)))
    }
}

/// A direct index outside an array of type `'int [4][8]'`, named if `source` indexes just one such array.
pub fn bad_index(index: i64, array_type: &str, source: &str, find: impl Fn(&str) -> Option<Declared>) -> String {
    let array_type = array_type.split('\'').rfind(|part| part.contains('[')).unwrap_or(array_type);
    let extents: Vec<usize> =
        pattern(r"\[(\d+)\]").captures_iter(array_type).filter_map(|parts| parts[1].parse().ok()).collect();
    let extent = extents.first().copied().unwrap_or(0);
    let indexed = pattern(r"(\w+)\s*\[");
    let mut arrays: Vec<_> = indexed
        .captures_iter(source)
        .filter_map(|parts| find(&parts[1]))
        .filter(|array| array.extents.ends_with(&extents))
        .collect();
    arrays.dedup_by(|a, b| a.name == b.name);
    let place = match &arrays[..] {
        [array] if !extents.is_empty() => {
            format!(
                "`{}{}[{index}]{}`",
                array.name,
                "[…]".repeat(array.extents.len() - extents.len()),
                "[…]".repeat(extents.len() - 1)
            )
        }
        _ => format!("index {index} of an array of type `{array_type}`"),
    };
    let whole = count(extent, if extents.len() > 1 { "row" } else { "element" });
    if index < 0 {
        format!("{place}, before the start of its {whole}")
    } else {
        format!("{place}, {} its {whole}", steps_past(index - extent as i64))
    }
}
