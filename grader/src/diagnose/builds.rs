//! Findings from the build.

use super::{Finding, Kind};
use crate::{build::Refusal, lab::MAKEFILE};

pub fn refused(Refusal { tool, message, file, line, log, .. }: Refusal) -> Finding {
    let message = match file.as_deref() {
        Some(MAKEFILE) if tool == "make" => format!("`make` fails: {message}"),
        Some(MAKEFILE) => format!("`make` fails, as {tool} refuses its command line: {message}"),
        Some(file) => format!("{tool} refuses {file}: {message}"),
        None => format!("{tool} refuses the code: {message}"),
    };
    let detail = (log.lines().count() > 1).then_some(log);
    Finding { file, line, detail, ..Finding::new(Kind::CompileError, message) }
}

pub fn no_debug_info() -> Finding {
    let finding =
        Finding::new(Kind::NoDebugInfo, "the kernel is built without `-G`, so on a GPU no debugger can stop in it");
    Finding { file: Some(MAKEFILE.into()), ..finding.advise("`-g` covers host code only; give nvcc `-G` as well.") }
}

pub fn unset_local(name: &str, place: (String, u32)) -> Finding {
    Finding::new(Kind::UninitializedRead, format!("the local variable `{name}` is read before anything has set it"))
        .advise("A local variable starts with whatever its register held, which is often zero by luck. Give it a value where it is declared.")
        .at(Some(place))
}
