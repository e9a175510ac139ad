//! The bundled course, as a student goes through it. `make verify` tries every other mix of its bugs.

use crate::{Suite, add, support::*};
use std::path::PathBuf;

fn course() -> grader_lab::Lab {
    grader_lab::Lab::open(Some(&repository())).unwrap()
}

pub fn tests(suite: &mut Suite) {
    for name in course().names().unwrap() {
        for device in Device::BOTH {
            let name = name.clone();
            suite.add(format!("{}::course::{name}", device.name()), device.needs(), move || {
                walk(&name, Lab::course(device))
            });
        }
        for device in Device::BOTH {
            let (test, name) = (format!("{}::cpp_course::{name}", device.name()), name.clone());
            let is_sample = ["vector-add", "tp0", "timing"].contains(&name.as_str());
            suite.add_one_of_many(is_sample, test, device.needs(), move || walk(&name, Lab::cpp_course(device)));
        }
        suite.add(format!("recorded::{name}"), &[], move || replay(&name));
    }
    add!(suite, []; the_course_is_complete, the_cpp_course_names_no_rust, a_new_student_starts_at_the_first_lab, pack_checks_only_what_was_started, other_mistakes_get_true_descriptions, overlap_is_judged_by_the_order_of_the_work, a_bug_in_several_places_reaches_the_cpp_course);
}

/// The student's files once the earlier stages are fixed.
struct Step {
    /// The first unfixed stage, or `solved`.
    name: String,
    /// The stages whose bugs are still in, as `seed --only` takes them.
    unfixed: String,
    /// The report's words for that stage, and its first hint.
    shown: Option<[String; 2]>,
}

impl Step {
    fn all(lab: &Lab, exercise: &str) -> Vec<Self> {
        let exercise = grader_lab::Lab::open(Some(&lab.root)).unwrap().exercise(exercise).unwrap();
        let stages = &exercise.manifest.stages;
        let ids: Vec<_> = stages.iter().map(|stage| stage.id()).collect();
        let failing = stages.iter().enumerate().map(|(fixed, stage)| Self {
            name: stage.id().into(),
            unfixed: ids[fixed..].join(","),
            shown: Some([format!("{}: stage {} of {}", stage.id(), fixed + 1, ids.len()), stage.hints[0].clone()]),
        });
        failing.chain([Self { name: "solved".into(), unfixed: "none".into(), shown: None }]).collect()
    }

    #[track_caller]
    fn is_reported_by(&self, check: Ran) -> Ran {
        match &self.shown {
            Some([stage, hint]) => check.exits(1).says(stage).says(hint).never_says("mend that first"),
            None => check.exits(0).never_says("was not held to"),
        }
    }

    fn recording(&self, exercise: &str) -> PathBuf {
        fixture(&format!("recorded/{exercise}/{}.zip", self.name))
    }
}

/// Fixing one bug after another, each stage's own finding leads, and the end is a pass.
fn walk(exercise: &str, lab: Lab) {
    let is_recording = lab.device == Device::Gpu && std::env::var_os("GRADER_TEST_RECORD").is_some();
    for (fixed, step) in Step::all(&lab, exercise).iter().enumerate() {
        if fixed > 0 {
            lab.grader(&format!("seed {exercise} --only {}", step.unfixed)).exits(0);
        }
        let mut check = lab.command(&format!("check {exercise}"));
        if is_recording {
            check.arg("--save-evidence").arg(step.recording(exercise));
        }
        step.is_reported_by(Ran::of(&mut check));
    }
}

/// The same walk, judged from the evidence that `make gpu-record` saved on a real GPU.
fn replay(exercise: &str) {
    let lab = Lab::course(Device::Cpu);
    for step in Step::all(&lab, exercise) {
        let replayed = Ran::of(lab.command("check --replay").arg(step.recording(exercise)));
        let replayed = step.is_reported_by(replayed).says(" · NVIDIA ");
        if step.shown.is_none() {
            replayed.says("memcheck, racecheck, initcheck and synccheck found nothing");
        }
    }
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
        let seeded = exercise.seeded(&grader_lab::bugs::Bugs::read(exercise).unwrap(), None).unwrap();
        for file in exercise.editable() {
            assert_eq!(seeded.get(file), Some(&*read(exercise.folder().join(file))), "run `grader seed {name}`");
        }
        assert!(!manifest.benches.is_empty() && exercise.folder().join("reference.rs").exists(), "{name}");
        assert!(read(exercise.folder().join("README.md")).contains(&format!("grader check {name}")), "{name}");
    }
}

fn the_cpp_course_names_no_rust() {
    let lab = Lab::empty(Device::Cpu).without_cargo();
    lab.grader("init . --host cpp").exits(0);
    assert!(!lab.path("solutions").exists());
    let rust = grader_sys::pattern(r"\bRust\b|cudarc|\.rs\b|LaunchConfig|div_ceil|clone_htod|alloc_zeros|grid_dim");
    for name in course().names().unwrap() {
        for file in grader_lab::invocation::files_under(&lab.root, &format!("exercises/{name}")) {
            let text = format!("{file}\n{}", String::from_utf8_lossy(&std::fs::read(lab.path(&file)).unwrap()));
            assert_eq!(rust.find(&text).map(|found| found.as_str()), None, "{file}");
        }
        assert!(lab.read(&format!("exercises/{name}/host.cu")).contains("<<<"), "{name}");
    }
    lab.grader("doctor").exits(0);
    lab.grader("check").exits(1).says("vector-add").says("stage 1 of 4");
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

fn overlap_is_judged_by_the_order_of_the_work() {
    const HOST: &str = "exercises/pipeline/host.cu";
    let lab = Lab::cpp_course(Device::Cpu);
    let check = |edits: &[(&str, &str)]| {
        lab.grader("seed pipeline --only none").exits(0);
        edits.iter().for_each(|(old, new)| _ = lab.edit(HOST, old, new));
        lab.grader("check pipeline --json").report()
    };
    let breaks = |edits: &[(&str, &str)], fault: &str, line_has: &str| {
        let report = check(edits).is("host-misuse");
        let finding = &report.findings()[0];
        assert_eq!(finding["measurements"]["fault"], fault);
        assert_eq!(finding["line"], lab.line_of(HOST, line_has));
    };
    let in_stream = |choice: &'static str| [("const size_t bytes =", choice)];

    // Each chunk has all three of its steps in one of two streams.
    let by_turns =
        "cudaStream_t uploads = pair[first / chunk % 2], kernels = uploads, downloads = uploads; size_t bytes =";
    let pair = ("cudaEvent_t uploaded,", "cudaStream_t pair[] = {uploads, kernels};\n cudaEvent_t uploaded,");
    check(&[pair, ("const size_t bytes =", by_turns)]).is("pass");

    breaks(
        &in_stream("cudaStream_t uploads = kernels, downloads = kernels; size_t bytes ="),
        "in-order",
        "HostToDevice",
    );
    // The default stream waits for the others, and they for it.
    breaks(&in_stream("cudaStream_t kernels = 0; size_t bytes ="), "in-order", "HostToDevice");
    breaks(&[("input.integer(\"chunk\")", "n")], "one-launch", "<<<");
    let wait = "cudaEventSynchronize(computed); cudaStreamSynchronize(downloads);";
    breaks(&[("DeviceToHost, downloads));", &format!("DeviceToHost, downloads));\n{wait}"))], "host-waits", wait);
    let plain = [("cudaMemcpyAsync(pinned_out", "cudaMemcpy(pinned_out"), ("DeviceToHost, downloads", "DeviceToHost")];
    breaks(&plain, "host-waits", "DeviceToHost");
}

fn a_bug_in_several_places_reaches_the_cpp_course() {
    let lab = Lab::cpp_course(Device::Cpu);
    assert_eq!(lab.read("exercises/memory/host.cu").matches("cudaFree(d_gains)").count(), 1);
}
