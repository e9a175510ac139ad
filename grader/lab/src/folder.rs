//! An exercise as it is on disk: its manifest, and where its files are.

use crate::{STARTER, bugs::Bugs, data, read_sources, toml_file::TomlFile, validation};
use anyhow::{Context, Result, ensure};
use grader_model::{
    Case, Data, Exercise, Goal, HOST, KERNEL, Sources, is_source,
    manifest::{self, CaseEntry, Input, Manifest, Spanned},
    phrase,
};
use grader_sys::files;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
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
        exercise.manifest.stages.iter_mut().for_each(|stage| stage.hints.truncate(hint_limit.unwrap_or(usize::MAX)));
        Ok(exercise)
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

    pub fn references(&self) -> PathBuf {
        self.root.join("output_examples").join(&self.name)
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
        let sources = read_sources(&self.folder())?;
        for name in self.editable().chain([KERNEL, HOST]) {
            let path = files::shown(&self.folder().join(name));
            ensure!(sources.get(name).is_some(), phrase!("exercise-missing-file", path));
        }
        Ok(sources)
    }

    /// The same, with the editable files solved.
    pub fn solution(&self) -> Result<Sources> {
        let folder = self.solution_folder();
        ensure!(folder.is_dir(), phrase!("exercise-no-solution", name = self.name));
        let mut sources = read_sources(&self.folder())?;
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
        let mut sources = read_sources(&self.folder())?;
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
            Some(file) => data::read(&self.inputs().join(file), Some(input.content.channels())),
            None => input.generated().with_context(|| phrase!("input-without-source")),
        }
    }

    pub fn load_inputs(&self, inputs: &[Spanned<Input>]) -> Result<Vec<Data>> {
        inputs.iter().map(|input| self.load_input(input.get_ref())).collect()
    }

    /// A case with its inputs, and without its reference.
    pub fn load_question(&self, entry: &CaseEntry) -> Result<Case> {
        Ok(Case {
            name: entry.name().into(),
            inputs: self.load_inputs(&entry.inputs)?,
            parameters: self.with_defaults(&entry.parameters),
            expected: None,
            tolerance: entry.tolerance.unwrap_or(self.manifest.tolerance),
            checked: entry.is_checked(),
            budget: entry.budget,
            host_rules: entry.host,
            modelled_on: None,
        })
    }

    pub fn load_case(&self, entry: &CaseEntry) -> Result<Case> {
        let question = self.load_question(entry)?;
        Ok(Case { expected: Some(Arc::new(self.load_expected(entry)?)), ..question })
    }

    /// The whole exercise, with all of its data in memory.
    pub fn load(&self, goal: Goal) -> Result<Exercise> {
        let Manifest { cases, stages, kernels, time_limit, require_debug_info, remarks_fail, .. } = &self.manifest;
        Ok(Exercise {
            goal,
            cases: cases.iter().map(|entry| self.load_case(entry)).collect::<Result<_>>()?,
            stages: stages.clone(),
            kernels: kernels.clone(),
            time_limit: *time_limit,
            require_debug_info: *require_debug_info,
            remarks_fail: *remarks_fail,
        })
    }

    /// The exercise's kernels and time limit, for one case that need not be in the manifest.
    pub fn with_one_case(&self, goal: Goal, case: Case) -> Exercise {
        Exercise {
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

    pub fn reference_file(&self, case: &CaseEntry) -> Option<PathBuf> {
        ["png", "npy"]
            .iter()
            .map(|extension| self.references().join(format!("{}.{extension}", case.name())))
            .find(|path| path.exists())
    }

    pub fn load_expected(&self, case: &CaseEntry) -> Result<Data> {
        let path = self.reference_file(case).with_context(|| {
            let (folder, name) = (files::shown(&self.references()), &self.name);
            phrase!("exercise-no-reference", case = case.name(), folder, name)
        })?;
        data::read(&path, None)
    }
}
