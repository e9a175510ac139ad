//! `grader bench`.

use super::{Passed, Place, json, json_error, print, say};
use crate::{
    check::{self, Device},
    diagnose::{Finding, Kind, builds},
    files,
    lab::{Lab, REFERENCE},
    measure::{
        Driver, NOT_A_GPU,
        bench::{self, Bench, Row},
    },
    report::{
        DeviceReport, Report, Verdict, plot, table,
        terminal::{self, Screen},
    },
    words::{self, figure, percent},
};
use anyhow::Result;
use serde::Serialize;
use serde_json::Value;
use std::{
    io::{IsTerminal, Write, stderr},
    path::{Path, PathBuf},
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
pub struct Files {
    csv: PathBuf,
    plot: PathBuf,
}

impl Files {
    /// The CSV file has the device's name, and then these fields of each row. A table among them gives a column for each key.
    pub fn write(
        out: Option<&Path>,
        place: &Place,
        name: &str,
        device: &DeviceReport,
        (rows, fields): (&[impl Serialize], &str),
        plot: String,
    ) -> Result<Self> {
        let usual = || place.lab.clone().or_else(Lab::nearest).unwrap_or_default().join(".grader/measured");
        let [csv, svg] =
            ["csv", "svg"].map(|extension| out.map_or_else(usual, Path::to_owned).join(format!("{name}.{extension}")));
        let mut sheet = csv::Writer::from_writer(Vec::new());
        for (index, row) in rows.iter().enumerate() {
            let mut cells = vec![("device".to_owned(), Value::from(device.name.as_str()))];
            let mut row = serde_json::to_value(row)?;
            for (key, value) in fields.split_whitespace().map(|key| (key.to_owned(), row[key].take())) {
                cells.extend(if let Value::Object(inner) = value {
                    inner.into_iter().collect()
                } else {
                    vec![(key, value)]
                });
            }
            if index == 0 {
                sheet.write_record(cells.iter().map(|(key, _)| key))?;
            }
            let text = |value: &Value| {
                if value.is_number() { value.to_string() } else { value.as_str().unwrap_or_default().into() }
            };
            sheet.write_record(cells.iter().map(|(_, value)| text(value)))?;
        }
        files::write(&csv, sheet.into_inner()?)?;
        files::write(&svg, plot)?;
        Ok(Self { csv, plot: svg })
    }

    pub fn say(&self, notes: &[String]) {
        say(format_args!("The figures: {}\nThe plot: {}", files::shown(&self.csv), files::shown(&self.plot)));
        notes.iter().for_each(|note| say(format_args!("Note: {note}.")));
    }
}

#[derive(Serialize)]
struct Timed {
    format: u32,
    verdict: Verdict,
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
    let (sources, machine) =
        (if args.solution { exercise.solution() } else { exercise.sources() }?, place.machine(&lab)?);
    let checked = check::check(&machine, &exercise, &sources)?;
    // Slow work is just what a student wants to time.
    if checked.findings.iter().any(|finding| !finding.is_measured() && finding.kind != Kind::NoDebugInfo) {
        return Ok(Err(checked));
    }
    let mut report = Report { stages: Vec::new(), ..Report::new(Some(&exercise), machine.describe()) };
    let fail = |report: Report, finding: Finding| {
        Ok(Err(Report { verdict: Verdict::Fail, findings: vec![finding], ..report }))
    };
    let bench = match Bench::build(&machine, &exercise, &sources)? {
        Ok(bench) => bench,
        Err(refusal) => return fail(report, builds::refused(refusal)),
    };
    report.built_with = Some(bench.built_with.clone());
    let driver = Driver::find(|| lab.cache(), if machine.gpu.is_some() { Device::Gpu } else { Device::Cpu })?;
    let (copy_gb_per_s, mut notes, mut rows) = (driver.copy_rate()?, driver.notes, Vec::new());
    let (left_out, settings): (Vec<_>, Vec<_>) =
        bench::settings(&exercise)?.into_iter().partition(|setting| setting.gpu_only && machine.gpu.is_none());
    anyhow::ensure!(
        !settings.is_empty(),
        "every bench of {} is too large for the CPU device; run this on a GPU",
        exercise.name
    );
    for (setting, number) in settings.iter().zip(1..) {
        progress(&format!("Timing {}, {number} of {}", setting.name, settings.len()));
        let timed = bench.time(setting, copy_gb_per_s);
        progress("");
        match timed? {
            Ok(row) => rows.push(row),
            Err(finding) => return fail(report, finding),
        }
    }
    let left_out: Vec<_> = left_out.iter().map(|setting| setting.name).collect();
    notes.extend((!left_out.is_empty()).then(|| format!("only a GPU runs {}", words::list(&left_out))));
    notes.extend(machine.notes.iter().filter(|note| *note != check::WITHOUT_NVCC).cloned());
    notes.extend(sources.get(REFERENCE).is_none().then(|| format!("there is no {REFERENCE}, and so no speed-up")));
    notes.extend(
        (checked.verdict == Verdict::Fail)
            .then(|| format!("the output is right, but `grader check {}` does not pass yet", exercise.name)),
    );

    let cpu_threads = std::thread::available_parallelism()?.get();
    let series = |name: &str, ms: fn(&Row) -> Option<f64>| {
        Some(plot::Series { name: name.into(), values: rows.iter().map(ms).collect::<Option<_>>()? })
    };
    let series = [
        series(&format!("{REFERENCE} on {}", words::count(cpu_threads, "core")), |row| row.cpu_ms),
        series("kernel with its copies", |row| Some(row.with_copies_ms)),
        series("kernel alone", |row| Some(row.kernel_ms)),
    ];
    let (names, caveat) = (
        rows.iter().map(|row| row.name.as_str()).collect::<Vec<_>>(),
        machine.gpu.is_none().then(|| words::sentence(NOT_A_GPU)),
    );
    let plot = plot::times(
        &words::printable(&report.heading()),
        caveat.as_deref(),
        &names,
        &series.into_iter().flatten().collect::<Vec<_>>(),
    )?;
    let saved = Files::write(args.out.as_deref(), place, &exercise.name, &driver.device, (&rows, COLUMNS), plot)?;
    let (heading, Report { format, exercise, built_with, .. }) = (report.heading(), report);
    Ok(Ok(Timed {
        format,
        verdict: Verdict::Pass,
        exercise,
        device: driver.device,
        built_with,
        cpu_threads,
        copy_gb_per_s,
        rows,
        saved,
        notes,
        heading,
    }))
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
            say("\n  Only right code is timed.");
            Ok(false)
        }
        Ok(timed) if args.json => json(&timed).map(|()| true),
        Ok(timed) => {
            say(format_args!("{}\n", words::printable(&timed.heading)));
            let header = ["", "CPU ms", "kernel ms", "speed-up", "with copies ms", "speed-up", "GB/s", "of a copy"];
            say(table(&header, 1, timed.rows.iter().map(cells)));
            let (cores, rate) = (words::count(timed.cpu_threads, "core"), figure(timed.copy_gb_per_s));
            say(format_args!(
                "Medians, after a warm-up. CPU is {REFERENCE} on {cores}. A copy on the device moves {rate} GB/s."
            ));
            timed.saved.say(&timed.notes);
            Ok(true)
        }
    }
}
