//! What the CPU device records in a traced run: a file of [`Record`]s, one after another.
//!
//! Buffers, sites, accesses and nodes are each known by their number, counted from 0 over the whole run.

use crate::Traffic;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeSet, ops::Range};

/// The files in the folder that [`crate::TRACE_VARIABLE`] names.
pub const ORDERS_FILE: &str = "orders";
pub const TRACE_FILE: &str = "trace";

/// The device records no more than this of a run's followed blocks.
pub const MOST_ACCESSES: usize = 1 << 23;
pub const MOST_NODES: usize = 1 << 25;
/// It ends a run whose file has grown past this.
pub const MOST_BYTES: u64 = 2 << 30;

/// With no followed block, a run is a *survey*: it records only the host's calls and the bytes that each block uses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Orders {
    /// The blocks whose every access is recorded, each as a launch's number and a flat index.
    pub followed: BTreeSet<(u32, u64)>,
    /// If there is one, no other block runs, and the process ends after this many calls.
    pub only_until: Option<usize>,
    /// An upload's buffer, and the offsets of the bytes in it that are to get their top bit flipped.
    pub perturbed: Option<(u32, BTreeSet<usize>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Record {
    /// The bytes of an upload or a download follow it in the file.
    Buffer { kind: BufferKind, len: usize },
    /// With the code addresses in the host that led to it.
    Call { call: HostCall, stream: Option<usize>, trace: Vec<u64> },
    /// What the latest launch did. One that never ends has none.
    Ran(Box<Activity>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BufferKind {
    Allocation,
    /// A `__device__` or `__constant__` variable, by its symbol.
    Variable(String),
    /// Dynamic shared memory has no symbol.
    Shared(Option<String>),
    /// The host's side of a copy to the device. It may hold just what an earlier download did.
    Upload {
        same_as: Option<u32>,
    },
    Download,
}

/// One side of a copy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    pub buffer: u32,
    pub offset: usize,
    pub pitch: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum HostCall {
    Allocate(u32),
    Free(u32),
    Copy(Transfer),
    Launch(Launch),
    /// The host waits for the stream, or without one for all work.
    Wait,
    RecordEvent(usize),
    /// The stream waits for it, or without one the host.
    WaitForEvent(usize),
    /// The host asks for the time between two events.
    Elapsed(usize, usize),
    /// A call has failed with this error.
    Refused(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Transfer {
    pub to: Rows,
    /// A fill has no source.
    pub from: Option<Rows>,
    pub width: usize,
    pub height: usize,
    /// The host made no such call. It used managed or pinned memory in place, or it left a result on the device.
    pub is_implicit: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub kernel: String,
    /// A code address in the kernel.
    pub site: Option<u64>,
    pub grid_dim: [u32; 3],
    pub block_dim: [u32; 3],
    /// For each argument, the buffer that it points into, and how far.
    pub arguments: Vec<Option<(u32, usize)>>,
    /// The buffers of the module's shared variables, and last that of dynamic shared memory.
    pub shared: Vec<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Activity {
    pub blocks: Vec<Block>,
    /// The code addresses of each new site, innermost first.
    pub sites: Vec<Vec<u64>>,
    pub accesses: Vec<Access>,
    pub nodes: Vec<Node>,
    /// What each request of a warp costs, and its accesses.
    pub requests: Vec<(Traffic, Vec<u32>)>,
    /// Whether values were followed through every instruction. If not, a write depends on all of its thread's reads.
    pub is_exact: bool,
    /// Whether an input has chosen the address of a write.
    pub scatters: bool,
    /// Whether recording stopped at a limit.
    pub is_cut: bool,
    pub has_faulted: bool,
    /// The site of the illegal access that has ended the launch, if its block was followed.
    pub refused: Option<u32>,
}

/// The global memory that one block used. Reads are left out where no kernel had written to the buffer.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub index: u64,
    /// How many accesses it made, with one for each thread at each barrier.
    pub accesses: u64,
    pub reads: Vec<(u32, Range<usize>)>,
    pub writes: Vec<(u32, Range<usize>)>,
    /// The numbers of its accesses, if it was followed.
    pub followed: Option<Range<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Act {
    Read,
    Write,
    Atomic,
    /// These three touch no memory.
    Barrier,
    WarpFunction,
    /// The thread's last record, at the last branch that it met.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    pub act: Act,
    /// Its flat index in its block.
    pub thread: u16,
    pub site: u32,
    pub buffer: u32,
    pub offset: u32,
    pub size: u32,
}

/// What a byte was computed from: a node, and of a load the bytes that count, one bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    pub node: u32,
    pub bytes: u32,
}

impl Label {
    /// It depends on nothing in memory.
    pub const CLEAN: Self = Self { node: 0, bytes: 0 };

    pub fn is_clean(self) -> bool {
        self.bytes == 0
    }
}

/// A node of the graph of data flow. It refers only to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    /// Up to 16 bytes are read from global memory.
    Load {
        buffer: u32,
        offset: u32,
        site: u32,
    },
    /// Each of these bytes of global memory is given this value.
    Store {
        buffer: u32,
        offset: u32,
        size: u32,
        value: Label,
    },
    /// A value is put in shared memory.
    Shared(Label),
    Join(Label, Label),
    /// The value has only decided a branch.
    Tested(Label),
}
