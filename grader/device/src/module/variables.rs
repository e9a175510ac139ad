//! A module's variables, told apart by their sections, their alignment and their names.

use super::{Locals, address_of};
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use std::{ops::Range, sync::atomic::AtomicBool};

/// The translator gives this alignment to `__shared__` variables, which sets them apart from the host's `thread_local`.
const SHARED_ALIGNMENT: usize = 1 << 17;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableKind {
    /// It is `__device__` or `__constant__`.
    Device,
    Managed,
    /// It is a `static` inside a function, which lives in device memory if the function is the device's.
    LocalStatic,
}

pub struct GlobalVariable {
    pub symbol: String,
    pub kind: VariableKind,
    /// Whether the host has asked for its address on the device.
    pub is_exposed: AtomicBool,
    range: Range<usize>,
    /// Its first value, without the zeros at its end.
    initial: Vec<u8>,
}

impl GlobalVariable {
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// # Safety
    /// No kernel may be running.
    pub unsafe fn has_changed(&self) -> bool {
        // SAFETY: the bounds are those of the symbol table, and a module is never unloaded.
        unsafe { contents(&self.range) != self.initial }
    }

    /// # Safety
    /// No kernel may be running.
    pub unsafe fn reset(&self) {
        // SAFETY: the contract is this function's.
        unsafe { self.replace(None) };
    }

    /// Gives it a value that this function has returned, or else its first one. Returns the value that it had.
    ///
    /// # Safety
    /// No kernel may be running.
    pub unsafe fn replace(&self, value: Option<&[u8]>) -> Vec<u8> {
        let value = value.unwrap_or(&self.initial);
        assert!(value.len() <= self.range.len());
        // SAFETY: the value fits. A variable that has had two values is not in read-only pages.
        unsafe {
            let old = contents(&self.range).to_vec();
            if old != value {
                std::ptr::write_bytes(self.range.start as *mut u8, 0, old.len());
                std::ptr::copy_nonoverlapping(value.as_ptr(), self.range.start as *mut u8, value.len());
            }
            old
        }
    }
}

/// The bytes up to the last that is not zero.
///
/// # Safety
/// The range must be readable, and nothing may write to it while the slice is alive.
unsafe fn contents<'a>(range: &Range<usize>) -> &'a [u8] {
    // SAFETY: the contract allows this slice.
    let bytes = unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) };
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// A `__shared__` variable, which is thread-local storage of the worker's OS thread.
pub struct SharedVariable {
    pub symbol: String,
    /// The distance from `threadIdx`, which is the same on every OS thread. It wraps if it is negative.
    offset: usize,
    len: usize,
}

impl SharedVariable {
    pub fn range(&self, locals: &Locals) -> Range<usize> {
        let start = self.offset.wrapping_add(locals.thread_idx as usize);
        start..start + self.len
    }
}

#[derive(Default)]
pub struct Variables {
    pub shared: Vec<SharedVariable>,
    pub globals: Vec<GlobalVariable>,
    pub of_host: Vec<(Range<usize>, String)>,
}

impl Variables {
    /// # Safety
    /// The file must be loaded at `base` for good, and no kernel may be running.
    pub unsafe fn read(elf: &object::File, base: usize) -> Option<Self> {
        let thread_idx = address_of(elf, "threadIdx")?;
        let mut variables = Self::default();
        for symbol in elf.symbols().filter(|symbol| symbol.size() > 0) {
            let section = symbol.section_index().and_then(|index| elf.section_by_index(index).ok());
            let (Ok(name), Some(section)) = (symbol.name(), section) else { continue };
            let (address, len) = (symbol.address() as usize, symbol.size() as usize);
            if symbol.kind() == SymbolKind::Tls && section.kind() == SectionKind::UninitializedTls {
                let is_shared = address.is_multiple_of(SHARED_ALIGNMENT) && !name.starts_with("__grader");
                // The guard of a variable with a constructor has no alignment of its own.
                if is_shared || name.starts_with("_ZGV") {
                    let offset = address.wrapping_sub(thread_idx);
                    variables.shared.push(SharedVariable { symbol: name.into(), offset, len });
                }
            }
            if symbol.kind() != SymbolKind::Data {
                continue;
            }
            let range = base + address..base + address + len;
            let kind = kind_of(name, &section);
            if kind.is_none_or(|kind| kind == VariableKind::LocalStatic) {
                variables.of_host.push((range.clone(), name.into()));
            }
            if let Some(kind) = kind {
                let is_zeroed = section.kind() == SectionKind::UninitializedData;
                // SAFETY: the bounds are those of the symbol table, and no kernel is running.
                let initial = if is_zeroed { Vec::new() } else { unsafe { contents(&range) }.to_vec() };
                let is_exposed = AtomicBool::new(false);
                variables.globals.push(GlobalVariable { symbol: name.into(), kind, is_exposed, range, initial });
            }
        }
        Some(variables)
    }
}

fn kind_of(name: &str, section: &object::Section) -> Option<VariableKind> {
    let is_writable = matches!(section.kind(), SectionKind::Data | SectionKind::UninitializedData);
    match section.name().unwrap_or_default() {
        marked if marked.starts_with("grader_device") => Some(VariableKind::Device),
        marked if marked.starts_with("grader_managed") => Some(VariableKind::Managed),
        // A local static's guard lives where it does.
        _ if is_writable && (name.starts_with("_ZZ") || name.starts_with("_ZGVZ")) => Some(VariableKind::LocalStatic),
        _ => None,
    }
}

/// The bytes of the shared variables that are declared inside a kernel, whose mangled names start with the kernel's.
pub fn static_shared(kernel: &str, shared: &[SharedVariable]) -> usize {
    let scope = match kernel.strip_prefix("_Z") {
        Some(mangled) => format!("_ZZ{mangled}E"),
        None => format!("_ZZ{}{kernel}E", kernel.len()),
    };
    shared.iter().filter(|variable| variable.symbol.starts_with(&scope)).map(|variable| variable.len).sum()
}
