//! The instructor's page: where the class stands in each exercise, and whose work to review.

use super::{ClassMistake, Grade, GradeStatus, out_of};
use crate::{text, words};
use anyhow::Result;
use askama::Template;
use grader_model::manifest::Manifest;
use std::{cmp::Reverse, collections::BTreeMap};

const FINDINGS_LISTED: usize = 8;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    grades: &'a [Grade],
    summaries: &'a [Summary<'a>],
    notes: &'a [String],
    confined: bool,
}

/// How the class did in one exercise.
pub struct Summary<'a> {
    pub name: &'a str,
    pub title: &'a str,
    pub students: usize,
    pub mean: String,
    /// Where students stand, in teaching order, with how many.
    pub standings: Vec<(String, usize)>,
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
            findings,
            groups: groups(&grades),
        }
    }
}

/// `confined` says whether the submissions ran in a sandbox.
pub fn render(grades: &[Grade], summaries: &[Summary], notes: &[String], confined: bool) -> Result<String> {
    Ok(Page { grades, summaries, notes, confined }.render()?)
}
