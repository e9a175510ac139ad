//! Which of a student's files stand for an exercise's editable ones, and which of their own are built with them.

use super::{
    names,
    walk::{Found, What},
};
use crate::class::store::{Store, digest};
use grader_lab::{ExerciseFolder, extras, extras::file_name, stays_inside};
use grader_model::{CPP_HOST, CPP_REFERENCE, HOST, KERNEL, REFERENCE, Sources};
use grader_report::text;
use std::collections::BTreeMap;

/// The grader gives these names a meaning, so no file of a student's own may take one.
const RESERVED: [&str; 6] = [KERNEL, HOST, REFERENCE, CPP_HOST, CPP_REFERENCE, "grader_host.h"];

/// Each file that is built, by its path in the exercise.
pub type Files<'a> = BTreeMap<String, &'a Found>;

pub enum Picked<'a> {
    /// Some of the editable files may be missing.
    Files(Files<'a>),
    Nothing,
    /// The instructor must decide.
    Unclear(String),
}

pub struct Picker<'a> {
    pub exercise: &'a ExerciseFolder,
    pub starter: &'a Sources,
    pub store: &'a Store,
    /// The lab's exercises, in lower case.
    pub all: &'a [String],
    /// Whether files in no exercise's folder are this one's.
    pub takes_loose: bool,
    /// Whether a name is that of any exercise's editable file.
    pub is_editable: &'a dyn Fn(&str) -> bool,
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

/// Narrows the copies to those that `is_better` takes, if there are any. Returns one that differs and is dropped.
fn prefer<'a>(copies: &mut Vec<&'a Found>, is_better: impl Fn(&Found) -> bool) -> Option<&'a Found> {
    let (better, worse): (Vec<_>, Vec<_>) = copies.iter().partition(|found| is_better(found));
    if better.is_empty() {
        return None;
    }
    *copies = better;
    worse.into_iter().find(|dropped: &&Found| copies.iter().all(|kept| kept.what != dropped.what))
}

fn differ(copies: &[&Found]) -> bool {
    copies.iter().any(|found| found.what != copies[0].what)
}

fn paths(copies: &[&Found]) -> Vec<String> {
    copies.iter().take(4).map(|found| shown(found)).collect()
}

fn extension(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(_, extension)| extension)
}

/// What the instructor's `use` says.
struct Chosen<'a>(&'a [&'a str]);

impl Chosen<'_> {
    fn holds(&self, found: &Found) -> bool {
        self.names(found)
            || self.0.iter().any(|path| shown(found).starts_with(&format!("{}/", path.trim_end_matches('/'))))
    }

    fn names(&self, found: &Found) -> bool {
        self.0.iter().any(|path| shown(found) == *path)
    }
}

impl Picker<'_> {
    fn is_ours(&self, found: &Found) -> bool {
        exercise_of(found, self.all).map_or(self.takes_loose, |name| name == self.exercise.name.to_lowercase())
    }

    /// Whether it is in no other exercise's folder.
    pub fn may_concern(&self, found: &Found) -> bool {
        exercise_of(found, self.all).is_none() || self.is_ours(found)
    }

    fn text(&self, found: &Found) -> Option<String> {
        self.store.text(found.stored()?).ok()
    }

    fn is_empty(&self, found: &Found) -> bool {
        self.text(found).is_some_and(|text| text.trim().is_empty())
    }

    /// Whether the lab has a file of this name, which a student's cannot replace.
    fn is_given(&self, name: &str) -> bool {
        self.starter.iter().map(|(given, _)| given).chain(RESERVED).any(|given| names::is_copy_of(name, given))
    }

    /// The files that may be this editable one. Several are left only if nothing decides among them.
    fn copies<'f>(&self, name: &str, files: &'f [Found], chosen: &Chosen, notes: &mut Vec<String>) -> Vec<&'f Found> {
        let is_named = |found: &Found| names::is_copy_of(found.name(), name);
        // The instructor may also choose a file of another name, if it is of the same kind.
        let is_renamed = |found: &Found| {
            chosen.names(found)
                && !self.exercise.editable().any(|editable| names::is_copy_of(found.name(), editable))
                && extension(name).is_some_and(|kind| extension(&names::own_name(found.name())) == Some(kind))
        };
        let fits = |found: &&Found| {
            found.stored().is_some()
                && (is_named(found) && (self.is_ours(found) || chosen.holds(found)) || is_renamed(found))
        };
        let mut copies: Vec<_> = files.iter().filter(fits).collect();
        prefer(&mut copies, |found| chosen.holds(found));
        let starter = digest([self.starter.get(name).unwrap_or_default()]);
        let is_in = |found: &Found, folder: &str| found.path.iter().rev().nth(2).is_some_and(|name| name == folder);
        let has_a_lab = copies.iter().any(|found| is_in(found, "exercises"));
        let mut passed_over = prefer(&mut copies, |found| !has_a_lab || !is_in(found, "solutions"));
        prefer(&mut copies, |found| !self.is_empty(found));
        prefer(&mut copies, |found| found.stored() != Some(&starter));
        // A lab may hold the zip that `pack` made of it earlier.
        let outermost = copies.iter().filter(|found| is_in(found, "exercises")).map(|found| found.nested).min();
        let is_packed = |found: &Found| {
            outermost.is_some_and(|outermost| found.nested > outermost)
                && found.path.iter().any(|name| name == "submission.zip")
        };
        passed_over = passed_over.or(prefer(&mut copies, |found| !is_packed(found)));
        notes.extend(
            passed_over.map(|other| text!("intake-passed-over", graded = shown(copies[0]), other = shown(other))),
        );
        copies
    }

    /// The sources of another name that could be this editable file, which is missing.
    fn stand_ins<'f>(&self, name: &str, files: &'f [Found], picked: &Files) -> Vec<&'f Found> {
        let is_missing = |other: &&str| extension(other) == extension(name) && !picked.contains_key(*other);
        let missing: Vec<_> = self.exercise.editable().filter(is_missing).collect();
        // Of two files that are missing, such as a kernel and its host, a source stands for the one that it is like.
        let is_most_like_it = |found: &Found| {
            let text = self.text(found).filter(|text| text.len() < 1 << 16).unwrap_or_default();
            let likeness = |other: &&&str| {
                let likeness = strsim::sorensen_dice(&text, self.starter.get(other).unwrap_or_default());
                ((1e6 * likeness) as u32, **other == KERNEL)
            };
            missing.iter().max_by_key(likeness) == Some(&name)
        };
        let is_spare = |found: &&Found| {
            extension(name).is_some_and(|kind| extension(&names::own_name(found.name())) == Some(kind))
                && found.stored().is_some()
                && self.is_ours(found)
                && !self.is_given(found.name())
                && !(self.is_editable)(found.name())
                && picked.values().all(|taken| taken != found)
        };
        let mut spare: Vec<_> = files.iter().filter(is_spare).collect();
        // A file that another of them includes is a part of that one.
        let as_roots: Vec<_> = spare.iter().map(|&found| Files::from([(name.to_owned(), found)])).collect();
        let parts = as_roots.iter().chain([picked]).flat_map(|roots| self.own_files(roots, files, &mut Vec::new()));
        let parts: Vec<_> = parts.filter(|(_, part)| !self.only_matches_a_header(part, files)).collect();
        spare.retain(|found| parts.iter().all(|(_, part)| part != found) && is_most_like_it(found));
        prefer(&mut spare, |found| !self.is_empty(found));
        spare
    }

    /// Whether a header of the same stem is what brings this source in.
    fn only_matches_a_header(&self, source: &Found, files: &[Found]) -> bool {
        let stem = |found: &Found| names::own_name(found.name()).rsplit_once('.').map(|(stem, _)| stem.to_owned());
        files
            .iter()
            .any(|other| other.stored().is_some() && other.name() != source.name() && stem(other) == stem(source))
    }

    /// The student's headers, modules and other sources that the picked files use.
    fn own_files<'f>(&self, picked: &Files<'f>, files: &'f [Found], notes: &mut Vec<String>) -> Files<'f> {
        let texts: Vec<_> =
            picked.iter().filter_map(|(name, found)| Some((name.as_str(), self.text(found)?))).collect();
        let mut own = Files::new();
        let find = |path: &str| {
            if !stays_inside(path) || self.is_given(file_name(path)) || own.contains_key(path) {
                return None;
            }
            let fits = |found: &&Found| {
                let is_picked = picked.values().any(|taken| taken == found);
                found.stored().is_some()
                    && names::is_copy_of(found.name(), path)
                    && self.may_concern(found)
                    && !is_picked
            };
            let mut copies: Vec<_> = files.iter().filter(fits).collect();
            let lies_at_path = |found: &Found| {
                let folders = path.rsplit('/').skip(1).zip(found.path.iter().rev().skip(1));
                folders.filter(|(wanted, own)| wanted.eq_ignore_ascii_case(own)).count() == path.matches('/').count()
            };
            // Every folder of modules has such a file.
            copies.retain(|found| file_name(path) != "mod.rs" || lies_at_path(found));
            prefer(&mut copies, lies_at_path);
            let in_common =
                |found: &Found, other: &Found| found.path.iter().zip(&other.path).take_while(|(a, b)| a == b).count();
            let nearness = |found: &Found| picked.values().map(|other| in_common(found, other)).max();
            let nearest = copies.iter().map(|found| nearness(found)).max()?;
            prefer(&mut copies, |found| nearness(found) == nearest);
            if let Some(other) = copies.iter().find(|found| found.what != copies[0].what) {
                notes.push(text!("intake-passed-over", graded = shown(copies[0]), other = shown(other)));
            }
            own.insert(path.into(), copies[0]);
            Some((path.into(), self.text(copies[0])?))
        };
        extras::used_by(texts.iter().map(|(name, text)| (*name, text.as_str())), find);
        own
    }

    /// `chosen` has the paths that the instructor wants used. Whatever was decided is added to `notes`.
    pub fn pick<'f>(&self, files: &'f [Found], chosen: &[&str], notes: &mut Vec<String>) -> Picked<'f> {
        let (mut picked, mut unclear) = (Files::new(), Vec::new());
        let mut take = |name: &str, copies: Vec<&'f Found>, picked: &mut Files<'f>| {
            unclear.extend(differ(&copies).then(|| text!("intake-copies-differ", paths = paths(&copies), name)));
            picked.extend(copies.first().map(|&found| (name.into(), found)));
        };
        for name in self.exercise.editable() {
            take(name, self.copies(name, files, &Chosen(chosen), notes), &mut picked);
        }
        for name in self.exercise.editable() {
            let copies = if picked.contains_key(name) { continue } else { self.stand_ins(name, files, &picked) };
            let lone = copies.first().filter(|_| !differ(&copies));
            notes.extend(lone.map(|found| text!("intake-other-name", path = shown(found), name)));
            take(name, copies, &mut picked);
        }
        let troubles = files.iter().filter(|found| self.may_concern(found)).filter_map(|found| match &found.what {
            What::Trouble(why) => Some(format!("{} {why}", shown(found))),
            _ => None,
        });
        let troubles: Vec<_> = troubles.take(3).collect();
        let missing: Vec<_> = self.exercise.editable().filter(|name| !picked.contains_key(*name)).collect();
        if !unclear.is_empty() {
            let (copies, file) = (unclear.join("; "), crate::class::overrides::FILE);
            return Picked::Unclear(text!("intake-choose", copies, file));
        } else if !missing.is_empty() && !troubles.is_empty() {
            return Picked::Unclear(text!("intake-troubles", troubles = troubles.join("; ")));
        }
        notes.extend(troubles);
        let absent = chosen.iter().filter(|path| !files.iter().any(|found| shown(found).starts_with(**path)));
        notes.extend(absent.map(|path| text!("intake-chosen-missing", path)));

        let instead = self.instead(files, &picked);
        let was_given_empty = |name: &str| self.starter.get(name).is_some_and(|text| text.trim().is_empty());
        let empty: Vec<_> =
            picked.extract_if(.., |name, found| self.is_empty(found) && !was_given_empty(name)).collect();
        let stands_in = !picked.is_empty();
        notes.extend(empty.iter().map(|(_, found)| text!("intake-empty", path = shown(found), stands_in)));
        if picked.is_empty() {
            notes.extend(empty.is_empty().then(|| text!("intake-exercise-missing", instead)));
            return Picked::Nothing;
        }
        notes.extend(
            (!missing.is_empty()).then(|| text!("intake-files-missing", count = missing.len(), missing, instead)),
        );
        let own = self.own_files(&picked, files, notes);
        Picked::Files(picked.into_iter().chain(own).collect())
    }

    /// A few of the files that were not picked, for a note about those that are missing.
    fn instead(&self, files: &[Found], picked: &Files) -> String {
        let is_other = |found: &&Found| {
            self.is_ours(found) && found.what != What::Folder && picked.values().all(|taken| taken.what != found.what)
        };
        let mut others: Vec<_> = files.iter().filter(is_other).collect();
        others.sort_by_key(|found| found.stored().is_none());
        let others: Vec<_> = others.into_iter().take(3).map(shown).collect();
        if others.is_empty() { String::new() } else { format!(" {}", text!("intake-instead", others)) }
    }
}
