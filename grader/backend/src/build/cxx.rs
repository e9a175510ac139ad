//! The C++ compiler that builds kernels for the CPU device.

use super::cpu::Flavour;
use crate::cache::{Cache, Key};
use anyhow::{Result, ensure};
use grader_model::MachineFault;
use grader_sys::{files, process};
use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// Every access calls a hook, and the code does what its source says, line by line.
const CHECKED: &str = "-O0 -fno-omit-frame-pointer -fno-stack-protector -fno-builtin -fno-elide-constructors -ffp-contract=off \
    -ftls-model=local-dynamic -fsanitize=thread,integer-divide-by-zero,float-cast-overflow,signed-integer-overflow,shift-exponent";
/// A function's variables then lie above the stack pointer, where the device looks for signs of progress.
const NO_RED_ZONE: &str = if cfg!(target_arch = "x86_64") { "-mno-red-zone" } else { "" };
const ALWAYS_GCC: &str = "-fno-extern-tls-init -fno-gnu-unique";
const CHECKED_GCC: &str = "-fsanitize=bounds-strict -fstack-clash-protection -fstack-reuse=none \
    --param=tsan-instrument-func-entry-exit=0 --param=tsan-distinguish-volatile=1";
const CHECKED_CLANG: &str = "-fsanitize=array-bounds -fstandalone-debug -mllvm -tsan-instrument-read-before-write \
    -mllvm -tsan-instrument-func-entry-exit=0 -mllvm -tsan-distinguish-volatile";
const OPTIMISED: &str = "-O2 -fwrapv -fno-omit-frame-pointer -ftls-model=local-dynamic";
/// As nvcc does, these let narrowing in braces and type punning pass.
const ALWAYS: &str =
    "-g -gdwarf-4 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections -fno-strict-aliasing -Wno-narrowing";

pub struct Cxx {
    pub path: PathBuf,
    pub clang: bool,
    major: u32,
    /// As in `g++ 12.2.0`.
    pub name: String,
}

fn macros(compiler: &Path) -> Result<String> {
    Ok(process::tool(Command::new(compiler).args(["-dM", "-E", "-nostdinc", "-x", "c++", "/dev/null"]))?.stdout)
}

impl Cxx {
    pub fn find() -> Result<Self> {
        let path = Self::locate()?;
        Self::described(&macros(&path)?, path)
    }

    /// The same, but a compiler that prints the same version as before is not asked for its macros again.
    pub fn find_again(cache: &Cache) -> Result<Self> {
        let path = Self::locate()?;
        let version = process::tool(Command::new(&path).arg("--version"))?;
        let key = Key::new("compiler").with(path.as_os_str().as_encoded_bytes()).with(version.printed());
        let ask = |folder: &Path| {
            let macros = macros(&path)?;
            Self::described(&macros, path.clone()).and_then(|_| files::write(&folder.join("macros"), macros))
        };
        Self::described(&files::read_text(&cache.fixture(&key, ask)?.join("macros"))?, path)
    }

    /// `CXX` if it is set, else g++, else clang.
    fn locate() -> Result<PathBuf> {
        Ok(match std::env::var("CXX").ok().filter(|chosen| !chosen.is_empty()) {
            Some(chosen) => process::find(&chosen).ok_or(MachineFault::BadCompilerVariable { chosen })?,
            None => ["g++", "clang++", "c++"].into_iter().find_map(process::find).ok_or(MachineFault::NoCompiler)?,
        })
    }

    fn described(macros: &str, path: PathBuf) -> Result<Self> {
        let value = |name: &str| {
            macros.lines().find_map(|line| {
                line.strip_prefix("#define ")?.strip_prefix(name)?.strip_prefix(' ')?.parse::<u32>().ok()
            })
        };
        let clang = value("__clang_major__").is_some();
        let parts = if clang {
            ["__clang_major__", "__clang_minor__", "__clang_patchlevel__"]
        } else {
            ["__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"]
        };
        let [major, minor, patch] = parts.map(|name| value(name).unwrap_or(0));
        let name = format!("{} {major}.{minor}.{patch}", if clang { "clang" } else { "g++" });
        ensure!(major > 0, MachineFault::NotACompiler { path: path.display().to_string() });
        ensure!(major >= 11, MachineFault::CompilerTooOld { compiler: name });
        Ok(Self { path, clang, major, name })
    }

    pub fn tool(&self) -> &'static str {
        if self.clang { "clang" } else { "g++" }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.arg(if self.clang { "-fno-caret-diagnostics" } else { "-fno-diagnostics-show-caret" });
        command
    }

    pub fn preprocess(&self) -> Command {
        let mut command = self.command();
        command.args(["-E", "-w", "-U_FORTIFY_SOURCE"]);
        if !self.clang {
            // Else a line that uses one of the headers' macros is cut into pieces.
            command.args(["-ftrack-macro-expansion=0", "-fno-working-directory"]);
        }
        command
    }

    /// Compiles one file, and names the files in its debug information from `folder`.
    pub fn compile(&self, folder: &Path) -> Command {
        let mut command = self.command();
        command
            .args(["-c", "-pipe"])
            .args(self.always())
            .arg(format!("-fdebug-prefix-map={}=.", folder.display()))
            .current_dir(folder);
        command
    }

    pub fn always(&self) -> impl Iterator<Item = &'static str> {
        ALWAYS.split_whitespace().chain((!self.clang).then_some("-fpermissive"))
    }

    pub fn flags(&self, flavour: Flavour) -> Vec<&'static str> {
        let (checks, coverage, always) = match self.clang {
            true => (CHECKED_CLANG, "-fsanitize-coverage=bb,no-prune,trace-pc -fno-sanitize=array-bounds", ""),
            false => (CHECKED_GCC, "-fsanitize-coverage=trace-pc -fno-sanitize=bounds-strict", ALWAYS_GCC),
        };
        let (groups, locals) = match flavour {
            Flavour::Optimised => ([OPTIMISED, always, "", "", ""], &[][..]),
            // The check of a direct index evaluates it twice, and the hooks see most overruns without it.
            Flavour::Counted | Flavour::Traced => {
                ([CHECKED, NO_RED_ZONE, always, checks, coverage], self.fill_locals(false))
            }
            Flavour::Trial => ([CHECKED, NO_RED_ZONE, always, checks, "-g0 -w"], self.fill_locals(false)),
            _ => ([CHECKED, NO_RED_ZONE, always, checks, ""], self.fill_locals(flavour == Flavour::ZeroedLocals)),
        };
        groups.into_iter().flat_map(str::split_whitespace).chain(locals.iter().copied()).collect()
    }

    /// Flags that fill unset local variables with zeros or with a pattern, if this compiler can.
    pub fn fill_locals(&self, zero: bool) -> &'static [&'static str] {
        match (self.clang, self.major, zero) {
            (false, ..12, _) => &[],
            (_, _, false) => &["-ftrivial-auto-var-init=pattern"],
            (true, ..16, true) => &[
                "-ftrivial-auto-var-init=zero",
                "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang",
            ],
            (_, _, true) => &["-ftrivial-auto-var-init=zero"],
        }
    }

    pub fn unset_local_warnings(&self) -> [&'static str; 3] {
        ["-O1", "-Wuninitialized", if self.clang { "-Wconditional-uninitialized" } else { "-Wmaybe-uninitialized" }]
    }
}
