//! Tells a skeleton, whose parts are left for students to write, from code with bugs.

use super::given::{Given, Texts};
use crate::author::code;
use grader_sys::pattern;

/// A skeleton has lost this many statements, or two where a comment asks for them.
const LOST_BY_SKELETON: usize = 6;
const PLACEHOLDER: &str = r"(?i)\b(?:TODO|FIXME|XXX|insert|implement|fill in|your code|compl[eé]ter)\b|@@";

pub fn is_one(given: &Given) -> bool {
    let count =
        |texts: &Texts, of: &dyn Fn(&str) -> usize| -> usize { given.differing().map(|name| of(&texts[name])).sum() };
    let [solved, broken] = [&given.solved, &given.broken];
    let statements = |text: &str| code::without_comments(text).lines().filter(|line| line.contains(';')).count();
    let lost = count(solved, &statements).saturating_sub(count(broken, &statements));
    let asks = count(broken, &|text| pattern(PLACEHOLDER).find_iter(text).count()) > 0;
    let has_blanks =
        count(broken, &|text| pattern(r"\b(?:FIXME|TODO)\b|\?\?\?").find_iter(&code::without_comments(text)).count())
            > 0;
    let has_empty_file = given.differing().any(|name| broken[name].is_empty() || solved[name].is_empty());
    let is_hollow = |texts| count(texts, &code::empty_functions);
    lost >= LOST_BY_SKELETON
        || asks && lost >= 2
        || has_blanks
        || has_empty_file
        || is_hollow(broken) > is_hollow(solved)
}
