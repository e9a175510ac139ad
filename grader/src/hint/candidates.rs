//! The edits to try, in the order that the evidence suggests.

use grader_edits::{self as edits, Code, Edit, Switched};
use grader_lab::{ExerciseFolder, history::Version};
use grader_model::{Finding, Kind, Located, Place, Source, Sources, mistake::Idea};
use grader_report::Report;
use std::collections::{BTreeMap, BTreeSet};

/// No more edits than these are ever tried.
const MOST: usize = 6000;
const _: () = assert!(MOST <= edits::MOST_SITES);
/// The cost of an edit that puts a line back as it was at an earlier check, and as it is in the starter.
const REVERSALS: [f64; 2] = [1.0, 3.0];

pub struct File {
    pub name: String,
    pub code: Code,
}

pub struct Candidate {
    /// The index of its file.
    pub file: usize,
    /// Its cost includes the evidence.
    pub edit: Edit,
    /// The bytes that it adds to a switched build. There are none if it needs a build of its own.
    pub size: Option<usize>,
}

/// What is known before any edit is tried.
pub struct Evidence<'a> {
    pub report: &'a Report,
    pub starter: Option<&'a Sources>,
    /// The latest first.
    pub earlier: &'a [Version],
}

pub struct Candidates {
    pub files: Vec<File>,
    /// The cheapest first.
    pub all: Vec<Candidate>,
}

impl Candidates {
    /// `admits` says which places may be edited.
    pub fn of(folder: &ExerciseFolder, sources: &Sources, evidence: &Evidence, admits: impl Fn(&Place) -> bool) -> Self {
        let parse = |(name, text): (&str, &str)| Some(File { name: name.into(), code: Code::parse(name, text)? });
        let (files, others): (Vec<_>, Vec<_>) =
            sources.iter().filter_map(parse).partition(|file| folder.editable().any(|name| name == file.name));
        let known_numbers = edits::numbers_in(files.iter().chain(&others).map(|file| &file.code));
        let mut all = Vec::new();
        for (index, File { name, code }) in files.iter().enumerate() {
            let mut proposed = edits::propose(code, &known_numbers);
            let earlier = evidence.earlier.iter().filter_map(|version| version.files.get(name)).map(|text| (&text[..], REVERSALS[0]));
            for (text, cost) in earlier.chain(evidence.starter.and_then(|it| it.get(name)).map(|text| (text, REVERSALS[1]))) {
                edits::add_reversals(&mut proposed, text, code, cost);
            }
            proposed.retain(|edit| admits(&Place { file: name.clone(), line: edit.line }));
            let suspicion = suspicion(name, code, sources.get(name).unwrap_or_default(), evidence);
            for edit in &mut proposed {
                edit.cost += surprise(edit.idea, evidence.report) - suspicion.get(&edit.line).unwrap_or(&0.0);
            }
            proposed.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            proposed.truncate(MOST);
            let sizes = Switched::sizes(code, &proposed);
            all.extend(proposed.into_iter().zip(sizes).map(|(edit, size)| Candidate { file: index, edit, size }));
        }
        all.sort_by(|a, b| a.edit.cost.total_cmp(&b.edit.cost));
        all.truncate(MOST);
        Self { files, all }
    }

    pub fn place(&self, index: usize) -> Place {
        let Candidate { file, edit, .. } = &self.all[index];
        Place { file: self.files[*file].name.clone(), line: edit.line }
    }

    /// The sources with these edits really made.
    pub fn applied(&self, sources: &Sources, chosen: &[usize]) -> Sources {
        let mut edited = sources.clone();
        for (index, File { name, .. }) in self.files.iter().enumerate() {
            let own = chosen.iter().map(|&chosen| &self.all[chosen]).filter(|candidate| candidate.file == index);
            edited.set(name, edits::apply(sources.get(name).unwrap_or_default(), own.map(|candidate| &candidate.edit)));
        }
        edited
    }
}

/// How much likelier than the rest some lines of a file are to be at fault.
fn suspicion(name: &str, code: &Code, text: &str, evidence: &Evidence) -> BTreeMap<u32, f64> {
    let own = |place: Place| (place.file == name).then_some(place.line);
    let mut suspicion = BTreeMap::new();
    let mut add = |lines: BTreeSet<u32>, weight: f64| {
        lines.into_iter().for_each(|line| *suspicion.entry(line).or_default() += weight);
    };
    if let Some(first) = evidence.report.findings.first().map(|first| &first.located) {
        let related = first.related.iter().map(|related| related.place.clone());
        for (places, weight) in [(first.places().collect::<Vec<_>>(), 0.8), (related.collect(), 0.5)] {
            add(edits::feeding_lines(code, places.into_iter().filter_map(own)), weight);
        }
    }
    let remarks = evidence.report.remarks.iter().map(|remark| &remark.located);
    add(remarks.flat_map(Located::places).filter_map(own).collect(), 0.5);

    // The fewer the changes, the more each of them counts.
    let earlier = evidence.earlier.iter().filter_map(|version| version.files.get(name)).map(|text| (&text[..], 3.0));
    for (old, weight) in earlier.chain(evidence.starter.and_then(|starter| starter.get(name)).map(|text| (text, 2.0))) {
        let changed = edits::changed_lines(old, text);
        let share = changed.len() as f64 / text.lines().count().max(1) as f64;
        add(changed, weight * (1.0 - 2.0 * share).max(0.0));
    }
    suspicion
}

/// What the kind of the first finding adds to the cost of an edit of this kind.
fn surprise(idea: Idea, report: &Report) -> f64 {
    let Some(first) = report.findings.first().map(|first| &first.located) else { return 0.0 };
    let any = |kinds: &[Kind]| report.unfolded.iter().any(|found| kinds.contains(&found.kind()));
    match idea {
        Idea::Barrier | Idea::Wait | Idea::Atomic | Idea::Sharing | Idea::Placement => {
            if any(&[Kind::Race, Kind::UninitializedRead, Kind::BarrierDivergence]) { -0.5 } else { 2.5 }
        }
        Idea::InitialValue if first.kind() == Kind::UninitializedRead => -0.5,
        Idea::Guard if first.source() == Source::Output => 1.0,
        Idea::Guard if matches!(first.finding, Finding::OutOfBounds(_) | Finding::BadIndex { .. }) => 0.0,
        Idea::Guard => 0.3,
        Idea::MissingUpdate | Idea::Update if first.kind() == Kind::Timeout => -0.7,
        _ => 0.0,
    }
}
