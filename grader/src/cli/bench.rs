//! `grader bench`.

use super::{
    Passed, Place,
    figures::{Files, caveat},
    json, json_error, print, say, worded,
};
use crate::{
    bench::{self, Bench, Row},
    cache_of, check,
};
use anyhow::{Context, Result};
use grader_backend::Driver;
use grader_model::{Kind, Note};
use grader_report::{
    DeviceReport, Report, Status, plot, table,
    terminal::{self, Screen},
    text, words,
    words::{figure, percent},
};
use serde::Serialize;
use std::{
    io::{IsTerminal, Write, stderr},
    path::PathBuf,
};

const COLUMNS: &str = "name input parameters cpu_ms kernel_ms with_copies_ms speed_up speed_up_with_copies gb_per_s \
    share_of_copy_rate launches runs";

/// Time an exercise's optimised kernel against its reference on the CPU
#[derive(clap::Args)]
pub struct Args {
    /// [default: the current one]
    pub exercise: Option<String>,
    /// Time the files in solutions/ in place of yours
    #[arg(long)]
    pub solution: bool,
    /// The folder for the CSV file and the plot [default: .grader/measured]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Timed {
    format: u32,
    verdict: Status,
    exercise: Option<String>,
    device: DeviceReport,
    built_with: Option<String>,
    cpu_threads: usize,
    copy_gb_per_s: f64,
    rows: Vec<Row>,
    saved: Files,
    notes: Vec<String>,
    #[serde(skip)]
    heading: String,
}

fn progress(text: &str) {
    if stderr().is_terminal() {
        let _ = write!(stderr(), "\r\x1b[K{text}");
    }
}

/// The figures, or the report of what is wrong.
fn measure(args: &Args, place: &Place) -> Result<Result<Timed, Report>> {
    let lab = place.lab()?;
    let exercise = lab.exercise_or_current(args.exercise.as_deref())?;
    let sources = if args.solution { exercise.solution() } else { exercise.sources() }?;
    let machine = place.machine(&lab)?;
    let checked = check::check(&machine, &exercise, &sources)?;
    // Slow work is just what a student wants to time.
    if checked.findings.iter().any(|found| !found.located.finding.is_measured() && found.kind != Kind::NoDebugInfo) {
        return Ok(Err(checked));
    }
    let has_real_speed = machine.target().has_real_speed();
    let (settings, left_out): (Vec<_>, Vec<_>) =
        bench::settings(&exercise)?.into_iter().partition(|setting| has_real_speed || !setting.gpu_only);
    let driver = Driver::find(|| cache_of(&lab), machine.device())?;
    let (copy_gb_per_s, bench) = (driver.copy_rate()?, Bench::new(&machine, &exercise, &sources));
    let (mut rows, mut last_report) = (Vec::new(), None);
    for (setting, number) in settings.iter().zip(1..) {
        progress(&text!("bench-progress", bench = setting.name(), of = settings.len(), number));
        let timed = bench.time(setting, copy_gb_per_s);
        progress("");
        let (verdict, row) = timed?;
        let report = check::report_without_stages(&exercise, &sources, &verdict);
        let Some(row) = row else { return Ok(Err(report)) };
        rows.push(row);
        last_report = Some(report);
    }
    let report = last_report.with_context(|| text!("bench-too-large", exercise = exercise.name))?;

    let mut notes = driver.notes;
    let names: Vec<_> = left_out.iter().map(|setting| setting.name().to_owned()).collect();
    notes.extend((!names.is_empty()).then_some(Note::BenchesLeftOut { names }));
    notes.extend(machine.notes.iter().filter(|note| **note != Note::NoNvcc).cloned());
    notes.extend(sources.reference().is_none().then_some(Note::NoReferenceToTime));
    notes.extend((checked.verdict == Status::Fail).then(|| Note::NotPassingYet { exercise: exercise.name.clone() }));

    let (device, heading) = (DeviceReport::from(&driver.target), report.heading());
    let cpu_threads = std::thread::available_parallelism()?.get();
    let plot = draw(&heading, &rows, cpu_threads, has_real_speed)?;
    let saved = Files::write(args.out.as_deref(), place, &exercise.name, &device, (&rows, COLUMNS), plot)?;
    Ok(Ok(Timed {
        format: report.format,
        verdict: Status::Pass,
        exercise: report.exercise,
        device,
        built_with: report.built_with,
        cpu_threads,
        copy_gb_per_s,
        rows,
        saved,
        notes: worded(&notes),
        heading,
    }))
}

fn draw(heading: &str, rows: &[Row], cpu_threads: usize, has_real_speed: bool) -> Result<String> {
    let series = |name: String, ms: fn(&Row) -> Option<f64>| {
        Some(plot::Series { name, values: rows.iter().map(ms).collect::<Option<_>>()? })
    };
    let series = [
        series(text!("on-cores", what = text!("bench-reference"), cores = cpu_threads), |row| row.cpu_ms),
        series(text!("bench-with-copies"), |row| Some(row.with_copies_ms)),
        series(text!("bench-kernel-alone"), |row| Some(row.kernel_ms)),
    ];
    let names: Vec<_> = rows.iter().map(|row| row.name.as_str()).collect();
    let series: Vec<_> = series.into_iter().flatten().collect();
    plot::times(&words::printable(heading), caveat(has_real_speed).as_deref(), &names, &series)
}

fn cells(row: &Row) -> Vec<String> {
    let times = |ratio: Option<f64>| ratio.map(|ratio| format!("{}×", figure(ratio))).unwrap_or_default();
    let (cpu, share) = (row.cpu_ms.map(figure).unwrap_or_default(), percent(row.share_of_copy_rate));
    let (alone, with_copies) = (figure(row.kernel_ms), figure(row.with_copies_ms));
    vec![
        row.name.clone(),
        cpu,
        alone,
        times(row.speed_up),
        with_copies,
        times(row.speed_up_with_copies),
        figure(row.gb_per_s),
        share,
    ]
}

pub fn run(args: Args, place: &Place) -> Passed {
    match json_error(args.json, measure(&args, place))? {
        Err(report) if args.json => json(&report).map(|()| false),
        Err(report) => {
            print(terminal::render(&report, Screen::of(std::io::stdout())));
            say(format!("\n  {}", text!("bench-only-right-code")));
            Ok(false)
        }
        Ok(timed) if args.json => json(&timed).map(|()| true),
        Ok(timed) => {
            say(format_args!("{}\n", words::printable(&timed.heading)));
            let header = [
                String::new(),
                text!("bench-column-cpu"),
                text!("bench-column-kernel"),
                text!("bench-column-speed-up"),
                text!("bench-column-with-copies"),
                text!("bench-column-speed-up"),
                text!("bench-column-rate"),
                text!("bench-column-share"),
            ];
            say(table(&header, 1, timed.rows.iter().map(cells)));
            say(text!("bench-method", cores = timed.cpu_threads, rate = timed.copy_gb_per_s));
            timed.saved.say(&timed.notes);
            Ok(true)
        }
    }
}
