//! `grader hint` for mistakes that nobody seeded, in a lab that has no solutions.

use crate::{Suite, add, add_exhaustive, add_on_both, own_labs::with_own, support::*};
use serde_json::{Value, json};
use std::{fs, io::Read, process::Stdio};

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite; three_steps_lead_to_the_line_and_never_show_the_edit);
    add!(suite, [];
        the_hint_limit_holds_for_a_mistake_of_ones_own,
        a_slip_in_a_rust_host_is_found,
        a_slip_in_a_program_exercise_is_found,
        a_mistake_just_made_comes_before_the_seeded_bugs_that_remain,
        a_seeded_bug_gets_its_stages_hints_without_a_search,
        a_mended_bugs_hint_is_not_given_again,
        ctrl_c_leaves_the_files_and_the_cache_as_they_were,
    );
    add_exhaustive!(suite, [];
        a_slip_in_a_cpp_host_is_found,
        one_of_two_slips_is_found_and_not_called_proved,
        what_changed_since_the_last_check_is_found_whatever_its_kind,
        no_line_is_guessed,
    );
}

/// A student's lab in which this exercise is solved.
pub fn solved_by_a_student(device: Device, exercise: &str) -> Lab {
    let lab = Lab::empty(device);
    lab.grader("init .").exits(0);
    for name in ["kernel.cu", "host.rs", "Makefile"] {
        if let Ok(text) = fs::read(repository().join("solutions").join(exercise).join(name)) {
            lab.write(&format!("exercises/{exercise}/{name}"), text);
        }
    }
    lab
}

fn all_hints(lab: &Lab, exercise: &str) -> Value {
    lab.grader(&format!("hint {exercise} --all --json")).exits(0).json()
}

fn place(file: &str, line: usize, proved: bool) -> Value {
    json!({ "file": file, "line": line, "proved": proved })
}

const INVERT: &str = "exercises/invert/kernel.cu";
const VECTOR_ADD: &str = "exercises/vector-add/kernel.cu";

fn three_steps_lead_to_the_line_and_never_show_the_edit(device: Device) {
    let (lab, kernel) = (solved_by_a_student(device, "blur-2d"), "exercises/blur-2d/kernel.cu");
    let line = lab.edit(kernel, "(ny * width + nx)", "(ny * height + nx)");
    let (faulty, at) = (lab.read(kernel), format!("kernel.cu:{line}"));
    lab.grader("check blur-2d").exits(1).says("Find the line: grader hint blur-2d");
    lab.grader("hint blur-2d")
        .exits(0)
        .says("Looking for")
        .says("Hint 1 of 3")
        .says("indexing")
        .never_says("Hint 2")
        .never_says(&at);
    lab.grader("hint blur-2d").never_says("Looking for").says("Hint 2 of 3").says("`blur2d`").never_says(&at);
    lab.grader("hint blur-2d").says("Hint 3 of 3").says(&at).never_says("ny * width");

    let answer = all_hints(&lab, "blur-2d");
    assert_eq!((&answer["format"], &answer["exercise"]), (&json!(1), &json!("blur-2d")));
    assert_eq!((answer["hints"].as_array().unwrap().len(), &answer["place"]), (3, &place("kernel.cu", line, true)));
    assert_eq!(lab.read(kernel), faulty);

    lab.edit(kernel, "(ny * height + nx)", "(ny * width + nx)");
    assert_eq!(
        all_hints(&lab, "blur-2d"),
        json!({ "format": 1, "exercise": "blur-2d", "hints": [], "of": 0, "place": null })
    );
}

fn the_hint_limit_holds_for_a_mistake_of_ones_own() {
    let lab = solved_by_a_student(Device::Cpu, "invert");
    let (line, course) = (lab.edit(INVERT, "255 - in", "255 + in"), lab.read("exercises/course.toml"));
    for limit in [0, 2, 3] {
        lab.write("exercises/course.toml", format!("hint_limit = {limit}\n{course}"));
        let answer = all_hints(&lab, "invert");
        assert_eq!(answer["hints"].as_array().unwrap().len(), limit);
        assert_eq!(answer["place"], if limit == 3 { place("kernel.cu", line, true) } else { Value::Null });
        assert_eq!(lab.grader("hint invert").stdout.contains(&format!("kernel.cu:{line}")), limit == 3);
    }
}

fn a_slip_in_a_rust_host_is_found() {
    let lab = solved_by_a_student(Device::Cpu, "invert");
    let line = lab.edit("exercises/invert/host.rs", "(width * height)", "(width + height)");
    assert_eq!(all_hints(&lab, "invert")["place"], place("host.rs", line, true));
}

fn a_slip_in_a_cpp_host_is_found() {
    let lab = Lab::cpp_course(Device::Cpu);
    lab.grader("seed reduce --only none").exits(0);
    fs::remove_dir_all(lab.path("solutions")).unwrap();
    let line = lab.edit("exercises/reduce/host.cu", "blocks * sizeof(long long)", "blocks * sizeof(int)");
    assert_eq!(all_hints(&lab, "reduce")["place"], place("host.cu", line, true));
}

fn a_slip_in_a_program_exercise_is_found() {
    let (lab, source) = (with_own(Device::Cpu, "stencil"), "exercises/stencil/stencil.cu");
    lab.write(source, read(fixture("labs/stencil/solved/stencil.cu")));
    fs::remove_dir_all(lab.path("solutions")).unwrap();
    let line = lab.edit(source, "sum += tile", "sum -= tile");
    assert_eq!(all_hints(&lab, "stencil")["place"], place("stencil.cu", line, true));
}

fn a_mistake_just_made_comes_before_the_seeded_bugs_that_remain() {
    let (lab, kernel) = (solved_by_a_student(Device::Cpu, "count-chars"), "exercises/count-chars/kernel.cu");
    lab.write("exercises/count-chars/host.rs", lab.read("exercises/count-chars/.starter/host.rs"));
    let line = lab.edit(kernel, "atomicAdd(&found, 1)", "atomicInc(&found, 1)");
    lab.grader("check count-chars --json").report().is("low-total");
    assert_eq!(all_hints(&lab, "count-chars")["place"], place("kernel.cu", line, false));
}

fn a_seeded_bug_gets_its_stages_hints_without_a_search() {
    let lab = Lab::empty(Device::Cpu);
    lab.grader("init .").exits(0);
    lab.write(VECTOR_ADD, format!("// A note of mine.\n{}", lab.read(VECTOR_ADD)));
    let answer = lab.grader("hint vector-add --all --json").never_says("Looking for").json();
    assert!(answer["hints"][2].as_str().unwrap().starts_with("Indices run from 0"), "{answer}");
    assert_eq!(answer["place"], place("kernel.cu", lab.line_of(VECTOR_ADD, "i <= n"), false));
}

fn a_mended_bugs_hint_is_not_given_again() {
    let lab = solved_by_a_student(Device::Cpu, "vector-add");
    lab.edit(VECTOR_ADD, "a[i] + b[i]", "a[i + 1] + b[i]");
    assert_eq!(lab.grader("check vector-add --json").report().is("out-of-bounds").stage(), None);
    // Without the digests of the seeded lines, the symptom is all there is to go by.
    fs::remove_file(lab.path("exercises/vector-add/.starter/seeded.json")).unwrap();
    assert_eq!(lab.grader("check vector-add --json --again").report().stage(), Some("past-the-end"));
}

fn one_of_two_slips_is_found_and_not_called_proved() {
    let lab = solved_by_a_student(Device::Cpu, "invert");
    let lines = [lab.edit(INVERT, "int c = 0", "int c = 1"), lab.edit(INVERT, "255 - in", "255 + in")];
    let answer = all_hints(&lab, "invert");
    assert!(lines.iter().any(|&line| answer["place"] == place("kernel.cu", line, false)), "{answer}");
    assert!(answer["hints"][2].as_str().unwrap().contains("second mistake"), "{answer}");
}

fn what_changed_since_the_last_check_is_found_whatever_its_kind() {
    let lab = solved_by_a_student(Device::Cpu, "invert");
    lab.grader("check invert").exits(0);
    let line = lab.edit(INVERT, "255 - in[i]", "77");
    assert_eq!(all_hints(&lab, "invert")["place"], place("kernel.cu", line, true));
}

fn no_line_is_guessed() {
    let lab = solved_by_a_student(Device::Cpu, "invert");
    lab.edit(INVERT, "255 - in[i]", "77");
    let answer = all_hints(&lab, "invert");
    assert!(
        answer["place"].is_null() && answer["hints"][0].as_str().unwrap().contains("I don't know where"),
        "{answer}"
    );
}

fn ctrl_c_leaves_the_files_and_the_cache_as_they_were() {
    let lab = solved_by_a_student(Device::Cpu, "invert");
    lab.edit(INVERT, "255 - in[i]", "77");
    let (faulty, temporary) = (lab.read(INVERT), tempfile::tempdir().unwrap());
    lab.grader("check invert").exits(1);
    let mut child = lab.command("hint invert").env("TMPDIR", temporary.path()).stderr(Stdio::piped()).spawn().unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0; 7]).unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    // SAFETY: `kill` has no preconditions, and the process is a child of this one.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((lab.read(INVERT), temporary.path().read_dir().unwrap().count()), (faulty, 0));
    assert!(!lab.path(".grader/hints").exists());
    lab.grader("check invert --again").exits(1);
}
