//! What the name of a file or a folder says.

use grader_lab::extras::file_name;
use grader_sys::pattern;
use regex_lite::Regex;
use serde::Serialize;
use std::sync::LazyLock;

static MOODLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)$"));
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let owner =
        r"(?:(?<anonymous_late>LATE_)?(?<anonymous>anon_[[:alnum:]]+)|(?<name>.*?)(?<late>_(?i:late))?_(?<id>\d+))";
    pattern(&format!(r"^{owner}_(?:\d+_(?<rest>.+)|(?:text|link)\.html)$"))
});
static ARCHIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:\.tar(?:-\d+)?)?\.(?:zip|tar|tgz|gz|7z|rar|xz|bz2|zst)$"));
/// What a platform or a browser adds to the name of a second copy. From the ninth on, Canvas adds a UUID.
static COPY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|-\d+| ?\(\d+\))+(\.\w+)?$"));

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Moodle,
    Canvas,
}

pub struct Label<'a> {
    pub platform: Platform,
    pub name: &'a str,
    pub id: Option<&'a str>,
    /// The student's own name for the file.
    pub rest: &'a str,
    pub is_late: bool,
}

fn on_canvas(name: &str) -> Option<Label<'_>> {
    let parts = CANVAS.captures(name)?;
    let part = |group: &str| parts.name(group).map(|part| part.as_str());
    Some(Label {
        platform: Platform::Canvas,
        name: part("name").or(part("anonymous"))?,
        id: part("id"),
        rest: part("rest").unwrap_or_default(),
        is_late: part("late").or(part("anonymous_late")).is_some(),
    })
}

/// Canvas's names are read with the shortest name of a student that fits.
pub fn on_platform(name: &str) -> Option<Label<'_>> {
    let Some(parts) = MOODLE.captures(name) else { return on_canvas(name) };
    let part = |index: usize| parts.get(index).map(|part| part.as_str());
    let rest = part(3).unwrap_or_default();
    Some(Label { platform: Platform::Moodle, name: part(1)?, id: part(2), rest, is_late: false })
}

/// The other way to read one of Canvas's names, in which the first number ends a group's name: `team_1_102_902_a.cu`.
pub fn with_number_in_name(name: &str) -> Option<Label<'_>> {
    let first = on_canvas(name).filter(|first| !first.is_late)?;
    let second = on_canvas(&name[first.name.len() + 1..]).filter(|second| Some(second.name) == first.id)?;
    Some(Label { name: &name[..first.name.len() + 1 + second.name.len()], ..second })
}

pub fn is_archive(name: &str) -> bool {
    ARCHIVE.is_match(name)
}

/// Without an archive's extension.
pub fn stem(name: &str) -> String {
    ARCHIVE.replace(name, "").into()
}

/// What its student called a file, in lower case.
pub fn own_name(name: &str) -> String {
    let name = on_platform(name).map_or(name, |label| label.rest).to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).into()
}

/// Whether a file that was handed in is this one of an exercise, in any letter case and however it was renamed on the way.
pub fn is_copy_of(name: &str, editable: &str) -> bool {
    let wanted = file_name(editable).to_lowercase();
    let stem = wanted.split('.').next().unwrap_or_default();
    let is_it = |own: String| own == wanted || COPY.replace(&own, "$1") == wanted;
    name.to_lowercase().contains(stem) && (name.to_lowercase() == wanted || is_it(own_name(name)))
}

/// The exercise that a folder is named after, as in `tp0`, `TP0.zip` or `tp0_final`; the longest, if several fit.
pub fn exercise_in<'a>(folder: &str, exercises: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let spaced =
        |text: &str| format!(" {} ", text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), " "));
    let folder = spaced(folder);
    exercises.filter(|name| folder.contains(&spaced(name))).max_by_key(|name| name.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renamed_copies_are_known_and_other_files_are_not() {
        for name in [
            "Kernel.CU",
            "kernel-1.cu",
            "kernel (2).cu",
            "kernel.cu.txt",
            "a_LATE_12_34_kernel-1.cu",
            "team_b_12_34_kernel-0f8fad5b-d9cb-469f-a165-70867728950e.cu",
            "LATE_anon_aB3dE_34_kernel.cu",
            "É B_7_assignsubmission_file_kernel.cu",
        ] {
            assert!(is_copy_of(name, "kernel.cu"), "{name}");
        }
        for name in ["kernel_old.cu", "mykernel.cu", "kernel.cubin", "kernel.cu.bak", "kernel.cu.new"] {
            assert!(!is_copy_of(name, "kernel.cu"), "{name}");
        }
        assert!(is_copy_of("makefile-2", "Makefile") && is_copy_of("Makefile.txt", "Makefile"));
    }

    #[test]
    fn a_folder_names_an_exercise_only_by_whole_words() {
        let named = |folder| exercise_in(folder, ["scan", "blur", "tiled-blur"].into_iter());
        assert_eq!(
            ["SCAN.zip", "my_tiled_blur", "scanned", "lab"].map(named),
            [Some("scan"), Some("tiled-blur"), None, None]
        );
    }
}
