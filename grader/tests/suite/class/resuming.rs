//! Nothing is lost, and no fault of the machine's becomes a 0.

use super::*;
use crate::{add, add_exhaustive, pty::Terminal};
use std::process::Stdio;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; a_killed_run_resumes_with_the_same_grades, a_fault_of_the_machine_is_an_error_and_is_tried_again,
        a_broken_solution_grades_nobody, the_output_never_replaces_other_files);
    add_exhaustive!(suite, [Need::Mounts]; a_full_disk_loses_nothing);
    add_exhaustive!(suite, []; a_terminal_shows_the_time_left);
}

/// With the sheet that it must get.
fn class_of_five() -> (Lab, String) {
    let (lab, mut sheet) =
        (small_lab(Device::Cpu), String::from("student,exercise,status,score,max_score,stage,id,review,note\n"));
    for (index, stage) in STAGES.iter().enumerate().skip(1) {
        Work::at(&lab, stage).hand_in(&lab, &format!("s{index}"));
        sheet += &format!("s{index},tp0,fail,{index},6,{stage},,,\n");
    }
    (lab, sheet)
}

fn a_killed_run_resumes_with_the_same_grades() {
    let (lab, sheet) = class_of_five();
    let mark = lab.path("temporary").display().to_string();
    std::fs::create_dir(&mark).unwrap();
    let lab = lab.with("TMPDIR", &mark);
    for results in [2, 4] {
        let mut run = lab.command("grade class --out out --jobs 1").stdout(Stdio::null()).spawn().unwrap();
        wait_until("a result", || results_in(&lab, "out") >= results);
        signal(&run, libc::SIGSTOP);
        lab.grader("grade class --out out").cannot_judge("another `grader grade`", "wait for it");
        run.kill().and_then(|()| run.wait()).unwrap();
        wait_until("no process is left", || processes_with(&mark).is_empty());
        assert!(!lab.path("out/grades.csv").exists());
    }
    assert_eq!(Graded::class(&lab).sheet(), sheet);
}

/// The grades' disk, and then the temporary files', is a small one of the test's own that grows from run to run.
fn a_full_disk_loses_nothing() {
    for (out, temporary, sizes) in [("disk/out", "/tmp", "8k 100k 500k 1500k"), ("out", "disk", "64k 5m 14m 20m")] {
        let (lab, sheet) = class_of_five();
        let script = format!(
            "mkdir disk && mount -t tmpfs -o size=4k none disk || exit
            for size in {sizes} 900m; do
                mount -o remount,size=$size disk
                TMPDIR={temporary} \"$0\" grade class --out {out} >/dev/null
                echo \"$size: $?\"
                cat {out}/grades.csv 2>/dev/null
            done"
        );
        let ran =
            Ran::of(lab.program("unshare").args(["--map-root-user", "--mount", "sh", "-c", &script]).arg(binary()));
        let ran = ran.exits(0).says(&format!("900m: 0\n{sheet}")).says("k: 2\n").says("space").never_says("panicked");
        for row in ran.stdout.lines().filter(|row| row.contains(",tp0,") && !row.contains(",error,,")) {
            assert!(sheet.contains(row), "{}", ran.printed());
        }
    }
}

fn a_fault_of_the_machine_is_an_error_and_is_tried_again() {
    let lab = small_lab(Device::Cpu);
    let solved = Work::solved(&lab);
    solved.hand_in(&lab, "lucky");
    solved.with("kernel.cu", "constexpr", "// unlucky\nconstexpr").hand_in(&lab, "unlucky");
    // A compiler that is killed over one student's kernel, as when memory runs short.
    let compiler = |line: &str| {
        lab.write("tools/bin/g++", format!("#!/bin/sh\n{line}\nexec g++ \"$@\"\n"));
        std::fs::set_permissions(lab.path("tools/bin/g++"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
        Ran::of(lab.command("grade class --out out").env("CXX", lab.path("tools/bin/g++")))
    };
    compiler("grep -qs unlucky kernel.cu && kill -9 $$").exits(2).says("1 submission could not be judged");
    Graded::read(&lab, "out").gives("lucky", "pass 6").gives("unlucky", "error");
    compiler("").exits(0);
    Graded::read(&lab, "out").gives("unlucky", "pass 6");
}

fn a_broken_solution_grades_nobody() {
    let lab = small_lab(Device::Cpu);
    Work::solved(&lab).hand_in(&lab, "a");
    std::fs::copy(lab.path("inputs/cat.png"), lab.path("output_examples/tp0/cat-1.png")).unwrap();
    lab.grader("grade class --out out").cannot_judge("the solution of tp0 fails here", "grader verify tp0");
    assert!(!lab.path("out/grades.csv").exists());
}

fn a_terminal_shows_the_time_left() {
    let (lab, _) = class_of_five();
    let mut terminal = Terminal::run(lab.command("grade class --out out --jobs 1"), 100);
    terminal.expect("of 5, about").expect("left").expect("Wrote grades.csv");
}

fn the_output_never_replaces_other_files() {
    let lab = small_lab(Device::Cpu);
    Work::solved(&lab).hand_in(&lab, "a");
    lab.write("mine/index.html", "mine");
    lab.grader("grade class --out mine").cannot_judge("holds other files", "new folder");
    lab.grader("grade class --out class").cannot_judge("inside --out", "another folder");
    lab.grader("grade nowhere --out out").cannot_judge("cannot read nowhere", "folder or the archive");
    assert_eq!(lab.read("mine/index.html"), "mine");
}
