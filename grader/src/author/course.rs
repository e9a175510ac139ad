//! The bundled course, with its hosts in either language.
//!
//! The course in C++ is the one in Rust with `templates/cpp/` laid over it. There each exercise has its solved
//! `host.cu`, its `reference.cpp`, and a `changes.toml` with the host's bugs and the sentences that differ.

use crate::bundle;
use anyhow::{Context, Result, ensure};
use grader_lab::{ExerciseFolder, HostLanguage, Lab, bugs, bugs::Bugs};
use grader_model::{CPP_HOST, CPP_REFERENCE, HOST, REFERENCE};
use grader_sys::files::{self, Scratch};
use std::{borrow::Cow, collections::BTreeMap};
use toml_edit::{DocumentMut, Table};

const CHANGES: &str = "changes.toml";

/// Contents by their paths in the lab.
pub type Files = BTreeMap<String, Cow<'static, [u8]>>;

/// An instructor's lab.
pub fn files(language: HostLanguage) -> Result<Files> {
    let mut course: Files = bundle::COURSE.iter().map(|&(path, contents)| (path.into(), contents.into())).collect();
    if language == HostLanguage::Cpp {
        translate(&mut course)?;
        seed_hosts(&mut course)?;
    }
    Ok(course)
}

fn edit(course: &mut Files, path: &str, change: impl FnOnce(String) -> Result<String>) -> Result<()> {
    let contents = course.get_mut(path).with_context(|| format!("the course has no {path}"))?;
    *contents = change(files::decode(contents))?.into_bytes().into();
    Ok(())
}

fn translate(course: &mut Files) -> Result<()> {
    course.retain(|path, _| !path.ends_with(".rs"));
    for &(path, contents) in bundle::IN_CPP {
        let Some((exercise, name)) = path.trim_start_matches("cpp/").split_once('/') else { continue };
        match name {
            CHANGES => apply_changes(course, exercise, &files::decode(contents).parse()?)?,
            CPP_REFERENCE => _ = course.insert(format!("exercises/{exercise}/{name}"), contents.into()),
            _ => _ = course.insert(format!("solutions/{exercise}/{name}"), contents.into()),
        }
    }
    for (_, contents) in
        course.iter_mut().filter(|(path, _)| path.starts_with("exercises/") || path.starts_with("solutions/"))
    {
        *contents =
            files::decode(contents).replace(HOST, CPP_HOST).replace(REFERENCE, CPP_REFERENCE).into_bytes().into();
    }
    set(course, "host", "cpp")
}

/// Adds a setting to `course.toml`.
pub fn set(course: &mut Files, key: &str, word: &str) -> Result<()> {
    edit(course, "exercises/course.toml", |text| {
        Ok(text.replacen("\norder", &format!("\n{key} = \"{word}\"\norder"), 1))
    })
}

fn apply_changes(course: &mut Files, exercise: &str, changes: &DocumentMut) -> Result<()> {
    let tables = |name: &str| changes.get(name).and_then(|item| item.as_array_of_tables()).into_iter().flatten();
    let word = |table: &Table, key: &str| table.get(key).and_then(|item| item.as_str()).unwrap_or_default().to_owned();
    for table in tables("reword") {
        let [file, rust, cpp] = ["file", "rust", "cpp"].map(|key| word(table, key));
        edit(course, &format!("exercises/{exercise}/{file}"), |text| {
            ensure!(text.contains(&rust), "{exercise}/{file} must have `{rust}`");
            Ok(text.replace(&rust, &cpp))
        })?;
    }
    edit(course, &format!("solutions/{exercise}/{}", bugs::FILE), |text| {
        let mut list: DocumentMut = text.parse()?;
        list["bug"].as_array_of_tables_mut().into_iter().for_each(|bugs| bugs.retain(|bug| word(bug, "file") != HOST));
        let added = tables("bug").map(|bug| {
            let others = bug.get("also").and_then(|item| item.as_array_of_tables()).into_iter().flatten();
            others.fold(format!("\n[[bug]]\n{bug}"), |text, other| format!("{text}\n[[bug.also]]\n{other}"))
        });
        Ok([list.to_string()].into_iter().chain(added).collect())
    })
}

/// The course's exercises with their solutions, in a folder that lasts as long as the first value.
pub fn unpacked(course: &Files) -> Result<(Scratch, Vec<ExerciseFolder>)> {
    let scratch = Scratch::new()?;
    for (path, contents) in course {
        // Only the names of the pictures matter here.
        let is_text = path.starts_with("exercises/") || path.starts_with("solutions/");
        files::write(&scratch.join(path), if is_text { contents } else { &[][..] })?;
    }
    let exercises = Lab::open(Some(&scratch))?.exercises(None)?;
    Ok((scratch, exercises))
}

/// Each starter's host is its solution with the first bug of each stage.
fn seed_hosts(course: &mut Files) -> Result<()> {
    let (_folder, exercises) = unpacked(course)?;
    for exercise in exercises {
        let starter = exercise.seeded(&Bugs::read(&exercise)?, None)?;
        let host = starter.get(CPP_HOST).context("an exercise has no host")?;
        course.insert(format!("exercises/{}/{CPP_HOST}", exercise.name), host.as_bytes().to_vec().into());
    }
    Ok(())
}
