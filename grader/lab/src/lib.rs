//! What is on disk: the course, its exercises, their inputs and bugs, a student's progress, and saved evidence.
//!
//! This crate starts no process and judges nothing. Its errors name the file, and the line if there is one.

#![forbid(unsafe_code)]

pub mod bugs;
mod course;
pub mod data;
pub mod evidence;
pub mod extras;
mod folder;
pub mod history;
pub mod invocation;
pub mod progress;
pub mod references;
pub mod seeded;
mod sources;
mod suggestion;
mod toml_file;
pub mod update;
mod validation;

pub use course::{Course, HostLanguage, LateRule, SlurmSettings};
pub use folder::ExerciseFolder;
pub use sources::{MAX_SOURCE_BYTES, read_sources};
pub use suggestion::{is_near, suggestion};
pub use validation::{accepted_values, is_plain_name, stays_inside};

use anyhow::{Context, Result, bail, ensure};
use grader_model::{Phrase, manifest, phrase};
use grader_sys::files;
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The folder in an exercise that keeps the editable files as the student was given them.
pub const STARTER: &str = ".starter";
const SETTINGS: [(&str, &[u8]); 2] = [
    (".gitignore", b".grader/\n*.cubin\n"),
    (".vscode/settings.json", b"{ \"rust-analyzer.linkedProjects\": [\".grader/hosts/Cargo.toml\"] }\n"),
];
const SETTINGS_FOR_CPP: [(&str, &[u8]); 2] = [
    SETTINGS[0],
    (".vscode/settings.json", b"{ \"C_Cpp.default.includePath\": [\"${workspaceFolder}/.grader/include\"] }\n"),
];

/// What a new lab has beside its course.
pub fn settings(has_rust: bool) -> [(&'static str, &'static [u8]); 2] {
    if has_rust { SETTINGS } else { SETTINGS_FOR_CPP }
}

pub struct Lab {
    pub root: PathBuf,
    pub course: Course,
    /// Tells the user of something that was mended without asking.
    warn: fn(&Phrase),
}

impl Lab {
    /// The nearest folder at or above the current one that holds `exercises/`.
    pub fn nearest() -> Option<PathBuf> {
        std::env::current_dir().ok()?.ancestors().find(|folder| folder.join("exercises").is_dir()).map(Path::to_owned)
    }

    pub fn open(chosen: Option<&Path>) -> Result<Self> {
        let root = match chosen {
            Some(folder) => {
                let name = folder.display().to_string();
                ensure!(folder.join("exercises").is_dir(), phrase!("lab-not-a-lab", name));
                folder.canonicalize()?
            }
            None => Self::nearest().with_context(|| phrase!("lab-outside"))?,
        };
        Ok(Self { course: Course::read(&root)?, root, warn: |_| () })
    }

    pub fn warning_with(self, warn: fn(&Phrase)) -> Self {
        Self { warn, ..self }
    }

    /// The grader's own folder, which git ignores.
    pub fn private(&self) -> PathBuf {
        self.root.join(".grader")
    }

    /// Leaves a link to this program, for an exercise's Makefile to find when it is not on `PATH`.
    pub fn link_grader(&self) {
        let link = self.private().join("grader");
        if let Ok(program) = std::env::current_exe()
            && link.read_link().ok().as_ref() != Some(&program)
        {
            let _ = fs::create_dir_all(self.private());
            let _ = fs::remove_file(&link);
            let _ = std::os::unix::fs::symlink(program, link);
        }
    }

    /// Copies those of the files that exist into a new folder, and returns it if there were any.
    pub fn back_up<'a>(&self, label: &str, paths: impl Iterator<Item = &'a Path>) -> Result<Option<PathBuf>> {
        let (folder, mut any) = (files::unused(&self.private().join("backups").join(label)), false);
        for path in paths.filter(|path| path.is_file()) {
            files::write(&folder.join(path.strip_prefix(&self.root)?), files::read(path)?)?;
            any = true;
        }
        Ok(any.then_some(folder))
    }

    /// Writes the files that differ, after backing them up.
    pub fn replace(&self, label: &str, mut contents: Vec<(PathBuf, &[u8])>) -> Result<Option<PathBuf>> {
        contents.retain(|(path, new)| fs::read(path).ok().as_deref() != Some(new));
        let backup = self.back_up(label, contents.iter().map(|(path, _)| path.as_path()))?;
        contents.iter().try_for_each(|(path, new)| files::write(path, new))?;
        Ok(backup)
    }

    /// The exercises in the course's order, then the others by name.
    pub fn names(&self) -> Result<Vec<String>> {
        let folder = self.root.join("exercises");
        let entries = folder.read_dir().with_context(|| phrase!("cannot-read", path = files::shown(&folder)))?;
        let exercises = entries.flatten().filter(|entry| entry.path().join(manifest::FILE).exists());
        let mut names: Vec<_> = exercises.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let place = |name: &String| self.course.order.iter().position(|listed| listed == name).unwrap_or(usize::MAX);
        names.sort_by_key(|name| (place(name), name.clone()));
        Ok(names)
    }

    /// For an instructor's commands only: a student may well delete an exercise.
    pub fn check_order(&self) -> Result<()> {
        let names = self.names()?;
        let Some(unknown) = self.course.order.iter().find(|name| !names.contains(name)) else { return Ok(()) };
        let (_, file): (Course, _) = toml_file::TomlFile::read(&self.root.join("exercises/course.toml"))?;
        let suggestion = suggestion(unknown, names.iter().map(String::as_str));
        Err(file.error(file.find(unknown, 0), phrase!("lab-unknown-exercise", name = unknown, suggestion)))
    }

    /// The name as given, or from a path as tab completion writes it.
    fn known_name(&self, name: &str) -> Result<String> {
        let name = name.trim_end_matches('/');
        let name = name.rsplit_once("exercises/").map_or(name, |(_, name)| name);
        let names = self.names()?;
        if !names.iter().any(|known| known == name) {
            bail!(phrase!(
                "lab-unknown-exercise",
                suggestion = suggestion(name, names.iter().map(String::as_str)),
                name
            ));
        }
        Ok(name.into())
    }

    pub fn exercise(&self, name: &str) -> Result<ExerciseFolder> {
        ExerciseFolder::read(&self.root, &self.known_name(name)?, self.course.hint_limit)
    }

    /// The named exercise, else the one whose folder the user is in, else the first that has not passed.
    pub fn name_or_current(&self, name: Option<&str>) -> Result<String> {
        if let Some(name) = name {
            return self.known_name(name);
        }
        let (names, here, progress) = (self.names()?, std::env::current_dir()?, progress::Progress::read(self));
        let inside = names.iter().find(|name| here.starts_with(self.root.join("exercises").join(name)));
        let passed = |name: &str| {
            progress.exercises.get(name).and_then(|standing| standing.last.as_ref()).is_some_and(|last| last.passed)
        };
        let current = inside.or(names.iter().find(|name| !passed(name))).or(names.last());
        current.cloned().with_context(|| phrase!("lab-empty"))
    }

    pub fn exercise_or_current(&self, name: Option<&str>) -> Result<ExerciseFolder> {
        self.exercise(&self.name_or_current(name)?)
    }

    /// The named exercise, else all.
    pub fn exercises(&self, name: Option<&str>) -> Result<Vec<ExerciseFolder>> {
        name.map_or_else(|| self.names(), |name| Ok(vec![name.into()]))?
            .iter()
            .map(|name| self.exercise(name))
            .collect()
    }
}
