//! The variables of a file: where each can be used, and roughly what it holds.

use crate::syntax::*;
use std::ops::Range;
use tree_sitter::Node;

const INTEGER_WORDS: [&str; 7] = ["int", "long", "short", "char", "unsigned", "size_t", "auto"];
const RUST_INTEGERS: [&str; 8] = ["u8", "u16", "u32", "u64", "usize", "i32", "i64", "isize"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    Flag,
    /// A pointer, an array or a buffer.
    Memory,
    Other,
}

impl Class {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer | Self::Float)
    }
}

#[derive(Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub class: Class,
    /// As it is declared. In Rust it is a guess, and may be empty.
    pub type_name: &'a str,
    /// Its name in its declaration.
    pub node: Node<'a>,
    pub value: Option<Node<'a>>,
    pub visible: Range<usize>,
    /// Whether its first value depends on the thread or the block.
    pub varies: bool,
    /// Whether anything assigns to it, or to an element of it.
    pub is_changed: bool,
    pub uses: usize,
}

pub struct Scope<'a> {
    code: &'a Code,
    pub variables: Vec<Variable<'a>>,
}

fn class_of_type(name: &str) -> Class {
    let words = || name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_integer = |word: &str| {
        INTEGER_WORDS.contains(&word) || RUST_INTEGERS.contains(&word) || word.contains("int") && word.ends_with("_t")
    };
    match name {
        _ if name.contains(['<', '[', '*']) => Class::Memory,
        "bool" => Class::Flag,
        _ if words().any(|word| ["float", "double", "f32", "f64"].contains(&word)) => Class::Float,
        _ if words().any(is_integer) => Class::Integer,
        _ => Class::Other,
    }
}

impl<'a> Scope<'a> {
    pub fn of(code: &'a Code) -> Self {
        let mut scope = Self { code, variables: Vec::new() };
        for node in code.nodes() {
            match node.kind() {
                "declaration" | "parameter_declaration" if !is_use_of_name(node) => scope.add_cpp(node),
                "preproc_def" => scope.add_macro(node),
                "let_declaration" | "const_item" | "parameter" | "for_expression" => scope.add_rust(node),
                _ => {}
            }
        }
        for node in code.nodes() {
            if let Some(index) = scope.index_of(node).filter(|_| is_use_of_name(node)) {
                scope.variables[index].uses += 1;
            }
            if let Some(index) = target_of(code, node).and_then(|target| scope.index_of(base_of(target))) {
                scope.variables[index].is_changed = true;
            }
        }
        scope
    }

    fn add(&mut self, node: Node<'a>, class: Class, type_name: &'a str, value: Option<Node<'a>>, from: usize) {
        let is_scope = |outer: &Node| is_block(*outer) || is_loop(*outer) || Some(*outer) == function_of(node);
        // The parameters of a prototype or of a lambda are visible nowhere else.
        let is_apart = |outer: &Node| {
            outer.kind() == "lambda_expression" || outer.kind() == "declaration" && function_of(node).is_none()
        };
        let is_parameter = ancestors(node).any(|outer| outer.kind() == "parameter_list");
        let end = ancestors(node).find(|outer| is_scope(outer) || is_parameter && is_apart(outer));
        self.variables.push(Variable {
            name: self.code.of(node),
            class,
            type_name,
            node,
            value,
            visible: from..end.map_or(usize::MAX, |outer| outer.end_byte()),
            varies: value.is_some_and(|value| self.varies(value)),
            is_changed: false,
            uses: 0,
        });
    }

    fn add_cpp(&mut self, declaration: Node<'a>) {
        let type_name = self.code.field(declaration, "type");
        for declarator in declaration.children_by_field_name("declarator", &mut declaration.walk()) {
            let Some(name) = declared_name(declarator) else { continue };
            if declarator.kind() == "function_declarator" && function_of(declaration).is_none() {
                continue;
            }
            let is_memory = ancestors(name)
                .take_while(|&outer| outer != declaration)
                .any(|outer| matches!(outer.kind(), "pointer_declarator" | "array_declarator"));
            let value = declarator.child_by_field_name("value");
            let class = match value {
                _ if is_memory => Class::Memory,
                Some(value) if type_name == "auto" => self.class(value),
                _ => class_of_type(type_name),
            };
            self.add(name, class, type_name, value, declarator.end_byte());
        }
    }

    fn add_macro(&mut self, definition: Node<'a>) {
        let body = self.code.field(definition, "value").split("//").next().unwrap_or_default().trim();
        if let Some(name) = definition.child_by_field_name("name").filter(|_| !body.is_empty()) {
            let class = if body.contains('.') { Class::Float } else { Class::Integer };
            self.add(name, class, "", None, definition.end_byte());
        }
    }

    fn add_rust(&mut self, item: Node<'a>) {
        let Some(pattern) = item.child_by_field_name("pattern").or(item.child_by_field_name("name")) else { return };
        let whole = item.child_by_field_name("value");
        let pairs: Vec<_> = match whole {
            Some(tuple) if pattern.kind() == "tuple_pattern" && tuple.kind() == "tuple_expression" => {
                children(pattern).into_iter().zip(children(tuple).into_iter().map(Some)).collect()
            }
            _ => vec![(pattern, whole)],
        };
        let from = match item.kind() {
            "const_item" => 0,
            _ => whole.unwrap_or(item).end_byte(),
        };
        for (name, value) in pairs.into_iter().filter(|(name, _)| name.kind() == "identifier") {
            let (class, type_name) = match (self.code.field(item, "type"), value) {
                ("", Some(value)) => (self.class(value), self.rust_type(value)),
                (declared, _) => (class_of_type(declared), declared),
            };
            self.add(name, class, type_name, value, from);
        }
    }

    fn index_of(&self, node: Node) -> Option<usize> {
        let name = self.code.of(node);
        self.variables
            .iter()
            .rposition(|variable| variable.name == name && variable.visible.contains(&node.start_byte()))
    }

    /// The variable that a name stands for.
    pub fn variable(&self, node: Node) -> Option<&Variable<'a>> {
        self.index_of(node).map(|index| &self.variables[index])
    }

    /// The variables that can be named at this offset, the nearest first.
    pub fn visible_at(&self, offset: usize) -> Vec<&Variable<'a>> {
        let mut visible: Vec<&Variable> = Vec::new();
        for variable in self.variables.iter().rev().filter(|variable| variable.visible.contains(&offset)) {
            if visible.iter().all(|nearer| nearer.name != variable.name) {
                visible.push(variable);
            }
        }
        visible
    }

    /// Whether an expression depends on the thread or the block.
    pub fn varies(&self, node: Node) -> bool {
        descendants(node).filter(|&inner| is_use_of_name(inner)).any(|name| {
            matches!(self.code.of(name), "threadIdx" | "blockIdx") || self.variable(name).is_some_and(|it| it.varies)
        })
    }

    /// A guess at what an expression yields.
    pub fn class(&self, node: Node) -> Class {
        let code = self.code;
        let of_child = |index| children(node).get(index).map_or(Class::Other, |&child| self.class(child));
        match node.kind() {
            _ if is_number(node) && code.of(node).contains('.') => Class::Float,
            _ if is_number(node) || code.is_builtin(node) => Class::Integer,
            _ if is_use_of_name(node) => self.variable(node).map_or(Class::Other, |variable| variable.class),
            _ if code.is_comparison(node) || code.is_logical(node) || code.of(node).starts_with('!') => Class::Flag,
            "binary_expression" => {
                let sides = [of_child(0), of_child(1)];
                [Class::Memory, Class::Float].into_iter().find(|it| sides.contains(it)).unwrap_or(Class::Integer)
            }
            "parenthesized_expression" | "unary_expression" | "try_expression" | "range_expression" => of_child(0),
            "conditional_expression" => of_child(1),
            "cast_expression" | "type_cast_expression" => class_of_type(code.field(node, "type")),
            "sizeof_expression" | "field_expression" => Class::Integer,
            "subscript_expression" => self.variable(base_of(node)).map_or(Class::Integer, |it| match it.type_name {
                name if name.contains("float") || name.contains("double") => Class::Float,
                name if class_of_type(name) == Class::Other => Class::Other,
                _ => Class::Integer,
            }),
            "call_expression" if !code.is_rust && code.callee_name(node).ends_with('f') => Class::Float,
            "call_expression" => match code.callee_name(node) {
                "len" | "size" | "integer" | "div_ceil" | "min" | "max" | "pow" => Class::Integer,
                name if name.starts_with("__shfl") => Class::Integer,
                name if name.starts_with("alloc") || name.starts_with("clone_") => Class::Memory,
                _ => Class::Other,
            },
            "unsafe_block" | "block" => of_child(0),
            _ => Class::Other,
        }
    }

    /// A guess at the type of a number in Rust, which converts none by itself. It is empty if there is none.
    pub fn rust_type(&self, node: Node) -> &'a str {
        match (node.kind(), self.code.callee_name(node)) {
            ("type_cast_expression", _) => self.code.field(node, "type"),
            ("identifier", _) => self.variable(node).map_or("", |variable| variable.type_name),
            (_, "len") => "usize",
            (_, "integer") => "i32",
            ("field_expression", _) if matches!(self.code.field(node, "field"), "width" | "height" | "channels") => {
                "usize"
            }
            _ => children(node).into_iter().map(|child| self.rust_type(child)).find(|it| !it.is_empty()).unwrap_or(""),
        }
    }
}
