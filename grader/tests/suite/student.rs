//! `list`, `diff`, `reset` and `pack`, and the record of progress.

use crate::{Suite, add, authoring::with_saxpy, support::*};
use std::io::Read;

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        list_shows_the_stage_reached_and_the_current_exercise,
        damaged_progress_is_set_aside_and_blocks_nothing,
        diff_and_reset_know_the_starter_that_was_given,
        pack_zips_the_files_as_they_are,
        a_file_outside_the_exercise_gets_a_warning,
    );
}

fn list_shows_the_stage_reached_and_the_current_exercise() {
    let lab = with_saxpy();
    let rows = || {
        lab.grader("list")
            .exits(0)
            .stdout
            .lines()
            .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    lab.grader("check tp0 --solution").exits(0);
    assert_eq!(rows(), ["▸ tp0 box blur not checked yet", "saxpy saxpy not checked yet"]);
    lab.grader("check").exits(1);
    assert_eq!(rows()[0], "▸ tp0 box blur fails at stage 1 of 6 (build)");
    lab.grader("seed tp0 --only none");
    assert_eq!(rows()[0], "▸ tp0 box blur fails at stage 1 of 6 (build) (edited since)");
    lab.grader("check").exits(0);
    assert_eq!(rows(), ["tp0 box blur passed", "▸ saxpy saxpy not checked yet"]);
    assert_eq!(lab.grader("check --json").json()["exercise"], "saxpy");
    assert_eq!(lab.grader("list --json").json()["exercises"][1]["stage"], "out-of-bounds");
}

fn damaged_progress_is_set_aside_and_blocks_nothing() {
    let lab = Lab::starter(Device::Cpu);
    for (damage, number) in [("{\"format\": 1, \"exerc", 1), ("", 2), ("{\"format\": 9, \"exercises\": {}}", 3)] {
        lab.write(".grader/progress.json", damage);
        lab.grader("check tp0 --json").says("was moved to").report().is("compile-error");
        assert_eq!(lab.read(&format!(".grader/progress.unreadable-{number}")), damage);
    }
    std::fs::remove_file(lab.path(".grader/progress.json")).unwrap();
    std::fs::create_dir(lab.path(".grader/progress.json")).unwrap();
    lab.grader("check tp0").exits(1).says("stage 1 of 6").says("progress was not saved");
}

fn diff_and_reset_know_the_starter_that_was_given() {
    let course = Lab::starter(Device::Cpu);
    course.write("roster.csv", "test-01");
    course.grader("handout labs --roster roster.csv").exits(0);
    course
        .grader("diff --solution")
        .exits(0)
        .says("-    const int size = width * height;\n+    const int size = width * height * CHANNELS;");

    let mut lab = course;
    lab.root.push("labs/test-01");
    let given = lab.read(HOST);
    lab.write(KERNEL, lab.read(KERNEL).replace('\n', "\r\n"));
    lab.grader("diff").exits(0).says("the same as the starter");
    lab.edit(HOST, "(THREADS, 0, 0)", "(THREADS, 1, 1)");
    let ran = lab.grader("diff tp0").says("--- starter/host.rs\n+++ yours/host.rs").never_says("kernel.cu");
    assert_eq!(ran.stdout.lines().filter(|line| line.starts_with("+ ") || line.starts_with("- ")).count(), 2);
    lab.grader("diff --solution").cannot_judge("no solutions", "--instructor");

    let mine = lab.read(HOST);
    std::fs::remove_file(lab.path(KERNEL)).unwrap();
    lab.grader("check").cannot_judge("kernel.cu is missing", "grader reset");
    lab.grader("reset tp0").exits(0).says(".grader/backups/tp0-1");
    assert_eq!((lab.read(HOST), lab.read(&format!(".grader/backups/tp0-1/{HOST}"))), (given, mine));
    lab.grader("check").exits(1);
}

fn pack_zips_the_files_as_they_are() {
    let lab = Lab::seeded(Device::Cpu, "half");
    let kernel = [lab.read(KERNEL).as_bytes(), b"// \xe9\r\n"].concat();
    lab.write(KERNEL, &kernel);
    lab.grader("pack").exits(0).says("stage 5 of 6 (half)").says("Hand in submission.zip");
    let mut zip = zip::ZipArchive::new(std::fs::File::open(lab.path("submission.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 3);
    let mut packed = Vec::new();
    zip.by_name(KERNEL).unwrap().read_to_end(&mut packed).unwrap();
    assert_eq!(packed, kernel);

    lab.grader(&format!("pack --out {KERNEL}")).cannot_judge("no zip file", ".zip");
    lab.edit(HOST, "512", "256");
    lab.with("CXX", "none").grader("pack").exits(0).says("not checked, as CXX").says("earlier one is kept");
}

fn a_file_outside_the_exercise_gets_a_warning() {
    let lab = Lab::seeded(Device::Cpu, "half");
    let (kernel, line) = (lab.read(KERNEL), "#include \"../util.cuh\"");
    lab.write("exercises/util.cuh", "");
    lab.write("exercises/tp0/own.h", "");
    lab.write(KERNEL, format!("{kernel}#include \"own.h\"\n// {line}\n"));
    lab.grader("pack").exits(0).says("Hand in").never_says("Warning");
    lab.write(KERNEL, format!("{kernel}{line}\n"));
    let warning = "your code uses ../util.cuh";
    lab.grader("check tp0").exits(1).says(warning);
    lab.grader("pack").exits(0).says(warning).says("pack again").never_says("Hand in");
}
