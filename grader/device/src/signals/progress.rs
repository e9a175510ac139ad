//! Tells a long block of a whole program from an endless one.
//!
//! While a block takes long, the top of the running thread's stack is sampled. A loop that gets on has a counter, which
//! is a word that keeps moving in one direction, and so has a block whose threads finish one after another. A loop that
//! is stuck has none. An endless loop that counts its turns looks like a long one, so this errs on the student's side.

use std::{cmp::Ordering, ops::Range, sync::Mutex};

const WORDS: usize = 2048;
/// Fewer samples than this show nothing.
const FEWEST_SAMPLES: u32 = 4;

/// The history of one word. Times are counted in samples.
#[derive(Clone, Copy)]
struct Trend {
    value: i32,
    direction: Ordering,
    /// When it last moved against its direction, and when it last moved at all.
    turned: u32,
    moved: u32,
}

impl Trend {
    fn follow(&mut self, value: i32, now: u32) {
        let direction = value.wrapping_sub(self.value).cmp(&0);
        if now > 0 && direction.is_ne() {
            if direction == self.direction.reverse() {
                self.turned = now;
            }
            (self.direction, self.moved) = (direction, now);
        }
        self.value = value;
    }
}

struct Samples {
    count: u32,
    /// How many words from the top have been the student's own in every sample.
    depth: usize,
    thread: Trend,
    words: [Trend; WORDS],
}

const STILL: Trend = Trend { value: 0, direction: Ordering::Equal, turned: 0, moved: 0 };
const NONE: Samples = Samples { count: 0, depth: WORDS, thread: STILL, words: [STILL; WORDS] };

/// A handler only tries this lock, as it may have interrupted its holder.
static SAMPLES: Mutex<Samples> = Mutex::new(NONE);

/// Another block starts.
pub fn forget() {
    if let Some(mut samples) = SAMPLES.try_lock().ok().filter(|samples| samples.count > 0) {
        *samples = NONE;
    }
}

/// # Safety
/// `frames`, the running thread's part of its stack, must be readable and end at a multiple of four.
pub unsafe fn sample(thread: usize, frames: Range<usize>) {
    let Ok(mut samples) = SAMPLES.try_lock() else { return };
    let (now, depth) = (samples.count, samples.depth.min(frames.len() / size_of::<i32>()));
    (samples.count, samples.depth) = (now + 1, depth);
    samples.thread.follow(thread as i32, now);
    for (index, trend) in samples.words[..depth].iter_mut().enumerate() {
        // SAFETY: the word lies in `frames`.
        trend.follow(unsafe { (frames.end as *const i32).sub(index + 1).read_volatile() }, now);
    }
}

/// Whether something has moved in one direction for the second half of the samples. Too few samples give no answer.
pub fn is_getting_on() -> Option<bool> {
    let samples = SAMPLES.try_lock().ok().filter(|samples| samples.count >= FEWEST_SAMPLES)?;
    let half = samples.count / 2;
    let mut trends = samples.words[..samples.depth].iter().chain([&samples.thread]);
    Some(trends.any(|trend| trend.turned < half && trend.moved >= half))
}
