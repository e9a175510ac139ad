//! A term or a factor that is missing, and a division that rounds the wrong way.

use super::{Operand, Proposals};
use crate::{scope::Class, syntax::*};
use grader_model::mistake::Idea;
use std::collections::BTreeSet;
use tree_sitter::Node;

/// What it costs to add a variable with each operator.
const JOINS: [(&str, f64); 5] = [("*", 3.7), ("+", 3.8), ("-", 4.2), ("/", 4.7), ("%", 5.6)];

impl Proposals<'_> {
    pub(super) fn terms(&self, node: Node) {
        let class = self.scope.class(node);
        let is_pointer_sum = class == Class::Memory && !self.code.is_rust && is_field(node, "value");
        if !class.is_number() && !is_pointer_sum || node.kind() == "range_expression" {
            return;
        }
        self.round_up(node);
        let Some(parent) = node.parent() else { return };
        let outer = if parent.kind() == "binary_expression" { self.code.field(parent, "operator") } else { "" };
        if self.is_whole_value(node) {
            self.add_terms(node);
            self.add_factors(node, 0.0);
        } else if matches!(outer, "+" | "-") && !matches!(self.code.field(node, "operator"), "+" | "-") {
            self.add_factors(node, 0.1);
        } else if matches!(outer, "*" | "/" | "%") && node.kind() != "binary_expression" && !is_number(node) {
            // The lost term may have been the first factor of this product: `a * c` for `a + b * c`.
            for operand in self.operands(node).iter().filter(|_| is_field(node, "left")) {
                self.replace(
                    node,
                    format!("{} + {}", self.code.of(node), operand.text),
                    Idea::MissingTerm,
                    3.9 + operand.cost,
                );
            }
            for sign in ["+", "-"] {
                self.replace(node, format!("({} {sign} 1)", self.code.of(node)), Idea::MissingTerm, 3.4);
            }
        }
    }

    /// Whether the expression is all of an index, an argument, a side of a comparison or a value that is stored.
    fn is_whole_value(&self, node: Node) -> bool {
        let Some(parent) = node.parent() else { return false };
        match parent.kind() {
            "init_declarator" | "let_declaration" | "const_item" | "field_initializer" => is_field(node, "value"),
            "assignment_expression" | "compound_assignment_expr" => is_field(node, "right"),
            "array_declarator" => is_field(node, "size"),
            "conditional_expression" => !is_field(node, "condition"),
            "subscript_argument_list" | "return_statement" | "parenthesized_expression" | "range_expression" => true,
            _ => is_argument_list(parent) || self.code.is_comparison(parent),
        }
    }

    fn add_terms(&self, node: Node) {
        let text = match self.code.field(node, "operator") {
            "+" | "-" | "*" | "/" | "%" => self.code.of(node).into(),
            _ => self.code.as_operand(node),
        };
        let add = |term: &str, cost| self.replace(node, format!("{text} {term}"), Idea::MissingTerm, cost);
        // A literal is better replaced than added to.
        let extra = if is_number(node) { 1.5 } else { 0.0 };
        if !is_number(node) {
            add("+ 1", 2.4);
            add("- 1", 2.4);
            add("+ 2", 3.4);
            add("- 2", 4.2);
        }
        for Operand { text: term, cost, .. } in self.operands(node) {
            for (sign, base) in &JOINS[1..3] {
                add(&format!("{sign} {term}"), base + cost + extra);
            }
            if !self.scope.variables.iter().any(|variable| variable.name == term && variable.varies) {
                add(&format!("+ 2 * {term}"), 5.6 + cost + extra);
            }
        }
        for axis in self.axes().iter().filter(|_| self.code.is_on_device(node)) {
            let has_thread = self.code.of(node).contains(&format!("threadIdx.{axis}"));
            if !has_thread && self.code.of(node).contains(&format!("blockIdx.{axis}")) {
                add(&format!("+ threadIdx.{axis}"), 2.0);
            }
            add(&format!("+ blockIdx.{axis} * blockDim.{axis}"), if has_thread { 2.8 } else { 4.8 } + extra);
        }
    }

    fn add_factors(&self, node: Node, extra: f64) {
        let text = self.code.as_operand(node);
        let add = |factor: String, cost: f64| {
            self.replace_operand(node, format!("{text} {factor}"), Idea::MissingTerm, cost + extra);
        };
        let extra = if is_number(node) { 1.5 } else { 0.0 };
        for Operand { text: factor, class, cost } in self.operands(node) {
            let varies =
                factor.contains("Idx.") || self.scope.variables.iter().any(|it| it.name == factor && it.varies);
            let unlikely = f64::from(u8::from(varies && class == Class::Integer));
            for (sign, base) in [JOINS[0], JOINS[3], JOINS[4]] {
                add(format!("{sign} {factor}"), base + cost + unlikely + extra);
            }
        }
        for (one, other) in [("blockIdx.", "blockDim."), ("blockDim.", "gridDim."), ("gridDim.", "blockDim.")] {
            if let Some(axis) = text.strip_prefix(one).filter(|axis| axis.len() == 1) {
                add(format!("* {other}{axis}"), 2.0);
            }
        }
        for (factor, cost) in [("* 2", 3.6), ("/ 2", 3.8), ("* 3", 3.6), ("* 4", 4.4), ("/ 3", 4.8)] {
            add(factor.into(), cost + extra);
        }
        if !self.code.is_rust && !self.code.is_on_device(node) {
            let buffers = self.scope.visible_at(node.start_byte()).into_iter().filter(|it| it.class == Class::Memory);
            let types: BTreeSet<_> =
                buffers.map(|buffer| buffer.type_name).filter(|name| !name.contains('<')).collect();
            types.iter().for_each(|name| add(format!("* sizeof({name})"), 2.8));
        }
    }

    fn round_up(&self, node: Node) {
        let code = self.code;
        if let ([left, right], "/") = (&children(node)[..], code.field(node, "operator")) {
            let (dividend, divisor) = (code.of(*left), code.of(*right));
            self.replace(node, format!("({dividend} + {divisor} - 1) / {divisor}"), Idea::Rounding, 1.6);
            if !code.is_rust {
                let is_rounded = ancestors(node).take(3).any(|outer| code.callee_name(outer).starts_with("ceil"));
                let (idea, cost) = if is_rounded { (Idea::Rounding, 0.2) } else { (Idea::Type, 3.0) };
                self.replace(node, format!("(float)({dividend}) / {divisor}"), idea, cost);
            }
        }
        let receiver = node.child_by_field_name("function").and_then(|method| method.child_by_field_name("value"));
        if let Some(receiver) = receiver.filter(|_| code.callee_name(node) == "div_ceil") {
            let quotient = format!("{} / {}", code.of(receiver), code.field(node, "arguments"));
            self.replace_operand(node, quotient, Idea::Rounding, 3.5);
        }
    }
}
