//! One launch: refuses what a driver refuses, spreads the blocks over workers, and reports.

use crate::{
    checkers::{Checkers, Map, Outcome, Watch, writer},
    debugger,
    driver::{Error, limits},
    executor::{Grid, Worker},
    signals::{self, MAX_WORKERS},
    state::Device,
    watchdog::Watchdog,
};
use grader_protocol::{Event, Reason};
use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::Instant,
};

pub struct Launch {
    pub grid: Grid,
    pub dynamic_shared: usize,
    /// What the kernel allows: its launch bounds, and the shared memory that it leaves free.
    pub max_threads: usize,
    pub max_dynamic_shared: usize,
    /// Where the arguments are stored.
    pub argument_bytes: Range<usize>,
    /// Each argument's value if it is a pointer, else 0.
    pub pointers: Vec<usize>,
    /// Which arguments the kernel may only read through.
    pub read_only: Vec<bool>,
}

impl Launch {
    /// Why a real driver would refuse this launch.
    fn objection(&self) -> Option<Reason> {
        let Grid { grid_dim: grid, block_dim: block, .. } = self.grid;
        let exceeds = |dim: [u32; 3], max: [u32; 3]| dim.iter().zip(max).any(|(&n, max)| n > max);
        let threads: u128 = block.iter().map(|&n| u128::from(n)).product();
        Some(if grid.contains(&0) {
            Reason::EmptyGrid { grid }
        } else if threads == 0 {
            Reason::EmptyBlock { block }
        } else if threads > self.max_threads as u128 {
            Reason::TooManyThreads { block, limit: self.max_threads }
        } else if exceeds(block, limits::BLOCK) {
            Reason::BlockTooLarge { block, limits: limits::BLOCK }
        } else if exceeds(grid, limits::GRID) {
            Reason::GridTooLarge { grid, limits: limits::GRID }
        } else if self.dynamic_shared > self.max_dynamic_shared {
            Reason::TooMuchDynamicSharedMemory { asked: self.dynamic_shared, limit: self.max_dynamic_shared }
        } else {
            return None;
        })
    }

    /// Like a GPU, this succeeds even if the kernel faults: the error comes from the next call.
    pub fn run(&self, device: &mut Device) -> Result<(), Error> {
        if let Some(reason) = self.objection() {
            device.summary.launch_refused = true;
            return Err(device.refuse(Error::InvalidValue, reason));
        }
        if *crate::calls::IDLE {
            return Ok(());
        }
        device.deliver();
        let started = Instant::now();
        let map = Map::of_device(self, &mut device.memory);
        let (checked, poison) = (device.checked, device.poison);
        // The checkers need one fixed order of events to give the same findings every time.
        debugger::launches(&self.grid);
        let in_order = checked || *debugger::ATTACHED || self.grid.module.counts;
        let cores = if in_order { 1 } else { thread::available_parallelism().map_or(1, usize::from) };
        let workers = (cores.min(MAX_WORKERS) as u64).min(self.grid.blocks()) as usize;
        let (next, end) = (AtomicU64::new(0), AtomicU64::new(self.grid.blocks()));
        // What is counted, followed or debugged must happen once.
        let may_restart = !*debugger::ATTACHED && !self.grid.module.counts && writer::FOLLOWED.is_none();
        let watch = if !checked {
            Watch::Lightly
        } else if may_restart {
            Watch::Trustingly
        } else {
            Watch::Wholly
        };
        let attempt = |slot, watch| {
            let mut checkers = Checkers::new(&self.grid, map.with_shared(self), watch, poison);
            let mut worker = Worker::new(&self.grid, &mut checkers);
            signals::as_worker(slot, || {
                let mut watchdog = Watchdog::new();
                loop {
                    watchdog.iter_mut().for_each(|watchdog| watchdog.feed(self.grid.number));
                    let block = next.fetch_add(1, Relaxed);
                    if block >= end.load(Relaxed) {
                        break;
                    }
                    if !worker.run_block(block) {
                        end.fetch_min(block, Relaxed);
                    }
                }
            });
            let printed = std::mem::take(&mut worker.printed);
            drop(worker);
            Some((checkers.finish()?, printed))
        };
        let work = |slot| {
            attempt(slot, watch).or_else(|| {
                next.store(0, Relaxed);
                end.store(self.grid.blocks(), Relaxed);
                attempt(slot, Watch::Wholly)
            })
        };
        let results: Vec<(Outcome, Vec<u8>)> = thread::scope(|scope| {
            // A helper that cannot start only leaves more blocks to the others.
            let spawn = |slot| thread::Builder::new().spawn_scoped(scope, move || work(slot)).ok();
            let helpers: Vec<_> = (1..workers).filter_map(spawn).collect();
            std::iter::once(work(0))
                .chain(helpers.into_iter().filter_map(|helper| helper.join().ok()))
                .flatten()
                .collect()
        });

        let mut faults = Vec::new();
        for (outcome, printed) in results {
            device.printed.extend(printed);
            outcome.host_visible_writes.into_iter().for_each(|range| device.memory.mark_unfinished(range));
            faults.extend(outcome.faults);
        }
        // Blocks after the first to fail may or may not have started; leaving them out keeps the report the same.
        faults.retain(|entry| entry.block <= end.load(Relaxed));
        faults.sort_by_key(|entry| entry.block);
        for entry in faults {
            device.sticky = device.sticky.or(entry.error);
            Event::Fault(entry.fault).emit();
        }
        for &pointer in &self.pointers {
            device.memory.find(pointer).into_iter().for_each(|(allocation, _)| allocation.launched = true);
        }
        device.summary.launches += 1;
        device.summary.kernel_seconds += started.elapsed().as_secs_f64();
        Ok(())
    }
}
