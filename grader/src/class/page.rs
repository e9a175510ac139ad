//! Gathers what the class's page shows.

use super::{grades::Grades, score};
use anyhow::Result;
use grader_lab::ExerciseFolder;
use grader_report::class::{self, Summary};

pub fn summary<'a>(grades: &'a Grades, exercise: &'a ExerciseFolder) -> Summary<'a> {
    Summary::new(&exercise.name, &exercise.manifest, score::maximum(exercise), &grades.grades)
}

pub fn render(grades: &Grades, exercises: &[ExerciseFolder]) -> Result<String> {
    let summaries: Vec<_> = exercises.iter().map(|exercise| summary(grades, exercise)).collect();
    class::render(&grades.grades, &summaries, &grades.notes, grades.confined)
}
