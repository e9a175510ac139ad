//! A student's files as one list of tokens, in which layout and comments make no difference.

mod bindings;
mod lexer;

pub(crate) use lexer::is_for_make;

use crate::Code;
use bindings::{Declarations, Scope};
use std::{collections::BTreeMap, ops::Range};

/// A larger file is data rather than code, and counts as a single token.
const MOST_BYTES: usize = 200_000;

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    /// The index of its file.
    pub file: usize,
    pub bytes: Range<usize>,
    pub line: u32,
    /// The declaration that it refers to, if it is a name that these files declare.
    pub binding: Option<usize>,
    /// Whether it follows the token before it with nothing in between.
    pub(crate) is_joined: bool,
}

/// One name in one scope.
struct Binding {
    file: usize,
    scope: Scope,
    id: usize,
}

pub struct Listing {
    pub names: Vec<String>,
    /// Each file ends with an empty token.
    pub tokens: Vec<Token>,
    bindings: BTreeMap<String, Vec<Binding>>,
}

impl Token {
    /// What stays of it when every declared name is renamed.
    pub fn shape(&self) -> &str {
        if self.binding.is_some() { "$" } else { &self.text }
    }
}

impl Listing {
    /// Each file is a name and a text.
    pub fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let files = Vec::from_iter(files);
        let names = files.iter().map(|(name, _)| name.to_string()).collect();
        let mut listing = Self { names, tokens: Vec::new(), bindings: BTreeMap::new() };
        let declarations = |(name, text): &(&str, &str)| Code::parse(name, text).map(|code| Declarations::of(&code));
        let declared: Vec<_> = files.iter().map(|file| declarations(file).unwrap_or_default()).collect();
        let all = declared.iter().enumerate().flat_map(|(file, own)| own.names.iter().map(move |name| (file, name)));
        for (id, (file, (name, scope))) in all.enumerate() {
            listing.bindings.entry(name.clone()).or_default().push(Binding { file, scope: scope.clone(), id });
        }
        for (file, ((name, text), declared)) in files.iter().zip(&declared).enumerate() {
            let ranges = match text.len() <= MOST_BYTES {
                true => lexer::tokens(name, text),
                false => std::iter::once(0..text.len()).collect(),
            };
            listing.add_file(file, text, ranges, declared);
        }
        listing
    }

    fn add_file(&mut self, file: usize, text: &str, ranges: Vec<Range<usize>>, declared: &Declarations) {
        let (mut line, mut before) = (1, 0..0);
        for bytes in ranges.into_iter().chain(std::iter::once(text.len()..text.len())) {
            line += text[before.start..bytes.start].matches('\n').count() as u32;
            let word = &text[bytes.clone()];
            let word = &if word.starts_with('>') { word.split_whitespace().collect() } else { word.to_owned() };
            let is_member =
                declared.fields.contains(&bytes.start) || matches!(&text[before.clone()], "." | "->" | "::");
            let token = |text: &str, bytes, binding, is_joined| Token {
                text: text.into(),
                file,
                bytes,
                line,
                binding,
                is_joined,
            };
            if declared.shorthands.contains(&bytes.start) {
                let (nothing, field) = (bytes.start..bytes.start, self.resolve(word, file, bytes.start, true));
                self.tokens.extend([token(word, nothing.clone(), field, false), token(":", nothing, None, true)]);
            }
            let binding = self.resolve(word, file, bytes.start, is_member);
            self.tokens.push(token(word, bytes.clone(), binding, before.end == bytes.start));
            before = bytes;
        }
    }

    /// The innermost declaration of a name that is in force at this offset of a file.
    pub(crate) fn resolve(&self, name: &str, file: usize, at: usize, is_member: bool) -> Option<usize> {
        let is_rust = |file: usize| self.names[file].ends_with(".rs");
        let reach = |binding: &Binding| match &binding.scope {
            _ if is_rust(binding.file) != is_rust(file) || lexer::is_for_make(&self.names[file]) => None,
            Scope::Member => is_member.then_some(0),
            Scope::Global => (!is_member).then_some(usize::MAX),
            Scope::Local(bytes) => (!is_member && binding.file == file && bytes.contains(&at)).then(|| bytes.len()),
        };
        let in_force = self.bindings.get(name)?.iter().filter_map(|binding| Some((reach(binding)?, binding.id)));
        in_force.min().map(|(_, id)| id)
    }
}

/// The ranges of the statements, of the heads of blocks, of their closing braces and of the files' ends.
pub(crate) fn statements(tokens: &[Token]) -> Vec<Range<usize>> {
    let (mut all, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (index, token) in tokens.iter().enumerate() {
        let text = token.text.as_str();
        depth = match text {
            "(" | "[" => depth + 1,
            ")" | "]" => depth.saturating_sub(1),
            "{" | "}" | "\n" | "" => 0,
            _ => depth,
        };
        let next_stands_alone = tokens.get(index + 1).is_none_or(|next| matches!(next.text.as_str(), "}" | ""));
        if depth == 0 && ends_a_statement(text) || next_stands_alone {
            all.push(start..index + 1);
            start = index + 1;
        }
    }
    all
}

pub(crate) fn ends_a_statement(text: &str) -> bool {
    matches!(text, ";" | "{" | "}" | "\n" | "")
}
