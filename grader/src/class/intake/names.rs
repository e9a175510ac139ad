//! What the name of a file or a folder says.

use grader_sys::pattern;
use regex_lite::Regex;
use serde::Serialize;
use std::sync::LazyLock;

static MOODLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)$"));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^_]*)(?:_(?i:late))?_(\d+)_(?:\d+_(.+)|(?:text|link)\.html)$"));
static ARCHIVE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)(?:\.tar(?:-\d+)?)?\.(?:zip|tar|tgz|gz|7z|rar|xz|bz2|zst)$"));
/// What a platform or a browser adds to the name of a second copy.
static COPY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:-\d+| ?\(\d+\))+(\.\w+)?$"));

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
}

pub fn on_platform(name: &str) -> Option<Label<'_>> {
    let (platform, parts) = MOODLE
        .captures(name)
        .map(|parts| (Platform::Moodle, parts))
        .or_else(|| Some((Platform::Canvas, CANVAS.captures(name)?)))?;
    let part = |index: usize| parts.get(index).map(|part| part.as_str());
    Some(Label { platform, name: part(1)?, id: part(2), rest: part(3).unwrap_or_default() })
}

pub fn is_archive(name: &str) -> bool {
    ARCHIVE.is_match(name)
}

/// Without an archive's extension.
pub fn stem(name: &str) -> String {
    ARCHIVE.replace(name, "").into()
}

/// Whether a file that was handed in is this editable one, in any letter case and however it was renamed on the way.
pub fn is_copy_of(name: &str, editable: &str) -> bool {
    let wanted = editable.rsplit('/').next().unwrap_or(editable).to_lowercase();
    [Some(name), on_platform(name).map(|label| label.rest)].into_iter().flatten().any(|name| {
        let name = name.to_lowercase();
        let name = name.strip_suffix(".txt").unwrap_or(&name);
        name == wanted || COPY.replace(name, "$1") == wanted
    })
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
