//! The lab's files, read from small folders that each test writes.

use grader_lab::{ExerciseFolder, Lab, bugs::Bugs, data, evidence, extras, progress::Progress};
use grader_model::*;
use grader_report::describe_error;
use grader_sys::files::{self, Scratch};
use std::sync::Arc;

const MANIFEST: &str = r#"format = 1
title = "double"
editable = ["kernel.cu"]

[[parameter]]
name = "factor"
default = 2
min = 1
max = 8

[[case]]
name = "small"
inputs = [{ generate = "noise", type = "i32", width = 100 }]

[[stage]]
id = "guard"
hints = ["one", "two"]
when = { kind = "out-of-bounds", case = "small" }

[[stage]]
id = "sign"
hints = ["three"]
"#;

const BUGS: &str = r#"format = 1
[[bug]]
stage = "guard"
file = "kernel.cu"
solved = "i < n"
broken = "i <= n"
[[bug]]
stage = "guard"
file = "kernel.cu"
solved = "i < n"
broken = "true"
[[bug]]
stage = "sign"
file = "kernel.cu"
solved = "* factor"
broken = "* -factor"
"#;

const SOLVED: &str = "if (i < n)\n  out[i] = in[i] * factor;\n";

fn array(values: impl IntoIterator<Item = i32>) -> Data {
    let bytes: Vec<_> = values.into_iter().flat_map(i32::to_le_bytes).collect();
    Data { shape: Shape { element: Element::I32, width: bytes.len() / 4, height: 1, channels: 1 }, bytes }
}

fn write_lab() -> Scratch {
    let root = Scratch::new().unwrap();
    for (name, text) in [
        ("exercises/double/exercise.toml", MANIFEST),
        ("exercises/double/kernel.cu", SOLVED),
        ("exercises/double/host.rs", ""),
        ("solutions/double/kernel.cu", SOLVED),
        ("solutions/double/bugs.toml", BUGS),
    ] {
        files::write(&root.join(name), text).unwrap();
    }
    data::write(&array(0..100), &root.join("output_examples/double/small.npy")).unwrap();
    root
}

fn open(root: &Scratch) -> anyhow::Result<ExerciseFolder> {
    Lab::open(Some(root))?.exercise("double")
}

fn load(root: &Scratch) -> Exercise {
    open(root).unwrap().load(Goal::Check { every_case: false }).unwrap()
}

#[test]
fn a_case_is_loaded_with_its_defaults_and_its_reference() {
    let exercise = load(&write_lab());
    let case = &exercise.cases[0];
    assert_eq!((case.parameters["factor"], case.checked, case.inputs[0].shape.width), (2.0, true, 100));
    assert_eq!(*case.expected[0].data, array(0..100));
}

#[test]
fn a_mistake_in_a_manifest_is_named_with_its_line() {
    for (right, wrong, said) in [
        ("title", "tilte", ":2: unknown key `tilte`; did you mean `title`?"),
        ("format = 1", "format = 2", ":1: format 2 needs a newer grader"),
        ("[\"kernel.cu\"]", "[\"../kernel.cu\"]", ":3: `../kernel.cu` leaves the exercise's folder"),
        ("default = 2", "default = 9", ":12: `factor` must be a whole number from 1 to 8"),
        ("default = 2", "", ":12: give this case a value for `factor`"),
        ("width = 100", "width = 0", ":13: give a `width`"),
        ("width = 100 }]", "width = 1 }]\nbudget = { sectors_per_request = 40 }", ":12: `sectors_per_request` must"),
        ("width = 100 }]", "width = 1 }]\nhost = { waves = 2 }", ":12: `occupancy`, `waves` and `overlap` must"),
        ("case = \"small\"", "case = \"smal\"", ":18: there is no case `smal`; did you mean `small`?"),
        ("id = \"sign\"", "id = \"guard\"", ":21: there is already a stage `guard`"),
        ("[\"three\"]", "[]", ":21: give this stage at least one hint"),
    ] {
        let root = write_lab();
        files::write(&root.join("exercises/double/exercise.toml"), MANIFEST.replacen(right, wrong, 1)).unwrap();
        let error = open(&root).err().map(|error| describe_error(&error)).unwrap_or_default();
        assert!(error.contains(&format!("exercise.toml{said}")), "{wrong}: {error}");
    }
}

#[test]
fn bugs_are_seeded_together_and_a_student_always_draws_the_same() {
    let root = write_lab();
    let exercise = open(&root).unwrap();
    let bugs = Bugs::read(&exercise).unwrap();
    assert_eq!(bugs.seed(&[Some(1), Some(0)]).get(KERNEL), Some("if (true)\n  out[i] = in[i] * -factor;\n"));
    assert_eq!(bugs.seed(&[None, None]).get(KERNEL), Some(SOLVED));
    let drawn = |student: &str| bugs.choose(&exercise, Some(student))[0];
    assert!((0..20).all(|number| drawn(&format!("test-{number}")) == drawn(&format!(" TEST-{number} "))));
    assert!((0..20).any(|number| drawn(&format!("test-{number}")) != drawn("test-0")));
}

#[test]
fn bugs_of_two_stages_may_not_overlap() {
    let root = write_lab();
    files::write(&root.join("solutions/double/bugs.toml"), BUGS.replace("\"* factor\"", "\"< n)\"")).unwrap();
    let error = describe_error(&Bugs::read(&open(&root).unwrap()).err().unwrap());
    assert!(error.contains("bugs.toml:15: this overlaps a bug of the stage `guard`"), "{error}");
}

#[test]
fn damaged_progress_is_set_aside_and_not_lost() {
    let root = write_lab();
    files::write(&root.join(".grader/progress.json"), "{ cut").unwrap();
    assert!(Progress::read(&Lab::open(Some(&root)).unwrap()).exercises.is_empty());
    assert_eq!(files::read_text(&root.join(".grader/progress.unreadable-1")).unwrap(), "{ cut");
}

#[test]
fn headers_that_a_student_adds_are_handed_in_unless_they_lie_outside() {
    let root = write_lab();
    let exercise = open(&root).unwrap();
    let mut sources = exercise.sources().unwrap();
    sources.set("lib/mine.h", "#include \"../deep.cuh\"\n#include \"mine.h\"\n".into());
    sources.set("deep.cuh", String::new());
    sources.set("unused.h", String::new());
    assert_eq!(extras::to_hand_in(&exercise, &sources), [""; 0]);
    sources.set(KERNEL, "#include <stdio.h>\n#include \"lib/mine.h\"\n".into());
    assert_eq!(extras::to_hand_in(&exercise, &sources), ["deep.cuh", "lib/mine.h"]);
    assert_eq!(extras::warning(&exercise, &sources), None);

    files::write(&root.join("exercises/outside.h"), "").unwrap();
    sources.set(KERNEL, "#include \"../outside.h\"\n".into());
    assert_eq!(
        extras::warning(&exercise, &sources),
        Some(Note::FilesNotHandedIn { used: vec!["../outside.h".into()] })
    );
}

/// Saves a right output, a partly wrong one and one of another shape, and returns them.
fn save_evidence(root: &Scratch) -> Vec<Data> {
    let outputs = vec![array(0..100), array((0..100).map(|value| value % 60)), array(0..7)];
    let runs = outputs.iter().map(|output| Some(Run { output: Some(Arc::new(output.clone())), ..Run::default() }));
    let results = BatchResults { runs: runs.chain([None]).collect(), printed: String::new() };
    let request = Request::Run(Batch::new(Role::Target, Mode::Judged, [Turn::default(); 4]));
    let saved = Evidence { records: vec![(request, Observation::Ran(results))] };
    let sources = open(root).unwrap().sources().unwrap();
    evidence::save(&root.join("saved"), "double", &load(root), &sources, &saved).unwrap();
    outputs
}

fn load_evidence(root: &Scratch) -> anyhow::Result<(Evidence, Sources)> {
    evidence::SavedEvidence::open(&root.join("saved"))?.load(&load(root))
}

#[test]
fn evidence_comes_back_as_it_was_saved() {
    let root = write_lab();
    let outputs = save_evidence(&root);
    let (loaded, sources) = load_evidence(&root).unwrap();
    assert_eq!(loaded.runs().map(|run| Data::clone(run.output.as_ref().unwrap())).collect::<Vec<_>>(), outputs);
    assert_eq!(sources.get(KERNEL), Some(SOLVED));
}

#[test]
fn evidence_that_is_cut_or_is_for_other_references_is_refused() {
    let root = write_lab();
    save_evidence(&root);
    data::write(&array(1..101), &root.join("output_examples/double/small.npy")).unwrap();
    assert!(describe_error(&load_evidence(&root).unwrap_err()).contains("had other cases or references"));
    let whole = files::read(&root.join("saved")).unwrap();
    files::write(&root.join("saved"), &whole[..whole.len() / 2]).unwrap();
    assert!(describe_error(&load_evidence(&root).unwrap_err()).contains("is damaged"));
}
