//! One function for another, arguments in the wrong order, and updates that should be atomic.

use super::Proposals;
use crate::{scope::Class, syntax::*};
use grader_model::mistake::Idea;
use tree_sitter::Node;

/// In each family any member may stand for any other.
const FAMILIES: [&[&str]; 13] = [
    &["min", "max"],
    &["fminf", "fmaxf"],
    &["fmin", "fmax"],
    &["floorf", "ceilf", "roundf"],
    &["floor", "ceil", "round"],
    &["sinf", "cosf"],
    &["abs", "fabsf"],
    &["atomicAdd", "atomicSub", "atomicMax", "atomicMin", "atomicExch", "atomicInc", "atomicOr"],
    &["__shfl_down_sync", "__shfl_up_sync", "__shfl_xor_sync", "__shfl_sync"],
    &["__any_sync", "__all_sync"],
    &["alloc", "alloc_zeros"],
    &["cudaMemcpy", "cudaMemcpyAsync"],
    &["cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost", "cudaMemcpyDeviceToDevice"],
];
const WAITS: [&str; 4] = ["__syncthreads", "__syncwarp", "__threadfence", "__threadfence_block"];

impl Proposals<'_> {
    pub(super) fn calls(&self, node: Node) {
        let code = self.code;
        if matches!(node.kind(), "identifier" | "field_identifier") {
            let name = code.of(node);
            let idea = match name {
                "alloc" => Idea::InitialValue,
                _ if name.starts_with("cudaMemcpy") => Idea::Copy,
                _ => Idea::Function,
            };
            for new in FAMILIES.iter().filter(|family| family.contains(&name)).flat_map(|family| family.iter()) {
                self.replace(node, *new, idea, 2.0);
            }
        }
        if WAITS.contains(&code.callee_name(node)) {
            self.replace(node, "__syncthreads()", Idea::Barrier, 0.8);
            self.replace(node, "__syncwarp()", Idea::Barrier, 1.2);
        }
        if is_argument_list(node) {
            self.exchange_arguments(node);
        }
        if code.callee_name(node) == "arg" {
            self.exchange_kernel_arguments(node);
        }
        if let ([first, second], "min" | "max" | "fminf" | "fmaxf") =
            (&self.arguments(node)[..], code.callee_name(node))
        {
            self.replace_operand(node, code.of(*first).into(), Idea::ExtraTerm, 4.0);
            self.replace_operand(node, code.of(*second).into(), Idea::ExtraTerm, 4.2);
        }
        if code.is_on_device(node) && parent_kind(node) == "expression_statement" {
            self.make_atomic(node);
        }
    }

    pub(super) fn arguments<'a>(&self, call: Node<'a>) -> Vec<Node<'a>> {
        call.child_by_field_name("arguments").map(children).unwrap_or_default()
    }

    fn exchange_arguments(&self, list: Node) {
        let arguments = children(list);
        for (index, &first) in arguments.iter().enumerate() {
            for (distance, &second) in arguments[index + 1..].iter().enumerate() {
                let [one, other] = [first, second].map(|argument| self.scope.class(argument));
                if one == other || one.is_number() && other.is_number() {
                    self.exchange(first, second, if distance == 0 { 2.3 } else { 3.2 });
                }
                // In Rust the `&` and the `&mut` stay where they are.
                if let (Some(one), Some(other)) =
                    (first.child_by_field_name("value"), second.child_by_field_name("value"))
                {
                    self.exchange(one, other, 2.3);
                }
            }
        }
    }

    /// A Rust host gives a kernel its arguments in a chain of calls.
    fn exchange_kernel_arguments<'a>(&self, call: Node<'a>) {
        let earlier = |call: &Node<'a>| call.child_by_field_name("function")?.child_by_field_name("value");
        let chain = std::iter::successors(Some(call), earlier).flat_map(|call| self.arguments(call));
        if let [last, ref others @ ..] = chain.collect::<Vec<_>>()[..] {
            others.iter().for_each(|&other| self.exchange(other, last, 2.4));
        }
    }

    fn make_atomic(&self, node: Node) {
        let code = self.code;
        let Some(target) = target_of(code, node).filter(|_| node.kind() != "call_expression") else { return };
        let is_shared_scalar = self.scope.variable(target).is_none_or(|variable| {
            ancestors(variable.node).any(|outer| outer.kind() == "declaration" && code.of(outer).contains("__shared__"))
        });
        if self.scope.class(base_of(target)) != Class::Memory && !is_shared_scalar {
            return;
        }
        let (place, value) = (code.of(target), node.child_by_field_name("right"));
        let put = |function: &str, value: &str, cost| {
            self.replace(node, format!("{function}(&({place}), {value})"), Idea::Atomic, cost);
        };
        let Some(value) = value else {
            return put(if code.of(node).contains("++") { "atomicAdd" } else { "atomicSub" }, "1", 2.0);
        };
        let parts = if value.kind() == "call_expression" { self.arguments(value) } else { children(value) };
        let other = match parts[..] {
            [first, second] if code.of(first) == place => Some(second),
            [first, second] if code.of(second) == place => Some(first),
            _ => None,
        };
        match (code.field(node, "operator"), other, code.callee_name(value)) {
            ("+=", ..) => put("atomicAdd", code.of(value), 2.0),
            ("-=", ..) => put("atomicSub", code.of(value), 2.0),
            ("|=", ..) => put("atomicOr", code.of(value), 2.0),
            (_, Some(other), "max") => put("atomicMax", code.of(other), 2.0),
            (_, Some(other), "min") => put("atomicMin", code.of(other), 2.0),
            (_, Some(other), _) => put("atomicAdd", code.of(other), 2.0),
            _ => ["atomicAdd", "atomicMax", "atomicMin"].iter().for_each(|name| put(name, code.of(value), 3.6)),
        }
    }
}
