//! Builds CUDA C++ for the CPU device: preprocess, translate, compile with hooks, link.

use super::{
    Built, Cccl, Options, accepted, cccl,
    copy::{Copied, read_outside},
    libraries, messages, prelude,
    review::{Review, Reviewed, TELLING_WARNINGS},
    support::{RUNNING_LIBRARY, Support},
    translate::{self, Outline, Purpose},
    unsupported,
};
use crate::cache::{Cache, Entry, Key};
use anyhow::Result;
use grader_model::{Feature, KERNEL, Place, Refusal, Sources, UnsetLocal};
use grader_sys::{
    files::{self, Scratch},
    pattern, process,
};
use object::{Object, ObjectSymbol, SymbolKind};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

pub(super) const CUDA_MACROS: [&str; 6] = [
    "-D__CUDACC__",
    "-D__NVCC__",
    "-D__CUDA_ARCH__=800",
    "-D__CUDACC_VER_MAJOR__=12",
    "-D__CUDACC_VER_MINOR__=0",
    "-D__CUDACC_VER_BUILD__=0",
];
pub(super) const STANDARD: &str = "-std=gnu++17";
/// The C functions that `cuda/hooks.cpp` stands in for.
const WRAPPED: &str = "memcpy memmove memset sincos sincosf modf modff frexp frexpf malloc _Znwm _Znam \
    calloc free realloc _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm printf fread fwrite clock __assert_fail";
const BUILT_IN_VARIABLES: [&str; 4] = ["threadIdx", "blockIdx", "blockDim", "gridDim"];

/// What a build is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    Checked,
    /// Checked, with zeros in unset local variables.
    ZeroedLocals,
    /// Checked, and reporting its basic blocks, so that its memory traffic is counted.
    Counted,
    /// Counted, and on x86-64 reporting its data flow too.
    Traced,
    /// Checked, for a trial of edits. Its faults get no lines, and its source no review.
    Trial,
    /// With no checks, for timing.
    Optimised,
}

impl Flavour {
    /// Whether device code tells the checkers of its locals, and of the ends of its kernels.
    fn is_checked(self) -> bool {
        matches!(self, Self::Checked | Self::Counted | Self::Traced | Self::Trial)
    }
}

/// One build. The compiler runs in `folder`, and leaves its intermediate files in `scratch`.
pub(super) struct Compilation<'a> {
    support: &'a Support,
    options: &'a Options,
    folder: &'a Path,
    scratch: Scratch,
    /// Flags for every step.
    common: Vec<String>,
    whole_program: bool,
    /// Whether the folder is a [`Copied`] one.
    in_a_copy: bool,
    /// CCCL's two folders, once a file has asked for one of its headers.
    cccl: OnceLock<[PathBuf; 2]>,
}

/// The kernel as a library for the CPU device. Its [`Review`] lies beside it.
pub fn kernel(
    cache: &Cache,
    support: &Support,
    sources: &Sources,
    options: &Options,
    flavour: Flavour,
) -> Built<Entry> {
    let support_key = support.folder.file_name().unwrap_or_default().as_encoded_bytes();
    let key = Key::new("kernel")
        .with(support_key)
        .with(options.for_nvcc().join("\0"))
        .with([flavour as u8])
        .with_files(crate::bundle::BUILD_RULES.iter().copied());
    let folder = cache.entry_with_includes(&key.with_files(sources.cuda()), &sources.origin, |folder| {
        let copy = Copied::of(sources)?;
        let build = Compilation::in_a_copy(support, options, &copy, false)?;
        let (object, review) = accepted!(build.cuda(0, KERNEL, flavour)?);
        review.save_beside(&folder.join("kernel.so"))?;
        accepted!(build.link(&[object], &folder.join("kernel.so"))?);
        Ok(Ok(build.read_outside(sources)?))
    })?;
    Ok(folder.map(|folder| folder.file("kernel.so")))
}

/// The compiler's first warning that a local variable is read before it is set.
pub fn unset_local(support: &Support, sources: &Sources, options: &Options) -> Result<Option<UnsetLocal>> {
    let copy = Copied::of(sources)?;
    let build = Compilation::in_a_copy(support, options, &copy, false)?;
    let Ok((translated, _)) = build.translate(0, KERNEL, Flavour::Optimised, None)? else { return Ok(None) };
    let mut command = support.cxx.compile(&copy);
    command.args(&build.common).args(support.cxx.unset_local_warnings()).arg(translated).args(["-o", "/dev/null"]);
    let printed = process::compiler(&mut command)?.stderr;
    let warning = pattern(r"(?m)^([^:\n]+):(\d+):\d+: warning: (?:variable )?'(\w+)[^\n]*uninitialized");
    let mut warnings = warning.captures_iter(&printed).filter(|parts| !messages::is_foreign(&parts[1]));
    Ok(warnings.find_map(|parts| {
        let place = Place { file: messages::plain_path(&parts[1]), line: parts[2].parse().ok()? };
        Some(UnsetLocal { name: parts[3].into(), place, can_be_zeroed: !support.cxx.fill_locals(true).is_empty() })
    }))
}

/// A whole program, built from the files where they are. Its [`Review`] lies beside it.
pub fn program(support: &Support, options: &Options, openmp: bool, flavour: Flavour, output: &Path) -> Built<()> {
    accepted!(has_every_library(options));
    let here = std::env::current_dir()?;
    let build = Compilation::new(support, options, &here, true)?.with_openmp(openmp);
    let (mut objects, mut review) = (Vec::new(), Review::default());
    for (index, input) in options.inputs.iter().enumerate() {
        if !super::options::is_source(input) {
            objects.push(input.into());
            continue;
        }
        let (object, of_file) = accepted!(build.object(index, input, flavour)?);
        objects.push(object);
        review.extend(of_file);
    }
    review.save_beside(output)?;
    build.link(&objects, output)
}

pub(super) fn has_every_library(options: &Options) -> Result<(), Refusal> {
    let Some(library) = options.list("--library").find(|name| unsupported::is_toolkit_library(name)) else {
        return Ok(());
    };
    Err(Refusal { unsupported: Some(Feature::Library { name: library.into() }), ..Refusal::default() })
}

impl<'a> Compilation<'a> {
    fn new(support: &'a Support, options: &'a Options, folder: &'a Path, whole_program: bool) -> Result<Self> {
        let standard = if options.values("--std").any(|name| name == "c++20") { "-std=gnu++20" } else { STANDARD };
        let (scratch, common) = (Scratch::new()?, vec![standard.into()]);
        Ok(Self { support, options, folder, scratch, common, whole_program, in_a_copy: false, cccl: OnceLock::new() })
    }

    pub fn in_a_copy(
        support: &'a Support,
        options: &'a Options,
        copy: &'a Copied,
        whole_program: bool,
    ) -> Result<Self> {
        Ok(Self { in_a_copy: true, ..Self::new(support, options, copy, whole_program)? })
    }

    pub fn with_openmp(mut self, openmp: bool) -> Self {
        self.common.extend(openmp.then(|| "-fopenmp".into()));
        self
    }

    /// The files outside the snapshot that the last compilation in a copy read.
    pub fn read_outside(&self, sources: &Sources) -> Result<Vec<String>> {
        Ok(read_outside(sources, &files::read_text(&self.scratch.join("includes.d"))?))
    }

    /// Compiles one file of a whole program.
    pub fn object(&self, index: usize, input: &str, flavour: Flavour) -> Built<(PathBuf, Review)> {
        if self.options.is_cuda(input) {
            return self.cuda(index, input, flavour);
        }
        Ok(self.plain(index, input)?.map(|object| (object, Review::default())))
    }

    fn placed_options(&self) -> Options {
        if self.in_a_copy { self.options.in_a_copy() } else { self.options.clone() }
    }

    fn run(&self, command: &mut Command) -> Built<()> {
        Ok(self.warnings_of(command)?.map(drop))
    }

    fn warnings_of(&self, command: &mut Command) -> Built<String> {
        let finished = process::compiler(command.current_dir(self.folder))?;
        if finished.succeeded() {
            return Ok(Ok(finished.stderr));
        }
        let refusal = messages::refusal(self.support.cxx.tool(), &finished)?;
        Ok(Err(Refusal { unsupported: unsupported::feature(&refusal), ..refusal }))
    }

    /// Runs a command that reads headers. If it lacks one of CCCL's, it runs again with those.
    fn read_headers(&self, command: impl Fn() -> Command) -> Built<()> {
        let run = || self.run(self.search_paths(&mut command()));
        let refusal = match run()? {
            Err(refusal) if self.cccl.get().is_none() => refusal,
            result => return Ok(result),
        };
        if !matches!(&refusal.unsupported, Some(Feature::Header { name }) if cccl::has_header(name)) {
            return Ok(Err(refusal));
        }
        let Some(found) = Cccl::find() else {
            return Ok(Err(Refusal { unsupported: Some(Feature::NoCccl), ..refusal }));
        };
        _ = self.cccl.set(found.lay_out(&self.scratch)?);
        run()
    }

    fn search_paths<'c>(&self, command: &'c mut Command) -> &'c mut Command {
        command.args(self.placed_options().for_preprocessor());
        let own = self.support.folder.join("include");
        let folders = self.cccl.get().map_or(vec![&own], |[wrappers, real]| vec![wrappers, &own, real]);
        folders.into_iter().for_each(|folder| _ = command.arg("-isystem").arg(folder));
        // Else g++ names a header by its own path, which may look like one of the student's.
        command.args(self.cccl.get().filter(|_| !self.support.cxx.clang).map(|_| "-fno-canonical-system-headers"));
        if self.in_a_copy {
            command.arg("-isystem").arg(self.support.host_headers());
            command.args(["-I.", "-I../origin", "-MMD", "-MF"]).arg(self.scratch.join("includes.d"));
        }
        command
    }

    fn preprocess(&self, input: &str, prelude: Option<&Path>, flags: &[&str], file: &Path) -> Built<Vec<u8>> {
        accepted!(self.read_headers(|| {
            let mut command = self.support.cxx.preprocess();
            command.args(&self.common).args(CUDA_MACROS).args(flags);
            match prelude {
                Some(folder) => prelude::include(&self.support.cxx, folder, &mut command),
                None => command.arg("-include").arg(self.support.folder.join("include/cuda_runtime.h")),
            };
            command.args(["-x", "c++", input, "-o"]).arg(file);
            command
        })?);
        Ok(Ok(files::read(file)?))
    }

    fn translate(
        &self,
        index: usize,
        input: &str,
        flavour: Flavour,
        prelude: Option<&Path>,
    ) -> Built<(PathBuf, Outline)> {
        let file = self.scratch.join(format!("{index}.ii"));
        let macros: &[_] = if flavour == Flavour::Traced { &["-DGRADER_TRACED"] } else { &[] };
        let mut source = accepted!(self.preprocess(input, prelude, macros, &file)?);
        let tests_architecture =
            |name: &str| files::read_text(&self.folder.join(name)).is_ok_and(|text| text.contains("__CUDA_ARCH__"));
        if self.whole_program
            && translate::own_files(&source).iter().any(|name| tests_architecture(name))
            && let Ok(for_host) = self.preprocess(input, None, &[macros, &["-U__CUDA_ARCH__"]].concat(), &file)?
        {
            source = translate::with_host_branches(&source, &for_host);
        }
        let purpose = Purpose { whole_program: self.whole_program, is_checked: flavour.is_checked() };
        let (translated, outline) = accepted!(translate::translate(&source, purpose).map_err(|refusal| *refusal));
        std::fs::write(&file, translated)?;
        Ok(Ok((file, outline)))
    }

    fn cuda(&self, index: usize, input: &str, flavour: Flavour) -> Built<(PathBuf, Review)> {
        let only_searches = self.options.for_preprocessor().chunks(2).all(|option| option[0] == "-I");
        let is_usual =
            matches!(flavour, Flavour::Checked | Flavour::Trial) && self.common == [STANDARD] && only_searches;
        // The precompiled headers only save time, so no failure counts until it repeats without them.
        // A trial's errors only drop edits, and are too common for that.
        if is_usual
            && !self.support.cxx.clang
            && let Ok(compiled) =
                prelude::with(self.support, |folder| self.compile(index, input, flavour, Some(folder)))
            && compiled.as_ref().err().is_none_or(|refusal| flavour == Flavour::Trial && !refusal.errors.is_empty())
        {
            return Ok(compiled);
        }
        self.compile(index, input, flavour, None)
    }

    fn compile(&self, index: usize, input: &str, flavour: Flavour, prelude: Option<&Path>) -> Built<(PathBuf, Review)> {
        let is_checked = flavour.is_checked();
        let reports_flow = flavour == Flavour::Traced && cfg!(target_arch = "x86_64");
        let (translated, outline) = accepted!(self.translate(index, input, flavour, prelude)?);
        let (cxx, object) = (&self.support.cxx, translated.with_extension("o"));
        let compile = |input: &Path, flags: &[&str], output: &Path| {
            let mut command = cxx.compile(self.folder);
            command.args(&self.common).args(["-Wformat", "-Wvla"]).args(TELLING_WARNINGS).args(cxx.flags(flavour));
            // Clang's copies get this check from `translate::copies`.
            command.args((is_checked && outline.has_wide_types && !cxx.clang).then_some("-fsanitize=alignment"));
            self.warnings_of(command.args(flags).arg(input).arg("-o").arg(output))
        };
        let assemble = |code: &Path, change: fn(&str) -> String| -> Built<()> {
            std::fs::write(code, change(&files::read_text(code)?))?;
            self.run(cxx.command().args(["-c", "-gdwarf-4"]).arg(code).arg("-o").arg(&object))
        };
        let warnings = if cxx.clang && flavour != Flavour::Optimised {
            let code = translated.with_extension("ll");
            let warnings =
                accepted!(compile(&translated, &["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"], &code)?);
            std::fs::write(&code, translate::copies::check_alignment(&files::read_text(&code)?))?;
            if reports_flow {
                accepted!(compile(&code, &["-w", "-S"], &code.with_extension("s"))?);
                accepted!(assemble(&code.with_extension("s"), translate::flow::instrument)?);
            } else {
                accepted!(compile(&code, &["-w"], &object)?);
            }
            warnings
        } else if cxx.clang {
            accepted!(compile(&translated, &[], &object)?)
        } else {
            let code = translated.with_extension("s");
            let warnings = accepted!(compile(&translated, &["-S", "-fcallgraph-info"], &code)?);
            let change = match () {
                () if reports_flow => translate::flow::instrument,
                () if is_checked && cfg!(target_arch = "x86_64") => translate::cold_paths::move_out_of_line,
                () => str::to_owned,
            };
            accepted!(assemble(&code, change)?);
            warnings
        };
        if matches!(flavour, Flavour::Trial | Flavour::Traced) {
            return Ok(Ok((object, Review::default())));
        }
        let review = Review::of(&Reviewed {
            outline: &outline,
            warnings: &warnings,
            call_graph: &files::read_text(&object.with_extension("ci")).unwrap_or_default(),
            object: &files::read(&object)?,
            relaxes_constexpr: self.options.has("--expt-relaxed-constexpr"),
        });
        Ok(Ok((object, review)))
    }

    /// A C or C++ file holds host code only, so it runs unchecked.
    fn plain(&self, index: usize, input: &str) -> Built<PathBuf> {
        let object = self.scratch.join(format!("{index}.o"));
        let command = || {
            let mut command = self.support.cxx.compile(self.folder);
            command.args(["-w", "-O1", "-fwrapv", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls"]);
            if input.ends_with(".c") {
                command.args(["-x", "c"]).args(&self.common[1..]);
            } else {
                command.args(&self.common);
            }
            command.arg(input).arg("-o").arg(&object);
            command
        };
        Ok(self.read_headers(command)?.map(|()| object.clone()))
    }

    pub fn link(&self, objects: &[PathBuf], output: &Path) -> Built<()> {
        let undefined = BTreeSet::from_iter(objects.iter().flat_map(|object| libraries::undefined_symbols(object)));
        let libraries = libraries::defining(self.support, &undefined)?;
        let linker = || self.linker(objects, &libraries, &undefined, output);
        // Most of a link is spent reading C++'s library, which few kernels need.
        let mut lean = linker();
        lean.args((!self.support.cxx.clang).then_some("-fno-use-linker-plugin"));
        if !self.whole_program && matches!(self.run(lean.args(["-nodefaultlibs", "-lm", "-lc"])), Ok(Ok(()))) {
            return Ok(Ok(()));
        }
        self.run(&mut linker())
    }

    fn linker(&self, objects: &[PathBuf], libraries: &[Entry], undefined: &BTreeSet<String>, output: &Path) -> Command {
        let mut command = self.support.cxx.command();
        // `cuda/builtins.cpp` says why it comes first.
        command.args(&self.common).arg(self.support.folder.join("builtins.o")).arg("-Wl,-u,__grader_first_in_tbss");
        command.args(objects).args(libraries.iter().map(|library| library.as_os_str())).arg("-o").arg(output);
        // Only a trial uses this, and its constructor would read the environment in any other run.
        command.args(undefined.contains("graderReachesSite").then(|| self.support.folder.join("edits.o")));
        command.args(undefined.contains("__grader_flow").then(|| self.support.folder.join("flow.o")));
        let parts = ["hooks.o", "intrinsics.o", "runtime.o", "cpu/libcuda.so", RUNNING_LIBRARY];
        command.args(
            parts.iter().chain(self.whole_program.then_some(&"program.o")).map(|part| self.support.folder.join(part)),
        );
        command.args(if self.whole_program { &["-pie"][..] } else { &["-shared", "-Wl,-Bsymbolic,-z,defs"] });
        // The alignment of shared memory leaves holes, which the loader cannot make read-only.
        command
            .args(["-pthread", "-Wl,--gc-sections,--as-needed,-z,norelro"])
            .args(WRAPPED.split(' ').map(|name| format!("-Wl,--wrap={name}")));
        command.args(
            dynamic_shared_arrays(objects).iter().map(|name| format!("-Wl,--defsym={name}=__grader_dynamic_shared")),
        );
        command.args(self.placed_options().list("--library-path").map(|folder| format!("-L{folder}")));
        let others = self.options.list("--library").filter(|name| !libraries::is_built_in(name));
        command.args(others.map(|name| format!("-l{name}")));
        command
    }
}

/// The `extern __shared__` arrays: thread-local symbols that no file defines and no library has.
fn dynamic_shared_arrays(objects: &[PathBuf]) -> BTreeSet<String> {
    let (mut wanted, mut defined) = (BTreeSet::new(), BTreeSet::from(BUILT_IN_VARIABLES.map(String::from)));
    for bytes in objects.iter().filter_map(|path| std::fs::read(path).ok()) {
        let Ok(file) = object::File::parse(&*bytes) else { continue };
        for symbol in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Tls) {
            let name = symbol.name().ok().filter(|name| !name.starts_with("_ZSt")).map(String::from);
            if symbol.is_undefined() { &mut wanted } else { &mut defined }.extend(name);
        }
    }
    &wanted - &defined
}
