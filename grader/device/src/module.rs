//! A compiled kernel file or whole program: its kernels, and its variables from the symbol table.

use grader_protocol::Class;
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use std::{
    ffi::{CStr, c_void},
    ops::Range,
    sync::atomic::AtomicUsize,
};

/// Runs one thread of a kernel on its packed arguments.
pub type Invoke = unsafe extern "C" fn(*const c_void);

/// `__grader::Kernel` in `cuda/include/grader/launch.h`.
#[repr(C)]
struct Entry {
    function: usize,
    invoke: Invoke,
    count: usize,
    /// The index in [`CLASSES`] and the size of each parameter.
    parameters: *const [u32; 2],
    max_threads: usize,
    next: *const Entry,
}

const CLASSES: [Class; 4] = [Class::Pointer, Class::Integer, Class::Float, Class::Struct];

/// `Locals` in `cuda/hooks.cpp`: where one OS thread's copies of the built-in variables are.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Locals {
    pub thread_idx: *mut [u32; 3],
    pub block_idx: *mut [u32; 3],
    pub block_dim: *mut [u32; 3],
    pub grid_dim: *mut [u32; 3],
    /// `Running` in `cuda/hooks.h`: the worker, the start and the length of the running stack, and the windows.
    pub running: *mut [usize; 4],
    pub dynamic_shared: usize,
    kernels: *const Entry,
}

/// The type of `graderLocals`, which answers for the calling OS thread.
pub type FindLocals = extern "C" fn() -> Locals;

pub struct Kernel {
    pub name: String,
    /// The address of the kernel's own function.
    pub function: usize,
    pub invoke: Invoke,
    /// The class and the size of each parameter, as the compiler saw them.
    pub parameters: Vec<(Class, usize)>,
    pub max_threads: usize,
    pub static_shared: usize,
    /// The dynamic shared memory that the host has opted in to.
    pub max_dynamic_shared: AtomicUsize,
}

/// A `__device__` or `__constant__` variable.
pub struct GlobalVariable {
    pub symbol: String,
    address: usize,
    len: usize,
}

impl GlobalVariable {
    pub fn range(&self) -> Range<usize> {
        self.address..self.address + self.len
    }

    /// # Safety
    /// Nothing may write to the variable while the slice is alive.
    unsafe fn bytes(&self) -> &[u8] {
        // SAFETY: the bounds are those of the symbol table, and a module is never unloaded.
        unsafe { std::slice::from_raw_parts(self.address as *const u8, self.len) }
    }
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

pub struct Module {
    pub locals: FindLocals,
    pub kernels: Vec<Kernel>,
    pub shared: Vec<SharedVariable>,
    pub globals: Vec<GlobalVariable>,
    /// Literals, constant tables and vtables, which kernels may read.
    pub read_only: Vec<Range<usize>>,
    /// Whether it was built to report its basic blocks, so that its traffic is counted.
    pub counts_traffic: bool,
    base: usize,
    code: Range<usize>,
    /// Copy constructors and assignments, which all copies of one type go through.
    copiers: Functions,
    /// The hooks for loads and stores, which may run without a frame of their own.
    hooks: Functions,
    /// The first value of each global variable.
    initial_values: Vec<Vec<u8>>,
}

impl Module {
    /// Reads the symbols of a loaded object from its file.
    ///
    /// # Safety
    /// `locals` must be the `graderLocals` of the object that was loaded from `file`, and that must never be unloaded.
    pub unsafe fn read(file: &[u8], locals: FindLocals) -> Option<Self> {
        let elf = object::File::parse(file).ok()?;
        let base = locals as usize - address_of(&elf, "graderLocals")?;
        let loaded_range = |name| {
            let section = elf.section_by_name(name)?;
            let start = base + section.address() as usize;
            Some(start..start + section.size() as usize)
        };
        let (shared, globals) = variables(&elf, base)?;
        let mut kernels = Vec::new();
        let mut next = locals().kernels;
        // SAFETY: the list is made of static entries, linked by the module's constructors.
        while let Some(entry) = unsafe { next.as_ref() } {
            // SAFETY: an entry points to `count` static pairs.
            let parameters = unsafe { std::slice::from_raw_parts(entry.parameters, entry.count) };
            let name = function_at(&elf, entry.function - base)?;
            kernels.push(Kernel {
                static_shared: static_shared(name, &shared),
                name: name.into(),
                function: entry.function,
                invoke: entry.invoke,
                parameters: parameters.iter().map(|&[class, size]| (CLASSES[class as usize], size as usize)).collect(),
                max_threads: entry.max_threads,
                max_dynamic_shared: AtomicUsize::new(0),
            });
            next = entry.next;
        }
        Some(Self {
            locals,
            kernels,
            shared,
            globals,
            read_only: [".rodata", ".data.rel.ro"].into_iter().filter_map(loaded_range).collect(),
            // The linker drops this hook unless the code calls it.
            counts_traffic: address_of(&elf, "__sanitizer_cov_trace_pc").is_some(),
            base,
            code: loaded_range(".text")?,
            copiers: Functions::named(&elf, is_copier_symbol),
            hooks: Functions::named(&elf, |name| name.starts_with("__tsan_")),
            initial_values: Vec::new(),
        })
    }

    /// Loads a kernel file, which stays loaded until the process ends.
    ///
    /// # Safety
    /// `file` must be the contents of `path`, which must be a kernel file that the grader has built, or no library at
    /// all. No kernel may be running.
    pub unsafe fn open(path: &CStr, file: &[u8]) -> Option<Self> {
        // SAFETY: the path is a C string, and running the file's constructors is what the caller asks for.
        let library = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW) };
        if library.is_null() {
            return None;
        }
        // SAFETY: the handle is open, and the grader links `graderLocals`, with this type, into every kernel file.
        let locals = unsafe {
            std::mem::transmute::<*mut c_void, Option<FindLocals>>(libc::dlsym(library, c"graderLocals".as_ptr()))?
        };
        // SAFETY: `locals` comes from that file's library, which is never closed.
        let mut module = unsafe { Self::read(file, locals) }?;
        // SAFETY: no kernel is running.
        module.initial_values = module.globals.iter().map(|variable| unsafe { variable.bytes() }.to_vec()).collect();
        Some(module)
    }

    /// Gives the variables their first values again, as loading a module anew does.
    ///
    /// # Safety
    /// No kernel may be running.
    pub unsafe fn reset(&self) {
        for (variable, initial) in self.globals.iter().zip(&self.initial_values) {
            // SAFETY: no kernel is running.
            if unsafe { variable.bytes() } != initial {
                // SAFETY: `initial` has the variable's length. The variable has changed, so it is not a `const` one
                // in read-only pages.
                unsafe { std::ptr::copy_nonoverlapping(initial.as_ptr(), variable.address as *mut u8, variable.len) };
            }
        }
    }

    /// `address` relative to the module, if it is in the module's code.
    #[inline]
    pub fn site(&self, address: usize) -> Option<u64> {
        self.code.contains(&address).then(|| (address - self.base) as u64)
    }

    pub fn is_hook(&self, site: u64) -> bool {
        self.hooks.contains(site)
    }

    #[inline]
    pub fn is_copier(&self, site: u64) -> bool {
        self.copiers.contains(site)
    }
}

/// The sites of some functions, in order.
struct Functions(Vec<Range<u64>>);

impl Functions {
    fn named(elf: &object::File, is_wanted: fn(&str) -> bool) -> Self {
        let functions = elf.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
        let wanted = functions.filter(|symbol| symbol.name().is_ok_and(is_wanted));
        let mut ranges: Vec<_> = wanted.map(|symbol| symbol.address()..symbol.address() + symbol.size()).collect();
        ranges.sort_by_key(|range| range.start);
        Self(ranges)
    }

    #[inline]
    fn contains(&self, site: u64) -> bool {
        let started = self.0.partition_point(|function| function.start <= site);
        self.0[..started].last().is_some_and(|function| site < function.end)
    }
}

fn address_of(elf: &object::File, symbol: &str) -> Option<usize> {
    Some(elf.symbol_by_name(symbol)?.address() as usize)
}

fn function_at<'a>(elf: &object::File<'a>, address: usize) -> Option<&'a str> {
    elf.symbols().find(|symbol| symbol.kind() == SymbolKind::Text && symbol.address() as usize == address)?.name().ok()
}

/// Whether this is the mangled name of a constructor or of `operator=`, whose last parameter repeats an earlier type.
fn is_copier_symbol(name: &str) -> bool {
    ["C1E", "C2E", "aSE"].iter().any(|member| name.contains(member)) && name.ends_with('_')
}

fn variables(elf: &object::File, base: usize) -> Option<(Vec<SharedVariable>, Vec<GlobalVariable>)> {
    let thread_idx = address_of(elf, "threadIdx")?;
    let dynamic_shared = address_of(elf, "__grader_dynamic_shared");
    let (mut shared, mut globals) = (Vec::new(), Vec::new());
    for symbol in elf.symbols().filter(|symbol| symbol.size() > 0) {
        let section = symbol.section_index().and_then(|index| elf.section_by_index(index).ok());
        let (Ok(name), Some(section)) = (symbol.name(), section) else { continue };
        let (address, len) = (symbol.address() as usize, symbol.size() as usize);
        let is_writable = matches!(section.kind(), SectionKind::Data | SectionKind::UninitializedData);
        // A `static` inside a device function lives in device memory, and so does its guard.
        let is_local_static = is_writable && (name.starts_with("_ZZ") || name.starts_with("_ZGVZ"));
        let is_marked = section.name().is_ok_and(|section| section.starts_with("grader_device"));
        match symbol.kind() {
            SymbolKind::Tls if section.kind() == SectionKind::UninitializedTls && address != dynamic_shared? => {
                shared.push(SharedVariable { symbol: name.into(), offset: address.wrapping_sub(thread_idx), len });
            }
            SymbolKind::Data if is_marked || is_local_static => {
                globals.push(GlobalVariable { symbol: name.into(), address: base + address, len });
            }
            _ => {}
        }
    }
    Some((shared, globals))
}

/// The bytes of the shared variables that are declared inside a kernel, whose mangled names start with the kernel's.
fn static_shared(kernel: &str, shared: &[SharedVariable]) -> usize {
    let scope = match kernel.strip_prefix("_Z") {
        Some(mangled) => format!("_ZZ{mangled}E"),
        None => format!("_ZZ{}{kernel}E", kernel.len()),
    };
    shared.iter().filter(|variable| variable.symbol.starts_with(&scope)).map(|variable| variable.len).sum()
}
