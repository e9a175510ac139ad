//! Runs jobs on this machine, several at once, each in a process of its own.

use super::{
    job::{self, Job, Step},
    plan::Plan,
    progress::Progress,
    store::Store,
};
use anyhow::{Context, Result, bail, ensure};
use grader_lab::Lab;
use grader_report::text;
use grader_sys::{
    files::Scratch,
    process,
    process::{End, Limits},
};
use rayon::{ThreadPoolBuilder, prelude::*};
use std::process::Command;

/// For all the checks of one submission, each of which has limits of its own.
const SECONDS: f64 = 3600.0;

pub struct Pool<'a> {
    pub store: &'a Store,
    pub plan: &'a Plan,
    pub workers: usize,
}

impl Pool<'_> {
    /// The inner error is this job's alone. The outer one stops the run.
    fn one(&self, job: &Job, step: Step) -> Result<Result<(), String>> {
        let scratch = Scratch::new()?;
        let mut command = Command::new("/proc/self/exe");
        command
            .arg(job::COMMAND)
            .arg(&self.store.out)
            .arg(serde_json::to_string(&(job, step))?)
            .env("TMPDIR", scratch.canonicalize()?);
        let finished = process::run(&mut command, &Limits { memory: u64::MAX, ..Limits::seconds(SECONDS) })?;
        let opening = text!("cli-error", cause = "");
        let said = finished.stderr.lines().rev().find_map(|line| line.strip_prefix(&opening));
        Ok(match (finished.end, said) {
            (End::Exited(0), _) => Ok(()),
            (End::Exited(2), Some(cause)) => Err(cause.into()),
            (end, _) => Err(text!("grade-process-failed", end = format!("{end:?}"))),
        })
    }

    /// Records each job's error, if it has one, and goes on.
    pub fn run(&self, jobs: &[Job], step: Step, progress: &Progress) -> Result<()> {
        let work = |job: &Job| -> Result<()> {
            if let Err(cause) = self.one(job, step)? {
                self.store.write(&job.file(self.plan, "error.json"), &cause)?;
            }
            progress.advance(1);
            Ok(())
        };
        let pool = ThreadPoolBuilder::new().num_threads(self.workers).build()?;
        pool.install(|| jobs.iter().par_bridge().try_for_each(work))
    }

    pub fn solution(&self, exercise: &str) -> Result<Job> {
        let exercise = Lab::open(Some(&self.plan.lab))?.exercise(exercise)?;
        Job::of(&exercise, &exercise.solution()?, self.store)
    }

    /// A machine on which the solution does not pass, confined as students are, must grade nobody.
    pub fn prove(&self, jobs: &[Job]) -> Result<()> {
        let exercises: std::collections::BTreeSet<_> = jobs.iter().map(|job| job.exercise.as_str()).collect();
        for name in exercises {
            let job = self.solution(name)?;
            if let Err(cause) = self.one(&job, Step::Judge)? {
                bail!(text!("grade-solution-unjudged", name, cause));
            }
            let judged = job.result(self.plan, self.store).context("the solution left no result")?;

            let why = judged.finding.map(|(_, summary)| summary).unwrap_or_default();
            ensure!(judged.passed, text!("grade-solution-fails", name, why, confined = self.plan.confined));
        }
        Ok(())
    }
}
