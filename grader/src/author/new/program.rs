//! Drafts a whole program's exercise: how it is built, its first case, and what its outputs are.

use super::{Draft, Request, outputs};
use crate::{
    author::{code, quoted, quoted_list},
    check,
};
use anyhow::{Context, Result, anyhow, bail, ensure};
use grader_backend::{Backends, Subject, options};
use grader_lab::{
    invocation::{files_under, paths_in},
    stays_inside,
};
use grader_model::{Failure, Finding, Kind, MAKEFILE, Run, Sources, Stop, Verdict, finding::Misuse, printable};
use grader_report::{FindingReport, text};
use grader_sys::{files, pattern};
use std::{
    collections::BTreeSet,
    io::{IsTerminal, Read},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// A header, and the library that it belongs to.
const LIBRARIES: [(&str, &str); 8] = [
    ("png.h", "png"),
    ("jpeglib.h", "jpeg"),
    ("zlib.h", "z"),
    ("tiffio.h", "tiff"),
    ("cublas_v2.h", "cublas"),
    ("cufft.h", "cufft"),
    ("curand.h", "curand"),
    ("cusparse.h", "cusparse"),
];
/// Files that are for people, and that no program reads.
const DOCUMENTS: &str =
    r"(?i)(?:^|/)(?:readme|licen[cs]e|copying|cmakelists)[^/]*$|\.(?:md|pdf|docx?|html|tex|ipynb|sh|py|a|so)$";
/// A case may take this many times as long as the solution did under the checkers, and at least this many seconds.
const PATIENCE: f64 = 5.0;
const LEAST_TIME_LIMIT: f64 = 10.0;
/// A program that seeds its random numbers with the time gives the same ones for this long.
const ONE_TICK: Duration = Duration::from_millis(1100);
const RUNS: usize = 3;
const PRINTED_LINES_SHOWN: usize = 3;
const STDIN_FILE: &str = "stdin.txt";

/// What goes into the manifest.
#[derive(Default)]
struct Settings {
    sources: Vec<String>,
    flags: Vec<String>,
    /// For every case.
    files: BTreeSet<String>,
    arguments: Vec<String>,
    stdin: Option<String>,
    /// Those that the case both reads and writes.
    changed_in_place: Vec<String>,
    needs_only_a_launch: bool,
    time_limit: f64,
    /// The tables of the outputs.
    outputs: String,
}

impl Settings {
    fn written(&self) -> String {
        let list = |key: &str, words: &[String]| {
            if words.is_empty() { String::new() } else { format!("{key} = {}\n", quoted_list(words)) }
        };
        let files: Vec<_> = self.files.iter().cloned().collect();
        [
            format!("time_limit = {}\n\n[program]\n", self.time_limit),
            list("sources", &self.sources),
            list("flags", &self.flags),
            list("files", &files),
            self.outputs.clone(),
            "\n[[case]]\nname = \"first\"\n".into(),
            list("arguments", &self.arguments),
            self.stdin.iter().map(|name| format!("stdin = {}\n", quoted(name))).collect(),
            list("files", &self.changed_in_place),
            if self.needs_only_a_launch { "needs = \"launch\"\n".into() } else { String::new() },
        ]
        .concat()
    }
}

struct Program<'a, 'b> {
    draft: &'a mut Draft<'b>,
    settings: Settings,
}

pub fn draft(draft: &mut Draft, request: &Request) -> Result<()> {
    let settings = Settings { flags: request.flags.into(), time_limit: request.time_limit, ..Settings::default() };
    let mut program = Program { draft, settings };
    program.draft.write_sources()?;
    for (name, path) in &program.draft.given.others {
        copy(path, &program.draft.path(name))?;
    }
    program.take_case(request)?;
    program.find_build()?;
    let runs = program.observe()?;
    program.settings.outputs = outputs::tables(program.draft, &runs)?;
    program.write()?;
    program.draft.bless()?;
    program.check_solution()?;

    let (draft, readme) = (program.draft, "README.md");
    draft.created.remarks.push(text!("new-no-generator"));
    if !draft.path(readme).exists() {
        let files: Vec<_> = draft.given.differing().map(|name| format!("`{name}`")).collect();
        files::write(&draft.path(readme), text!("new-readme-of-program", name = draft.name, files) + "\n")?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    ensure!(
        from.metadata()?.len() <= grader_lab::invocation::MOST_INPUT_BYTES,
        text!("new-file-too-large", path = files::shown(from))
    );
    files::write(to, files::read(from)?)
}

impl Program<'_, '_> {
    fn write(&mut self) -> Result<()> {
        self.draft.write_head(self.draft.name, &self.settings.written())
    }

    fn solution(&self) -> Result<Sources> {
        self.draft.lab.exercise(self.draft.name)?.solution()
    }

    /// The path in the exercise of something that an argument names, which is copied there if need be.
    fn take_input(&self, written: &str) -> Result<Option<String>> {
        let folders = || self.draft.given.folders.iter();
        let places = [PathBuf::from(written)].into_iter().chain(folders().map(|folder| folder.join(written)));
        // A folder that holds the lab or is part of it, such as `.`, stands for the case's own.
        let is_of_the_lab = |path: PathBuf| {
            self.draft.lab.root.starts_with(&path)
                || path.parent() == Some(&self.draft.lab.root) && path.ends_with("exercises")
        };
        let is_input = |path: &PathBuf| {
            path.is_file()
                || path.is_dir() && ![".", "./", ""].contains(&written) && !path.canonicalize().is_ok_and(is_of_the_lab)
        };
        let Some(found) = places.into_iter().find(is_input) else { return Ok(None) };
        let whole = found.canonicalize()?;
        let within = folders()
            .find_map(|folder| Some(whole.strip_prefix(folder.join(".").canonicalize().ok()?).ok()?.to_owned()));
        let as_written =
            Some(PathBuf::from(written.trim_start_matches("./"))).filter(|path| stays_inside(&path.to_string_lossy()));
        let last_part = PathBuf::from(whole.file_name().unwrap_or_default());
        let mut names =
            within.filter(|name| name.file_name().is_some()).into_iter().chain(as_written).chain([last_part]);
        let is_free = |name: &PathBuf| {
            let path = self.draft.path(&name.to_string_lossy());
            !path.is_file() || files::read(&path).ok() == files::read(&whole).ok()
        };
        let name = names
            .find(is_free)
            .with_context(|| text!("new-inputs-clash", path = written))?
            .to_string_lossy()
            .into_owned();
        if whole.is_dir() {
            std::fs::create_dir_all(self.draft.path(&name))?;
            files_under(&whole, "")
                .iter()
                .try_for_each(|file| copy(&whole.join(file), &self.draft.path(&name).join(file)))?;
            return Ok(Some(name + "/"));
        }
        copy(&whole, &self.draft.path(&name)).and(Ok(Some(name)))
    }

    /// An argument with each of its paths leading into the case's folder.
    fn take_argument(&self, argument: &str, inputs: &mut Vec<String>) -> Result<String> {
        let mut taken = argument.to_owned();
        for written in paths_in(argument) {
            let leaves = |path: &&str| (path.starts_with('/') || path.starts_with("../")) && !path.starts_with("/dev/");
            let output = Some(written).filter(leaves).filter(|path| Path::new(path).parent().is_some_and(Path::is_dir));
            let input = if written.starts_with("/dev/") { None } else { self.take_input(written)? };
            inputs.extend(input.clone());
            let input = input.map(|name| if written.ends_with('/') { name } else { name.trim_end_matches('/').into() });
            if let Some(name) =
                input.or(output.and_then(|path| Some(Path::new(path).file_name()?.to_string_lossy().into())))
            {
                taken = taken.replacen(written, &name, 1);
                if written == argument {
                    break;
                }
            }
        }
        Ok(taken)
    }

    fn take_case(&mut self, request: &Request) -> Result<()> {
        let mut inputs = Vec::new();
        self.settings.arguments = request
            .arguments
            .iter()
            .map(|argument| self.take_argument(argument, &mut inputs))
            .collect::<Result<_>>()?;
        self.settings.stdin = match request.stdin {
            Some(path) => {
                let taken = self.take_input(&path.to_string_lossy())?.filter(|name| !name.ends_with('/'));
                Some(taken.with_context(|| text!("new-missing", path = path.display().to_string()))?)
            }
            None => self.take_own_input()?,
        };
        inputs.extend(self.settings.stdin.clone());
        let (documents, code) = (pattern(DOCUMENTS), self.draft.given.solved.values().cloned().collect::<String>());
        let is_named =
            |name: &String| inputs.iter().any(|input| name == input || input.ends_with('/') && name.starts_with(input));
        // A folder of data for other cases is of use only if the code names it.
        let may_be_read = |name: &String| match name.split_once('/') {
            Some((top, _)) => code.contains(&format!("\"{top}")) || code.contains(&format!("\"./{top}")),
            None => true,
        };
        let data = self
            .draft
            .given
            .others
            .keys()
            .filter(|name| !documents.is_match(name) && !is_named(name) && may_be_read(name));
        self.settings.files = data.map(|name| name.split_inclusive('/').next().unwrap_or(name).into()).collect();
        // The program may count on a folder for its outputs.
        let in_quotes = pattern(r#""(?:\./)?([\w-]+)/"#);
        let named = in_quotes.captures_iter(&code).map(|parts| format!("{}/", &parts[1]));
        let is_empty_folder =
            |name: &String| self.draft.given.folders[0].join(name).is_dir() && !self.draft.path(name).exists();
        self.settings.files.extend(
            named
                .filter(is_empty_folder)
                .chain(inputs.iter().filter(|name| name.ends_with('/')).cloned())
                .collect::<Vec<_>>(),
        );
        Ok(())
    }

    /// What is redirected into the grader is for the program, if that reads its standard input.
    fn take_own_input(&self) -> Result<Option<String>> {
        let sources = Sources { files: self.draft.given.solved.clone(), ..Sources::default() };
        if std::io::stdin().is_terminal()
            || !check::reads_standard_input(&sources)
            || !grader_sys::process::has_input_ready()
        {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        std::io::stdin().take(grader_lab::invocation::MOST_INPUT_BYTES).read_to_end(&mut bytes)?;
        (!bytes.is_empty())
            .then(|| files::write(&self.draft.path(STDIN_FILE), bytes).map(|()| STDIN_FILE.into()))
            .transpose()
    }

    fn find_build(&mut self) -> Result<()> {
        let mut objection = None;
        if self.draft.given.solved.contains_key(MAKEFILE) {
            self.write()?;
            match grader_backend::recipe(&self.draft.machine.cache, &self.solution()?)? {
                Ok(options) => {
                    self.draft.guess(text!("new-built-by-make", files = options.inputs));
                    return Ok(());
                }
                Err(refusal) => objection = Some(grader_report::say(&refusal)),
            }
        }
        self.list_sources()?;
        let Settings { sources, flags, .. } = &self.settings;
        let words = [&sources[..], flags].concat().join(" ");
        self.draft.guess(text!("new-built-from", words, objection));
        self.write()
    }

    fn list_sources(&mut self) -> Result<()> {
        let (solved, code) = (&self.draft.given.solved, self.draft.given.code());
        let include = pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)"#);
        let includes = solved.iter().flat_map(|(user, text)| {
            include.captures_iter(text).map(move |parts| (user, parts[1] == *"\"", parts[2].to_owned()))
        });
        let (mut included, mut flags) = (BTreeSet::new(), Vec::new());
        for (user, is_quoted, header) in includes {
            let is_beside = is_quoted && self.draft.path(user).with_file_name(&header).is_file();
            let own = solved.keys().find(|name| Path::new(name).ends_with(header.trim_start_matches(['.', '/'])));
            included.extend(own);
            let folder = own.filter(|_| !is_beside).and_then(|name| name.strip_suffix(&header)?.strip_suffix('/'));
            flags.extend(folder.map(|folder| format!("-I{folder}")));
            flags.extend(
                LIBRARIES.iter().find(|known| known.0 == header && own.is_none()).map(|known| format!("-l{}", known.1)),
            );
        }
        let sources: Vec<_> =
            solved.keys().filter(|name| options::is_source(name) && !included.contains(name)).cloned().collect();
        let with_main: Vec<_> = sources.iter().filter(|name| code::has_main(&solved[*name])).collect();
        ensure!(with_main.len() < 2, text!("new-several-mains", files = with_main));
        let declares_device_code =
            pattern(r"extern\s+(?:__device__|__constant__)|__device__[^;{}=()]*\([^;{}]*\)\s*;").is_match(&code);
        flags.extend(
            (declares_device_code && sources.iter().filter(|name| name.ends_with(".cu")).count() > 1)
                .then(|| "-rdc=true".into()),
        );
        for flag in flags {
            if !self.settings.flags.contains(&flag) {
                self.settings.flags.push(flag);
            }
        }
        self.settings.sources = sources;
        Ok(())
    }

    fn run(&mut self) -> Result<Verdict> {
        self.write()?;
        let (exercise, solution) = (self.draft.lab.exercise(self.draft.name)?, self.solution()?);
        let case = exercise.load_question(&exercise.manifest.cases[0])?;
        check::output(&Backends::new(self.draft.machine, Subject::Exercise(&solution)), &exercise, &case)
    }

    fn clean_run(&mut self) -> Result<Run> {
        let verdict = self.run()?;
        verdict.clean_run().cloned().ok_or_else(|| self.refusal(&verdict))
    }

    /// The error for a solution that fails.
    fn refusal(&self, verdict: &Verdict) -> anyhow::Error {
        let Some(first) = verdict.findings.first() else { return anyhow!(text!("new-no-output")) };
        let report = FindingReport::new(first, &|_| None);
        let streams = verdict.runs.first().and_then(|run| run.streams.clone()).unwrap_or_default();
        let printed = printable(&format!("{}{}{}", verdict.printed, streams.stdout, streams.stderr));
        let lines: Vec<_> = printed.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = lines[lines.len().saturating_sub(PRINTED_LINES_SHOWN)..]
            .iter()
            .map(|line| line.chars().take(200).collect());
        let last = Some(last.collect::<Vec<String>>().join(" / ")).filter(|text| !text.is_empty());
        let lacks_input =
            self.settings.stdin.is_none() && self.solution().is_ok_and(|it| check::reads_standard_input(&it));
        let has_exited =
            matches!(verdict.runs.first().and_then(|run| run.stop.as_ref()), Some(Stop::Student(Failure::Exited(_))));
        let remedy = match first.kind() {
            Kind::CompileError => "build",
            _ if lacks_input && first.thread.is_none() => "stdin",
            Kind::Timeout => "time",
            _ if has_exited || matches!(first.finding, Finding::HostMisuse(Misuse::NoLaunch)) => "arguments",
            _ => "mend",
        };
        anyhow!(text!("new-program-fails", finding = report.summary(), printed = last, remedy))
    }

    /// Some runs of the solution, which are more than a second apart if it may use the time as a seed.
    fn observe(&mut self) -> Result<Vec<Run>> {
        let mut runs = vec![self.clean_run()?];
        let first_ended = Instant::now();
        self.separate_outputs_from_inputs(&runs[0])?;
        while runs.len() < RUNS {
            if pattern(r"\btime\s*\(|\bsystem_clock\b").is_match(&self.draft.given.code()) {
                std::thread::sleep(ONE_TICK.saturating_sub(first_ended.elapsed()));
            }
            runs.push(self.clean_run()?);
        }
        let exercise = self.draft.lab.exercise(self.draft.name)?;
        let inputs: Vec<_> =
            exercise.load_question(&exercise.manifest.cases[0])?.invocation.files.into_keys().collect();
        let shown: Vec<_> = inputs.iter().take(6).collect();
        let (arguments, stdin) = (self.settings.arguments.join(" "), self.settings.stdin.clone());
        let arguments = Some(arguments).filter(|words| !words.is_empty());
        self.draft.guess(text!(
            "new-case",
            arguments,
            stdin,
            count = inputs.len(),
            inputs = shown,
            more = inputs.len() - shown.len()
        ));
        Ok(runs)
    }

    /// A file that was there and is written is either left from an earlier run by hand, or changed in place.
    fn separate_outputs_from_inputs(&mut self, first: &Run) -> Result<()> {
        for name in first.named.keys().filter(|name| self.draft.path(name).is_file()).collect::<Vec<_>>() {
            self.settings.files.remove(name);
            let path = self.draft.path(name);
            let contents = files::read(&path)?;
            std::fs::remove_file(&path)?;
            let without = self.run()?;
            let is_left_over = without.clean_run().and_then(|run| run.named.get(name)).is_some_and(|new| {
                *new == first.named[name]
                    || grader_model::text::is_text(&new.bytes) && new.bytes.len().abs_diff(contents.len()) < 16
            });
            if !is_left_over {
                files::write(&path, contents)?;
                self.settings.changed_in_place.push(name.clone());
            }
        }
        Ok(())
    }

    /// The first check tells how long a case takes, and whether the outputs depend on the kernels.
    fn check_solution(&mut self) -> Result<()> {
        let (exercise, solution) = (self.draft.lab.exercise(self.draft.name)?, self.solution()?);
        let backends = Backends::new(self.draft.machine, Subject::Exercise(&solution));
        backends.build()?;
        let started = Instant::now();
        let verdict = check::verdict(&backends, &exercise.load(grader_model::Goal::Check { every_case: false })?)?;
        let seconds = started.elapsed().as_secs_f64();
        let is_idle = |found: &grader_model::Located| {
            matches!(found.finding, Finding::HostMisuse(Misuse::RightWithoutKernel { .. }))
        };
        if verdict.findings.first().is_some_and(is_idle) {
            self.settings.needs_only_a_launch = true;
            self.draft.created.remarks.push(text!("new-outputs-ignore-kernels"));
        } else if !verdict.passed() {
            bail!(self.refusal(&verdict));
        }
        self.settings.time_limit = (PATIENCE * seconds).ceil().clamp(LEAST_TIME_LIMIT, 3600.0);
        self.write()
    }
}
