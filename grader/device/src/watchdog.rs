//! Stops a block that never ends, however long a launch of many blocks may take.

use crate::signals::{self, PROGRAM, progress};
use grader_protocol::{BLOCK_LIMIT_VARIABLE, Event};
use std::{
    sync::{
        LazyLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

/// Setting the timer is a system call, so it is done no more often than this.
const FEEDING_INTERVAL: Duration = Duration::from_millis(100);

/// In a whole program the timer first fires after this long, so that a long block can be sampled.
const SAMPLING_DELAY: Duration = Duration::from_millis(200);

/// The seconds of processor time that one block may take.
static LIMIT: LazyLock<Option<i64>> = LazyLock::new(|| crate::settings::get(BLOCK_LIMIT_VARIABLE)?.parse().ok());
static START: LazyLock<Instant> = LazyLock::new(Instant::now);
/// The last second in which progress was reported.
static REPORTED: AtomicU64 = AtomicU64::new(0);

/// The processor time in milliseconds at which the timer first fired since it was fed, or 0.
static FIRST_FIRED: AtomicU64 = AtomicU64::new(0);

/// Whether the timer, which has fired in the calling thread, is only asking for a sample. A handler may call this.
pub fn has_time_left() -> bool {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut now) };
    let now = Duration::new(now.tv_sec as u64, now.tv_nsec as u32).as_millis() as u64;
    let first = FIRST_FIRED.compare_exchange(0, now, Relaxed, Relaxed).err().unwrap_or(now);
    let taken = Duration::from_millis(now.saturating_sub(first)) + SAMPLING_DELAY;
    PROGRAM.get().is_some() && LIMIT.is_some_and(|seconds| taken < Duration::from_secs(seconds as u64))
}

/// Sends SIGXCPU unless the calling thread keeps feeding it.
pub struct Watchdog {
    timer: libc::timer_t,
    seconds: i64,
    last_fed: Option<Instant>,
}

impl Watchdog {
    pub fn new() -> Option<Self> {
        let (seconds, mut timer) = ((*LIMIT)?, std::ptr::null_mut());
        // SAFETY: an all-zero `sigevent` is valid, and both pointers lead to locals.
        let status = unsafe {
            let mut event: libc::sigevent = std::mem::zeroed();
            (event.sigev_notify, event.sigev_signo) = (libc::SIGEV_THREAD_ID, libc::SIGXCPU);
            event.sigev_notify_thread_id = signals::thread_id();
            libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut event, &mut timer)
        };
        (status == 0).then(|| Self { timer, seconds, last_fed: None })
    }

    pub fn feed(&mut self, launch: u32) {
        if self.last_fed.is_none_or(|fed| fed.elapsed() > FEEDING_INTERVAL) {
            self.last_fed = Some(Instant::now());
            let second = START.elapsed().as_secs();
            if REPORTED.fetch_max(second, Relaxed) < second {
                Event::Progress { launch }.emit();
            }
            // The timer repeats, because the handler ignores a signal that comes between two CUDA threads.
            let it_interval = libc::timespec { tv_sec: 0, tv_nsec: 50_000_000 };
            let it_value = match PROGRAM.get() {
                Some(_) => libc::timespec { tv_sec: 0, tv_nsec: SAMPLING_DELAY.subsec_nanos().into() },
                None => libc::timespec { tv_sec: self.seconds, tv_nsec: 0 },
            };
            let setting = libc::itimerspec { it_interval, it_value };
            FIRST_FIRED.store(0, Relaxed);
            progress::forget();
            // SAFETY: the timer is alive until `drop`.
            unsafe { libc::timer_settime(self.timer, 0, &setting, std::ptr::null_mut()) };
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // SAFETY: `new` made this timer, and nothing uses it again.
        unsafe { libc::timer_delete(self.timer) };
    }
}
