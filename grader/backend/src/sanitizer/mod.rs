//! Runs compute-sanitizer's four tools side by side.

mod records;

use crate::{Nvcc, machine::fault_of, setup};
use anyhow::Result;
use grader_model::{Located, MachineFault, Skip, Tool, ToolReport};
use grader_sys::{
    files::{self, Scratch},
    process,
};
use std::{
    ffi::{OsStr, OsString},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

pub const TOOLS: [Tool; 4] = [Tool::Memcheck, Tool::Racecheck, Tool::Initcheck, Tool::Synccheck];

pub struct Reported {
    pub tools: Vec<ToolReport>,
    /// A CUDA call's error that is known to come from the machine's set-up.
    pub setup_fault: Option<MachineFault>,
}

struct Installed {
    path: PathBuf,
    /// The word that asks for XML.
    xml: &'static str,
}

/// What a tool's XML reports.
pub fn findings(tool: Tool, xml: &str) -> Result<Vec<Located>> {
    Ok(records::parse(xml)?.iter().filter_map(|record| record.finding(tool)).collect())
}

/// Runs every tool. `launch` starts the program under the given words, and says whether it ran to its end.
pub fn run(nvcc: &Nvcc, launch: impl Fn(&[OsString]) -> Result<bool> + Sync) -> Result<Reported> {
    let Some(path) = nvcc.sibling("compute-sanitizer") else {
        let missing = |tool| ToolReport { tool, findings: Vec::new(), skip: Some(Skip::NotInstalled) };
        return Ok(Reported { tools: TOOLS.map(missing).into(), setup_fault: None });
    };
    let (installed, launch) = (&Installed::at(path)?, &launch);
    let results = thread::scope(|scope| {
        let running = TOOLS.map(|tool| scope.spawn(move || installed.run(tool, launch)));
        running.into_iter().map(process::joined).collect::<Result<Vec<_>>>()
    })?;
    let (tools, faults): (_, Vec<_>) = results.into_iter().unzip();
    Ok(Reported { tools, setup_fault: faults.into_iter().flatten().next() })
}

impl Installed {
    /// Up to CUDA 12.2 `--xml` needs a value, and from 12.4 on it refuses one. The tool's help says which it is.
    fn at(path: PathBuf) -> Result<Self> {
        let help = process::tool(Command::new(&path).arg("--help"))?.printed();
        Ok(Self { path, xml: if help.contains("--xml arg") { "--xml=yes" } else { "--xml" } })
    }

    fn run(
        &self,
        tool: Tool,
        launch: impl Fn(&[OsString]) -> Result<bool>,
    ) -> Result<(ToolReport, Option<MachineFault>)> {
        let scratch = Scratch::new()?;
        let (xml, log) = (scratch.join("xml"), scratch.join("log"));
        let mut words =
            vec![self.path.clone().into(), "--save".into(), escaped(&xml), "--log-file".into(), escaped(&log)];
        let name = tool.to_string();
        words.extend(
            ["--tool", &name, self.xml, "--show-backtrace", "device", "--print-limit", "200"].map(OsString::from),
        );
        let ended = launch(&words);
        let records = files::read_text(&xml).and_then(|xml| records::parse(&xml));
        let skip = skip(&files::read_text(&log).unwrap_or_default(), ended, records.is_ok());
        let records = records.unwrap_or_default();
        let findings = records.iter().filter_map(|record| record.finding(tool)).collect();
        Ok((ToolReport { tool, findings, skip }, records.iter().find_map(records::Record::setup_fault)))
    }
}

/// In the name of a file that the tools write, `%` starts a placeholder.
fn escaped(path: &Path) -> OsString {
    let parts: Vec<_> = path.as_os_str().as_bytes().split(|&byte| byte == b'%').collect();
    OsStr::from_bytes(&parts.join(&b"%%"[..])).into()
}

/// Why a tool's silence proves nothing. The tools print `0 errors` even when the program never ran under them.
fn skip(log: &str, ended: Result<bool>, has_record: bool) -> Option<Skip> {
    // racecheck words its findings as errors too.
    let complaint = log.lines().filter(|line| !line.contains("Race reported")).find_map(|line| {
        let line = line.strip_prefix("========= ")?;
        let lack = line.strip_prefix("Warning: ").filter(|warning| warning.contains("not supported"));
        lack.or(line.strip_prefix("Error: ")).or(line.strip_prefix("Internal Sanitizer Error: "))
    });
    match (complaint, ended) {
        (Some(text), _) => {
            Some(Skip::Complaint { text: text.trim_end_matches('.').into(), setup: setup::recognise(log) })
        }
        (None, Err(error)) => Some(Skip::CouldNotRun { fault: fault_of(error) }),
        (None, Ok(false)) => Some(Skip::Unfinished),
        (None, Ok(true)) if !has_record => Some(Skip::NoRecord),
        (None, Ok(true)) => (!log.contains(" SUMMARY: ")).then_some(Skip::NoSummary),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    /// It parses `--xml` as the real tool does whose help has this line, and writes an empty record.
    fn stand_in(help: &str, accepted: &str) -> String {
        format!(
            "#!/bin/sh
            [ \"$1\" = --help ] && echo '  {help}' && exit
            [ \"$7\" = {accepted} ] || exit 255
            echo '<ComputeSanitizerOutput/>' >\"$2\"
            echo '========= ERROR SUMMARY: 0 errors' >\"$4\"
            "
        )
    }

    #[test]
    fn old_and_new_sanitizers_each_get_the_command_line_that_they_accept() {
        for (help, accepted) in [("--xml arg (=no)   Emit error", "--xml=yes"), ("--xml   Emit error", "--xml")] {
            let folder = Scratch::new().unwrap();
            let path = folder.join("compute-sanitizer");
            // Another process writes it, as a file that this one has had open may be busy when it is run.
            let script = stand_in(help, accepted);
            Command::new("sh").args(["-c", "printf %s \"$1\" >\"$0\""]).arg(&path).arg(script).status().unwrap();
            std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
            let nvcc = Nvcc { path: folder.join("nvcc"), version: String::new() };
            let launch = |words: &[OsString]| Ok(Command::new(&words[0]).args(&words[1..]).status()?.success());
            let skips: Vec<_> = run(&nvcc, launch).unwrap().tools.into_iter().map(|report| report.skip).collect();
            assert_eq!(skips, [None, None, None, None], "{accepted}");
        }
    }

    #[test]
    fn a_percent_sign_in_a_path_is_doubled() {
        assert_eq!(escaped(Path::new("/100%p/log")), "/100%%p/log");
    }
}
