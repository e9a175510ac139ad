//! A mistake that nobody seeded, as far as a hint may tell of it. The edit that mends it is no part of this.

use crate::Place;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mistake {
    pub place: Place,
    pub idea: Idea,
    pub part: Part,
    pub support: Support,
    /// Whether a statement is missing at the place, so that the line there is not itself at fault.
    pub is_gap: bool,
}

/// Why the place is believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Support {
    /// A change to this line alone made every case pass, soundly.
    Proof,
    /// A change to this line and one to another made every case pass.
    Pair,
    /// A change to this line left only the symptom of a seeded bug that is still there.
    Stage,
    /// A change to this line plainly mended a part of what is wrong.
    Improvement,
    /// The compiler stops at this line.
    Compiler,
}

/// The kind of a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Idea {
    Bound,
    Condition,
    Operator,
    Update,
    Constant,
    Axis,
    Builtin,
    Variable,
    MissingTerm,
    ExtraTerm,
    Rounding,
    Grouping,
    Order,
    Function,
    Barrier,
    Wait,
    Guard,
    Atomic,
    InitialValue,
    Type,
    Sharing,
    Copy,
    ExtraStatement,
    MissingUpdate,
    Placement,
    Flow,
    /// An earlier version of the line was better, and differs in more than one small way.
    Change,
    Syntax,
}

/// The part of the code that a line is in.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub function: Option<String>,
    pub purpose: Purpose,
    /// The first and the last line of a stretch that holds it.
    pub lines: [u32; 2],
}

/// What a piece of code is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Launch,
    Memory,
    Loop,
    Test,
    Index,
    Setting,
    #[default]
    Value,
}

impl Mistake {
    pub fn is_proved(&self) -> bool {
        self.support == Support::Proof
    }
}
