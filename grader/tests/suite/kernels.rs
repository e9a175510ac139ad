//! Kernels as learners write them get the right first finding, on both devices.

use crate::{Suite, add, add_on_both, support::*};
use std::collections::BTreeSet;

pub fn tests(suite: &mut Suite) {
    // `make test` has one kernel for each kind of finding. Timeouts are slow, and have tests of their own.
    let mut sampled = BTreeSet::from(["timeout".to_owned()]);
    for row in read(fixture("kernels/expected.tsv")).lines().skip(1) {
        let columns: Vec<String> = row.split('\t').map(String::from).collect();
        let is_sample = sampled.insert(columns[1].clone());
        // A kernel that never ends stays off a GPU, even though a check would keep it off.
        for device in Device::BOTH.into_iter().filter(|&device| device == Device::Cpu || columns[2] != "not run") {
            let (name, expected) = (columns[0].clone(), columns[1].clone());
            let title = format!("{}::kernel::{name}", device.name());
            suite.add_one_of_many(is_sample, title, device.needs(), move || {
                let report = with_kernel(device, &name).check().is(&expected);
                assert!(matches!(report.stage(), None | Some("one-row" | "third")), "{:?}", report.stage());
                assert!(report.stage().is_none() || expected == "partial-coverage");
            });
        }
    }
    add_on_both!(suite;
        an_overrun_names_the_thread_and_the_index,
        a_race_names_both_lines,
        writing_to_the_input_is_caught,
        other_parameters_are_a_wrong_signature,
        adding_to_fresh_memory_is_caught,
        an_unset_local_is_named,
        an_overrun_shows_the_rust_hosts_lines,
        a_rust_host_whose_streams_race_is_told_so,
        a_remark_fails_only_an_exercise_that_asks_for_it,
        host_code_in_the_kernel_file_does_no_harm,
        inline_ptx_is_not_blamed_on_the_student,
    );
    add!(suite, []; a_size_that_wraps_around_is_the_rust_hosts_mistake, the_same_code_gives_the_same_findings, the_cases_together_give_a_clue);
}

pub fn with_kernel(device: Device, name: &str) -> Lab {
    let lab = Lab::solved(device);
    lab.write(KERNEL, read(fixture(&format!("kernels/{name}.cu"))));
    lab
}

fn an_overrun_names_the_thread_and_the_index(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(KERNEL, "offset >= size", "offset > size");
    let report = lab.check().is("out-of-bounds").at("kernel.cu", lab.line_of(KERNEL, "out[offset"));
    let report = report.says("thread 47 of block 17 writes `out[13197]`, one past its 13,197 bytes");
    assert_eq!(report.findings()[0]["measurements"]["sanitizer"] == "memcheck", device == Device::Gpu);
}

fn a_race_names_both_lines(device: Device) {
    let report = with_kernel(device, "no-barrier").check().is("race");
    let first = &report.findings()[0];
    assert!(
        first["source"].is_string() && first["other"]["source"].is_string() && first["other"]["line"] != first["line"]
    );
    assert_eq!(first["measurements"]["sanitizer"] == "racecheck", device == Device::Gpu);
}

fn writing_to_the_input_is_caught(device: Device) {
    let lab = Lab::solved(device);
    let line = lab.edit(KERNEL, "int count = 0;", "int count = 0; if (size == 3) ((unsigned char*)in)[0] ^= 1;");
    lab.check().is("input-modified").at("kernel.cu", line);
}

fn other_parameters_are_a_wrong_signature(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(KERNEL, "int radius)", "float radius)");
    lab.check().is("signature").says("parameter 5 of `gpuBlur` is a 4-byte float");
}

fn adding_to_fresh_memory_is_caught(device: Device) {
    let lab = Lab::solved(device);
    let line = lab.edit(KERNEL, "out[offset + c] =", "out[offset + c] +=");
    lab.check().is("uninitialized-read").at("kernel.cu", line);
}

fn an_unset_local_is_named(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(KERNEL, "int count = 0;", "int count;");
    lab.check().is("uninitialized-read").says("`count`");
    let lab = Lab::solved(device);
    lab.edit(KERNEL, "sum[CHANNELS] = {0, 0, 0};", "sum[CHANNELS];");
    lab.check().is("uninitialized-read").at("kernel.cu", lab.line_of(KERNEL, "sum[c] +=")).says("`sum`");
}

fn an_overrun_shows_the_rust_hosts_lines(device: Device) {
    let lab = Lab::solved(device);
    let allocation = lab.edit(HOST, "<u8>(image.bytes.len())", "<u8>(image.bytes.len() / 3)");
    let report =
        lab.check().is("out-of-bounds").says("3 times the").says(&format!("allocated at host.rs:{allocation}"));
    let related = &report.findings()[0]["related"];
    assert_eq!([&related[0]["role"], &related[1]["role"]], ["allocated", "launched"]);
    assert_eq!([&related[0]["line"], &related[1]["line"]], [allocation, lab.line_of(HOST, ".launch(")]);
}

fn a_size_that_wraps_around_is_the_rust_hosts_mistake() {
    let lab = Lab::solved(Device::Cpu);
    let line = lab.edit(HOST, "<u8>(image.bytes.len())", "<u8>(-width as usize)");
    lab.check().is("driver-error").at("host.rs", line).says("as a signed number");
}

fn a_rust_host_whose_streams_race_is_told_so(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(HOST, "stream.synchronize()?;", "");
    lab.edit(HOST, "let stream = context.default_stream();", "let stream = context.new_stream()?;");
    let download = lab.edit(HOST, "stream.clone_dtoh", "context.default_stream().clone_dtoh");
    // cudarc orders the work of two streams with events, unless it is told not to.
    lab.check().is("pass");
    lab.edit(HOST, "let stream =", "unsafe { context.disable_event_tracking() }; let stream =");
    lab.check().is("race").at("host.rs", download).says("may still be writing");
}

fn a_remark_fails_only_an_exercise_that_asks_for_it(device: Device) {
    let lab = Lab::solved(device);
    let line = lab.edit(KERNEL, "int count = 0;", r#"int count = 0; if (size < 0) printf("%d", 0.5);"#);
    assert_eq!(lab.check().is("pass").0["remarks"][0]["line"], line);
    lab.edit(MANIFEST, "require_debug_info", "remarks_fail = true\nrequire_debug_info");
    lab.check().is("host-misuse").at("kernel.cu", line).says("`printf` does not fit");
}

fn host_code_in_the_kernel_file_does_no_harm(device: Device) {
    let lab = Lab::solved(device);
    let main = "#include <iostream>\nint main() {\n  unsigned char* p; cudaMalloc(&p, 6);
        gpuBlur<<<1, 1>>>(p, p + 3, 1, 1, 1);\n  std::cout << cudaGetErrorString(cudaDeviceSynchronize());\n}\n";
    lab.write(KERNEL, lab.read(KERNEL) + main);
    lab.check().is("pass");
}

fn inline_ptx_is_not_blamed_on_the_student(device: Device) {
    let lab = Lab::solved(device);
    let line = lab.edit(KERNEL, "int count = 0;", r#"int count; asm("mov.s32 %0, 0;" : "=r"(count));"#);
    if device == Device::Cpu {
        lab.grader("check tp0").cannot_judge(&format!("inline PTX (kernel.cu:{line})"), "no mistake of yours");
    } else {
        let report = lab.check().is("pass");
        assert_eq!(report.0["checkers"][0]["complete"], false);
        assert!(report.0["notes"].to_string().contains("checkers were skipped"));
    }
}

fn the_same_code_gives_the_same_findings() {
    // Its blocks race for the pixels between them, which would end differently each time on several cores.
    let in_place = Lab::solved(Device::Cpu);
    in_place.edit(HOST, ".arg(&input).arg(&mut output)", ".arg(if pass == 0 { &input } else { &output }).arg(&output)");
    for lab in [with_kernel(Device::Cpu, "no-barrier"), with_kernel(Device::Cpu, "four-bytes-per-pixel"), in_place] {
        let first = lab.check();
        for _ in 0..3 {
            let again = lab.grader("check tp0 --json --again").report();
            assert_eq!(again.0["repeated"], false);
            assert_eq!(again.0, first.0);
        }
    }
}

fn the_cases_together_give_a_clue() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit(KERNEL, "ny >= height", "ny >= min(width, height)");
    lab.edit(KERNEL, "nx >= width", "nx >= min(width, height)");
    lab.edit(KERNEL, "/ count", "/ max(count, 1)");
    lab.check().says("right on square images only");

    let lab = Lab::solved(Device::Cpu);
    lab.edit(HOST, "pixels.div_ceil(THREADS)", "pixels / THREADS");
    lab.check().is("partial-coverage").says("last partial block").says("not a multiple of 256");
    Lab::seeded(Device::Cpu, "passes")
        .check()
        .says("only when level is above 1")
        .says("from 3×3 pixels, and should come from 7×7");
}
