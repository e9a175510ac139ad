//! compute-sanitizer's four tools, side by side, and their XML.

use crate::{
    build::Nvcc,
    files::{self, Scratch},
    process,
};
use anyhow::Result;
use serde::Deserialize;
use std::{ffi::OsString, path::Path, thread};

pub const TOOLS: [&str; 4] = ["memcheck", "racecheck", "initcheck", "synccheck"];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Output {
    record: Vec<Record>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Record {
    pub kind: String,
    pub level: String,
    pub who: Option<Who>,
    pub what: What,
    #[serde(rename = "where")]
    pub place: Option<Frame>,
    #[serde(rename = "deviceStack")]
    pub stack: Stack,
}

impl Record {
    /// Whether it tells of a CUDA call's error, and not of a kernel.
    pub fn is_of_a_call(&self) -> bool {
        self.kind == "Api"
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Who {
    #[serde(rename = "threadIdx")]
    pub thread: Index,
    #[serde(rename = "blockIdx")]
    pub block: Index,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Index {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct What {
    pub text: String,
    pub space: String,
    pub size: String,
    pub direction: String,
    pub error: String,
    pub exception: String,
    pub api: String,
    pub source: Option<Side>,
    pub destination: Vec<Side>,
}

/// One of a race's two accesses.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Side {
    pub direction: String,
    #[serde(rename = "where")]
    pub place: Frame,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Stack {
    pub frame: Vec<Frame>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub path: Option<String>,
    pub line: Option<u32>,
}

pub struct Verdict {
    pub tool: &'static str,
    pub records: Vec<Record>,
    /// Why this tool's silence proves nothing.
    pub incomplete: Option<String>,
}

pub fn parse(xml: &str) -> Result<Vec<Record>> {
    Ok(quick_xml::de::from_str::<Output>(xml)?.record)
}

/// Runs every tool. `launch` starts the program under the given words, and says whether it ran to its end.
pub fn run(nvcc: &Nvcc, launch: impl Fn(&[OsString]) -> Result<bool> + Sync) -> Result<Vec<Verdict>> {
    let Some(sanitizer) = nvcc.sibling("compute-sanitizer") else {
        let missing =
            |tool| Verdict { tool, records: Vec::new(), incomplete: Some("compute-sanitizer is not installed".into()) };
        return Ok(TOOLS.map(missing).into());
    };
    let (sanitizer, launch) = (&sanitizer, &launch);
    thread::scope(|scope| {
        TOOLS.map(|tool| scope.spawn(move || one(sanitizer, tool, launch))).into_iter().map(process::joined).collect()
    })
}

fn one(sanitizer: &Path, tool: &'static str, launch: impl Fn(&[OsString]) -> Result<bool>) -> Result<Verdict> {
    let scratch = Scratch::new()?;
    let (xml, log) = (scratch.join("xml"), scratch.join("log"));
    let mut words =
        vec![sanitizer.into(), "--save".into(), xml.clone().into(), "--log-file".into(), log.clone().into()];
    words.extend(["--tool", tool, "--xml", "--show-backtrace", "device", "--print-limit", "200"].map(OsString::from));
    let ended = launch(&words);
    let log = files::read_text(&log).unwrap_or_default();
    let records = files::read_text(&xml).and_then(|xml| parse(&xml));
    // racecheck words its findings as errors too.
    let complaint = log.lines().filter(|line| !line.contains("Race reported")).find_map(|line| {
        line.strip_prefix("========= Error: ").or(line.strip_prefix("========= Internal Sanitizer Error: "))
    });
    // The tools print `0 errors` even when the program never ran under them.
    let incomplete = match (complaint, ended, &records) {
        (Some(complaint), ..) => Some(
            complaint.trim_end_matches('.').to_owned()
                + &crate::setup::explain(&log).map(|remedy| format!("; {remedy}")).unwrap_or_default(),
        ),
        (_, Err(cause), _) => Some(cause.to_string()),
        (_, Ok(false), _) => Some("the program did not run to its end under it".into()),
        (.., Err(_)) => Some("it left no readable record".into()),
        _ => (!log.contains(" SUMMARY: ")).then(|| "it left no summary".into()),
    };
    Ok(Verdict { tool, records: records.unwrap_or_default(), incomplete })
}
