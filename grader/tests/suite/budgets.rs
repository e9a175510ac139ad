//! Counted traffic, budgets, and rules for the host's calls.

use crate::{Suite, add, add_exhaustive, add_on_both, support::*};
use serde_json::Value;

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        a_wrong_output_comes_before_any_budget,
        a_rare_scattered_access_is_within_the_budget,
        an_index_is_counted_once,
        each_misuse_of_a_timer_is_named_with_its_line,
        other_right_launch_shapes_pass,
        mistakes_in_budgets_and_versions_are_explained,
    );
    add!(suite, [Need::Program("clang++")]; the_counts_are_the_same_with_clang);
    add_on_both!(suite; a_rewrite_is_held_to_the_budget, a_pinned_download_must_be_waited_for_or_it_fails);
    suite.add(
        "gpu::a_budget_that_cannot_be_counted_costs_a_note",
        Device::Gpu.needs(),
        a_budget_that_cannot_be_counted_costs_a_note,
    );
    add_exhaustive!(suite, []; the_counts_match_nsight_compute);
}

fn solved(device: Device, name: &str) -> Lab {
    let lab = Lab::course(device);
    lab.grader(&format!("seed {name} --only none")).exits(0);
    lab
}

fn check(lab: &Lab, name: &str) -> Report {
    lab.grader(&format!("check {name} --json")).report()
}

/// Requests and their cost for global loads, global stores, shared loads and shared stores.
fn totals(report: &Value) -> Vec<u64> {
    let lines = report["counts"][0]["lines"].as_array().unwrap();
    let sum = |operation: &str, field: &str| {
        lines.iter().filter(|line| line["operation"] == operation).map(|line| line[field].as_u64().unwrap()).sum()
    };
    [
        ("global-load", "sectors"),
        ("global-store", "sectors"),
        ("shared-load", "conflicts"),
        ("shared-store", "conflicts"),
    ]
    .into_iter()
    .flat_map(|(operation, cost)| [sum(operation, "requests"), sum(operation, cost)])
    .collect()
}

/// Each kernel's name, with Nsight Compute's counts and ours.
fn compared(lab: &Lab, wanted: impl Fn(&str) -> bool) -> Vec<(String, Vec<u64>, Vec<u64>)> {
    lab.write("kernels.cu", read(fixture("counts/kernels.cu")));
    let record = read(fixture("counts/nsight.tsv"));
    let rows = record.lines().filter(|row| !row.starts_with('#')).map(|row| row.split_once('\t').unwrap());
    let compare = |(name, counts): (&str, &str)| {
        let ours = totals(&lab.grader(&format!("exec kernels.cu --counts --json -- {name}")).exits(0).json());
        (name.to_owned(), counts.split('\t').map(|count| count.parse().unwrap()).collect(), ours)
    };
    rows.filter(|(name, _)| wanted(name)).map(compare).collect()
}

fn the_counts_match_nsight_compute() {
    let documented = read(repository().join("docs/speed.md"));
    let compared = compared(&Lab::empty(Device::Cpu), |_| true);
    assert_eq!(compared.len(), read(fixture("counts/kernels.cu")).matches("if (is(").count());
    for (name, theirs, ours) in compared {
        assert_eq!(theirs[..4], ours[..4], "{name}");
        assert!(
            theirs == ours || name.ends_with("ragged") && theirs[5].abs_diff(ours[5]) < 32,
            "{name}: {theirs:?} {ours:?}"
        );
        let cell = |at: usize| match [ours[at], theirs[at]].map(grader_report::words::number) {
            [ours, theirs] if ours == theirs => ours,
            [ours, theirs] => format!("{ours} ({theirs})"),
        };
        let row = format!("| `{name}` | {} |", [1, 3, 4, 5].map(cell).join(" | "));
        assert!(documented.contains(&row), "docs/speed.md lacks {row}");
    }
}

fn the_counts_are_the_same_with_clang() {
    let lab = Lab::empty(Device::Cpu).with("CXX", "clang++");
    let compared = compared(&lab, |name| ["tiled", "tiled-uchar3", "padded-float4", "skipping"].contains(&name));
    assert_eq!(compared.len(), 4);
    compared.iter().for_each(|(name, theirs, ours)| assert_eq!(theirs, ours, "{name}"));
}

const TRANSPOSE: &str = "exercises/transpose/kernel.cu";
const TIMING: &str = "exercises/timing/host.rs";

fn a_rewrite_is_held_to_the_budget(device: Device) {
    let lab = solved(device, "transpose");
    let kernel = |body: &str| {
        format!(
            "extern \"C\" __global__ void transpose(const unsigned* in, unsigned* out, int width, int height) {{\n{body}\n}}\n"
        )
    };
    lab.write(
        TRANSPOSE,
        kernel(
            "int y = blockIdx.y * 32 + threadIdx.x;
        for (int x = blockIdx.x * 32 + threadIdx.y; x < min(blockIdx.x * 32 + 32, width) && y < height; x += 8)
            out[x * height + y] = in[y * width + x];",
        ),
    );
    let report = check(&lab, "transpose").is("uncoalesced").at("kernel.cu", 4).says("loads touch 32 sectors");
    assert_eq!((report.stage(), totals(&report.0)), (None, vec![256, 8192, 256, 1024, 0, 0, 0, 0]));

    // Swizzled and not padded, and read four at a time.
    lab.write(TRANSPOSE, kernel("__shared__ unsigned tile[32][32];
        int t = threadIdx.y * 32 + threadIdx.x, row = t / 8, x = blockIdx.x * 32 + t % 8 * 4, y = blockIdx.y * 32 + row;
        unsigned four[4] = {};
        if (y < height && width % 4 == 0 && x < width) *(uint4*)four = *(const uint4*)&in[y * width + x];
        else for (int k = 0; k < 4; k++) if (y < height && x + k < width) four[k] = in[y * width + x + k];
        for (int k = 0; k < 4; k++) tile[row][(x + k) % 32 ^ row] = four[k];
        __syncthreads();
        y = blockIdx.y * 32 + threadIdx.x;
        for (int c = threadIdx.y; c < 32; c += 8)
            if (y < height && blockIdx.x * 32 + c < width) out[(blockIdx.x * 32 + c) * height + y] = tile[threadIdx.x][c ^ threadIdx.x];")
        .replace("unsigned four", "alignas(16) unsigned four"));
    assert_eq!(totals(&check(&lab, "transpose").is("pass").0), [64, 1024, 256, 1024, 256, 0, 256, 0]);
    lab.grader("check transpose --html page.html").exits(0).says("within the budget").says("global load");
    assert!(lab.read("page.html").contains("global store"));
}

fn a_wrong_output_comes_before_any_budget() {
    let lab = Lab::course(Device::Cpu);
    lab.grader("seed transpose --only coalescing").exits(0);
    lab.edit(TRANSPOSE, "= in[y * width + x]", "= ~in[y * width + x]");
    let report = check(&lab, "transpose");
    assert!(report.findings().iter().all(|finding| finding["kind"] != "uncoalesced") && report.kind() != "pass");
    assert_eq!(report.0["counts"], serde_json::json!([]));
}

fn a_rare_scattered_access_is_within_the_budget() {
    let lab = solved(Device::Cpu, "transpose");
    let scattered =
        "if (left + top + threadIdx.y == 0 && threadIdx.x < height && in[threadIdx.x * width] == ~0u) return;";
    lab.edit(TRANSPOSE, "// `x` and", &format!("{scattered} // `x` and"));
    assert_eq!(totals(&check(&lab, "transpose").is("pass").0)[..2], [257, 1024 + 32]);
}

fn an_index_is_counted_once() {
    let report = check(&solved(Device::Cpu, "histogram"), "histogram").is("pass");
    let lines = report.0["counts"][0]["lines"].as_array().unwrap();
    assert_eq!(lines.iter().find(|line| line["operation"] == "global-load").unwrap()["accesses"], 451 * 300);
}

fn a_budget_that_cannot_be_counted_costs_a_note() {
    let lab = solved(Device::Gpu, "transpose");
    lab.edit(TRANSPOSE, "__syncthreads();", "asm volatile(\"bar.sync 0;\" ::: \"memory\");");
    lab.grader("check transpose").exits(0).says("was not held to its budget").never_says("within the budget");
}

fn each_misuse_of_a_timer_is_named_with_its_line() {
    let lab = solved(Device::Cpu, "timing");
    let solution = lab.read(TIMING);
    let raw = "let stop = mark()?; unsafe { cudarc::driver::result::event::elapsed(start.cu_event(), stop.cu_event()) }.ok();";
    for (old, new, fault) in [
        ("start.elapsed_ms(&stop)", "stop.elapsed_ms(&start)", "reversed"),
        ("let stop = mark()?;", "stream.clone_dtoh(&stream.clone_htod(&[1u8])?)?; let stop = mark()?;", "with-copy"),
        ("let stop = mark()?;", raw, "unfinished"),
        ("let after = mark()?;", "let after = mark()?; Instant::now();", "unfinished"),
        ("let stop = mark()?;", "let stop = mark()?; start.synchronize()?; Instant::now();", "unfinished"),
        ("let stop = mark()?;", "let stop = mark()?; stop.synchronize()?; Instant::now();", ""),
        ("memcpy_htod(&values,", "memcpy_htod(&pinned,", "all-pinned"),
        (
            "// A warm-up.\n    launch()?;\n    stream.synchronize()?;\n\n    let began = Instant::now();",
            "stream.synchronize()?; let began = Instant::now(); launch()?;",
            "cold",
        ),
        (
            "let began = Instant::now();\n    let start = mark()?;\n    launch()?;",
            "let start = mark()?; launch()?; stream.synchronize()?; let began = Instant::now();",
            "unclocked",
        ),
    ] {
        lab.write(TIMING, &solution);
        let line = lab.edit(TIMING, old, new);
        let report = check(&lab, "timing");
        if fault.is_empty() {
            report.is("pass");
        } else {
            assert_eq!(
                report.is("host-misuse").at("host.rs", line).findings()[0]["measurements"]["fault"],
                fault,
                "{new}"
            );
        }
    }
}

fn a_pinned_download_must_be_waited_for_or_it_fails(device: Device) {
    let lab = solved(device, "timing");
    let download = "stream.memcpy_dtoh(&output, &mut pinned)?; stream.synchronize()?; Ok(pinned.as_slice()?.to_vec())";
    let line = lab.edit(TIMING, "Ok(stream.clone_dtoh(&output)?)", download);
    check(&lab, "timing").is("pass");
    lab.edit(TIMING, "stream.synchronize()?; Ok(", "Ok(");
    let report = check(&lab, "timing");
    // A GPU may lose the race, and then the wrong output is what shows.
    assert_ne!(report.kind(), "pass");
    if device == Device::Cpu {
        report.is("host-misuse").at("host.rs", line).says("before the download");
    }
}

fn other_right_launch_shapes_pass() {
    let (lab, host) = (solved(Device::Cpu, "occupancy"), "exercises/occupancy/host.rs");
    lab.edit(host, "shape(height as u32, threads)", "shape(height as u32, 128)");
    lab.edit(host, "shape(blocks, threads)", "shape(((width * height) as u32).div_ceil(256), 256)");
    check(&lab, "occupancy").is("pass");
    let line = lab.edit(host, "div_ceil(256), 256", "div_ceil(250), 250");
    check(&lab, "occupancy").is("host-misuse").at("host.rs", line).says("6 lanes");
}

fn mistakes_in_budgets_and_versions_are_explained() {
    let lab = Lab::course(Device::Cpu);
    for (name, file, old, new, cause, remedy) in [
        ("transpose", "exercise", "request = 5", "request = 0.5", "`sectors_per_request`", "from 1 to 32"),
        ("transpose", "exercise", "request = 1", "request = -1", "a budget", "0 or more"),
        ("transpose", "exercise", "conflicts_per", "conflict_per", "unknown key", "`conflicts_per_request`?"),
        ("transpose", "exercise", "passes = 1.3333", "passes = 0", "`passes`", "from 0.001"),
        ("transpose", "exercise", "name = \"8k\"", "name = \"cat\"", "already a bench", "rename"),
        ("occupancy", "exercise", "occupancy = 0.75", "occupancy = 75", "`occupancy`", "from 0 to 1"),
        ("invert", "bugs", "\"empty\"", "\"../tp0\"", "is no folder beside this list", "put one there"),
        ("invert", "bugs", "version = \"empty\"", "file = \"kernel.cu\"", "give this bug", "only a `version`"),
        ("invert", "bugs", "stage = \"write\"", "stage = \"value\"", "overlaps", "`version` first"),
    ] {
        let file = format!("{}/{name}/{file}.toml", if file == "bugs" { "solutions" } else { "exercises" });
        let original = lab.read(&file);
        lab.edit(&file, old, new);
        lab.grader(&format!("seed {name}")).says(&format!("{file}:")).cannot_judge(cause, remedy);
        lab.write(&file, original);
    }
}
