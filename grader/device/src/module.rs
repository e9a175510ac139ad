//! A compiled kernel file or whole program: its kernels, and its variables from the symbol table.

use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};
use std::{
    ffi::{CStr, c_void},
    ops::Range,
    sync::atomic::AtomicUsize,
};

/// Runs one thread of a kernel on its arguments.
pub type Invoke = unsafe extern "C" fn(*const c_void);

/// `__grader::Kernel` in `cuda/include/grader/launch.h`.
#[repr(C)]
pub struct Entry {
    pub function: usize,
    pub invoke: Invoke,
    pub count: usize,
    /// The class and the size of each parameter.
    pub parameters: *const [u32; 2],
    pub max_threads: usize,
    pub next: *const Entry,
}

/// `Locals` in `cuda/hooks.cpp`: where one OS thread's copies of the built-in variables are.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Locals {
    pub thread_idx: *mut [u32; 3],
    pub block_idx: *mut [u32; 3],
    pub block_dim: *mut [u32; 3],
    pub grid_dim: *mut [u32; 3],
    /// The worker, the start and length of the running thread's stack, and the worker's windows.
    pub running: *mut [usize; 4],
    pub dynamic_shared: usize,
    pub kernels: *const Entry,
}

pub type FindLocals = extern "C" fn() -> Locals;

pub struct Kernel {
    pub name: String,
    pub entry: &'static Entry,
    pub static_shared: usize,
    pub max_dynamic_shared: AtomicUsize,
}

pub struct Variable {
    pub symbol: String,
    /// An address; for a shared variable, the distance from `threadIdx`.
    pub at: usize,
    pub len: usize,
}

pub struct Module {
    pub locals: FindLocals,
    pub kernels: Vec<Kernel>,
    pub shared: Vec<Variable>,
    /// `__device__` and `__constant__` variables.
    pub globals: Vec<Variable>,
    /// Literals, constant tables and vtables, which kernels may read.
    pub read_only: Vec<Range<usize>>,
    /// Whether it was built to report its basic blocks, so that its traffic is counted.
    pub counts: bool,
    base: usize,
    code: Range<usize>,
    /// Copy constructors and assignments, which all copies of one type go through.
    copiers: Vec<Range<u64>>,
    /// The hooks for loads and stores, which may run without a frame of their own.
    hooks: Vec<Range<u64>>,
    initial: Vec<Vec<u8>>,
}

// SAFETY: the raw pointers lead to data in the module's image, which is never unloaded or changed.
unsafe impl Sync for Module {}

const LONGEST_TRACE: usize = 64;

/// The functions are in order.
#[inline]
fn is_among(functions: &[Range<u64>], site: u64) -> bool {
    functions[..functions.partition_point(|function| function.start <= site)].last().is_some_and(|last| site < last.end)
}

impl Module {
    /// Reads the symbols of the loaded object that holds `locals`, from its file.
    pub fn read(file: &[u8], locals: FindLocals) -> Option<Self> {
        let elf = object::File::parse(file).ok()?;
        let address_of = |name: &str| Some(elf.symbol_by_name(name)?.address() as usize);
        let base = locals as usize - address_of("graderLocals")?;
        let anchor = address_of("threadIdx")?;
        let text = elf.section_by_name(".text")?;
        let range = |address: u64, size: u64| base + address as usize..base + (address + size) as usize;
        let (mut shared, mut globals) = (Vec::new(), Vec::new());
        for symbol in elf.symbols().filter(|symbol| symbol.size() > 0) {
            let (Ok(name), Some(Ok(section))) =
                (symbol.name(), symbol.section_index().map(|i| elf.section_by_index(i)))
            else {
                continue;
            };
            let variable = |at| Variable { symbol: name.into(), at, len: symbol.size() as usize };
            let writable = matches!(section.kind(), SectionKind::Data | SectionKind::UninitializedData);
            // A `static` inside a device function lives in device memory, and so does its guard.
            let local_static = writable && (name.starts_with("_ZZ") || name.starts_with("_ZGVZ"));
            let marked = section.name().is_ok_and(|section| section.starts_with("grader_device"));
            if symbol.kind() == SymbolKind::Tls {
                if section.kind() == SectionKind::UninitializedTls
                    && symbol.address() as usize != address_of("__grader_dynamic_shared")?
                {
                    shared.push(variable((symbol.address() as usize).wrapping_sub(anchor)));
                }
            } else if symbol.kind() == SymbolKind::Data && (marked || local_static) {
                globals.push(variable(base + symbol.address() as usize));
            }
        }
        let read_only = [".rodata", ".data.rel.ro"].iter().filter_map(|name| elf.section_by_name(name));
        let read_only = read_only.map(|section| range(section.address(), section.size())).collect();

        let mut kernels = Vec::new();
        let mut next = locals().kernels;
        // SAFETY: the list is made of static entries, linked by the module's constructors.
        while let Some(entry) = unsafe { next.as_ref() } {
            let symbol =
                elf.symbols().find(|s| s.kind() == SymbolKind::Text && base + s.address() as usize == entry.function);
            let name = symbol?.name().ok()?.to_owned();
            let scope =
                name.strip_prefix("_Z").map_or(format!("_ZZ{}{name}E", name.len()), |rest| format!("_ZZ{rest}E"));
            let static_shared = shared.iter().filter(|v| v.symbol.starts_with(&scope)).map(|v| v.len).sum();
            kernels.push(Kernel { name, entry, static_shared, max_dynamic_shared: AtomicUsize::new(0) });
            next = entry.next;
        }
        let code = range(text.address(), text.size());
        // The linker drops the hook unless the code calls it.
        let counts = address_of("__sanitizer_cov_trace_pc").is_some();
        let copies =
            |name: &str| ["C1E", "C2E", "aSE"].iter().any(|member| name.contains(member)) && name.ends_with('_');
        let functions = |is_wanted: &dyn Fn(&str) -> bool| {
            let wanted =
                elf.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.name().is_ok_and(is_wanted));
            let mut ranges: Vec<_> = wanted.map(|symbol| symbol.address()..symbol.address() + symbol.size()).collect();
            ranges.sort_by_key(|range| range.start);
            ranges
        };
        let (copiers, hooks) = (functions(&copies), functions(&|name| name.starts_with("__tsan_")));
        Some(Self {
            locals,
            kernels,
            shared,
            globals,
            read_only,
            counts,
            base,
            code,
            copiers,
            hooks,
            initial: Vec::new(),
        })
    }

    /// Loads a kernel file for good.
    pub fn open(path: &CStr, file: &[u8]) -> Option<Self> {
        // SAFETY: running the student's code is this library's purpose, and the grader links
        // `graderLocals`, with this type, into every kernel file.
        let locals = unsafe {
            let library = libc::dlopen(path.as_ptr(), libc::RTLD_NOW);
            let symbol = if library.is_null() { library } else { libc::dlsym(library, c"graderLocals".as_ptr()) };
            std::mem::transmute::<*mut c_void, Option<FindLocals>>(symbol)?
        };
        let mut module = Self::read(file, locals)?;
        module.initial = module.globals.iter().map(|variable| variable.bytes().to_vec()).collect();
        Some(module)
    }

    /// Gives the variables their first values again, as loading a module anew does.
    pub fn reset(&self) {
        for (variable, initial) in self.globals.iter().zip(&self.initial) {
            // A `const` variable lies in read-only pages, and never differs.
            if variable.bytes() != initial {
                // SAFETY: `initial` was copied from these bytes, which have been written since.
                unsafe { std::ptr::copy_nonoverlapping(initial.as_ptr(), variable.at as *mut u8, variable.len) };
            }
        }
    }

    /// `address` relative to the module, if it is in the module's code.
    pub fn site(&self, address: usize) -> Option<u64> {
        self.code.contains(&address).then(|| (address - self.base) as u64)
    }

    pub fn is_hook(&self, site: u64) -> bool {
        is_among(&self.hooks, site)
    }

    /// The calls that led to `frame`, innermost first, for as long as they are in this module.
    pub fn calls(&self, mut frame: usize) -> impl Iterator<Item = u64> {
        std::iter::from_fn(move || {
            // SAFETY: the module's code keeps frame pointers, so a frame whose callee returns into
            // the module starts with the caller's frame and a return address.
            let &[caller, returns_to] = unsafe { (frame as *const [usize; 2]).as_ref() }?;
            frame = if caller > frame && caller - frame < 1 << 24 { caller } else { 0 };
            Some(self.site(returns_to)? - 1)
        })
    }

    /// The one place that stands for an access: for the copy of a struct, the line that asks for it.
    #[inline]
    pub fn origin(&self, frame: usize) -> u64 {
        self.calls(frame).find(|&site| !is_among(&self.copiers, site)).unwrap_or(0)
    }

    pub fn trace(&self, frame: usize) -> Vec<u64> {
        self.calls(frame).take(LONGEST_TRACE).collect()
    }
}

impl Variable {
    fn bytes(&self) -> &[u8] {
        // SAFETY: only called on globals, whose bounds are the symbol table's, between launches.
        unsafe { std::slice::from_raw_parts(self.at as *const u8, self.len) }
    }
}
