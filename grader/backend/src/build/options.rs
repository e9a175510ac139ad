//! An nvcc command line, read as nvcc 13.0 reads it, with nvcc's words for what it refuses.

use grader_model::MachineFault;
use std::path::{Component, Path, PathBuf};

pub const TABLE: &str = include_str!("../../../cuda/nvcc-options.txt");
/// These also take a value with nothing in between, as in `-O3`.
const ATTACHED: [&str; 8] = ["-I", "-D", "-U", "-L", "-l", "-O", "-m", "-t"];
const SOURCES: [&str; 5] = ["cu", "cpp", "cc", "cxx", "c"];
const OTHER_INPUTS: [&str; 8] = ["o", "a", "so", "ptx", "cubin", "fatbin", "ii", "i"];
/// The architectures that nvcc 13.0 no longer lists.
const ONLY_IN_CUDA_12: [&str; 11] = ["50", "52", "53", "60", "61", "62", "70", "72", "101", "101a", "101f"];
/// What decides the kind and place of the result. The grader chooses those itself.
const TARGETING: [&str; 22] = [
    "--gpu-architecture",
    "--gpu-code",
    "--generate-code",
    "--output-file",
    "--output-directory",
    "--cubin",
    "--ptx",
    "--fatbin",
    "--compile",
    "--device-c",
    "--device-w",
    "--link",
    "--lib",
    "--shared",
    "--run",
    "--keep",
    "--keep-dir",
    "--generate-dependencies-with-compile",
    "--generate-nonsystem-dependencies-with-compile",
    "--dependency-output",
    "--generate-dependency-targets",
    "--dependency-target-name",
];

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// By their long names, in order.
    given: Vec<(&'static str, Option<String>)>,
    pub inputs: Vec<String>,
    /// Options that nvcc 13.0 does not have, when those are let through.
    pub unknown: Vec<String>,
}

struct Known {
    long: &'static str,
    /// Empty for a switch, `*` for any value, `#` for a number, else the allowed values.
    takes: &'static str,
}

fn known(name: &str) -> Option<Known> {
    TABLE.lines().find_map(|row| {
        let mut columns = row.split(' ');
        let (long, short) = (columns.next()?, columns.next()?);
        (name == long || name == short).then(|| Known { long, takes: columns.next().unwrap_or("") })
    })
}

/// The option that a word names, and the value that the same word carries.
fn split(word: &str) -> Option<(Known, Option<&str>)> {
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    let attached = || ATTACHED.iter().find_map(|name| Some((known(name)?, Some(word.strip_prefix(name)?))));
    known(name).map(|option| (option, value)).or_else(attached)
}

/// Whether the word is an option of nvcc's, and if so whether the next word is its value.
pub fn takes_next_word(word: &str) -> Option<bool> {
    split(word).map(|(option, value)| value.is_none() && !option.takes.is_empty())
}

pub fn is_source(file: &str) -> bool {
    Path::new(file).extension().is_some_and(|extension| SOURCES.iter().any(|known| extension == *known))
}

/// The path from the folder's parent, without `.` and without any `..` that stays inside.
pub(super) fn joined(folder: &Path, path: &str) -> String {
    let mut plain = PathBuf::new();
    for part in folder.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    if plain.as_os_str().is_empty() { ".".into() } else { plain.display().to_string() }
}

/// Whether CUDA 12 or CUDA 13 builds for it. A Makefile is written for its student's GPU and toolkit.
pub(super) fn is_architecture(name: &str) -> bool {
    let is_dropped = name
        .split_once('_')
        .is_some_and(|(kind, number)| ["sm", "compute", "lto"].contains(&kind) && ONLY_IN_CUDA_12.contains(&number));
    is_dropped || known("--gpu-architecture").is_some_and(|option| option.takes.split(',').any(|listed| listed == name))
}

fn check_value(option: &Known, value: &str) -> Result<(), String> {
    let allowed = |list: &str, value: &str| list.split(',').any(|allowed| allowed == value);
    let architecture = |value: &str| match is_architecture(value) {
        true => Ok(()),
        false => Err(format!("Unsupported gpu architecture '{value}'")),
    };
    let parts = || value.split([',', '[', ']', '"']).filter(|part| !part.is_empty());
    match (option.long, option.takes) {
        ("--gpu-architecture", _) => architecture(value),
        ("--gpu-code", _) => parts().try_for_each(architecture),
        ("--generate-code", _) if !value.contains("arch=") => {
            Err(format!("Option '--generate-code {value}', missing arch"))
        }
        ("--generate-code", _) if !value.contains("code=") => {
            Err(format!("Option '--generate-code {value}', missing code"))
        }
        ("--generate-code", _) => parts()
            .filter_map(|part| part.rsplit('=').next())
            .filter(|name| !name.is_empty())
            .try_for_each(architecture),
        (_, "#") if value.parse::<u32>().is_err() => Err(format!("'{value}': expected a number")),
        (_, "*" | "#") => Ok(()),
        (long, list) if !parts().all(|part| allowed(list, part)) => {
            Err(format!("Value '{value}' is not defined for option '{}'", &long[2..]))
        }
        _ => Ok(()),
    }
}

impl Options {
    /// With `strict`, whatever nvcc refuses is an error. Without it, an installed nvcc has already judged the words.
    pub fn parse(words: &[impl AsRef<str>], strict: bool) -> Result<Self, String> {
        let mut options = Self::default();
        let mut words = words.iter().map(AsRef::as_ref);
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                options.inputs.push(word.into());
                continue;
            }
            let Some((option, value)) = split(word) else {
                if strict {
                    return Err(format!("Unknown option '{word}'"));
                }
                options.unknown.push(word.into());
                continue;
            };
            let value = match (option.takes, value) {
                ("", None) => None,
                ("", Some(_)) => {
                    return Err(format!("no argument expected after '{}'", word.split('=').next().unwrap_or(word)));
                }
                (_, value) => Some(value.or_else(|| words.next()).ok_or(format!("argument expected after '{word}'"))?),
            };
            value.filter(|_| strict).map_or(Ok(()), |value| check_value(&option, value))?;
            options.given.push((option.long, value.map(String::from)));
        }
        if strict {
            options.check_together()?;
        }
        Ok(options)
    }

    fn check_together(&self) -> Result<(), String> {
        let architecture = self.values("--gpu-architecture").last();
        let cubin_for =
            |test: fn(&str) -> bool| self.has("--cubin") && !self.has("--gpu-code") && architecture.is_some_and(test);
        let other = |file: &str| file.rsplit_once('.').is_some_and(|(_, extension)| OTHER_INPUTS.contains(&extension));
        Err(if let Some(file) = self.inputs.iter().find(|file| !is_source(file) && !other(file) && !self.has("--x")) {
            format!("Don't know what to do with '{file}'")
        } else if self.inputs.is_empty() && !self.has("--version") && !self.has("--help") {
            "No input files specified; use option --help for more information".into()
        } else if self.has("--gpu-code") && architecture.is_none() {
            "-arch option not specified".into()
        } else if cubin_for(|name| name.starts_with("compute_")) {
            "Option '--cubin' is not allowed when compiling for a virtual compute architecture".into()
        } else if cubin_for(|name| name.starts_with("all")) {
            "Option '--cubin' is not allowed when compiling for multiple GPU code instances".into()
        } else if self.inputs.len() > 1
            && self.has("--output-file")
            && ["--cubin", "--ptx", "--compile"].iter().any(|name| self.has(name))
        {
            "A single input file is required for a non-link phase when an outputfile is specified".into()
        } else {
            return Ok(());
        })
    }

    /// How a kernel is built when no Makefile says otherwise.
    pub fn debug(input: &str) -> Self {
        Self {
            given: vec![("--debug", None), ("--device-debug", None)],
            inputs: vec![input.into()],
            unknown: Vec::new(),
        }
    }

    pub fn with_inputs(&self, inputs: &[&str]) -> Self {
        Self { inputs: inputs.iter().map(|input| input.to_string()).collect(), ..self.clone() }
    }

    /// The same with debug information for the host and for the device.
    pub fn debugged(&self) -> Self {
        let mut options = self.clone();
        options
            .given
            .retain(|(long, _)| !["--debug", "--device-debug", "--optimize", "--generate-line-info"].contains(long));
        options.given.extend(Self::debug("").given);
        options
    }

    /// Adds what another command line of the same build asks for, but not its inputs.
    pub fn merge(&mut self, other: &Self) {
        for option in &other.given {
            let option = match option {
                ("--device-c", _) => ("--relocatable-device-code", Some("true".into())),
                _ => option.clone(),
            };
            let takes_one_value = ["--std", "--x", "--machine", "--maxrregcount"].contains(&option.0);
            if !(self.given.contains(&option) || takes_one_value && self.has(option.0)) {
                self.given.push(option);
            }
        }
    }

    /// The same for a command line that was run in a folder inside the exercise's.
    pub fn run_in(mut self, folder: &Path) -> Self {
        self.move_paths(&["--include-path", "--system-include", "--library-path"], |path| joined(folder, path));
        self.inputs = self.inputs.iter().map(|input| joined(folder, input)).collect();
        self
    }

    fn move_paths(&mut self, options: &[&str], moved: impl Fn(&str) -> String) {
        for (_, value) in self.given.iter_mut().filter(|(long, _)| options.contains(long)) {
            *value = value.as_ref().map(|list| list.split(',').map(&moved).collect::<Vec<_>>().join(","));
        }
    }

    pub fn is_cuda(&self, input: &str) -> bool {
        input.ends_with(".cu") || self.values("--x").any(|language| language == "cu")
    }

    /// Whether it is asked for, or one of these texts uses it.
    pub fn uses_openmp(&self, mut texts: impl Iterator<Item = impl AsRef<str>>) -> bool {
        self.for_host_compiler().any(|word| word == "-fopenmp")
            || texts.any(|text| text.as_ref().contains("omp.h") || text.as_ref().contains("#pragma omp"))
    }

    /// The same build for timing: optimised, and with nothing that is for a debugger.
    pub fn optimised(&self) -> anyhow::Result<Self> {
        let added = super::nvcc::flags();
        anyhow::ensure!(
            !added.split(['\0', ' ']).any(|word| word == "-G" || word == "--device-debug"),
            MachineFault::DebugFlagInEnvironment
        );
        let is_kept = |(long, value): &&(&str, Option<String>)| match *long {
            "--debug" | "--device-debug" | "--optimize" | "--dopt" => false,
            "--ptxas-options" => !value
                .iter()
                .flat_map(|words| words.split([',', ' ']))
                .any(|word| word == "-g" || word.starts_with("-O")),
            _ => true,
        };
        let given = self.given.iter().filter(is_kept).cloned().chain([("--optimize", Some("3".into()))]);
        Ok(Self { given: given.collect(), ..self.clone() })
    }

    pub fn has(&self, long: &str) -> bool {
        self.given.iter().any(|option| option.0 == long)
    }

    pub fn values<'a>(&'a self, long: &'a str) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |option| option.0 == long).filter_map(|option| option.1.as_deref())
    }

    /// The values of an option that takes a list with commas.
    pub fn list<'a>(&'a self, long: &'a str) -> impl Iterator<Item = &'a str> {
        self.values(long).flat_map(|value| value.split(','))
    }

    /// Everything but the inputs and the choice of target, for a real nvcc.
    pub fn for_nvcc(&self) -> Vec<String> {
        let kept = self.given.iter().filter(|option| !TARGETING.contains(&option.0));
        kept.flat_map(|(long, value)| std::iter::once(long.to_string()).chain(value.clone()))
            .chain(self.unknown.iter().cloned())
            .collect()
    }

    /// The same for a build in a copy of the folder, where a path that leaves the folder must go through the real one.
    pub fn in_a_copy(&self) -> Self {
        let mut options = self.clone();
        let led = |path: &str| {
            let leaves = Path::new(path).is_relative() && Path::new(path).iter().any(|part| part == "..");
            if leaves { format!("../origin/{path}") } else { path.into() }
        };
        options.move_paths(&["--include-path", "--system-include", "--pre-include"], led);
        // The copy holds sources only.
        let in_origin = |path: &str| Path::new("../origin").join(path).display().to_string();
        options.move_paths(&["--library-path"], in_origin);
        options.inputs.iter_mut().filter(|input| !is_source(input)).for_each(|input| *input = in_origin(input));
        options
    }

    /// What [`Self::parse`] makes the same build from.
    pub fn words(&self) -> Vec<String> {
        [self.for_nvcc(), self.inputs.clone()].concat()
    }

    /// What changes the meaning of the code, for a C++ preprocessor.
    pub fn for_preprocessor(&self) -> Vec<String> {
        const SAME: [(&str, &str); 5] = [
            ("--define-macro", "-D"),
            ("--undefine-macro", "-U"),
            ("--include-path", "-I"),
            ("--system-include", "-isystem"),
            ("--pre-include", "-include"),
        ];
        // A real toolkit's headers would hide the CPU device's own.
        let toolkit = |folder: &&str| Path::new(folder).join("crt/host_config.h").exists();
        let translated = SAME.iter().flat_map(|(long, flag)| {
            self.list(long).filter(|value| !toolkit(value)).flat_map(|value| [flag.to_string(), value.into()])
        });
        let macros = self
            .for_host_compiler()
            .filter(|word| word.len() > 2 && ["-D", "-U", "-I"].iter().any(|flag| word.starts_with(flag)));
        translated.chain(macros.map(String::from)).collect()
    }

    pub fn for_host_compiler(&self) -> impl Iterator<Item = &str> {
        self.list("--compiler-options").flat_map(str::split_whitespace)
    }

    /// The options that show in a report's head.
    pub fn summary(&self) -> String {
        let shown = [("--debug", " -g"), ("--device-debug", " -G"), ("--generate-line-info", " -lineinfo")];
        shown.iter().filter(|(long, _)| self.has(long)).map(|option| option.1).collect()
    }
}
