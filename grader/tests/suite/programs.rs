//! Whole programs with one mistake each, and their corrected twins. `docs/cpu-device.md` describes the files.

use crate::{Suite, add, support::*};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// It never ends, and so is kept off a GPU.
const ENDLESS: &str = "race-before-a-timeout";

/// No other test reaches the code behind these.
const LIBRARY_SIGNS: [&str; 13] = [
    "<thrust/",
    "<cub/",
    "<curand",
    "<cublas",
    "<cufft",
    "<cuda_fp16",
    "<mma",
    "Object_t",
    "cudaGraph_t",
    "this_grid",
    "cudaMallocAsync",
    "void parent(",
    "void work(",
];

pub fn tests(suite: &mut Suite) {
    for (index, path) in programs().into_iter().enumerate() {
        let (name, text) = (stem(&path), read(&path));
        let runs_once = !text.contains("#ifdef CORRECTED") && !name.starts_with("clean-");
        let is_of_a_library = LIBRARY_SIGNS.iter().any(|sign| text.contains(sign));
        let thrust = text.contains("<thrust/").then_some(Need::Thrust);
        for compiler in ["g++", "g++-11", "clang++"] {
            if is_beyond(compiler, &path) {
                continue;
            }
            let (is_sample, path) = (
                compiler == "g++" && (runs_once || is_of_a_library || index % 5 == 0) || index % 60 == 0,
                path.clone(),
            );
            let tool = if text.contains("pragma omp") { Need::OpenMp(compiler) } else { Need::Program(compiler) };
            suite.add_one_of_many(
                is_sample,
                format!("program::{compiler}::{name}"),
                &Vec::from_iter(thrust.into_iter().chain([tool])),
                move || is_answered(Lab::empty(Device::Cpu).with("CXX", compiler), &path),
            );
        }
        // Threads that wait at different barriers hang a GPU, and managed memory is not safe on a shared one.
        if name != ENDLESS && !text.starts_with("// expect: barrier-divergence") && !text.contains("cudaMallocManaged")
        {
            suite.add(format!("gpu::program::{name}"), Device::Gpu.needs(), move || {
                is_answered(Lab::empty(Device::Gpu), &path)
            });
        }
    }
    add!(suite, []; the_docs_count_the_programs);
}

/// The limits that `docs/cpu-device.md` states for the other compilers.
fn is_beyond(compiler: &str, path: &Path) -> bool {
    let has_unset_array =
        ["local-array-meant-as-shared", "private-counts-never-cleared"].contains(&stem(path).as_str());
    let needs_call_graph = read(path).starts_with("// expect: compile-error");
    compiler == "clang++" && (has_unset_array || needs_call_graph)
        || compiler != "g++" && stem(path) == "constructor-leaves-a-member-unset"
}

fn programs() -> Vec<PathBuf> {
    cuda_files(fixture("programs"))
}

fn lines_of(finding: &Value) -> Vec<u64> {
    let places = [finding, &finding["other"]].into_iter().chain(finding["related"].as_array().unwrap());
    places.filter_map(|place| place["line"].as_u64()).collect()
}

fn is_answered(lab: Lab, path: &Path) {
    let text = read(path);
    let kinds: Vec<_> = text.lines().next().unwrap().strip_prefix("// expect: ").unwrap().split('|').collect();
    let limit = if stem(path) == ENDLESS { "--time-limit 2" } else { "" };
    lab.write("a.cu", &text);
    let exec = |flags: &str| lab.grader(&format!("exec a.cu --extended-lambda --json {limit} {flags}")).report();
    if kinds == ["clean"] {
        return is_clean(&exec(""), path);
    }
    let report = exec("");
    let shows_a_remark = kinds.contains(&"remark") && report.findings().iter().all(|finding| finding["line"].is_null());
    let first = &report.0[if shows_a_remark { "remarks" } else { "findings" }][0];
    assert!(shows_a_remark || kinds.contains(&report.kind()), "not {kinds:?}: {:#}", report.0);
    let is_marked = |line: u64| text.lines().nth(line as usize - 1).unwrap().contains("// <- here");
    assert!(first.is_object() && lines_of(first).into_iter().any(is_marked), "no marked line: {:#}", report.0);
    if stem(path) == ENDLESS {
        assert_eq!(report.findings().iter().map(|finding| &finding["kind"]).collect::<Vec<_>>(), kinds);
    }
    if text.contains("#ifdef CORRECTED") {
        is_clean(&exec("-DCORRECTED"), path);
    }
}

/// No finding, no remark, and the output that a GPU gave.
fn is_clean(report: &Report, path: &Path) {
    assert!(report.findings().is_empty() && report.0["remarks"] == Value::Array(Vec::new()), "{:#}", report.0);
    if let Some(recorded) = recorded_output(path) {
        assert_eq!(report.0["stdout"], recorded);
    }
}

/// Programs that use managed memory, or that print a GPU's own limits, have none.
fn recorded_output(path: &Path) -> Option<String> {
    std::fs::read_to_string(fixture(&format!("programs/record/{}.out", stem(path)))).ok()
}

fn the_docs_count_the_programs() {
    let (clean, mistaken): (Vec<_>, Vec<_>) =
        programs().into_iter().partition(|path| read(path).starts_with("// expect: clean"));
    let twins: Vec<_> = mistaken.iter().filter(|path| read(path).contains("#ifdef CORRECTED")).collect();
    let recorded = twins.iter().copied().chain(&clean).filter_map(|path| recorded_output(path)).count();
    let rows = [
        format!(
            "| Mistakes: the first finding or remark has the expected kind and line | {0} of {0} |",
            mistaken.len()
        ),
        format!(
            "| Corrected twins and other right programs: no finding and no remark | {0} of {0} |",
            twins.len() + clean.len()
        ),
        format!("| Of those, run on the GPU, with the same output there | {recorded} |"),
    ]
    .join("\n");
    assert!(read(repository().join("docs/cpu-device.md")).contains(&rows), "docs/cpu-device.md should have\n{rows}");
}
