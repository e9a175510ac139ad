//! Faults of a machine's set-up, known by what a tool or the driver says. `doctor` and `check` both explain them so.

use crate::build::messages::pattern;

const WSL: &str =
    "on WSL2, set the DWORD HKLM\\SOFTWARE\\NVIDIA Corporation\\GPUDebugger\\EnableInterface to 1 in Windows' registry";

/// A sign, and its cause with the remedy. `$1` is what the sign captured.
const FAULTS: [(&str, &str); 18] = [
    (
        r"unsupported GNU version! gcc versions later than (\d+)",
        "the C++ compiler is newer than this toolkit allows, so install g++-$1 and set NVCC_PREPEND_FLAGS='-ccbin g++-$1'",
    ),
    (
        "unsupported GNU version",
        "the C++ compiler is newer than this toolkit allows, so name an older one with NVCC_PREPEND_FLAGS='-ccbin g++-N'",
    ),
    (
        "parameter packs not expanded",
        "nvcc 11.5 does not work with g++ 11, so install a newer toolkit, or g++-10 with NVCC_PREPEND_FLAGS='-ccbin g++-10'",
    ),
    (
        "exception specification is incompatible",
        "the C library is newer than this toolkit allows and another g++ will not help, so install CUDA 13.0 for glibc 2.41, or 13.2 for glibc 2.42",
    ),
    (
        r"Unsupported gpu architecture '\w+_([3-6]\d|7[0-2])'",
        "CUDA 13 has dropped GPUs before sm_75, so install CUDA 12.9 or older",
    ),
    (
        "Unsupported gpu architecture|option 'gpu-architecture'",
        "this toolkit is older than the GPU, so install a newer one",
    ),
    (
        "InsufficientDriver|INSUFFICIENT_DRIVER|driver version is insufficient",
        "the driver is older than the toolkit, so update the driver, or install the CUDA version that `nvidia-smi` shows",
    ),
    (
        "UnsupportedPtxVersion|UNSUPPORTED_PTX_VERSION|NoKernelImageForDevice|NO_BINARY_FOR_GPU",
        "the code was not built for this GPU, so take any -arch or -gencode out of NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS, and use a toolkit no newer than the driver",
    ),
    (
        r"cannot find -lcuda\b",
        "the linker needs the toolkit's stub, so add its lib64/stubs folder with -L, and never to LD_LIBRARY_PATH",
    ),
    ("StubLibrary|STUB_LIBRARY", "the toolkit's stubs/ folder hides the driver, so take it out of LD_LIBRARY_PATH"),
    (
        "Driver/library version mismatch|SystemDriverMismatch|SYSTEM_DRIVER_MISMATCH",
        "the driver was updated and its old kernel module is still loaded, so reboot",
    ),
    ("Device not supported|Failed to initialize WDDM debugger", WSL),
    (
        "libcudadebugger",
        "the driver's libcudadebugger.so.1 is missing, so install that package of the driver's version (in a container, mount it from the host)",
    ),
    (
        r"(lib(?:ncursesw?|tinfo)\.so\.5)",
        "this cuda-gdb is old and needs $1, so install the libncurses5 and libtinfo5 packages, or a newer toolkit",
    ),
    (
        "Python not initialized|Python initialization failed",
        "this cuda-gdb wants a Python that is not installed, so install a newer toolkit, or the Python version that it names",
    ),
    (
        "(Python scripting|Scripting in the \"Python\" language) is not supported",
        "this gdb has no Python, so install the full `gdb` package in place of `gdb-minimal`",
    ),
    (
        "used for display",
        "this GPU drives the screen, so set CUDA_DEBUGGER_SOFTWARE_PREEMPTION=1, or debug with --device cpu",
    ),
    (
        "LaunchTimeout|LAUNCH_TIMEOUT|launch timed out",
        "the display's watchdog stops a kernel after a few seconds on a GPU that drives the screen, so use another GPU, or --device cpu",
    ),
];

/// The cause and the remedy, if the text has the sign of a known fault.
pub fn explain(text: &str) -> Option<String> {
    FAULTS.iter().find_map(|(sign, remedy)| {
        let parts = pattern(sign).captures(text)?;
        Some(remedy.replace("$1", parts.get(1).map_or("", |part| part.as_str())))
    })
}

/// For a breakpoint in a kernel that was built with `-G` and still is not hit.
pub fn breakpoint_missed(printed: &str) -> String {
    let on_wsl =
        std::fs::read_to_string("/proc/version").is_ok_and(|version| version.to_lowercase().contains("microsoft"));
    let usual = if on_wsl {
        WSL
    } else {
        "check that the driver's libcudadebugger.so.1 is installed, and that ptrace is allowed here"
    };
    explain(printed).unwrap_or(usual.into())
}
