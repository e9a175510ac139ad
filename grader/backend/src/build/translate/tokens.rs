//! Cuts preprocessed C++ into words, literals and single marks, each with its place.

use crate::build::messages;
use grader_model::Place;
use std::{collections::BTreeMap, ops::Range};

pub struct Token<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub file: &'a [u8],
    pub line: u32,
    /// Whether the file is the student's.
    pub is_own: bool,
}

pub struct Tokens<'a>(pub Vec<Token<'a>>);

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The length of the token at the start of `rest`.
fn length(rest: &[u8]) -> usize {
    let until = |from: usize, end: &[u8]| {
        rest[from..].windows(end.len()).position(|window| window == end).map_or(rest.len(), |at| from + at + end.len())
    };
    match rest[0] {
        quote @ (b'"' | b'\'') => {
            let mut at = 1;
            while at < rest.len() && rest[at] != quote && rest[at] != b'\n' {
                at += 1 + usize::from(rest[at] == b'\\');
            }
            (at + usize::from(rest.get(at) == Some(&quote))).min(rest.len())
        }
        b'0'..=b'9' => {
            rest.iter().position(|&byte| !is_word(byte) && !matches!(byte, b'.' | b'\'')).unwrap_or(rest.len())
        }
        first if is_word(first) => {
            let word = rest.iter().position(|&byte| !is_word(byte)).unwrap_or(rest.len());
            if matches!(&rest[..word], b"R" | b"LR" | b"uR" | b"UR" | b"u8R") && rest.get(word) == Some(&b'"') {
                let open = until(word, b"(");
                return until(open, &[b")", rest.get(word + 1..open - 1).unwrap_or_default(), b"\""].concat());
            }
            word
        }
        _ if rest.starts_with(b"::") || rest.starts_with(b"->") => 2,
        _ => 1,
    }
}

impl<'a> Tokens<'a> {
    pub fn read(source: &'a [u8]) -> Self {
        let (mut tokens, mut file, mut line, mut at) = (Vec::new(), &b""[..], 1u32, 0);
        let (mut known_files, mut is_own) = (BTreeMap::new(), true);
        while let Some(&byte) = source.get(at) {
            let rest = &source[at..];
            let text = if byte == b'#' && (at == 0 || source[at - 1] == b'\n') {
                let directive = rest.split(|&byte| byte == b'\n').next().unwrap_or(rest);
                let mut parts = directive[1..].split(|&byte| byte == b'"');
                let number = parts.next().and_then(|number| str::from_utf8(number).ok()?.trim().parse::<u32>().ok());
                if let Some((number, name)) = number.zip(parts.next()) {
                    (file, line) = (name, number.wrapping_sub(1));
                    is_own = *known_files
                        .entry(name)
                        .or_insert_with(|| !messages::is_foreign(&String::from_utf8_lossy(name)));
                }
                directive
            } else if byte.is_ascii_whitespace() {
                &rest[..1]
            } else {
                tokens.push(Token { text: &rest[..length(rest)], start: at, file, line, is_own });
                tokens[tokens.len() - 1].text
            };
            line = line.wrapping_add(text.iter().filter(|&&byte| byte == b'\n').count() as u32);
            at += text.len();
        }
        Self(tokens)
    }

    /// The token's text; empty past either end.
    pub fn at(&self, index: usize) -> &'a str {
        self.0.get(index).and_then(|token| str::from_utf8(token.text).ok()).unwrap_or("")
    }

    pub fn place(&self, index: usize) -> Place {
        let token = &self.0[index];
        Place { file: messages::plain_path(&String::from_utf8_lossy(token.file)), line: token.line }
    }

    /// The first token of the statement or the declaration that this one is in.
    pub fn statement_start(&self, mut index: usize) -> usize {
        while !matches!(self.before(index), ";" | "{" | "}" | "") {
            index -= 1;
        }
        index
    }

    /// The tokens from this one to the end of its statement, without those inside brackets.
    pub fn rest_of_statement(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&at| Some(self.skip(at)))
            .take_while(|&at| !matches!(self.at(at), ";" | "}" | ""))
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.at(index).bytes().next().is_some_and(|first| is_word(first) && !first.is_ascii_digit())
    }

    pub fn joined(&self, range: Range<usize>) -> String {
        // Tokens that touched must still touch, as `<<` and `1e-3` are several each.
        let apart = |index: usize| {
            index > range.start
                && self
                    .0
                    .get(index)
                    .is_some_and(|token| token.start > self.0[index - 1].start + self.0[index - 1].text.len())
        };
        range.clone().map(|index| format!("{}{}", if apart(index) { " " } else { "" }, self.at(index))).collect()
    }

    /// The bracket that pairs with the one at `index`, in either direction.
    pub fn partner(&self, index: usize) -> Option<usize> {
        let own = self.at(index);
        let pairs = [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">")];
        let (other, step) = pairs
            .iter()
            .find_map(|&(open, close)| (own == open).then_some((close, 1)).or((own == close).then_some((open, -1))))?;
        let (mut at, mut depth) = (index, 0);
        while at < self.0.len() {
            match self.at(at) {
                text if text == own => depth += 1,
                text if text == other => depth -= 1,
                // Inside angle brackets, a comparison must be in parentheses.
                "(" | ")" if matches!(own, "<" | ">") => {
                    at = self.partner(at).filter(|&end| (end > at) == (step > 0))?
                }
                ";" if matches!(own, "<" | ">") => return None,
                _ => {}
            }
            if depth == 0 {
                return Some(at);
            }
            at = at.wrapping_add_signed(step);
        }
        None
    }

    /// The index after the token, or after the whole group if the token opens one.
    pub fn skip(&self, index: usize) -> usize {
        1 + if matches!(self.at(index), "(" | "[" | "{") { self.partner(index).unwrap_or(self.0.len()) } else { index }
    }
}
