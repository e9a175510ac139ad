//! Which lines feed a line: a backward slice by the names of variables, without regard to the order of statements.

use crate::{Code, scope::Scope, syntax::*};
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::Node;

/// These lines, and each line whose values or decisions reach one of them.
pub fn feeding_lines(code: &Code, lines: impl IntoIterator<Item = u32>) -> BTreeSet<u32> {
    let (scope, line_of) = (Scope::of(code), |node: Node| code.line_at(node.start_byte()));
    let mut setters = BTreeMap::<_, Vec<u32>>::new();
    for target in code.nodes().filter_map(|node| target_of(code, node)) {
        if let Some(variable) = scope.variable(base_of(target)) {
            setters.entry(variable.node.id()).or_default().push(line_of(target));
        }
    }
    let mut feeders = BTreeMap::<u32, Vec<u32>>::new();
    for name in code.nodes().filter(|&node| is_use_of_name(node)) {
        let feeding = feeders.entry(line_of(name)).or_default();
        if let Some(variable) = scope.variable(name) {
            feeding.push(line_of(variable.node));
            feeding.extend(setters.get(&variable.node.id()).into_iter().flatten());
        }
        for outer in ancestors(name) {
            feeding.extend(outer.child_by_field_name("condition").map(line_of));
            let earlier = std::iter::successors(outer.prev_named_sibling(), Node::prev_named_sibling);
            feeding.extend(earlier.filter(|&statement| may_leave(statement)).map(line_of));
        }
    }
    let (mut feeding, mut unvisited) = (BTreeSet::new(), Vec::from_iter(lines));
    while let Some(line) = unvisited.pop() {
        if feeding.insert(line) {
            unvisited.extend(feeders.get(&line).into_iter().flatten());
        }
    }
    feeding
}

fn may_leave(statement: Node) -> bool {
    let is_jump = |node: Node| matches!(node.kind(), "return_statement" | "continue_statement" | "break_statement");
    statement.kind() == "if_statement" && descendants(statement).any(is_jump)
}
