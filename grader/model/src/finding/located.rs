//! A finding together with where it was seen.

use super::{Cause, Finding, Kind, Source};
use crate::{
    MAKEFILE, Refusal, Tool,
    protocol::{Relation, Thread},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl std::fmt::Display for Place {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}

/// A line of the host that lies behind a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Related {
    pub role: Relation,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Located {
    pub finding: Finding,
    pub case: Option<String>,
    /// The name of the output that is wrong, where the case has several.
    #[serde(default)]
    pub output: Option<String>,
    pub file: Option<String>,
    pub line: Option<u32>,
    /// The other side of a race or of a divergence.
    pub other: Option<Place>,
    #[serde(default)]
    pub related: Vec<Related>,
    #[serde(default)]
    pub cause: Option<Cause>,
    pub thread: Option<Thread>,
    /// How many launches of its run came before, if that is known.
    pub launch: Option<u32>,
    /// The tool of compute-sanitizer that reported or confirmed it.
    pub sanitizer: Option<Tool>,
    /// Whether it is the symptom that chose the stage.
    pub shows_stage: bool,
    pub clues: Vec<Clue>,
}

impl From<Finding> for Located {
    fn from(finding: Finding) -> Self {
        let (file, line) = match &finding {
            Finding::CompileError(Refusal { file, line, .. }) => (file.clone(), *line),
            Finding::NoDebugInfo => (Some(MAKEFILE.into()), None),
            _ => (None, None),
        };
        Self {
            finding,
            case: None,
            output: None,
            file,
            line,
            other: None,
            related: Vec::new(),
            cause: None,
            thread: None,
            launch: None,
            sanitizer: None,
            shows_stage: false,
            clues: Vec::new(),
        }
    }
}

impl Finding {
    pub fn at(self, place: Option<Place>) -> Located {
        let (file, line) = place.map(|place| (place.file, place.line)).unzip();
        Located { file, line, ..self.into() }
    }
}

impl Located {
    pub fn kind(&self) -> Kind {
        self.finding.kind()
    }

    pub fn source(&self) -> Source {
        self.kind().source()
    }

    pub fn on_case(self, name: &str) -> Self {
        Self { case: Some(name.into()), ..self }
    }

    /// Blames this file, unless a file is blamed already.
    pub fn or_in(self, file: Option<&str>) -> Self {
        Self { file: self.file.or(file.map(String::from)), ..self }
    }

    pub fn place(&self) -> Option<Place> {
        Some(Place { file: self.file.clone()?, line: self.line? })
    }

    /// Its own place, and then the other side's.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.place().into_iter().chain(self.other.clone())
    }

    pub fn related_place(&self, role: Relation) -> Option<&Place> {
        self.related.iter().find(|related| related.role == role).map(|related| &related.place)
    }

    /// How near to each other the two threads of a race are.
    pub fn racers(&self) -> Option<Racers> {
        let (&Finding::Race { earlier: Some(other), .. }, Some(one)) = (&self.finding, self.thread) else {
            return None;
        };
        let warp = |at: Thread| (at.thread[0] + at.block_dim[0] * (at.thread[1] + at.block_dim[1] * at.thread[2])) / 32;
        Some(match () {
            () if one.block != other.block => Racers::Blocks,
            () if warp(one) != warp(other) => Racers::Warps,
            () => Racers::Lanes,
        })
    }

    pub fn shares_a_line(&self, other: &Self) -> bool {
        self.places().any(|mine| other.places().any(|theirs| theirs == mine))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Racers {
    /// They are in one warp.
    Lanes,
    /// They are in two warps of one block.
    Warps,
    Blocks,
}

/// A true statement that separates the failing cases exactly from the passing ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Clue {
    /// The failing cases are those whose width compares in this way with their height.
    Proportions {
        fails_when: Proportions,
        is_picture: bool,
    },
    Above {
        quantity: Quantity,
        bound: f64,
    },
    Below {
        quantity: Quantity,
        bound: f64,
    },
    RightOnlyAt {
        quantity: Quantity,
        value: f64,
    },
    WrongOnlyAt {
        quantity: Quantity,
        value: f64,
    },
    Even {
        quantity: Quantity,
    },
    Multiple {
        quantity: Quantity,
        step: usize,
    },
    NotMultiple {
        quantity: Quantity,
        step: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proportions {
    NotSquare,
    Wide,
    Tall,
    Square,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quantity {
    Parameter { name: String },
    Size,
    Pixels,
    Width,
    Height,
}
