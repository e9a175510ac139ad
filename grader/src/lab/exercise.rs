//! An exercise: its manifest, checked for sense, and where its files are.

use super::{
    STARTER, Sources,
    bugs::Bugs,
    input::Input,
    manifest::{self, Case, Manifest},
    toml_file::TomlFile,
};
use crate::{
    data::{Data, Tolerance},
    files, words,
};
use anyhow::{Context, Result, ensure};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Component, Path, PathBuf},
};
use toml::Spanned;

pub struct Exercise {
    pub name: String,
    pub manifest: Manifest,
    root: PathBuf,
}

/// Whether a relative path stays inside the folder that it starts from.
pub(super) fn stays_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Names become file names and command-line words.
pub fn is_plain_name(name: &str) -> bool {
    let plain = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
    name.starts_with(char::is_alphanumeric) && name.chars().all(plain) && name.len() <= 64
}

impl Exercise {
    pub fn read(root: &Path, name: &str, hint_limit: Option<usize>) -> Result<Self> {
        let (manifest, file) = TomlFile::read(&root.join("exercises").join(name).join(manifest::FILE))?;
        let mut exercise = Self { name: name.into(), manifest, root: root.into() };
        exercise.validate(&file, hint_limit == Some(0))?;
        exercise.manifest.stages.iter_mut().for_each(|stage| stage.hints.truncate(hint_limit.unwrap_or(usize::MAX)));
        Ok(exercise)
    }

    fn validate(&self, file: &TomlFile, without_hints: bool) -> Result<()> {
        let Manifest { editable, parameters, cases, stages, benches, time_limit, .. } = &self.manifest;
        ensure!(!cases.is_empty(), file.error(0..0, "add at least one [[case]]"));
        ensure!(
            (0.1..=3600.0).contains(time_limit),
            file.error(file.find("time_limit", 0), "`time_limit` must be from 0.1 to 3600 seconds")
        );
        distinct(file, "case", cases.iter().map(|case| &case.name))?;
        distinct(file, "bench", benches.iter().map(|bench| &bench.name))?;
        distinct(file, "stage", stages.iter().map(|stage| &stage.id))?;
        distinct(file, "parameter", parameters.iter().map(|parameter| &parameter.name))?;
        for name in editable {
            ensure!(
                stays_inside(name.get_ref()),
                file.error(name.span(), format!("`{name}` leaves the exercise's folder; name a file inside it"))
            );
            let places = [self.folder(), self.folder().join(STARTER), self.solution_folder()];
            ensure!(
                places.iter().any(|folder| folder.join(name.get_ref()).is_file()),
                file.error(
                    name.span(),
                    format!("`{name}` is missing; restore it, or {}", nearest_file(&self.folder(), name.get_ref()))
                )
            );
            ensure!(
                super::sources::is_source(name.get_ref()),
                file.error(
                    name.span(),
                    format!("`{name}` is no source file; name only CUDA, C++, Rust and make files")
                )
            );
        }
        let known_parameter = |name: &String, span| {
            let names = || parameters.iter().map(|parameter| parameter.name.get_ref().as_str());
            let unknown = || {
                file.error(span, format!("there is no [[parameter]] `{name}`; {}", words::suggestion(name, names())))
            };
            names().any(|known| known == name).then_some(()).ok_or_else(unknown)
        };
        for case in cases {
            let objection =
                case.budget.and_then(|budget| budget.objection()).or(case.host.and_then(|rules| rules.objection()));
            objection.map_or(Ok(()), |objection| Err(file.error(case.name.span(), objection)))?;
        }
        for bench in benches {
            ensure!(
                (1e-3..=1e6).contains(&bench.passes),
                file.error(bench.name.span(), "`passes` must be from 0.001 to 1,000,000")
            );
        }
        let timed = benches.iter().map(|bench| (&bench.name, &bench.inputs, &bench.parameters));
        for (run, inputs, given) in cases.iter().map(|case| (&case.name, &case.inputs, &case.parameters)).chain(timed) {
            let error = |message: String| file.error(run.span(), message);
            given.keys().try_for_each(|name| known_parameter(name, file.find(name, run.span().end)))?;
            let values = self.with_defaults(given);
            for parameter in parameters {
                let name = parameter.name.get_ref();
                let value = values
                    .get(name)
                    .ok_or_else(|| error(format!("give this case a value for `{name}`, which has no default")))?;
                parameter
                    .objection(*value)
                    .map_or(Ok(()), |wanted| Err(error(format!("`{name}` must be {wanted}"))))?;
            }
            for input in inputs {
                input.get_ref().objection().map_or(Ok(()), |objection| Err(file.error(input.span(), objection)))?;
                if let Some(name) = &input.get_ref().file {
                    ensure!(
                        stays_inside(name),
                        file.error(input.span(), format!("`{name}` leaves inputs/; put the file there"))
                    );
                    ensure!(self.inputs().join(name).is_file(), file.error(input.span(), self.missing_input(name)));
                }
            }
        }
        for stage in stages {
            ensure!(
                without_hints || !stage.hints.is_empty(),
                file.error(stage.id.span(), "give this stage at least one hint")
            );
            ensure!(
                (0.0..=1e6).contains(&stage.points),
                file.error(file.find("points", stage.id.span().end), "`points` must be from 0 to 1,000,000")
            );
            let Some(rule) = &stage.when else { continue };
            if let Some(name) =
                rule.get_ref().case.as_deref().filter(|name| !cases.iter().any(|case| case.name() == *name))
            {
                let suggestion = words::suggestion(name, cases.iter().map(Case::name));
                return Err(file.error(rule.span(), format!("there is no case `{name}`; {suggestion}")));
            }
            if let Some(name) = rule
                .get_ref()
                .file
                .as_deref()
                .filter(|name| !self.folder().join(name).exists() && self.editable().all(|known| known != *name))
            {
                return Err(file
                    .error(rule.span(), format!("there is no file `{name}`; {}", nearest_file(&self.folder(), name))));
            }
            rule.get_ref()
                .passing
                .iter()
                .flat_map(BTreeMap::keys)
                .try_for_each(|name| known_parameter(name, rule.span()))?;
        }
        Ok(())
    }

    fn missing_input(&self, name: &str) -> String {
        let suggestion = nearest_file(&self.inputs(), name);
        format!(
            "inputs/{name} is missing; restore it (`grader init` in a new folder writes the bundled ones), or {suggestion}"
        )
    }

    pub fn folder(&self) -> PathBuf {
        self.root.join("exercises").join(&self.name)
    }

    pub fn solution_folder(&self) -> PathBuf {
        self.root.join("solutions").join(&self.name)
    }

    pub fn references(&self) -> PathBuf {
        self.root.join("output_examples").join(&self.name)
    }

    fn inputs(&self) -> PathBuf {
        self.root.join("inputs")
    }

    pub fn editable(&self) -> impl Iterator<Item = &str> {
        self.manifest.editable.iter().map(|name| name.get_ref().as_str())
    }

    /// The makefiles and headers that stand beside the exercises' folders, by name.
    pub fn shared_files(&self) -> Result<BTreeMap<String, String>> {
        let entries = self.root.join("exercises").read_dir()?.flatten().filter(|entry| entry.path().is_file());
        let named = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
        named
            .filter(|(name, _)| super::sources::is_source(name))
            .map(|(name, path)| Ok((name, files::read_text(&path)?)))
            .collect()
    }

    /// The files as the student has them now.
    pub fn sources(&self) -> Result<Sources> {
        let sources = Sources::read(&self.folder())?;
        for name in self.editable().chain([super::KERNEL, super::HOST]) {
            let path = files::shown(&self.folder().join(name));
            ensure!(
                sources.get(name).is_some(),
                "{path} is missing; restore it, or get the starter back with `grader reset`"
            );
        }
        Ok(sources)
    }

    /// The same, with the editable files solved.
    pub fn solution(&self) -> Result<Sources> {
        let folder = self.solution_folder();
        ensure!(
            folder.is_dir(),
            "this lab has no solutions/{}; `grader init DIR --instructor` writes one that has the bundled solutions",
            self.name
        );
        let mut sources = Sources::read(&self.folder())?;
        for name in self.editable() {
            let path = folder.join(name);
            ensure!(
                path.is_file(),
                "{} is missing; put the solved version of each editable file there",
                files::shown(&path)
            );
            sources.set(name, files::read_text(&path)?);
        }
        Ok(sources)
    }

    /// The starter with this student's bugs, or with each stage's first. With no stages, the files as they are.
    pub fn seeded(&self, bugs: &Bugs, student: Option<&str>) -> Result<Sources> {
        if self.manifest.stages.is_empty() { self.sources() } else { Ok(bugs.seed(&bugs.choose(self, student))) }
    }

    /// Writes the editable files, and returns the folder that keeps those which it replaced.
    pub fn put(&self, lab: &super::Lab, sources: &Sources) -> Result<Option<PathBuf>> {
        lab.replace(
            &self.name,
            self.editable()
                .map(|name| (self.folder().join(name), sources.get(name).unwrap_or_default().as_bytes()))
                .collect(),
        )
    }

    /// The files as the student was given them.
    pub fn starter(&self) -> Result<Sources> {
        let kept = self.folder().join(STARTER);
        if !kept.is_dir() {
            ensure!(
                self.solution_folder().is_dir(),
                "{} is missing, so the starter is not known; copy it from the lab that you were given",
                files::shown(&kept)
            );
            return self.seeded(&Bugs::read(self)?, None);
        }
        let mut sources = Sources::read(&self.folder())?;
        for name in self.editable() {
            sources.set(name, files::read_text(&kept.join(name))?);
        }
        Ok(sources)
    }

    /// A case's parameters, with the defaults filled in.
    pub fn parameters(&self, case: &Case) -> BTreeMap<String, f64> {
        self.with_defaults(&case.parameters)
    }

    pub fn with_defaults(&self, given: &BTreeMap<String, f64>) -> BTreeMap<String, f64> {
        let defaults = self.manifest.parameters.iter().filter_map(|p| Some((p.name.get_ref().clone(), p.default?)));
        defaults.chain(given.clone()).collect()
    }

    pub fn tolerance(&self, case: &Case) -> Tolerance {
        case.tolerance.unwrap_or(self.manifest.tolerance)
    }

    pub fn load_inputs(&self, case: &Case) -> Result<Vec<Data>> {
        self.load(&case.inputs)
    }

    pub fn load(&self, inputs: &[Spanned<Input>]) -> Result<Vec<Data>> {
        inputs.iter().map(|input| input.get_ref().load(&self.inputs())).collect()
    }

    /// Those of the cases and of the benches.
    pub fn input_files(&self) -> impl Iterator<Item = PathBuf> {
        let Manifest { cases, benches, .. } = &self.manifest;
        let inputs = cases.iter().flat_map(|case| &case.inputs).chain(benches.iter().flat_map(|bench| &bench.inputs));
        inputs.filter_map(|input| Some(self.inputs().join(input.get_ref().file.as_ref()?)))
    }

    pub fn reference_file(&self, case: &Case) -> Option<PathBuf> {
        ["png", "npy"]
            .iter()
            .map(|extension| self.references().join(format!("{}.{extension}", case.name())))
            .find(|path| path.exists())
    }

    pub fn load_expected(&self, case: &Case) -> Result<Data> {
        let path = self.reference_file(case).with_context(|| {
            let (folder, name) = (files::shown(&self.references()), &self.name);
            format!(
                "{folder} has no reference for the case `{}`; restore it, or make it with `grader bless {name}`",
                case.name()
            )
        })?;
        Data::read(&path, None)
    }
}

fn nearest_file(folder: &Path, name: &str) -> String {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut present: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect();
    present.sort();
    words::suggestion(name, present.iter().map(String::as_str))
}

fn distinct<'a>(file: &TomlFile, what: &str, names: impl Iterator<Item = &'a Spanned<String>>) -> Result<()> {
    let mut seen = BTreeSet::new();
    for name in names {
        ensure!(
            is_plain_name(name.get_ref()),
            file.error(name.span(), format!("`{name}` cannot name a {what}; use up to 64 letters, digits, - and _"))
        );
        ensure!(
            seen.insert(name.get_ref()),
            file.error(name.span(), format!("there is already a {what} `{name}`; rename one of the two"))
        );
    }
    Ok(())
}
