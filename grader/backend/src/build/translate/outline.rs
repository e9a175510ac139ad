//! What the translator learns about the student's functions, which the review of the compiled code needs.

use super::Tokens;
use grader_model::{Located, Place, Refusal, RefusalCause};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

const WIDE_TYPES: [&str; 9] =
    ["float4", "int4", "long2", "long4", "double2", "double4", "__int128", "aligned", "alignas"];

/// Where a function runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Host,
    Kernel,
    Device,
    HostAndDevice,
}

/// The declaration or the definition of a function that is marked for the device.
pub struct Function {
    /// All operators are named `operator`.
    pub name: String,
    pub space: Space,
    /// The place of its name.
    pub place: Place,
    pub last_line: u32,
    /// The indices of its braces.
    pub body: Option<Range<usize>>,
    /// The positions of the parameters that are references.
    pub references: Vec<usize>,
    /// Each name in its body, with the line that first has it.
    pub mentions: BTreeMap<String, u32>,
}

#[derive(Default)]
pub struct Outline {
    pub functions: Vec<Function>,
    /// How often each name stands before a parenthesis, on lines where the compiler declares no functions of its own.
    written: BTreeMap<(Place, String), usize>,
    /// Whether the student's code names a type that may be aligned to 16 bytes, which is slow to check.
    pub has_wide_types: bool,
    /// Whether it uses `threadIdx.y`.
    pub uses_second_axis: bool,
    pub objection: Option<Refusal>,
    pub remarks: Vec<Located>,
}

pub fn objection(cause: RefusalCause, message: &str, Place { file, line }: Place) -> Refusal {
    let tool = "the CPU device's compiler".into();
    Refusal { tool, cause, message: message.into(), file: Some(file), line: Some(line), ..Refusal::default() }
}

impl Outline {
    pub(super) fn note_names(&mut self, tokens: &Tokens) {
        let own = || (0..tokens.0.len()).filter(|&index| tokens.0[index].is_own);
        let is_wide = |word: &str| WIDE_TYPES.iter().any(|name| word.contains(name));
        self.has_wide_types = own().any(|index| is_wide(tokens.at(index)));
        // A class's implicit members are placed on its first line.
        let starts_class = |at: usize| {
            matches!(tokens.at(at), "struct" | "class" | "union")
                && matches!(tokens.at(at + 2), "{" | ":" | "<" | "final")
        };
        let opens_later = |at: usize| tokens.at(at) == "struct" && tokens.at(at + 1) == "__attribute__";
        let implicit = own().filter(|&at| starts_class(at) || opens_later(at) || tokens.at(at) == "default");
        let implicit: BTreeSet<_> = implicit.map(|index| tokens.place(index)).collect();
        let names = own().filter(|&at| tokens.at(at) == "operator" || tokens.is_name(at) && tokens.at(at + 1) == "(");
        for key in names.map(|index| (tokens.place(index), tokens.at(index).into())) {
            *self.written.entry(key).or_default() += 1;
        }
        self.written.retain(|(place, _), _| !implicit.contains(place));
    }

    /// The space of the marked function that this line is in.
    pub fn space_at(&self, place: &Place) -> Option<Space> {
        let holds =
            |it: &&Function| it.place.file == place.file && (it.place.line..=it.last_line).contains(&place.line);
        self.functions.iter().find(holds).map(|function| function.space)
    }

    /// The space of the function of this name that is declared here, unless that is in doubt.
    pub fn space_of(&self, name: &str, place: &Place) -> Option<Space> {
        let written = *self.written.get(&(place.clone(), name.into()))?;
        let namesakes: Vec<_> = self.functions.iter().filter(|function| function.name == name).collect();
        let Some(first) = namesakes.first() else { return self.space_at(place).is_none().then_some(Space::Host) };
        let agree = namesakes.iter().all(|function| function.space == first.space);
        // An overload for the host may share the line.
        let is_marked = namesakes.iter().filter(|function| function.place == *place).count() == written;
        (agree && is_marked).then_some(first.space)
    }
}
