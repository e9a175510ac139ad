//! The state of one pass through a procedure, and the way in which it asks for evidence.

use crate::cases::Cases;
use grader_model::{
    Batch, BatchResults, Build, CaseTraffic, CheckerCoverage, Evidence, Exercise, Form, Located, Note, Observation,
    Request, Run, Stop, Tool, ToolReport, Unjudged, Unsupported,
};

/// Why a procedure did not reach its end.
pub enum Halt {
    Needs(Vec<Request>),
    Unjudged(Unjudged),
}

impl From<Unjudged> for Halt {
    fn from(reason: Unjudged) -> Self {
        Self::Unjudged(reason)
    }
}

pub type Step<T = ()> = Result<T, Halt>;

pub struct Inquiry<'a> {
    pub exercise: &'a Exercise,
    pub evidence: &'a Evidence,
    pub build: &'a Build,
    pub cases: Cases<'a>,
    /// The findings that come from no one case's runs.
    pub findings: Vec<Located>,
    pub notes: Vec<Note>,
    pub checkers: Vec<CheckerCoverage>,
    pub traffic: Vec<CaseTraffic>,
    pub printed: String,
    pub runs: Vec<Run>,
}

pub fn ask(evidence: &Evidence, request: Request) -> Step<&Observation> {
    evidence.answer(&request).ok_or_else(|| Halt::Needs(vec![request]))
}

impl<'a> Inquiry<'a> {
    /// Halts unless all of these have run, so that the missing ones can run side by side.
    pub fn ask_together<'b>(&self, batches: impl IntoIterator<Item = &'b Batch>) -> Step {
        let requests = batches.into_iter().map(|batch| Request::Run(batch.clone()));
        let missing: Vec<_> = requests.filter(|request| self.evidence.answer(request).is_none()).collect();
        if missing.is_empty() { Ok(()) } else { Err(Halt::Needs(missing)) }
    }

    /// Every run comes through here, so that a fault of the machine never reaches the code that makes findings.
    pub fn ask_runs(&self, batch: Batch) -> Step<&'a BatchResults> {
        let turns = batch.turns.len();
        let Observation::Ran(results) = ask(self.evidence, Request::Run(batch))? else {
            return Err(Unjudged::IncompleteEvidence.into());
        };
        for run in results.runs.iter().flatten() {
            if let Some(Stop::Machine(fault)) = &run.stop {
                return Err(Unjudged::Machine(fault.clone()).into());
            }
            let is_silent = run.stop.is_none() && run.summary.is_none() && run.faults.is_empty();
            if is_silent && self.exercise.form == Form::Program {
                return Err(Unjudged::NoExitRecord.into());
            }
        }
        let is_whole = results.runs.len() == turns && matches!(results.runs.first(), Some(Some(_)));
        if is_whole { Ok(results) } else { Err(Unjudged::IncompleteEvidence.into()) }
    }

    /// The run of a batch's first turn.
    pub fn ask_run(&self, batch: Batch) -> Step<&'a Run> {
        Ok(self.ask_runs(batch)?.runs[0].as_ref().ok_or(Unjudged::IncompleteEvidence)?)
    }

    pub fn ask_sanitizer(&self, batch: Batch) -> Step<&'a [ToolReport]> {
        match ask(self.evidence, Request::Run(batch))? {
            Observation::Sanitized(reports) => Ok(reports),
            _ => Err(Unjudged::IncompleteEvidence.into()),
        }
    }

    /// The checkers' device lacks a feature. That costs the verdict if it is also the target, and else only a note.
    pub fn do_without_checkers(&mut self, unsupported: &Unsupported) -> Step {
        if self.build.target.runs_checkers() {
            return Err(Unjudged::Unsupported(unsupported.clone()).into());
        }
        self.notes.push(Note::CheckersSkipped { unsupported: unsupported.clone() });
        Ok(())
    }

    /// Whether the grader's own checkers have seen everything so far.
    pub fn checkers_saw_all(&self) -> bool {
        self.checkers.iter().any(|checker| checker.name == Tool::CpuDevice && checker.complete)
    }

    pub fn set_checkers_saw_all(&mut self, complete: bool) {
        self.checkers.retain(|checker| checker.name != Tool::CpuDevice);
        self.checkers.insert(0, CheckerCoverage { name: Tool::CpuDevice, complete });
    }

    pub fn add_coverage(&mut self, reports: &[ToolReport]) {
        let coverage = |report: &ToolReport| CheckerCoverage { name: report.tool, complete: report.skip.is_none() };
        self.checkers.extend(reports.iter().map(coverage));
    }

    /// Keeps the first text that any process printed.
    pub fn keep_printed(&mut self, results: &BatchResults) {
        if self.printed.is_empty() {
            self.printed.clone_from(&results.printed);
        }
    }
}
