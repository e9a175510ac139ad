//! What users stored with a released version opens whole. `tests/released/README.md` describes the files.

use crate::{Suite, add, support::*};
use serde_json::Value;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; an_authored_exercise_still_verifies, progress_and_hints_are_kept, a_graded_class_keeps_its_marks);
}

fn format_1() -> Lab {
    let lab = Lab::empty(Device::Cpu);
    Ran::of(lab.program("tar").arg("-xf").arg(fixture("released/format-1.tar.xz"))).exits(0);
    lab
}

fn an_authored_exercise_still_verifies() {
    format_1().grader("--lab lab verify scale").exits(0).says("✓ each bug alone gives its own stage (2 bugs)");
}

fn progress_and_hints_are_kept() {
    let lab = format_1();
    let listed = lab.grader("--lab student list").exits(0).never_says("edited since");
    listed.says("fails at stage 1 of 5 (tail)").says("passed");
    let report = lab.grader("--lab student check reduce --json").report();
    assert_eq!((report.stage(), &report.0["stage"]["hint_number"]), (Some("tail"), &2.into()));
    lab.grader("--lab student check scale").exits(0);
}

fn a_graded_class_keeps_its_marks() {
    let lab = format_1();
    lab.grader("export junit graded").exits(0).says("student-b · scale").says("26% of the elements");
    let stored = || {
        let report: Value = serde_json::from_str(&lab.read("graded/students/student-b/scale.json")).unwrap();
        let mut grades: Value = serde_json::from_str(&lab.read("graded/grades.json")).unwrap();
        grades["notes"].take();
        (lab.read("graded/grades.csv"), grades, report["findings"].clone())
    };
    let before = stored();
    let grade =
        |flags: &str| lab.grader(&format!("--lab lab grade class --out graded --exercise scale {flags}")).exits(0);
    grade("").says("3 marks are kept").says("--regrade");
    assert_eq!(stored(), before);

    // A newcomer who has fixed only the second bug is marked by the class's own rule, until all are marked anew.
    let scale = grader_lab::Lab::open(Some(&lab.path("lab"))).unwrap().exercise("scale").unwrap();
    let work = grader_lab::bugs::Bugs::read(&scale).unwrap().seed(&[Some(0), None]);
    lab.write("class/student-d/kernel.cu", work.get("kernel.cu").unwrap());
    grade("");
    lab.line_of("graded/grades.csv", "student-d,scale,fail,0,");
    grade("--regrade").never_says("kept");
    lab.line_of("graded/grades.csv", "student-d,scale,fail,1,");
}
