//! A wrong type, a missing first value, and a variable that should be shared or should not.

use super::Proposals;
use crate::syntax::*;
use grader_model::mistake::Idea;
use tree_sitter::Node;

/// What each type may be too small for, or of the wrong kind for.
fn better_types(name: &str) -> &'static [(&'static str, f64)] {
    match name {
        "char" | "signed char" | "int8_t" => &[("unsigned char", 2.4), ("int", 2.4)],
        "unsigned char" | "uint8_t" | "short" | "unsigned short" | "bool" => {
            &[("int", 2.4), ("float", 3.4), ("long long", 3.6)]
        }
        "int" | "int32_t" => &[("float", 3.2), ("long long", 3.2), ("unsigned", 3.8)],
        "unsigned" | "unsigned int" | "size_t" | "uint32_t" => &[("int", 2.6), ("long long", 3.4), ("float", 3.8)],
        "float" => &[("double", 3.8), ("int", 3.8), ("long long", 4.2)],
        _ => &[],
    }
}

impl Proposals<'_> {
    pub(super) fn declarations(&self, node: Node) {
        let code = self.code;
        match node.kind() {
            "declaration" if function_of(node).is_some() => {
                self.other_types(node);
                self.first_values(node);
                if code.is_on_device(node) {
                    self.other_sharing(node);
                }
            }
            "parameter_declaration" | "function_definition"
                if !code.of(function_of(node).unwrap_or(node)).contains("__global__") && code.is_on_device(node) =>
            {
                self.other_types(node)
            }
            "type_descriptor" if parent_kind(node) == "sizeof_expression" => {
                for new in ["char", "int", "long long", "uchar3"] {
                    self.replace(node, new, Idea::Type, 2.4);
                }
            }
            "type_descriptor" => self.other_types(node),
            "array_declarator" => {
                let rows = node.child_by_field_name("declarator").and_then(|inner| inner.child_by_field_name("size"));
                if let Some((rows, columns)) = rows.zip(node.child_by_field_name("size")) {
                    self.exchange(rows, columns, 1.8);
                }
            }
            "cast_expression" => self.replace(node, code.field(node, "value"), Idea::Type, 3.2),
            "sizeof_expression" if node.child_by_field_name("value").is_some() => {
                self.replace(node, format!("sizeof(*{})", code.field(node, "value")), Idea::Type, 3.0);
            }
            "binary_expression" if code.field(node, "operator") == "*" && code.is_on_device(node) => {
                self.replace(node, format!("(long long){}", code.of(node)), Idea::Type, 4.6);
            }
            _ if code.is_builtin(node) && parent_kind(node) == "binary_expression" => {
                self.replace(node, format!("(int){}", code.of(node)), Idea::Type, 4.4);
            }
            _ => {}
        }
    }

    fn other_types(&self, node: Node) {
        let Some(old) = node.child_by_field_name("type") else { return };
        let is_index = node.child_by_field_name("declarator").and_then(|it| it.child_by_field_name("value"));
        let is_index = is_index.is_some_and(|value| !self.code.of(value).contains('[') && self.scope.varies(value));
        let is_counter = parent_kind(node) == "for_statement";
        let extra = if self.code.of(old) == "int" && (is_index || is_counter) { 1.6 } else { 0.0 };
        for &(new, cost) in better_types(self.code.of(old)) {
            self.replace(old, new, Idea::Type, cost + extra);
        }
    }

    fn first_values(&self, declaration: Node) {
        if self.code.of(declaration).contains("__shared__") {
            return;
        }
        for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk()) {
            let values: &[_] = match declarator.kind() {
                "identifier" => &[("0", 1.2), ("1", 2.4)],
                "array_declarator" => &[("{}", 1.2)],
                _ => &[],
            };
            for (value, cost) in values {
                self.replace(declarator, format!("{} = {value}", self.code.of(declarator)), Idea::InitialValue, *cost);
            }
            if declarator.kind() == "identifier" && self.code.is_on_device(declaration) {
                for operand in self.operands(declarator) {
                    let text = format!("{} = {}", self.code.of(declarator), operand.text);
                    self.replace(declarator, text, Idea::InitialValue, 3.6 + operand.cost);
                }
            }
        }
    }

    fn other_sharing(&self, declaration: Node) {
        let text = self.code.of(declaration);
        if text.contains("__shared__") {
            self.replace(declaration, text.replacen("__shared__", "", 1), Idea::Sharing, 4.0);
        } else if !text.contains('=') {
            self.replace(declaration, format!("__shared__ {text}"), Idea::Sharing, 1.5);
        }
    }
}
