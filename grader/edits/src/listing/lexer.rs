//! Cuts C++, Rust or a makefile into tokens. It needs no parser, so it also serves code that does not compile.

use regex_lite::Regex;
use std::{ops::Range, sync::LazyLock};

/// In both patterns, the first group is what is no token.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let parts = [
        r"(//[^\n]*|/\*(?s:.*?)\*/|\\\r?\n)",
        r#""(?s:\\.|[^"\\])*"|'(?:\\[^\n][^'\n]*|[^'\\\n])'"#,
        r"\d\w*(?:\.\d\w*)?|(?:\w|[^\x00-\x7f])+",
        // `Vec<u8> = a` may lose its blank, so it is one token either way.
        r"<<<|>>>|<<=?|>>?\s*=|>>|\.\.[.=]?|->|=>|::|\+\+|--|&&|\|\||##|[-+*/%&|^<>=!]=|\S|\n",
    ];
    Regex::new(&parts.join("|")).expect("the pattern is valid")
});
static MAKE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)(#[^\n]*|\\\r?\n\s*)|^\t|[:+?]?=|:|[^\s=:#]+|\n").expect("the pattern is valid"));

pub fn is_for_make(name: &str) -> bool {
    name == grader_model::MAKEFILE || name.ends_with(".mk")
}

/// The end of a line is a token only where it ends a directive, or a line of a makefile.
pub fn tokens(name: &str, text: &str) -> Vec<Range<usize>> {
    let is_make = is_for_make(name);
    let (mut tokens, mut line_is_open) = (Vec::<Range<usize>>::new(), false);
    for parts in if is_make { &MAKE } else { &CODE }.captures_iter(text) {
        let Some(token) = parts.get(0).filter(|_| parts.get(1).is_none()) else { continue };
        match token.as_str() {
            "\n" if !std::mem::take(&mut line_is_open) => continue,
            "\n" => {}
            // A formatter adds a comma after the last item of a list that it spreads over lines.
            ")" | "]" | "}" => _ = tokens.pop_if(|last| &text[last.clone()] == ","),
            word => line_is_open |= is_make || word == "#" && !name.ends_with(".rs"),
        }
        tokens.push(token.range());
    }
    tokens
}
