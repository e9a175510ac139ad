//! A test of an index that is missing from a kernel, in whole or in part.

use super::Proposals;
use crate::{
    scope::{Class, Variable},
    syntax::*,
};
use grader_model::mistake::Idea;
use tree_sitter::Node;

const MOST_INDICES: usize = 6;

/// A test that lets the right threads through, and its opposite.
struct Test {
    admits: String,
    rejects: String,
    cost: f64,
}

impl Test {
    fn below(index: &str, bound: &str, cost: f64) -> Self {
        Self { admits: format!("{index} < {bound}"), rejects: format!("{index} >= {bound}"), cost }
    }

    fn at_least(index: &str, bound: &str, cost: f64) -> Self {
        Self { admits: format!("{index} >= {bound}"), rejects: format!("{index} < {bound}"), cost }
    }

    fn and(&self, other: &Self, cost: f64) -> Self {
        let (admits, rejects) =
            (format!("{} && {}", self.admits, other.admits), format!("{} || {}", self.rejects, other.rejects));
        Self { admits, rejects, cost }
    }
}

impl Proposals<'_> {
    pub(super) fn guards(&self, node: Node) {
        let code = self.code;
        if !code.is_on_device(node) {
            return;
        }
        let (text, offset) = (code.of(node), node.start_byte());
        let is_flag = is_field(node, "value") && self.scope.class(node) == Class::Flag;
        if is_condition(node) && !node.parent().is_some_and(is_loop) || is_flag {
            for test in self.tests(offset, None) {
                self.replace(node, format!("{} && ({text})", test.admits), Idea::Guard, 3.0 + test.cost);
                self.replace(node, format!("{} || {text}", test.rejects), Idea::Guard, 3.0 + test.cost);
            }
        } else if node.kind() == "expression_statement" && descendants(node).any(|it| target_of(code, it).is_some()) {
            for test in self.tests(offset, Some(node)) {
                self.replace(node, format!("if ({}) {text}", test.admits), Idea::Guard, 2.7 + test.cost);
            }
        } else if node.kind() == "subscript_expression" && (is_field(node, "value") || is_field(node, "right")) {
            for test in self.tests(offset, Some(node)) {
                self.replace_operand(node, format!("{} ? {text} : 0", test.admits), Idea::Guard, 2.9 + test.cost);
            }
        }
        if is_block(node) {
            self.leave_early(node);
        }
    }

    /// A `return` or a `continue` after the declaration of an index, or at the head of a loop's body.
    fn leave_early(&self, block: Node) {
        let leaves = if ancestors(block).any(is_loop) { "continue" } else { "return" };
        let put = |offset: usize, extra: f64| {
            for test in self.tests(offset, None) {
                self.insert(offset, &format!("if ({}) {leaves};", test.rejects), Idea::Guard, 2.6 + extra + test.cost);
            }
        };
        if block.parent().is_some_and(is_loop) {
            put(block.start_byte() + 1, 0.2);
        }
        let statements = children(block);
        for (index, statement) in statements.iter().enumerate().filter(|(_, it)| it.kind() == "declaration") {
            let next = statements.get(index + 1);
            let is_before_a_gap = next.is_none_or(|next| {
                next.kind() != "declaration" || next.start_position().row > statement.end_position().row + 1
            });
            let is_before_a_load =
                next.is_some_and(|&next| descendants(next).any(|it| it.kind() == "subscript_expression"));
            if is_before_a_gap || is_before_a_load {
                put(statement.end_byte(), if is_before_a_gap { 0.0 } else { 0.1 });
            }
        }
    }

    /// The tests that might stand here. Those of the indices that `guarded` uses are the likelier.
    fn tests(&self, offset: usize, guarded: Option<Node>) -> Vec<Test> {
        let code = self.code;
        let mut numbers = self.scope.visible_at(offset);
        numbers.retain(|variable| variable.class == Class::Integer);
        let used = guarded.map(|node| code.names_in(node));
        let (mut indices, bounds): (Vec<&Variable>, Vec<_>) = numbers.iter().partition(|variable| variable.varies);
        indices.truncate(MOST_INDICES);
        let is_parameter = |bound: &Variable| ancestors(bound.node).any(|outer| outer.kind() == "parameter_list");
        let sizes: Vec<_> = bounds.iter().rev().filter(|bound| is_parameter(bound)).map(|bound| bound.name).collect();

        let mut tests = vec![Test { admits: "threadIdx.x == 0".into(), rejects: "threadIdx.x != 0".into(), cost: 0.3 }];
        tests.push(Test::at_least("blockIdx.x", "1", 1.2));
        for (distance, index) in indices.iter().enumerate() {
            let is_used = used.as_ref().is_none_or(|used| used.contains(&index.name));
            let (name, cost) = (index.name, 0.15 * distance as f64 + if is_used { 0.0 } else { 0.6 });
            tests.push(Test { admits: format!("{name} == 0"), rejects: format!("{name} != 0"), cost: cost + 0.8 });
            tests.push(Test::at_least(name, "0", cost + 0.4));
            tests.push(Test::at_least(name, "1", cost + 1.6));
            for bound in &bounds {
                let likely = if bound.uses == 0 { -1.5 } else { 0.5 * f64::from(u8::from(!is_parameter(bound))) };
                tests.push(Test::below(name, bound.name, cost + likely));
                tests.push(Test::at_least(name, bound.name, cost + 1.6));
            }
            for pair in sizes.windows(2) {
                tests.push(Test::below(name, &pair.join(" * "), cost + 0.5));
            }
            for size in &sizes {
                tests.push(Test::at_least(name, "0", 0.0).and(&Test::below(name, size, 0.0), cost + 0.8));
            }
        }
        for (position, pair) in indices.windows(2).enumerate() {
            let sides = sizes.iter().flat_map(|one| sizes.iter().map(move |other| (one, other)));
            for (one, other) in sides.filter(|(one, other)| one != other) {
                let cost = 0.5 + 0.3 * position as f64;
                let both = Test::below(pair[0].name, one, 0.0).and(&Test::below(pair[1].name, other, 0.0), cost);
                let from_zero =
                    Test::at_least(pair[0].name, "0", 0.0).and(&Test::at_least(pair[1].name, "0", 0.0), 0.0);
                tests.push(from_zero.and(&both, cost + 0.6));
                tests.extend([both, Test { cost: cost + 0.4, ..from_zero }]);
            }
        }
        tests
    }
}
