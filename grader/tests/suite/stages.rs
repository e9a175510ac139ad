//! tp0's stages come from its symptoms.

use crate::{Suite, add, add_on_both, support::*};

pub const STAGES: [&str; 6] = ["build", "runtime", "one-row", "third", "half", "passes"];

pub fn tests(suite: &mut Suite) {
    for (device, mix) in Device::BOTH.into_iter().flat_map(|device| (0..64).map(move |mix| (device, mix))) {
        let bugs: Vec<_> = (0..6).filter(|stage| mix >> stage & 1 == 1).map(|stage| STAGES[stage]).collect();
        let only = if bugs.is_empty() { "none".into() } else { bugs.join(",") };
        let name = format!("{}::the_first_unfixed_stage_shows::{only}", device.name());
        suite.add_one_of_many(bugs.len() == 1, name, device.needs(), move || {
            let report = Lab::seeded(device, &only).check();
            assert_eq!(report.stage(), bugs.first().copied(), "{:#}", report.0["findings"]);
            assert_eq!(report.kind() == "pass", bugs.is_empty());
            assert_eq!(report.0["device"]["kind"], device.name());
        });
    }
    add_on_both!(suite;
        a_cuda_error_names_its_line_in_the_host,
        never_written_is_told_from_computed_black,
        a_pass_names_the_checkers_that_ran,
        a_host_that_swaps_its_buffers_passes,
        a_host_with_streams_events_and_pinned_memory_passes,
        cleared_memory_is_black_or_never_written,
    );
    add!(suite, [];
        the_report_has_the_documented_fields,
        a_typo_in_the_kernel_gets_no_stage_hint,
        a_failure_that_fits_no_rule_says_so,
        a_mistake_beside_a_seeded_bug_is_told_from_it,
        dropping_the_debug_flag_is_no_fix,
        a_short_upload_is_an_uninitialized_read,
        a_host_that_launches_nothing_fails,
        plain_make_shows_the_seeded_error_without_nvcc,
    );
    add!(suite, [NVCC]; plain_make_shows_the_seeded_error_with_nvcc);
}

fn a_cuda_error_names_its_line_in_the_host(device: Device) {
    let lab = Lab::seeded(device, "runtime");
    let line = lab.line_of(HOST, "launch.launch(");
    lab.check().is("driver-error").at("host.rs", line).says("CUDA_ERROR_INVALID_VALUE");
}

fn never_written_is_told_from_computed_black(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(KERNEL, "sum[c] / count", "sum[c] * (1 / (count + 1))");
    lab.check().is("brightness").says("computes black");
    lab.edit(KERNEL, "offset >= size", "offset >= 0");
    lab.check().is("not-written").says("nothing was written");
}

fn cleared_memory_is_black_or_never_written(device: Device) {
    let lab = Lab::seeded(device, "third");
    lab.edit(HOST, "unsafe { stream.alloc::<u8>(image.bytes.len()) }", "stream.alloc_zeros::<u8>(image.bytes.len())");
    assert_eq!(lab.check().says("black or never written").stage(), Some("third"));
}

fn a_pass_names_the_checkers_that_ran(device: Device) {
    let report = Lab::starter(device).grader("check tp0 --solution --json").report().is("pass");
    let checkers = report.0["checkers"].as_array().unwrap();
    assert_eq!(checkers.len(), if device == Device::Gpu { 5 } else { 1 });
    assert!(checkers.iter().all(|checker| checker["complete"] == true), "{:#}", report.0["notes"]);
    assert_eq!(report.0["notes"].to_string().contains("nvcc did not run"), device == Device::Cpu);
}

fn a_host_that_swaps_its_buffers_passes(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(HOST, "stream.memcpy_dtod(&output, &mut input)?", "std::mem::swap(&mut input, &mut output)");
    lab.check().is("pass");
}

fn a_host_with_streams_events_and_pinned_memory_passes(device: Device) {
    let lab = Lab::solved(device);
    lab.edit(HOST, "context.default_stream()", "context.new_stream()?.fork()?");
    let upload = "unsafe { stream.alloc::<u8>(image.bytes.len()) }?;
        use cudarc::driver::sys::{CUdevice_attribute::*, CUevent_flags::CU_EVENT_DEFAULT};
        let mut pinned = unsafe { context.alloc_pinned::<u8>(image.bytes.len()) }?;
        pinned.as_mut_slice()?.copy_from_slice(&image.bytes);
        stream.memcpy_htod(&pinned, &mut input)?;
        extern \"C\" fn no_shared_memory(_: i32) -> usize { 0 }
        let (_, best) = kernel.occupancy_max_potential_block_size(no_shared_memory, 0, 0, None)?;
        assert!(best % 32 == 0 && best as i32 <= kernel.max_threads_per_block()?);
        assert!(kernel.occupancy_max_active_blocks_per_multiprocessor(THREADS, 0, None)? > 0 && kernel.num_regs()? > 0);
        assert_eq!(context.attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE)?, 32);
        assert!(context.compute_capability()?.0 > 0 && context.total_mem()? > 0 && context.mem_get_info()?.0 > 0);
        let start = stream.record_event(Some(CU_EVENT_DEFAULT))?";
    lab.edit(HOST, "stream.clone_htod(&image.bytes)?", upload);
    let timing = "let end = stream.record_event(Some(CU_EVENT_DEFAULT))?;
        context.default_stream().wait(&end)?;
        assert!(start.elapsed_ms(&end)? > 0.0 && end.is_complete());
        stream.memcpy_dtoh(&output, &mut pinned)?;";
    lab.edit(HOST, "stream.synchronize()?;", timing);
    lab.edit(HOST, "stream.clone_dtoh(&output)?", "pinned.as_slice()?.to_vec()");
    lab.check().is("pass");
}

fn the_report_has_the_documented_fields() {
    let Report(report) = Lab::seeded(Device::Cpu, "third,half").check().says("rows 0–99 of 300");
    let (stage, finding, case) = (&report["stage"], &report["findings"][0], &report["cases"][0]);
    assert!(report["format"] == 1 && report["exercise"] == "tp0" && report["device"]["name"].is_string());
    assert!(stage["id"] == "third" && stage["number"] == 4 && stage["of"] == 6 && stage["hint"].is_string());
    assert!(finding["kind"] == "partial-coverage" && finding["case"] == "cat-1");
    assert!(finding.get("file").unwrap().is_null() && finding.get("line").unwrap().is_null());
    assert!(case["name"] == "cat-1" && case["verdict"] == "fail");
    assert!((case["correct"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-3);
}

fn a_typo_in_the_kernel_gets_no_stage_hint() {
    let lab = Lab::seeded(Device::Cpu, "third");
    let line = lab.edit(KERNEL, "threadIdx.x", "threadidx.x");
    assert_eq!(lab.check().is("compile-error").at("kernel.cu", line).stage(), None);
}

fn a_failure_that_fits_no_rule_says_so() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit(KERNEL, "out[offset + c]", "out[offset + 2 - c]");
    let ran = lab.grader("check tp0").exits(1);
    ran.says("fits none of the exercise's stages").says("Red and blue are swapped").never_says("Hint");
}

fn a_mistake_beside_a_seeded_bug_is_told_from_it() {
    let lab = Lab::seeded(Device::Cpu, "half");
    lab.edit(KERNEL, "offset >= size", "offset > size");
    lab.grader("check tp0").says("one past").says("stage 5 of 6").says("is another mistake");
}

fn dropping_the_debug_flag_is_no_fix() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit("exercises/tp0/Makefile", "-g -G -arch", "-g -arch");
    lab.check().is("no-debug-info");
}

fn a_short_upload_is_an_uninitialized_read() {
    let lab = Lab::solved(Device::Cpu);
    let short = "unsafe { stream.alloc::<u8>(image.bytes.len()) }?;
        stream.memcpy_htod(&image.bytes[..image.width * image.height], &mut input)?";
    lab.edit(HOST, "stream.clone_htod(&image.bytes)?", short);
    lab.check().is("uninitialized-read").at("kernel.cu", lab.line_of(KERNEL, "in[neighbour"));
}

fn a_host_that_launches_nothing_fails() {
    let lab = Lab::solved(Device::Cpu);
    lab.edit(HOST, "0..level", "0..level - level");
    lab.check().is("host-misuse").says("without launching");
}

fn plain_make(lab: Lab, path: &std::ffi::OsStr) {
    let make = || Ran::of(lab.program("make").env("PATH", path).current_dir(lab.path("exercises/tp0")));
    make().exits(2).says("sm75");
    lab.edit("exercises/tp0/Makefile", "sm75", "sm_75");
    make().exits(0);
    assert!(lab.path("exercises/tp0/kernel.cubin").metadata().unwrap().len() > 0);
}

fn plain_make_shows_the_seeded_error_without_nvcc() {
    let path = std::env::var_os("PATH").unwrap();
    let folders = std::env::split_paths(&path).filter(|folder| !folder.join("nvcc").exists());
    plain_make(Lab::starter(Device::Cpu), &std::env::join_paths(folders).unwrap());
}

fn plain_make_shows_the_seeded_error_with_nvcc() {
    plain_make(Lab::starter(Device::Cpu), &std::env::var_os("PATH").unwrap());
}
