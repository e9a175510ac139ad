//! What is to be judged, with all of its data in memory.

use crate::{
    Data, Tolerance,
    manifest::{Budget, HostRules, Stage},
    protocol::Signature,
};
use std::{collections::BTreeMap, sync::Arc};

/// A whole program is an exercise with one case and no reference.
#[derive(Clone)]
pub struct Exercise {
    pub goal: Goal,
    pub cases: Vec<Case>,
    /// In teaching order.
    pub stages: Vec<Stage>,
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
    /// The times of repeated runs, provided that the output is right.
    Timing,
    /// The thread that writes this byte of the output.
    Writer { byte: usize },
}

#[derive(Clone, Default)]
pub struct Case {
    pub name: String,
    pub inputs: Vec<Data>,
    pub parameters: BTreeMap<String, f64>,
    /// The reference output.
    pub expected: Option<Arc<Data>>,
    pub tolerance: Tolerance,
    /// Whether every checker runs on it. On the others, only addresses are checked.
    pub checked: bool,
    pub budget: Option<Budget>,
    pub host_rules: Option<HostRules>,
    /// For a fresh case, which students have not seen: the index of the public case that it is modelled on.
    pub modelled_on: Option<usize>,
}

impl Exercise {
    /// An exercise with no stages and no known kernels.
    pub fn of_one_case(goal: Goal, case: Case, time_limit: f64) -> Self {
        Self {
            goal,
            cases: vec![case],
            stages: Vec::new(),
            kernels: Vec::new(),
            time_limit,
            require_debug_info: false,
            remarks_fail: false,
        }
    }
}

impl Case {
    /// Whether it is too small to tell one pattern of wrong output from another.
    pub fn is_tiny(&self) -> bool {
        self.inputs.first().or(self.expected.as_deref()).is_some_and(|data| crate::data::is_tiny(data.shape))
    }
}
