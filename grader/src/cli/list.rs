//! `grader list`.

use super::{Passed, Place, json, json_error, say};
use anyhow::Result;
use grader_lab::{
    ExerciseFolder,
    progress::{Outcome, Progress, digest},
};
use grader_report::{FORMAT, describe_error, text, words::printable};
use serde::Serialize;

/// Show each exercise, and the stage that its last check reached
#[derive(clap::Args)]
pub struct Args {
    /// Print the list as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Row {
    name: String,
    title: String,
    current: bool,
    /// Nothing before the first check.
    passed: Option<bool>,
    stage: Option<String>,
    /// Since that check.
    edited: bool,
    standing: String,
    /// The ids of all stages, in order.
    stages: Vec<String>,
    editable: Vec<String>,
    /// The name of its instructions.
    readme: String,
}

fn row(exercise: &ExerciseFolder, last: Option<&Outcome>) -> Row {
    let edited = last.is_some_and(|last| !exercise.sources().is_ok_and(|sources| digest(&sources) == last.digest));
    let standing = last.map_or_else(|| text!("list-unchecked"), |last| grader_report::say(&last.describe(exercise)));
    Row {
        title: exercise.manifest.title.to_string(),
        stages: exercise.manifest.stages.iter().map(|stage| stage.id().into()).collect(),
        editable: exercise.editable().map(String::from).collect(),
        readme: exercise.readme(),
        passed: last.map(|last| last.passed),
        stage: last.and_then(|last| last.stage.clone()),
        standing: if edited { text!("list-edited", standing) } else { standing },
        edited,
        ..Row::default()
    }
}

fn rows(place: &Place) -> Result<Vec<Row>> {
    let lab = place.lab()?;
    let (progress, current) = (Progress::read(&lab), lab.name_or_current(None).ok());
    let rows = lab.names()?.into_iter().map(|name| {
        let last = progress.exercises.get(&name).and_then(|standing| standing.last.as_ref());
        let unreadable =
            |error| Row { standing: text!("unreadable", cause = describe_error(&error)), ..Row::default() };
        Row {
            current: current.as_ref() == Some(&name),
            name: name.clone(),
            ..lab.exercise(&name).map_or_else(unreadable, |exercise| row(&exercise, last))
        }
    });
    Ok(rows.collect())
}

pub fn run(args: Args, place: &Place) -> Passed {
    let rows = json_error(args.json, rows(place))?;
    if args.json {
        return json(&serde_json::json!({ "format": FORMAT, "exercises": rows })).map(|()| true);
    }
    let widest = |part: fn(&Row) -> &String| rows.iter().map(|row| part(row).chars().count()).max().unwrap_or(0);
    let (names, titles) = (widest(|row| &row.name), widest(|row| &row.title));
    for Row { name, title, current, standing, .. } in &rows {
        say(printable(&format!("{} {name:names$}  {title:titles$}  {standing}", if *current { "▸" } else { " " })));
    }
    Ok(true)
}
