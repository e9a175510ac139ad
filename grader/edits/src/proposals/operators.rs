//! One operator for another, operands the wrong way round, and parentheses.

use super::Proposals;
use crate::syntax::*;
use grader_model::mistake::Idea;
use tree_sitter::Node;

/// In each family any member may stand for any other.
const FAMILIES: [(&[&str], Idea); 7] = [
    (&COMPARISONS, Idea::Bound),
    (&["&&", "||"], Idea::Condition),
    (&["+", "-", "*", "/", "%"], Idea::Operator),
    (&["<<", ">>", "&", "|", "^"], Idea::Operator),
    (&["=", "+=", "-=", "*=", "/="], Idea::Update),
    (&["<<=", ">>=", "|=", "&=", "^="], Idea::Update),
    (&["++", "--"], Idea::Update),
];

/// The pairs that are confused more often than the rest of their family, or across families.
const CONFUSED: [(&str, &str, f64); 22] = [
    ("<", "<=", 1.0),
    (">", ">=", 1.0),
    ("<", ">", 2.0),
    ("<=", ">=", 2.0),
    ("<", ">=", 2.2),
    ("==", "!=", 1.5),
    ("&&", "||", 1.2),
    ("+", "-", 1.5),
    ("+", "*", 2.0),
    ("*", "/", 2.2),
    ("/", "%", 1.6),
    ("<<", ">>", 1.5),
    ("=", "+=", 1.3),
    ("+=", "-=", 1.8),
    ("++", "--", 1.8),
    ("&", "&&", 3.5),
    ("|", "||", 3.5),
    ("^", "*", 3.5),
    ("%", "&", 3.5),
    ("/", ">>", 3.8),
    ("*", "<<", 3.8),
    ("=", ">>=", 4.0),
];
const OTHER_IN_FAMILY: f64 = 2.6;

fn precedence(operator: &str) -> u8 {
    match operator {
        "*" | "/" | "%" => 6,
        "+" | "-" => 5,
        "<<" | ">>" => 4,
        "&" | "|" | "^" => 2,
        "&&" => 1,
        "||" => 0,
        _ => 3,
    }
}

impl Proposals<'_> {
    pub(super) fn operators(&self, node: Node) {
        let code = self.code;
        match node.kind() {
            "binary_expression" => {
                self.other_operators(node);
                self.regroup(node);
                self.fewer_operands(node);
            }
            "assignment_expression" | "compound_assignment_expr" | "update_expression" => self.other_operators(node),
            "unary_expression" => self.replace(node, &code.of(node)[1..], Idea::Operator, 2.2),
            "parenthesized_expression" if parent_kind(node) == "binary_expression" => {
                self.replace(node, &code.of(node)[1..code.of(node).len() - 1], Idea::Grouping, 3.0);
            }
            "conditional_expression" => {
                if let [_, first, second] = children(node)[..] {
                    self.exchange(first, second, 2.5);
                }
            }
            "range_expression" => {
                let (old, new) = if code.of(node).contains("..=") { ("..=", "..") } else { ("..", "..=") };
                self.replace(node, code.of(node).replacen(old, new, 1), Idea::Bound, 1.2);
            }
            _ => {}
        }
        if is_condition(node) {
            self.replace(node, format!("!({})", code.of(node)), Idea::Condition, 3.2);
        }
    }

    fn other_operators(&self, node: Node) {
        let Some(operator) = node.children(&mut node.walk()).find(|child| !child.is_named()) else { return };
        let old = self.code.of(operator);
        let Some(&(family, idea)) = FAMILIES.iter().find(|(family, _)| family.contains(&old)) else { return };
        for new in family {
            self.replace(operator, *new, idea, OTHER_IN_FAMILY);
        }
        for (one, other, cost) in CONFUSED.into_iter().filter(|&(one, other, _)| one == old || other == old) {
            self.replace(operator, if one == old { other } else { one }, idea, cost);
        }
        let is_statement = parent_kind(node) == "expression_statement" || is_field(node, "update");
        match old {
            "=" if !is_statement => self.replace(operator, "==", Idea::Condition, 0.5),
            "==" if is_statement => self.replace(operator, "=", Idea::Update, 0.5),
            "++" | "--" => self.other_steps(node, &old[..1]),
            _ => {}
        }
        if idea == Idea::Update && is_field(node, "update") {
            let counter = self.code.field(node, "left");
            for step in ["++", "--", " *= 2", " /= 2"].into_iter().filter(|_| !counter.is_empty()) {
                self.replace(node, format!("{counter}{step}"), Idea::Update, 3.2);
            }
        }
    }

    /// A loop that steps by one, where it should step by more.
    fn other_steps(&self, node: Node, sign: &str) {
        let counter = self.code.field(node, "argument");
        for operand in self.operands(node).iter().filter(|operand| operand.text != counter) {
            self.replace(node, format!("{counter} {sign}= {}", operand.text), Idea::Update, 4.0 + operand.cost);
        }
        if self.code.is_on_device(node) {
            self.replace(node, format!("{counter} {sign}= gridDim.x * blockDim.x"), Idea::Update, 4.0);
        }
        self.replace(node, format!("{counter} {}= 2", if sign == "+" { "*" } else { "/" }), Idea::Update, 3.5);
    }

    /// `a + b * c` for `(a + b) * c`, and the like.
    fn regroup(&self, node: Node) {
        let code = self.code;
        let operator = code.field(node, "operator");
        let [left, right] = children(node)[..] else { return };
        let group = |from: usize, to: usize, cost| {
            self.replace_bytes(from..to, format!("({})", &code.text[from..to]), Idea::Grouping, cost);
        };
        // The operands of a chain of looser operators, as far as they touch this one.
        let is_looser = |outer: &Node| {
            outer.kind() == "binary_expression" && precedence(code.field(*outer, "operator")) <= precedence(operator)
        };
        let whole = ancestors(node).take_while(is_looser).last().unwrap_or(node);
        let is_chained =
            |inner: &Node| inner.kind() == "binary_expression" || parent_kind(*inner) == "binary_expression";
        let parts = descendants(whole).filter(is_chained).filter(|&part| {
            ancestors(part).skip(1).take_while(|&outer| outer != whole).all(|outer| outer.kind() == "binary_expression")
        });
        for part in parts.filter(|part| part.kind() != "binary_expression") {
            if part.start_byte() < left.start_byte() {
                group(part.start_byte(), left.end_byte(), 2.6);
            } else if part.end_byte() > right.end_byte() {
                group(right.start_byte(), part.end_byte(), 2.8);
            }
        }
        if matches!(operator, "-" | "/" | "%" | "<<" | ">>") {
            self.exchange(left, right, 2.8);
        }
    }

    fn fewer_operands(&self, node: Node) {
        let [left, right] = children(node)[..] else { return };
        if !self.code.is_comparison(node) {
            let idea = if self.code.is_logical(node) { Idea::Condition } else { Idea::ExtraTerm };
            let cost = match right.kind() {
                "sizeof_expression" if self.code.is_on_device(node) => 1.0,
                _ if is_number(right) => 2.0,
                _ => 2.9,
            };
            self.replace(node, self.code.of(left), idea, cost);
            self.replace(node, self.code.of(right), idea, 3.2);
        }
    }
}
