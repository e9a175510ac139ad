//! How an instruction moves data, in the tables that a traced build carries beside its code.
//!
//! The code is cut into *segments*, which run straight through. Each starts with a call that hands the device its
//! table: a count, and then three words for each [`Op`].

/// The bytes of the register file: 16 for each of the 32 registers, and then those below.
pub const REGISTER_BYTES: usize = 16;
pub const FIRST_VECTOR: u16 = 16 * REGISTER_BYTES as u16;
pub const FLAGS: u16 = 2 * FIRST_VECTOR;
/// All of the x87 stack counts as one register.
pub const X87: u16 = FLAGS + REGISTER_BYTES as u16;
pub const FILE_BYTES: usize = X87 as usize + REGISTER_BYTES;

/// The numbers of some general registers.
pub const RAX: u16 = 0;
pub const RCX: u16 = 1;
pub const RDX: u16 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Constant,
    /// An offset into the register file.
    Register(u16),
    /// Memory at this distance from the frame pointer, from the stack pointer, or from the segment's own address.
    Frame(i32),
    Stack(i32),
    Memory(i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// Each byte of `to` takes its byte of `from`, or with `Merge` joins it.
    Copy,
    Merge,
    /// The accumulator takes all bytes of `from`, or with `Gather` joins them.
    Take,
    Gather,
    /// Each byte of `to` takes the accumulator.
    Scatter,
    /// `from` is part of the segment's address.
    Index,
    /// The accumulator decides a branch.
    Branch,
    /// The accumulator holds the arguments of a call.
    Call,
    /// A function of the traced build starts.
    Enter,
    Return,
    /// These copy or fill the memory that the registers `rdi` and `rsi` name: `rdx` bytes, or with a size `rcx` times that.
    CopyBlock,
    FillBlock,
}

const VERBS: [Verb; 12] = {
    use Verb::*;
    [Copy, Merge, Take, Gather, Scatter, Index, Branch, Call, Enter, Return, CopyBlock, FillBlock]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Op {
    pub verb: Verb,
    /// In bytes, and at most 16.
    pub size: u8,
    pub to: Operand,
    pub from: Operand,
}

impl Operand {
    /// The same, this many bytes further on.
    pub fn plus(self, bytes: u8) -> Self {
        match self {
            Self::Constant => self,
            Self::Register(offset) => Self::Register(offset + u16::from(bytes)),
            Self::Frame(offset) => Self::Frame(offset + i32::from(bytes)),
            Self::Stack(offset) => Self::Stack(offset + i32::from(bytes)),
            Self::Memory(offset) => Self::Memory(offset + i32::from(bytes)),
        }
    }

    fn encode(self) -> i32 {
        match self {
            Self::Constant => 0,
            Self::Register(offset) => i32::from(offset) << 3 | 1,
            Self::Frame(offset) => offset << 3 | 2,
            Self::Stack(offset) => offset << 3 | 3,
            Self::Memory(offset) => offset << 3 | 4,
        }
    }

    #[inline]
    fn decode(word: i32) -> Self {
        match word & 7 {
            1 => Self::Register((word >> 3) as u16),
            2 => Self::Frame(word >> 3),
            3 => Self::Stack(word >> 3),
            4 => Self::Memory(word >> 3),
            _ => Self::Constant,
        }
    }
}

impl Op {
    pub fn encode(self) -> [i32; 3] {
        [(self.verb as i32) << 8 | i32::from(self.size), self.to.encode(), self.from.encode()]
    }

    #[inline]
    pub fn decode([head, to, from]: [i32; 3]) -> Self {
        let verb = VERBS[(head >> 8) as usize];
        Self { verb, size: head as u8, to: Operand::decode(to), from: Operand::decode(from) }
    }
}
