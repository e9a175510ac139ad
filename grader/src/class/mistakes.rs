//! The line and the kind of a submission's mistake, by which the class's page groups students. No mark depends on it.

use crate::hint::{Effort, Work};
use grader_backend::Machine;
use grader_edits::line_in;
use grader_lab::{ExerciseFolder, seeded::Seeded};
use grader_model::{Kind, Place, Sources, printable};
use grader_report::{Report, class::ClassMistake, hints, text};
use std::time::{Duration, Instant};

/// A class has many submissions, so each gets a shorter search than `grader hint` makes.
const TIME: Duration = Duration::from_secs(8);
const QUOTED_CHARACTERS: usize = 120;

/// A search that fails finds nothing, and costs the submission nothing.
pub fn of(
    machine: &Machine,
    folder: &ExerciseFolder,
    sources: &Sources,
    solution: &Sources,
    report: &Report,
) -> Option<ClassMistake> {
    let first = report.findings.first().filter(|first| !first.located.finding.is_unearned())?;
    let work = Work::new(folder, sources, report, &[]);
    let (place, kind) = match (work.seeded_lines(), &report.stage) {
        (Some([place, ..]), Some(stage)) => (place.clone(), text!("class-seeded-bug", stage = stage.id)),
        _ if first.kind == Kind::Timeout => return None,
        _ => {
            let (cpu, _builds) = Machine::for_trials(&machine.cache, machine.recipe.clone()).ok()?;
            let effort = Effort { deadline: Instant::now() + TIME, tries_pairs: false, tick: &|| () };
            let mistake = work.locate(&cpu, &effort).ok()??;
            (mistake.place, hints::name_of(mistake.idea))
        }
    };
    // Students' lines have moved, so the solution's line stands for all of them where there is one.
    let Place { file, line } = place;
    let (own, solved) = (sources.get(&file)?, solution.get(&file)?);
    let in_solution = line_in(solved, own, line);
    let (text, number) = in_solution.map_or((own, line), |line| (solved, line));
    let code = text.lines().nth((number as usize).checked_sub(1)?).unwrap_or_default().trim();
    let code = printable(code).chars().take(QUOTED_CHARACTERS).collect();
    Some(ClassMistake { file, line, in_solution, code, kind })
}

/// A mark follows the stage's symptom, but its hint is not for a student who has mended that stage's bug.
pub fn withhold_stale_hint(folder: &ExerciseFolder, sources: &Sources, report: &mut Report) {
    let mended = Seeded::read(folder).mended(folder, sources);
    if let Some(stage) = report.stage.as_mut().filter(|stage| mended.contains(&(stage.number - 1))) {
        stage.hint = None;
    }
}
