//! The operands of x86-64 instructions, in AT&T's syntax.

use grader_model::protocol::flow::{FIRST_VECTOR, Operand, REGISTER_BYTES};

const OLD_NAMES: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
pub const RSP: u16 = 4;
pub const RBP: u16 = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Register {
    /// The vector registers are 16 to 31.
    pub number: u16,
    pub size: u8,
    /// Whether it is `ah` or the like.
    is_high: bool,
}

impl Register {
    pub const fn general(number: u16, size: u8) -> Self {
        Self { number, size, is_high: false }
    }

    fn parse(text: &str) -> Option<Self> {
        let name = text.strip_prefix('%')?;
        if let Some(number) = name.strip_prefix("xmm") {
            return Some(Self::general(FIRST_VECTOR / REGISTER_BYTES as u16 + number.parse::<u16>().ok()?, 16));
        }
        let digits = name.strip_prefix('r').map(|rest| rest.trim_end_matches(['d', 'w', 'b']));
        if let Some(number) = digits.and_then(|digits| digits.parse().ok()) {
            let size = [('d', 4), ('w', 2), ('b', 1)].into_iter().find(|(suffix, _)| name.ends_with(*suffix));
            return Some(Self::general(number, size.map_or(8, |(_, size)| size)));
        }
        (0..).zip(OLD_NAMES).find_map(|(number, old)| {
            let stem = old.trim_end_matches('x');
            let size = match (name.strip_suffix(old), name.strip_prefix(stem)) {
                (Some("r"), _) => 8,
                (Some("e"), _) => 4,
                (Some(""), _) => 2,
                (_, Some("l" | "h")) => 1,
                _ => return None,
            };
            Some(Self { number, size, is_high: name.ends_with('h') })
        })
    }

    pub fn is_vector(self) -> bool {
        self.size == 16
    }

    pub fn operand(self) -> Operand {
        Operand::Register(self.number * REGISTER_BYTES as u16 + u16::from(self.is_high))
    }
}

#[derive(Clone, PartialEq)]
pub enum Argument<'a> {
    /// An immediate, with its value if it is a number, or memory that never changes.
    Constant(Option<i64>),
    Register(Register),
    Frame(i32),
    Stack(i32),
    /// Its address is known only when it runs, from these registers.
    Memory(&'a str, Vec<Register>),
}

impl<'a> Argument<'a> {
    /// Those of one instruction, in the order of its text.
    pub fn list(text: &'a str) -> Vec<Self> {
        let mut depth = 0;
        let parts = text.split(|letter| {
            depth += i32::from(letter == '(') - i32::from(letter == ')');
            letter == ',' && depth == 0
        });
        parts.map(str::trim).filter(|part| !part.is_empty()).map(Self::parse).collect()
    }

    fn parse(text: &'a str) -> Self {
        if let Some(register) = Register::parse(text) {
            return Self::Register(register);
        }
        let Some((displacement, inside)) = text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) else {
            return Self::Constant(text.strip_prefix('$').and_then(|number| number.parse().ok()));
        };
        let distance = if displacement.is_empty() { Some(0) } else { displacement.parse().ok() };
        let is_fixed = inside == "%rip" && (displacement.contains('@') || displacement.starts_with(".L"));
        match (inside, distance) {
            _ if is_fixed || displacement.starts_with('%') => Self::Constant(None),
            ("%rbp", Some(distance)) => Self::Frame(distance),
            ("%rsp", Some(distance)) => Self::Stack(distance),
            _ => Self::Memory(text, inside.split(',').filter_map(|part| Register::parse(part.trim())).collect()),
        }
    }

    pub fn operand(&self) -> Operand {
        match *self {
            Self::Constant(_) => Operand::Constant,
            Self::Register(register) => register.operand(),
            Self::Frame(distance) => Operand::Frame(distance),
            Self::Stack(distance) => Operand::Stack(distance),
            Self::Memory(..) => Operand::Memory(0),
        }
    }

    pub fn register(&self) -> Option<Register> {
        if let Self::Register(register) = *self { Some(register) } else { None }
    }
}
