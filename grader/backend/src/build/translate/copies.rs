//! Clang copies a struct as plain bytes, and its instrumentation drops the alignment. This puts it back.

use grader_sys::pattern;

/// LLVM's text, with a call of `__grader_aligned` in `cuda/hooks.cpp` for each side of an aligned copy.
pub fn check_alignment(code: &str) -> String {
    let side = r"(i8\*|ptr) (?:\w+ )*?align (\d+) (%[\w.]+)";
    let copy = pattern(&format!(r"^  call void @llvm\.memcpy[\w.]*\({side}, {side},.*?(, !dbg !\d+)"));
    let (mut checked, mut pointer) = (String::with_capacity(code.len()), "ptr");
    for line in code.lines() {
        if let Some(parts) = line.contains("@llvm.memcpy").then(|| copy.captures(line)).flatten() {
            pointer = if &parts[1] == "ptr" { "ptr" } else { "i8*" };
            for (alignment, address, written) in [(&parts[5], &parts[6], 0), (&parts[2], &parts[3], 1)] {
                checked += &format!(
                    "  call void @__grader_aligned({pointer} {address}, i64 {alignment}, i32 {written}){}\n",
                    &parts[7]
                );
            }
        }
        checked.extend([line, "\n"]);
    }
    if checked.contains("@__grader_aligned") {
        checked += &format!("declare void @__grader_aligned({pointer}, i64, i32)\n");
    }
    checked
}
