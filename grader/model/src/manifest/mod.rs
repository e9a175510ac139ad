//! The shape of `exercise.toml`.

mod budget;
mod input;
mod program;
mod rule;

pub use budget::{Budget, HostRules, WorkRules};
pub use input::{Content, Generator, Input};
pub use program::{Needs, OutputEntry, ProgramEntry};
pub use rule::{Condition, Rule};
pub use serde_spanned::Spanned;

use crate::{ByLanguage, Tolerance, protocol::Signature, sizes::Sizes};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FILE: &str = "exercise.toml";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    /// A few words for the head of a report.
    pub title: ByLanguage<String>,
    /// The files that the student edits.
    #[schemars(with = "Vec<String>")]
    pub editable: Vec<Spanned<String>>,
    /// Whether a kernel built without `-G` fails.
    #[serde(default)]
    pub require_debug_info: bool,
    /// Whether remarks, such as memory that is never freed, fail the exercise as findings do.
    #[serde(default)]
    pub remarks_fail: bool,
    /// How `grader grade` gives points for the stages, in place of what the course says.
    pub credit: Option<Credit>,
    /// Seconds that one case may take.
    #[serde(default = "default_time_limit")]
    pub time_limit: f64,
    /// How far outputs may be from the references. Exact unless given.
    #[serde(default)]
    pub tolerance: Tolerance,
    #[serde(default, rename = "kernel")]
    #[schemars(with = "Vec<KernelSchema>")]
    pub kernels: Vec<Signature>,
    #[serde(default, rename = "parameter")]
    pub parameters: Vec<Parameter>,
    /// Formulas for numbers that the host reads like parameters, such as `blocks = "ceil(width(0) / 256)"`.
    #[serde(default)]
    pub sizes: Sizes,
    pub program: Option<ProgramEntry>,
    #[serde(default, rename = "output")]
    pub outputs: Vec<OutputEntry>,
    /// Simplest first: a pattern is named on the first case that is large enough to show it.
    #[serde(rename = "case")]
    pub cases: Vec<CaseEntry>,
    /// In teaching order.
    #[serde(default, rename = "stage")]
    pub stages: Vec<Stage>,
    /// Unless there are any, `grader bench` times the largest case.
    #[serde(default, rename = "bench")]
    pub benches: Vec<Bench>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Credit {
    /// A stage earns its points when its bug is shown to be gone, whatever else is wrong.
    #[default]
    PerBug,
    /// The stages before the one whose symptom shows earn their points.
    InOrder,
}

impl Manifest {
    /// The settings of the output that has this name.
    pub fn output(&self, name: &str) -> OutputEntry {
        self.outputs.iter().find(|output| output.is_for(name)).cloned().unwrap_or_default()
    }

    pub fn tolerance_of(&self, output: &str, case: Option<&CaseEntry>) -> Tolerance {
        self.output(output).tolerance.or(case.and_then(|case| case.tolerance)).unwrap_or(self.tolerance)
    }
}

/// What a launch does not carry: the kinds of a kernel's parameters, and which it may only read.
// `Signature` belongs to the crate that hosts link, which stays small, so its schema is spelt out here.
#[derive(JsonSchema)]
#[schemars(rename = "Kernel", deny_unknown_fields)]
pub struct KernelSchema {
    pub name: String,
    pub parameters: Vec<KernelParameterSchema>,
}

#[derive(JsonSchema)]
#[schemars(rename = "KernelParameter", deny_unknown_fields)]
pub struct KernelParameterSchema {
    pub name: String,
    #[schemars(extend("enum" = ["pointer", "integer", "float", "struct"]))]
    pub r#type: String,
    /// In bytes.
    pub size: usize,
    pub read_only: Option<bool>,
}

fn default_time_limit() -> f64 {
    10.0
}

/// A number that the host reads. On `grader run`'s command line it is `--NAME` if it has a default.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    pub default: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Whether it may have a fractional part.
    #[serde(default)]
    pub float: bool,
}

impl Parameter {
    /// The lowest and the highest value that it takes.
    pub fn bounds(&self) -> (f64, f64) {
        let widest = if self.float { f64::MAX } else { i32::MAX.into() };
        (self.min.unwrap_or(-widest), self.max.unwrap_or(widest))
    }

    pub fn accepts(&self, value: f64) -> bool {
        let (min, max) = self.bounds();
        (min..=max).contains(&value) && (self.float || value.fract() == 0.0)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[serde(rename = "Case", expecting = "struct Case")]
pub struct CaseEntry {
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    #[serde(default)]
    #[schemars(with = "Vec<Input>")]
    pub inputs: Vec<Spanned<Input>>,
    #[serde(default)]
    pub parameters: BTreeMap<String, f64>,
    /// A program's arguments. One that names a file or a folder of the exercise is an input.
    #[serde(default)]
    pub arguments: Vec<String>,
    /// The file of the exercise that is a program's standard input, which is empty otherwise.
    pub stdin: Option<String>,
    /// More files and folders of the exercise that a program finds in its folder.
    #[serde(default)]
    pub files: Vec<String>,
    /// The exit status that a program must have.
    #[serde(default)]
    pub status: u8,
    #[serde(default)]
    pub needs: Needs,
    /// A shell command that replaces a program's input files with fresh ones for grading, from the number `$SEED`.
    pub generator: Option<String>,
    /// Whether every checker runs on it. Unless given, they do on small generated inputs and on a program's cases.
    pub checked: Option<bool>,
    /// Replaces the exercise's tolerance.
    pub tolerance: Option<Tolerance>,
    /// Judged once every case is right.
    pub budget: Option<Budget>,
    /// Judged once every case is right.
    pub host: Option<HostRules>,
    /// Judged once every case is right. The case must be checked.
    pub work: Option<WorkRules>,
}

/// What `grader bench` times. It needs no stored reference.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bench {
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    #[schemars(with = "Vec<Input>")]
    pub inputs: Vec<Spanned<Input>>,
    #[serde(default)]
    pub parameters: BTreeMap<String, f64>,
    /// How many times the inputs and the output cross the device's memory at least, for the bandwidth.
    #[serde(default = "one")]
    pub passes: f64,
    /// Whether it is too much for the CPU device.
    #[serde(default)]
    pub gpu_only: bool,
}

impl CaseEntry {
    const MOST_VALUES_CHECKED: usize = 1 << 17;

    pub fn name(&self) -> &str {
        self.name.get_ref()
    }

    pub fn is_checked(&self) -> bool {
        let small = |input: &Spanned<Input>| {
            input.get_ref().shape().is_some_and(|shape| shape.values() <= Self::MOST_VALUES_CHECKED)
        };
        self.checked.unwrap_or_else(|| self.inputs.iter().all(small))
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    #[schemars(with = "String")]
    pub id: Spanned<String>,
    #[serde(default = "one")]
    pub points: f64,
    /// From a nudge to nearly the answer.
    pub hints: ByLanguage<Vec<String>>,
    /// The symptom that shows this stage's bug.
    #[schemars(with = "Option<Rule>")]
    pub when: Option<Spanned<Rule>>,
    /// Other symptoms of it, such as those that it has together with a later stage's bug.
    #[serde(default)]
    #[schemars(with = "Vec<Rule>")]
    pub or_when: Vec<Spanned<Rule>>,
}

fn one() -> f64 {
    1.0
}

impl Stage {
    pub fn id(&self) -> &str {
        self.id.get_ref()
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.when.iter().chain(&self.or_when).map(Spanned::get_ref)
    }
}
