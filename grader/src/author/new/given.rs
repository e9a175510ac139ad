//! The instructor's solved and broken code, with the headers and the other files that go with it.

use crate::author::code;
use anyhow::{Context, Result, ensure};
use grader_lab::{MAX_SOURCE_BYTES, invocation::files_under, read_sources};
use grader_model::{KERNEL, MAKEFILE, is_source};
use grader_report::text;
use grader_sys::{files, pattern};
use std::{
    collections::BTreeMap,
    io::Read,
    path::{Path, PathBuf},
};

const MOST_FILES: usize = 2000;
/// What builds, editors and systems leave lying about.
const LITTER: &str = r"(?:~|\.(?:o|d|bak|orig|swp|cubin|ptx|exe|obj|nsys-rep|ncu-rep))$|(?:^|/)(?:build|CMakeFiles|__pycache__|__MACOSX|target)/";

/// Texts by their paths in the exercise.
pub type Texts = BTreeMap<String, String>;

#[derive(Default)]
pub struct Given {
    /// Both have the same paths.
    pub solved: Texts,
    pub broken: Texts,
    /// Where each file that is no source is now, by its path in the exercise.
    pub others: BTreeMap<String, PathBuf>,
    /// The folders of the solved and of the broken code.
    pub folders: [PathBuf; 2],
    pub is_program: bool,
    pub guesses: Vec<String>,
}

/// One of the two versions.
struct Version {
    folder: PathBuf,
    texts: Texts,
    others: Vec<String>,
}

impl Given {
    pub fn of_kernels(solved: &str, broken: &str) -> Self {
        let [solved, broken] = [solved, broken].map(|text| [(KERNEL.into(), text.into())].into());
        Self { solved, broken, ..Self::default() }
    }

    /// `flags` may name more folders of headers.
    pub fn read(solved: &Path, broken: &Path, name: &str, flags: &[String]) -> Result<Self> {
        let (mut right, mut wrong) = (Version::read(solved, flags)?, Version::read(broken, flags)?);
        let is_program = right.texts.values().any(|text| code::has_main(text));
        let mut given = Self { is_program, ..Self::default() };
        let lone_file =
            |path: &Path| path.file_name().filter(|_| path.is_file()).map(|name| name.to_string_lossy().into_owned());
        if !is_program {
            let [own, theirs] = [(&right, solved), (&wrong, broken)]
                .map(|(version, path)| lone_file(path).or_else(|| version.kernel_file()));
            let own = own.with_context(|| text!("new-no-kernel"))?;
            right.rename(&own, KERNEL);
            wrong.rename(&theirs.unwrap_or(own), KERNEL);
            [&mut right, &mut wrong].into_iter().for_each(|version| _ = version.texts.remove(MAKEFILE));
        } else if let Some((own, theirs)) = renamed_file(&right.texts, &wrong.texts) {
            // The name of a file that stands beside its solution is likely to say `broken`.
            let common = if broken.is_file() { format!("{name}.cu") } else { theirs.clone() };
            right.rename(&own, &common);
            wrong.rename(&theirs, &common);
            given.guesses.push(text!("new-renamed", own, theirs, common));
        }
        for version in [&right, &wrong] {
            given.others.extend(version.others.iter().map(|name| (name.clone(), version.folder.join(name))));
        }
        for (name, text) in &wrong.texts {
            right.texts.entry(name.clone()).or_insert_with(|| text.clone());
        }
        // Kernels in a file that a whole broken program neither has nor names are for the student to write.
        let is_whole = broken.is_dir() && wrong.texts.values().any(|text| code::has_main(text));
        let unmatched: Vec<_> = right.texts.iter().filter(|(name, _)| !wrong.texts.contains_key(*name)).collect();
        let is_named =
            |name: &str| wrong.texts.values().any(|text| text.contains(name.rsplit('/').next().unwrap_or(name)));
        let is_withheld = |name: &str, text: &str| is_whole && !is_named(name) && !code::kernel_names(text).is_empty();
        let mut added = Texts::new();
        for (name, text) in unmatched {
            let withheld = is_withheld(name, text);
            given.guesses.extend(withheld.then(|| text!("new-withheld", name)));
            added.insert(name.clone(), if withheld { String::new() } else { text.clone() });
        }
        wrong.texts.extend(added);
        Ok(Self { solved: right.texts, broken: wrong.texts, folders: [right.folder, wrong.folder], ..given })
    }

    /// The files that the student is to edit.
    pub fn differing(&self) -> impl Iterator<Item = &String> {
        self.solved.keys().filter(|name| self.solved.get(*name) != self.broken.get(*name))
    }

    /// The solved code of all files, without its comments.
    pub fn code(&self) -> String {
        let sources = self.solved.iter().filter(|(name, _)| *name != MAKEFILE);
        sources.map(|(_, text)| code::without_comments(text) + "\n").collect()
    }
}

/// The names of one file that the two versions call differently, such as `solution.cu` and `template.cu`.
fn renamed_file(solved: &Texts, broken: &Texts) -> Option<(String, String)> {
    let alone = |one: &Texts, other: &Texts| -> Vec<_> {
        one.keys().filter(|name| !other.contains_key(*name) && name.ends_with(".cu")).cloned().collect()
    };
    let ([own], [theirs]) = (alone(solved, broken).try_into().ok()?, alone(broken, solved).try_into().ok()?);
    Some((own, theirs))
}

impl Version {
    fn read(path: &Path, flags: &[String]) -> Result<Self> {
        let shown = path.display().to_string();
        ensure!(path.exists(), text!("new-missing", path = shown));
        let mut version = if path.is_dir() { Self::of_folder(path) } else { Self::of_file(path) }?;
        ensure!(version.texts.keys().any(|name| name != MAKEFILE), text!("new-no-sources", path = shown));
        version.add_headers(flags)?;
        Ok(version)
    }

    fn of_folder(folder: &Path) -> Result<Self> {
        let (mut others, litter) = (files_under(folder, ""), pattern(LITTER));
        ensure!(
            others.len() <= MOST_FILES,
            text!("new-too-many-files", path = folder.display().to_string(), most = MOST_FILES)
        );
        let mut texts = read_sources(folder)?.files;
        texts.retain(|name, _| !litter.is_match(name) && !name.ends_with(".rs"));
        if let Some(name) = others.iter().find(|name| ["makefile", "GNUmakefile"].contains(&name.as_str())).cloned() {
            texts.insert(MAKEFILE.into(), files::read_text(&folder.join(&name))?);
            others.retain(|other| *other != name);
        }
        others.retain(|name| !is_source(name) && !litter.is_match(name) && !is_executable(&folder.join(name)));
        Ok(Self { folder: folder.into(), texts, others })
    }

    /// A lone file's data are those beside it that it names in quotes.
    fn of_file(path: &Path) -> Result<Self> {
        ensure!(
            path.metadata()?.len() <= MAX_SOURCE_BYTES,
            grader_model::phrase!("source-too-large", path = files::shown(path))
        );
        let (text, folder) = (files::read_text(path)?, path.parent().unwrap_or(Path::new("")).to_owned());
        let quoted = pattern(r#""(?:\./)?([\w][^"\n]*)""#);
        let named = quoted.captures_iter(&text).map(|parts| parts[1].to_owned());
        let others = named
            .filter(|name| grader_lab::stays_inside(name) && !is_source(name) && folder.join(name).is_file())
            .collect();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self { folder, texts: [(name, text)].into(), others })
    }

    fn kernel_file(&self) -> Option<String> {
        let with_kernels = self.texts.iter().filter(|(_, text)| !code::kernel_names(text).is_empty());
        with_kernels.min_by_key(|(name, _)| !name.ends_with(".cu")).map(|(name, _)| name.clone())
    }

    fn rename(&mut self, old: &str, new: &str) {
        if let Some(text) = self.texts.remove(old) {
            self.texts.insert(new.into(), text);
        }
        let stem = |name: &str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_owned();
        if let Some(makefile) = self.texts.get_mut(MAKEFILE) {
            let word = pattern(&format!(r"\b{}\b", regex_lite::escape(&stem(old))));
            *makefile = word.replace_all(makefile, regex_lite::NoExpand(&stem(new))).into();
        }
    }

    /// Whether this file is among the texts, under its own path from the folder.
    fn holds(&self, path: &Path) -> bool {
        let (Ok(path), Ok(folder)) = (path.canonicalize(), self.folder.join(".").canonicalize()) else { return false };
        path.strip_prefix(folder).is_ok_and(|name| self.texts.contains_key(&*name.to_string_lossy()))
    }

    /// Takes in the included files that are not among the texts yet. One from outside the folder moves beside its user.
    fn add_headers(&mut self, flags: &[String]) -> Result<()> {
        let options = format!("{} {}", self.texts.get(MAKEFILE).map_or("", String::as_str), flags.join(" "));
        let search = pattern(r"-I\s*([^\s$]+)");
        let searched =
            search.captures_iter(&options).filter(|parts| !parts[1].starts_with("/usr/") && !parts[1].contains("cuda"));
        let searched: Vec<_> = searched.flat_map(|parts| [self.folder.join(&parts[1]), parts[1].into()]).collect();
        let include = pattern(r#"(?m)^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)"#);
        let mut waiting: Vec<_> = self.texts.keys().map(|name| (name.clone(), self.folder.join(name))).collect();
        while let Some((name, place)) = waiting.pop() {
            let (text, beside) = (self.texts[&name].clone(), Path::new(&name).parent().unwrap_or(Path::new("")));
            for parts in include.captures_iter(&text) {
                let (written, is_quoted) = (&parts[2], &parts[1] == "\"");
                let folders =
                    place.parent().filter(|_| is_quoted).into_iter().chain(searched.iter().map(PathBuf::as_path));
                let Some(found) = folders.map(|folder| folder.join(written)).find(|path| path.is_file()) else {
                    continue;
                };
                if self.holds(&place) && self.holds(&found) {
                    continue;
                }
                let inside: PathBuf =
                    Path::new(written).iter().filter(|part| ![".", "..", "/"].iter().any(|it| part == it)).collect();
                let (inside, kept) = (inside.to_string_lossy(), beside.join(&inside).to_string_lossy().into_owned());
                self.texts
                    .entry(name.clone())
                    .and_modify(|text| *text = text.replace(&parts[0], &parts[0].replace(written, &inside)));
                if !self.texts.contains_key(&kept) {
                    ensure!(self.texts.len() < MOST_FILES, text!("new-too-many-files", path = kept, most = MOST_FILES));
                    self.texts.insert(kept.clone(), files::read_text(&found)?);
                    waiting.push((kept, found));
                }
            }
        }
        Ok(())
    }
}

fn is_executable(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_elf =
        std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"\x7fELF";
    is_elf && path.extension().is_none_or(|extension| extension != "so")
}
