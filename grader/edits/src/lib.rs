//! Small edits of a student's own code, of which one may mend it.
//!
//! This is search-based program repair. [`propose`] lists the edits, each with a cost that says how unlikely a slip it
//! undoes. [`Switched`] puts many of them into one program, which chooses among them at run time; mutation testing
//! calls that *mutant schemata*. The crate is pure: it compiles nothing and runs nothing.
//!
//! The code is parsed without its headers and without types, so some edits do not compile. The caller drops those.
//!
//! For marking, [`Solution`] gives the edits that turn a student's work into the solution, and [`copies`] finds work
//! that is alike.

#![forbid(unsafe_code)]

mod alignment;
mod changes;
pub mod copies;
mod flow;
mod listing;
mod part;
mod proposals;
mod scope;
mod sites;
mod solution;
mod switched;
mod syntax;

pub use changes::{add_reversals, changed_lines, line_in};
pub use flow::feeding_lines;
pub use listing::{Listing, Token};
pub use part::part_at;
pub use proposals::{numbers_in, propose};
pub use solution::{Difference, Patch, Replacement, Solution, patched};
pub use switched::{Choice, MOST_SITES, Switched};
pub use syntax::Code;

use grader_model::mistake::Idea;
use std::ops::Range;

/// A replacement of some bytes of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
    /// The line that it changes. For a new statement, that is the line after the one before it.
    pub line: u32,
    pub idea: Idea,
    /// Roughly the negative logarithm of how often people make the slip that it undoes.
    pub cost: f64,
    /// Whether it adds a whole statement.
    pub fills_gap: bool,
}

/// The text with these edits, which must not overlap.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let mut edited = text.to_owned();
    for edit in edits.into_iter().rev() {
        edited.replace_range(edit.range.clone(), &edit.text);
    }
    edited
}

impl Edit {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.range.start < other.range.end && other.range.start < self.range.end
    }
}
