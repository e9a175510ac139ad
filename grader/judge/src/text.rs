//! Compares a program's text with the reference's, line by line.
//!
//! Blank lines and the width of blanks do not count. Words must be the same, and numbers within the tolerance.

use grader_model::{
    Tolerance,
    finding::{TextFault, WrongText},
    printable,
    text::{self, Mask, Token},
};
use std::collections::BTreeSet;

const LINES_KEPT: usize = 4;
const CHARACTERS_KEPT: usize = 160;
/// A number with this many decimals may be off by one in the last, as two values within the tolerance can round apart.
const FEWEST_DECIMALS_ROUNDED: usize = 2;
/// A shorter number may too, as long as no more than one in this many of the text's numbers do.
const NUMBERS_TO_A_ROUNDING: usize = 20;

pub struct Rules<'a> {
    pub masks: &'a [String],
    pub any_order: bool,
    pub extra_lines: bool,
    pub tolerance: Tolerance,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

struct Comparer<'a> {
    masks: Vec<Mask<'a>>,
    tolerance: Tolerance,
    /// Whether every number with decimals may be off by one in the last.
    forgives_rounding: bool,
}

/// What is wrong with the text, if anything is.
pub fn compare(actual: &[u8], expected: &[u8], rules: &Rules) -> Option<WrongText> {
    if actual == expected {
        return None;
    }
    let strictly = difference(actual, expected, rules, false)?;
    if let Some(wrong) = difference(actual, expected, rules, true) {
        return Some(wrong);
    }
    let numbers = String::from_utf8_lossy(expected).lines().flat_map(text::tokens).filter(|it| it.is_number()).count();
    let is_rare = matches!(strictly.fault, TextFault::Number { wrong, .. } if wrong * NUMBERS_TO_A_ROUNDING <= numbers);
    (!is_rare).then_some(strictly)
}

fn difference(actual: &[u8], expected: &[u8], rules: &Rules, forgives_rounding: bool) -> Option<WrongText> {
    let masks = rules.masks.iter().map(|mask| Mask::new(mask)).collect();
    let comparer = Comparer { masks, tolerance: rules.tolerance, forgives_rounding };
    let texts = [actual, expected].map(String::from_utf8_lossy);
    let [mut yours, mut right] =
        texts.each_ref().map(|text| text::lines(text).map(|(number, text)| Line { number, text }).collect::<Vec<_>>());
    let (lines, end) = (right.len(), yours.last().map_or(1, |last| last.number + 1));
    if rules.any_order {
        yours.sort_by_cached_key(|line| comparer.sorting_key(line));
        right.sort_by_cached_key(|line| comparer.sorting_key(line));
    }
    if rules.extra_lines {
        yours = comparer.without_extra_lines(&yours, &right);
    }
    let (yours, right, next) = comparer.differing(&yours, &right);
    let first = yours.first().or(right.first())?;
    let fault = match (yours.first(), right.first()) {
        (None, _) => TextFault::Missing,
        (_, None) => TextFault::Extra,
        _ => comparer.wrong_number(&yours, &right).unwrap_or(TextFault::Words),
    };
    let kept = |lines: &[Line]| lines.iter().take(LINES_KEPT).map(|line| (line.number, shortened(line.text))).collect();
    Some(WrongText {
        fault,
        line: yours.first().map(|line| line.number).or(next).unwrap_or(end),
        words: shortened(&text::mask_of(first.text, |_| false)),
        wrong_lines: yours.len().max(right.len()),
        lines,
        yours: kept(&yours),
        expected: kept(&right),
    })
}

fn shortened(line: &str) -> String {
    let mut kept: String = printable(line).chars().take(CHARACTERS_KEPT).collect();
    kept.extend((line.chars().count() > CHARACTERS_KEPT).then_some('…'));
    kept
}

impl Comparer<'_> {
    fn tokens<'a>(&self, line: &Line<'a>) -> Vec<Token<'a>> {
        text::unmasked(line.text, &self.masks)
    }

    fn sorting_key<'a>(&self, line: &Line<'a>) -> Vec<&'a str> {
        self.tokens(line).into_iter().map(Token::text).collect()
    }

    fn same_token(&self, actual: Token, expected: Token) -> bool {
        match (actual, expected) {
            (Token::Number(actual), Token::Number(expected)) => self.same_number(actual, expected),
            _ => actual == expected,
        }
    }

    fn same_line(&self, actual: &Line, expected: &Line) -> bool {
        actual.text == expected.text || {
            let (actual, expected) = (self.tokens(actual), self.tokens(expected));
            actual.len() == expected.len() && actual.into_iter().zip(expected).all(|(a, e)| self.same_token(a, e))
        }
    }

    /// The student's lines that have the words of some line of the reference. A wrong number is therefore no extra line.
    fn without_extra_lines<'a>(&self, yours: &[Line<'a>], right: &[Line]) -> Vec<Line<'a>> {
        let words = |line: &Line| self.tokens(line).iter().filter(|it| !it.is_number()).map(|it| it.text()).collect();
        let known: BTreeSet<String> = right.iter().map(words).collect();
        let kept: Vec<_> = yours.iter().filter(|line| known.contains(&words(line))).copied().collect();
        // Where a line is missing, the one that stands in its place says more.
        if kept.len() < right.len() && yours.len() == right.len() { yours.into() } else { kept }
    }

    /// The lines of each text that the other lacks, and the number of the student's line after the first difference.
    fn differing<'a>(&self, yours: &[Line<'a>], right: &[Line<'a>]) -> (Vec<Line<'a>>, Vec<Line<'a>>, Option<usize>) {
        let is_same = |(actual, expected): &(&Line, &Line)| self.same_line(actual, expected);
        if yours.len() == right.len() {
            let (yours, right) = yours.iter().zip(right).filter(|pair| !is_same(pair)).unzip();
            return (yours, right, None);
        }
        let head = yours.iter().zip(right).take_while(is_same).count();
        let (yours, right) = (&yours[head..], &right[head..]);
        let next = yours.first().map(|line| line.number);
        // If the shorter text lies within the longer, the rest of that is all that differs.
        let (shorter, longer) = if yours.len() < right.len() { (yours, right) } else { (right, yours) };
        let mut unmatched = shorter.iter().peekable();
        let is_spare = |line: &&Line<'a>| {
            let matches = |other: &&Line| {
                if yours.len() < right.len() { is_same(&(other, line)) } else { is_same(&(line, other)) }
            };
            unmatched.next_if(matches).is_none()
        };
        let spare: Vec<_> = longer.iter().filter(is_spare).copied().collect();
        if unmatched.peek().is_none() {
            return if yours.len() < right.len() { (Vec::new(), spare, next) } else { (spare, Vec::new(), next) };
        }
        let tail = yours.iter().rev().zip(right.iter().rev()).take_while(is_same).count();
        (yours[..yours.len() - tail].into(), right[..right.len() - tail].into(), next)
    }

    /// The first wrong number, provided that the first of these lines has the right words.
    fn wrong_number(&self, yours: &[Line], right: &[Line]) -> Option<TextFault> {
        let (actual, expected) = self.numbers(&yours[0], &right[0])?;
        let position = actual.iter().zip(&expected).position(|(a, e)| !self.same_token(*a, *e))?;
        let all = yours.iter().zip(right).filter_map(|(actual, expected)| self.numbers(actual, expected));
        let pairs = all.flat_map(|(actual, expected)| actual.into_iter().zip(expected));
        Some(TextFault::Number {
            position: position + 1,
            in_line: actual.len(),
            actual: shortened(actual[position].text()),
            expected: shortened(expected[position].text()),
            wrong: pairs.filter(|&(actual, expected)| !self.same_token(actual, expected)).count(),
        })
    }

    /// The numbers of two lines, masked ones too, if they have the same words.
    fn numbers<'a>(&self, actual: &Line<'a>, expected: &Line<'a>) -> Option<(Vec<Token<'a>>, Vec<Token<'a>>)> {
        let (left, right, whole) = (self.tokens(actual), self.tokens(expected), text::tokens(actual.text));
        let is_alike =
            left.len() == right.len() && left.iter().zip(&right).all(|(a, e)| a == e || a.is_number() && e.is_number());
        let numbers = left.into_iter().zip(right).zip(whole).filter(|(_, token)| token.is_number());
        is_alike.then(|| numbers.map(|(pair, _)| pair).unzip())
    }

    fn same_number(&self, actual: &str, expected: &str) -> bool {
        let tolerance = self.tolerance;
        if let (Ok(actual), Ok(expected)) = (actual.parse::<i128>(), expected.parse::<i128>()) {
            return actual.abs_diff(expected) as f64 <= tolerance.absolute;
        }
        let (Ok(value), Ok(wanted)) = (actual.parse::<f64>(), expected.parse::<f64>()) else {
            return actual == expected;
        };
        let (digits, exponent) = expected.split_once(['e', 'E']).unwrap_or((expected, "0"));
        let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let last_place = 10f64.powf(exponent.parse().unwrap_or(0.0) - decimals as f64);
        // A short number such as 0.01 would otherwise pass for twice or none of itself.
        let is_long = decimals >= FEWEST_DECIMALS_ROUNDED && wanted.abs() >= 100.0 * last_place;
        let may_round_apart =
            (is_long || self.forgives_rounding && decimals > 0) && tolerance.absolute + tolerance.relative > 0.0;
        tolerance.accepts(value, wanted) || may_round_apart && (value - wanted).abs() < 1.5 * last_place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOOSE: Tolerance = Tolerance { absolute: 1e-5, relative: 1e-4 };

    fn wrong(actual: &str, expected: &str) -> Option<(TextFault, usize)> {
        let rules =
            Rules { masks: &["took * ms for #".into()], any_order: false, extra_lines: false, tolerance: LOOSE };
        compare(actual.as_bytes(), expected.as_bytes(), &rules).map(|wrong| (wrong.fault, wrong.line))
    }

    #[test]
    fn blanks_masked_numbers_and_small_errors_do_not_count() {
        assert_eq!(wrong("a  1.00001\r\n\ntook 9 ms for 4 \n-nan 3.15", "a 1.0\ntook 0.25ms for 4\nnan 3.14\n"), None);
    }

    #[test]
    fn whole_numbers_and_short_ones_must_be_right() {
        for (actual, expected) in
            [("1000001", "1000000"), ("2.6", "2.5"), ("0.02", "0.01"), ("inf", "1e30"), ("3.16", "3.14")]
        {
            assert!(matches!(wrong(actual, expected), Some((TextFault::Number { .. }, 1))), "{actual}");
        }
    }

    #[test]
    fn the_first_difference_is_named_by_its_line() {
        let number = TextFault::Number { position: 2, in_line: 2, actual: "5".into(), expected: "4".into(), wrong: 2 };
        assert_eq!(wrong("a\n\ntook 1 ms for 5\n7", "a\ntook 2 ms for 4\n8"), Some((number, 3)));
        assert_eq!(wrong("a\nNOT correct\nb", "a\ncorrect\nb"), Some((TextFault::Words, 2)));
        assert_eq!(wrong("a\nhere\nb\nhere\n", "a\nb"), Some((TextFault::Extra, 2)));
        assert_eq!(wrong("a\nc", "a\nb\nc"), Some((TextFault::Missing, 2)));
        assert_eq!(wrong("", "a"), Some((TextFault::Missing, 1)));
        assert_eq!(wrong("a\nx\ny\nc", "a\nb\nc"), Some((TextFault::Words, 2)));
    }

    #[test]
    fn a_few_short_numbers_may_round_the_other_way_but_not_many() {
        let with = |flipped: usize| "0.16\n".repeat(flipped) + &"0.15\n".repeat(100 - flipped);
        assert_eq!(wrong(&with(5), &with(0)), None);
        assert!(wrong(&with(6), &with(0)).is_some());
        assert_eq!(wrong(&(with(1) + "0.17"), &(with(0) + "0.15")).map(|wrong| wrong.1), Some(101));
    }

    #[test]
    fn extra_lines_hide_no_wrong_line() {
        let rules = Rules { masks: &[], any_order: false, extra_lines: true, tolerance: LOOSE };
        let line = |actual: &str| compare(actual.as_bytes(), b"sum 4\nright", &rules).map(|wrong| wrong.line);
        assert_eq!(line("start\nsum 4\ntook 3 ms\nright\nend"), None);
        assert_eq!(line("start\nsum 5\nsum 4\nright"), Some(2));
        assert_eq!(line("sum 4\nNOT right"), Some(2));
        assert!(line("start\nsum 4\nNOT right").is_some());
    }

    #[test]
    fn lines_in_any_order_must_each_be_there_once() {
        let rules = Rules { masks: &[], any_order: true, extra_lines: false, tolerance: LOOSE };
        assert_eq!(compare(b"t 2\nt 1\n", b"t 1\nt 2\n", &rules), None);
        assert!(compare(b"t 1\nt 1\n", b"t 1\nt 2\n", &rules).is_some());
    }
}
