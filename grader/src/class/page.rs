//! Gathers what the class's page shows.

use super::{
    credit,
    grades::{Class, Grade, Grades},
    intake::{Entry, What, Work},
    job::Job,
    store::digest,
};
use anyhow::Result;
use grader_edits::copies::Pair;
use grader_lab::{ExerciseFolder, bugs::Bugs};
use grader_model::Sources;
use grader_report::{
    class::{
        self, Summary,
        dossier::{self, Attachment, Change, Dossier, Likeness, SourceFile, Typed},
    },
    export::StoredReport,
    text,
};
use similar::{ChangeTag, TextDiff};
use std::time::Duration;

/// The page shows no more than this of one file, of a student's other files, and of those whose work is like theirs.
const MOST_CHARACTERS: usize = 100_000;
const MOST_ATTACHMENTS: usize = 40;
const MOST_PARTNERS: usize = 5;
const MOST_PAIRS: usize = 200;

pub fn summary<'a>(grades: &'a Grades, exercise: &'a ExerciseFolder) -> Summary<'a> {
    Summary::new(&exercise.name, &exercise.manifest, credit::maximum(exercise), &grades.grades)
}

/// The entries whose work is like this one's, the most alike first.
pub fn partners(pairs: &[Pair], entry: usize) -> impl Iterator<Item = (usize, &Pair)> {
    let own = pairs.iter().filter(move |pair| pair.sides.contains(&entry));
    own.map(move |pair| (pair.sides[usize::from(pair.sides[0] == entry)], pair))
}

fn changes(starter: &str, text: &str) -> Vec<Change> {
    let [old, new] = [starter, text].map(|text| Vec::from_iter(text.lines().map(str::trim_end)));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    let mut changes = Vec::new();
    for passage in diff.grouped_ops(2) {
        changes.extend((!changes.is_empty()).then(|| Change { sign: '…', line: None, text: String::new() }));
        changes.extend(passage.iter().flat_map(|stretch| diff.iter_changes(stretch)).map(|change| Change {
            sign: match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            },
            line: change.new_index().map(|index| index + 1),
            text: change.value().to_string(),
        }));
    }
    changes
}

/// Each file with its changes from the nearest of the starters that this student may have been given.
fn source_files(class: &Class, entry: &Entry, job: &Job) -> Result<Vec<SourceFile>> {
    let exercise = class.exercise_of(entry)?;
    let bugs = Bugs::read(exercise)?;
    let names = [None, Some(entry.student.name.as_str()), entry.student.id.as_deref()];
    let starters: Vec<Sources> = names.iter().map(|name| exercise.seeded(&bugs, *name)).collect::<Result<_>>()?;
    let file = |(name, kept): (&String, &String)| {
        let whole = class.store.text(kept)?;
        let mut text: String = whole.chars().take(MOST_CHARACTERS).collect();
        if text.len() < whole.len() {
            text += &format!("\n{}", text!("class-cut-short"));
        }
        let all = starters.iter().map(|starter| changes(starter.get(name).unwrap_or_default(), &text));
        let changes = all.min_by_key(|changes| changes.iter().filter(|change| change.sign != ' ').count());
        Ok(SourceFile { name: name.clone(), changes: changes.unwrap_or_default(), text })
    };
    job.files.iter().map(file).collect()
}

fn attachments(class: &Class, entry: &Entry) -> Result<Vec<Attachment>> {
    let attachment = |(name, what): &(String, What)| {
        let link = match what {
            What::Attached(path) => Some(path.clone()),
            What::Kept(kept) => Some(class.store.attach_text(&class.store.text(kept)?)?),
            What::Folder | What::Other | What::Trouble(_) => None,
        };
        Ok(Attachment { name: name.clone(), link })
    };
    let more = entry.others.len().saturating_sub(MOST_ATTACHMENTS);
    let more = (more > 0).then(|| Ok(Attachment { name: text!("worksheet-more", count = more), link: None }));
    entry.others.iter().take(MOST_ATTACHMENTS).map(attachment).chain(more).collect()
}

/// `feedback` is the student's report as JSON and as a page.
pub fn dossier(class: &Class, index: usize, grade: &Grade, feedback: (&str, &str), pairs: &[Pair]) -> Result<Dossier> {
    let (entry, report): (_, StoredReport) = (&class.intake.entries[index], serde_json::from_str(feedback.0)?);
    let likeness = |(other, pair): (usize, &Pair)| {
        let side = usize::from(pair.sides[1] == index);
        let [own_lines, their_lines] = [side, 1 - side].map(|side| Vec::from_iter(pair.lines[side].iter().copied()));
        Likeness { other, words: dossier::likeness(pair.is_identical, pair.share), own_lines, their_lines }
    };
    let typed = class.overrides.of(entry).map(|own| Typed {
        score: own.score.map(|score| score.to_string()).unwrap_or_default(),
        comment: own.comment.clone(),
        paths: own.paths.clone(),
    });
    Ok(Dossier {
        files: if let Work::Job(job) = &entry.work { source_files(class, entry, job)? } else { Vec::new() },
        attachments: attachments(class, entry)?,
        copies: partners(pairs, index).take(MOST_PARTNERS).map(likeness).collect(),
        stored: typed.unwrap_or_default(),
        ..Dossier::new(grade, &report, feedback.1)
    })
}

pub fn render(class: &Class, grades: &Grades, dossiers: &[Dossier], pairs: &[Pair]) -> Result<String> {
    let exercises = &class.intake.exercises;
    let summaries: Vec<_> = exercises.iter().map(|exercise| summary(grades, exercise)).collect();
    let words = |pair: &Pair| (pair.sides, dossier::likeness(pair.is_identical, pair.share));
    class::render(&class::Page {
        grades: &grades.grades,
        dossiers,
        summaries: &summaries,
        absent: &grades.absent,
        copies: &Vec::from_iter(pairs.iter().take(MOST_PAIRS).map(words)),
        other_overrides: &class.overrides.rows_beside(exercises),
        notes: &grades.notes,
        confined: grades.confined,
        // The seed is this class's alone, wherever its folder is moved, and its digest does not give it away.
        key: &digest(["page", &grades.seed]),
    })
}
