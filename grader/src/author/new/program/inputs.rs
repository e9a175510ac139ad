//! Takes the arguments, the standard input and the files of a program's first case.

use super::{Program, Request, copy};
use crate::check;
use anyhow::{Context, Result};
use grader_lab::{
    invocation::{files_under, paths_in},
    stays_inside,
};
use grader_model::Sources;
use grader_report::text;
use grader_sys::{files, pattern};
use std::{
    io::{IsTerminal, Read},
    path::{Path, PathBuf},
};

/// Files that are for people, and that no program reads.
const DOCUMENTS: &str =
    r"(?i)(?:^|/)(?:readme|licen[cs]e|copying|cmakelists)[^/]*$|\.(?:md|pdf|docx?|html|tex|ipynb|sh|py|a|so)$";
const STDIN_FILE: &str = "stdin.txt";

impl Program<'_, '_> {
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

    pub fn take_case(&mut self, request: &Request) -> Result<()> {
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
}
