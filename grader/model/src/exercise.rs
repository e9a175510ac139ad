//! What is to be judged, with all of its data in memory.

use crate::{
    Data, Element, Form, Shape, Tolerance,
    manifest::{Budget, HostRules, Needs, Stage, WorkRules},
    picture::{self, Channels},
    protocol::{Signature, Workload},
    sizes::Sizes,
};
use std::{collections::BTreeMap, sync::Arc};

/// A whole program is an exercise with one case and no reference.
#[derive(Clone)]
pub struct Exercise {
    pub goal: Goal,
    pub form: Form,
    pub sizes: Sizes,
    pub cases: Vec<Case>,
    /// In teaching order.
    pub stages: Vec<Stage>,
    /// The indices of the stages whose bugs are known to be mended, and which no symptom can therefore show.
    pub mended: Vec<usize>,
    pub kernels: Vec<Signature>,
    /// The seconds that one case may take.
    pub time_limit: f64,
    pub require_debug_info: bool,
    pub remarks_fail: bool,
}

/// What the command wants to know. The goals after the first two concern the first case alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// The verdict and the stage. With `every_case`, all cases run even when the stage is already known.
    Check { every_case: bool },
    /// The verdict and the stage, and whether the right outputs really come from the kernel.
    Grade,
    /// What the checkers find in a whole program, and with `counts` its memory traffic.
    Program { counts: bool },
    /// The output, which is compared with nothing.
    Output,
    /// The same from the checkers' device, provided that every checker is silent.
    CheckedOutput,
    /// The times of repeated runs, provided that the output is right.
    Timing,
}

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub inputs: Vec<Data>,
    pub parameters: BTreeMap<String, f64>,
    /// How a program exercise is started. Its `inputs` then hold just its first picture, if it has any.
    pub invocation: Invocation,
    /// The references, with the most telling first.
    pub expected: Vec<Expected>,
    /// Whether every checker runs on it. On the others, only addresses are checked.
    pub checked: bool,
    pub budget: Option<Budget>,
    pub host_rules: Option<HostRules>,
    pub work_rules: Option<WorkRules>,
    /// For a fresh case, which students have not seen: the index of the public case that it is modelled on.
    pub modelled_on: Option<usize>,
}

/// The name of a program's standard output among its outputs.
pub const STDOUT: &str = "stdout";

#[derive(Clone, Default)]
pub struct Invocation {
    pub arguments: Vec<String>,
    /// The files that the program finds in its folder, by their paths from there.
    pub files: BTreeMap<String, Arc<[u8]>>,
    /// The folders that it finds there, even if they are empty.
    pub folders: Vec<String>,
    /// The one of the files that is its standard input.
    pub stdin: Option<String>,
    /// The exit status that is right.
    pub status: i32,
    pub needs: Needs,
}

/// The reference for one output.
#[derive(Clone, Debug)]
pub struct Expected {
    /// It is empty for a host's lone output.
    pub name: String,
    pub data: Arc<Data>,
    pub tolerance: Tolerance,
    pub format: Format,
}

/// How what a run hands back is read.
#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    /// A host hands back the values themselves.
    Values,
    /// A picture's file.
    Picture,
    /// A file of little-endian values, after a header of `skip` bytes. They come in rows if there is a width.
    Raw {
        element: Element,
        width: Option<usize>,
        skip: usize,
    },
    Text {
        masks: Vec<String>,
        any_order: bool,
        extra_lines: bool,
    },
}

impl Format {
    /// There are no values in a file that is not of this format. Text stays as its bytes.
    pub fn read(&self, output: &Arc<Data>, channels: Channels) -> Option<Arc<Data>> {
        match *self {
            Self::Values | Self::Text { .. } => Some(output.clone()),
            Self::Picture => picture::decode_whole(&output.bytes, channels).ok().map(Arc::new),
            Self::Raw { element, width, skip } => {
                let bytes = output.bytes.get(skip..).filter(|rest| rest.len().is_multiple_of(element.size()))?;
                let count = bytes.len() / element.size();
                let width = width.filter(|&width| width > 0 && count.is_multiple_of(width)).unwrap_or(count);
                let shape = Shape { element, width, height: count.checked_div(width)?, channels: 1 };
                Some(Arc::new(Data { shape, bytes: bytes.into() }))
            }
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text { .. })
    }
}

impl Expected {
    /// Of a host's output.
    pub fn values(name: &str, data: impl Into<Arc<Data>>, tolerance: Tolerance) -> Self {
        Self { name: name.into(), data: data.into(), tolerance, format: Format::Values }
    }
}

impl Exercise {
    /// The stages that may still show, each with its index.
    pub fn open_stages(&self) -> impl Iterator<Item = (usize, &Stage)> {
        self.stages.iter().enumerate().filter(|(index, _)| !self.mended.contains(index))
    }

    /// An exercise with no stages and no known kernels.
    pub fn of_one_case(goal: Goal, case: Case, time_limit: f64) -> Self {
        Self {
            goal,
            form: Form::default(),
            sizes: Sizes::new(),
            cases: vec![case],
            stages: Vec::new(),
            mended: Vec::new(),
            kernels: Vec::new(),
            time_limit,
            require_debug_info: false,
            remarks_fail: false,
        }
    }
}

impl Case {
    /// All of its inputs and references, for a digest.
    pub fn contents(&self) -> impl Iterator<Item = &[u8]> {
        let data = self.inputs.iter().chain(self.expected.iter().map(|expected| &*expected.data));
        let Invocation { arguments, files, .. } = &self.invocation;
        let given = arguments.iter().map(String::as_bytes).chain(files.values().map(|file| &file[..]));
        data.map(|data| &data.bytes[..]).chain(given)
    }

    /// Whether a launch with these counts repeats so much work that no further case is worth running.
    pub fn is_hopeless(&self, counts: &Workload) -> bool {
        self.work_rules.is_some_and(|rules| rules.is_hopeless(counts))
    }

    /// Whether it is too small to tell one pattern of wrong output from another.
    pub fn is_tiny(&self) -> bool {
        let values = self.expected.first().filter(|first| !first.format.is_text()).map(|first| &*first.data);
        self.inputs.first().or(values).is_some_and(|data| crate::data::is_tiny(data.shape))
    }
}
