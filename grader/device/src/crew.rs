//! What the workers of the running launch know of one another.
//!
//! The device's lock lets one launch run at a time. All of this is atomics, as a signal handler reads it too.

use std::{
    hint,
    sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::SeqCst},
    thread,
    time::{Duration, Instant},
};

pub const MAX_WORKERS: usize = 64;
/// A worker that waits spins for this long, and then sleeps for this long at a time.
const PATIENCE: Duration = Duration::from_micros(200);
const IDLE: u64 = u64::MAX;

/// It has a cache line to itself.
#[repr(align(64))]
struct Post(AtomicU64);

/// For each worker, the first of the blocks that it has taken last.
static POSTS: [Post; MAX_WORKERS] = [const { Post(AtomicU64::new(IDLE)) }; MAX_WORKERS];
/// How many of the posts may be in use.
static SIZE: AtomicU8 = AtomicU8::new(0);
static IS_SCREENING: AtomicBool = AtomicBool::new(false);
static IS_ABANDONED: AtomicBool = AtomicBool::new(false);
static KEEPS_ORDER: AtomicBool = AtomicBool::new(false);

/// Prepares for an attempt at a launch, with at most this many workers.
pub fn start(workers: usize, is_screening: bool) {
    SIZE.store(workers as u8, SeqCst);
    IS_SCREENING.store(is_screening, SeqCst);
    IS_ABANDONED.store(false, SeqCst);
    KEEPS_ORDER.store(false, SeqCst);
}

pub fn is_screening() -> bool {
    IS_SCREENING.load(SeqCst)
}

/// Has all workers of a screen stop as soon as they can, since the launch will run again.
pub fn abandon() {
    IS_ABANDONED.store(true, SeqCst);
}

pub fn is_abandoned() -> bool {
    IS_ABANDONED.load(SeqCst)
}

/// A worker must post block 0 before it takes its first blocks, so that it never has a block that nobody knows of.
pub fn post(worker: usize, block: Option<u64>) {
    POSTS[worker].0.store(block.unwrap_or(IDLE), SeqCst);
}

/// The worker all of whose earlier blocks have ended. It does what a lone worker would be doing now.
pub fn leader() -> Option<usize> {
    let blocks = POSTS[..SIZE.load(SeqCst).into()].iter().map(|post| post.0.load(SeqCst));
    blocks.enumerate().filter(|&(_, block)| block != IDLE).min_by_key(|&(_, block)| block).map(|(worker, _)| worker)
}

/// Whether a block has had to wait for the earlier ones.
pub fn keeps_order() -> bool {
    KEEPS_ORDER.load(SeqCst)
}

/// Waits until this worker leads, or the attempt is abandoned. Returns how long that took.
pub fn await_lead(worker: usize) -> Duration {
    if !keeps_order() {
        KEEPS_ORDER.store(true, SeqCst);
    }
    let mut began = None;
    while leader() != Some(worker) && !is_abandoned() {
        match began.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
            true => hint::spin_loop(),
            false => thread::sleep(PATIENCE),
        }
    }
    began.map_or(Duration::ZERO, |began| began.elapsed())
}
