//! A student's runaway code is a finding, and a fault of the set-up is exit status 2 with its remedy.

use crate::{Suite, add, add_exhaustive, commands::path_without, kernels::with_kernel, support::*};
use std::{
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

pub fn tests(suite: &mut Suite) {
    add!(suite, [];
        an_endless_kernel_is_a_timeout_at_its_line,
        an_endless_host_is_a_timeout,
        a_flood_of_printf_is_capped,
        a_panic_names_its_line,
        a_segfault_is_a_crash,
        an_endless_recursion_is_a_crash,
        ctrl_c_leaves_no_process_behind,
        unusable_pictures_cannot_be_judged,
        a_wrong_command_line_gets_the_right_one,
        a_missing_tool_is_named,
        json_is_a_document_even_without_a_verdict,
        checks_side_by_side_do_not_corrupt_the_cache,
        sources_saved_on_windows_work,
    );
    add_exhaustive!(suite, []; a_slow_kernel_is_not_called_endless);
}

/// The temporary folder marks every process that a check starts.
pub fn impatient(lab: Lab, seconds: f64) -> Lab {
    lab.edit(MANIFEST, "format = 1", &format!("format = 1\ntime_limit = {seconds:?}"));
    let folder = lab.root.with_file_name("temporary");
    std::fs::create_dir(&folder).unwrap();
    lab.with("TMPDIR", folder.display())
}

/// The names of the processes that a check in this lab has started, itself included.
pub fn processes(lab: &Lab) -> Vec<String> {
    let mark = format!("TMPDIR={}\0", lab.root.with_file_name("temporary").display());
    let named = std::fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| {
        let environment = String::from_utf8_lossy(&std::fs::read(entry.path().join("environ")).ok()?).into_owned();
        std::fs::read_to_string(entry.path().join("comm")).ok().filter(|_| environment.contains(&mark))
    });
    named.map(|name| name.trim().into()).collect()
}

pub fn assert_nothing_is_left(lab: &Lab) {
    assert_eq!(processes(lab), [""; 0]);
    assert_eq!(lab.root.with_file_name("temporary").read_dir().unwrap().count(), 0);
}

pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

fn an_endless_kernel_is_a_timeout_at_its_line() {
    let lab = impatient(Lab::solved(Device::Cpu), 2.0);
    let line = lab.edit(KERNEL, "int count = 0;", "int count = 0; while (pixel == 300) {}");
    lab.check().is("timeout").at("kernel.cu", line).says("thread 44 of block 1");
    assert_nothing_is_left(&lab);
}

fn an_endless_host_is_a_timeout() {
    let lab = impatient(Lab::solved(Device::Cpu), 2.0);
    // Its child leaves the process group, and must go all the same.
    let child = r#"let _ = std::process::Command::new("setsid").args(["sleep", "600"]).spawn();"#;
    lab.edit(HOST, "for pass in 0..level", &format!("{child} for pass in 0u64.."));
    lab.check().is("timeout");
    assert_nothing_is_left(&lab);
}

fn a_slow_kernel_is_not_called_endless() {
    let lab = impatient(Lab::solved(Device::Cpu), 2.0);
    let pause = "if (threadIdx.x == 0) for (long long start = clock64(); clock64() - start < 250000000;) {}";
    lab.edit(KERNEL, "int count = 0;", &format!("int count = 0; if (width == 83) {pause}"));

    lab.check().is("pass");
    lab.edit(KERNEL, "width == 83", "width == 1031");
    lab.grader("check tp0").cannot_judge("too slow for the CPU device on the case wide", "on a GPU");
}

fn a_flood_of_printf_is_capped() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit(KERNEL, "int count = 0;", r#"int count = 0; for (;;) printf("pixel %d \033[2J\n", pixel);"#);
    let ran = lab.grader("check tp0").exits(1).says("flood").says("pixel ").never_says("\x1b");
    assert!(ran.printed().len() < 4000);
}

fn a_panic_names_its_line() {
    let lab = Lab::solved(Device::Cpu);
    let line = lab.edit(HOST, "let pixels =", "let _byte = image.bytes[image.bytes.len()]; let pixels =");
    lab.check().is("crash").at("host.rs", line).says("index out of bounds");
}

fn a_segfault_is_a_crash() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit(HOST, "let pixels =", "unsafe { (8 as *mut u8).write_volatile(1) }; let pixels =");
    lab.check().is("crash").says("segmentation fault");
}

fn an_endless_recursion_is_a_crash() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit(KERNEL, "constexpr int", "__device__ int deeper(int n) { return 1 + deeper(n + 1); } constexpr int");
    lab.edit(KERNEL, "int count = 0;", "int count = deeper(0);");
    lab.check().is("crash").says("overflows its stack");
}

fn ctrl_c_leaves_no_process_behind() {
    let lab = impatient(with_kernel(Device::Cpu, "clamped-loop-counter"), 600.0);
    let mut check = lab.command("check tp0").stdout(Stdio::null()).spawn().unwrap();
    wait_until("the host", || processes(&lab).contains(&"host".into()));
    // SAFETY: the process is this test's own child.
    unsafe { libc::kill(check.id() as i32, libc::SIGINT) };
    assert_eq!(check.wait().unwrap().code(), Some(130));
    assert_nothing_is_left(&lab);
}

fn unusable_pictures_cannot_be_judged() {
    let lab = Lab::solved(Device::Cpu);
    let cat = std::fs::read(lab.path("inputs/cat.png")).unwrap();
    lab.write("inputs/cat.png", &cat[..cat.len() / 2]);
    lab.grader("check tp0").cannot_judge("cat.png is not a readable PNG", "export it again");
    lab.grader("compare inputs/coffee.png exercises/course.toml").cannot_judge("course.toml is not", "export it again");
    std::fs::remove_file(lab.path("inputs/cat.png")).unwrap();
    lab.grader("check tp0").cannot_judge("inputs/cat.png is missing", "restore it");
    lab.grader("compare inputs/coffee.png nothing.png").cannot_judge("nothing.png", "check the path");

    lab.write("inputs/cat.png", cat);
    image::GrayImage::new(8193, 8192).save(lab.path("huge.png")).unwrap();
    lab.grader("run tp0 -- huge.png out.png 1 gpu").cannot_judge("limit of 67,108,864 pixels", "scale it down");
}

fn a_wrong_command_line_gets_the_right_one() {
    Lab::empty(Device::Cpu).grader("check tp0").cannot_judge("in no lab", "grader init");
    let lab = Lab::solved(Device::Cpu).with("CUDA_VISIBLE_DEVICES", "");
    lab.grader("check tpO").cannot_judge("no exercise `tpO`", "did you mean `tp0`?");
    lab.grader("check tp0 --device gpu").cannot_judge("no GPU", "leave out --device gpu");
    lab.grader("run tp0 -- inputs/cat.png out.png gpu").cannot_judge("4 arguments", "IN OUT LEVEL cpu|gpu");
    lab.grader("run tp0 -- inputs/cat.png out.png 1 gpu --radius 0").cannot_judge("not `0`", "from 1 to");
    lab.grader("run tp0 -- inputs/cat.png inputs/cat.png 1 gpu").cannot_judge("would be lost", "another name");
}

fn a_missing_tool_is_named() {
    for (tools, cause, remedy) in
        [("++", "no C++ compiler", "apt install g++"), ("make", "make is not", "apt install make")]
    {
        let lab = Lab::solved(Device::Cpu);
        let path = path_without(&lab, |name| name.contains(tools));
        lab.with("PATH", path).grader("check tp0").cannot_judge(cause, remedy);
    }
}

fn json_is_a_document_even_without_a_verdict() {
    let report = Lab::starter(Device::Cpu).grader("check nothing --json").exits(2).json();
    assert!(report["verdict"] == "error" && report["error"].is_string() && report["stage"].is_null());
}

fn checks_side_by_side_do_not_corrupt_the_cache() {
    let lab = Lab::seeded(Device::Cpu, "third");
    // Sources that no earlier run has built.
    for file in [KERNEL, HOST] {
        lab.write(file, format!("{}// {}\n", lab.read(file), lab.root.display()));
    }
    let check = || assert_eq!(lab.check().stage(), Some("third"));
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(check))));
    check();
}

fn sources_saved_on_windows_work() {
    let lab = Lab::solved(Device::Cpu);
    let line = lab.edit(KERNEL, "offset >= size", "offset > size");
    for (file, comment) in [(KERNEL, "//"), (HOST, "//"), ("exercises/tp0/Makefile", "#"), (MANIFEST, "#")] {
        let text = lab.read(file).replace('\n', "\r\n");
        lab.write(file, [b"\xef\xbb\xbf", text.as_bytes(), comment.as_bytes(), b" d\xe9j\xe0 vu\r\n"].concat());
    }
    lab.check().is("out-of-bounds").at("kernel.cu", line + 14);
}
