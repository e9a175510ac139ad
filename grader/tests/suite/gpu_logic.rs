//! What a check makes of a GPU's runs, where there is none. The CPU device stands in for the driver, and a real
//! record for compute-sanitizer. The `gpu::` tests run the real ones.

use crate::{Suite, add, support::*};
use grader::{
    build::{Cache, Nvcc},
    check::{self, Cases, Machine},
    report::{Report, Verdict},
    run::Gpu,
};
use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        a_later_stage_s_refused_launch_does_not_come_before_the_hint,
        a_failed_case_does_not_hide_those_after_it,
        a_grade_counts_the_same_cases,
        the_sanitizer_does_not_repeat_a_refused_call,
    );
}

const NVCC_SCRIPT: &str = r#"#!/bin/sh
while [ "$1" != -MF ]; do shift; done
: >"$2" && cp "${0%/*}/module" "$4"
"#;

const SANITIZER_SCRIPT: &str = r#"#!/bin/sh
record=$2 log=$4
shift 11
echo '========= ERROR SUMMARY: ' >"$log"
if "$@"; then echo '<ComputeSanitizerOutput/>' >"$record"; else cp "${0%/*}/refusal.xml" "$record"; fi
"#;

/// The reports on the CPU device, and by the way of a GPU.
fn both_ways(lab: &Lab, name: &str, thorough: bool) -> (Report, Report) {
    let exercise = grader::lab::Lab::open(Some(&lab.root)).unwrap().exercise(name).unwrap();
    let sources = exercise.sources().unwrap();
    let check = |machine: &Machine| {
        check::check_with(machine, &exercise, &sources, Cases::load(&exercise).unwrap(), thorough).unwrap()
    };
    let found = Machine::find(Cache::open(cache().parent().unwrap()).unwrap(), check::Device::Cpu).unwrap();
    let mut machine = Machine { nvcc: None, ..found };
    let on_cpu = check(&machine);

    let artifacts = machine.build(&sources).unwrap().ok().unwrap();
    let module = artifacts.for_cpu.unwrap();
    for (name, script) in [("tools/nvcc", NVCC_SCRIPT), ("tools/compute-sanitizer", SANITIZER_SCRIPT)] {
        lab.write(name, script);
        fs::set_permissions(lab.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    lab.write("tools/module", fs::read(&module).unwrap());
    lab.write("tools/refusal.xml", read(fixture("probes/record/empty-grid.memcheck.xml")));
    let (real, support) =
        (&machine.support.folder, lab.path("tools").join(machine.support.folder.file_name().unwrap()));
    fs::create_dir(&support).unwrap();
    for entry in real.read_dir().unwrap().map(|entry| entry.unwrap().file_name()) {
        symlink(if entry == "gpu" { real.join("cpu") } else { real.join(&entry) }, support.join(entry)).unwrap();
    }
    machine.support.folder = support;
    machine.recipe = Some(artifacts.options);
    // The version is in a cubin's cache key.
    machine.nvcc = Some(Nvcc { path: lab.path("tools/nvcc"), version: module.display().to_string() });
    machine.gpu = Some(Gpu { name: "stand-in".into(), architecture: "sm_90".into(), driver: 13000 });
    (on_cpu, check(&machine))
}

fn seeded(name: &str, bugs: &str) -> Lab {
    let lab = Lab::course(Device::Cpu);
    lab.grader(&format!("seed {name} --only {bugs}")).exits(0);
    lab
}

#[track_caller]
fn leads_with(report: &Report, stage: &str) {
    let findings: Vec<_> = report.findings.iter().map(|finding| &finding.message).collect();
    assert_eq!(report.stage.as_ref().map(|stage| stage.id.as_str()), Some(stage), "{findings:#?}");
    assert!(report.findings[0].shows_stage, "{findings:#?}");
}

fn a_later_stage_s_refused_launch_does_not_come_before_the_hint() {
    for (name, stage, later) in
        [("vector-add", "few-elements", "short-vectors"), ("blur-2d", "garbled", "last-columns")]
    {
        let (_, report) = both_ways(&seeded(name, &format!("{stage},{later}")), name, false);
        leads_with(&report, stage);
        // The CPU device saw all that the GPU ran, so the sanitizer is spared.
        assert!(matches!(&report.checkers[..], [only] if only.complete));
    }
}

/// Its launch is refused for a short vector, and such a case comes first.
fn refused_at_once(bugs: &str) -> Lab {
    let (lab, input) = (seeded("vector-add", bugs), "{ generate = \"noise\", type = \"f32\", width = 5 }");
    let case = format!(
        "[[case]]\nname = \"five\"\ninputs = [{input}, {input}]\nparameters = {{ max_blocks = 4 }}\n\n[[case]]"
    );
    lab.edit("exercises/vector-add/exercise.toml", "[[case]]", &case);
    lab.grader("bless vector-add --yes").exits(0);
    lab
}

fn a_failed_case_does_not_hide_those_after_it() {
    for (bugs, stage) in [("few-elements,short-vectors", "few-elements"), ("short-vectors", "short-vectors")] {
        let (on_cpu, on_gpu) = both_ways(&refused_at_once(bugs), "vector-add", false);
        leads_with(&on_cpu, stage);
        leads_with(&on_gpu, stage);
    }
}

fn a_grade_counts_the_same_cases() {
    let (on_cpu, on_gpu) = both_ways(&refused_at_once("short-vectors"), "vector-add", true);
    for report in [on_cpu, on_gpu] {
        let others = report.cases.iter().filter(|case| case.verdict != Verdict::Pass);
        let others: Vec<_> = others.map(|case| (case.name.as_str(), case.verdict)).collect();
        assert_eq!(others, ["five", "short", "one-element"].map(|name| (name, Verdict::Fail)));
    }
}

fn the_sanitizer_does_not_repeat_a_refused_call() {
    // This host fails on the CPU device in another way than on the GPU, so the tools run and their word counts.
    let lab = seeded("vector-add", "short-vectors");
    let fails =
        "assert!(n != 63 || std::fs::read_link(\"lib\").is_ok_and(|to| to.ends_with(\"gpu\")));\n    let blocks";
    lab.edit("exercises/vector-add/host.rs", "let blocks", fails);
    let (_, report) = both_ways(&lab, "vector-add", false);
    assert_eq!(report.checkers.len(), 5);
    leads_with(&report, "short-vectors");
    assert!(report.evidence.iter().all(|finding| finding.line.is_some()));
}
