//! `grader grade`.

use super::{Passed, Place, json, json_error, say, say_notes};
use crate::class::{
    array::Array,
    grades,
    grades::{Class, Grades},
    intake,
    intake::{Intake, Work},
    job::{Job, Step},
    overrides,
    overrides::Overrides,
    page, plan,
    plan::{Plan, Prepared},
    pool::Pool,
    progress::Progress,
    store::Store,
    upgrade, worksheet,
    worksheet::Worksheet,
};
use anyhow::{Context, Result, bail, ensure};
use grader_report::{FORMAT, text, words::printable};
use grader_sys::process::jail;
use std::{collections::BTreeSet, path::PathBuf};

/// More at once gain little on a GPU, and crowd a login node.
const USUAL_WORKERS: usize = 8;
const REVIEWS_SHOWN: usize = 10;

/// Grade a whole class, confined. The same command resumes, and grades only what has changed
#[derive(clap::Args)]
pub struct Args {
    /// A folder with a folder or an archive for each student, or a download from Moodle or Canvas
    submissions: PathBuf,
    /// The folder for the grades, the class's page and the feedback
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// [default: those that the submissions hold]
    #[arg(long, value_name = "EX,…", value_delimiter = ',')]
    exercise: Vec<String>,
    /// Moodle's grading worksheet or Canvas's gradebook, to be filled in [default: that of the last run into DIR]
    #[arg(long, value_name = "FILE")]
    worksheet: Option<PathBuf>,
    /// The worksheet's column for the grade, where that is not clear
    #[arg(long, value_name = "NAME", requires = "worksheet")]
    column: Option<String>,
    /// The secret that fresh cases come from [default: that of the last run into DIR, else a new one]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// Grade everything anew, by today's rules. Your overrides stay
    #[arg(long)]
    regrade: bool,
    /// All of SUBMISSIONS is the work of this one student
    #[arg(long, value_name = "NAME")]
    single: Option<String>,
    /// How many to grade at once [default: one for each core, up to 8]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Only build the hosts, for grading on a machine without cargo
    #[arg(long)]
    build_only: bool,
    /// Run students' code with all of your own rights
    #[arg(long)]
    unconfined: bool,
    /// Print the grades as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn usual_workers() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(USUAL_WORKERS)
}

/// Does whatever the store does not have yet.
fn work(args: &Args, place: &Place, pool: &Pool, jobs: &[Job]) -> Result<()> {
    let (&Pool { store, plan, .. }, slurm) = (pool, place.slurm_settings()?);
    // An error is no result, and is tried again.
    jobs.iter().for_each(|job| drop(std::fs::remove_file(store.path(job.file(plan, "error.json")))));
    let with = |wanted: &dyn Fn(&Job) -> bool| {
        jobs.iter().filter(|job| job.error(plan, store).is_none() && wanted(job)).cloned().collect::<Vec<_>>()
    };
    let open = || with(&|job| job.result(plan, store).is_none());
    let array = slurm.as_ref().map(|settings| Array::new(store, plan, settings)).transpose()?;
    if (array.is_some() || args.build_only) && !open().is_empty() {
        let mut all = open();
        all.extend(plan.exercises.keys().map(|name| pool.solution(name)).collect::<Result<Vec<_>>>()?);
        pool.run(&all, Step::Build, &Progress::new(text!("grade-building"), all.len()))?;
    }
    let open = open();
    match array {
        _ if args.build_only => return Ok(()),
        Some(array) => array.run(&open, &Progress::new(text!("grade-grading"), open.len()))?,
        None => pool
            .prove(&open)
            .and_then(|()| pool.run(&open, Step::Judge, &Progress::new(text!("grade-grading"), open.len())))?,
    }
    let unscored = with(&|job| job.result(plan, store).is_some_and(|judged| !judged.is_settled()));
    pool.run(&unscored, Step::Score, &Progress::new(text!("grade-scoring"), unscored.len()))?;
    if jobs.iter().all(|job| job.result(plan, store).is_some()) {
        let _ = std::fs::remove_dir_all(store.path("hosts"));
    }
    Ok(())
}

struct Graded {
    grades: Grades,
    intake: Intake,
    has_worksheet: bool,
    /// How many submissions a fault of the machine has left without a score.
    unjudged: usize,
}

/// There are no grades with `--build-only`.
fn grade(args: &Args, place: &Place) -> Result<Option<Graded>> {
    if let Some(objection) = jail::objection().filter(|_| !args.unconfined) {
        bail!(text!("grade-cannot-confine", objection));
    }
    let lab = place.lab()?;
    let submissions = args
        .submissions
        .canonicalize()
        .with_context(|| text!("grade-no-submissions", name = args.submissions.display().to_string()))?;
    ensure!(!args.out.canonicalize().is_ok_and(|out| submissions.starts_with(out)), text!("grade-inside-out"));
    let (store, _lock) = Store::open(&args.out, &lab)?;
    let mut overrides = Overrides::read(&store, &lab)?;
    let request =
        intake::Request { submissions: &args.submissions, exercises: &args.exercise, single: args.single.as_deref() };
    let intake = intake::read(&lab, &request, &store, &mut overrides)?;
    overrides.check(&intake.entries, &intake.exercises)?;
    let names: Vec<_> = intake.exercises.iter().map(|exercise| exercise.name.as_str()).collect();
    let sheet = Worksheet::open(&store, args.worksheet.as_deref(), args.column.as_deref(), &names)?;

    let (seed, credit) = (plan::seed(&store, args.seed.clone())?, upgrade::usual_credit(&store, args.regrade)?);
    let prepared = intake
        .exercises
        .iter()
        .map(|exercise| Ok((exercise.name.clone(), Prepared::make(&lab, exercise, &store, &seed, credit)?)));
    let exercises = prepared.collect::<Result<_>>()?;
    let plan = Plan {
        lab: lab.root.clone(),
        submissions,
        seed,
        device: place.device,
        confined: !args.unconfined,
        language: grader_model::Language::chosen(),
        exercises,
    };
    plan.write(&store)?;
    if args.regrade && store.path("results").exists() {
        std::fs::remove_dir_all(store.path("results"))?;
    }
    let jobs: BTreeSet<_> = intake
        .entries
        .iter()
        .filter_map(|entry| if let Work::Job(job) = &entry.work { Some(job.clone()) } else { None })
        .collect();
    let jobs = Vec::from_iter(jobs);
    upgrade::keep_marks(&store, &plan, &intake.exercises, &jobs)?;
    let pool = Pool { store: &store, plan: &plan, workers: args.jobs.map_or_else(usual_workers, usize::from) };
    work(args, place, &pool, &jobs)?;
    if args.build_only {
        return Ok(None);
    }

    let class =
        Class { intake: &intake, plan: &plan, store: &store, overrides: &overrides, late_rule: lab.course.late };
    let has_worksheet = sheet.is_some();
    let (grades, filled) = Grades::write(&class, sheet)?;
    filled?;
    args.worksheet.iter().try_for_each(|path| Worksheet::remember(&store, path, args.column.as_deref(), &names))?;
    let is_due_to_machine = |(entry, grade): &(&intake::Entry, &grades::Grade)| match &entry.work {
        Work::Job(job) => grade.score.is_none() && !job.result(&plan, &store).is_some_and(|it| it.is_settled()),
        Work::Missing | Work::Unclear(_) => false,
    };
    let unjudged = intake.entries.iter().zip(&grades.grades).filter(is_due_to_machine).count();
    Ok(Some(Graded { grades, intake, has_worksheet, unjudged }))
}

fn summarise(args: &Args, Graded { grades, intake, has_worksheet, .. }: &Graded) {
    for summary in intake.exercises.iter().map(|exercise| page::summary(grades, exercise)) {
        say(text!("grade-summary", exercise = summary.name, submissions = summary.students, mean = summary.mean));
        summary
            .standings
            .iter()
            .filter(|(_, count)| *count > 0)
            .for_each(|(label, count)| say(format_args!("  {count:4} {label}")));
    }
    if !grades.absent.is_empty() {
        say(text!("class-absent", count = grades.absent.len()));
    }
    let reviews: Vec<_> = grades.grades.iter().filter(|grade| grade.needs_review()).collect();
    if !reviews.is_empty() {
        say(format_args!(
            "\n{}",
            text!(
                "grade-to-review",
                count = reviews.len(),
                path = args.out.join(overrides::FILE).display().to_string()
            )
        ));
    }
    for grade in reviews.iter().take(REVIEWS_SHOWN) {
        let reasons: String = grade.review.join("; ").chars().take(300).collect();
        say(printable(&format!("  {}, {} ({}): {reasons}", grade.student, grade.exercise, grade.shown_score())));
    }
    let sheet = has_worksheet.then_some(worksheet::FILE);
    let written = [grades::SHEET, grades::PAGE].into_iter().chain(sheet).chain([grades::FEEDBACK]);
    if reviews.len() > REVIEWS_SHOWN {
        say(format_args!("  {}", text!("grade-more-to-review")));
    }
    let (files, path) = (written.collect::<Vec<_>>(), args.out.display().to_string());
    say(format_args!("\n{}", text!("grade-wrote", files, path)));
    say_notes(&grades.notes);
}

pub fn run(args: Args, place: &Place) -> Passed {
    let Some(graded) = json_error(args.json, grade(&args, place))? else {
        if args.json {
            json(&serde_json::json!({ "format": FORMAT, "grades": [] }))?;
        } else {
            say(text!("grade-hosts-built"));
        }
        return Ok(true);
    };
    if args.json {
        json(&graded.grades)?
    } else {
        summarise(&args, &graded)
    }
    ensure!(graded.unjudged == 0, text!("grade-unjudged", submissions = graded.unjudged));
    Ok(true)
}
