//! What the back ends observed. It is plain data with lines and names in place of addresses, so it can be judged
//! again on another machine.

use crate::{
    Data, Located, Note, Place, Refusal, Related, Request, SetupFault, Stop, Turn, Unsupported,
    protocol::{Call, Figures, Gap, Operation, Problem, Summary, Thread, Traffic, Workload},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub records: Vec<(Request, Observation)>,
}

impl Evidence {
    pub fn answer(&self, request: &Request) -> Option<&Observation> {
        self.records.iter().find(|(asked, _)| asked == request).map(|(_, observation)| observation)
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        let batches = self.records.iter().filter_map(|(_, observation)| match observation {
            Observation::Ran(results) => Some(results),
            _ => None,
        });
        batches.flat_map(|results| results.runs.iter().flatten())
    }

    /// Each run with its turn, in the order of [`Self::runs`].
    pub fn runs_mut(&mut self) -> impl Iterator<Item = (Turn, &mut Run)> {
        let batches = self.records.iter_mut().filter_map(|record| match record {
            (Request::Run(batch), Observation::Ran(results)) => Some(batch.turns.iter().zip(&mut results.runs)),
            _ => None,
        });
        batches.flatten().filter_map(|(&turn, run)| Some((turn, run.as_mut()?)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Observation {
    Built(Build),
    Ran(BatchResults),
    /// It is empty where the sanitizer may not run.
    Sanitized(Vec<ToolReport>),
    UnsetLocal(Option<UnsetLocal>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Build {
    pub target: Target,
    /// The compilers that ran, each with the flags that matter, as in `nvcc 13.0.88 -g -G`.
    pub compilers: Vec<String>,
    pub has_debug_info: bool,
    /// Nothing can run unless this is empty.
    pub refusals: Vec<Refusal>,
    /// Why the checkers cannot run this code.
    pub unsupported: Option<Unsupported>,
    pub notes: Vec<Note>,
    /// Those that the source alone shows.
    #[serde(default)]
    pub remarks: Vec<Located>,
    /// Whether the source uses `threadIdx.y`.
    #[serde(default)]
    pub uses_second_axis: bool,
}

/// The device whose outputs count. Code outside the back ends asks what it can do, never which it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    kind: DeviceKind,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum DeviceKind {
    Cpu,
    Gpu,
}

impl Target {
    pub fn cpu(name: impl Into<String>) -> Self {
        Self { kind: DeviceKind::Cpu, name: name.into() }
    }

    pub fn gpu(name: impl Into<String>) -> Self {
        Self { kind: DeviceKind::Gpu, name: name.into() }
    }

    /// Whether the checkers watch the very runs whose outputs count. If not, they run on a second device.
    pub fn runs_checkers(&self) -> bool {
        self.kind == DeviceKind::Cpu
    }

    /// Whether the same code and input always give the same run.
    pub fn is_deterministic(&self) -> bool {
        self.kind == DeviceKind::Cpu
    }

    /// Whether kernels run at a GPU's speed, so that their times mean something.
    pub fn has_real_speed(&self) -> bool {
        self.kind == DeviceKind::Gpu
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BatchResults {
    /// One for each turn. A failed run ends its process, which leaves the later turns of that process without one.
    pub runs: Vec<Option<Run>>,
    /// The start of what the student's code printed.
    pub printed: String,
}

/// One run of a case, or of a whole program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    /// A host's lone output.
    pub output: Option<Arc<Data>>,
    /// A host's named outputs. For a program exercise, the bytes of its standard output and of each file it wrote.
    pub named: BTreeMap<String, Arc<Data>>,
    /// Why it did not end normally.
    pub stop: Option<Stop>,
    pub faults: Vec<Fault>,
    /// The end-of-run record. Without it, the checkers' silence proves nothing.
    pub summary: Option<Summary>,
    /// What the checkers could not cover.
    pub gaps: Vec<Gap>,
    pub seconds: f64,
    pub traffic: Vec<TrafficLine>,
    /// The host's calls, each with its line in the student's files.
    pub calls: Vec<(Call, Option<Place>)>,
    /// Whether it read a file, the environment, a clock or anything else that is not part of its case.
    pub read_surroundings: bool,
    pub streams: Option<Streams>,
    /// That of its busiest launch, if it ran under every checker.
    pub work: Option<Box<Work>>,
}

/// How a launch's work is shared, with the lines of the first stores that repeat another thread's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Work {
    pub counts: Workload,
    pub repeated_at: Option<Place>,
    pub shared_repeated_at: Option<Place>,
}

impl Run {
    /// Each output with its name, which is empty for a lone one.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, &Arc<Data>)> {
        let lone = self.output.iter().map(|data| ("", data));
        lone.chain(self.named.iter().map(|(name, data)| (name.as_str(), data)))
    }

    pub fn outputs_mut(&mut self) -> impl Iterator<Item = (&str, &mut Arc<Data>)> {
        let lone = self.output.iter_mut().map(|data| ("", data));
        lone.chain(self.named.iter_mut().map(|(name, data)| (name.as_str(), data)))
    }

    pub fn output_named(&self, name: &str) -> Option<&Arc<Data>> {
        if name.is_empty() { self.output.as_ref() } else { self.named.get(name) }
    }

    pub fn has_output(&self) -> bool {
        self.outputs().next().is_some()
    }
}

/// What a whole program printed, and its exit status.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Streams {
    pub stdout: String,
    pub stderr: String,
    pub exit_status: Option<i32>,
}

/// A problem that a checker caught, with what the debug information says about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub problem: Problem,
    /// How many launches came before, if that is known.
    pub launch: Option<u32>,
    /// The host has none.
    pub thread: Option<Thread>,
    pub place: Option<Place>,
    /// The other side of a race or of a divergence.
    pub other: Option<Place>,
    /// The pointer or array that was used.
    pub variable: Option<Declared>,
    /// For a missing kernel, the kernels that the file does have.
    pub kernels: Vec<KernelSymbol>,
    #[serde(default)]
    pub related: Vec<Related>,
    #[serde(default)]
    pub figures: Figures,
    /// The thread is a library's, and the place is that of the host's call.
    #[serde(default)]
    pub is_in_library: bool,
}

/// A pointer or an array as its source declares it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Declared {
    pub name: String,
    /// The bytes that one index steps over.
    pub element: usize,
    /// An array's extents, with 0 for one that is not declared. A pointer has a single 0.
    pub extents: Vec<usize>,
    #[serde(default)]
    pub kind: ElementKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum ElementKind {
    Number,
    Pointer,
    /// A struct, a vector, or a type that is not known.
    #[default]
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KernelSymbol {
    pub symbol: String,
    /// The name in the source, before C++ mangled it.
    pub name: String,
    pub place: Option<Place>,
}

/// All the memory traffic of one kind on one line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrafficLine {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub operation: Operation,
    #[serde(flatten)]
    pub traffic: Traffic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnsetLocal {
    pub name: String,
    pub place: Place,
    /// Whether the compiler can start locals as zeros, which shows whether the variable matters.
    pub can_be_zeroed: bool,
}

/// The checkers that a report can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tool {
    CpuDevice,
    Memcheck,
    Racecheck,
    Initcheck,
    Synccheck,
}

impl std::fmt::Display for Tool {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

/// What one of compute-sanitizer's tools reported.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolReport {
    pub tool: Tool,
    /// These have no case yet.
    pub findings: Vec<Located>,
    /// Why this tool's silence proves nothing.
    pub skip: Option<Skip>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skip {
    NotInstalled,
    Complaint { text: String, setup: Option<SetupFault> },
    CouldNotRun { fault: crate::MachineFault },
    Unfinished,
    NoRecord,
    NoSummary,
}
