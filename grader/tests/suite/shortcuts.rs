//! Whatever saves time changes no verdict.

use crate::{Suite, add, add_exhaustive, support::*};
use grader_backend::Key;

pub fn tests(suite: &mut Suite) {
    add!(suite, []; an_unchanged_lab_repeats_its_report, what_may_vary_is_never_repeated,
        a_photograph_is_checked_up_to_its_last_access, a_launch_that_starts_again_leaves_no_trace,
        what_the_quick_build_lacks_still_builds, what_every_case_prints_is_shown, a_host_is_rebuilt_with_what_it_includes);
    add!(suite, [NVCC]; a_gpu_that_has_gone_is_noticed, a_makefile_reaches_headers_outside_its_folder);
    add_exhaustive!(suite, []; every_change_is_checked_anew);
}

fn an_unchanged_lab_repeats_its_report() {
    for (name, bugs) in
        [("tp0", "third"), ("tp0", "none"), ("transpose", "banks"), ("transpose", "size"), ("reduce", "none")]
    {
        let lab = Lab::course(Device::Cpu);
        lab.grader(&format!("seed {name} --only {bugs}")).exits(0);
        let report = |flag: &str| lab.grader(&format!("check {name} --json {flag}")).report().0;
        let (first, mut second) = (report(""), report(""));
        assert_eq!((&first["repeated"], second["repeated"].take()), (&false.into(), true.into()));
        second["repeated"] = false.into();
        assert_eq!((&first, &first), (&second, &report("--again")));
        let shown =
            |flag: &str| Ran::of(lab.command(&format!("check {name} {flag}")).env("CLICOLOR_FORCE", "1")).stdout;
        assert_eq!(shown(""), shown("--again") + "  Nothing has changed since this ran. `--again` runs it anew.\n");
    }
}

fn every_change_is_checked_anew() {
    let lab = Lab::solved(Device::Cpu);
    lab.write("exercises/channels.h", "constexpr int CHANNELS = 3;\n");
    lab.edit(KERNEL, "constexpr int CHANNELS = 3;", "#include \"../channels.h\"");
    let (cat, reference) = ("inputs/cat.png", "output_examples/tp0/cat-1.png");
    let bytes = |name: &str| std::fs::read(lab.path(name)).unwrap();
    let changed = |name: &str, old: &str, new: &str| lab.read(name).replacen(old, new, 1).into_bytes();
    for (name, contents) in [
        ("exercises/channels.h", changed("exercises/channels.h", "3", "2")),
        ("exercises/nvcc.mk", b"$(error no nvcc)\n".to_vec()),
        (MANIFEST, changed(MANIFEST, "default = 2", "default = 1")),
        (cat, bytes(reference)),
        (reference, bytes(cat)),
    ] {
        let original = bytes(name);
        lab.check().is("pass");
        lab.write(name, contents);
        assert_ne!(lab.check().kind(), "pass", "{name}");
        lab.write(name, original);
    }
    lab.check().is("pass");
    lab.write(".grader/last/tp0", &bytes(".grader/last/tp0")[..100]);
    assert_eq!(lab.check().is("pass").0["repeated"], false);
}

fn a_host_is_rebuilt_with_what_it_includes() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit(HOST, "let context", &format!("assert!(include!({:?})); let context", lab.path("holds.rs")));
    for holds in [true, false, true] {
        lab.write("holds.rs", holds.to_string());
        assert_eq!(lab.check().kind() == "pass", holds);
    }
}

fn a_makefile_reaches_headers_outside_its_folder() {
    for (flag, header) in [("-I..", "exercises/channels.h"), ("-I../../common", "common/channels.h")] {
        let lab = Lab::solved(Device::Cpu).with("GRADER_NVCC", "nvcc");
        lab.write("exercises/needed.h", "");
        lab.edit("exercises/tp0/Makefile", "-g -G", &format!("-g -G {flag}"));
        lab.edit("exercises/tp0/Makefile", ": kernel.cu", ": kernel.cu ../needed.h");
        lab.edit(KERNEL, "constexpr int CHANNELS = 3;", "#include \"channels.h\"");
        for channels in [3, 4] {
            lab.write(header, format!("constexpr int CHANNELS = {channels};\n"));
            let report = lab.check();
            assert!(report.0["built_with"].as_str().unwrap().contains("nvcc"));
            assert_eq!(report.kind() == "pass", channels == 3);
        }
    }
}

fn what_may_vary_is_never_repeated() {
    for statement in [
        "println!(\"a case\");",
        "assert!(std::env::var_os(\"BROKEN\").is_none());",
        "assert!(!std::path::Path::new(\"broken\").exists());",
        "panic!();",
    ] {
        let lab = Lab::seeded(Device::Cpu, "one-row");
        lab.edit(HOST, "let context", &format!("{statement} let context"));
        lab.check();
        assert_eq!(lab.check().0["repeated"], false, "{statement}");
    }
}

/// Only the cat is 451 wide, and its last thread comes long after the hooks have learnt its buffers.
fn a_photograph_is_checked_up_to_its_last_access() {
    for (access, kind) in [
        ("count += in[size];", "out-of-bounds"),
        ("out[size] = 0;", "out-of-bounds"),
        ("count += *(const long long*)(in + size - 4);", "out-of-bounds"),
        ("count += *(const short*)(in + size - 3);", "misaligned"),
        ("((unsigned char*)in)[size - 1] = in[size - 1];", "input-modified"),
    ] {
        let lab = Lab::solved(Device::Cpu);
        let store = "for (int c = 0; c < CHANNELS; c++) out[";
        let line = lab.edit(KERNEL, store, &format!("if (width == 451 && offset == size - 3) {{ {access} }}\n{store}"));
        lab.check().is(kind).at("kernel.cu", line);
    }
}

/// `table` is only read until the last thread writes it, by when `counts` has been changed many times.
fn a_launch_that_starts_again_leaves_no_trace() {
    let run = |last: &str| {
        let lab = Lab::empty(Device::Cpu);
        let text = "__device__ int total;
            __global__ void k(int* table, int* counts, int* unset) {
                const int i = blockIdx.x * 32 + threadIdx.x;
                atomicAdd(&counts[i % 2], table[i] + table[0]);
                atomicAdd(&total, 1);
                if (i == 0) printf(\"once \");
                if (i == 127) { LAST }
            }
            int main() {
                int *table, *counts, *unset, ones[128], back[3];
                for (int& one : ones) one = 1;
                cudaMalloc(&table, sizeof ones), cudaMalloc(&counts, 8), cudaMalloc(&unset, 4), cudaMemset(counts, 0, 8);
                cudaMemcpy(table, ones, sizeof ones, cudaMemcpyHostToDevice);
                k<<<4, 32>>>(table, counts, unset);
                cudaMemcpy(back, counts, 8, cudaMemcpyDeviceToHost), cudaMemcpyFromSymbol(back + 2, total, 4);
                printf(\"%d %d %d\", back[0], back[1], back[2]);
            }";
        lab.write("a.cu", text.replace("LAST", last));
        let report = lab.grader("exec a.cu --json").report();
        assert_eq!(report.0["stdout"], "once 128 128 128");
        report
    };
    run("table[127] = 5;").is("pass");
    assert_eq!(run("table[0] = 5;").is("race").at("a.cu", 7).findings()[0]["other"]["line"], 4);
    run("*unset += 1; table[127] = 5;").is("uninitialized-read");
}

fn what_the_quick_build_lacks_still_builds() {
    let lab = Lab::solved(Device::Cpu);
    let unusual =
        "#include <string>\ndouble unused() { return std::beta(1, 2); }\nstd::string name(99, 'x');\nconstexpr";
    lab.edit(KERNEL, "constexpr", unusual);
    lab.check().is("pass");
}

fn what_every_case_prints_is_shown() {
    let lab = Lab::seeded(Device::Cpu, "one-row");
    lab.edit(HOST, "let context", "print!(\"{width} \"); let context");
    let printed = lab.check().0["printed"].as_str().unwrap().to_owned();
    let mut widths: Vec<_> = printed.split_whitespace().collect();
    widths.dedup();
    assert_eq!(widths.join(" "), "83 37 35 64 1031 41 3 1 57 29 451");
}

fn a_gpu_that_has_gone_is_noticed() {
    let mut lab = Lab::seeded(Device::Cpu, "third");
    lab.variables = vec![("CUDA_VISIBLE_DEVICES", "99".into())];
    let key = Key::new("gpu").with(std::fs::read("/proc/sys/kernel/hostname").unwrap()).with("Ok(\"99\")");
    let note = cache().join(key.name());
    grader_sys::files::write(&note, r#"{"name": "gone", "architecture": "sm_90", "driver": 99000}"#).unwrap();
    let report = lab.check();
    assert!(report.stage() == Some("third") && report.0["device"]["kind"] == "cpu" && !note.exists(), "{:#}", report.0);
}
