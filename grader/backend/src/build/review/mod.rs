//! What is wrong with code that the C++ compiler has accepted: what nvcc would refuse, and what earns a remark.

mod execution_spaces;

use super::{
    messages,
    translate::{Outline, Space, objection},
};
use anyhow::Result;
use grader_model::{Finding, Located, Place, Refusal, RefusalCause, printable, protocol::Remark};
use grader_sys::{files, pattern};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The warnings that often explain a wrong result. Each compiler knows all of them.
pub const TELLING_WARNINGS: [&str; 13] = [
    "-Wdangling-else",
    "-Wdiv-by-zero",
    "-Wempty-body",
    "-Wlogical-not-parentheses",
    "-Wparentheses",
    "-Wreturn-type",
    "-Wshadow",
    "-Wsizeof-pointer-div",
    "-Wtautological-compare",
    "-Wtype-limits",
    "-Wunused-parameter",
    "-Wunused-value",
    "-Wunused-variable",
];

#[derive(Default, Serialize, Deserialize)]
pub struct Review {
    /// The first thing that nvcc would refuse. It counts only where nvcc itself has not run.
    pub objection: Option<Refusal>,
    pub remarks: Vec<Located>,
    pub uses_second_axis: bool,
}

/// One compiled file.
pub struct Reviewed<'a> {
    pub outline: &'a Outline,
    pub warnings: &'a str,
    /// What g++ writes for `-fcallgraph-info`. Clang has nothing like it.
    pub call_graph: &'a str,
    pub object: &'a [u8],
    /// Whether nvcc is told to let any code call a `constexpr` function.
    pub relaxes_constexpr: bool,
}

impl Review {
    pub fn of(file: &Reviewed) -> Self {
        let Outline { objection: first, remarks, uses_second_axis, .. } = file.outline;
        let mut review =
            Self { objection: first.clone(), remarks: remarks.clone(), uses_second_axis: *uses_second_axis };
        for (place, message, option) in warnings(file.warnings) {
            let space = file.outline.space_at(&place);
            if option == "-fpermissive" && message.starts_with("invalid conversion") {
                review.objection.get_or_insert(objection(RefusalCause::Diagnostic, message, place));
            } else if option.starts_with("-Wvla") && matches!(space, Some(Space::Kernel | Space::Device)) {
                review.objection.get_or_insert(objection(RefusalCause::VariableLengthArray, "", place));
            } else if option.starts_with("-Wformat") && garbles_output(message, space) {
                review
                    .remarks
                    .push(Finding::Remark(Remark::PrintfFormat { complaint: printable(message) }).at(Some(place)));
            } else if may_explain_a_failure(option, message, space) {
                let warning = Remark::CompilerWarning { complaint: printable(message) };
                review.remarks.push(Finding::Remark(warning).at(Some(place)));
            }
        }
        review.objection = review.objection.or_else(|| execution_spaces::first_objection(file));
        review
    }

    pub fn extend(&mut self, other: Self) {
        self.objection = self.objection.take().or(other.objection);
        self.remarks.extend(other.remarks);
        self.uses_second_axis |= other.uses_second_axis;
    }

    pub fn save_beside(&self, built: &Path) -> Result<()> {
        files::write(&built.with_extension("review"), serde_json::to_vec(self)?)
    }

    pub fn beside(built: &Path) -> Result<Self> {
        Ok(serde_json::from_slice(&files::read(&built.with_extension("review"))?)?)
    }
}

/// Each warning about the student's files, with the option that it belongs to.
fn warnings(printed: &str) -> Vec<(Place, &str, &str)> {
    if printed.is_empty() {
        return Vec::new();
    }
    let warning = pattern(r"(?m)^([^:\n]+):(\d+):\d+: warning: (.*) \[(-[\w=+-]+)\]$");
    let own = warning.captures_iter(printed).filter(|parts| !messages::is_foreign(&parts[1]));
    own.filter_map(|parts| {
        let place = Place { file: messages::plain_path(&parts[1]), line: parts[2].parse().ok()? };
        Some((place, parts.get(3)?.as_str(), parts.get(4)?.as_str()))
    })
    .collect()
}

/// Right code often mixes `&&` with `||`, and a host's spare and hidden variables are seldom to blame.
fn may_explain_a_failure(option: &str, complaint: &str, space: Option<Space>) -> bool {
    let is_about_a_variable = ["-Wshadow", "-Wunused-parameter", "-Wunused-variable"].contains(&option);
    let is_a_matter_of_style = complaint.contains("'&&' within '||'") || complaint.contains("arithmetic in operand");
    let is_telling = TELLING_WARNINGS.contains(&option) || option == "-Woverflow";
    is_telling
        && !is_a_matter_of_style
        && (!is_about_a_variable || matches!(space, Some(Space::Kernel | Space::Device)))
}

/// Whether a complaint about a format means wrong output. The host forgives an integer of another size, and a GPU not.
fn garbles_output(complaint: &str, space: Option<Space>) -> bool {
    let lacks_argument = ["expects a matching", "more '%' conversions"].iter().any(|sign| complaint.contains(sign));
    let types = pattern(r"type ('[^']*'(?: [({]aka '[^']*'[)}])?).* has type (.*)").captures(complaint);
    let layout = |name: &str| {
        let is_wide = space.is_some() && name.contains("long");
        (name.contains('*'), name.contains("double") || name.contains("float"), is_wide)
    };
    lacks_argument || types.is_some_and(|types| layout(&types[1]) != layout(&types[2]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_format_that_prints_nonsense_earns_a_remark() {
        let mismatch =
            |wanted, given| format!("format '%d' expects argument of type {wanted}, but argument 2 has type {given}");
        for (complaint, on_host, in_kernel) in [
            ("format '%d' expects a matching 'int' argument".into(), true, true),
            (mismatch("'int'", "'double'"), true, true),
            (mismatch("'int'", "'size_t' {aka 'long unsigned int'}"), false, true),
            (mismatch("'long long int'", "'long int'"), false, false),
            ("format specifies type 'char *' but the argument has type 'int'".into(), true, true),
            ("zero-length gnu_printf format string".into(), false, false),
        ] {
            assert_eq!(
                [None, Some(Space::Kernel)].map(|space| garbles_output(&complaint, space)),
                [on_host, in_kernel],
                "{complaint}"
            );
        }
    }
}
