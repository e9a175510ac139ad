//! Evidence in a file, so that what one machine observed can be judged again on another.
//!
//! The file is a zip archive. `evidence.json` holds all but the outputs' values. Each output has an entry with one byte
//! for each value, which is 1 where the value differs from the reference's, followed by the values that differ.

use anyhow::{Context, Result, ensure};
use grader_model::{Data, Evidence, Exercise, Phrase, Sources, phrase};
use grader_sys::files;
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeMap,
    io::{Cursor, Read, Write},
    path::Path,
    sync::Arc,
};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const FORMAT: u32 = 1;
const INDEX: &str = "evidence.json";
/// The most that a file may unpack to.
const MAX_BYTES: u64 = 2 << 30;

#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    exercise: String,
    /// The digest of the cases' inputs and references, without which the outputs mean nothing.
    cases: String,
    sources: BTreeMap<String, String>,
    evidence: Evidence,
    /// The entry of each output, in the order of the runs. Equal outputs share one.
    outputs: Vec<String>,
}

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

fn digest(exercise: &Exercise) -> String {
    let mut hasher = blake3::Hasher::new();
    for case in &exercise.cases {
        hasher.update(format!("{:?} {:?}", case.name, case.parameters).as_bytes());
        for bytes in case.contents() {
            hasher.update(bytes);
        }
    }
    hasher.finalize().to_hex()[..32].into()
}

/// The reference that a case's output is stored against, or zeros if that has another shape.
fn baseline(exercise: &Exercise, case: usize, name: &str, output: &Data) -> Vec<u8> {
    let expected = exercise.cases.get(case).and_then(|case| case.expected.iter().find(|it| it.name == name));
    let expected = expected.map(|expected| &expected.data).filter(|expected| expected.shape == output.shape);
    expected.map_or_else(|| vec![0; output.shape.bytes()], |expected| expected.bytes.clone())
}

/// Each output of each run, with the index of its case and its name.
fn outputs_of(evidence: &mut Evidence) -> impl Iterator<Item = (usize, &str, &mut Arc<Data>)> {
    evidence.runs_mut().flat_map(|(turn, run)| run.outputs_mut().map(move |(name, data)| (turn.case, name, data)))
}

fn pack(output: &Data, baseline: &[u8]) -> Vec<u8> {
    let pairs = || output.elements().zip(baseline.chunks(output.shape.element.size()));
    let marks = pairs().map(|(value, usual)| u8::from(value != usual));
    let differing = pairs().filter(|(value, usual)| value != usual).flat_map(|(value, _)| value).copied();
    marks.chain(differing).collect()
}

fn unpack(entry: &[u8], size: usize, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    let (marks, differing) = entry.split_at_checked(bytes.len() / size)?;
    let mut differing = differing.chunks_exact(size);
    for (value, _) in bytes.chunks_mut(size).zip(marks).filter(|(_, mark)| **mark != 0) {
        value.copy_from_slice(differing.next()?);
    }
    Some(bytes)
}

/// `sources` are kept too, as a report quotes their lines.
pub fn save(path: &Path, name: &str, exercise: &Exercise, sources: &Sources, evidence: &Evidence) -> Result<()> {
    let (mut zip, mut evidence) = (ZipWriter::new(Cursor::new(Vec::new())), evidence.clone());
    let mut outputs: Vec<String> = Vec::new();
    for (case, name, output) in outputs_of(&mut evidence) {
        let packed = pack(output, &baseline(exercise, case, name, output));
        let entry = format!("outputs/{}", &blake3::hash(&packed).to_hex()[..32]);
        if !outputs.contains(&entry) {
            zip.start_file(&entry, SimpleFileOptions::default())?;
            zip.write_all(&packed)?;
        }
        outputs.push(entry);
    }
    let (cases, sources) = (digest(exercise), sources.files.clone());
    let index = Index { format: FORMAT, exercise: name.into(), cases, sources, evidence, outputs };
    zip.start_file(INDEX, SimpleFileOptions::default())?;
    zip.write_all(&serde_json::to_vec(&index)?)?;
    files::write(path, zip.finish()?.into_inner())
}

/// A file of evidence whose outputs are not yet unpacked, as that takes the exercise's references.
pub struct SavedEvidence {
    shown: String,
    archive: ZipArchive<Cursor<Vec<u8>>>,
    index: Index,
}

fn read_entry(archive: &mut ZipArchive<Cursor<Vec<u8>>>, name: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    archive.by_name(name).ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

fn damaged(shown: &str) -> Phrase {
    phrase!("evidence-damaged", shown)
}

impl SavedEvidence {
    pub fn open(path: &Path) -> Result<Self> {
        let shown = files::shown(path);
        ensure!(path.exists(), phrase!("evidence-missing", shown));
        let mut archive = ZipArchive::new(Cursor::new(files::read(path)?)).ok().with_context(|| damaged(&shown))?;
        let json = read_entry(&mut archive, INDEX).with_context(|| damaged(&shown))?;
        let Versioned { format } = serde_json::from_slice(&json).ok().with_context(|| damaged(&shown))?;
        ensure!(format == FORMAT, phrase!("evidence-newer-format", shown, format, known = FORMAT));
        let index = serde_json::from_slice(&json).ok().with_context(|| damaged(&shown))?;
        Ok(Self { shown, archive, index })
    }

    /// The name of the exercise that was checked.
    pub fn exercise(&self) -> &str {
        &self.index.exercise
    }

    /// The evidence, and the sources that it was gathered from.
    pub fn load(self, exercise: &Exercise) -> Result<(Evidence, Sources)> {
        let Self { shown, mut archive, index } = self;
        ensure!(index.cases == digest(exercise), phrase!("evidence-other-cases", exercise = index.exercise, shown));
        let (mut evidence, mut entries, mut total) = (index.evidence, index.outputs.iter(), 0u64);
        for (case, name, output) in outputs_of(&mut evidence) {
            total = total.saturating_add(output.shape.bytes() as u64);
            ensure!(total <= MAX_BYTES, phrase!("evidence-too-large", shown));
            let entry = entries.next().and_then(|name| read_entry(&mut archive, name));
            let size = output.shape.element.size();
            let bytes = entry.and_then(|entry| unpack(&entry, size, baseline(exercise, case, name, output)));
            *output = Arc::new(Data { shape: output.shape, bytes: bytes.with_context(|| damaged(&shown))? });
        }
        Ok((evidence, Sources { files: index.sources, sealed: true, ..Sources::default() }))
    }
}
