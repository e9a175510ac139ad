//! The students' lab: starters and references, with no solution, no bug list and no hint past the limit.

use super::verify::idle_launch;
use crate::cache_of;
use anyhow::{Result, bail, ensure};
use grader_backend::host;
use grader_lab::{
    Course, ExerciseFolder, Lab, STARTER,
    bugs::{self, Bugs},
    seeded::Seeded,
};
use grader_model::{Form, HOST, REFERENCE, is_source, manifest};
use grader_report::{describe_error, text};
use grader_sys::files;
use std::{collections::BTreeMap, path::Path};
use walkdir::WalkDir;

/// What editors, builds and patches leave lying about.
const LITTER: [&str; 9] = ["~", "#", ".bak", ".orig", ".rej", ".patch", ".diff", ".cubin", ".o"];
/// A shorter hint may stand in another file by chance.
const TELLING_HINT: usize = 24;

/// Contents by their paths in the lab.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Handout<'a> {
    common: Files,
    exercises: Vec<(&'a ExerciseFolder, Bugs)>,
    /// Whether the course's hints go as far as the line.
    gives_lines: bool,
    /// Files that were left out, and why.
    pub withheld: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn edits_rust(exercise: &ExerciseFolder) -> bool {
    exercise.editable().any(|name| name.ends_with(".rs"))
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// The manifest without its comments and the hints past the limit, and those hints.
fn censored(text: &str, limit: usize) -> Result<(String, Vec<String>)> {
    let (mut manifest, mut cut): (toml::Table, _) = (text.parse()?, Vec::new());
    for stage in manifest.get_mut("stage").and_then(toml::Value::as_array_mut).into_iter().flatten() {
        let lists = match stage.get_mut("hints") {
            Some(toml::Value::Table(by_language)) => by_language.iter_mut().map(|(_, hints)| hints).collect(),
            hints => Vec::from_iter(hints),
        };
        for hints in lists.into_iter().filter_map(toml::Value::as_array_mut) {
            cut.extend(
                hints.split_off(limit.min(hints.len())).iter().filter_map(|hint| hint.as_str().map(String::from)),
            );
        }
    }
    Ok((toml::to_string_pretty(&manifest)?, cut))
}

impl<'a> Handout<'a> {
    pub fn new(lab: &Lab, exercises: &'a [ExerciseFolder]) -> Result<Self> {
        let mut handout = Self {
            common: Files::new(),
            exercises: Vec::new(),
            gives_lines: lab.course.hint_limit.is_none_or(|limit| limit >= grader_report::hints::STEPS),
            withheld: Vec::new(),
            warnings: Vec::new(),
        };
        let order = exercises.iter().map(|exercise| exercise.name.clone()).collect();
        handout.common.insert(
            "exercises/course.toml".into(),
            toml::to_string(&Course { order, format: 1, ..lab.course.clone() })?.into(),
        );
        // Shared makefiles and headers, and the inputs' credits.
        handout.copy(lab, "exercises", 1, |name| name != "course.toml")?;
        handout.copy(lab, "inputs", 1, |name| {
            ["README", "LICENSE", "CREDITS"].iter().any(|known| name.starts_with(known))
        })?;

        let mut hints = Vec::new();
        for exercise in exercises {
            if let Some(stage) = exercise.manifest.stages.iter().find(|stage| stage.when.is_none()) {
                bail!(text!("handout-no-rule", stage = stage.id, exercise = exercise.name));
            }
            let folder = format!("exercises/{}", exercise.name);
            let text = files::read_text(&exercise.folder().join(manifest::FILE))?;
            let (manifest, cut) = censored(&text, lab.course.hint_limit.unwrap_or(usize::MAX))?;
            handout.common.insert(format!("{folder}/{}", manifest::FILE), manifest.into());
            hints.extend(cut);
            handout.copy(lab, &folder, usize::MAX, |name| {
                name != manifest::FILE
                    && !name.ends_with(bugs::FILE)
                    && exercise.editable().all(|editable| editable != name)
            })?;
            handout.add_cases(lab, exercise)?;
            let bugs = Bugs::read(exercise)?;
            if let Some(objection) = idle_launch(exercise, &bugs)? {
                bail!(objection);
            }
            handout.exercises.push((exercise, bugs));
        }
        handout.withhold_solutions()?;
        for (path, contents) in
            handout.common.iter().filter(|(path, _)| path.starts_with("exercises/") && !path.ends_with(manifest::FILE))
        {
            let text = squeezed(&files::decode(contents));
            if let Some(hint) = hints.iter().find(|hint| hint.len() >= TELLING_HINT && text.contains(&squeezed(hint))) {
                bail!(text!("handout-quotes-hint", path, hint));
            }
        }
        exercises.iter().try_for_each(|exercise| handout.add_built_hosts(lab, exercise))?;
        handout.common.insert("README.md".into(), handout.readme().into());
        let has_rust = exercises.iter().any(|exercise| exercise.form() == Form::RustHost);
        handout.common.extend(grader_lab::settings(has_rust).map(|(path, contents)| (path.into(), contents.into())));
        Ok(handout)
    }

    /// A program's files are taken whatever they are called, as it cannot run without them.
    fn add_cases(&mut self, lab: &Lab, exercise: &ExerciseFolder) -> Result<()> {
        for entry in &exercise.manifest.cases {
            exercise.load_expected(entry)?;
            let files = if exercise.form() == Form::Program {
                exercise.load_question(entry)?.invocation.files
            } else {
                BTreeMap::new()
            };
            for name in files.keys().filter(|name| exercise.editable().all(|editable| editable != *name)) {
                self.withheld.retain(|reason| !reason.starts_with(&format!("exercises/{}/{name} ", exercise.name)));
                self.add(lab, &exercise.folder().join(name))?;
            }
        }
        let dependencies = exercise.manifest.cases.iter().map(|case| exercise.references().dependencies(case.name()));
        let files = exercise.reference_files().into_iter().chain(dependencies.filter(|path| path.exists()));
        files.chain(exercise.input_files()).try_for_each(|path| self.add(lab, &path))
    }

    /// A student who edits no Rust needs none.
    fn add_built_hosts(&mut self, lab: &Lab, exercise: &ExerciseFolder) -> Result<()> {
        if exercise.form() != Form::RustHost || edits_rust(exercise) {
            return Ok(());
        }
        let (cache, mut sources) = (cache_of(lab)?, exercise.sources()?);
        let folder = format!("exercises/{}", exercise.name);
        sources.files.retain(|name, _| !name.ends_with(".rs") || self.common.contains_key(&format!("{folder}/{name}")));
        for file in [HOST, REFERENCE].into_iter().filter(|file| sources.get(file).is_some()) {
            match host::to_hand_out(&cache, &sources, file) {
                Ok(built) => self.common.extend(built.map(|(path, bytes)| (format!("{folder}/{path}"), bytes))),
                Err(error) => {
                    self.warnings.push(text!(
                        "handout-host-not-built",
                        exercise = exercise.name,
                        cause = describe_error(&error)
                    ));
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn needs_cargo(&self) -> bool {
        self.exercises.iter().any(|(exercise, _)| edits_rust(exercise)) || !self.warnings.is_empty()
    }

    fn readme(&self) -> String {
        let exercises = || self.exercises.iter().map(|&(exercise, _)| exercise);
        let row = |exercise: &ExerciseFolder| {
            let files: Vec<_> = exercise.editable().map(|name| format!("`{name}`")).collect();
            let title = exercise.manifest.title.replace(['|', '<', '[', '\n'], " ");
            // A folder's page shows its README.md.
            let page = Some(exercise.readme()).filter(|name| name != "README.md").unwrap_or_default();
            format!("| [{0}](exercises/{0}/{page}) | {title} | {1} |", exercise.name, files.join(", "))
        };
        let rows = exercises().map(row).collect::<Vec<_>>().join("\n");
        let needs_cargo = self.needs_cargo();
        text!("handout-readme", first = exercises().next().map_or("", |first| &first.name), rows, needs_cargo) + "\n"
    }

    fn add(&mut self, lab: &Lab, path: &Path) -> Result<()> {
        self.common.insert(path.strip_prefix(&lab.root)?.to_string_lossy().into(), files::read(path)?);
        Ok(())
    }

    /// Takes the files that `wanted` accepts, by their paths from `folder`.
    fn copy(&mut self, lab: &Lab, folder: &str, depth: usize, wanted: impl Fn(&str) -> bool) -> Result<()> {
        let root = lab.root.join(folder);
        // A program does not build without a file that it lists or includes, whatever that is called.
        let program = self.common.get(&format!("{folder}/{}", manifest::FILE)).map(|text| files::decode(text));
        let sources = program.as_ref().map(|_| grader_lab::read_sources(&root)).transpose()?.unwrap_or_default();
        let is_built = |name: &str| {
            let name = name.rsplit('/').next().unwrap_or(name);
            is_source(name)
                && sources.iter().map(|(_, text)| text).chain(program.as_deref()).any(|text| text.contains(name))
        };
        for entry in WalkDir::new(&root).max_depth(depth).into_iter().flatten().filter(|entry| entry.path().is_file()) {
            let name = entry.path().strip_prefix(&root)?.to_string_lossy();
            let hidden = name.split('/').any(|part| part.starts_with('.') || part == "target");
            if hidden || LITTER.iter().any(|ending| name.ends_with(ending)) || !wanted(&name) {
                continue;
            } else if entry.path().canonicalize()?.starts_with(lab.root.join("solutions")) {
                self.withheld.push(text!("handout-link", folder, name));
            } else if ["solution", "solved"].iter().any(|word| name.to_lowercase().contains(word)) && !is_built(&name) {
                self.withheld.push(text!("handout-named-as-solution", folder, name));
            } else {
                self.add(lab, entry.path())?;
            }
        }
        Ok(())
    }

    /// Drops stray copies of solved files.
    fn withhold_solutions(&mut self) -> Result<()> {
        for (exercise, bugs) in &self.exercises {
            let starter = exercise.seeded(bugs, None)?;
            let solved = exercise.editable().filter(|name| starter.get(name) != bugs.solution.get(name));
            let solved: Vec<_> = solved.filter_map(|name| bugs.solution.get(name)).map(squeezed).collect();
            ensure!(!solved.is_empty(), text!("handout-starter-is-solved", exercise = exercise.name));
            let folder = format!("exercises/{}/", exercise.name);
            let is_copy = |path: &String, contents: &mut Vec<u8>| {
                path.starts_with(&folder)
                    && solved.iter().any(|solved| squeezed(&files::decode(contents)).contains(solved))
            };
            self.withheld
                .extend(self.common.extract_if(.., is_copy).map(|(path, _)| text!("handout-holds-solution", path)));
        }
        Ok(())
    }

    /// The lab with this student's bugs, or with each stage's first.
    pub fn files(&self, student: Option<&str>) -> Result<Files> {
        let mut all = self.common.clone();
        for (exercise, bugs) in &self.exercises {
            let (starter, folder) = (exercise.seeded(bugs, student)?, format!("exercises/{}", exercise.name));
            let seeded = Seeded::of(exercise, bugs);
            let (path, digests) =
                if self.gives_lines { seeded } else { seeded.without_places() }.file(Path::new(&folder))?;
            all.insert(path.to_string_lossy().into(), digests);
            for name in exercise.editable() {
                for path in [format!("{folder}/{name}"), format!("{folder}/{STARTER}/{name}")] {
                    all.insert(path, starter.get(name).unwrap_or_default().into());
                }
            }
        }
        Ok(all)
    }
}
