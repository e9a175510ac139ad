//! Runs jobs as a Slurm array. Tasks leave their results in the store, which the nodes share with this machine.

use super::{
    job::{Job, Step},
    plan::Plan,
    pool::Pool,
    progress::Progress,
    store::{Store, digest},
};
use anyhow::{Context, Result, bail};
use grader_backend::slurm;
use grader_lab::SlurmSettings;
use grader_report::{text, words::printable};
use grader_sys::{files, pattern, process};
use std::{collections::BTreeSet, path::Path, time::Duration};

/// The hidden command that is one task.
pub const COMMAND: &str = "grade-task";
const SCRIPT: &str = "#!/bin/sh\nexec \"$@\"\n";
/// Each task first proves its node on the solution, so it should have a few jobs to make that pay.
const JOBS_EACH: usize = 8;
/// So many arrays in a row may end with nothing done.
const FRUITLESS: usize = 3;
const POLL: Duration = Duration::from_secs(1);
/// How many polls in a row the controller may leave unanswered.
const UNANSWERED: usize = 120;

/// The most tasks that the site takes in one array.
fn site_limit() -> usize {
    let printed = slurm::call("scontrol", ["show", "config"]).ok().and_then(Result::ok).unwrap_or_default();
    let limits = pattern(r"(?:MaxArraySize\s*=\s*|max_array_tasks=)(\d+)");
    limits.captures_iter(&printed).filter_map(|parts| parts[1].parse().ok()).min().unwrap_or(1001)
}

/// Jobs are known by a name that follows from the folder, so that those of a run that was killed are found too.
fn cancel(name: &str) {
    // SAFETY: `getuid` has no preconditions.
    let user = unsafe { libc::getuid() };
    process::without_limits(slurm::unfiltered("scancel").arg(format!("--name={name}")).arg(format!("--user={user}")));
}

pub struct Array<'a> {
    store: &'a Store,
    plan: &'a Plan,
    settings: &'a SlurmSettings,
    name: String,
    limit: usize,
}

impl<'a> Array<'a> {
    pub fn new(store: &'a Store, plan: &'a Plan, settings: &'a SlurmSettings) -> Result<Self> {
        slurm::program("sbatch")?;
        let name = format!("grader-{}", &digest([store.out.as_os_str().as_encoded_bytes()])[..12]);
        cancel(&name);
        let own = name.clone();
        process::on_interrupt(move || cancel(&own));
        Ok(Self { store, plan, settings, name, limit: site_limit().min(settings.max_array.unwrap_or(usize::MAX)) })
    }

    /// Listing the folder also makes NFS show what other machines have written.
    fn open(&self, jobs: &[Job]) -> Vec<Job> {
        let entries = self.store.path("results").read_dir().into_iter().flatten().flatten();
        let present: BTreeSet<_> = entries.map(|entry| format!("results/{}", entry.file_name().display())).collect();
        let is_done =
            |job: &Job| ["result.json", "error.json"].iter().any(|part| present.contains(&job.file(self.plan, part)));
        jobs.iter().filter(|job| !is_done(job)).cloned().collect()
    }

    /// The array's id. A site may also limit how many jobs a user has queued, which only a refusal shows.
    fn submit(&mut self, jobs: &[Job]) -> Result<String> {
        let (script, batch) =
            (self.store.path("task.sh"), format!("batches/{}.json", digest([serde_json::to_vec(jobs)?])));
        files::write(&script, SCRIPT)?;
        self.store.write(&batch, &jobs)?;
        std::fs::create_dir_all(self.store.path("logs"))?;
        loop {
            let tasks = jobs.len().div_ceil(JOBS_EACH).max(jobs.len().min(4)).min(self.limit).max(1);
            let mut words = vec![
                "--parsable".into(),
                "--export=ALL".into(),
                "--output=logs/%A_%a.log".into(),
                format!("--job-name={}", self.name),
            ];
            words.extend((self.limit > 0).then(|| format!("--array=0-{}", tasks - 1)));
            words.extend(self.settings.words());
            let paths =
                [&*self.store.path(""), &script, &std::env::current_exe()?, Path::new(COMMAND), &self.store.out]
                    .map(|path| path.as_os_str().to_owned());
            let all = words
                .into_iter()
                .map(Into::into)
                .chain(["--chdir".into()])
                .chain(paths)
                .chain([batch.clone().into(), tasks.to_string().into()]);
            match slurm::call("sbatch", all)? {
                Ok(printed) => return Ok(printed.trim().split(';').next().unwrap_or_default().into()),
                Err(refusal) if tasks > 1 && pattern("MaxSubmit|job submit limit|job array").is_match(&refusal) => {
                    self.limit = tasks / 2
                }
                Err(refusal) => bail!(text!("slurm-refused", refusal)),
            }
        }
    }

    /// Until no task of the array can run any more.
    fn wait(&self, id: &str, jobs: &[Job], progress: &Progress) -> Result<Vec<Job>> {
        let (mut open, mut unanswered) = (jobs.to_vec(), 0);
        for poll in 0.. {
            // A busy controller is asked less and less often.
            std::thread::sleep(POLL * (1 + poll / 30).min(10));
            let queued = slurm::call("squeue", ["--noheader", "--format=%T %r", &format!("--jobs={id}")])?;
            let before = open.len();
            open = self.open(&open);
            progress.advance(before - open.len());
            let queued = match queued {
                Ok(queued) => queued,
                Err(refusal) if refusal.contains("Invalid job id") => String::new(),
                Err(_) if unanswered < UNANSWERED => {
                    unanswered += 1;
                    continue;
                }
                Err(refusal) => bail!(text!("slurm-no-answer", refusal)),
            };
            unanswered = 0;
            // A task that failed to launch is held for good.
            if open.is_empty()
                || queued.lines().all(|task| task.contains("requeued held") || task.contains("launch_failed"))
            {
                break;
            }
            let waiting =
                queued.lines().filter(|_| !queued.contains("RUNNING")).find_map(|task| task.strip_prefix("PENDING "));
            progress
                .explain(waiting.map(|reason| text!("slurm-waiting", reason = printable(reason))).unwrap_or_default());
        }
        cancel(&self.name);
        Ok(open)
    }

    /// The last thing that a task of this array printed.
    fn last_words(&self, id: &str) -> String {
        let logs = self.store.path("logs").read_dir().into_iter().flatten().flatten();
        let own = logs.filter(|log| log.file_name().to_string_lossy().starts_with(&format!("{id}_")));
        let last = own.filter_map(|log| files::read_text(&log.path()).ok()?.lines().last().map(printable)).next();
        last.unwrap_or_else(|| text!("slurm-silent"))
    }

    pub fn run(mut self, jobs: &[Job], progress: &Progress) -> Result<()> {
        let (mut open, mut fruitless) = (self.open(jobs), 0);
        while !open.is_empty() {
            let id = self.submit(&open)?;
            let left = self.wait(&id, &open, progress).inspect_err(|_| cancel(&self.name))?;
            fruitless = if left.len() < open.len() { 0 } else { fruitless + 1 };
            open = left;
            if fruitless == FRUITLESS {
                let cause = text!("slurm-fruitless", printed = self.last_words(&id), fruitless = FRUITLESS);
                return open.iter().try_for_each(|job| self.store.write(&job.file(self.plan, "error.json"), &cause));
            } else if !open.is_empty() {
                progress.say(&text!("slurm-again", submissions = open.len(), id));
                // One that ends its task must not always stand before the others.
                open.rotate_left(1);
            }
        }
        Ok(())
    }
}

/// One task: its share of the batch, on as many cores as it was given.
pub fn task(store: &Store, batch: &str, tasks: usize, workers: usize) -> Result<()> {
    let (plan, jobs): (_, Vec<Job>) = (Plan::read(store)?, store.read(batch).context("this task's batch is gone")?);
    let index = std::env::var("SLURM_ARRAY_TASK_ID").map_or(Ok(0), |index| index.parse())?;
    let own: Vec<_> =
        jobs.into_iter().skip(index).step_by(tasks.max(1)).filter(|job| job.result(&plan, store).is_none()).collect();
    // A site that binds no task to its cores shows it all of the node's.
    let given = std::env::var("SLURM_CPUS_ON_NODE").ok().and_then(|cores| cores.parse().ok());
    let pool = Pool { store, plan: &plan, workers: workers.min(given.unwrap_or(workers)).max(1) };
    pool.prove(&own)?;
    pool.run(&own, Step::Judge, &Progress::hidden())
}
