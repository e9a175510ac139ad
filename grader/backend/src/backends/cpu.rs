//! The CPU device, which runs the grader's own checkers.

use super::{
    Backend, Subject, Work,
    artifacts::{for_cpu, unsupported},
    built,
};
use crate::{
    build::cpu::Flavour,
    cache::Entry,
    run::{Resolver, Session, imports_environment},
};
use anyhow::Result;
use grader_model::{Batch, BatchResults, Exercise, Mode, Observation, Run, Stop, Turn, Unsupported};
use grader_sys::process::joined;
use std::{sync::atomic::AtomicBool, thread};

const MOST_PROCESSES: usize = 4;
/// Fewer checked cases than this do not pay for a process.
const LEAST_EACH: usize = 3;

pub struct CpuDevice<'a>(pub(super) Work<'a>);

impl Backend for CpuDevice<'_> {
    fn run(&self, exercise: &Exercise, batch: &Batch) -> Result<Observation> {
        let results = match (self.code(batch.mode)?, self.0.subject) {
            (Err(unsupported), _) => {
                let mut runs = vec![Some(Run { stop: Some(Stop::Unsupported(unsupported)), ..Run::default() })];
                runs.resize(batch.turns.len().max(1), None);
                BatchResults { runs, printed: String::new() }
            }
            (Ok(code), Subject::Program(program)) => {
                let library = self.0.machine.support.cpu_device();
                program.run(self.0, Session::new(built(&code)?, Some(&library)), batch.mode)?
            }
            (Ok(kernel), _) => self.run_host(exercise, batch, kernel)?,
        };
        Ok(Observation::Ran(results))
    }
}

impl CpuDevice<'_> {
    /// The build that a mode needs, which is made now if it is not the usual one. A reference has none.
    fn code(&self, mode: Mode) -> Result<Result<Option<Entry>, Unsupported>> {
        let Work { machine, artifacts, .. } = self.0;
        if let Some(unsupported) = &artifacts.build.unsupported {
            return Ok(Err(unsupported.clone()));
        }
        let (sources, flavour) = match (self.0.subject, mode) {
            (Subject::Exercise(sources), Mode::ZeroedLocals) => (sources, Flavour::ZeroedLocals),
            (Subject::Exercise(sources), Mode::Measured { traffic: true }) => (sources, Flavour::Counted),
            _ => return Ok(Ok(artifacts.for_cpu.clone())),
        };
        Ok(for_cpu(machine, sources, &artifacts.options, flavour)?.map(Some).map_err(unsupported))
    }

    fn run_host(&self, exercise: &Exercise, batch: &Batch, kernel: Option<Entry>) -> Result<BatchResults> {
        let Batch { mode, ref turns, .. } = *batch;
        let library = self.0.machine.support.cpu_device();
        let is_hopeless = AtomicBool::new(false);
        let is_hopeless = Some(&is_hopeless).filter(|_| mode == Mode::Judged);
        let session =
            Session { is_hopeless, is_sealed: kernel.is_some(), ..self.0.session(kernel.as_deref(), &library, false)? };
        let host = session.program;
        let has_rules = turns.iter().any(|turn| exercise.cases[turn.case].host_rules.is_some());
        let resolver = Resolver {
            // The lines of optimised code would mislead.
            module: kernel.as_deref().filter(|_| mode != Mode::Timed),
            host: Some(host).filter(|_| mode == Mode::Judged || matches!(mode, Mode::Measured { .. }) && has_rules),
            sources: self.0.sources(),
        };
        let run = |turns: &[Turn]| {
            session.cases(exercise, turns, mode, self.0.limits(exercise, mode, kernel.is_some()), resolver)
        };
        if mode != Mode::Judged {
            return run(turns);
        }
        // Most cases are too small for a launch to use several cores, so the turns are shared among several processes.
        let processes = thread::available_parallelism().map_or(1, usize::from).min(MOST_PROCESSES);
        let (shares, lists_environment) = thread::scope(|scope| {
            let running: Vec<_> = share(turns, processes).into_iter().map(|turns| scope.spawn(|| run(turns))).collect();
            let lists_environment = kernel.as_deref().into_iter().chain([host]).any(imports_environment);
            (running.into_iter().map(joined).collect::<Result<Vec<_>>>(), lists_environment)
        });
        let mut results = join(shares?);
        results.runs.iter_mut().flatten().for_each(|run| run.read_surroundings |= lists_environment);
        Ok(results)
    }
}

/// Up to `parts` stretches of the turns, each with its part of the checked ones. A case's two turns stay together.
fn share(turns: &[Turn], parts: usize) -> Vec<&[Turn]> {
    let starts: Vec<_> = (0..turns.len()).filter(|&index| turns[index].checked && !turns[index].is_second()).collect();
    let each = starts.len().div_ceil(parts).max(LEAST_EACH);
    let cuts: Vec<_> = [0].into_iter().chain(starts.into_iter().step_by(each).skip(1)).chain([turns.len()]).collect();
    cuts.windows(2).map(|cut| &turns[cut[0]..cut[1]]).filter(|turns| !turns.is_empty()).collect()
}

/// The text is what one process would have printed: all of it, up to the first run that fails.
fn join(shares: Vec<BatchResults>) -> BatchResults {
    let (mut all, mut has_failed) = (BatchResults::default(), false);
    for share in shares {
        if !has_failed {
            all.printed += &share.printed;
        }
        has_failed |= !share.runs.last().and_then(Option::as_ref).is_some_and(Run::has_output);
        all.runs.extend(share.runs);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use grader_model::Data;

    #[test]
    fn the_two_turns_of_a_case_share_a_process() {
        let turns: Vec<_> = (0..7).flat_map(|case| [Turn::first(case, true), Turn::second(case, false)]).collect();
        let lengths = |parts| share(&turns, parts).iter().map(|share| share.len()).collect::<Vec<_>>();
        assert_eq!([lengths(1), lengths(2), lengths(4)], [vec![14], vec![8, 6], vec![6, 6, 2]]);
    }

    #[test]
    fn what_is_printed_after_a_failed_run_is_left_out() {
        let returned = Some(Run { output: Some(Data::rgb(1, 1, vec![0; 3]).into()), ..Run::default() });
        let shares = [("a", returned.clone()), ("b", None), ("c", returned)];
        let all = join(shares.map(|(text, last)| BatchResults { runs: vec![last], printed: text.into() }).into());
        assert_eq!((all.printed.as_str(), all.runs.len()), ("ab", 3));
    }
}
