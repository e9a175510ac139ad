//! The bundled course, as a student goes through it. `make verify` tries every other mix of its bugs.

use crate::{Suite, add, support::*};

fn course() -> grader_lab::Lab {
    grader_lab::Lab::open(Some(&repository())).unwrap()
}

pub fn tests(suite: &mut Suite) {
    for name in course().names().unwrap() {
        for device in Device::BOTH {
            let name = name.clone();
            suite.add(format!("{}::course::{name}", device.name()), device.needs(), move || walk(&name, device));
        }
    }
    add!(suite, []; the_course_is_complete, a_new_student_starts_at_the_first_lab, pack_checks_only_what_was_started, other_mistakes_get_true_descriptions);
}

/// Fixing one bug after another, each stage's own finding leads, and the end is a pass.
fn walk(name: &str, device: Device) {
    let (lab, exercise) = (Lab::course(device), course().exercise(name).unwrap());
    let stages: Vec<_> = exercise.manifest.stages.iter().map(|stage| stage.id()).collect();
    for (fixed, stage) in exercise.manifest.stages.iter().enumerate() {
        if fixed > 0 {
            lab.grader(&format!("seed {name} --only {}", stages[fixed..].join(","))).exits(0);
        }
        let shown = format!("{}: stage {} of {}", stage.id(), fixed + 1, stages.len());
        lab.grader(&format!("check {name}")).exits(1).says(&shown).says(&stage.hints[0]).never_says("mend that first");
    }
    lab.grader(&format!("seed {name} --only none")).exits(0);
    lab.grader(&format!("check {name}")).exits(0).never_says("was not held to");
}

fn the_course_is_complete() {
    let (lab, listed) = (course(), read(repository().join("docs/course.md")));
    assert_eq!(lab.names().unwrap(), lab.course.order);
    let exercises = lab.exercises(None).unwrap();
    let stages: usize = exercises.iter().map(|exercise| exercise.manifest.stages.len()).sum();
    assert!(
        listed.contains(&format!("{} labs with {stages} stages", exercises.len())),
        "docs/course.md is out of date"
    );
    for exercise in &exercises {
        let (name, manifest) = (&exercise.name, &exercise.manifest);
        assert!(listed.contains(&format!("| `{name}` | {} |", manifest.stages.len())), "docs/course.md lacks {name}");
        assert!(manifest.stages.iter().all(|stage| stage.hints.len() == 3), "{name}");
        assert!(!manifest.benches.is_empty() && exercise.folder().join("reference.rs").exists(), "{name}");
        assert!(read(exercise.folder().join("README.md")).contains(&format!("grader check {name}")), "{name}");
    }
}

fn a_new_student_starts_at_the_first_lab() {
    let lab = Lab::empty(Device::Cpu);
    lab.grader("init .").exits(0).says("grader check vector-add");
    assert!(!lab.path("solutions").exists());
    assert_eq!(lab.grader("check --json").report().0["exercise"], "vector-add");
    lab.write("exercises/vector-add/kernel.cu", read(repository().join("solutions/vector-add/kernel.cu")));
    lab.write("exercises/vector-add/host.rs", read(repository().join("solutions/vector-add/host.rs")));
    lab.grader("check").exits(0);
    assert_eq!(lab.grader("check --json").report().0["exercise"], "tp0");
}

fn pack_checks_only_what_was_started() {
    let lab = Lab::course(Device::Cpu);
    lab.edit("exercises/vector-add/kernel.cu", "i <= n", "i < n");
    let ran = lab.grader("pack").exits(0).says("fails at stage 2 of 4");
    assert_eq!(ran.stdout.matches("not started").count(), course().names().unwrap().len() - 1);
}

fn other_mistakes_get_true_descriptions() {
    let lab = Lab::course(Device::Cpu);
    let check = |name: &str, bugs: &str, file: &str, old: &str, new: &str| {
        lab.grader(&format!("seed {name} --only {bugs}")).exits(0);
        lab.edit(&format!("exercises/{name}/{file}"), old, new);
        lab.grader(&format!("check {name} --json")).report()
    };
    // Errors of a few units, and a wrong tail.
    assert_ne!(check("grayscale", "none", "kernel.cu", "const float luma", "const int luma").kind(), "overflow");
    let tail = check("scan", "none", "host.rs", "self.scan(&totals)?", "totals");
    assert!(tail.kind() != "pass" && tail.findings().iter().all(|finding| finding["kind"] != "seams"));
    check("scan", "none", "kernel.cu", "blockIdx.x > 0 && ", "").is("out-of-bounds").says("-1 wraps around");
    // Both sides of this race are copies of a struct.
    let race = check("tiled-blur", "none", "kernel.cu", "__syncthreads();", "").is("race");
    let reads = lab.line_of("exercises/tiled-blur/kernel.cu", "uchar3 pixel =");
    assert_eq!((race.findings().len(), &race.findings()[0]["other"]["line"]), (1, &reads.into()));
    // These are like a stage's symptom, and its hint would mislead.
    let clears = "if (!blockIdx.x) bins[bin] = 0;\n atomicAdd(&bins[bin]";
    assert_eq!(check("histogram", "none", "kernel.cu", "atomicAdd(&bins[bin]", clears).is("race").stage(), None);
    assert_eq!(
        check("transpose", "none", "kernel.cu", "__syncthreads();", "").is("race|uninitialized-read").stage(),
        None
    );
    let no_threads =
        check("occupancy", "none", "host.rs", "next_multiple_of(warp)", "div_euclid(warp).wrapping_mul(warp)");
    assert_eq!(no_threads.is("driver-error").stage(), None);
    // The long text fails too, but for a later stage's reason.
    let unset = check("count-chars", "start,long-text", "kernel.cu", "", "").is("uninitialized-read");
    assert_eq!(unset.findings()[0]["clues"], serde_json::json!(["it is wrong only when the size is above 256"]));
}
