//! The instructor's page: where the class stands in each exercise, and each student's work, to mark from.

use super::{Absent, ClassMistake, Grade, GradeStatus, dossier::Dossier, out_of};
use crate::{text, words};
use anyhow::Result;
use askama::Template;
use grader_model::manifest::Manifest;
use std::{cmp::Reverse, collections::BTreeMap};

const FINDINGS_LISTED: usize = 8;

#[derive(Default, Template)]
#[template(path = "class.html")]
pub struct Page<'a> {
    pub grades: &'a [Grade],
    /// One for each grade.
    pub dossiers: &'a [Dossier],
    pub summaries: &'a [Summary<'a>],
    pub absent: &'a [Absent],
    /// The indices of two grades, and how alike their work is.
    pub copies: &'a [([usize; 2], String)],
    /// The rows of `overrides.csv` that are about none of these grades.
    pub other_overrides: &'a [[String; 5]],
    pub notes: &'a [String],
    /// Whether the submissions ran in a sandbox.
    pub confined: bool,
    /// It tells this class from others in the browser's storage.
    pub key: &'a str,
}

impl Page<'_> {
    fn handed_in_nothing(&self) -> usize {
        self.absent.len() + self.grades.iter().filter(|grade| grade.status == GradeStatus::Missing).count()
    }

    fn both(&self, sides: &[usize; 2]) -> [&Grade; 2] {
        sides.map(|side| &self.grades[side])
    }

    fn has_copy(&self, index: &usize) -> bool {
        self.dossiers.get(*index).is_some_and(|dossier| !dossier.copies.is_empty())
    }
}

/// JSON that can stand in a `script` element, whatever its strings hold.
fn embedded(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default().replace('<', "\\u003c")
}

/// How the class did in one exercise.
pub struct Summary<'a> {
    pub name: &'a str,
    pub title: &'a str,
    pub students: usize,
    pub mean: String,
    /// Where students stand, in teaching order, with how many.
    pub standings: Vec<(String, usize)>,
    /// For each stage, how many have not earned it.
    pub unearned: Vec<(&'a str, usize)>,
    /// The commonest kinds of first finding, with how many.
    pub findings: Vec<(&'a str, usize)>,
    /// The largest group first.
    pub groups: Vec<Group<'a>>,
}

/// The students who have one kind of mistake on one line.
pub struct Group<'a> {
    pub place: String,
    pub mistake: &'a ClassMistake,
    pub members: Vec<&'a Grade>,
}

fn groups<'a>(grades: &[&'a Grade]) -> Vec<Group<'a>> {
    let mut groups = BTreeMap::new();
    for (&grade, mistake) in grades.iter().filter_map(|grade| Some((grade, grade.mistake.as_ref()?))) {
        let ClassMistake { file, in_solution, code, kind, .. } = mistake;
        let place = in_solution.map_or_else(|| text!("class-own-code", file), |line| format!("{file}:{line}"));
        let group =
            groups.entry((file, in_solution, code, kind)).or_insert(Group { place, mistake, members: Vec::new() });
        group.members.push(grade);
    }
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| Reverse(group.members.len()));
    groups
}

impl<'a> Summary<'a> {
    /// `grades` may include those of other exercises.
    pub fn new(name: &'a str, manifest: &'a Manifest, max_score: f64, grades: &'a [Grade]) -> Self {
        let grades: Vec<_> = grades.iter().filter(|grade| grade.exercise == name).collect();
        let count = |status: GradeStatus, stage: Option<&str>| {
            grades.iter().filter(|grade| grade.status == status && grade.stage.as_deref() == stage).count()
        };
        let stuck = |stage| (text!("standing-stuck", stage), count(GradeStatus::Fail, Some(stage)));
        let mut standings: Vec<_> = manifest.stages.iter().map(|stage| stuck(stage.id())).collect();
        standings.extend([
            (text!("standing-passed"), count(GradeStatus::Pass, None)),
            (text!("standing-no-stage"), count(GradeStatus::Fail, None)),
            (text!("standing-missing"), count(GradeStatus::Missing, None)),
            (text!("standing-error"), count(GradeStatus::Error, None)),
        ]);

        let lost = |id: &str| {
            let reasons = grades.iter().flat_map(|grade| &grade.reasons);
            reasons.filter(|reason| !reason.is_earned && reason.stage.as_deref() == Some(id)).count()
        };
        let unearned = manifest.stages.iter().map(|stage| (stage.id(), lost(stage.id()))).collect();

        let mut kinds = BTreeMap::<_, usize>::new();
        for kind in grades.iter().filter_map(|grade| grade.finding.as_deref()) {
            *kinds.entry(kind).or_default() += 1;
        }
        let mut findings = Vec::from_iter(kinds);
        findings.sort_by_key(|&(_, count)| Reverse(count));
        findings.truncate(FINDINGS_LISTED);

        let scores: Vec<_> = grades.iter().filter_map(|grade| grade.score).collect();
        let mean = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
        Self {
            name,
            title: &manifest.title,
            students: grades.len(),
            mean: out_of(mean, max_score),
            standings,
            unearned,
            findings,
            groups: groups(&grades),
        }
    }
}

pub fn render(page: &Page) -> Result<String> {
    Ok(page.render()?)
}
