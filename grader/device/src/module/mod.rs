//! A compiled kernel file or whole program: its kernels, its functions and its variables, from the symbol table.

mod variables;

pub use variables::{GlobalVariable, SharedVariable, VariableKind};

use grader_protocol::Class;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use std::{
    ffi::{CStr, c_void},
    ops::Range,
    sync::atomic::AtomicUsize,
};
use variables::{Variables, static_shared};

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
    /// `Running` in `cuda/hooks.h`: the worker, the running stack's start and length, the windows, how much of the
    /// stack needs no checks, and whether a trace follows the block.
    pub running: *mut [usize; 6],
    pub dynamic_shared: usize,
    kernels: *const Entry,
}

/// The type of `graderLocals`, which answers for the calling OS thread.
pub type FindLocals = extern "C" fn() -> Locals;

pub struct Kernel {
    pub name: String,
    /// An address in the kernel's own function.
    pub function: usize,
    /// A whole program's kernel has none, and no parameters here, as each launch brings its own.
    pub invoke: Option<Invoke>,
    /// The class and the size of each parameter, as the compiler saw them.
    pub parameters: Vec<(Class, usize)>,
    pub max_threads: usize,
    pub static_shared: usize,
    /// The dynamic shared memory that the host has opted in to.
    pub max_dynamic_shared: AtomicUsize,
}

pub struct Module {
    pub locals: FindLocals,
    pub kernels: Vec<Kernel>,
    pub shared: Vec<SharedVariable>,
    pub globals: Vec<GlobalVariable>,
    /// The addresses and the symbol of each static variable of the host's.
    pub host_variables: Vec<(Range<usize>, String)>,
    /// Literals, constant tables and vtables, which kernels may read.
    pub read_only: Vec<Range<usize>>,
    /// Whether it was built to report its basic blocks, so that its traffic is counted.
    pub counts_traffic: bool,
    /// Whether it was built to report its segments, so that a trace can follow its values.
    pub reports_flow: bool,
    pub has_shuffles: bool,
    /// Whether its device code has a `malloc` or a `new`.
    pub uses_heap: bool,
    /// Whether it names a peer call or a second device.
    pub wants_several_devices: bool,
    base: usize,
    code: Range<usize>,
    /// Copy constructors and assignments, which all copies of one type go through.
    copiers: Functions,
    /// The hooks for loads and stores, which may run without a frame of their own.
    hooks: Functions,
    /// The sites and the symbol of each function.
    functions: Vec<(Range<u64>, String)>,
}

impl Module {
    /// Reads the symbols of a loaded object from its file.
    ///
    /// # Safety
    /// `locals` must be the `graderLocals` of the object that was loaded from `file`, and that must never be unloaded.
    /// No kernel may be running.
    pub unsafe fn read(file: &[u8], locals: FindLocals) -> Option<Self> {
        let elf = object::File::parse(file).ok()?;
        let base = locals as usize - address_of(&elf, "graderLocals")?;
        let loaded_range = |name| {
            let section = elf.section_by_name(name)?;
            let start = base + section.address() as usize;
            Some(start..start + section.size() as usize)
        };
        // SAFETY: the object is loaded at `base` for good, and no kernel is running.
        let Variables { shared, globals, of_host } = unsafe { Variables::read(&elf, base) }?;
        let functions = functions(&elf);
        let mut kernels = Vec::new();
        let mut next = locals().kernels;
        // SAFETY: the list is made of static entries, linked by the module's constructors.
        while let Some(entry) = unsafe { next.as_ref() } {
            // SAFETY: an entry points to `count` static pairs.
            let parameters = unsafe { std::slice::from_raw_parts(entry.parameters, entry.count) };
            let (_, name) = functions.iter().find(|(sites, _)| sites.start == (entry.function - base) as u64)?;
            kernels.push(Kernel {
                static_shared: static_shared(name, &shared),
                name: name.into(),
                function: entry.function,
                invoke: Some(entry.invoke),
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
            host_variables: of_host,
            read_only: [".rodata", ".data.rel.ro"].into_iter().filter_map(loaded_range).collect(),
            // The linker drops this hook unless the code calls it.
            counts_traffic: address_of(&elf, "__sanitizer_cov_trace_pc").is_some(),
            reports_flow: address_of(&elf, "__grader_flow").is_some(),
            has_shuffles: functions.iter().any(|(_, name)| name.contains("__shfl_")),
            uses_heap: address_of(&elf, "__grader_uses_heap").is_some(),
            wants_several_devices: address_of(&elf, "__grader_names_second_device").is_some()
                || functions.iter().any(|(_, name)| name.starts_with("cuda") && name.contains("Peer")),
            base,
            code: loaded_range(".text")?,
            copiers: Functions::named(&functions, is_copier_symbol),
            hooks: Functions::named(&functions, |name| name.starts_with("__tsan_")),
            functions,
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
        unsafe { Self::read(file, locals) }
    }

    /// Gives the variables their first values again, as loading a module anew does.
    ///
    /// # Safety
    /// No kernel may be running.
    pub unsafe fn reset(&self) {
        // SAFETY: the contract is this function's.
        self.globals.iter().for_each(|variable| unsafe { variable.reset() });
    }

    /// The variables that are declared to be on the device.
    pub fn variables(&self) -> impl Iterator<Item = &GlobalVariable> {
        self.globals.iter().filter(|variable| variable.kind != VariableKind::LocalStatic)
    }

    /// Describes the kernel of a whole program that has this address in its code.
    pub fn kernel_around(&self, address: usize, max_threads: usize) -> Option<Kernel> {
        let name = self.function_at(self.site(address)?)?;
        Some(Kernel {
            name: name.into(),
            function: address,
            invoke: None,
            parameters: Vec::new(),
            max_threads,
            static_shared: static_shared(name, &self.shared),
            max_dynamic_shared: AtomicUsize::new(0),
        })
    }

    pub fn function_at(&self, site: u64) -> Option<&str> {
        self.functions.iter().find(|(sites, _)| sites.contains(&site)).map(|(_, symbol)| symbol.as_str())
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
    fn named(functions: &[(Range<u64>, String)], is_wanted: fn(&str) -> bool) -> Self {
        let wanted = functions.iter().filter(|(_, name)| is_wanted(name));
        let mut ranges: Vec<_> = wanted.map(|(sites, _)| sites.clone()).collect();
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

fn functions(elf: &object::File) -> Vec<(Range<u64>, String)> {
    let symbols = elf.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text);
    symbols.filter_map(|it| Some((it.address()..it.address() + it.size(), it.name().ok()?.into()))).collect()
}

/// Whether this is the mangled name of a constructor or of `operator=`, whose last parameter repeats an earlier type.
fn is_copier_symbol(name: &str) -> bool {
    ["C1E", "C2E", "aSE"].iter().any(|member| name.contains(member)) && name.ends_with('_')
}
