//! The line and the kind of a submission's mistake, by which the class's page groups students.

use crate::hint::{Effort, Work};
use grader_backend::Machine;
use grader_edits::line_in;
use grader_lab::{ExerciseFolder, seeded::Seeded};
use grader_model::{Kind, Place, Sources, printable};
use grader_report::{
    Report,
    class::{ClassMistake, Reason},
    hints, text,
};
use std::time::{Duration, Instant};

/// A class has many submissions, so each gets a shorter search than `grader hint` makes.
const TIME: Duration = Duration::from_secs(8);
const TIME_FOR_A_MARK: Duration = Duration::from_secs(20);
const QUOTED_CHARACTERS: usize = 120;

pub struct Search<'a> {
    pub machine: &'a Machine,
    /// Whether finding the one mistake would raise the mark.
    pub is_for_a_mark: bool,
}

pub struct Found {
    pub mistake: ClassMistake,
    /// Whether a change to that line alone makes the work pass.
    pub is_proved: bool,
}

/// `seeded` is where the bug of the stage that shows still stands, if that is known. A search that fails finds nothing.
pub fn of(
    Search { machine, is_for_a_mark }: &Search,
    folder: &ExerciseFolder,
    sources: &Sources,
    solution: &Sources,
    report: &Report,
    seeded: Option<&Place>,
) -> Option<Found> {
    let first = report.findings.first().filter(|first| !first.located.finding.is_unearned())?;
    let work = Work::new(folder, sources, report, &[]);
    let (place, kind, is_proved) = match (work.seeded_lines().and_then(<[Place]>::first).or(seeded), &report.stage) {
        (Some(place), Some(stage)) => (place.clone(), text!("class-seeded-bug", stage = stage.id), false),
        _ if first.kind == Kind::Timeout => return None,
        _ => {
            let (cpu, _builds) = Machine::for_trials(&machine.cache, machine.recipe.clone()).ok()?;
            let deadline = Instant::now() + if *is_for_a_mark { TIME_FOR_A_MARK } else { TIME };
            let effort = Effort { deadline, tries_pairs: false, tick: &|| () };
            let mistake = work.locate(&cpu, &effort).ok()??;
            (mistake.place.clone(), hints::name_of(mistake.idea), mistake.is_proved())
        }
    };
    // Students' lines have moved, so the solution's line stands for all of them where there is one.
    let Place { file, line } = place;
    let (own, solved) = (sources.get(&file)?, solution.get(&file).unwrap_or_default());
    let in_solution = line_in(solved, own, line);
    let (text, number) = in_solution.map_or((own, line), |line| (solved, line));
    let code = text.lines().nth((number as usize).checked_sub(1)?).unwrap_or_default().trim();
    let code = printable(code).chars().take(QUOTED_CHARACTERS).collect();
    Some(Found { mistake: ClassMistake { file, line, in_solution, code, kind }, is_proved })
}

/// A stage's hint is not for a student who has mended that stage's bug, whatever symptom shows.
/// `reasons` are those of a mark that says which bugs are gone.
pub fn withhold_stale_hint(folder: &ExerciseFolder, sources: &Sources, reasons: &[Reason], report: &mut Report) {
    let mended = Seeded::read(folder).mended(folder, sources);
    let is_gone = |index: usize| mended.contains(&index) || reasons.get(index).is_some_and(|reason| reason.is_earned);
    if let Some(stage) = report.stage.as_mut().filter(|stage| is_gone(stage.number - 1)) {
        stage.hint = None;
    }
}
