//! `grader new`: makes a whole exercise from solved and broken code.

mod given;
mod hunks;
mod kernel;
mod outputs;
mod program;
mod skeleton;
mod stages;

pub use given::Given;

use super::verify::{Observer, Proof};
use anyhow::{Result, ensure};
use grader_backend::Machine;
use grader_lab::{HostLanguage, Lab, is_plain_name};
use grader_model::manifest;
use grader_report::text;
use grader_sys::files;
use std::path::{Path, PathBuf};

pub struct Request<'a> {
    pub name: &'a str,
    pub given: Given,
    pub host: Option<HostLanguage>,
    /// The rest is for a program.
    pub arguments: &'a [String],
    pub stdin: Option<&'a Path>,
    pub flags: &'a [String],
    pub time_limit: f64,
}

#[derive(Default)]
pub struct Created {
    pub guesses: Vec<String>,
    /// Each stage's id, with what its bug shows.
    pub stages: Vec<(String, String)>,
    pub remarks: Vec<String>,
    /// There are none if the instructor has something to fill in first.
    pub proofs: Vec<Proof>,
}

impl Created {
    pub fn is_verified(&self) -> bool {
        !self.proofs.is_empty() && self.proofs.iter().all(|proof| proof.problems.is_empty())
    }
}

/// An exercise in the making. Its folders are removed again unless it is finished.
struct Draft<'a> {
    lab: &'a Lab,
    machine: &'a Machine,
    name: &'a str,
    given: Given,
    /// The manifest without its stages.
    head: String,
    created: Created,
    is_finished: bool,
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        for folder in folders(self.lab, self.name).iter().filter(|_| !self.is_finished) {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}

/// The exercise's own folder, that of its solution, and that of its references.
fn folders(lab: &Lab, name: &str) -> [PathBuf; 3] {
    ["exercises", "solutions", "output_examples"].map(|part| lab.root.join(part).join(name))
}

impl Draft<'_> {
    fn path(&self, name: &str) -> PathBuf {
        folders(self.lab, self.name)[0].join(name)
    }

    fn solution_path(&self, name: &str) -> PathBuf {
        folders(self.lab, self.name)[1].join(name)
    }

    fn guess(&mut self, guess: String) {
        self.created.guesses.push(guess);
    }

    /// Writes the starter, and the solved versions of the files that differ.
    fn write_sources(&self) -> Result<()> {
        self.given.broken.iter().try_for_each(|(name, text)| files::write(&self.path(name), text))?;
        self.given.differing().try_for_each(|name| files::write(&self.solution_path(name), &self.given.solved[name]))
    }

    /// `rest` follows the keys that every manifest has.
    fn write_head(&mut self, title: &str, rest: &str) -> Result<()> {
        let (title, editable) = (super::quoted(title), super::quoted_list(self.given.differing()));
        self.head = format!(
            "#:schema ../../.grader/schema/exercise.json\nformat = 1\ntitle = {title}\neditable = {editable}\n{rest}"
        );
        files::write(&self.path(manifest::FILE), &self.head)
    }

    /// Makes the references anew.
    fn bless(&self) -> Result<()> {
        let exercise = self.lab.exercise(self.name)?;
        crate::check::references::changes(self.machine, &exercise)?
            .iter()
            .try_for_each(|change| change.apply(&exercise))
    }
}

pub fn create(lab: &Lab, machine: &Machine, mut request: Request, observer: &dyn Observer) -> Result<Created> {
    let name = request.name;
    ensure!(is_plain_name(name), text!("new-bad-name", name));
    for taken in folders(lab, name) {
        ensure!(!taken.exists(), text!("new-exists", path = files::shown(&taken)));
    }
    let given = std::mem::take(&mut request.given);
    ensure!(given.differing().next().is_some(), text!("new-no-difference"));
    let mut draft =
        Draft { lab, machine, name, given, head: String::new(), created: Created::default(), is_finished: false };
    draft.created.guesses = std::mem::take(&mut draft.given.guesses);
    let solution_passes = if draft.given.is_program {
        program::draft(&mut draft, &request).and(Ok(true))
    } else {
        let is_for_a_program = !request.arguments.is_empty() || request.stdin.is_some() || !request.flags.is_empty();
        ensure!(!is_for_a_program, text!("new-no-main"));
        kernel::draft(&mut draft, request.host)
    }?;
    stages::draft(&mut draft, solution_passes.then_some(observer))?;
    draft.is_finished = true;
    if solution_passes {
        crate::explain::dependencies::store(machine, &lab.exercise(name)?)?;
    }
    Ok(std::mem::take(&mut draft.created))
}
