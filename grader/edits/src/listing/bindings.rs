//! The names that a file declares, which are those that a student may have renamed.

use crate::syntax::{Code, ancestors, is_field, parent_kind};
use std::{collections::BTreeSet, ops::Range};
use tree_sitter::Node;

/// Where a declared name can be used.
#[derive(Clone, PartialEq)]
pub enum Scope {
    Global,
    /// After a dot, as a field or a method.
    Member,
    Local(Range<usize>),
}

#[derive(Default)]
pub struct Declarations {
    pub names: Vec<(String, Scope)>,
    /// The offsets of the names that stand for fields.
    pub fields: BTreeSet<usize>,
    /// The offsets of Rust's `field` that is short for `field: field`.
    pub shorthands: BTreeSet<usize>,
}

const BLOCKS: [&str; 6] =
    ["compound_statement", "for_statement", "for_range_loop", "block", "for_expression", "closure_expression"];
const WITH_PARAMETERS: [&str; 6] = [
    "function_definition",
    "lambda_expression",
    "declaration",
    "template_declaration",
    "preproc_function_def",
    "function_item",
];
const PARAMETER_LISTS: [&str; 4] = ["parameter_list", "template_parameter_list", "preproc_params", "parameters"];
/// These declare their `name`.
const NAMED: [&str; 11] = [
    "preproc_def",
    "preproc_function_def",
    "enumerator",
    "alias_declaration",
    "function_item",
    "const_item",
    "static_item",
    "struct_item",
    "enum_item",
    "type_item",
    "field_declaration",
];
/// These declare every name that is their child.
const BINDERS: [&str; 5] = [
    "reference_declarator",
    "structured_binding_declarator",
    "preproc_params",
    "type_parameter_declaration",
    "closure_parameters",
];

fn is_declared_here(code: &Code, name: Node) -> bool {
    let parent = parent_kind(name);
    let defines_a_type = parent.ends_with("_specifier") && name.next_named_sibling().is_some();
    // A pattern's capitalised names are variants, such as `Some`.
    let is_pattern = is_field(name, "pattern") || parent.ends_with("_pattern");
    is_field(name, "declarator")
        || BINDERS.contains(&parent)
        || is_field(name, "name") && (NAMED.contains(&parent) || defines_a_type)
        || is_pattern && !code.of(name).starts_with(char::is_uppercase)
}

fn scope_of(name: Node) -> Scope {
    let is_method = parent_kind(name) == "function_item" && ancestors(name).any(|outer| outer.kind() == "impl_item");
    if name.kind() == "field_identifier" || is_method {
        return Scope::Member;
    }
    if parent_kind(name).starts_with("preproc") && is_field(name, "name") {
        return Scope::Global;
    }
    let mut is_parameter = false;
    for outer in ancestors(name) {
        is_parameter |= PARAMETER_LISTS.contains(&outer.kind());
        if BLOCKS.contains(&outer.kind()) || is_parameter && WITH_PARAMETERS.contains(&outer.kind()) {
            return Scope::Local(outer.byte_range());
        }
    }
    Scope::Global
}

impl Declarations {
    pub fn of(code: &Code) -> Self {
        let mut all = Self::default();
        for node in code.nodes() {
            match node.kind() {
                "shorthand_field_initializer" => _ = all.shorthands.insert(node.start_byte()),
                "field_identifier" => _ = all.fields.insert(node.start_byte()),
                _ => {}
            }
            let is_name = matches!(node.kind(), "identifier" | "field_identifier" | "type_identifier");
            if is_name && is_declared_here(code, node) {
                let scope = scope_of(node);
                all.fields.extend((scope == Scope::Member).then_some(node.start_byte()));
                all.names.push((code.of(node).into(), scope));
            }
        }
        all
    }
}
