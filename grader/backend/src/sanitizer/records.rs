//! compute-sanitizer's XML, and the finding that each of its records stands for.

use crate::{build::messages, setup};
use anyhow::Result;
use grader_model::{
    Finding, Located, MachineFault, Place, Tool,
    finding::SanitizerError,
    protocol::{Action, Thread},
};
use grader_sys::{files, pattern};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Output {
    record: Vec<Record>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Record {
    kind: String,
    who: Option<Who>,
    what: What,
    #[serde(rename = "where")]
    place: Option<Frame>,
    #[serde(rename = "deviceStack")]
    stack: Stack,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Who {
    #[serde(rename = "threadIdx")]
    thread: Index,
    #[serde(rename = "blockIdx")]
    block: Index,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Index {
    x: u32,
    y: u32,
    z: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct What {
    text: String,
    space: String,
    size: String,
    direction: String,
    error: String,
    exception: String,
    api: String,
    source: Option<Side>,
    destination: Vec<Side>,
}

/// One of a race's two accesses.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Side {
    direction: String,
    #[serde(rename = "where")]
    place: Frame,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stack {
    frame: Vec<Frame>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Frame {
    path: Option<String>,
    line: Option<u32>,
}

pub fn parse(xml: &str) -> Result<Vec<Record>> {
    Ok(quick_xml::de::from_str::<Output>(xml)?.record)
}

impl Record {
    pub fn finding(&self, tool: Tool) -> Option<Located> {
        let located = if self.kind == "Analysis" {
            let (first, second) = (self.what.source.as_ref()?, self.what.destination.first()?);
            let race = SanitizerError::Race { first: action(&first.direction), second: action(&second.direction) };
            Located { other: second.place.place(), ..Finding::Sanitizer(race).at(first.place.place()) }
        } else {
            let place = self.place.iter().chain(&self.stack.frame).find_map(Frame::place);
            Located { thread: self.who.as_ref().map(Who::thread), ..Finding::Sanitizer(self.error()?).at(place) }
        };
        Some(Located { sanitizer: Some(tool), ..located })
    }

    pub fn setup_fault(&self) -> Option<MachineFault> {
        let error = Some(&self.what.error).filter(|error| !error.is_empty())?;
        Some(MachineFault::GpuFails { setup: setup::recognise(error)?, error: error.clone() })
    }

    fn error(&self) -> Option<SanitizerError> {
        let What { error, exception, api, .. } = &self.what;
        let text = self.what.text.trim().trim_end_matches('.').to_owned();
        let (action, size) = (action(&self.what.direction), self.what.size.parse().unwrap_or(0));
        let space = self.what.space.trim_matches('_').to_owned();
        Some(match self.kind.as_str() {
            // The tool speaks of itself.
            "Sanitizer" => return None,
            "Api" if api.is_empty() => return None,
            "Api" => SanitizerError::FailedCall { call: api.clone(), text },
            "Synccheck" => SanitizerError::Divergence { text },
            // Downloading unwritten memory is no kernel's fault, and the output shows what was left out.
            "Initcheck" if self.who.is_none() => return None,
            "Initcheck" => SanitizerError::UninitializedRead,
            _ if error.contains("misaligned") => SanitizerError::Misaligned { action, size, space },
            _ if !error.is_empty() => SanitizerError::OutOfBounds { action, size, space },
            _ if exception.contains("assert") => SanitizerError::Assert,
            "Precise" | "Imprecise" => {
                SanitizerError::Exception { text: format!("{text} {exception}").trim_end().into() }
            }
            _ => return None,
        })
    }
}

fn action(direction: &str) -> Action {
    if direction.eq_ignore_ascii_case("read") { Action::Read } else { Action::Write }
}

impl Who {
    /// A record does not give the launch's dimensions, so these are the smallest that hold the thread.
    fn thread(&self) -> Thread {
        let [block, thread] = [&self.block, &self.thread].map(|index| [index.x, index.y, index.z]);
        let [grid_dim, block_dim] = [block, thread].map(|index| index.map(|part| part.saturating_add(1)));
        Thread { block, thread, grid_dim, block_dim }
    }
}

impl Frame {
    /// The file is named from the current folder, as the CPU device names it.
    fn place(&self) -> Option<Place> {
        let path = unescaped(self.path.as_deref().filter(|path| !messages::is_foreign(path))?);
        Some(Place { file: files::shown(messages::plain_path(&path).as_ref()), line: self.line? })
    }
}

/// The tools write each byte of an accented letter in octal, as in `caf/303/251`.
fn unescaped(path: &str) -> String {
    let letter = |parts: &regex_lite::Captures| {
        let bytes = parts[0].split('/').filter_map(|digits| u8::from_str_radix(digits, 8).ok());
        String::from_utf8(bytes.collect()).unwrap_or(parts[0].into())
    };
    pattern("(/[23][0-7][0-7]){2,}").replace_all(path, letter).into()
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_a_tool_cannot_check_is_no_finding() {
        let xml = "<ComputeSanitizerOutput><record><kind>Sanitizer</kind><level>Warning</level><what>
            <error>CUDA Dynamic Parallelism is not supported by the selected tool</error>
            </what></record></ComputeSanitizerOutput>";
        assert_eq!(super::parse(xml).unwrap()[0].finding(super::Tool::Racecheck), None);
        let log = "========= Warning: CUDA Dynamic Parallelism is not supported by the selected tool\n\
            ========= ERROR SUMMARY: 1 error";
        assert!(matches!(crate::sanitizer::skip(log, Ok(true), true), Some(grader_model::Skip::Complaint { .. })));
    }

    #[test]
    fn accents_in_paths_are_restored_and_numbered_folders_are_not_touched() {
        assert_eq!(super::unescaped("/a/mon /303/251t/303/251/k.cu"), "/a/mon été/k.cu");
        assert_eq!(super::unescaped("/200/201/k.cu"), "/200/201/k.cu");
    }
}
