//! `grader grade`, and a class to try it on. No student here is a real person.

mod confinement;
mod copies;
mod credit;
mod disguise;
mod evasion;
mod exports;
mod fairness;
mod intake;
mod marking;
mod mistakes;
mod own_files;
mod platforms;
mod programs;
mod resuming;
mod scores;
mod sheets;
mod slurm;

use crate::{Suite, support::*};
use grader_lab::ExerciseFolder;
use grader_model::Sources;
use serde_json::Value;
use std::{
    collections::BTreeMap,
    io::{Cursor, Read, Write},
    time::{Duration, Instant},
};

pub fn tests(suite: &mut Suite) {
    scores::tests(suite);
    credit::tests(suite);
    evasion::tests(suite);
    copies::tests(suite);
    marking::tests(suite);
    own_files::tests(suite);
    platforms::tests(suite);
    mistakes::tests(suite);
    slurm::tests(suite);
    fairness::tests(suite);
    programs::tests(suite);
    confinement::tests(suite);
    resuming::tests(suite);
    intake::tests(suite);
    sheets::tests(suite);
    exports::tests(suite);
}

const STAGES: [&str; 6] = ["build", "runtime", "one-row", "third", "half", "passes"];

/// One student's files, by name.
#[derive(Clone)]
struct Work(BTreeMap<String, String>);

impl Work {
    fn seeded(lab: &Lab, only: &str) -> Self {
        lab.grader(&format!("seed tp0 --only {only}")).exits(0);
        Self(
            ["Makefile", "host.rs", "kernel.cu"]
                .map(|name| (name.into(), lab.read(&format!("exercises/tp0/{name}"))))
                .into(),
        )
    }

    /// The work of a student who has fixed the bugs in order, up to this stage's.
    fn at(lab: &Lab, stage: &str) -> Self {
        Self::seeded(lab, &STAGES[STAGES.iter().position(|known| *known == stage).unwrap()..].join(","))
    }

    /// The editable files of some version of an exercise.
    fn of(exercise: &ExerciseFolder, sources: &Sources) -> Self {
        Self(exercise.editable().map(|name| (name.into(), sources.get(name).unwrap().into())).collect())
    }

    fn solution(lab: &Lab, name: &str) -> Self {
        let exercise = exercise(lab, name);
        Self::of(&exercise, &exercise.solution().unwrap())
    }

    fn solved(lab: &Lab) -> Self {
        Self::seeded(lab, "none")
    }

    #[track_caller]
    fn with(&self, name: &str, old: &str, new: &str) -> Self {
        assert!(self.0[name].contains(old), "{name} has no `{old}`");
        self.with_file(name, &self.0[name].replacen(old, new, 1))
    }

    fn with_file(&self, name: &str, text: &str) -> Self {
        let mut work = self.clone();
        work.0.insert(name.into(), text.into());
        work
    }

    /// With statements at the start of the host's function.
    fn doing(&self, statements: &str) -> Self {
        self.with("host.rs", "let image = case.image()?;", &format!("{statements}\nlet image = case.image()?;"))
    }

    /// As entries of an archive or a folder, each name after `prefix`.
    fn under(&self, prefix: &str) -> Vec<(String, Vec<u8>)> {
        self.0.iter().map(|(name, text)| (format!("{prefix}{name}"), text.clone().into())).collect()
    }

    fn hand_in(&self, lab: &Lab, student: &str) {
        self.under(&format!("class/{student}/")).iter().for_each(|(path, text)| lab.write(path, text));
    }
}

fn exercise(lab: &Lab, name: &str) -> ExerciseFolder {
    grader_lab::Lab::open(Some(&lab.root)).unwrap().exercise(name).unwrap()
}

/// tp0 without the cases that take longest, for tests that are not about verdicts.
fn small_lab(device: Device) -> Lab {
    let lab = Lab::starter(device);
    let kept = |part: &&str| {
        !part.starts_with("[[case]]")
            || ["cat-1", "portrait", "square", "noise-2"].iter().any(|name| part.contains(&format!("\"{name}\"")))
    };
    lab.write(MANIFEST, lab.read(MANIFEST).split("\n\n").filter(kept).collect::<Vec<_>>().join("\n\n"));
    lab
}

fn zip(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn unzip(lab: &Lab, name: &str) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(lab.path(name)).unwrap()).unwrap();
    let entry = |index| {
        let (mut entry, mut text) = (zip.by_index(index).unwrap(), String::new());
        entry.read_to_string(&mut text).unwrap();
        (entry.name().unwrap().to_string(), text)
    };
    (0..zip::ZipArchive::new(std::fs::File::open(lab.path(name)).unwrap()).unwrap().len()).map(entry).collect()
}

fn rows(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// What a run wrote.
struct Graded<'a> {
    lab: &'a Lab,
    out: &'a str,
    document: Value,
}

impl<'a> Graded<'a> {
    /// Of `class`, into `out`.
    #[track_caller]
    fn class(lab: &'a Lab) -> Self {
        Self::run(lab, "class", "out")
    }

    #[track_caller]
    fn run(lab: &'a Lab, words: &str, out: &'a str) -> Self {
        lab.grader(&format!("grade {words} --out {out}")).exits(0);
        Self::read(lab, out)
    }

    fn read(lab: &'a Lab, out: &'a str) -> Self {
        Self { lab, out, document: serde_json::from_str(&lab.read(&format!("{out}/grades.json"))).unwrap() }
    }

    fn sheet(&self) -> String {
        self.lab.read(&format!("{}/grades.csv", self.out))
    }

    #[track_caller]
    fn of(&self, student: &str) -> &Value {
        let found = self.document["grades"].as_array().unwrap().iter().find(|grade| grade["student"] == student);
        found.unwrap_or_else(|| panic!("no {student} in:\n{}", self.sheet()))
    }

    /// The sheet's status, score and stage, as in `fail 3 third`.
    #[track_caller]
    fn gives(&self, student: &str, wanted: &str) -> &Self {
        let (rows, review) = (rows(&self.sheet()), &self.of(student)["review"]);
        let row = rows.iter().find(|row| row[0].trim_start_matches('\'') == student).unwrap();
        assert_eq!(
            format!("{} {} {}", row[2], row[3], row[5]).trim(),
            wanted,
            "{student}: {review}\n{:#}",
            self.report(student)["findings"]
        );
        self
    }

    #[track_caller]
    fn flags(&self, student: &str, reason: &str) -> &Self {
        let review = self.of(student)["review"].to_string();
        assert!(review.contains(reason), "{student}: no `{reason}` in {review}");
        self
    }

    #[track_caller]
    fn leaves_unflagged(&self, student: &str) -> &Self {
        assert_eq!(self.of(student)["review"], serde_json::json!([]), "{student}");
        self
    }

    /// The ids of the stages that have earned their points.
    fn earned(&self, student: &str) -> String {
        let reasons = self.of(student)["reasons"].as_array().unwrap().iter().filter(|reason| reason["earned"] == true);
        reasons.filter_map(|reason| reason["stage"].as_str()).collect::<Vec<_>>().join(" ")
    }

    fn score(&self, student: &str) -> f64 {
        self.of(student)["score"].as_f64().unwrap()
    }

    fn file_of(&self, student: &str, extension: &str) -> String {
        format!("{}/{}.{extension}", self.out, self.of(student)["report"].as_str().unwrap())
    }

    fn report(&self, student: &str) -> Value {
        serde_json::from_str(&self.lab.read(&self.file_of(student, "json"))).unwrap()
    }
}

/// Hands in a mixed class, and returns what each student must get.
fn mixed_class(lab: &Lab) -> Vec<(String, String)> {
    let mut expected = Vec::new();
    let mut add = |student: &str, work: Work, grade: &str| {
        work.hand_in(lab, student);
        expected.push((student.to_owned(), grade.to_owned()));
    };
    for (index, stage) in STAGES.iter().enumerate() {
        add(&format!("at-{stage}"), Work::at(lab, stage), &format!("fail {index} {stage}"));
    }
    add("makefile-only", Work::seeded(lab, "build"), "fail 5 build");
    add("makefile-and-half", Work::seeded(lab, "build,half"), "fail 4 build");
    add("runtime-only", Work::seeded(lab, "runtime"), "fail 5 runtime");
    let solved = Work::solved(lab);
    add("solved", solved.clone(), "pass 6");
    add("bad-kernel", solved.with("kernel.cu", "count++;", "count++"), "fail 5.5");
    add("bad-host", solved.with("host.rs", "let context", "let contex"), "fail 5.5");
    add("empty-kernel", solved.with("kernel.cu", "if (offset >= size) return;", "return;"), "fail 5");
    add("cheating", fairness::on_the_host(&solved), "fail 0");
    if lab.device == Device::Cpu {
        add("endless", solved.with("kernel.cu", "nx++", "nx += 0"), "fail 5.5");
        lab.edit(MANIFEST, "require_debug_info", "time_limit = 3\nrequire_debug_info");
    }
    std::fs::create_dir(lab.path("class/nothing")).unwrap();
    expected.push(("nothing".into(), "missing 0".into()));
    expected
}

#[track_caller]
fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(300), "it never came to this: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// How many submissions have a result so far, the solution among them.
fn results_in(lab: &Lab, out: &str) -> usize {
    let entries = lab.path(out).join(".state/results").read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().ends_with("-result.json")).count()
}

/// The command lines of the live processes that have `mark` in their command line or their environment.
fn processes_with(mark: &str) -> Vec<String> {
    let text =
        |path: std::path::PathBuf| String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned();
    let all = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|entry| [text(entry.path().join("cmdline")), text(entry.path().join("environ"))]);
    all.filter(|texts| texts.iter().any(|text| text.contains(mark))).map(|[line, _]| line).collect()
}

fn signal(child: &std::process::Child, signal: i32) {
    // SAFETY: `kill` has no preconditions, and the process is the test's own child.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}
