//! Evidence that one check saves gives the same report when it is replayed.

use crate::{Suite, add, commands::path_without, support::*};
use std::fs;

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        a_replay_gives_the_report_of_the_check_without_any_tool,
        a_replay_leaves_progress_alone,
        evidence_that_cannot_be_judged_is_explained,
        evidence_never_replaces_a_source_file,
    );
}

fn a_replay_gives_the_report_of_the_check_without_any_tool() {
    let elsewhere = Lab::starter(Device::Cpu);
    let path = path_without(&elsewhere, |_| true);
    let elsewhere = elsewhere.with("PATH", path);
    for bugs in ["build", "runtime", "third", "half", "none"] {
        let lab = Lab::seeded(Device::Cpu, bugs);
        let Report(mut checked) = lab.grader("check tp0 --json --save-evidence evidence.zip").report();
        fs::copy(lab.path("evidence.zip"), elsewhere.path("evidence.zip")).unwrap();
        let Report(mut replayed) = elsewhere.grader("check --json --replay evidence.zip").report();
        // Each lab saves the output in a folder of its own.
        let outputs = [&mut checked, &mut replayed].map(|report| {
            let saved = report["saved"].take();
            saved["output"].as_str().map(|path| fs::read(path).unwrap())
        });
        assert!(outputs[0] == outputs[1] && outputs[0].is_some() == ["third", "half"].contains(&bugs), "{bugs}");
        assert_eq!(replayed, checked, "{bugs}");
    }
}

fn a_replay_leaves_progress_alone() {
    let lab = Lab::seeded(Device::Cpu, "third");
    lab.grader("check tp0 --solution --save-evidence solved.zip").exits(0);
    lab.grader("check tp0").exits(1);
    let progress = lab.read(".grader/progress.json");
    lab.grader("check --replay solved.zip").exits(0);
    assert_eq!(lab.read(".grader/progress.json"), progress);
}

fn evidence_that_cannot_be_judged_is_explained() {
    let lab = Lab::seeded(Device::Cpu, "third");
    lab.grader("check tp0 --save-evidence evidence.zip").exits(1);
    let whole = fs::read(lab.path("evidence.zip")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0xff;
    for damaged in [&[][..], b"no archive", &whole[..whole.len() / 2], &flipped] {
        lab.write("damaged.zip", damaged);
        lab.grader("check --replay damaged.zip").cannot_judge("damaged.zip is damaged", "--save-evidence");
    }
    lab.grader("check --replay missing.zip").cannot_judge("missing.zip", "check the path");

    lab.edit(MANIFEST, "level = 1", "level = 2");
    lab.grader("check --replay evidence.zip").cannot_judge("other cases or references", "--save-evidence");
}

fn evidence_never_replaces_a_source_file() {
    let lab = Lab::starter(Device::Cpu);
    let kernel = lab.read(KERNEL);
    lab.grader(&format!("check tp0 --save-evidence {KERNEL}")).cannot_judge("would replace", "evidence.zip");
    assert_eq!(lab.read(KERNEL), kernel);
}
