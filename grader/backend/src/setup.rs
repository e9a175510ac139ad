//! Recognises faults of a machine's set-up by what a tool or the driver says.

use grader_model::SetupFault::{self, *};
use grader_sys::pattern;

/// The fault whose sign is in the text. The first sign that matches wins.
pub fn recognise(text: &str) -> Option<SetupFault> {
    if let Some(parts) = pattern(r"unsupported GNU version(?:! gcc versions later than (\d+))?").captures(text) {
        return Some(CompilerTooNew { newest: parts.get(1).map(|newest| newest.as_str().into()) });
    }
    let curses = r"lib(?:ncursesw?|tinfo)\.so\.5";
    let library = pattern(curses).find(text).map_or("", |name| name.as_str()).into();
    let signs = [
        ("parameter packs not expanded", NvccAndGcc11),
        ("exception specification is incompatible", GlibcTooNew),
        (r"Unsupported gpu architecture '\w+_([3-6]\d|7[0-2])'", GpuTooOld),
        ("Unsupported gpu architecture|option 'gpu-architecture'", ToolkitTooOld),
        ("InsufficientDriver|INSUFFICIENT_DRIVER|driver version is insufficient", DriverTooOld),
        ("UnsupportedPtxVersion|UNSUPPORTED_PTX_VERSION|NoKernelImageForDevice|NO_BINARY_FOR_GPU", WrongArchitecture),
        (r"cannot find -lcuda\b", StubNotLinked),
        ("StubLibrary|STUB_LIBRARY", StubHidesDriver),
        ("Driver/library version mismatch|SystemDriverMismatch|SYSTEM_DRIVER_MISMATCH", DriverMismatch),
        ("Device not supported|Failed to initialize WDDM debugger", WslDebuggerOff),
        ("libcudadebugger", NoDebuggerLibrary),
        (curses, NoCurses { library }),
        ("Python not initialized|Python initialization failed", WrongPython),
        ("(Python scripting|Scripting in the \"Python\" language) is not supported", GdbWithoutPython),
        ("used for display", GpuDrivesDisplay),
        ("LaunchTimeout|LAUNCH_TIMEOUT|launch timed out", DisplayWatchdog),
    ];
    signs.into_iter().find(|(sign, _)| pattern(sign).is_match(text)).map(|(_, fault)| fault)
}

/// The line in which a compiler says that it lacks something, whatever the code is, and what it lacks.
pub(crate) fn shortage(printed: &str) -> Option<(&str, SetupFault)> {
    let signs = [
        ("No space left on device", DiskFull),
        ("Disk quota exceeded", DiskFull),
        ("Killed signal terminated program", OutOfMemory),
        ("cannot execute 'cc1", BrokenCompiler),
        ("cannot find -l", NoLibrary),
        ("linker `cc` not found", NoLinker),
        ("'omp.h' file not found", NoOpenMp),
    ];
    // A compiler also quotes the student's code, which may say anything.
    let own_words = printed.lines().filter(|line| !line.contains(" | ") && !line.contains("#error"));
    signs.into_iter().find_map(|(sign, fault)| {
        let line = own_words.clone().find(|line| line.contains(sign))?;
        Some((line.trim(), recognise(line).unwrap_or(fault)))
    })
}

pub fn is_wsl() -> bool {
    std::fs::read_to_string("/proc/version").is_ok_and(|version| version.to_lowercase().contains("microsoft"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_keeps_what_its_remedy_must_name() {
        let said = "#error -- unsupported GNU version! gcc versions later than 12 are not supported!";
        assert_eq!(recognise(said), Some(CompilerTooNew { newest: Some("12".into()) }));
        assert_eq!(recognise("libtinfo.so.5: cannot open"), Some(NoCurses { library: "libtinfo.so.5".into() }));
        assert_eq!(recognise("CUDA_ERROR_INVALID_VALUE"), None);
    }

    #[test]
    fn quoted_code_is_no_sign_of_a_shortage() {
        assert_eq!(shortage("3 | // No space left on device\na.cu:1:2: error: #error Disk quota exceeded"), None);
        assert_eq!(shortage("ld: cannot find -lcuda\n"), Some(("ld: cannot find -lcuda", StubNotLinked)));
        assert_eq!(shortage("ld: cannot find -lpng\n"), Some(("ld: cannot find -lpng", NoLibrary)));
    }
}
