//! The class's page, and the score at the head of a student's.

use super::grades::{Grade, Grades, Status};
use crate::{lab::Exercise, sheet::figure, words};
use anyhow::Result;
use askama::Template;
use std::collections::BTreeMap;

const FINDINGS_LISTED: usize = 8;

#[derive(Template)]
#[template(path = "class.html")]
struct Page<'a> {
    grades: &'a Grades,
    summaries: Vec<Summary<'a>>,
}

#[derive(Template)]
#[template(path = "grade.html")]
struct Banner<'a> {
    grade: &'a Grade,
}

pub struct Summary<'a> {
    pub exercise: &'a Exercise,
    pub students: usize,
    pub mean: String,
    /// Where students stand, in teaching order, with how many.
    pub standings: Vec<(String, usize)>,
    pub findings: Vec<(&'a str, usize)>,
}

pub fn summary<'a>(grades: &'a Grades, exercise: &'a Exercise) -> Summary<'a> {
    let own = || grades.grades.iter().filter(|grade| grade.exercise == exercise.name);
    let count = |status: Status, stage: Option<&str>| {
        own().filter(|grade| grade.status == status && grade.stage.as_deref() == stage).count()
    };
    let stages = exercise
        .manifest
        .stages
        .iter()
        .map(|stage| (format!("stuck at {}", stage.id()), count(Status::Fail, Some(stage.id()))));
    let others = [
        ("passed", Status::Pass),
        ("failed at no stage", Status::Fail),
        ("handed nothing in", Status::Missing),
        ("not graded", Status::Error),
    ];
    let mut kinds = BTreeMap::<_, usize>::new();
    own().filter_map(|grade| grade.finding.as_deref()).for_each(|kind| *kinds.entry(kind).or_default() += 1);
    let mut findings: Vec<_> = kinds.into_iter().collect();
    findings.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    findings.truncate(FINDINGS_LISTED);
    let scores: Vec<_> = own().filter_map(|grade| grade.score).collect();
    Summary {
        exercise,
        students: own().count(),
        mean: format!(
            "{} of {}",
            figure(scores.iter().sum::<f64>() / scores.len().max(1) as f64),
            figure(super::score::maximum(exercise))
        ),
        standings: stages.chain(others.map(|(label, status)| (label.into(), count(status, None)))).collect(),
        findings,
    }
}

pub fn render(grades: &Grades, exercises: &[Exercise]) -> Result<String> {
    Ok(Page { grades, summaries: exercises.iter().map(|exercise| summary(grades, exercise)).collect() }.render()?)
}

pub fn banner(grade: &Grade) -> Result<String> {
    Ok(Banner { grade }.render()?)
}
