//! Makes a whole exercise from a solved and a broken kernel: each difference becomes a bug and a stage.

use super::{
    hunks::{self, Hunk},
    prototype::Prototype,
    quoted, rules, scaffold,
};
use crate::check::{self, references};
use anyhow::{Context, Result, anyhow, ensure};
use grader_backend::Machine;
use grader_lab::{ExerciseFolder, Lab, bugs, data, is_plain_name};
use grader_model::{
    HOST, KERNEL,
    manifest::{self, Rule},
};
use grader_report::{Report, Status, describe_error, text};
use grader_sys::{files, pattern};

const MOST_BUGS: usize = 24;

pub struct Created {
    /// Each stage's id, with what its bug shows.
    pub stages: Vec<(String, String)>,
    pub remarks: Vec<String>,
    /// Whether the solution works under the drafted host.
    pub works: bool,
}

struct Draft {
    hunk: Hunk,
    /// A check with this bug alone.
    alone: Option<Report>,
    rule: Option<Rule>,
}

fn with_bugs(solved: &str, drafts: &[&Draft]) -> String {
    let mut hunks: Vec<_> = drafts.iter().map(|draft| &draft.hunk).collect();
    hunks.sort_by_key(|hunk| std::cmp::Reverse(hunk.range.start));
    hunks.iter().fold(solved.into(), |mut text: String, hunk| {
        text.replace_range(hunk.range.clone(), &hunk.broken);
        text
    })
}

fn line_of(solved: &str, hunk: &Hunk) -> usize {
    1 + solved[..hunk.range.start].matches('\n').count()
}

/// A host loads a kernel by its plain name.
fn unmangled(source: &str) -> String {
    let marked = pattern(r"(?m)^([ \t]*)((?:void\s+)?__global__)").replace(source, "${1}extern \"C\" $2");
    if source.contains("extern \"C\"") { source.into() } else { marked.into() }
}

pub fn create(lab: &Lab, machine: &Machine, name: &str, solved: &str, broken: &str) -> Result<Created> {
    ensure!(is_plain_name(name), text!("new-bad-name", name));
    let [folder, solution, stored] =
        ["exercises", "solutions", "output_examples"].map(|part| lab.root.join(part).join(name));
    for taken in [&folder, &solution, &stored] {
        ensure!(!taken.exists(), text!("new-exists", path = files::shown(taken)));
    }
    let (solved, broken) = (&unmangled(solved), &unmangled(broken));
    let prototype = Prototype::read(solved).with_context(|| text!("new-unusable"))?;
    let hunks = hunks::between(solved, broken);
    ensure!(!hunks.is_empty(), text!("new-no-difference"));
    ensure!(hunks.len() <= MOST_BUGS, text!("new-too-many-differences", places = hunks.len(), most_bugs = MOST_BUGS));

    let head = scaffold::manifest(&prototype, photograph(lab).as_deref());
    files::write(&solution.join(KERNEL), solved)?;
    files::write(&folder.join(KERNEL), broken)?;

    files::write(&folder.join("README.md"), scaffold::readme(name, &prototype))?;
    files::write(&folder.join(manifest::FILE), &head)?;

    let exercise = lab.exercise(name)?;
    let mut drafts: Vec<_> = hunks.into_iter().map(|hunk| Draft { hunk, alone: None, rule: None }).collect();
    let mut created = Created { stages: Vec::new(), remarks: Vec::new(), works: true };
    let hosted = find_host(machine, &exercise, &prototype);
    if let Err(error) = hosted.and_then(|()| observe(machine, &exercise, solved, &mut drafts, &mut created.remarks)) {
        created.works = false;
        created.remarks.push(text!("new-no-rules", cause = describe_error(&error), name));
    }

    let (mut stages, mut entries) =
        (String::new(), String::from("#:schema ../../.grader/schema/bugs.json\nformat = 1\n"));
    for draft in &drafts {
        let lead = draft.alone.as_ref().and_then(|report| report.findings.first());
        let kind = lead.map_or("bug".into(), |lead| lead.kind.to_string());
        let number = 1 + created.stages.iter().filter(|(id, _)| id.starts_with(&kind)).count();
        let id = if number == 1 { kind } else { format!("{kind}-{number}") };
        let (right, wrong) = (&solved[draft.hunk.range.clone()], &draft.hunk.broken);
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let hints = [
            lead.and_then(|lead| lead.advice.clone()).unwrap_or_else(|| text!("new-hint-general")),
            text!("new-hint-line", line = line_of(solved, &draft.hunk), kernel = KERNEL),
            text!("new-hint-fix", wrong = squeezed(wrong), right = squeezed(right)),
        ];
        let when: String = draft.rule.iter().map(|rule| rules::written(rule) + "\n").collect();
        let hints = hints.map(|hint| format!("    {},\n", quoted(&hint))).concat();
        stages += &format!("\n[[stage]]\nid = \"{id}\"\n{when}hints = [\n{hints}]\n");
        entries += &format!(
            "\n[[bug]]\nstage = \"{id}\"\nfile = \"{KERNEL}\"\nsolved = {}\nbroken = {}\n",
            quoted(right),
            quoted(wrong)
        );
        created.stages.push((id, lead.map(|lead| lead.summary()).unwrap_or_default()));
    }
    files::write(&folder.join(manifest::FILE), head + &stages)?;
    files::write(&solution.join(bugs::FILE), entries)?;
    files::write(&folder.join(KERNEL), with_bugs(solved, &drafts.iter().collect::<Vec<_>>()))?;
    Ok(created)
}

/// The smallest picture in `inputs/`.
fn photograph(lab: &Lab) -> Option<String> {
    let entries = lab.root.join("inputs").read_dir().ok()?.flatten();
    let pictures = entries.filter_map(|entry| {
        let shape = data::read_picture(&entry.path(), None).ok()?.shape;
        Some((shape.pixels(), entry.file_name().into_string().ok()?)).filter(|_| shape.channels == 3)
    });
    pictures.min().map(|(_, name)| name)
}

/// Writes the first host under which the solution passes, with its references; else the likeliest.
fn find_host(machine: &Machine, exercise: &ExerciseFolder, prototype: &Prototype) -> Result<()> {
    let write = |length| files::write(&exercise.folder().join(HOST), scaffold::host(prototype, length));
    let attempt = |length| {
        write(length)?;
        references::changes(machine, exercise)?.iter().try_for_each(references::Change::apply)?;
        let report = check::check(machine, exercise, &exercise.solution()?)?;
        report.findings.first().map_or(Ok(()), |finding| {
            Err(anyhow!(text!("new-solution-fails", finding = finding.summary(), host = HOST)))
        })
    };
    let lengths = scaffold::lengths(prototype);
    let first = attempt(lengths[0]);
    if first.is_ok() || lengths[1..].iter().any(|length| attempt(length).is_ok()) {
        return Ok(());
    }
    let _ = std::fs::remove_dir_all(exercise.references());
    write(lengths[0]).and(first)
}

/// Finds each bug's symptom, and puts first the bugs that hide others.
fn observe(
    machine: &Machine,
    exercise: &ExerciseFolder,
    solved: &str,
    drafts: &mut Vec<Draft>,
    remarks: &mut Vec<String>,
) -> Result<()> {
    let check = |bugs: &[&Draft]| {
        let mut sources = exercise.solution()?;
        sources.set(KERNEL, with_bugs(solved, bugs));
        check::check(machine, exercise, &sources)
    };

    for draft in drafts.iter_mut() {
        draft.alone = Some(check(&[draft])?);
    }
    let harmless = |draft: &Draft| draft.alone.as_ref().is_some_and(|report| report.verdict == Status::Pass);
    for draft in drafts.extract_if(.., |draft| harmless(draft)) {
        let line = line_of(solved, &draft.hunk);
        remarks.push(text!("new-harmless", line));
    }
    for index in 0..drafts.len() {
        let mut others: Vec<_> = drafts.iter().filter_map(|draft| draft.alone.as_ref()).collect();
        let own = others.remove(index);
        drafts[index].rule = rules::suggest(&[own], &others);
    }
    drafts.sort_by_key(|draft| draft.rule.as_ref().and_then(|rule| rule.kind));
    for first in 0..drafts.len().saturating_sub(1) {
        let together = check(&drafts[first..].iter().collect::<Vec<_>>())?;
        let shows = |draft: &Draft| draft.rule.as_ref().is_some_and(|rule| rules::holds(rule, &together));
        let showing = drafts[first..].iter().position(shows).unwrap_or(0);
        drafts[first..=first + showing].rotate_right(1);
    }
    Ok(())
}
