//! A case's references in a folder.
//!
//! A host's lone output is `CASE.png` or `CASE.npy`. Its named outputs are such files in the folder `CASE`. A program's
//! files lie in that folder as it wrote them, with its standard output as `stdout`.

use crate::data;
use anyhow::{Context, Result};
use grader_model::{
    Data, Element, Expected, Format, STDOUT,
    manifest::{CaseEntry, Manifest, OutputEntry},
    phrase,
    picture::{self, Channels},
    text::is_text,
};
use grader_sys::files;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};
use walkdir::WalkDir;

pub struct References<'a> {
    pub manifest: &'a Manifest,
    pub folder: PathBuf,
}

impl References<'_> {
    fn is_of_a_program(&self) -> bool {
        self.manifest.program.is_some()
    }

    /// Where this output of a case is stored.
    pub fn path(&self, case: &str, name: &str, output: &Data) -> PathBuf {
        self.folder.join(match name {
            _ if self.is_of_a_program() => format!("{case}/{name}"),
            "" => format!("{case}.{}", data::extension(output)),
            _ => format!("{case}/{name}.{}", data::extension(output)),
        })
    }

    /// The file that says which inputs each of a case's values depends on.
    pub fn dependencies(&self, case: &str) -> PathBuf {
        self.folder.join(format!("{case}.reads"))
    }

    pub fn write(&self, output: &Data, path: &Path) -> Result<()> {
        if self.is_of_a_program() { files::write(path, &output.bytes) } else { data::write_small(output, path) }
    }

    /// The name and the file of each of a case's stored outputs.
    pub fn stored(&self, case: &str) -> Vec<(String, PathBuf)> {
        let lone = ["png", "npy"].map(|extension| self.folder.join(format!("{case}.{extension}")));
        if let Some(path) = lone.into_iter().find(|path| path.exists() && !self.is_of_a_program()) {
            return vec![(String::new(), path)];
        }
        let folder = self.folder.join(case);
        let named = |path: PathBuf| {
            let name = path.strip_prefix(&folder).ok()?.to_str()?;
            let of_a_host = || name.strip_suffix(".png").or(name.strip_suffix(".npy"));
            let name = if self.is_of_a_program() { name } else { of_a_host()? };
            (!self.manifest.output(name).ignore && !name.ends_with(".DS_Store")).then(|| (name.into(), path.clone()))
        };
        let entries = WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
        entries.filter(|entry| entry.path().is_file()).filter_map(|entry| named(entry.into_path())).collect()
    }

    pub fn read(&self, name: &str, path: &Path, entry: &CaseEntry) -> Result<Expected> {
        let tolerance = self.manifest.tolerance_of(name, Some(entry));
        if !self.is_of_a_program() {
            return Ok(Expected::values(name, data::read(path, Channels::Own)?, tolerance));
        }
        let file = Arc::new(Data::of_bytes(files::read(path)?));
        let (format, data) =
            read_file(&self.manifest.output(name), &file).with_context(|| phrase!("output-not-an-array", name))?;
        Ok(Expected { name: name.into(), data, tolerance, format })
    }

    /// The references of the case that is stored under this name, with the most telling first.
    pub fn load(&self, case: &str, entry: &CaseEntry) -> Result<Vec<Expected>> {
        let stored = self.stored(case);
        let mut all: Vec<_> = stored.iter().map(|(name, path)| self.read(name, path, entry)).collect::<Result<_>>()?;
        let listed = |name: &str| self.manifest.outputs.iter().position(|output| output.is_for(name));
        all.sort_by_key(|it| (it.format.is_text(), it.name == STDOUT, listed(&it.name).unwrap_or(usize::MAX)));
        Ok(all)
    }
}

/// The format of a program's file, by its settings or else by its contents, and its values.
pub fn read_file(settings: &OutputEntry, file: &Arc<Data>) -> Option<(Format, Arc<Data>)> {
    let OutputEntry { content, width, skip, .. } = *settings;
    if let Some(picture) = content.is_none().then(|| picture::decode_whole(&file.bytes, Channels::Own).ok()).flatten() {
        return Some((Format::Picture, Arc::new(picture)));
    }
    let format = match content {
        Some(content) if !file.bytes.is_empty() => Format::Raw { element: content.element(), width, skip },
        _ if is_text(&file.bytes) => Format::Text {
            masks: settings.mask.clone(),
            any_order: settings.any_order,
            extra_lines: settings.extra_lines,
        },
        _ => Format::Raw { element: Element::U8, width, skip },
    };
    format.read(file, Channels::Own).map(|data| (format, data))
}
