//! One variable, axis or field for another.

use super::Proposals;
use crate::{
    scope::{Class, Variable},
    syntax::*,
};
use grader_model::mistake::Idea;
use tree_sitter::Node;

const AXES: [&str; 4] = ["x", "y", "z", "w"];
/// Words that name the two sides of one thing.
const OPPOSITES: [(&str, &str); 12] = [
    ("x", "y"),
    ("i", "j"),
    ("a", "b"),
    ("w", "h"),
    ("width", "height"),
    ("row", "col"),
    ("row", "column"),
    ("left", "top"),
    ("in", "out"),
    ("src", "dst"),
    ("from", "to"),
    ("low", "high"),
];

fn are_opposites(one: &str, other: &str) -> bool {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    OPPOSITES.iter().any(|(a, b)| one.replacen(a, b, 1) == other || other.replacen(a, b, 1) == one)
}

impl Proposals<'_> {
    pub(super) fn names(&self, node: Node) {
        if self.code.is_builtin(node) {
            self.other_builtins(node);
        } else if node.kind() == "field_expression" && !is_field(node, "function") {
            self.other_fields(node);
        } else if is_use_of_name(node) {
            self.other_variables(node);
        } else if matches!(node.kind(), "init_declarator" | "expression_statement") {
            self.other_axis_throughout(node);
        }
        if self.code.is_logical(node) || node.kind() == "subscript_expression" || is_field(node, "value") {
            self.exchange_opposites(node);
        }
    }

    fn other_builtins(&self, node: Node) {
        let (name, axis) = (self.code.field(node, "argument"), self.code.field(node, "field"));
        for new in AXES[..3].iter().filter(|&&new| new != "z" || self.code.text.contains("Idx.z")) {
            self.replace(node, format!("{name}.{new}"), Idea::Axis, 1.2);
        }
        for new in BUILTINS {
            self.replace(node, format!("{new}.{axis}"), Idea::Builtin, 1.6);
        }
        for operand in self.operands(node) {
            self.replace(node, operand.text, Idea::Builtin, 3.3 + operand.cost);
        }
    }

    fn other_fields(&self, node: Node) {
        let Some(field) = node.child_by_field_name("field") else { return };
        let others: &[&str] = match self.code.of(field) {
            "x" | "y" | "z" => &AXES[..3],
            "w" => &AXES,
            "width" | "height" => &["width", "height"],
            "0" | "1" => &["0", "1"],
            _ => &[],
        };
        for new in others {
            self.replace(field, *new, if new.len() == 1 { Idea::Axis } else { Idea::Variable }, 1.6);
        }
        for operand in self.operands(node) {
            self.replace(node, operand.text, Idea::Variable, 3.4 + operand.cost);
        }
    }

    fn other_variables(&self, node: Node) {
        let Some(old) = self.scope.variable(node) else { return };
        let are_alike = |new: &Variable| match old.class {
            Class::Integer | Class::Float => new.class.is_number(),
            Class::Other => new.class == old.class && new.type_name == old.type_name && !self.code.is_rust,
            class => new.class == class,
        };
        for new in self.scope.visible_at(node.start_byte()).into_iter().filter(|new| are_alike(new)) {
            let lines = [old, new].map(|variable| self.code.line_at(variable.node.start_byte()));
            let likeness = match () {
                () if are_opposites(old.name, new.name) => 1.2,
                () if lines[0].abs_diff(lines[1]) <= 1 => 0.4,
                () => 0.0,
            };
            let unlike = 0.5 * f64::from(u8::from(new.class != old.class) + u8::from(new.varies != old.varies));
            let unused = if new.uses == 0 { 1.5 } else { 0.0 };
            // To replace a variable's only use would leave it without a purpose.
            let orphaned = if old.uses == 1 { 0.8 } else { 0.0 };
            self.replace(node, new.name, Idea::Variable, 2.8 - likeness + unlike - unused + orphaned);
        }
        if old.class.is_number() && !is_field(node, "left") || parent_kind(node) == "binary_expression" {
            for operand in self.operands(node) {
                self.replace(node, operand.text, Idea::Variable, 3.6 + operand.cost.max(0.0));
            }
            self.replace(node, "0", Idea::Variable, 4.0);
            self.replace(node, "1", Idea::Variable, 4.2);
        }
    }

    /// A line that was copied from that of the other axis.
    fn other_axis_throughout(&self, node: Node) {
        let text = self.code.of(node);
        for (old, new) in [("x", "y"), ("y", "x")] {
            let turned = ["Idx.", "Dim."]
                .iter()
                .fold(text.to_owned(), |text, stem| text.replace(&format!("{stem}{old}"), &format!("{stem}{new}")));
            let Some(value) = node.child_by_field_name("value").or(Some(node)) else { continue };
            self.replace(value, &turned[value.start_byte() - node.start_byte()..], Idea::Axis, 2.0);
        }
    }

    /// `x * width + y` for `y * width + x`, and `tile[x][y]` for `tile[y][x]`.
    fn exchange_opposites(&self, node: Node) {
        let is_number = |name: &Node| {
            self.code.is_builtin(*name) || is_use_of_name(*name) && self.scope.class(*name) == Class::Integer
        };
        let names: Vec<_> = descendants(node).filter(is_number).collect();
        for (index, &first) in names.iter().enumerate() {
            for &second in &names[index + 1..] {
                let (one, other) = (self.code.of(first), self.code.of(second));
                let is_likely = are_opposites(one, other) || one.replace(".x", ".y") == other.replace(".x", ".y");
                self.exchange(first, second, if is_likely { 2.4 } else { 4.6 });
            }
        }
    }
}
