//! A statement that is missing, is too many, or stands in the wrong place.

use super::Proposals;
use crate::{scope::Class, syntax::*};
use grader_model::mistake::Idea;
use tree_sitter::Node;

const JUMPS: [&str; 3] = ["break;", "continue;", "return;"];

impl Proposals<'_> {
    pub(super) fn statements(&self, node: Node) {
        let (code, text) = (self.code, self.code.of(node));
        if JUMPS.contains(&text) && ancestors(node).any(is_loop) {
            JUMPS.iter().for_each(|new| self.replace(node, *new, Idea::Flow, 2.2));
        }
        if text == ";" && !node.parent().is_some_and(is_block) {
            self.replace(node, "", Idea::Flow, 0.5);
        } else if node.kind() == "expression_statement" || JUMPS.contains(&text) {
            let is_simple = !text.contains('\n') && text.ends_with(';');
            is_simple.then(|| self.replace(node, ";", Idea::ExtraStatement, 4.0));
        }
        if is_condition(node) && !ancestors(node).take(3).any(is_loop) {
            self.replace(node, "true", Idea::Condition, 3.8);
        }
        if let (Some(keyword), "if_statement" | "while_statement") = (node.child(0), node.kind()) {
            self.replace(keyword, if code.of(keyword) == "if" { "while" } else { "if" }, Idea::Flow, 4.5);
        }
        if is_block(node) && function_of(node).is_some() {
            self.move_statements(node);
            match (code.is_rust, code.is_on_device(node)) {
                (true, _) => {}
                (false, true) => self.add_on_device(node),
                (false, false) => self.add_on_host(node),
            }
        }
    }

    fn move_statements(&self, block: Node) {
        let (code, statements) = (self.code, children(block));
        let is_movable = |statement: &Node| statement.kind().ends_with("_statement");
        for pair in statements.windows(2).filter(|pair| pair.iter().all(is_movable)) {
            let between = &code.text[pair[0].end_byte()..pair[1].start_byte()];
            let text = [code.of(pair[1]), between, code.of(pair[0])].concat();
            self.replace_bytes(pair[0].start_byte()..pair[1].end_byte(), text, Idea::Placement, 4.6);
        }
        let (Some(owner), Some(&last)) = (block.parent(), statements.last()) else { return };
        if !owner.parent().is_some_and(is_block) || owner.end_byte() != block.end_byte() || code.is_rust {
            return;
        }
        // The last statement of a body belongs after it, or the one after it belongs inside.
        if last.kind() == "expression_statement" {
            let rest = &code.text[last.end_byte()..block.end_byte()];
            let cost = if code.of(last).starts_with("__sync") { 2.4 } else { 4.2 };
            self.replace_bytes(
                last.start_byte()..block.end_byte(),
                [rest, code.of(last)].concat(),
                Idea::Placement,
                cost,
            );
        }
    }

    fn add_on_device(&self, block: Node) {
        let code = self.code;
        let touches_memory = |statement: Node| {
            let mut targets = descendants(statement).filter_map(|node| target_of(code, node));
            targets.any(|target| {
                self.scope
                    .variable(base_of(target))
                    .is_none_or(|it| it.class == Class::Memory || self.is_shared(it.node))
            })
        };
        for statement in children(block).into_iter().filter(|it| !it.kind().starts_with("preproc")) {
            let is_before_a_gap =
                code.text[statement.end_byte()..].lines().nth(1).is_some_and(|it| it.trim().is_empty());
            let ends_a_turn = block.parent().is_some_and(is_loop) && children(block).last() == Some(&statement);
            let cost = match (touches_memory(statement) || ends_a_turn, is_before_a_gap || ends_a_turn) {
                (false, _) if statement.kind() == "declaration" => 2.6 - 0.3 * f64::from(u8::from(is_before_a_gap)),
                (true, true) => 1.8,
                (false, true) => 2.0,
                (true, false) => 2.1,
                (false, false) => 2.6,
            };
            if !code.of(statement).starts_with("__sync") {
                self.insert(statement.end_byte(), "__syncthreads();", Idea::Barrier, cost);
                self.insert(statement.end_byte(), "__syncwarp();", Idea::Barrier, cost + 0.3);
            }
            self.add_updates(statement);
            self.add_first_values(statement);
        }
    }

    pub(super) fn is_shared(&self, name: Node) -> bool {
        ancestors(name).any(|outer| outer.kind() == "declaration" && self.code.of(outer).contains("__shared__"))
    }

    /// A counter in a loop that nothing moves on.
    fn add_updates(&self, statement: Node) {
        let Some(around) = statement.parent().and_then(|block| ancestors(block).find(|&outer| is_loop(outer))) else {
            return;
        };
        let offset = statement.end_byte();
        for counter in self.scope.visible_at(around.start_byte()) {
            let declaration = ancestors(counter.node).find(|outer| outer.kind() == "declaration");
            let may_change = declaration.is_some_and(|it| !self.code.of(it).contains("const"));
            let is_tested = self.code.field(around, "condition").contains(counter.name);
            let starts_plainly = counter.value.is_some_and(is_number);
            if counter.class != Class::Integer || counter.is_changed || !may_change || !(is_tested || starts_plainly) {
                continue;
            }
            let extra = if statement.next_named_sibling().is_none() { 0.0 } else { 0.3 };
            let put = |step: &str, cost: f64| {
                self.insert(offset, &format!("{}{step};", counter.name), Idea::MissingUpdate, cost + extra);
            };
            [("++", 2.0), ("--", 3.0), (" *= 2", 3.0), (" /= 2", 3.0)].iter().for_each(|&(step, cost)| put(step, cost));
            put(" += gridDim.x * blockDim.x", 3.0);
            for operand in self.operands(statement) {
                put(&format!(" += {}", operand.text), 3.6 + operand.cost);
                put(&format!(" = {}", operand.text), 4.0 + operand.cost);
            }
        }
    }

    /// Shared memory that nothing clears before the first barrier.
    fn add_first_values(&self, statement: Node) {
        let next = statement.next_named_sibling().map_or("", |next| self.code.of(next));
        if !next.starts_with("__syncthreads") && !self.code.of(statement).contains("__shared__") {
            return;
        }
        let offset = statement.end_byte();
        let (barrier, cost) = if next.starts_with("__syncthreads") { ("", 2.4) } else { (" __syncthreads();", 2.8) };
        for variable in self.scope.visible_at(offset).into_iter().filter(|variable| self.is_shared(variable.node)) {
            let name = variable.name;
            let clearing = match variable.class {
                Class::Memory => format!("memset({name}, 0, sizeof {name});"),
                _ => format!("{name} = 0;"),
            };
            self.insert(offset, &format!("if (threadIdx.x == 0) {clearing}{barrier}"), Idea::InitialValue, cost);
        }
    }

    /// A wait, a fill or a copy that a host leaves out.
    fn add_on_host(&self, block: Node) {
        let (code, statements) = (self.code, children(block));
        let calls =
            || statements.iter().flat_map(|&statement| descendants(statement).map(move |node| (statement, node)));
        let allocations: Vec<_> = calls().filter(|&(_, node)| code.callee_name(node) == "cudaMalloc").collect();
        let launches = statements.iter().filter(|&&statement| code.of(statement).contains("<<<"));
        for launch in launches.clone() {
            self.insert(launch.end_byte(), "cudaDeviceSynchronize();", Idea::Wait, 3.0);
        }
        let last_allocation = allocations.last().map_or(0, |(statement, _)| statement.end_byte());
        for (_, call) in &allocations {
            let [pointer, size] = self.arguments(*call)[..] else { continue };
            let (device, size) = (code.of(base_of(pointer)), code.of(size));
            let is_set_up =
                |statement: &&Node| ["cudaMalloc", "cudaMem"].iter().any(|it| code.of(**statement).contains(it));
            let first_launch = launches.clone().next().map_or(usize::MAX, Node::start_byte);
            let set_up = statements.iter().filter(is_set_up).map(Node::end_byte).filter(|&end| end <= first_launch);
            let before = set_up.max().unwrap_or(last_allocation);
            self.insert(before, &format!("cudaMemset({device}, 0, {size});"), Idea::InitialValue, 2.6);
            let after = launches.clone().next_back().map(|&launch| {
                let checks = std::iter::successors(Some(launch), Node::next_named_sibling).skip(1);
                let is_check = |it: &Node| ["Error", "Synchronize"].iter().any(|word| code.of(*it).contains(word));
                checks.take_while(is_check).last().unwrap_or(launch).end_byte()
            });
            for (offset, is_upload) in [(before, true)].into_iter().chain(after.map(|after| (after, false))) {
                for host in self.host_buffers(offset).iter().filter(|host| *host != device) {
                    let copy = match is_upload {
                        true => format!("cudaMemcpy({device}, {host}, {size}, cudaMemcpyHostToDevice);"),
                        false => format!("cudaMemcpy({host}, {device}, {size}, cudaMemcpyDeviceToHost);"),
                    };
                    self.insert(offset, &copy, Idea::Copy, 3.0);
                }
            }
        }
    }

    /// Pointers to what the host holds at this offset.
    fn host_buffers(&self, offset: usize) -> Vec<String> {
        let pointer = |variable: &crate::scope::Variable| match variable.type_name {
            name if name.contains("Image") => Some(format!("{}.bytes.data()", variable.name)),
            name if name.contains("Matrix<") => Some(format!("{}.values.data()", variable.name)),
            name if name.contains("vector<") => Some(format!("{}.data()", variable.name)),
            _ if variable.class == Class::Memory => Some(variable.name.into()),
            _ => (variable.value.is_none() && variable.class.is_number()).then(|| format!("&{}", variable.name)),
        };
        self.scope.visible_at(offset).into_iter().filter_map(pointer).collect()
    }
}
