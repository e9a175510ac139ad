//! Disarms the attributes and pragmas with which code could opt out of the compiler's instrumentation.

use super::{Refusal, Translation};
use grader_model::Feature;
use std::borrow::Cow;

/// The starts of the names that instrumented code calls, and of those in the CPU device's headers.
const PREFIXES: [&str; 4] = ["__tsan", "__ubsan", "__sanitizer_", "__grader"];
/// No other identifier starts like these.
const OPT_OUTS: [&str; 3] = ["no_sanitize", "no_address_safety_analysis", "disable_sanitizer_instrumentation"];
/// These could remove accesses, or move a kernel's into the launcher, which is not instrumented.
const RISKY: [&str; 5] = ["always_inline", "flatten", "optimize", "naked", "copy"];
/// The compilers ignore an attribute that they do not know.
const UNKNOWN: &str = "ignored_by_the_cpu_device";

pub fn without_pragmas(source: &[u8]) -> Cow<'_, [u8]> {
    let disarmed = |line: &[u8]| {
        let pragma = str::from_utf8(line.strip_prefix(b"#pragma")?).ok()?;
        let words: Vec<_> =
            pragma.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        match words[..] {
            ["GCC", "optimize", ..] | ["redefine", "extname", ..] => Some("\n"),
            // Its `pop` needs something to end.
            ["clang", "attribute", ..] if OPT_OUTS.iter().any(|name| pragma.contains(name)) => {
                Some(if words.contains(&"push") { "#pragma clang attribute push\n" } else { "\n" })
            }
            _ => None,
        }
    };
    let lines = || source.split_inclusive(|&byte| byte == b'\n');
    if lines().all(|line| disarmed(line).is_none()) {
        return source.into();
    }
    lines().flat_map(|line| disarmed(line).map_or(line, str::as_bytes)).copied().collect()
}

pub fn disarm_attributes(translation: &mut Translation) -> Result<(), Box<Refusal>> {
    let (mut attribute_end, mut is_past_prelude) = (0, false);
    for index in 0..translation.tokens.0.len() {
        let tokens = &translation.tokens;
        let token = &tokens.0[index];
        // With `#line`, code can claim to be any file. So only what comes before the student's first token is trusted.
        is_past_prelude |= token.is_own;
        if !is_past_prelude && token.file.ends_with(b"/grader/launch.h") {
            continue;
        }
        let word = tokens.at(index);
        // The joining of a function's two versions has put this call among the student's lines.
        let chooses_a_version = word == "__grader" && tokens.at(index + 2) == "is_on_device";
        if token.is_own
            && !chooses_a_version
            && PREFIXES.iter().any(|prefix| word.trim_start_matches('"').starts_with(prefix))
        {
            let unsupported = Some(Feature::GradersName { name: word.trim_matches('"').into() });
            return Err(Box::new(Refusal { unsupported, ..*translation.refusal(index, word) }));
        }
        match word {
            "__attribute__" | "__attribute" if token.is_own => attribute_end = tokens.skip(index + 1),
            "[" if token.is_own && tokens.at(index + 1) == "[" => attribute_end = tokens.skip(index),
            _ => {
                let name = word.trim_matches('_');
                if OPT_OUTS.iter().any(|it| name.starts_with(it)) || index < attribute_end && RISKY.contains(&name) {
                    translation.replace(index, UNKNOWN);
                }
            }
        }
    }
    Ok(())
}
