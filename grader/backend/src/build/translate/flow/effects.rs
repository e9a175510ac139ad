//! How each instruction of unoptimised x86-64 code moves data.
//!
//! Moves, masks and shifts by whole bytes keep bytes apart, as compilers use them to pass small structs. Any other
//! instruction makes its last operand depend on all of its operands.

use super::operands::{Argument, Register};
use grader_model::protocol::flow::{FLAGS, Op, Operand, RAX, RDX, Verb, X87};

const CONSTANT: Operand = Operand::Constant;
const STATUS: Operand = Operand::Register(FLAGS);

#[derive(Default)]
pub struct Effects(pub Vec<Op>);

fn size_of_suffix(suffix: char) -> Option<u8> {
    "bwlq".find(suffix).map(|power| 1 << power)
}

/// The size that a vector instruction has from its name, as in `addss`.
fn scalar_size(name: &str) -> Option<u8> {
    [("ss", 4), ("sd", 8)].into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, size)| size)
}

pub fn uses_flags(name: &str) -> bool {
    ["j", "set", "cmov", "adc", "sbb"].iter().any(|start| name.starts_with(start)) && !name.starts_with("jmp")
}

impl Effects {
    pub fn add(&mut self, verb: Verb, size: u8, to: Operand, from: Operand) {
        let is_void =
            size == 0 && matches!(verb, Verb::Copy) || from == CONSTANT && matches!(verb, Verb::Gather | Verb::Merge);
        if !is_void {
            self.0.push(Op { verb, size, to, from });
        }
    }

    pub fn mark(&mut self, verb: Verb) {
        self.add(verb, 0, CONSTANT, CONSTANT);
    }

    pub fn take(&mut self, sources: impl IntoIterator<Item = (Operand, u8)>) {
        let mut sources = sources.into_iter().filter(|&(source, _)| source != CONSTANT);
        let (first, size) = sources.next().unwrap_or((CONSTANT, 0));
        self.add(Verb::Take, size, CONSTANT, first);
        sources.for_each(|(source, size)| self.add(Verb::Gather, size, CONSTANT, source));
    }

    fn scatter(&mut self, to: Operand, size: u8) {
        self.add(Verb::Scatter, size, to, CONSTANT);
    }

    pub fn clear(&mut self, to: Operand, size: u8) {
        self.add(Verb::Copy, size, to, CONSTANT);
    }

    /// Writing 32 bits of a register clears the others. In a vector they stay, but nothing uses them.
    fn clear_rest(&mut self, to: &Argument, written: u8) {
        if to.register().is_some() && written == 4 {
            self.clear(to.operand().plus(4), 4);
        }
    }

    fn compute(&mut self, to: &Argument, size: u8, sources: impl IntoIterator<Item = (Operand, u8)>) {
        self.take(sources);
        self.scatter(to.operand(), size);
        self.clear_rest(to, size);
    }

    fn extend(&mut self, to: &Argument, size: u8, from: Operand, from_size: u8, is_signed: bool) {
        let upper = to.operand().plus(from_size);
        self.add(Verb::Copy, from_size, to.operand(), from);
        if is_signed {
            self.take([(to.operand().plus(from_size - 1), 1)]);
            self.scatter(upper, size - from_size);
            self.clear_rest(to, size);
        } else {
            self.clear(upper, if size == 2 { 1 } else { 8 - from_size });
        }
    }

    /// Adds those of one instruction that is no call and no jump. With `flags_matter`, a later one tests its result.
    pub fn instruction(&mut self, name: &str, arguments: &[Argument], flags_matter: bool) {
        let accumulator = |size| Argument::Register(Register::general(RAX, size));
        match (name, arguments) {
            ("cltq" | "cwtl" | "cbtw", _) => {
                let size = [("cltq", 8), ("cwtl", 4)].into_iter().find(|it| it.0 == name).map_or(2, |it| it.1);
                self.extend(&accumulator(size), size, accumulator(size).operand(), size / 2, true);
            }
            ("cltd" | "cqto" | "cwtd", _) => self.clear(Register::general(RDX, 8).operand(), 8),
            (_, [from]) if name.starts_with("push") => self.add(Verb::Copy, 8, Operand::Stack(-8), from.operand()),
            (_, [to]) if name.starts_with("pop") => self.add(Verb::Copy, 8, to.operand(), Operand::Stack(0)),
            (_, [to]) if name.starts_with("set") => self.add(Verb::Copy, 1, to.operand(), STATUS),
            (_, [Argument::Memory(_, registers), to]) if name.starts_with("lea") => {
                let size = to.register().map_or(8, |register| register.size);
                self.compute(to, size, registers.iter().map(|register| (register.operand(), size)));
            }
            (_, [_, to]) if name.starts_with("lea") => self.clear(to.operand(), 8),
            (_, [only]) if name.starts_with("fld") || name.starts_with("fild") => {
                self.compute(&Argument::Constant(None), 0, [(only.operand(), 4), (Operand::Register(X87), 1)]);
                self.scatter(Operand::Register(X87), 1);
            }
            (_, [only]) if name.starts_with("fst") || name.starts_with("fist") => {
                self.compute(only, if name.ends_with('s') { 4 } else { 8 }, [(Operand::Register(X87), 1)]);
            }
            (_, []) => {}
            _ if name.starts_with('f') || name.starts_with("nop") || name.starts_with("prefetch") => {}
            (_, [from, to]) if name.starts_with("mov") => self.move_(name, from, to),
            (_, [from, to]) if name.starts_with("cvt") => {
                let (source, target) = name.split_once('2').unwrap_or_default();
                let size = |kind: &str, it: &Argument| {
                    let of_integer = it.register().map(|it| it.size).or(name.chars().last().and_then(size_of_suffix));
                    scalar_size(kind).or(of_integer).unwrap_or(4)
                };
                self.compute(to, size(&target[..2], to), [(from.operand(), size(source, from))]);
            }
            (_, [.., last]) => self.arithmetic(name, arguments, last, flags_matter),
        }
    }

    fn move_(&mut self, name: &str, from: &Argument, to: &Argument) {
        let letters: Vec<_> = name.chars().skip(3).collect();
        if let [kind @ ('z' | 's'), narrow, wide] = letters[..]
            && let Some((narrow, wide)) = size_of_suffix(narrow).zip(size_of_suffix(wide))
        {
            return self.extend(to, wide, from.operand(), narrow, kind == 's');
        }
        let general = [from, to].into_iter().filter_map(Argument::register).find(|register| !register.is_vector());
        let size = match &name[3..] {
            "d" | "ss" => general.map_or(4, |register| register.size),
            "sd" | "lps" | "lpd" | "hps" | "hpd" | "hlps" | "lhps" => 8,
            _ => letters.last().copied().and_then(size_of_suffix).filter(|_| !name.contains("dq")).unwrap_or(16),
        };
        // `movhps` and its kin use the upper half of a vector.
        let half =
            |it: &Argument, is_upper: bool| it.operand().plus(if is_upper && it.register().is_some() { 8 } else { 0 });
        let to_upper = name.starts_with("movhp") || name == "movlhps";
        self.add(Verb::Copy, size, half(to, to_upper), half(from, name.starts_with("movh")));
        if name != "movss" || from.register().is_none() {
            self.clear_rest(to, size);
        }
    }

    fn arithmetic(&mut self, name: &str, arguments: &[Argument], to: &Argument, flags_matter: bool) {
        let is_vector = arguments.iter().filter_map(Argument::register).any(Register::is_vector);
        let by_name = if is_vector { scalar_size(name) } else { None };
        let by_suffix = || name.chars().last().and_then(size_of_suffix);
        let size = by_name.or(to.register().map(|register| register.size)).or_else(by_suffix).unwrap_or(8);
        let size_of = |it: &Argument| (it.operand(), it.register().map_or(size, |register| register.size.min(size)));
        let stem = if is_vector { name.trim_start_matches('p') } else { name };
        let is = |starts: &[&str]| starts.iter().any(|start| stem.starts_with(start));
        let status = uses_flags(name).then_some((STATUS, 1));
        match *arguments {
            _ if is(&["ucomi", "comi"]) || !is_vector && is(&["cmp", "test", "bt"]) && !is(&["bts", "btr", "btc"]) => {
                self.take(arguments.iter().map(size_of));
                return self.scatter(STATUS, 1);
            }
            [ref from, _] if from == to && is(&["xor", "sub", "sbb"]) && by_name.is_none() => {
                self.compute(to, size, status)
            }
            [ref by] if is(&["mul", "imul", "div", "idiv"]) => {
                let [low, high] = [RAX, RDX].map(|number| Argument::Register(Register::general(number, size)));
                self.compute(&low, size.max(2), [size_of(by), size_of(&low)]);
                if size > 1 {
                    self.scatter(high.operand(), 8);
                }
                return self.scatter(STATUS, 1);
            }
            [Argument::Constant(Some(mask)), _] if is(&["and"]) => {
                let cleared = (0..size).filter(|byte| mask >> (8 * byte) & 0xff == 0);
                cleared.for_each(|byte| self.clear(to.operand().plus(byte), 1));
                self.clear_rest(to, size);
            }
            [ref from, _] if is(&["and", "or", "xor"]) => {
                self.add(Verb::Merge, size, to.operand(), from.operand());
                self.clear_rest(to, size);
            }
            [Argument::Constant(Some(bits)), _] if !is_vector && is(&["shl", "sal", "shr", "sar"]) && bits % 8 == 0 => {
                self.shift(to, size, (bits / 8).clamp(0, i64::from(size) - 1) as u8, &name[..3]);
            }
            [_, ref from, _] if is(&["imul", "shufd", "shufl", "shufh", "round", "extr"]) => {
                self.compute(to, size, [size_of(from)])
            }
            [ref from, _] if is(&["sqrt", "bs", "lzcnt", "tzcnt", "popcnt"]) => self.compute(to, size, [size_of(from)]),
            _ => self.compute(to, size, arguments.iter().map(size_of).chain(status)),
        }
        if flags_matter && !is_vector && !is(&["cmov", "not"]) {
            self.take([(to.operand(), size)]);
            self.scatter(STATUS, 1);
        }
    }

    fn shift(&mut self, argument: &Argument, size: u8, bytes: u8, name: &str) {
        let (value, kept) = (argument.operand(), size - bytes);
        self.take((name == "sar").then_some((value.plus(size - 1), 1)));
        if name.ends_with('l') {
            self.add(Verb::Copy, kept, value.plus(bytes), value);
            self.clear(value, bytes);
        } else {
            self.add(Verb::Copy, kept, value, value.plus(bytes));
            self.scatter(value.plus(kept), bytes);
        }
        self.clear_rest(argument, size);
    }
}
