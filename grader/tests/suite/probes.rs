//! Holds the CPU device to what a real GPU and compute-sanitizer did with the probes.

use crate::{Suite, add, support::*};
use grader_backend::sanitizer;
use grader_model::Located;
use std::{collections::BTreeSet, path::Path};

/// Correct probes that a tool reports all the same. `docs/cpu-device.md` says why.
const SANITIZER_FALSE_ALARMS: [&str; 1] = ["block-fence-handoff"];

pub fn tests(suite: &mut Suite) {
    for (index, path) in cuda_files(fixture("probes")).into_iter().enumerate() {
        for compiler in ["g++", "g++-11", "clang++"] {
            let (name, path) = (format!("probe::{compiler}::{}", stem(&path)), path.clone());
            suite.add_one_of_many(compiler == "g++" || index % 20 == 0, name, &[Need::Program(compiler)], move || {
                agrees(Lab::empty(Device::Cpu).with("CXX", compiler), &path)
            });
        }
        let name = format!("gpu::probe::{}", stem(&path));
        suite.add(name, Device::Gpu.needs(), move || agrees(Lab::empty(Device::Gpu), &path));
    }
    add!(suite, []; the_sanitizer_record_agrees_with_the_comments_as_the_docs_say);
}

/// Each `// expect: KIND`, with its line.
fn expected(path: &Path) -> BTreeSet<(String, u64)> {
    read(path)
        .lines()
        .zip(1..)
        .filter_map(|(text, line)| Some((text.split_once("// expect: ")?.1.into(), line)))
        .collect()
}

fn agrees(lab: Lab, path: &Path) {
    lab.write("probe.cu", read(path));
    let report = lab.grader("exec probe.cu --extended-lambda --json").report();
    let mut found = BTreeSet::new();
    for finding in report.findings() {
        let lines = [finding["line"].as_u64().or(Some(0)), finding["other"]["line"].as_u64()];
        found.extend(lines.into_iter().flatten().map(|line| (finding["kind"].as_str().unwrap().to_owned(), line)));
    }
    assert!(report.findings().iter().all(|finding| finding["file"] == "probe.cu"), "{:#}", report.0["findings"]);
    assert_eq!(found, expected(path), "{:#}", report.0["findings"]);
    if found.is_empty() {
        assert_eq!(report.0["stdout"].as_str().unwrap(), read(fixture(&format!("probes/record/{}.out", stem(path)))));
        assert!(
            report.0["checkers"].as_array().unwrap().iter().all(|checker| checker["complete"] == true),
            "{:#}",
            report.0
        );
    }
}

fn recorded(path: &Path) -> Vec<Located> {
    let files = sanitizer::TOOLS.map(|tool| (tool, fixture(&format!("probes/record/{}.{tool}.xml", stem(path)))));
    let present = files.into_iter().filter(|(_, file)| file.exists());
    present.flat_map(|(tool, file)| sanitizer::findings(tool, &read(file)).unwrap()).collect()
}

/// The tests above hold the CPU device to the comments, and this one holds the comments to the record.
fn the_sanitizer_record_agrees_with_the_comments_as_the_docs_say() {
    let correct = cuda_files(fixture("probes/correct"));
    let alarms: Vec<_> = correct.iter().filter(|path| !recorded(path).is_empty()).map(|path| stem(path)).collect();
    assert_eq!(alarms, SANITIZER_FALSE_ALARMS);

    let faulty = cuda_files(fixture("probes/faulty"));
    let (mut same, mut silent) = (0, 0);
    for path in &faulty {
        let (findings, wanted) = (recorded(path), expected(path));
        let fits = |found: &Located| {
            let at = |line: u64| found.line.is_none() || found.places().any(|place| u64::from(place.line) == line);
            wanted.iter().any(|(kind, line)| *kind == found.kind().to_string() && at(*line))
        };
        assert!(findings.is_empty() || findings.iter().any(fits), "{}: {findings:#?}", stem(path));
        *if findings.is_empty() { &mut silent } else { &mut same } += 1;
    }
    let docs = read(repository().join("docs/cpu-device.md"));
    let rows = [
        format!("| Correct probes: no finding, and the GPU's output byte for byte | {0} of {0} |", correct.len()),
        format!("| Faulty probes: the expected kind on the expected lines | {0} of {0} |", faulty.len()),
        format!("| Of those, compute-sanitizer gave the same kind and line | {same} |"),
        format!("| It was silent | {silent} |"),
    ]
    .join("\n");
    assert!(docs.contains(&rows), "docs/cpu-device.md should have\n{rows}");
}
