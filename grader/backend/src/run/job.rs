//! Writes the work for a host into a folder.

use anyhow::Result;
use grader_model::{
    Exercise, Form, MachineFault, Mode, Turn,
    protocol::{self, Job},
    sizes,
};
use grader_sys::files;
use std::{
    collections::BTreeSet,
    fmt::Write,
    path::{Path, PathBuf},
};

/// Of timed runs, only the first has its output kept.
pub fn output_file(scratch: &Path, mode: Mode, run: usize) -> Option<PathBuf> {
    (mode != Mode::Timed || run == 0).then(|| scratch.join(format!("output-{run}")))
}

/// Whether the CPU device runs the blocks of this turn one after another.
pub fn is_in_order(exercise: &Exercise, turn: Turn) -> bool {
    turn.is_second() && exercise.cases[turn.case].checked
}

/// Returns the job's file.
pub fn write(
    scratch: &Path,
    kernel: Option<&Path>,
    exercise: &Exercise,
    turns: &[Turn],
    mode: Mode,
) -> Result<PathBuf> {
    let mut job = Job { kernel: kernel.map(Path::to_owned), runs: Vec::new() };
    let mut written = BTreeSet::new();
    for (index, &turn) in turns.iter().enumerate() {
        let (Turn { poison, checked, .. }, case, mut inputs) = (turn, &exercise.cases[turn.case], Vec::new());
        for (position, input) in case.inputs.iter().enumerate() {
            let path = scratch.join(format!("input-{}-{position}", turn.case));
            if written.insert(path.clone()) {
                files::write(&path, &input.bytes)?;
            }
            inputs.push((path, input.shape));
        }
        let shapes: Vec<_> = inputs.iter().map(|&(_, shape)| shape).collect();
        let parameters = sizes::evaluate(&exercise.sizes, &shapes, &case.parameters)?;
        let output = output_file(scratch, mode, index).unwrap_or("/dev/null".into());
        job.runs.push(protocol::Run {
            inputs,
            parameters,
            output,
            poison,
            checked,
            in_order: is_in_order(exercise, turn),
        });
    }
    let contents = match exercise.form {
        Form::RustHost => serde_json::to_string(&job).map_err(|_| MachineFault::PathNotUtf8)?,
        Form::CppHost | Form::Program => as_lines(&job)?,
    };
    let path = scratch.join("job");
    files::write(&path, contents).map(|()| path)
}

/// As `cuda/harness.cpp` reads it. A parameter is given by its bits, as a locale may change the decimal point.
fn as_lines(job: &Job) -> Result<String> {
    let mut text = String::new();
    let shown = |path: &Path| path.to_str().map(String::from).ok_or(MachineFault::PathNotUtf8);
    for run in &job.runs {
        let [checked, in_order] = [run.checked, run.in_order].map(u8::from);
        writeln!(text, "{} {checked} {in_order} {} {}", run.poison, run.inputs.len(), run.parameters.len())?;
        for (path, shape) in &run.inputs {
            writeln!(
                text,
                "{} {} {} {} {}",
                shape.element as u8,
                shape.width,
                shape.height,
                shape.channels,
                shown(path)?
            )?;
        }
        for (name, value) in &run.parameters {
            writeln!(text, "{} {name}", value.to_bits())?;
        }
        writeln!(text, "{}", shown(&run.output)?)?;
    }
    Ok(text)
}
