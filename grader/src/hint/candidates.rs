//! The edits to try, in the order that the evidence suggests.

use grader_edits::{self as edits, Code, Edit, Switched};
use grader_lab::{ExerciseFolder, history::Version};
use grader_model::{Kind, Located, Place, Source, Sources, mistake::Idea};
use grader_report::Report;
use std::collections::BTreeMap;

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
    /// Its cost includes all the evidence.
    pub edit: Edit,
    /// Its cost without any evidence, and with only that of the changes, which holds for a second mistake too.
    pub base: f64,
    pub prior: f64,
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
    pub fn of(
        folder: &ExerciseFolder,
        sources: &Sources,
        evidence: &Evidence,
        admits: impl Fn(&Place) -> bool,
    ) -> Self {
        let parse = |(name, text): (&str, &str)| Some(File { name: name.into(), code: Code::parse(name, text)? });
        let (files, others): (Vec<_>, Vec<_>) =
            sources.iter().filter_map(parse).partition(|file| folder.editable().any(|name| name == file.name));
        let known_numbers = edits::numbers_in(files.iter().chain(&others).map(|file| &file.code));
        let first = evidence.report.findings.first().map(|first| first.kind);
        let kinds: Vec<_> = first.into_iter().chain(evidence.report.unfolded.iter().map(Located::kind)).collect();
        let mut all = Vec::new();
        for (index, File { name, code }) in files.iter().enumerate() {
            let mut proposed = edits::propose(code, &known_numbers);
            let earlier = evidence
                .earlier
                .iter()
                .filter_map(|version| version.files.get(name))
                .map(|text| (&text[..], REVERSALS[0]));
            for (text, cost) in
                earlier.chain(evidence.starter.and_then(|it| it.get(name)).map(|text| (text, REVERSALS[1])))
            {
                edits::add_reversals(&mut proposed, text, code, cost);
            }
            proposed.retain(|edit| admits(&Place { file: name.clone(), line: edit.line }));
            let by_symptom = suspected_by_symptom(name, code, evidence.report);
            let by_changes = suspected_by_changes(name, sources.get(name).unwrap_or_default(), evidence);
            all.extend(proposed.into_iter().map(|edit| {
                let weight = |suspicion: &Suspicion| suspicion.get(&edit.line).copied().unwrap_or(0.0);
                let (base, prior) = (edit.cost, edit.cost - weight(&by_changes));
                let cost = prior + surprise(edit.idea, &kinds) - weight(&by_symptom);
                Candidate { file: index, edit: Edit { cost, ..edit }, base, prior, size: None }
            }));
        }
        all.sort_by(|a, b| a.edit.cost.total_cmp(&b.edit.cost));
        all.truncate(MOST);
        let sizers: Vec<_> = files.iter().map(|file| Switched::sizer(&file.code)).collect();
        all.iter_mut().for_each(|candidate| candidate.size = sizers[candidate.file](&candidate.edit));
        drop(sizers);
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
type Suspicion = BTreeMap<u32, f64>;

fn add(suspicion: &mut Suspicion, lines: impl IntoIterator<Item = u32>, weight: f64) {
    lines.into_iter().for_each(|line| *suspicion.entry(line).or_default() += weight);
}

/// The first finding's lines and what feeds them, and the lines that earn a remark or a compiler's warning.
fn suspected_by_symptom(name: &str, code: &Code, report: &Report) -> Suspicion {
    let own = |place: Place| (place.file == name).then_some(place.line);
    let mut suspicion = Suspicion::new();
    if let Some(first) = report.findings.first().map(|first| &first.located) {
        let related = first.related.iter().map(|related| related.place.clone());
        add(&mut suspicion, edits::feeding_lines(code, first.places().filter_map(own)), 0.8);
        add(&mut suspicion, edits::feeding_lines(code, related.filter_map(own)), 0.5);
    }
    add(&mut suspicion, report.remarks.iter().flat_map(|remark| remark.located.places()).filter_map(own), 0.5);
    suspicion
}

/// The lines that differ from an earlier check's, or from the starter's. The fewer they are, the more each counts.
fn suspected_by_changes(name: &str, text: &str, evidence: &Evidence) -> Suspicion {
    let mut suspicion = Suspicion::new();
    let earlier = evidence.earlier.iter().filter_map(|version| version.files.get(name)).map(|text| (&text[..], 3.0));
    for (old, weight) in earlier.chain(evidence.starter.and_then(|starter| starter.get(name)).map(|text| (text, 2.0))) {
        let changed = edits::changed_lines(old, text);
        let share = changed.len() as f64 / text.lines().count().max(1) as f64;
        add(&mut suspicion, changed, weight * (1.0 - 2.0 * share).max(0.0));
    }
    suspicion
}

/// What these kinds of finding add to the cost of an edit of this kind. The first is the one that leads.
pub fn surprise(idea: Idea, kinds: &[Kind]) -> f64 {
    let Some(&first) = kinds.first() else { return 0.0 };
    let lacks_order =
        kinds.iter().any(|kind| matches!(kind, Kind::Race | Kind::UninitializedRead | Kind::BarrierDivergence));
    match idea {
        Idea::Barrier | Idea::Wait | Idea::Atomic | Idea::Sharing | Idea::Placement => {
            if lacks_order {
                -0.5
            } else {
                2.5
            }
        }
        Idea::InitialValue if first == Kind::UninitializedRead => -0.5,
        Idea::Guard if first.source() == Source::Output => 1.0,
        Idea::Guard if first != Kind::OutOfBounds => 0.3,
        Idea::MissingUpdate | Idea::Update if first == Kind::Timeout => -0.7,
        _ => 0.0,
    }
}
