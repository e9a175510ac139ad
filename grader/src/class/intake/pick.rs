//! Which of a student's files stand for an exercise's editable ones.

use super::{
    names,
    walk::{Found, What},
};
use crate::class::store::digest;
use grader_lab::ExerciseFolder;
use grader_model::Sources;
use grader_report::text;

use std::collections::BTreeMap;

pub enum Picked {
    /// Each editable file's name in the store, or nothing for one that is missing.
    Files(BTreeMap<String, Option<String>>),
    Nothing,
    /// The instructor must decide.
    Unclear(String),
}

pub struct Picker<'a> {
    pub exercise: &'a ExerciseFolder,
    pub starter: &'a Sources,
    /// The lab's exercises, in lower case.
    pub all: &'a [String],
    /// Whether files in no exercise's folder are this one's.
    pub takes_loose: bool,
}

/// From the student's own folder, which is left out unless it is an archive or the file itself.
pub fn shown(found: &Found) -> String {
    let first = names::on_platform(&found.path[0]).map_or(found.path[0].as_str(), |label| label.rest);
    let is_kept = found.path.len() == 1 || names::is_archive(first);
    is_kept.then_some(first).into_iter().chain(found.path[1..].iter().map(String::as_str)).collect::<Vec<_>>().join("/")
}

/// The exercise that the nearest of its folders is named after. A student may well be called like one.
pub fn exercise_of<'a>(found: &Found, all: &'a [String]) -> Option<&'a str> {
    let own = names::on_platform(&found.path[0]).map_or("", |label| label.rest);
    let folders = [own].into_iter().chain(found.path[1..].iter().map(String::as_str)).take(found.path.len() - 1);
    folders
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .find_map(|folder| names::exercise_in(folder, all.iter().map(String::as_str)))
}

fn stored(found: &Found) -> Option<&String> {
    if let What::Kept(name) = &found.what { Some(name) } else { None }
}

/// Narrows the copies to those that `is_better` takes, if there are any. Returns one that differs and is dropped.
fn prefer<'a>(copies: &mut Vec<&'a Found>, is_better: impl Fn(&Found) -> bool) -> Option<&'a Found> {
    let (better, worse): (Vec<_>, Vec<_>) = copies.iter().partition(|found| is_better(found));
    if better.is_empty() {
        return None;
    }
    *copies = better;
    worse.into_iter().find(|dropped: &&Found| copies.iter().all(|kept| kept.what != dropped.what))
}

impl Picker<'_> {
    fn is_ours(&self, found: &Found) -> bool {
        exercise_of(found, self.all).map_or(self.takes_loose, |name| name == self.exercise.name.to_lowercase())
    }

    /// `chosen` has the paths that the instructor wants used. Whatever was decided is added to `notes`.
    pub fn pick(&self, files: &[Found], chosen: &[&str], notes: &mut Vec<String>) -> Picked {
        let is_chosen = |found: &Found| {
            chosen.iter().any(|path| {
                shown(found) == *path || shown(found).starts_with(&format!("{}/", path.trim_end_matches('/')))
            })
        };
        let (mut picked, mut unclear) = (BTreeMap::new(), Vec::new());
        for name in self.exercise.editable() {
            let is_named = |found: &Found| found.path.last().is_some_and(|last| names::is_copy_of(last, name));
            // The instructor may also choose a file of another name, if it is of the same kind.
            let is_renamed = |found: &Found| {
                chosen.contains(&shown(found).as_str())
                    && name
                        .rsplit_once('.')
                        .is_some_and(|(_, kind)| shown(found).to_lowercase().ends_with(&format!(".{kind}")))
            };
            let fits = |found: &&Found| {
                stored(found).is_some()
                    && (is_named(found) && (self.is_ours(found) || is_chosen(found)) || is_renamed(found))
            };
            let mut copies: Vec<_> = files.iter().filter(fits).collect();
            prefer(&mut copies, is_chosen);
            let starter = digest([self.starter.get(name).unwrap_or_default()]);
            let is_in = |found: &Found, folder: &str| found.path.iter().rev().nth(2).is_some_and(|name| name == folder);
            let has_a_lab = copies.iter().any(|found| is_in(found, "exercises"));
            let mut passed_over = prefer(&mut copies, |found| !has_a_lab || !is_in(found, "solutions"));
            prefer(&mut copies, |found| stored(found) != Some(&starter));
            // A lab may hold the zip that `pack` made of it earlier.
            let outermost = copies.iter().filter(|found| is_in(found, "exercises")).map(|found| found.nested).min();
            let is_packed = |found: &Found| {
                Some(found.nested) > outermost
                    && outermost.is_some()
                    && found.path.iter().any(|name| name == "submission.zip")
            };
            passed_over = passed_over.or(prefer(&mut copies, |found| !is_packed(found)));
            if copies.iter().any(|found| found.what != copies[0].what) {
                let paths: Vec<_> = copies.iter().take(4).map(|found| shown(found)).collect();
                unclear.push(text!("intake-copies-differ", paths, name));
            }
            notes.extend(
                passed_over.map(|other| text!("intake-passed-over", graded = shown(copies[0]), other = shown(other))),
            );
            picked.insert(name.to_owned(), copies.first().and_then(|found| stored(found)).cloned());
        }
        let is_missing = picked.values().any(Option::is_none);
        let troubles = files
            .iter()
            .filter_map(|found| if let What::Trouble(why) = &found.what { Some((found, why)) } else { None });
        let troubles: Vec<_> = troubles
            .filter(|(found, _)| exercise_of(found, self.all).is_none() || self.is_ours(found))
            .take(3)
            .map(|(found, why)| format!("{} {why}", shown(found)))
            .collect();
        if !unclear.is_empty() {
            return Picked::Unclear(text!(
                "intake-choose",
                copies = unclear.join("; "),
                file = crate::class::overrides::FILE
            ));
        } else if is_missing && !troubles.is_empty() {
            return Picked::Unclear(text!("intake-troubles", troubles = troubles.join("; ")));
        }
        notes.extend(troubles);
        notes.extend(
            chosen
                .iter()
                .filter(|path| !files.iter().any(|found| shown(found).starts_with(**path)))
                .map(|path| text!("intake-chosen-missing", path)),
        );
        let missing: Vec<_> = picked.iter().filter(|(_, kept)| kept.is_none()).map(|(name, _)| name.as_str()).collect();
        let is_other = |found: &&Found| {
            self.is_ours(found)
                && found.what != What::Folder
                && !picked.values().any(|kept| kept.is_some() && kept.as_ref() == stored(found))
        };
        let mut others: Vec<_> = files.iter().filter(is_other).collect();
        others.sort_by_key(|found| stored(found).is_none());
        let others: Vec<_> = others.into_iter().take(3).map(shown).collect();
        let instead = if others.is_empty() { String::new() } else { format!(" {}", text!("intake-instead", others)) };
        if missing.len() == picked.len() {
            notes.push(text!("intake-exercise-missing", instead));
            return Picked::Nothing;
        }
        notes.extend(
            (!missing.is_empty()).then(|| text!("intake-files-missing", count = missing.len(), missing, instead)),
        );
        Picked::Files(picked)
    }
}
