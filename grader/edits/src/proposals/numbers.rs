//! One literal for another.

use super::Proposals;
use crate::{Code, syntax::*};
use grader_model::mistake::Idea;
use std::collections::BTreeSet;
use tree_sitter::Node;

const MOST_KNOWN: usize = 24;
/// The channels of a pixel, the bytes of a word, a warp, the largest byte and the usual block.
const USUAL: [i64; 6] = [2, 3, 4, 32, 255, 256];

/// The literals of some files, each once and without its suffix.
pub fn numbers_in<'a>(files: impl Iterator<Item = &'a Code>) -> Vec<String> {
    let mut numbers = BTreeSet::new();
    for code in files {
        for code in [code].into_iter().chain(&code.macro_bodies()) {
            numbers.extend(code.nodes().filter(|&node| is_number(node)).map(|node| split(code.of(node)).0));
        }
    }
    numbers.into_iter().take(MOST_KNOWN).collect()
}

/// A literal's digits, and its suffix.
fn split(literal: &str) -> (String, &str) {
    let is_suffix = |letter: char| "uUlLi".contains(letter) || "fF".contains(letter) && !literal.starts_with("0x");
    let (digits, suffix) = literal.split_at(literal.find(is_suffix).unwrap_or(literal.len()));
    (digits.replace(['_', '\''], ""), suffix)
}

fn integer(digits: &str) -> Option<i64> {
    digits.strip_prefix("0x").map_or(digits.parse().ok(), |hexadecimal| i64::from_str_radix(hexadecimal, 16).ok())
}

impl Proposals<'_> {
    pub(super) fn numbers(&self, node: Node) {
        let text = self.code.of(node);
        if matches!(text, "true" | "false") {
            self.replace(node, if text == "true" { "false" } else { "true" }, Idea::Constant, 2.0);
        }
        if !is_number(node) {
            return;
        }
        let (digits, suffix) = split(text);
        let is_first_value = |outer: Node| matches!(outer.kind(), "init_declarator" | "initializer_list");
        let starts_a_variable = node.parent().is_some_and(is_first_value)
            && self.scope.variables.iter().any(|variable| {
                variable.is_changed
                    && variable.value.is_some_and(|value| value.byte_range().contains(&node.start_byte()))
            });
        let idea = if starts_a_variable { Idea::InitialValue } else { Idea::Constant };
        let put = |new: String, cost| self.replace(node, new + suffix, idea, cost);
        if let Some(value) = integer(&digits) {
            for (new, cost) in self.other_integers(value) {
                put(if new < 0 { format!(" {new}") } else { new.to_string() }, cost);
            }
            if !self.code.is_rust && parent_kind(node) == "binary_expression" {
                self.replace(node, format!("{value}.0f"), Idea::Type, 3.6);
            }
        } else if let Ok(value) = digits.parse::<f64>() {
            let near = [(0.0, 1.8), (1.0, 2.2), (value - 1.0, 2.2), (value + 1.0, 2.2), (-value, 3.0), (0.5, 3.5)];
            let scaled = [2.0, 0.5, 10.0, 0.1].map(|factor| (value * factor, 3.2));
            let known = self.known_numbers.iter().filter(|known| known.contains('.')).flat_map(|known| known.parse());
            for (new, cost) in near.into_iter().chain(scaled).chain(known.map(|known| (known, 2.8))) {
                if new != value {
                    put(format!(" {new:?}"), cost);
                }
            }
        }
        for operand in self.operands(node) {
            self.replace(node, operand.text, Idea::Constant, 3.9 + operand.cost);
        }
    }

    fn other_integers(&self, value: i64) -> Vec<(i64, f64)> {
        // Sizes are round numbers, so a slip leads away from one more often than to one.
        let is_round = |number: i64| number >= 16 && number % 16 == 0;
        let by_one = |new: i64| match (is_round(value), is_round(new)) {
            _ if new < 0 => (new, 3.5),
            (true, _) => (new, 2.4),
            (_, true) => (new, 1.0),
            _ => (new, 1.7),
        };
        let mut others = vec![by_one(value.saturating_sub(1)), by_one(value.saturating_add(1)), (0, 2.3), (1, 2.5)];
        others.extend([(value.saturating_mul(2), 2.5), (value / 2, 2.5)]);
        if value > 1 {
            others.extend(USUAL.map(|new| (new, 3.5)));
            others.extend(self.known_numbers.iter().filter_map(|known| integer(known)).map(|new| (new, 3.3)));
        }
        // A mask may leave out some lanes or bits.
        if value > 255 && value.count_ones() == value.trailing_ones() {
            others.push((u32::MAX.into(), 2.5));
        }
        // A block of one or two threads hides many mistakes, and nobody types 256 for 1.
        others.retain(|&(new, _)| value < 16 || new > 2);
        others
    }
}
