//! Has x86-64 assembly report its data flow, for a traced build. `protocol::flow` describes the result.
//!
//! The compilers' hooks see only memory that other threads could see. This pass sees registers and local variables too.

mod effects;
mod operands;

use effects::{Effects, uses_flags};
use grader_model::protocol::flow::{FLAGS, Operand, RAX, Verb};
use operands::{Argument, RBP, RSP, Register};
use std::{collections::BTreeSet, fmt::Write};

/// The registers that hold a call's arguments, in order: `rdi`, `rsi`, `rdx`, `rcx`, `r8` and `r9`.
const INTEGER_ARGUMENTS: [u16; 6] = [7, 6, 2, 1, 8, 9];
const FLOAT_ARGUMENTS: std::ops::Range<u16> = 16..24;
/// These calls are the compilers' or the translation's own, and move none of the program's data.
const HOOKS: [&str; 9] = [
    "__tsan_",
    "__ubsan_",
    "__sanitizer_",
    "__tls_get_addr",
    "__grader_aligned",
    "_ZN8__grader11unset_bytes",
    "_ZN8__grader9reach_end",
    "_ZN8__grader12is_on_device",
    "_ZN8__grader13is_only_asked",
];

enum Line<'a> {
    Label(&'a str),
    /// The file and the line of the source that the next instructions come from.
    Place(&'a str, &'a str),
    Instruction(&'a str, &'a str),
    Other,
}

impl<'a> Line<'a> {
    fn parse(text: &'a str) -> Self {
        let code = text.split('#').next().unwrap_or_default().trim();
        let (name, rest) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        let mut words = rest.split_whitespace();
        match name {
            ".loc" => Self::Place(words.next().unwrap_or_default(), words.next().unwrap_or_default()),
            _ if rest.is_empty() && name.ends_with(':') => Self::Label(name.trim_end_matches(':')),
            _ if name.starts_with(|first: char| first.is_ascii_lowercase()) && text.starts_with('\t') => {
                Self::Instruction(name, rest.trim())
            }
            _ => Self::Other,
        }
    }
}

/// Whether the code that starts here runs straight into the report of a failed check.
fn reports_a_failure(lines: &[Line]) -> bool {
    let instructions = lines.iter().filter_map(|line| match *line {
        Line::Instruction(name, rest) => Some(Some((name, rest))),
        Line::Label(label) if label.starts_with(".LBB") || label[2.min(label.len())..].parse::<u32>().is_ok() => {
            Some(None)
        }
        _ => None,
    });
    let mut straight = instructions.map_while(|it| it.filter(|(name, _)| !name.starts_with('j')));
    straight.any(|(name, target)| name.starts_with("call") && target.starts_with("__ubsan_handle"))
}

/// The registers that have been written since the last call, and those of them that have not been read since.
#[derive(Default)]
struct Usage {
    written: u32,
    unread: u32,
}

impl Usage {
    fn note(&mut self, name: &str, arguments: &[Argument]) {
        for argument in arguments {
            let registers = if let Argument::Memory(_, inside) = argument {
                inside.clone()
            } else {
                Vec::from_iter(argument.register())
            };
            registers.iter().for_each(|register| self.unread &= !(1 << register.number));
        }
        let only_reads =
            ["cmp", "test", "push", "comi", "ucomi", "div", "idiv", "mul"].iter().any(|it| name.starts_with(it));
        let is_vector_arithmetic = arguments.len() == 2 && (name.starts_with("div") || name.starts_with("mul"));
        if let Some(register) =
            arguments.last().and_then(Argument::register).filter(|_| !only_reads || is_vector_arithmetic)
        {
            self.written |= 1 << register.number;
            self.unread |= 1 << register.number;
        }
    }

    /// A function's parameters are not known here. But unoptimised code reads every temporary, and no argument.
    fn arguments(&self, function: &str) -> Vec<Register> {
        let has = |set: u32, number: u16| set >> number & 1 == 1;
        let mut integers =
            Vec::from_iter(INTEGER_ARGUMENTS.into_iter().take_while(|&number| has(self.written, number)));
        let mut floats = Vec::from_iter(FLOAT_ARGUMENTS);
        for numbers in [&mut integers, &mut floats] {
            numbers.truncate(numbers.iter().rposition(|&number| has(self.unread, number)).map_or(0, |last| last + 1));
        }
        // Clang hands one mathematical function's result straight to the next.
        if integers.is_empty() && floats.is_empty() && !function.starts_with("_Z") {
            floats.push(FLOAT_ARGUMENTS.start);
        }
        integers.into_iter().chain(floats).map(|number| Register::general(number, 8)).collect()
    }
}

#[derive(Default)]
struct Writer<'a> {
    code: String,
    tables: String,
    segments: usize,
    /// The open segment: its text from its first instruction on, the memory that this names, and its effects.
    text: String,
    address: Option<&'a str>,
    effects: Effects,
    usage: Usage,
}

impl<'a> Writer<'a> {
    fn end_segment(&mut self) {
        let (Effects(ops), address) = (std::mem::take(&mut self.effects), self.address.take());
        if !ops.is_empty() {
            self.segments += 1;
            self.code += "\tpushq %rax\n\tpushq %rcx\n";
            if let Some(address) = address {
                let correction = if address.contains("(%rsp") { "\tleaq 16(%rax), %rax\n" } else { "" };
                _ = write!(self.code, "\tleaq {address}, %rax\n{correction}");
            }
            _ = write!(self.code, "\tleaq .Lflow{}(%rip), %rcx\n\tcall __grader_flow\n", self.segments);
            let words: Vec<_> = ops.iter().flat_map(|op| op.encode()).map(|word| word.to_string()).collect();
            _ = write!(self.tables, ".Lflow{}:\n\t.long {},{}\n", self.segments, ops.len(), words.join(","));
        }
        self.code += &std::mem::take(&mut self.text);
    }

    /// Ends the segment after this instruction. A marker is due in the next one.
    fn end_after(&mut self, line: &str, marker: Option<Verb>) {
        self.text.extend([line, "\n"]);
        self.end_segment();
        marker.into_iter().for_each(|verb| self.effects.mark(verb));
    }

    fn call(&mut self, line: &str, function: &str) {
        let usage = std::mem::take(&mut self.usage);
        let function = function.trim_end_matches("@PLT");
        match function.trim_start_matches("__tsan_") {
            name @ ("memcpy" | "memmove" | "memset") => {
                self.end_segment();
                self.effects.take([(Register::general(INTEGER_ARGUMENTS[1], 1).operand(), 1)]);
                self.effects.mark(if name == "memset" { Verb::FillBlock } else { Verb::CopyBlock });
                // The hooks have by then given the copy's loads their line.
                self.end_after(line, None);
            }
            _ if HOOKS.iter().any(|start| function.starts_with(start)) => {
                self.effects.clear(Register::general(RAX, 8).operand(), 8);
                self.text.extend([line, "\n"]);
            }
            _ => {
                // A segment's effects apply at its start, and a hook that runs after that would seem to be in the call.
                self.end_segment();
                self.effects.take(usage.arguments(function).into_iter().map(|register| (register.operand(), 8)));
                self.effects.mark(Verb::Call);
                self.end_after(line, Some(Verb::Return));
            }
        }
    }

    /// `rep movsq` or `rep stosl`.
    fn repeat(&mut self, line: &str) {
        let name = line.split([' ', '\t', ';']).find(|word| word.starts_with("movs") || word.starts_with("stos"));
        if let Some((name, power)) = name.and_then(|name| Some((name, "bwlq".find(name.chars().nth(4)?)?))) {
            self.end_segment();
            self.effects.take([(Register::general(RAX, 8).operand(), 1 << power)]);
            let verb = if name.starts_with("movs") { Verb::CopyBlock } else { Verb::FillBlock };
            self.effects.add(verb, 1 << power, Operand::Constant, Operand::Constant);
        }
        self.end_after(line, None);
    }

    fn plain(&mut self, line: &str, name: &str, rest: &'a str, flags_matter: bool) {
        let arguments = Argument::list(rest);
        self.usage.note(name, &arguments);
        let memory = arguments
            .iter()
            .find_map(|it| if let Argument::Memory(text, inside) = it { Some((text, inside)) } else { None });
        if let Some((&address, registers)) = memory.filter(|_| !name.starts_with("lea") && !name.starts_with("nop")) {
            self.end_segment();
            self.address = Some(address);
            for register in registers.iter().filter(|register| ![RBP, RSP].contains(&register.number)) {
                self.effects.add(Verb::Index, 8, Operand::Constant, register.operand());
            }
        }
        let changed = arguments.last().and_then(Argument::register).map(|register| register.number);
        let moves_stack = name.starts_with("push") || name.starts_with("pop") || name == "leave";
        if !matches!(changed, Some(RBP | RSP)) {
            self.effects.instruction(name, &arguments, flags_matter);
        }
        if name.starts_with("mov") && rest == "%rsp, %rbp" {
            self.end_after(line, Some(Verb::Enter));
        } else if moves_stack || matches!(changed, Some(RBP | RSP)) {
            self.end_after(line, None);
        } else {
            self.text.extend([line, "\n"]);
        }
    }
}

pub fn instrument(assembly: &str) -> String {
    let lines: Vec<_> = assembly.lines().map(Line::parse).collect();
    let is_failure = |index: usize| reports_a_failure(&lines[index + 1..]);
    let failures: BTreeSet<_> = (0..lines.len())
        .filter_map(|index| {
            if let Line::Label(label) = lines[index] { Some(label).filter(|_| is_failure(index)) } else { None }
        })
        .collect();
    let (mut writer, mut place) = (Writer::default(), ("", ""));
    for (index, (text, line)) in assembly.lines().zip(&lines).enumerate() {
        match *line {
            Line::Instruction(name, function) if name.starts_with("call") => writer.call(text, function),
            Line::Instruction(name, _) if name.starts_with("rep") => writer.repeat(text),
            Line::Instruction(name, target) if name.starts_with('j') || name.starts_with("ret") => {
                // The compiler's own checks decide nothing in the program.
                if uses_flags(name) && !failures.contains(target) && !is_failure(index) {
                    writer.effects.take([(Operand::Register(FLAGS), 1)]);
                    writer.effects.mark(Verb::Branch);
                }
                writer.end_after(text, None);
            }
            Line::Instruction(name, rest) => {
                let mut later = lines[index + 1..]
                    .iter()
                    .filter_map(|line| if let Line::Instruction(name, _) = *line { Some(name) } else { None });
                let flags_matter = later
                    .find(|name| !name.starts_with("mov"))
                    .is_some_and(|name| uses_flags(name) && !["jo", "jno"].contains(&name));
                writer.plain(text, name, rest, flags_matter);
            }
            _ => {
                // Clang puts labels for the debug information among a block's instructions, where nothing jumps to.
                let starts_anew = match *line {
                    Line::Label(label) => !label.starts_with(".Ltmp"),
                    Line::Place(file, line) => std::mem::replace(&mut place, (file, line)) != place,
                    _ => text.contains(".section") || text.contains(".cfi_endproc"),
                };
                if starts_anew {
                    writer.end_segment();
                }
                if writer.text.is_empty() { &mut writer.code } else { &mut writer.text }.extend([text, "\n"]);
            }
        }
    }
    writer.end_segment();
    writer.code + "\t.section .rodata\n\t.balign 4\n" + &writer.tables
}
