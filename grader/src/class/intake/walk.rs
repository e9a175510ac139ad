//! Goes through folders and archives within archives. Nothing is unpacked under its own name and no link is followed,
//! so no entry can land anywhere: a wanted file's text goes into the store, and the rest is only listed.

use super::names;
use crate::class::store::Store;
use anyhow::{Context, Result, bail};
use flate2::read::MultiGzDecoder;
use grader_lab::MAX_SOURCE_BYTES;
use grader_report::{text, words::bytes};
use grader_sys::files;
use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, BufReader, Read, Seek},
    path::Path,
};
use unicode_normalization::UnicodeNormalization;

const MOST_NESTED: usize = 4;
const DEEPEST: usize = 32;
/// Below this, a file that is no source is of no interest.
const LISTED_DEPTH: usize = 4;
/// The other files that are kept for the instructor to open. A browser runs nothing that is in them.
const DOCUMENTS: [&str; 7] = ["pdf", "png", "jpg", "jpeg", "docx", "odt", "xlsx"];
/// These are kept as plain text.
const TEXTS: [&str; 8] = ["txt", "md", "log", "csv", "html", "tex", "sh", "py"];
const LARGEST_ATTACHMENT: u64 = 16 << 20;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum What {
    /// Or an archive.
    Folder,
    /// By its name in the store.
    Kept(String),
    /// A file that is no source, by its path from the folder of the grades.
    Attached(String),
    Other,
    /// Why it could not be read, with the remedy.
    Trouble(String),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    /// Archives count as folders.
    pub path: Vec<String>,
    pub what: What,
    /// How many archives it is in.
    pub nested: usize,
}

impl Found {
    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// A source's name in the store.
    pub fn stored(&self) -> Option<&String> {
        if let What::Kept(name) = &self.what { Some(name) } else { None }
    }
}

/// What an archive and those in it may still use.
#[derive(Clone, Copy)]
struct Allowance {
    entries: u64,
    unpacked: u64,
    kept: u64,
    /// Past this, files that are no sources are only listed.
    attached: u64,
}

const FOR_A_STUDENT: Allowance = Allowance { entries: 100_000, unpacked: 1 << 30, kept: 64 << 20, attached: 64 << 20 };
const FOR_A_CLASS: Allowance =
    Allowance { entries: 2_000_000, unpacked: 256 << 30, kept: 16 << 30, attached: 16 << 30 };

/// The machine's fault, which is no student's trouble.
#[derive(Debug)]
struct Fault(anyhow::Error);

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

impl std::error::Error for Fault {}

struct Walk<'a> {
    store: &'a Store,
    is_wanted: &'a dyn Fn(&str) -> bool,
    found: BTreeSet<Found>,
    /// Nothing outside any archive.
    left: Option<(Allowance, Allowance)>,
    /// How many archives are the download itself.
    outer: usize,
}

pub fn walk(submissions: &Path, store: &Store, is_wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Found>> {
    let (name, mut walk) =
        (submissions.display().to_string(), Walk { store, is_wanted, found: BTreeSet::new(), left: None, outer: 0 });
    if submissions.is_dir() {
        walk.folder(submissions, &[]).with_context(|| text!("cannot-read", path = name))?;
    } else {
        let file = File::open(submissions).with_context(|| text!("grade-no-submissions", name))?;
        (walk.left, walk.outer) = (Some((FOR_A_CLASS, FOR_A_CLASS)), 1);
        walk.archive(file, &[], 1).with_context(|| text!("intake-not-an-archive", name))?;
    }
    Ok(walk.found.into_iter().collect())
}

fn is_litter(name: &str) -> bool {
    // A site that needs a first name has a full stop for one that is missing.
    let is_students = name.contains("_assignsubmission_") && !name.starts_with("._");
    name.starts_with('.') && !is_students || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// A build folder has thousands of files, and none of the student's.
fn is_skipped(path: &[String]) -> bool {
    path.iter().any(|name| is_litter(name)) || path.iter().skip(1).rev().skip(1).any(|name| name == "target")
}

fn joined(folder: &[String], name: &str) -> Vec<String> {
    let parts = name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
    folder.iter().cloned().chain(parts.map(|part| part.nfc().take(255).collect())).take(DEEPEST + 1).collect()
}

impl Walk<'_> {
    fn note(&mut self, path: &[String], nested: usize, what: What) {
        let named = path.iter().rposition(|name| names::on_platform(name).is_some()).map_or(0, |index| index + 1);
        let is_source = path.last().is_some_and(|name| name.to_lowercase().ends_with(".cu"));
        match path
            .get(..LISTED_DEPTH.max(named))
            .filter(|top| top.len() < path.len() && matches!(what, What::Folder | What::Other) && !is_source)
        {
            Some(top) => self.found.insert(Found { path: top.into(), what: What::Folder, nested: 0 }),
            None => self.found.insert(Found { path: path.into(), what, nested }),
        };
    }

    fn spend(
        &mut self,
        part: fn(&mut Allowance) -> &mut u64,
        amount: u64,
        limit: impl Fn(Allowance) -> String,
    ) -> Result<()> {
        let Some((left, whole)) = &mut self.left else { return Ok(()) };
        *part(left) =
            part(left).checked_sub(amount).with_context(|| text!("intake-past-limit", limit = limit(*whole)))?;
        Ok(())
    }

    fn unpack(&mut self, amount: u64) -> Result<()> {
        self.spend(
            |left| &mut left.unpacked,
            amount,
            |whole| text!("intake-limit-unpacked", size = bytes(whole.unpacked as usize)),
        )
    }

    fn folder(&mut self, folder: &Path, path: &[String]) -> Result<()> {
        for entry in folder.read_dir()? {
            let entry = entry?;
            let (kind, path) = (entry.file_type()?, joined(path, &files::decode(entry.file_name().as_encoded_bytes())));
            if is_skipped(&path)
                || is_litter(&entry.file_name().to_string_lossy())
                || entry.path().canonicalize().is_ok_and(|inner| inner == self.store.out)
            {
                continue;
            }
            let read = if kind.is_dir() && path.len() <= DEEPEST {
                self.note(&path, 0, What::Folder);
                self.folder(&entry.path(), &path)
            } else if kind.is_file() || kind.is_dir() {
                self.file(&path, 0, || Ok(File::open(entry.path())?))
            } else {
                self.link(&path, 0, path.len() == 1);
                Ok(())
            };
            self.settle(read, &path, 0)?;
        }
        Ok(())
    }

    /// One unreadable thing is trouble for its student alone.
    fn settle(&mut self, read: Result<()>, path: &[String], nested: usize) -> Result<()> {
        match read {
            Err(error) if !error.is::<Fault>() => {
                self.note(path, nested, What::Trouble(text!("unreadable", cause = format!("{error:#}"))))
            }
            other => other?,
        }
        Ok(())
    }

    fn link(&mut self, path: &[String], nested: usize, may_be_a_student: bool) {
        let matters =
            may_be_a_student || path.last().is_some_and(|name| (self.is_wanted)(name) || names::is_archive(name));
        self.note(path, nested, if matters { What::Trouble(text!("intake-link")) } else { What::Other });
    }

    fn file<R: Read>(&mut self, path: &[String], nested: usize, open: impl FnOnce() -> Result<R>) -> Result<()> {
        let Some(name) = path.last() else { return Ok(()) };
        if path.len() > DEEPEST {
            self.note(&path[..LISTED_DEPTH], nested, What::Trouble(text!("intake-too-deep", deepest = DEEPEST)));
        } else if (self.is_wanted)(name) {
            let mut contents = Vec::new();
            open()?.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut contents)?;
            self.spend(
                |left| &mut left.kept,
                contents.len() as u64,
                |whole| text!("intake-limit-sources", size = bytes(whole.kept as usize)),
            )?;
            let what = match contents.len() as u64 > MAX_SOURCE_BYTES {
                true => What::Trouble(text!("intake-too-large")),
                false => What::Kept(self.store.keep(&files::decode(&contents)).map_err(Fault)?),
            };
            self.note(path, nested, what);
        } else if names::is_archive(name) {
            self.note(path, nested, What::Folder);
            if nested > self.outer {
                return self.inner(path, nested, open);
            }
            // Each student's archive has limits of its own, and its trouble is its own.
            let outer = self.left.replace((FOR_A_STUDENT, FOR_A_STUDENT));
            let read = self.inner(path, nested, open);
            self.left = outer;
            self.settle(read, path, nested)?;
        } else {
            let what = self.attach(path, open)?;
            self.note(path, nested, what.unwrap_or(What::Other));
        }
        Ok(())
    }

    /// Keeps a report or a picture, if it is no part of a lab. One that cannot be read is only listed.
    fn attach<R: Read>(&mut self, path: &[String], open: impl FnOnce() -> Result<R>) -> Result<Option<What>> {
        let kind = path.last().and_then(|name| name.rsplit_once('.')).map(|(_, kind)| kind.to_lowercase());
        let Some(kind) = kind.filter(|kind| DOCUMENTS.contains(&kind.as_str()) || TEXTS.contains(&kind.as_str()))
        else {
            return Ok(None);
        };
        let most = self.left.map_or(LARGEST_ATTACHMENT, |(left, _)| left.attached.min(LARGEST_ATTACHMENT));
        if most == 0 || path.iter().any(|folder| ["inputs", "output_examples"].contains(&folder.as_str())) {
            return Ok(None);
        }
        let mut contents = Vec::new();
        let is_read = open().is_ok_and(|file| file.take(most + 1).read_to_end(&mut contents).is_ok());
        self.left.iter_mut().for_each(|(left, _)| left.attached = left.attached.saturating_sub(contents.len() as u64));
        if !is_read || contents.len() as u64 > most {
            return Ok(None);
        }
        let attached = match TEXTS.contains(&kind.as_str()) {
            true => self.store.attach_text(&files::decode(&contents)),
            false => self.store.attach(&contents, &kind),
        };
        Ok(Some(What::Attached(attached.map_err(Fault)?)))
    }

    fn inner<R: Read>(&mut self, path: &[String], nested: usize, open: impl FnOnce() -> Result<R>) -> Result<()> {
        anyhow::ensure!(nested - self.outer < MOST_NESTED, text!("intake-too-nested", most_nested = MOST_NESTED));
        let no_room = |error: io::Error| Fault(anyhow::Error::new(error).context(text!("intake-no-room")));
        let (mut copy, mut source, mut buffer) = (tempfile::tempfile().map_err(no_room)?, open()?, vec![0; 1 << 16]);
        while let len @ 1.. = source.read(&mut buffer)? {
            self.unpack(len as u64)?;
            io::Write::write_all(&mut copy, &buffer[..len]).map_err(no_room)?;
        }
        copy.rewind()?;
        self.archive(copy, path, nested + 1)
    }

    fn count_entry(&mut self) -> Result<()> {
        self.spend(|left| &mut left.entries, 1, |whole| text!("intake-limit-entries", entries = whole.entries))
    }

    /// Known by its first bytes, as people rename these.
    fn archive(&mut self, mut file: File, folder: &[String], nested: usize) -> Result<()> {
        let mut start = Vec::new();
        (&mut file).take(262).read_to_end(&mut start)?;
        file.rewind()?;
        match &start[..] {
            [b'P', b'K', ..] => self.zip(file, folder, nested),
            [0x1f, 0x8b, ..] => self.tar(MultiGzDecoder::new(BufReader::new(file)), folder, nested),
            _ if start.ends_with(b"ustar") => self.tar(BufReader::new(file), folder, nested),
            _ => bail!(text!("intake-unknown-archive")),
        }
    }

    fn zip(&mut self, file: File, folder: &[String], nested: usize) -> Result<()> {
        let mut zip = zip::ZipArchive::new(BufReader::new(file))?;
        for index in 0..zip.len() {
            self.count_entry()?;
            let entry = zip.by_index_raw(index)?;
            // macOS writes UTF-8 without saying so.
            let name = str::from_utf8(entry.name_raw())
                .map_or_else(|_| entry.name().map(String::from), |name| Ok(name.into()))?;
            let (path, is_folder, is_link) = (joined(folder, &name), entry.is_dir(), entry.is_symlink());
            drop(entry);
            match (is_folder, is_link) {
                _ if is_skipped(&path) || path.is_empty() => {}
                (true, _) => self.note(&path, nested, What::Folder),
                (_, true) => self.link(&path, nested, false),
                _ => {
                    let read = self.file(&path, nested, || Ok(zip.by_index(index)?));
                    // In the download itself, one damaged entry is one student's trouble.
                    if nested > self.outer { read } else { self.settle(read, &path, nested) }?
                }
            }
        }
        Ok(())
    }

    fn tar(&mut self, stream: impl Read, folder: &[String], nested: usize) -> Result<()> {
        let most = self.left.map_or(u64::MAX, |(left, _)| left.unpacked);
        for entry in tar::Archive::new(stream.take(most)).entries()? {
            let entry = entry?;
            self.count_entry()?;
            // What is skipped must still be unpacked.
            self.unpack(entry.size())?;
            let (path, kind) = (joined(folder, &files::decode(&entry.path_bytes())), entry.header().entry_type());
            match (kind.is_dir(), kind.is_file()) {
                _ if is_skipped(&path) || path.is_empty() || kind.is_pax_global_extensions() => {}
                (true, _) => self.note(&path, nested, What::Folder),
                (_, false) => self.link(&path, nested, false),
                _ => self.file(&path, nested, || Ok(entry))?,
            }
        }
        Ok(())
    }
}
