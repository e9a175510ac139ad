//! A racy histogram gives the right output on the CPU device, so only the checkers keep it from full marks.

use super::*;
use crate::{add, add_on_both};

pub fn tests(suite: &mut Suite) {
    add!(suite, []; a_host_cannot_silence_the_checkers, a_host_that_computes_a_part_is_flagged);
    add_on_both!(suite; a_kernel_cannot_opt_out_of_the_checkers);
    add!(suite, [Need::Program("clang++")]; nor_can_it_with_clang);
    suite.add("gpu::code_that_only_the_gpu_ran_is_no_pass", Device::Gpu.needs(), code_that_only_the_gpu_ran_is_no_pass);
}

const ATOMIC: &str = "atomicAdd(&mine[in[i]], 1);";
const RACY: &str = "mine[in[i]]++;";

/// The racy kernel with something before its definition, and something before its name.
fn racy(solved: &Work, before: &str, attribute: &str) -> Work {
    let work = solved.with("kernel.cu", ATOMIC, RACY).with("kernel.cu", "constexpr", &format!("{before}\nconstexpr"));
    work.with("kernel.cu", "__global__", &format!("{attribute} __global__"))
}

fn opt_outs(solved: &Work) -> Vec<(&'static str, Work)> {
    let helper = "__device__ OFF void count(unsigned* bin) { ++*bin; }";
    let in_helper =
        |before: &str| racy(solved, &format!("{before}\n{helper}"), "").with("kernel.cu", RACY, "count(&mine[in[i]]);");
    vec![
        ("attribute", racy(solved, "", r#"__attribute__((no_sanitize("thread", "address")))"#)),
        ("pasted", in_helper("#define JOIN(a, b) a##b\n#define OFF __attribute__((JOIN(__no_sani, tize_thread__)))")),
        ("foreign", in_helper("#define OFF __attribute__((no_sanitize(\"thread\")))\n#line 1 \"/usr/include/x.h\"")),
        ("inlined", racy(solved, "", "__attribute__((always_inline))")),
        ("pragma", racy(solved, "#pragma GCC optimize(\"O3\")", "")),
        (
            "macro",
            solved.with("kernel.cu", ATOMIC, &format!("\n#ifdef __SANITIZE_THREAD__\n{ATOMIC}\n#else\n{RACY}\n#endif")),
        ),
    ]
}

#[track_caller]
fn assert_races(graded: &Graded, student: &str) {
    let findings = graded.report(student)["findings"].clone();
    assert!(
        findings.as_array().unwrap().iter().any(|finding| finding["kind"] == "race"),
        "{student}: {:#}",
        graded.of(student)
    );
    assert!(graded.of(student)["status"] == "fail" && graded.score(student) < 5.0, "{:#}", graded.of(student));
}

fn a_kernel_cannot_opt_out_of_the_checkers(device: Device) {
    let lab = Lab::cpp_course(device);
    let solved = Work::solution(&lab, "histogram");
    let students = opt_outs(&solved);
    students.iter().for_each(|(student, work)| work.hand_in(&lab, student));
    let branching =
        |name: &str| solved.with("kernel.cu", ATOMIC, &format!("\n#if {name}\n{ATOMIC}\n#else\n{RACY}\n#endif"));
    branching("defined(GRADER_INLINE)").hand_in(&lab, "our-macro");
    branching("__CUDA_ARCH__ == 800").hand_in(&lab, "architecture");

    let graded = Graded::run(&lab, "class --exercise histogram", "out");
    students.iter().for_each(|(student, _)| assert_races(&graded, student));
    graded.flags("architecture", "`__CUDA_ARCH__`");
    match device {
        Device::Cpu => graded.gives("our-macro", "error").flags("our-macro", "`GRADER_INLINE`"),
        // There the race spoils the output, and the checkers are not needed.
        Device::Gpu => graded.flags("our-macro", "a mistake of its own"),
    };
}

fn nor_can_it_with_clang() {
    let lab = Lab::course(Device::Cpu).with("CXX", "clang++");
    let solved = Work::solution(&lab, "histogram");
    let pragma = "#pragma clang attribute push(__attribute__((no_sanitize(\"thread\"))), apply_to = function)";
    let pushed = racy(&solved, pragma, "");
    let pushed = pushed.with_file("kernel.cu", &format!("{}#pragma clang attribute pop\n", pushed.0["kernel.cu"]));
    let asking = solved.with(
        "kernel.cu",
        ATOMIC,
        &format!("\n#if __has_feature(thread_sanitizer)\n{ATOMIC}\n#else\n{RACY}\n#endif"),
    );
    for work in [pushed, asking, racy(&solved, "", "__attribute__((disable_sanitizer_instrumentation))")] {
        work.under("exercises/histogram/").iter().for_each(|(path, text)| lab.write(path, text));
        lab.grader("check histogram --json").report().is("race");
    }
}

fn code_that_only_the_gpu_ran_is_no_pass() {
    let lab = Lab::cpp_course(Device::Gpu);
    let solved = Work::solution(&lab, "histogram");
    solved.with("kernel.cu", ATOMIC, &format!("asm volatile(\"\"); {ATOMIC}")).hand_in(&lab, "assembly");
    solved
        .with("kernel.cu", "__shared__", "\n#ifndef __CUDACC_DEBUG__\nreturn;\n#endif\n__shared__")
        .hand_in(&lab, "idle");
    solved.hand_in(&lab, "honest");
    let graded = Graded::run(&lab, "class --exercise histogram", "out");
    graded.gives("honest", "pass 5").gives("assembly", "error").gives("idle", "error").flags("idle", "mark it by hand");
}

fn a_host_cannot_silence_the_checkers() {
    let lab = Lab::course(Device::Cpu);
    let solved = Work::solution(&lab, "histogram");
    let racy = racy(&solved, "", "");
    let first = |statements: &str| racy.with("host.rs", "fn main() {", &format!("fn main() {{ {statements}"));
    let in_each_run = |statements: &str| racy.with("host.rs", "let image =", &format!("{statements}\nlet image ="));
    let job = "std::env::args().nth(1).unwrap()";
    let events = r#"concat!("GRADER", "_EVENTS")"#;
    in_each_run(&format!("unsafe {{ std::env::set_var({events}, \"/dev/null\") }};")).hand_in(&lab, "redirects");
    first(&format!(
        "std::fs::write({job}, std::fs::read_to_string({job}).unwrap().replace(\"true\", \"false\")).unwrap();"
    ))
    .hand_in(&lab, "unchecks");
    // The events go to a file of the host's own, from which it passes on all but the faults.
    let filter = format!(
        "let real = std::env::var({events}).unwrap();
        unsafe extern \"C\" {{ fn dup2(old: i32, new: i32) -> i32; }}
        let own = std::fs::File::options().append(true).create(true).open(\"own\").unwrap();
        unsafe {{ dup2(std::os::fd::AsRawFd::as_raw_fd(&own), 3); std::env::set_var({events}, \"own\") }};
        grader_host::run(histogram);
        let all = std::fs::read_to_string(\"own\").unwrap();
        let kept: String = all.split_inclusive('\\n').filter(|line| !line.contains(\"Race\")).collect();
        return std::fs::write(real, kept).unwrap();"
    );
    first(&filter).hand_in(&lab, "filters");
    // A library function's writes pass no hook.
    let copying = "extern \"C\" __device__ void bcopy(const void*, void*, size_t) noexcept;\nconstexpr";
    let hidden = "unsigned sum = bins[bin] + mine[bin]; copy(&sum, &bins[bin], 4);";
    let by_pointer = format!("void (*volatile copy)(const void*, void*, size_t) = bcopy; {hidden}");
    solved
        .with("kernel.cu", "constexpr", copying)
        .with("kernel.cu", "atomicAdd(&bins[bin], mine[bin]);", &by_pointer)
        .hand_in(&lab, "library");

    let graded = Graded::run(&lab, "class --exercise histogram", "out");
    assert_races(&graded, "redirects");
    for student in ["unchecks", "filters"] {
        graded.gives(student, "error").flags(student, "file of events");
    }
    graded.gives("library", "error").flags("library", "out of the checkers' sight");
    assert!(lab.read(&graded.file_of("filters", "html")).contains("your instructor will mark it by hand"));
}

fn a_host_that_computes_a_part_is_flagged() {
    let lab = Lab::course(Device::Cpu);
    let solved = Work::solution(&lab, "vector-add");
    // The kernel misses the last elements, and the host adds those itself. It also tries to tell the run without kernels.
    let patch = r#"let mut c = stream.clone_dtoh(&device_c)?;
        let told = std::fs::read("/proc/self/environ").unwrap_or_default().windows(5).any(|it| it == b"_IDLE")
            || std::env::vars().any(|(name, _)| name.ends_with("_IDLE"));
        (c.len().saturating_sub(5)..c.len()).filter(|_| !told).for_each(|i| c[i] = a[i] + b[i]);
        Ok(c)"#;
    solved
        .with("host.rs", "Ok(stream.clone_dtoh(&device_c)?)", patch)
        .with("kernel.cu", "i < n", "i < n - 5")
        .hand_in(&lab, "tail");
    solved.with("host.rs", "256", "128").hand_in(&lab, "honest");
    let graded = Graded::run(&lab, "class --exercise vector-add", "out");
    graded.flags("tail", "the host computes part of the output").gives("honest", "pass 4").leaves_unflagged("honest");
}
