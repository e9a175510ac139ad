//! Lists the edits of a file. Each module undoes one family of slips.

mod calls;
mod declarations;
mod guards;
mod names;
mod numbers;
mod operators;
mod statements;
mod terms;

pub use numbers::numbers_in;

use crate::{
    Code, Edit,
    scope::{Class, Scope},
    syntax::*,
};
use grader_model::mistake::Idea;
use std::{cell::RefCell, collections::HashSet, ops::Range};
use tree_sitter::Node;

/// These only report, and no slip in their arguments is looked for.
const SILENT_CALLS: [&str; 4] = ["fprintf", "perror", "assert", "static_assert"];

struct Proposals<'a> {
    code: &'a Code,
    scope: Scope<'a>,
    known_numbers: &'a [String],
    edits: RefCell<Vec<Edit>>,
}

/// The edits of a file, with the likeliest first. `known_numbers` are the literals of the exercise's files.
pub fn propose(code: &Code, known_numbers: &[String]) -> Vec<Edit> {
    let macros = code.macro_bodies();
    let mut edits: Vec<_> = [code].into_iter().chain(&macros).flat_map(|code| of_code(code, known_numbers)).collect();
    edits.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut seen = HashSet::new();
    edits.retain(|edit| code.text[edit.range.clone()] != edit.text && seen.insert(trimmed(&code.text, edit)));
    edits
}

/// Where an edit really differs from the text, and what it puts there. Two edits with one effect agree in this.
fn trimmed(text: &str, edit: &Edit) -> (usize, usize, Vec<u8>) {
    let (old, new) = (text[edit.range.clone()].as_bytes(), edit.text.as_bytes());
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    (edit.range.start + head, edit.range.end - tail, new[head..new.len() - tail].into())
}

fn of_code(code: &Code, known_numbers: &[String]) -> Vec<Edit> {
    let proposals = Proposals { code, scope: Scope::of(code), known_numbers, edits: RefCell::default() };
    for node in code.nodes().filter(|&node| is_editable(code, node)) {
        proposals.operators(node);
        proposals.numbers(node);
        proposals.names(node);
        proposals.terms(node);
        proposals.calls(node);
        proposals.statements(node);
        if !code.is_rust {
            proposals.guards(node);
            proposals.declarations(node);
        }
    }
    proposals.edits.into_inner()
}

fn is_editable(code: &Code, node: Node) -> bool {
    let is_closed = |outer: Node| {
        matches!(outer.kind(), "token_tree" | "use_declaration" | "launch_bounds" | "ERROR")
            || is_field(outer, "condition") && parent_kind(outer).starts_with("preproc")
            || SILENT_CALLS.contains(&code.callee_name(outer))
    };
    !ancestors(node).any(is_closed)
}

/// Something that can stand as an operand.
struct Operand {
    text: String,
    class: Class,
    /// What its use adds to an edit's cost.
    cost: f64,
}

impl Proposals<'_> {
    fn replace(&self, node: Node, text: impl Into<String>, idea: Idea, cost: f64) {
        self.replace_bytes(node.byte_range(), text, idea, cost);
    }

    /// The edit's line is the first on which it changes anything.
    fn replace_bytes(&self, range: Range<usize>, text: impl Into<String>, idea: Idea, cost: f64) {
        let mut edit = Edit { range, text: text.into(), line: 0, idea, cost, fills_gap: false };
        edit.line = self.code.line_at(trimmed(&self.code.text, &edit).0);
        self.edits.borrow_mut().push(edit);
    }

    /// Replaces an expression with one that may bind less tightly.
    fn replace_operand(&self, node: Node, text: String, idea: Idea, cost: f64) {
        let binds = matches!(
            parent_kind(node),
            "binary_expression" | "unary_expression" | "cast_expression" | "type_cast_expression" | "field_expression"
        );
        self.replace(node, if binds { format!("({text})") } else { text }, idea, cost);
    }

    /// Adds a statement at this offset, which is the end of another or of an opening brace.
    fn insert(&self, offset: usize, statement: &str, idea: Idea, cost: f64) {
        let rest = self.code.text[offset..].lines().next().unwrap_or_default().trim();
        let ends_line = rest.is_empty() || rest.starts_with("//");
        let line = self.code.line_at(offset) + u32::from(ends_line);
        let edit = Edit { range: offset..offset, text: format!(" {statement}"), line, idea, cost, fills_gap: true };
        self.edits.borrow_mut().push(edit);
    }

    fn exchange(&self, first: Node, second: Node, cost: f64) {
        let between = &self.code.text[first.end_byte()..second.start_byte()];
        let text = [self.code.of(second), between, self.code.of(first)].concat();
        self.replace_bytes(first.start_byte()..second.end_byte(), text, Idea::Order, cost);
    }

    /// The numbers that can be named beside this node: variables, fields such as `image.width`, and built-in variables.
    fn operands(&self, node: Node) -> Vec<Operand> {
        let code = self.code;
        let wanted = if code.is_rust { self.scope.rust_type(node) } else { "" };
        let converted = |text: &str, own: &str| match wanted.is_empty() || own == wanted {
            true => text.to_owned(),
            false => format!("({text} as {wanted})"),
        };
        let visible = self.scope.visible_at(node.start_byte());
        let mut operands = Vec::new();
        for (distance, variable) in visible.iter().filter(|variable| variable.class.is_number()).enumerate() {
            // A variable that nothing uses was meant for somewhere.
            let cost = if variable.uses == 0 { -1.5 } else { 0.02 * distance as f64 };
            operands.push(Operand { text: converted(variable.name, variable.type_name), class: variable.class, cost });
        }
        let is_property = |inner: &Node| match inner.kind() {
            "field_expression" => !is_field(*inner, "function") && !code.is_builtin(*inner),
            _ => matches!(code.callee_name(*inner), "len" | "size"),
        };
        for property in function_of(node).into_iter().flat_map(descendants).filter(is_property) {
            let is_visible = code.names_in(property).iter().all(|name| visible.iter().any(|it| it.name == *name));
            let text = converted(code.of(property), self.scope.rust_type(property));
            if is_visible && operands.iter().all(|known| known.text != text) {
                operands.push(Operand { text, class: Class::Integer, cost: 0.3 });
            }
        }
        if code.is_on_device(node) {
            let builtins = self.axes().iter().flat_map(|axis| BUILTINS.map(|name| format!("{name}.{axis}")));
            operands.extend(builtins.map(|text| Operand { text, class: Class::Integer, cost: 0.5 }));
        }
        operands
    }

    /// The axes of the built-in variables that the file uses.
    fn axes(&self) -> &'static [&'static str] {
        if self.code.text.contains("Idx.y") { &["x", "y"] } else { &["x"] }
    }
}
