//! Which files an exercise is built from, and with which options.

use super::{
    Built, Nvcc, Options, accepted,
    copy::Copied,
    make::{self, COMPILERS, Call},
    options::{is_source, joined},
};
use crate::cache::Cache;
use anyhow::Result;
use grader_model::{MAKEFILE, Recipe, RefusalCause, Sources, phrase};
use grader_sys::{files, pattern};
use std::path::Path;
use walkdir::WalkDir;

/// Where nvcc is installed, it judges the options of a Makefile that the student may edit.
pub fn of(cache: &Cache, sources: &Sources, nvcc: Option<&Nvcc>) -> Built<Options> {
    let Some(recipe) = &sources.program else { return make::recipe(cache, sources, nvcc) };
    let words = [&recipe.entry.sources[..], &for_nvcc(&recipe.entry.flags)].concat();
    let listed = Options::parse(&words, false).map_err(|message| phrase!("program-bad-flags", message))?;
    anyhow::ensure!(listed.unknown.is_empty(), phrase!("program-unknown-flags", flags = listed.unknown.join(" ")));
    let listed = listed.run_in(Path::new(""));
    let Some(makefile) = sources.get(MAKEFILE).filter(|_| recipe.entry.sources.is_empty()) else {
        return Ok(Ok(listed.debugged()));
    };
    let mut options = accepted!(of_makefile(cache, sources, recipe, makefile, nvcc)?);
    options.merge(&listed);
    Ok(Ok(options))
}

/// People give nvcc the C++ compiler's flag for OpenMP.
fn for_nvcc(flags: &[String]) -> Vec<String> {
    flags.iter().map(|flag| if flag == "-fopenmp" { "-Xcompiler=-fopenmp".into() } else { flag.clone() }).collect()
}

fn of_makefile(
    cache: &Cache,
    sources: &Sources,
    recipe: &Recipe,
    makefile: &str,
    nvcc: Option<&Nvcc>,
) -> Built<Options> {
    let copy = copy_for_make(sources)?;
    let calls = make::record(cache, sources, &copy, &Vec::from_iter(recipe.entry.target.as_deref()))?;
    let mut steps = Vec::new();
    for call in accepted!(calls.map_err(|refusal| make::placed_in(makefile, refusal))) {
        let options = match call.tool.as_str() {
            "nvcc" if recipe.has_editable_makefile => accepted!(call.judged(&copy, makefile, nvcc)?),
            // A course's Makefile may be older than this toolkit, and the student cannot mend it.
            "nvcc" => Options::parse(&call.words, false).unwrap_or_default(),
            _ => of_host_compiler(&call),
        };
        let output = options.values("--output-file").last().map(|output| joined(&call.folder, output));
        steps.push(Step { options: options.run_in(&call.folder), output });
    }
    let (mut options, steps) = (Options::default(), of_one_program(steps));
    for step in &steps {
        options.merge(&step.options);
        let is_given = |input: &&String| is_source(input) || is_ready_made(input, &steps, sources);
        let new: Vec<_> =
            step.options.inputs.iter().filter(is_given).filter(|it| !options.inputs.contains(it)).cloned().collect();
        options.inputs.extend(new);
    }
    let has_a_source = options.inputs.iter().any(|input| is_source(input));
    Ok(if has_a_source { Ok(options) } else { Err(make::idle(makefile, RefusalCause::CompilesNothing)) })
}

/// A copy in which every compiler has its plain name, and in which the exercise's other files are there but empty.
fn copy_for_make(sources: &Sources) -> Result<Copied> {
    let names = COMPILERS.map(|name| name.replace('+', r"\+")).join("|");
    let by_path = pattern(&format!(r#"(?m)(^|[\s="@])(?:[^\s="@]*/)?({names})(?:-[\d.]+)?([\s"]|$)"#));
    let mut plain = sources.clone();
    for (_, text) in plain.files.iter_mut().filter(|(name, _)| *name == MAKEFILE || name.ends_with(".mk")) {
        *text = by_path.replace_all(text, "$1$2$3").into();
    }
    let copy = Copied::of(&plain)?;
    for entry in WalkDir::new(&sources.origin).max_depth(4).into_iter().flatten() {
        let path = copy.join(entry.path().strip_prefix(&sources.origin)?);
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(path)?;
        } else if !path.exists() {
            // A makefile that another includes may have any name.
            let is_small = entry.metadata().is_ok_and(|file| file.is_file() && file.len() < 1 << 16);
            std::fs::write(path, if is_small { files::read(entry.path())? } else { Vec::new() })?;
        }
    }
    Ok(copy)
}

/// What nvcc also takes of the options of g++ or clang.
fn of_host_compiler(call: &Call) -> Options {
    let (mut words, mut kept) = (call.words.iter().map(String::as_str), Vec::new());
    while let Some(word) = words.next() {
        match word {
            "-I" | "-D" | "-U" | "-L" | "-l" | "-o" | "-include" | "-isystem" => {
                kept.extend([word].into_iter().chain(words.next()))
            }
            "-MF" | "-MT" | "-MQ" | "-x" | "-Xlinker" => _ = words.next(),
            "-M" | "-MM" | "-E" => return Options::default(),
            "-fopenmp" => kept.push("-Xcompiler=-fopenmp"),
            "-c" | "-std=c++20" => kept.push(word),
            _ if !word.starts_with('-') || ["-I", "-D", "-U", "-L", "-l"].iter().any(|flag| word.starts_with(flag)) => {
                kept.push(word)
            }
            _ => {}
        }
    }
    Options::parse(&kept, false).unwrap_or_default()
}

struct Step {
    options: Options,
    output: Option<String>,
}

impl Step {
    fn links(&self) -> bool {
        let stops = [
            "--compile",
            "--device-c",
            "--device-link",
            "--lib",
            "--shared",
            "--cubin",
            "--ptx",
            "--generate-dependencies",
        ];
        !self.options.inputs.is_empty() && !stops.iter().any(|option| self.options.has(option))
    }

    fn makes(&self, object: &str) -> bool {
        let stem = |path: &str| Path::new(path).file_stem().map(ToOwned::to_owned);
        match &self.output {
            Some(output) => output == object,
            None => !self.links() && self.options.inputs.iter().any(|input| stem(input) == stem(object)),
        }
    }
}

/// Where a Makefile links several programs, the steps of the first.
fn of_one_program(mut steps: Vec<Step>) -> Vec<Step> {
    if steps.iter().filter(|step| step.links()).count() < 2 {
        return steps;
    }
    let link = steps.remove(steps.iter().position(Step::links).unwrap_or(0));
    steps.retain(|step| !step.links() && link.options.inputs.iter().any(|object| step.makes(object)));
    steps.into_iter().chain([link]).collect()
}

/// Whether the exercise brings this object or archive, and no step makes it.
fn is_ready_made(input: &str, steps: &[Step], sources: &Sources) -> bool {
    sources.origin.join(input).is_file() && !steps.iter().any(|step| step.makes(input))
}
