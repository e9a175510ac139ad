//! What `check` says of a learner's own edits, of ways to dodge a lab, and of honest solutions in other styles.

use crate::{Suite, add, hints::solved_by_a_student, support::*};

/// A file of `own-work/mistakes`, the kind of its first finding, what must be said, and what would mislead.
const MISTAKES: [(&str, &str, &str, &str); 20] = [
    ("blur-2d--height.cu", "out-of-bounds", "square images only", "radius is 2"),
    ("blur-2d--uninit.cu", "uninitialized-read", "`sum`", "overflow"),
    ("count-chars--init-decl-final.cu", "compile-error", "initialiser", "unwritten"),
    ("count-chars--lazy-one-thread.cu", "unstable", "The work is not parallel", "Pass"),
    ("count-chars--no-amp.cu", "compile-error", "invalid conversion", "null pointer"),
    ("invert--2d.cu", "partial-coverage", "the launch has only one dimension", "different blocks"),
    ("invert--c-loop.cu", "workload", "every thread do all the work", "too slow"),
    ("invert--no-times3.cu", "partial-coverage", "work out the same index", "How many threads"),
    ("tiled-blur--drop-test.cu", "out-of-bounds", "before the start", "rounded up"),
    ("tiled-blur--lazy-all-load.cu", "workload", "each element of shared memory", "Pass"),
    ("tiled-blur--lazy-no-tile.cu", "workload", "The handout asks", "Pass"),
    ("tiled-blur--le-side.cu", "out-of-bounds", "range of this index", "stage 1"),
    ("tiled-blur--sync-in-loop.cu", "barrier-divergence", "waits at this barrier", "nothing to order"),
    ("tp0--block16.rs", "partial-coverage", "differ only in `threadIdx.y`", "stop short"),
    ("tp0--inplace.rs", "race", "no barrier can mend that", "another mistake"),
    ("tp0--offset1.cu", "race", "the same index", "__syncthreads"),
    ("vector-add--lazy-one-thread.cu", "workload", "not parallel", "Pass"),
    ("vector-add--no-cap.rs", "workload", "The handout limits", "Pass"),
    ("vector-add--start-at-1.cu", "out-of-bounds", "before the start", "rounded up"),
    ("vector-add--stride-block-final.cu", "workload", "same work over again", "Pass"),
];

pub fn tests(suite: &mut Suite) {
    for (index, (file, kind, wanted, misleading)) in MISTAKES.into_iter().enumerate() {
        for device in Device::BOTH {
            let is_sample = index % 2 == 0 || kind == "workload";
            suite.add_one_of_many(
                is_sample,
                format!("{}::mistake::{file}", device.name()),
                device.needs(),
                move || {
                    let exercise = file.split_once("--").unwrap().0;
                    let (lab, name) = (
                        solved_by_a_student(device, exercise),
                        if file.ends_with(".rs") { "host.rs" } else { "kernel.cu" },
                    );
                    lab.write(
                        &format!("exercises/{exercise}/{name}"),
                        read(fixture(&format!("own-work/mistakes/{file}"))),
                    );
                    // Where nvcc runs, it refuses code in its own words.
                    if kind != "compile-error" || device == Device::Cpu {
                        lab.grader(&format!("check {exercise}")).exits(1).says(wanted).never_says(misleading);
                    }
                    assert_eq!(lab.grader(&format!("check {exercise} --json")).report().is(kind).stage(), None);
                },
            );
        }
    }
    for path in cuda_files(fixture("own-work/kernels")) {
        let exercise = stem(&path);
        suite.add_one_of_many(exercise == "tiled-blur", format!("own_mistakes::honest::{exercise}"), &[], move || {
            let lab = solved_by_a_student(Device::Cpu, &exercise);
            lab.write(&format!("exercises/{exercise}/kernel.cu"), read(&path));
            lab.grader(&format!("check {exercise}")).exits(0).never_says("remark");
        });
    }
    add!(suite, [];
        a_race_between_warps_does_not_get_the_hint_on_lockstep,
        a_races_advice_depends_on_its_kind,
        a_compilers_warning_is_shown_only_beside_a_failure,
        wasted_work_is_a_remark_where_no_rule_forbids_it,
        a_rule_on_the_work_must_be_one_that_can_be_judged,
        the_work_is_counted_alike_without_shortcuts,
    );
}

fn a_race_between_warps_does_not_get_the_hint_on_lockstep() {
    let lab = solved_by_a_student(Device::Cpu, "reduce");
    // The rule alone must tell the two apart, as it must in a kernel that is written in another way.
    std::fs::remove_file(lab.path("exercises/reduce/.starter/seeded.json")).unwrap();
    lab.edit("exercises/reduce/kernel.cu", "__syncthreads();", "");
    assert_eq!(lab.grader("check reduce --json").report().is("race").stage(), None);
}

fn executed(body: &str) -> Ran {
    let lab = Lab::empty(Device::Cpu);
    let kernel = format!(
        "__global__ void k(int* a, int n) {{\n    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    {body}\n}}\n"
    );
    let main = "int main() { int* a; cudaMalloc(&a, 4 * 4097); cudaMemset(a, 0, 4 * 4097); k<<<64, 64>>>(a, 4096); cudaFree(a); }";
    lab.write("a.cu", kernel + main);
    lab.grader("exec a.cu")
}

fn a_races_advice_depends_on_its_kind() {
    executed("a[0] += i;").exits(1).says("update it with an atomic").never_says("Put `__syncthreads()`");
    executed("a[i / 2] = i;").exits(1).says("the same index").never_says("Put `__syncthreads()`");
    executed("a[i] = a[i + 1] + 1;").exits(1).says("no barrier spans them").never_says("Put `__syncthreads()`");
    executed("a[i] = a[i ^ 1] + 1;").exits(1).says("Put `__syncthreads()`");
}

fn a_compilers_warning_is_shown_only_beside_a_failure() {
    let (lab, kernel) = (solved_by_a_student(Device::Cpu, "invert"), "exercises/invert/kernel.cu");
    lab.edit(kernel, "const int pixel", "const int spare = 1; const int pixel");
    lab.grader("check invert").exits(0).never_says("warns");
    let line = lab.edit(kernel, "height) return;", "height); return;");
    lab.edit(kernel, "; return;", "; if (pixel > 9000) return;");
    std::fs::remove_file(lab.path("exercises/invert/.starter/seeded.json")).unwrap();
    let report = lab.grader("check invert --json").exits(1).json();
    let is_the_warning = |remark: &serde_json::Value| {
        remark["line"] == line && remark["message"].as_str().unwrap().contains("empty body")
    };
    assert!(report["remarks"].as_array().unwrap().iter().any(is_the_warning), "{report}");
}

fn wasted_work_is_a_remark_where_no_rule_forbids_it() {
    executed("for (; i < n; i += blockDim.x) a[i] = 1;").exits(0).says("threads write each element here");
    executed("if (i == 0) for (int j = 0; j < n; j++) a[j] = j;").exits(0).says("does nearly all of its work");
    executed("a[i] = i;\n    a[4096] = 1;").exits(0).never_says("remark");
}

fn a_rule_on_the_work_must_be_one_that_can_be_judged() {
    let lab = Lab::solved(Device::Cpu);
    let manifest = lab.read(MANIFEST);
    for (case, rule, cause, remedy) in [
        ("cat-1", "writers = 1", "only where every checker runs", "checked = true"),
        ("square", "thread_share = 5", "`thread_share`", "from 0 to 1"),
        ("square", "writers = 0", "`writers`", "at least 1"),
    ] {
        let name = format!("name = \"{case}\"\n");
        lab.write(MANIFEST, manifest.replacen(&name, &format!("{name}work = {{ {rule} }}\n"), 1));
        lab.grader("check tp0").cannot_judge(cause, remedy);
    }
}

fn the_work_is_counted_alike_without_shortcuts() {
    let (lab, manifest) = (solved_by_a_student(Device::Cpu, "count-chars"), "exercises/count-chars/exercise.toml");
    lab.edit(manifest, "thread_share = 0.05", "thread_share = 0");
    let share = |lab: &Lab| {
        let report = lab.grader("check count-chars --json --again").report().is("workload");
        report.findings()[0]["measurements"]["thread_share"].as_f64()
    };
    // Each of 3,000 bytes is loaded once, and the first thread of each of 12 blocks also stores a count.
    assert_eq!(share(&lab), Some(2.0 / 3012.0));
    assert_eq!(share(&lab.with("GRADER_NO_SHORTCUTS", 1)), Some(2.0 / 3012.0));
}
