//! An address in the student's terms: `in[9999]`, one past its 9,999 bytes.

use crate::{
    catalogue::{Message, message},
    text,
    words::number,
};
use grader_model::{
    Declared,
    finding::Access,
    protocol::{Buffer, Touch},
};

/// An index this close below 2^32 is taken for a negative one.
const WRAPS: i64 = 1 << 24;

/// An access, measured from where its variable points.
struct Spot<'a> {
    touch: &'a Touch,
    variable: Option<&'a Declared>,
    offset: i64,
    /// The bytes from there to the end of the buffer.
    len: usize,
}

impl<'a> Spot<'a> {
    fn new(Access { touch, variable }: &'a Access) -> Self {
        let variable = variable.as_ref().filter(|variable| !variable.name.is_empty());
        let start = match touch.buffer {
            Buffer::Allocation { parameter: Some((_, start)) } if variable.is_some() => start,
            _ => 0,
        };
        Self { touch, variable, offset: touch.offset - start as i64, len: touch.buffer_size.saturating_sub(start) }
    }

    fn element_size(&self) -> usize {
        self.variable.map_or(1, |variable| variable.element.max(1))
    }

    /// `` `tile[3][16]` ``, or `` 4 bytes at `in[5]` ``.
    fn name(&self) -> String {
        let size = self.touch.size;
        let Some(Declared { name, extents, .. }) = self.variable else {
            let memory = match self.touch.buffer {
                Buffer::Variable { .. } => "variable",
                Buffer::DynamicShared => "dynamic-shared",
                Buffer::Heap => "heap",
                _ => "device",
            };
            return text!("spot-unnamed", size, offset = number(self.offset), memory);
        };
        let mut index = self.offset.div_euclid(self.element_size() as i64);
        if extents.is_empty() && index != 0 {
            return format!("`(&{name})[{index}]`");
        }
        let mut indices = Vec::new();
        for (position, &extent) in extents.iter().enumerate().rev() {
            let extent = extent.max(1) as i64;
            indices.insert(0, format!("[{}]", if position == 0 { index } else { index.rem_euclid(extent) }));
            index = index.div_euclid(extent);
        }
        let element = format!("`{name}{}`", indices.concat());
        if size > self.element_size() { text!("spot-wide", size, element) } else { element }
    }

    /// How it lies outside its buffer.
    fn overrun(&self) -> String {
        let has_whole_elements = self.len.is_multiple_of(self.element_size());
        let step = if has_whole_elements { self.element_size() } else { 1 };
        let beyond = (self.offset - self.len as i64).div_euclid(step as i64);
        let wrapped = self.offset / self.element_size() as i64 - (1 << 32);
        let message = if (-WRAPS..0).contains(&wrapped) {
            message!("overrun-wrapped", wrapped)
        } else if self.offset < 0 {
            message!("overrun-before")
        } else if beyond < 0 {
            message!("overrun-across")
        } else if has_whole_elements {
            past_the_end(beyond)
        } else {
            message!("overrun-past")
        };
        message.with("extent", self.len / step).with("unit", if step == 1 { "byte" } else { "element" }).text()
    }
}

/// `beyond` is 0 for the first place after the end.
fn past_the_end(beyond: i64) -> Message {
    match beyond {
        0 => message!("overrun-one-past"),
        _ => message!("overrun-steps-past", steps = number(beyond.saturating_add(1))),
    }
}

/// A message that says what is done to which element.
pub fn about(id: &str, access: &Access) -> Message {
    message!(id, action = access.touch.action, spot = Spot::new(access).name())
}

pub fn out_of_bounds(access: &Access) -> Message {
    let action = access.touch.action;
    let overrun = |id| about(id, access).with("overrun", Spot::new(access).overrun());
    match (&access.touch.buffer, &access.variable) {
        (Buffer::Freed, _) => message!("use-after-free", action),
        (Buffer::OfDevice(owner), _) => message!("memory-of-other-device", action, owner),
        (Buffer::Null, _) => message!("null-pointer", action),
        (Buffer::Foreign { .. }, Some(pointer)) => message!("foreign-pointer", action, pointer = pointer.name),
        (Buffer::Foreign { .. }, None) => message!("foreign-address", action),
        (Buffer::DynamicShared, _) => overrun("out-of-dynamic-shared"),
        (Buffer::Allocation { .. } | Buffer::Heap | Buffer::Variable { .. }, _) => overrun("out-of-bounds"),
    }
}

/// The same for the host's own code, whose pointers have no names.
pub fn out_of_bounds_in_host(access: &Access) -> Message {
    let &Touch { action, offset, size, buffer_size, .. } = &access.touch;
    let id = if access.touch.buffer == Buffer::Freed { "host-uses-freed" } else { "host-out-of-bounds" };
    message!(id, action, size, offset = number(offset), buffer_size)
}

/// A direct index outside an array whose type the compiler gives as `'int [4][8]'`.
pub fn bad_index(index: i64, array_type: &str, array: Option<&Declared>) -> Message {
    let array_type = array_type.split('\'').rfind(|part| part.contains('[')).unwrap_or(array_type);
    let extents: Vec<usize> =
        array_type.split('[').skip(1).filter_map(|rest| rest.split_once(']')?.0.parse().ok()).collect();
    let spot = match array.filter(|_| !extents.is_empty()) {
        Some(array) => {
            let outer = "[…]".repeat(array.extents.len().saturating_sub(extents.len()));
            let inner = "[…]".repeat(extents.len() - 1);
            format!("`{}{outer}[{index}]{inner}`", array.name)
        }
        None => text!("spot-of-type", index = index.to_string(), array_type),
    };
    let extent = extents.first().copied().unwrap_or(0);
    let overrun = if index < 0 { message!("overrun-before") } else { past_the_end(index - extent as i64) };
    let overrun = overrun.with("extent", extent).with("unit", if extents.len() > 1 { "row" } else { "element" });
    message!("bad-index", spot, overrun = overrun.text())
}
