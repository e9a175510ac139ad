//! Lines of a program's text as words and numbers, and the masks that hide what may vary in them.

use regex_lite::Regex;
use std::sync::LazyLock;

/// In a mask, a number that may have any value, a number that is compared, and the rest of the line.
pub const ANY: &str = "*";
pub const COMPARED: &str = "#";
pub const REST: &str = "...";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(&'a str),
    /// A run of letters, or one other character.
    Word(&'a str),
}

impl<'a> Token<'a> {
    pub fn text(self) -> &'a str {
        let (Self::Number(text) | Self::Word(text)) = self;
        text
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"0x[0-9a-fA-F]+|[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?|[-+]?(?i:nan|infinity|inf)\b";
    Regex::new(&format!(r"({number})|[A-Za-z_]+|\S")).expect("the pattern is a tested literal")
});

/// Each token, with its offset in the line. Blanks only separate tokens.
pub fn placed_tokens(line: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    TOKEN.captures_iter(line).filter_map(|parts| {
        let whole = parts.get(0)?;
        Some((whole.start(), if parts.get(1).is_some() { Token::Number } else { Token::Word }(whole.as_str())))
    })
}

pub fn tokens(line: &str) -> Vec<Token<'_>> {
    placed_tokens(line).map(|(_, token)| token).collect()
}

/// The lines that are not blank, each with its number.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim_end)).filter(|(_, line)| !line.is_empty())
}

/// Whether a file holds text, in UTF-8 or in an older encoding.
pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().any(|byte| byte.is_ascii_control() && !b"\t\n\r\x08\x0c\x1b".contains(byte))
        && (str::from_utf8(bytes).is_ok() || 4 * bytes.iter().filter(|byte| !byte.is_ascii()).count() < bytes.len())
}

/// The line as a mask, in which the numbers at these positions among its tokens may vary.
pub fn mask_of(line: &str, varies: impl Fn(usize) -> bool) -> String {
    let (mut mask, mut copied) = (String::new(), 0);
    for (position, (start, token)) in placed_tokens(line).enumerate().filter(|(_, (_, token))| token.is_number()) {
        mask += &line[copied..start];
        mask += if varies(position) { ANY } else { COMPARED };
        copied = start + token.text().len();
    }
    (mask + &line[copied..]).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A whole line, with [`ANY`] or [`COMPARED`] for its numbers. It may end in [`REST`].
pub struct Mask<'a> {
    tokens: Vec<Token<'a>>,
    is_open: bool,
}

impl<'a> Mask<'a> {
    pub fn new(text: &'a str) -> Self {
        let start = text.trim_end().strip_suffix(REST);
        Self { tokens: tokens(start.unwrap_or(text)), is_open: start.is_some() }
    }

    /// What is left of a line to compare, if the mask is for that line.
    pub fn apply<'b>(&self, line: &[Token<'b>]) -> Option<Vec<Token<'b>>> {
        let line = if self.is_open { line.get(..self.tokens.len())? } else { line };
        let left = |(&wanted, &token): (&Token, &Token<'b>)| match (wanted, token) {
            (Token::Word(ANY), Token::Number(_)) => Some(Token::Word(ANY)),
            (Token::Word(COMPARED), Token::Number(_)) => Some(token),
            _ => (wanted == token).then_some(token),
        };
        (line.len() == self.tokens.len()).then(|| self.tokens.iter().zip(line).map(left).collect())?
    }
}

/// What is left of a line to compare, after the first mask that is for it.
pub fn unmasked<'a>(line: &'a str, masks: &[Mask]) -> Vec<Token<'a>> {
    let tokens = tokens(line);
    masks.iter().find_map(|mask| mask.apply(&tokens)).unwrap_or(tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_hides_only_the_numbers_that_it_marks() {
        let line = "sum  = -4.5e3 in 12.07ms (nan, info)";
        let mask = mask_of(line, |position| position == 4);
        assert_eq!(mask, "sum = # in *ms (#, info)");
        let left = |line| unmasked(line, &[Mask::new(&mask), Mask::new("Device #: ...")]);
        assert_eq!(left(line), left("sum = -4.5e3 in 9 ms (nan, info)"));
        assert_ne!(left(line), left("sum = 7 in 12.07ms (nan, info)"));
        assert_eq!(left("Device 0: NVIDIA H100"), left("Device 0: another one"));
        assert_ne!(left("Device 0: a"), left("Device 1: a"));
    }

    #[test]
    fn arrays_of_numbers_are_not_text() {
        assert!(is_text("résultat\t1\r\n".as_bytes()) && is_text(b"r\xe9sultat 1\n") && is_text(b""));
        assert!(!is_text(&1.5f32.to_le_bytes()) && !is_text(&[0xc8; 9]));
    }
}
