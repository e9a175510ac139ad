//! Whose each file is.

use super::{
    names::{self, Platform},
    walk::{Found, What},
};
use crate::{author::roster::folder_name, class::store::digest};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Student {
    /// As the download has it. It may be a group's.
    pub name: String,
    /// The platform's.
    pub id: Option<String>,
    pub platform: Option<Platform>,
    /// Whether the names of the files say so.
    pub is_late: bool,
    /// Another way to read those names.
    pub alternative: Option<Alternative>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alternative {
    pub name: String,
    pub id: String,
    /// Whether it would give a file of the exercise an odd name, such as `902_kernel.cu`.
    pub is_unlikely: bool,
}

impl Student {
    /// The same in every run, and different for every student, even where letter case does not count.
    pub fn folder(&self) -> String {
        let whole = self.id.as_ref().map_or(self.name.clone(), |id| format!("{}_{id}", self.name));
        let safe = folder_name(&whole);
        let is_telling = self.id.is_some() && safe.ends_with(&format!("_{}", self.id.as_deref().unwrap_or_default()))
            || safe == whole.to_lowercase();
        if is_telling { safe } else { format!("{safe}_{}", &digest([&whole])[..6]) }
    }
}

/// Each student's files, with paths from their own folder or archive, whose name comes first.
pub type Class = BTreeMap<Student, Vec<Found>>;

fn is_content(found: &Found) -> bool {
    matches!(found.what, What::Kept(_) | What::Trouble(_))
}

fn is_folder_at(found: &Found, depth: usize) -> bool {
    found.path.len() > depth + 1
        || found.path.len() == depth + 1 && matches!(found.what, What::Folder | What::Trouble(_))
}

fn is_from_canvas(all: &[Found], depth: usize) -> bool {
    let is_canvas = |name: &String| names::on_platform(name).is_some_and(|label| label.platform == Platform::Canvas);
    let is_file = |found: &Found| !is_folder_at(found, depth) || names::is_archive(&found.path[depth]);
    let mut content = all.iter().filter(|found| found.path.len() > depth && is_content(found)).peekable();
    content.peek().is_some() && content.all(|found| is_canvas(&found.path[depth]) && is_file(found))
}

/// The depth of the students, below any folders that only wrap the class.
fn students_depth(all: &[Found], depth: usize, exercises: &[String]) -> Option<usize> {
    let content = || all.iter().filter(|found| found.path.len() > depth && is_content(found));
    let folders: BTreeSet<_> =
        content().filter(|found| is_folder_at(found, depth)).map(|found| found.path[depth].to_lowercase()).collect();
    let belongs_to_one_student = content().any(|found| !is_folder_at(found, depth))
        || folders
            .iter()
            .any(|name| ["exercises", "solutions"].contains(&name.as_str()) || exercises.contains(&names::stem(name)));
    match folders.len() {
        _ if is_from_canvas(all, depth) => Some(depth),
        _ if belongs_to_one_student => None,
        0 => None,
        1 => students_depth(all, depth + 1, exercises),
        _ => Some(depth),
    }
}

/// Decides whether the first number in a student's names from Canvas is their id, or the end of a group's name.
fn settle_number(mut student: Student, files: &mut [Found], is_editable: &dyn Fn(&str) -> bool) -> Student {
    let uploads: BTreeSet<_> = files.iter().map(|found| found.path[0].clone()).collect();
    let others: Option<Vec<_>> = uploads.iter().map(|name| names::with_number_in_name(name)).collect();
    let Some(others) = others.filter(|others| others.iter().all(|other| other.id == others[0].id)) else {
        return student;
    };
    let (names::Label { name, id: Some(id), rest, .. }, Some(first_id)) = (&others[0], student.id.clone()) else {
        return student;
    };
    // No two uploads have one id, so a number that several share is the user's.
    let (is_certain, is_unlikely) = (uploads.len() > 1, is_editable(rest));
    if !is_certain && !is_unlikely && first_id.len() > 2 {
        student.alternative = Some(Alternative { name: name.to_string(), id: id.to_string(), is_unlikely });
        return student;
    }
    // Without its number, each name has one reading.
    files.iter_mut().for_each(|found| found.path[0].replace_range(..name.len(), "group"));
    let alternative = (!is_certain).then(|| Alternative { name: student.name.clone(), id: first_id, is_unlikely });
    Student { name: name.to_string(), id: Some(id.to_string()), alternative, ..student }
}

/// Also returns what belongs to nobody.
pub fn sort(all: Vec<Found>, exercises: &[String], is_editable: &dyn Fn(&str) -> bool) -> (Class, Vec<Found>) {
    let in_moodle = |found: &Found| {
        found
            .path
            .iter()
            .position(|name| names::on_platform(name).is_some_and(|label| label.platform == Platform::Moodle))
    };
    let from_moodle = all.iter().any(|found| in_moodle(found).is_some());
    // Beside a lone wrapper there is no other folder, not even an empty one.
    let tops: BTreeSet<_> = all.iter().filter(|found| is_folder_at(found, 0)).map(|found| &found.path[0]).collect();
    let depth = if tops.len() == 1 { students_depth(&all, 0, exercises).unwrap_or(0) } else { 0 };
    let from_canvas = !from_moodle && is_from_canvas(&all, depth);
    let (mut class, mut strays) = (Class::new(), Vec::new());
    for mut found in all {
        let place = if from_moodle { in_moodle(&found) } else { Some(depth).filter(|&depth| depth < found.path.len()) };
        let owner = place.and_then(|place| {
            match names::on_platform(&found.path[place]).filter(|_| from_moodle || from_canvas) {
                Some(names::Label { platform, name, id, is_late, .. }) => {
                    let (name, id, platform) = (name.into(), id.map(String::from), Some(platform));
                    Some((place, Student { name, id, platform, is_late, alternative: None }))
                }
                None if from_canvas || !is_folder_at(&found, place) => None,
                None => Some((place, Student { name: names::stem(&found.path[place]), ..Student::default() })),
            }
        });
        match owner {
            Some((place, student)) => {
                found.path.drain(..place);
                class.entry(student).or_default().push(found);
            }
            None if found.what != What::Folder => strays.push(found),
            None => {}
        }
    }
    if from_canvas {
        class = class
            .into_iter()
            .map(|(student, mut files)| (settle_number(student, &mut files, is_editable), files))
            .collect();
    }
    (class, strays)
}
