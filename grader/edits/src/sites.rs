//! Where an edit can be chosen at run time: the smallest piece of code around it that can stand beside its own variants.

use crate::{Code, Edit, syntax::*};
use std::{collections::BTreeSet, ops::Range};
use tree_sitter::Node;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// An expression, whose variants are each converted to this type if there is one.
    Value(Option<String>),
    /// The brackets and arguments that construct the variable of this name.
    Arguments(String),
    Statement,
    /// A declaration with the rest of its block, which is its scope.
    Tail,
    /// A place between two statements.
    Gap,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub range: Range<usize>,
    /// A site lies inside another only if this is larger, which tells the end of a loop from the end of its body.
    pub depth: usize,
    pub form: Form,
}

impl Site {
    pub fn holds(&self, inner: &Self) -> bool {
        let is_deeper = inner.depth > self.depth || self.form == Form::Tail && inner.depth == self.depth;
        is_deeper && self.range.start <= inner.range.start && inner.range.end <= self.range.end
    }
}

pub struct Sites<'a> {
    code: &'a Code,
    /// The names whose values the compiler must know.
    fixed: BTreeSet<&'a str>,
}

fn is_for_the_compiler(node: Node) -> bool {
    is_field(node, "size") || matches!(node.kind(), "template_argument_list" | "static_assert_declaration")
}

impl<'a> Sites<'a> {
    pub fn of(code: &'a Code) -> Self {
        let words = |node| descendants(node).filter(|it| it.kind().ends_with("identifier")).map(|it| code.of(it));
        let mut fixed: BTreeSet<_> = code.nodes().filter(|&node| is_for_the_compiler(node)).flat_map(words).collect();
        let declarators: Vec<_> = code.nodes().filter(|node| node.kind() == "init_declarator").collect();
        for &declarator in declarators.iter().rev() {
            if declared_name(declarator).is_some_and(|name| fixed.contains(code.of(name))) {
                fixed.extend(words(declarator));
            }
        }
        Self { code, fixed }
    }

    /// There is none for an edit that needs a build of its own.
    pub fn around(&self, edit: &Edit) -> Option<Site> {
        let site = |node: Node, range, form| Site { range, depth: 2 * ancestors(node).count(), form };
        if edit.fills_gap {
            let block = self.code.around(&(edit.range.start - 1..edit.range.end + 1));
            let block = ancestors(block).find(|&outer| is_block(outer))?;
            let gap = site(block, edit.range.clone(), Form::Gap);
            return Some(Site { depth: gap.depth + 2, ..gap });
        }
        let innermost = self.code.around(&edit.range);
        let function = function_of(innermost)?;
        if self.code.of(function).split('(').next()?.contains("const") && !self.code.of(function).contains("__global__")
        {
            return None;
        }
        // Without its stray semicolon, a branch or a loop takes the next statement for its body.
        let skipped = if edit.text.is_empty() { ancestors(innermost).position(is_block)? } else { 0 };
        for node in ancestors(innermost).skip(skipped).take_while(|&node| node != function) {
            if node.kind() == "declaration" && node.parent().is_some_and(is_block) {
                let last = *children(node.parent()?).last()?;
                let tail = site(node, node.start_byte()..last.end_byte(), Form::Tail);
                return Some(Site { depth: tail.depth - 1, ..tail }).filter(|tail| self.can_be_copied(tail));
            }
            let form = if self.code.is_rust { rust_form(node) } else { self.cpp_form(node) };
            if let Some(form) = form {
                return Some(site(node, node.byte_range(), form)).filter(|site| self.can_be_copied(site));
            }
        }
        None
    }

    /// Each copy of a static variable would be another variable.
    fn can_be_copied(&self, site: &Site) -> bool {
        !["__shared__", "static ", "#if", "#endif"].iter().any(|word| self.code.text[site.range.clone()].contains(word))
    }

    fn starts_a_local_array(&self, list: Node) -> bool {
        let declaration = ancestors(list).find(|outer| outer.kind() == "declaration");
        let head = declaration.map_or("", |declaration| &self.code.text[declaration.start_byte()..list.start_byte()]);
        head.contains('[') && !head.contains("constexpr") && !head.contains("static")
    }

    fn cpp_form(&self, node: Node) -> Option<Form> {
        let (code, parent) = (self.code, node.parent()?);
        let as_type = |name: &str| Some(Form::Value(Some(name.into())));
        if parent.kind() == "init_declarator" && is_field(node, "value") || is_misread_arguments(node) {
            let (name, head) =
                (code.of(declared_name(parent)?), &code.text[parent.parent()?.start_byte()..node.start_byte()]);
            let is_special = ["constexpr", "static", "&", "[", "auto"].iter().any(|word| head.contains(word));
            return match node.kind() {
                _ if is_special || self.fixed.contains(name) => None,
                "argument_list" | "parameter_list" | "initializer_list" => Some(Form::Arguments(name.into())),
                _ => as_type(&format!("decltype({name})")),
            };
        }
        // A launch takes long to compile, so its values are sites of their own.
        let is_launch = |call: Node| children(call).iter().any(|child| child.kind() == "kernel_call_syntax");
        match node.kind() {
            "declaration" | "case_statement" => None,
            _ if parent.kind() == "initializer_list" && is_number(node) && self.starts_a_local_array(parent) => {
                Some(Form::Value(None))
            }
            _ if parent.kind() == "kernel_call_syntax" => ["dim3", "dim3", "size_t"]
                .get(children(parent).iter().position(|&it| it == node)?)
                .and_then(|it| as_type(it)),
            _ if parent.kind() == "argument_list" && node.is_named() && parent.parent().is_some_and(is_launch) => {
                as_type(&format!("decltype(({}) + 0)", code.of(node)))
            }
            _ if is_condition(node) && parent.kind() != "conditional_expression" && parent.kind() != "do_statement" => {
                as_type("bool")
            }
            _ if parent.kind() == "for_statement" && !is_field(node, "body") => as_type("void"),
            "compound_statement" if !parent.kind().ends_with("_statement") => Some(Form::Statement),
            kind if kind.ends_with("_statement") => Some(Form::Statement),
            _ => None,
        }
    }
}

fn rust_form(node: Node) -> Option<Form> {
    let parent = node.parent()?;
    let is_value = parent.kind() == "let_declaration" && is_field(node, "value") || is_condition(node);
    match node.kind() {
        "expression_statement" => Some(Form::Statement),
        "let_condition" | "let_declaration" | "const_item" => None,
        _ if is_value || is_block(parent) && node.is_named() => Some(Form::Value(None)),
        _ => None,
    }
}
