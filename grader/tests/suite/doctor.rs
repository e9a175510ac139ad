//! `grader doctor`, and `check` on the same faults. A broken tool is played by a stand-in that says what the real one says.

use crate::{Suite, add, add_on_both, commands::path_without, debugger, support::*};
use grader_backend::setup;
use std::os::unix::fs::PermissionsExt;

pub fn tests(suite: &mut Suite) {
    add_on_both!(suite, debugger::needs; doctor_launches_a_kernel_and_stops_in_it);
    add!(suite, [NVCC]; a_gpu_that_does_not_open_is_no_fault_of_cpp_code);
    add!(suite, [];
        a_toolkit_that_compiles_nothing_is_explained_by_both,
        a_driver_that_does_not_start_is_explained_by_both,
        auto_says_why_it_leaves_a_gpu_unused,
        a_debugger_that_does_not_start_is_explained,
        a_gdb_that_is_too_old_for_the_scripts_is_explained,
        a_missing_compiler_fails_the_examination,
        faults_that_show_only_on_a_gpu_have_their_remedies,
    );
}

fn doctor_launches_a_kernel_and_stops_in_it(device: Device) {
    let result = Lab::empty(device).grader("doctor --json").exits(0).json();
    let works = |name: &str| {
        result["checks"].as_array().unwrap().iter().any(|check| check["name"] == name && check["status"] == "ok")
    };
    assert!(works("a launch on the CPU device") && works("C++ compiler"), "{result:#}");
    let wanted = if device == Device::Gpu {
        ["a breakpoint on the GPU", "the sanitizer on the GPU"]
    } else {
        ["a breakpoint on the CPU device", "gdb"]
    };
    assert!(wanted.into_iter().all(works), "{result:#}");
}

fn stand_in(lab: &Lab, name: &str, script: &str) -> String {
    // Written by another process, as a file that this one has had open may be busy when it is run.
    let path = lab.path(name);
    Ran::of(lab.program("sh").args(["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\""]).arg(&path).arg(script))
        .exits(0);
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    path.display().to_string()
}

fn with_nvcc(lab: Lab, version: &str, complaint: &str) -> Lab {
    let script = format!(
        "[ $1 = --version ] && echo 'release 0.0, V{version}' && exit\ncat >&2 <<'END'\n{complaint}\nEND\nexit 1"
    );
    let path = stand_in(&lab, "nvcc", &script);
    lab.with("GRADER_NVCC", path)
}

/// A driver for CUDA 12 whose `cuInit` gives this status.
fn with_driver(lab: Lab, status: i32) -> Lab {
    with_driver_for(lab, status, 12040, [6, 1])
}

fn with_driver_for(lab: Lab, status: i32, version: u32, [major, minor]: [u32; 2]) -> Lab {
    let code = format!(
        "#include <string.h>\nextern \"C\" {{ int cuInit(unsigned) {{ return {status}; }}
        int cuDriverGetVersion(int* version) {{ *version = {version}; return 0; }}
        int cuDeviceGetName(char* name, int, int) {{ strcpy(name, \"Test GPU\"); return 0; }}
        int cuDeviceGetAttribute(int* value, int which, int) {{ *value = which == 75 ? {major} : {minor}; return 0; }} }}"
    );
    lab.write("driver/driver.cpp", code);
    Ran::of(lab.program("g++").args(["-shared", "-fPIC", "driver/driver.cpp", "-o", "driver/libcuda.so.1"])).exits(0);
    let folder = lab.path("driver");
    lab.with("LD_LIBRARY_PATH", folder.display())
}

fn both_say(lab: &Lab, remedy: &str) {
    lab.grader("doctor").exits(2).says(remedy);
    lab.grader("check tp0").exits(1).says("grader CPU device").says("stage 4 of 6").says(remedy);
}

/// The driver answers the grader's first questions, and is of no use to the runtime.
fn a_gpu_that_does_not_open_is_no_fault_of_cpp_code() {
    let nvcc = grader_sys::process::find("nvcc").unwrap();
    let lab = crate::own_labs::with_own(Device::Cpu, "grey").with("GRADER_NVCC", nvcc.display());
    let lab = with_driver_for(lab, 0, 99_000, [9, 0]);
    for exercise in ["grey", "tp0"] {
        lab.grader(&format!("check {exercise} --solution --device gpu")).exits(2).says("cudaError");
    }
}

fn a_toolkit_that_compiles_nothing_is_explained_by_both() {
    for (complaint, remedy) in [
        (
            "host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 12 are not supported!",
            "'-ccbin g++-12'",
        ),
        ("std_function.h:435:145: error: parameter packs not expanded with '...':", "11.5 does not work with g++ 11"),
        (
            "mathcalls.h(79): error: exception specification is incompatible with that of previous function \"cospi\"",
            "13.0 for glibc 2.41",
        ),
    ] {
        both_say(&with_nvcc(Lab::seeded(Device::Cpu, "third"), "0.1", complaint), remedy);
    }
}

fn a_driver_that_does_not_start_is_explained_by_both() {
    for (status, visible, remedy) in [
        (34, "0", "out of LD_LIBRARY_PATH"),
        (803, "0", "reboot"),
        (100, "", "unset it"),
        (100, "NoDevFiles", "srun --gres=gpu:1"),
    ] {
        let lab = with_driver(Lab::seeded(Device::Cpu, "third"), status).with("CUDA_VISIBLE_DEVICES", visible);
        both_say(&lab, remedy);
        lab.grader("check tp0 --device gpu").cannot_judge("no GPU to use", remedy);
    }
}

fn auto_says_why_it_leaves_a_gpu_unused() {
    let lab = with_driver(Lab::seeded(Device::Cpu, "third"), 0);
    both_say(&lab, "bin folder on PATH");
    let lab = with_nvcc(lab, "13.0.1", "nvcc fatal   : Unsupported gpu architecture 'sm_61'");
    both_say(&lab, "the driver is older than the toolkit");
    let lab = with_nvcc(lab, "12.0.1", "nvcc fatal   : Unsupported gpu architecture 'sm_61'");
    both_say(&lab, "12.9 or older");
    lab.grader("check tp0").says("the Test GPU was not used");
    lab.grader("check tp0 --device gpu").cannot_judge("trivial kernel", "12.9 or older");
}

fn a_debugger_that_does_not_start_is_explained() {
    for (name, complaint, remedy) in [
        ("cuda-gdb", "error while loading shared libraries: libncurses.so.5: cannot open", "libncurses5"),
        ("cuda-gdb", "Python not initialized", "newer toolkit"),
        ("gdb", "Python scripting is not supported in this copy of GDB.", "full `gdb` package"),
    ] {
        let lab = Lab::empty(Device::Cpu);
        stand_in(&lab, name, &format!("echo '{complaint}' >&2; exit 1"));
        let path = grader_sys::process::prepend(&lab.root, "PATH");
        lab.with("PATH", path.display()).grader("doctor").exits(2).says(remedy);
    }
}

fn a_gdb_that_is_too_old_for_the_scripts_is_explained() {
    let lab = Lab::empty(Device::Cpu);
    stand_in(&lab, "gdb", "echo 'GNU gdb (GDB) Red Hat Enterprise Linux 8.2-20.el8'");
    let path = grader_sys::process::prepend(&lab.root, "PATH");
    lab.with("PATH", path.display()).grader("doctor").exits(2).says("✗ gdb").says("needs gdb 9 or later");
}

fn a_missing_compiler_fails_the_examination() {
    let lab = Lab::empty(Device::Cpu);
    let path = path_without(&lab, |name| name.contains("++"));
    lab.with("PATH", path).grader("doctor").exits(2).says("✗ C++ compiler").says("apt install g++");
}

fn faults_that_show_only_on_a_gpu_have_their_remedies() {
    for (said, remedy) in [
        ("cudaErrorInsufficientDriver", "update the driver"),
        ("CUDA_ERROR_UNSUPPORTED_PTX_VERSION", "not built for this GPU"),
        ("cudaErrorNoKernelImageForDevice", "not built for this GPU"),
        ("nvcc fatal   : Unsupported gpu architecture 'compute_120'", "install a newer one"),
        ("/usr/bin/ld: cannot find -lcuda: No such file or directory", "lib64/stubs"),
        ("Failed to initialize NVML: Driver/library version mismatch", "reboot"),
        ("========= Error: Device not supported. Please refer to", "EnableInterface"),
        ("Could not load libcudadebugger.so.1", "of the driver's version"),
        ("fatal: All CUDA devices are used for display and cannot be used while debugging", "SOFTWARE_PREEMPTION"),
        ("CUDA_ERROR_LAUNCH_TIMEOUT", "watchdog"),
    ] {
        assert!(grader_report::say(&setup::recognise(said).unwrap()).contains(remedy), "{said}");
    }
    assert_eq!(setup::recognise("CUDA_ERROR_INVALID_VALUE"), None);
}
