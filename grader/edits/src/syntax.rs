//! A parsed file of CUDA C++ or of Rust, and the questions that both grammars can answer.

use std::ops::Range;
use tree_sitter::{Node, Parser, Tree};

/// A larger file is not edited.
const MOST_BYTES: usize = 200_000;
/// Nor is one whose syntax is nested more deeply.
const MOST_DEPTH: u32 = 200;
pub const BUILTINS: [&str; 4] = ["threadIdx", "blockIdx", "blockDim", "gridDim"];
pub const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

pub struct Code {
    pub(crate) text: String,
    pub(crate) is_rust: bool,
    tree: Tree,
    line_starts: Vec<usize>,
}

impl Code {
    /// There is none for a file in another language, or past the limits.
    pub fn parse(name: &str, text: &str) -> Option<Self> {
        let extension = name.rsplit_once('.')?.1;
        if text.len() > MOST_BYTES || ["mk", "c"].contains(&extension) {
            return None;
        }
        let (is_rust, mut parser) = (extension == "rs", Parser::new());
        parser
            .set_language(&if is_rust { tree_sitter_rust::LANGUAGE } else { tree_sitter_cuda::LANGUAGE }.into())
            .ok()?;
        let tree = parser.parse(text, None)?;
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let is_shallow = with_depths(tree.root_node()).all(|(_, depth)| depth <= MOST_DEPTH);
        is_shallow.then(|| Self { text: text.into(), is_rust, tree, line_starts })
    }

    /// The bodies of the macros as initial values of variables, each at its own offset, and blanks elsewhere.
    pub(crate) fn macro_bodies(&self) -> Option<Self> {
        const HEAD: &[u8] = b"int _=";
        let mut text: Vec<_> = self.text.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }).collect();
        text.push(b' ');
        let is_definition = |node: &Node| matches!(node.kind(), "preproc_def" | "preproc_function_def");
        for body in self.nodes().filter(is_definition).filter_map(|node| node.child_by_field_name("value")) {
            let (start, code) = (body.start_byte(), self.of(body).split("//").next()?.trim_end());
            if !code.contains([';', '\n', '#', '"']) {
                let declaration = [HEAD, code.as_bytes(), b";"].concat();
                text[start - HEAD.len()..][..declaration.len()].copy_from_slice(&declaration);
            }
        }
        let parsed = Self::parse("macros.cu", str::from_utf8(&text).ok()?)?;
        Some(Self { line_starts: self.line_starts.clone(), ..parsed })
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        descendants(self.tree.root_node())
    }

    pub(crate) fn of(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    /// The text of a node's field, which is empty if there is no such field.
    pub(crate) fn field(&self, node: Node, name: &str) -> &str {
        node.child_by_field_name(name).map_or("", |child| self.of(child))
    }

    pub(crate) fn line_at(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The bytes of a line, without the blanks around them.
    pub fn span_of_line(&self, line: u32) -> Option<Range<usize>> {
        let start = *self.line_starts.get(line.checked_sub(1)? as usize)?;
        let text = self.text[start..].lines().next().unwrap_or_default().trim_end();
        Some(start + text.len() - text.trim_start().len()..start + text.len())
    }

    /// The smallest node that holds these bytes.
    pub(crate) fn around(&self, range: &Range<usize>) -> Node<'_> {
        let root = self.tree.root_node();
        root.descendant_for_byte_range(range.start, range.end).unwrap_or(root)
    }

    /// `threadIdx.x` and the like.
    pub(crate) fn is_builtin(&self, node: Node) -> bool {
        node.kind() == "field_expression" && BUILTINS.contains(&self.field(node, "argument"))
    }

    pub(crate) fn is_comparison(&self, node: Node) -> bool {
        node.kind() == "binary_expression" && COMPARISONS.contains(&self.field(node, "operator"))
    }

    pub(crate) fn is_logical(&self, node: Node) -> bool {
        node.kind() == "binary_expression" && matches!(self.field(node, "operator"), "&&" | "||")
    }

    pub fn runs_on_device(&self, range: &Range<usize>) -> bool {
        self.is_on_device(self.around(range))
    }

    /// Whether the node is in a function that runs on the device.
    pub(crate) fn is_on_device(&self, node: Node) -> bool {
        function_of(node).is_some_and(|function| {
            let head = self.of(function).split('{').next().unwrap_or_default();
            head.contains("__global__") || head.contains("__device__")
        })
    }

    /// The last name of what a call calls, without any template's arguments.
    pub(crate) fn callee<'a>(&self, call: Node<'a>) -> Option<Node<'a>> {
        let function = call.child_by_field_name("function").filter(|_| call.kind() == "call_expression");
        let inner =
            |node: &Node<'a>| ["function", "field", "name"].iter().find_map(|name| node.child_by_field_name(name));
        std::iter::successors(function, inner).last()
    }

    pub(crate) fn callee_name(&self, call: Node) -> &str {
        self.callee(call).map_or("", |name| self.of(name))
    }

    /// The names that are used inside a node, with a built-in variable's axis.
    pub(crate) fn names_in(&self, node: Node) -> Vec<&str> {
        let named = descendants(node).filter(|&inner| self.is_builtin(inner) || is_use_of_name(inner));
        named.map(|inner| self.of(inner)).filter(|name| !BUILTINS.contains(name)).collect()
    }

    /// The node's text as the operand of any operator.
    pub(crate) fn as_operand(&self, node: Node) -> String {
        let is_loose = matches!(node.kind(), "binary_expression" | "conditional_expression" | "type_cast_expression");
        if is_loose { format!("({})", self.of(node)) } else { self.of(node).into() }
    }
}

fn with_depths(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, u32)> {
    let mut stack = vec![(node, 0)];
    std::iter::from_fn(move || {
        let (node, depth) = stack.pop()?;
        stack.extend(children(node).into_iter().rev().map(|child| (child, depth + 1)));
        Some((node, depth))
    })
}

/// The node and the named nodes inside it, in the order of the text.
pub fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    with_depths(node).map(|(node, _)| node)
}

/// The named children, without comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.kind().ends_with("comment")).collect()
}

/// The node and all that hold it, from the inside out.
pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(node), Node::parent)
}

pub fn parent_kind(node: Node<'_>) -> &str {
    node.parent().map_or("", |parent| parent.kind())
}

/// Whether the node is its parent's field of this name.
pub fn is_field(node: Node, name: &str) -> bool {
    node.parent().is_some_and(|parent| parent.children_by_field_name(name, &mut parent.walk()).any(|it| it == node))
}

pub fn function_of(node: Node<'_>) -> Option<Node<'_>> {
    ancestors(node).find(|outer| matches!(outer.kind(), "function_definition" | "function_item"))
}

pub fn is_block(node: Node) -> bool {
    matches!(node.kind(), "compound_statement" | "block")
}

pub fn is_loop(node: Node) -> bool {
    matches!(node.kind(), "for_statement" | "while_statement" | "do_statement" | "for_expression" | "while_expression")
}

pub fn is_number(node: Node) -> bool {
    matches!(node.kind(), "number_literal" | "integer_literal" | "float_literal")
}

/// Whether the node is the whole condition of a branch or of a loop.
pub fn is_condition(node: Node) -> bool {
    parent_kind(node) == "condition_clause" || is_field(node, "condition") && node.kind() != "condition_clause"
}

/// In a function, `dim3 grid(a, b);` reads as the declaration of another function. This is its `(a, b)`.
pub fn is_misread_arguments(node: Node) -> bool {
    let declaration = node.parent().and_then(|declarator| declarator.parent());
    node.kind() == "parameter_list"
        && declaration.is_some_and(|it| it.kind() == "declaration" && it.parent().is_some_and(is_block))
}

pub fn is_argument_list(node: Node) -> bool {
    matches!(node.kind(), "argument_list" | "arguments" | "kernel_call_syntax" | "tuple_expression")
        || is_misread_arguments(node)
}

/// Whether the node is a name that stands for a value, and not one that is declared or called there.
pub fn is_use_of_name(node: Node) -> bool {
    let is_elsewhere = || {
        ["declarator", "function", "pattern", "name", "macro", "path"].iter().any(|field| is_field(node, field))
            || parent_kind(node).ends_with("_pattern")
            || matches!(parent_kind(node), "reference_declarator" | "preproc_params" | "use_list")
    };
    match node.kind() {
        "identifier" => !is_elsewhere(),
        "parameter_declaration" => node.named_child_count() == 1 && node.parent().is_some_and(is_misread_arguments),
        _ => false,
    }
}

/// The name that a declarator of C++ declares.
pub fn declared_name(declarator: Node<'_>) -> Option<Node<'_>> {
    descendants(declarator).find(|node| node.kind() == "identifier")
}

/// `a` for `a[i][j]`, `*a`, `&a[i]` or `a.x`.
pub fn base_of(node: Node<'_>) -> Node<'_> {
    let inner = match node.kind() {
        "subscript_expression" | "pointer_expression" | "field_expression" => node.child_by_field_name("argument"),
        "cast_expression" | "reference_expression" => node.child_by_field_name("value"),
        "parenthesized_expression" => node.named_child(0),
        _ => None,
    };
    inner.map_or(node, base_of)
}

/// What an assignment, an increment or an atomic changes.
pub fn target_of<'a>(code: &Code, node: Node<'a>) -> Option<Node<'a>> {
    match node.kind() {
        "assignment_expression" | "compound_assignment_expr" => node.child_by_field_name("left"),
        "update_expression" => node.child_by_field_name("argument"),
        _ if code.callee_name(node).starts_with("atomic") => node.child_by_field_name("arguments")?.named_child(0),
        _ => None,
    }
}
