//! An exercise as it is on disk: its manifest, and where its files are.

use crate::{
    STARTER, bugs::Bugs, data, invocation, read_sources, references::References, toml_file::TomlFile, validation,
};
use anyhow::{Context, Result, ensure};
use grader_model::{
    CPP_HOST, Case, Data, Exercise, Expected, Form, Goal, HOST, KERNEL, MAKEFILE, Recipe, Sources, is_source,
    manifest::{self, CaseEntry, Input, Manifest, Spanned},
    phrase,
    picture::Channels,
};
use grader_sys::{files, pattern};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

pub struct ExerciseFolder {
    pub name: String,
    pub manifest: Manifest,
    root: PathBuf,
}

impl ExerciseFolder {
    pub fn read(root: &Path, name: &str, hint_limit: Option<usize>) -> Result<Self> {
        let (manifest, file) = TomlFile::read(&root.join("exercises").join(name).join(manifest::FILE))?;
        let mut exercise = Self { name: name.into(), manifest, root: root.into() };
        validation::check(&exercise, &file, hint_limit != Some(0))?;
        let lists = exercise.manifest.stages.iter_mut().flat_map(|stage| stage.hints.all_mut());
        lists.for_each(|hints| hints.truncate(hint_limit.unwrap_or(usize::MAX)));
        Ok(exercise)
    }

    /// The name of the exercise's instructions in the chosen language, or else in English.
    pub fn readme(&self) -> String {
        let translated = format!("README.{}.md", grader_model::Language::chosen().code());
        if self.folder().join(&translated).exists() { translated } else { "README.md".into() }
    }

    /// What a report needs to know of the exercise.
    pub fn named_manifest(&self) -> Option<(&str, &Manifest)> {
        Some((&self.name, &self.manifest))
    }

    pub fn folder(&self) -> PathBuf {
        self.root.join("exercises").join(&self.name)
    }

    pub fn solution_folder(&self) -> PathBuf {
        self.root.join("solutions").join(&self.name)
    }

    pub fn references(&self) -> References<'_> {
        References { manifest: &self.manifest, folder: self.root.join("output_examples").join(&self.name) }
    }

    pub fn form(&self) -> Form {
        let has = |name: &str| self.folder().join(name).exists() || self.editable().any(|editable| editable == name);
        match self.manifest.program {
            Some(_) => Form::Program,
            None if !has(HOST) && has(CPP_HOST) => Form::CppHost,
            None => Form::RustHost,
        }
    }

    /// The files in the exercise's own folder.
    fn read_sources(&self) -> Result<Sources> {
        let sources = read_sources(&self.folder())?;
        let Some(entry) = self.manifest.program.clone() else { return Ok(sources) };
        let places = [self.folder().join(STARTER), self.solution_folder()];
        let kept =
            self.editable().flat_map(|name| places.iter().flat_map(move |place| files::read_text(&place.join(name))));
        let fixed = sources.iter().filter(|(name, _)| self.editable().all(|editable| editable != *name));
        let include = pattern(r"(?m)^\s*#\s*include\s*<([^>\n]+)>");
        let mut system_headers = BTreeSet::new();
        for text in kept.chain(fixed.map(|(_, text)| text.into())) {
            system_headers.extend(include.captures_iter(&text).map(|parts| parts[1].to_owned()));
        }
        // The exercise's own header is missing only if its include folder is.
        system_headers.retain(|header| !sources.iter().any(|(name, _)| Path::new(name).ends_with(header)));
        let has_editable_makefile = self.editable().any(|name| name == MAKEFILE);
        Ok(Sources { program: Some(Recipe { entry, has_editable_makefile, system_headers }), ..sources })
    }

    pub(crate) fn inputs(&self) -> PathBuf {
        self.root.join("inputs")
    }

    pub fn editable(&self) -> impl Iterator<Item = &str> {
        self.manifest.editable.iter().map(|name| name.get_ref().as_str())
    }

    /// The makefiles and headers that stand beside the exercises' folders, by name.
    pub fn shared_files(&self) -> Result<BTreeMap<String, String>> {
        let entries = self.root.join("exercises").read_dir()?.flatten().filter(|entry| entry.path().is_file());
        let named = entries.filter_map(|entry| Some((entry.file_name().into_string().ok()?, entry.path())));
        named.filter(|(name, _)| is_source(name)).map(|(name, path)| Ok((name, files::read_text(&path)?))).collect()
    }

    /// The files as the student has them now.
    pub fn sources(&self) -> Result<Sources> {
        let sources = self.read_sources()?;
        for name in self.editable().chain(self.form().host().into_iter().flat_map(|host| [KERNEL, host])) {
            let path = files::shown(&self.folder().join(name));
            ensure!(sources.get(name).is_some(), phrase!("exercise-missing-file", path));
        }
        Ok(sources)
    }

    /// The same, with the editable files solved.
    pub fn solution(&self) -> Result<Sources> {
        let folder = self.solution_folder();
        ensure!(folder.is_dir(), phrase!("exercise-no-solution", name = self.name));
        let mut sources = self.read_sources()?;
        for name in self.editable() {
            let path = folder.join(name);
            ensure!(path.is_file(), phrase!("exercise-missing-solved-file", path = files::shown(&path)));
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
            ensure!(self.solution_folder().is_dir(), phrase!("exercise-no-starter", path = files::shown(&kept)));
            return self.seeded(&Bugs::read(self)?, None);
        }
        let mut sources = self.read_sources()?;
        for name in self.editable() {
            sources.set(name, files::read_text(&kept.join(name))?);
        }
        Ok(sources)
    }

    /// The given parameters, with the defaults filled in.
    pub fn with_defaults(&self, given: &BTreeMap<String, f64>) -> BTreeMap<String, f64> {
        let defaults = self.manifest.parameters.iter().filter_map(|p| Some((p.name.get_ref().clone(), p.default?)));
        defaults.chain(given.clone()).collect()
    }

    pub fn load_input(&self, input: &Input) -> Result<Data> {
        match &input.file {
            Some(file) => data::read(&self.inputs().join(file), Channels::Exactly(input.content.channels())),
            None => input.generated().with_context(|| phrase!("input-without-source")),
        }
    }

    pub fn load_inputs(&self, inputs: &[Spanned<Input>]) -> Result<Vec<Data>> {
        inputs.iter().map(|input| self.load_input(input.get_ref())).collect()
    }

    /// A case with its inputs, and without its reference.
    pub fn load_question(&self, entry: &CaseEntry) -> Result<Case> {
        let (mut inputs, invocation) = (self.load_inputs(&entry.inputs)?, self.invocation(entry)?);
        inputs.extend(invocation::first_picture(&invocation));
        Ok(Case {
            name: entry.name().into(),
            inputs,
            parameters: self.with_defaults(&entry.parameters),
            invocation,
            expected: Vec::new(),
            checked: entry.is_checked(),
            budget: entry.budget,
            host_rules: entry.host,
            work_rules: entry.work,
            modelled_on: None,
        })
    }

    pub fn load_case(&self, entry: &CaseEntry) -> Result<Case> {
        let question = self.load_question(entry)?;
        Ok(Case { expected: self.load_expected(entry)?, ..question })
    }

    /// The whole exercise, with all of its data in memory.
    pub fn load(&self, goal: Goal) -> Result<Exercise> {
        let Manifest { cases, stages, require_debug_info, remarks_fail, .. } = &self.manifest;
        Ok(Exercise {
            cases: cases.iter().map(|entry| self.load_case(entry)).collect::<Result<_>>()?,
            stages: stages.clone(),
            require_debug_info: *require_debug_info,
            remarks_fail: *remarks_fail,
            ..self.with_one_case(goal, Case::default())
        })
    }

    /// The exercise's kernels and time limit, for one case that need not be in the manifest.
    pub fn with_one_case(&self, goal: Goal, case: Case) -> Exercise {
        Exercise {
            form: self.form(),
            sizes: self.manifest.sizes.clone(),
            kernels: self.manifest.kernels.clone(),
            ..Exercise::of_one_case(goal, case, self.manifest.time_limit)
        }
    }

    /// The input files of the cases and of the benches.
    pub fn input_files(&self) -> impl Iterator<Item = PathBuf> {
        let Manifest { cases, benches, .. } = &self.manifest;
        let inputs = cases.iter().flat_map(|case| &case.inputs).chain(benches.iter().flat_map(|bench| &bench.inputs));
        inputs.filter_map(|input| Some(self.inputs().join(input.get_ref().file.as_ref()?)))
    }

    pub fn reference_files(&self) -> Vec<PathBuf> {
        let stored = self.manifest.cases.iter().flat_map(|case| self.references().stored(case.name()));
        stored.map(|(_, path)| path).collect()
    }

    pub fn load_expected(&self, case: &CaseEntry) -> Result<Vec<Expected>> {
        let references = self.references();
        let (expected, folder) = (references.load(case.name(), case)?, files::shown(&references.folder));
        ensure!(!expected.is_empty(), phrase!("exercise-no-reference", case = case.name(), folder, name = self.name));
        Ok(expected)
    }
}
