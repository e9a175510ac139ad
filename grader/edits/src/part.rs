//! The part of the code that a place is in, and what it is for.

use crate::{Code, scope::Scope, syntax::*};
use grader_model::mistake::{Part, Purpose};
use std::ops::Range;
use tree_sitter::Node;

/// A part has at least this many lines where its function has, so that it does not give the line away.
const FEWEST_LINES: usize = 5;
/// A variable is followed to its uses this many times.
const MOST_STEPS: usize = 3;

pub fn part_at(code: &Code, range: &Range<usize>) -> Part {
    let node = code.around(range);
    let name = |function: Node| {
        let name =
            function.child_by_field_name("name").or(function.child_by_field_name("declarator").and_then(declared_name));
        name.map(|name| code.of(name).to_owned())
    };
    let purpose = purpose(code, &Scope::of(code), node, MOST_STEPS);
    let function = function_of(node);
    let purpose = if function.is_none() { Purpose::Setting } else { purpose };
    Part { function: function.and_then(name), purpose, lines: stretch(code, node, code.line_at(range.start)) }
}

/// The lines between blank lines that hold this one, or more of them if those are few.
fn stretch(code: &Code, node: Node, line: u32) -> [u32; 2] {
    let whole = function_of(node).or(ancestors(node).last()).unwrap_or(node);
    let (top, bottom) = (code.line_at(whole.start_byte()), code.line_at(whole.end_byte().saturating_sub(1)));
    let is_blank = |line: u32| code.span_of_line(line).is_none_or(|span| span.is_empty());
    let (mut first, mut last) = (line, line);
    loop {
        first = (top..first).rev().find(|&line| is_blank(line - 1)).unwrap_or(top.min(line));
        if (last - first) as usize + 1 < FEWEST_LINES || !is_blank(last + 1) {
            last = (last + 1..=bottom).find(|&line| is_blank(line + 1)).unwrap_or(bottom.max(line));
        }
        if (last - first) as usize + 1 >= FEWEST_LINES || first <= top && last >= bottom {
            return [first, last];
        }
    }
}

fn purpose(code: &Code, scope: &Scope, node: Node, steps: usize) -> Purpose {
    for inner in ancestors(node) {
        let (callee, declared) = (code.callee_name(inner), code.field(inner, "type"));
        let is_launch = inner.kind() == "kernel_call_syntax"
            || declared == "dim3"
            || code.field(inner, "name") == "LaunchConfig"
            || callee == "arg"
            || children(inner).iter().any(|child| child.kind() == "kernel_call_syntax");
        let moves_memory = ["alloc", "Malloc", "emcpy", "emset", "clone_"].iter().any(|word| callee.contains(word));
        match inner.kind() {
            _ if is_launch => return Purpose::Launch,
            _ if moves_memory => return Purpose::Memory,
            "subscript_argument_list" => return Purpose::Index,
            "subscript_expression" if inner == node => return Purpose::Index,
            "array_declarator" => return Purpose::Memory,
            _ if inner.parent().is_some_and(is_loop) && !is_field(inner, "body") => return Purpose::Loop,
            _ if is_condition(inner) => return Purpose::Test,
            "init_declarator" | "let_declaration"
                if steps > 0 && parent_kind(inner.parent().unwrap_or(inner)) != "for_statement" =>
            {
                return purpose_of_variable(code, scope, inner, steps - 1);
            }
            _ if is_block(inner) || inner.kind() == "expression_statement" => break,
            _ => {}
        }
    }
    Purpose::Value
}

/// A variable is for what it is used for.
fn purpose_of_variable(code: &Code, scope: &Scope, declarator: Node, steps: usize) -> Purpose {
    if declarator.parent().is_some_and(|declaration| code.field(declaration, "type") == "dim3") {
        return Purpose::Launch;
    }
    let is_declared_here =
        |name: Node| scope.variable(name).is_some_and(|it| declarator.byte_range().contains(&it.node.start_byte()));
    let uses = function_of(declarator)
        .into_iter()
        .flat_map(descendants)
        .filter(|&it| is_use_of_name(it) && is_declared_here(it));
    let purposes: Vec<_> = uses.map(|name| purpose(code, scope, name, steps)).collect();
    let ranked = [Purpose::Index, Purpose::Memory, Purpose::Launch, Purpose::Loop, Purpose::Test];
    ranked.into_iter().find(|purpose| purposes.contains(purpose)).unwrap_or_default()
}
