//! An exercise's files, as an editor names them.

use grader_model::manifest;
use grader_sys::files;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::{Value, json};
use std::{
    ffi::OsString,
    os::unix::ffi::{OsStrExt, OsStringExt},
    path::PathBuf,
};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exercise {
    /// As the editor spells it, with any links.
    pub lab: PathBuf,
    pub name: String,
}

impl Exercise {
    /// The exercise whose folder holds a file, and the file's name in it.
    pub fn of_uri(uri: &Value) -> Option<(Self, String)> {
        let path = percent_decode_str(uri.as_str()?.strip_prefix("file://")?);
        let path = PathBuf::from(OsString::from_vec(path.collect()));
        let is_exercise = |folder: &&std::path::Path| {
            folder.parent().is_some_and(|parent| parent.ends_with("exercises")) && folder.join(manifest::FILE).exists()
        };
        let folder = path.ancestors().find(is_exercise)?;
        let exercise = Self { lab: folder.parent()?.parent()?.into(), name: folder.file_name()?.to_str()?.into() };
        Some((exercise, path.strip_prefix(folder).ok()?.to_str()?.into()))
    }

    fn path_of(&self, file: &str) -> PathBuf {
        let exercises = self.lab.join("exercises");
        file.strip_prefix("../").map_or_else(|| exercises.join(&self.name).join(file), |shared| exercises.join(shared))
    }

    pub fn uri_of(&self, file: &str) -> String {
        format!("file://{}", percent_encode(self.path_of(file).as_os_str().as_bytes(), ESCAPED))
    }

    /// The range of a line without its indentation, if there is such a line. Lines count from 1.
    pub fn range(&self, file: &str, line: u32) -> Option<Value> {
        let (text, line) = (files::read_text(&self.path_of(file)).ok()?, line.checked_sub(1)?);
        let code = text.split('\n').nth(line as usize)?.trim_end();
        let [end, length] = [code, code.trim_start()].map(|part| part.encode_utf16().count());
        Some(json!({ "start": { "line": line, "character": end - length }, "end": { "line": line, "character": end } }))
    }
}
