//! One exercise of a handout as a Jupyter notebook. It holds the exercise's files, so that it works alone in Colab.

use super::handout::Files;
use anyhow::Result;
use base64::{Engine, engine::general_purpose::STANDARD};
use grader_lab::{ExerciseFolder, Lab};
use grader_model::KERNEL;
use grader_report::text;
use grader_sys::files;
use serde_json::{Value, json};
use std::io::{Cursor, Write};
use zip::{ZipWriter, write::SimpleFileOptions};

/// `handout` has the files of a lab that holds the exercise. `address` is that of the grader's wheel.
pub fn of(lab: &Lab, exercise: &ExerciseFolder, handout: &Files, address: Option<&str>) -> Result<Vec<u8>> {
    let name = shlex::try_quote(&exercise.name)?;
    let file =
        |file: &str| handout.get(&format!("exercises/{}/{file}", exercise.name)).map(|bytes| files::decode(bytes));
    let markdown = |source: String| json!({ "cell_type": "markdown", "metadata": {}, "source": source });
    let code = |source: String| json!({ "cell_type": "code", "metadata": {}, "source": source, "execution_count": null, "outputs": [] });

    // A string in JSON is one in Python too.
    let mut set_up = code(format!(
        "#@title {}\nPACKAGE = {}\nNO_PACKAGE = {}\nLAB = \"{}\"\n{}",
        text!("notebook-set-up"),
        json!(address.unwrap_or_default()),
        json!(text!("notebook-no-package")),
        STANDARD.encode(archive(lab, exercise, handout)?),
        include_str!("../../templates/handout/set_up.ipy"),
    ));
    set_up["metadata"] = json!({ "cellView": "form", "jupyter": { "source_hidden": true } });

    let mut cells = Vec::from_iter(file(&exercise.readme()).map(markdown));
    cells.extend([set_up, markdown(text!("notebook-how"))]);
    let mut editable = Vec::from_iter(exercise.editable());
    editable.sort_by_key(|&file| file == KERNEL);
    for edited in editable {
        let word = shlex::try_quote(edited)?;
        cells.push(code(format!("%%grader check {name} {word}\n{}", file(edited).unwrap_or_default())));
    }
    cells.extend([markdown(text!("notebook-more")), code(format!("%grader hint {name}"))]);
    cells.extend([markdown(text!("notebook-hand-in")), code(format!("%grader pack {name} --out submission.zip"))]);
    cells.iter_mut().enumerate().for_each(|(index, cell)| cell["id"] = format!("cell-{index}").into());

    let metadata: Value =
        json!({ "kernelspec": { "name": "python3", "display_name": "Python 3", "language": "python" } });
    Ok(serde_json::to_vec_pretty(&json!({ "nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells }))?)
}

/// The handout's files that this exercise needs, as a zip.
fn archive(lab: &Lab, exercise: &ExerciseFolder, handout: &Files) -> Result<Vec<u8>> {
    let inputs = Vec::from_iter(exercise.input_files());
    let is_needed = |path: &str| match path.split('/').collect::<Vec<_>>()[..] {
        ["exercises" | "output_examples", name, _, ..] => name == exercise.name,
        ["exercises", _] | ["inputs", "README.md"] => true,
        _ => inputs.contains(&lab.root.join(path)),
    };
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in handout.iter().filter(|(path, _)| is_needed(path)) {
        let is_program = contents.starts_with(b"\x7fELF") || contents.starts_with(b"#!");
        zip.start_file(path, SimpleFileOptions::default().unix_permissions(if is_program { 0o755 } else { 0o644 }))?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}
