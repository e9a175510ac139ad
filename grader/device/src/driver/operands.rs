//! Checks one side of a copy or of a fill, and names the usual slips when it refuses one.

use super::Error;
use crate::{
    history,
    host::buffers::{self, HostBuffer},
    module::{GlobalVariable, VariableKind},
    state::Device,
};
use grader_protocol::{Action, History, Operand, Reason};
use std::{ops::Range, sync::atomic::Ordering::Relaxed};

/// What the caller says of where a side is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stated {
    Anywhere,
    OnDevice,
    /// It lies in a variable that the caller has named, which starts at this address.
    InVariable(usize),
}

/// Rows of `width` bytes. A plain copy has one.
#[derive(Clone, Copy)]
pub struct Side {
    pub operand: Operand,
    pub stated: Stated,
    pub start: usize,
    pub pitch: usize,
    pub width: usize,
    pub height: usize,
}

impl Side {
    pub fn plain(operand: Operand, stated: Stated, start: usize, len: usize) -> Self {
        Self { operand, stated, start, pitch: len, width: len, height: 1 }
    }

    /// The bytes from the start of the first row to the end of the last.
    pub fn span(&self) -> usize {
        self.pitch.saturating_mul(self.height.saturating_sub(1)).saturating_add(self.width)
    }

    pub fn rows(&self) -> Vec<Range<usize>> {
        (0..self.height).map(|row| self.start + row * self.pitch).map(|start| start..start + self.width).collect()
    }

    /// Whether it is in an allocation or a variable, so that kernels and streams can share it.
    pub fn is_cudas(&self, device: &Device) -> bool {
        device.memory.get(self.start).is_some() || device.variable_at(self.start).is_some()
    }

    /// Refuses a side that runs out of its buffer, or is not where it is said to be. `other` is the copy's other side.
    pub fn check(&self, device: &mut Device, other: Option<&Side>) -> Result<(), Error> {
        let &Self { operand, stated, start, pitch, width, .. } = self;
        let mut history = history::of_buffer(device, start);
        if width > pitch {
            return Err(device.refuse_with(
                Error::InvalidPitch,
                Reason::RowWiderThanPitch { operand, width, pitch },
                history,
            ));
        }
        let variable = device.variable_at(if let Stated::InVariable(named) = stated { named } else { start });
        let room_in_variable = variable.map(|it| if it.range().contains(&start) { it.range().end - start } else { 0 });
        let reason = match room_in_variable.or(device.memory.room_at(start)) {
            _ if stated == Stated::OnDevice && variable.is_some_and(is_only_a_name) => {
                Reason::VariableAsPointer { operand }
            }
            Some(room) if self.span() <= room => return Ok(()),
            Some(room) => Reason::PastTheEnd { operand, bytes: self.span(), room },
            None if device.memory.is_in_heap(start) => Reason::KernelsMemory,
            None if start == 0 => Reason::NullPointer { operand },
            None => match device.memory.freed_at(start) {
                Some(freed) if freed.by_reset => Reason::FreedByReset,
                Some(_) => Reason::UseAfterFree { operand },
                None if device.memory.is_device_address(start) || device.memory.is_host_visible_address(start) => {
                    Reason::OutsideAllocation { operand }
                }
                None if stated == Stated::Anywhere => {
                    let action = if operand == Operand::Source { Action::Read } else { Action::Write };
                    let fits = buffers::check_copy(device, start, self.span(), action);
                    return if fits { Ok(()) } else { Err(Error::InvalidValue) };
                }
                None => self.why_not_on_device(device, other, &mut history),
            },
        };
        Err(device.refuse_with(Error::InvalidValue, reason, history))
    }

    fn why_not_on_device(&self, device: &Device, other: Option<&Side>, history: &mut History) -> Reason {
        let operand = self.operand;
        let is_on_device = |address| device.memory.is_device_address(address);
        if other.is_some_and(|other| other.stated == Stated::Anywhere && is_on_device(other.start)) {
            Reason::WrongDirection
        } else if buffers::pointer_at(self.start).is_some_and(|pointer| device.memory.get(pointer).is_some()) {
            Reason::AddressOfPointer { operand }
        } else {
            *history = HostBuffer::at(self.start).map(|buffer| buffer.history()).unwrap_or_default();
            Reason::NotDeviceMemory { operand }
        }
    }
}

/// Whether the host can have this variable's address only by naming it, which gives no address on the device.
pub fn is_only_a_name(variable: &GlobalVariable) -> bool {
    variable.kind == VariableKind::Device && !variable.is_exposed.load(Relaxed)
}

/// The variable that a whole program names by this address.
pub fn symbol(device: &Device, address: usize) -> Result<&'static GlobalVariable, Error> {
    if let Some(variable) = device.variable_at(address).filter(|variable| variable.range().start == address) {
        return Ok(variable);
    }
    let pointer = buffers::pointer_at(address);
    let is_literal = |address| device.modules.iter().flat_map(|it| &it.read_only).any(|range| range.contains(&address));
    let reason = if pointer.is_some_and(|pointer| device.variable_at(pointer).is_some()) {
        Reason::AddressOfSymbol
    } else if pointer.is_some_and(is_literal) || is_literal(address) && HostBuffer::at(address).is_none() {
        Reason::SymbolAsString
    } else {
        Reason::NotAVariable
    };
    Err(device.refuse(Error::InvalidSymbol, reason))
}
