//! A timer for each worker. Its ticks stop a block that never ends, however long a launch of many blocks may take.
//! They also say when to report how far a launch has come.

use crate::{
    crew,
    executor::Location,
    signals::{self, progress},
};
use grader_protocol::{BLOCK_LIMIT_VARIABLE, Coverage, Event};
use std::{
    sync::{
        LazyLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Of the worker's own processor time.
const TICK: Duration = Duration::from_millis(50);
/// A block that has run for this long is sampled.
pub const SAMPLING_DELAY: Duration = Duration::from_millis(200);
const TICKS_PER_REPORT: u64 = 10;
const NO_BLOCK: u64 = u64::MAX;

/// The seconds of processor time that one block may take.
static LIMIT: LazyLock<Option<u64>> = LazyLock::new(|| crate::settings::get(BLOCK_LIMIT_VARIABLE)?.parse().ok());
static START: LazyLock<Instant> = LazyLock::new(Instant::now);
/// The last second in which progress was reported.
static REPORTED: AtomicU64 = AtomicU64::new(0);

/// The block that the leading worker was in at its last tick, and its processor time in milliseconds at the first.
static WATCHED: AtomicU64 = AtomicU64::new(NO_BLOCK);
static FIRST_SEEN: AtomicU64 = AtomicU64::new(0);
static TICKS: AtomicU64 = AtomicU64::new(0);
static IS_REPORT_DUE: AtomicBool = AtomicBool::new(false);

/// Another attempt at a launch begins.
pub fn start() {
    WATCHED.store(NO_BLOCK, Relaxed);
    TICKS.store(0, Relaxed);
    IS_REPORT_DUE.store(false, Relaxed);
    progress::forget();
}

/// Notes a tick of the leading worker's, in its handler. Returns how long its block has run, unless that is too long.
pub fn tick(location: &Location) -> Option<Duration> {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    let (now, block) = (Duration::new(now.tv_sec as u64, now.tv_nsec as u32).as_millis() as u64, location.id().block);
    if WATCHED.swap(block, Relaxed) != block {
        FIRST_SEEN.store(now, Relaxed);
        progress::forget();
    }
    if (TICKS.fetch_add(1, Relaxed) + 1).is_multiple_of(TICKS_PER_REPORT) {
        IS_REPORT_DUE.store(true, Relaxed);
    }
    let taken = Duration::from_millis(now.saturating_sub(FIRST_SEEN.load(Relaxed))) + TICK;
    LIMIT.is_none_or(|seconds| taken.as_secs() < seconds).then_some(taken)
}

#[inline]
pub fn is_report_due() -> bool {
    IS_REPORT_DUE.load(Relaxed)
}

/// Reports how far the launch has come, if this worker leads. So many threads of its own block have ended.
#[cold]
pub fn report(worker: usize, location: &Location, ended: usize, began: Instant) {
    let (grid, block) = (location.grid, location.id().block);
    let is_telling = (block, ended) != (0, 0) && !crate::trace::SKIPS_BLOCKS.load(Relaxed);
    if crew::leader() == Some(worker) && IS_REPORT_DUE.swap(false, Relaxed) && is_telling {
        let share = (block as f64 + ended as f64 / grid.threads_per_block() as f64) / grid.blocks() as f64;
        Event::Covered(Coverage { launch: grid.launch, share, seconds: began.elapsed().as_secs_f64() }).emit();
    }
}

/// The leading worker starts more blocks.
pub fn note_progress(launch: u32) {
    let Some(second) = LIMIT.map(|_| START.elapsed().as_secs()) else { return };
    if REPORTED.load(Relaxed) < second && REPORTED.fetch_max(second, Relaxed) < second {
        Event::Progress { launch }.emit();
    }
}

/// Sends SIGXCPU to the calling thread at each tick, until it is dropped.
pub struct Ticker(libc::timer_t);

impl Ticker {
    /// Only a run that the grader has started has ticks. Any other may be under a debugger, which would stop at each.
    pub fn is_wanted() -> bool {
        LIMIT.is_some()
    }

    pub fn start() -> Option<Self> {
        if !Self::is_wanted() {
            return None;
        }
        let (mut timer, tick) =
            (std::ptr::null_mut(), libc::timespec { tv_sec: 0, tv_nsec: TICK.subsec_nanos().into() });
        // SAFETY: an all-zero `sigevent` is valid, all pointers lead to locals, and the timer is set only if it was made.
        unsafe {
            let mut event: libc::sigevent = std::mem::zeroed();
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_THREAD_ID, libc::SIGXCPU);
            event.sigev_notify_thread_id = signals::thread_id();
            (libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut event, &mut timer) == 0).then(|| {
                libc::timer_settime(
                    timer,
                    0,
                    &libc::itimerspec { it_interval: tick, it_value: tick },
                    std::ptr::null_mut(),
                );
                Self(timer)
            })
        }
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        // SAFETY: `start` made this timer, and nothing uses it again.
        unsafe { libc::timer_delete(self.0) };
    }
}
