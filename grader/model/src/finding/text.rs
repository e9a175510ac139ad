//! How a program's text differs from the reference's.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrongText {
    pub fault: TextFault,
    /// The first line that is wrong, in the student's text. If that ends too soon, it is the line after its last.
    pub line: usize,
    /// That line with `#` for each of its numbers, which stays the same from one device to the next.
    pub words: String,
    /// How many lines are wrong, missing or extra, and how many the reference has.
    pub wrong_lines: usize,
    pub lines: usize,
    /// The first few of those lines, the student's and the reference's, each with its number.
    pub yours: Vec<(usize, String)>,
    pub expected: Vec<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TextFault {
    /// The words are right. `position` counts the line's numbers from 1, and `wrong` counts those of the whole text.
    Number {
        position: usize,
        in_line: usize,
        actual: String,
        expected: String,
        wrong: usize,
    },
    Words,
    Missing,
    Extra,
}
