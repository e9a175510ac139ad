//! Counts how a launch's accesses are shared among its threads and blocks.
//!
//! Accesses that pass through a window are not seen one by one. The executor counts them, and gives their number at the
//! end of each thread's turn.

use crate::{CallStack, Grid, Space, ThreadId, Unseen, log::Log, map::Hit};
use grader_protocol::{Action, Workload};

const MANY_REPEATS: u64 = 1 << 18;

pub(crate) struct Tally {
    workload: Workload,
    /// The accesses of each thread of the running block.
    by_thread: Vec<u64>,
    /// The address of the latest repeated store.
    last_repeated: usize,
    on_repeated_work: fn(&Workload),
}

impl Tally {
    pub fn new(grid: &Grid, on_repeated_work: fn(&Workload)) -> Self {
        let workload = Workload { grid_dim: grid.grid_dim, block_dim: grid.block_dim, ..Workload::default() };
        Self { workload, by_thread: vec![0; grid.threads_per_block()], last_repeated: 0, on_repeated_work }
    }

    #[inline]
    pub fn count(&mut self, hit: &Hit<impl CallStack>) {
        let stores = match hit.region.space {
            Space::Global => {
                self.by_thread[hit.access.by.id.thread] += 1;
                &mut self.workload.global
            }
            Space::Shared => {
                self.workload.shared_accesses += 1;
                &mut self.workload.shared
            }
            Space::Unchecked | Space::Freed => return,
        };
        stores.all += u64::from(hit.action() == Action::Write);
    }

    #[inline]
    pub fn count_unseen(&mut self, thread: usize, unseen: Unseen) {
        self.by_thread[thread] += unseen.global_loads + unseen.global_stores;
        self.workload.global.all += unseen.global_stores;
        self.workload.shared_accesses += unseen.shared_loads;
    }

    /// For another attempt, which will see the same accesses, and the repeated stores of other pages.
    pub fn start_again(&mut self) {
        let Workload { accesses, busiest_thread, busiest_block, shared_accesses, global, shared, .. } =
            &mut self.workload;
        for count in [accesses, busiest_thread, busiest_block, shared_accesses, &mut global.all, &mut shared.all] {
            *count = 0;
        }
        self.by_thread.fill(0);
    }

    /// The store is to an element that the `earlier` thread has written.
    #[cold]
    pub fn count_repeated(&mut self, hit: &Hit<impl CallStack>, earlier: ThreadId, log: &Log) {
        let stores =
            if hit.region.space == Space::Shared { &mut self.workload.shared } else { &mut self.workload.global };
        stores.repeated += 1;
        stores.scattered +=
            u64::from(std::mem::replace(&mut self.last_repeated, hit.access.address) != hit.access.address);
        stores.first_repeated.get_or_insert_with(|| (log.actor(hit.access.by), log.grid.thread(earlier)));
        if stores.repeated >= MANY_REPEATS && stores.repeated.is_power_of_two() {
            (self.on_repeated_work)(&self.workload);
        }
    }

    pub fn end_block(&mut self) {
        let (all, workload) = (self.by_thread.iter().sum(), &mut self.workload);
        workload.accesses += all;
        workload.busiest_block = workload.busiest_block.max(all);
        workload.busiest_thread = self.by_thread.iter().copied().fold(workload.busiest_thread, u64::max);
        self.by_thread.fill(0);
    }

    pub fn finish(mut self) -> Workload {
        self.end_block();
        self.workload
    }
}

/// The counts of two workers that have seen no repeated store.
pub(crate) fn join(mut all: Workload, other: Workload) -> Workload {
    all.accesses += other.accesses;
    all.shared_accesses += other.shared_accesses;
    all.global.all += other.global.all;
    all.shared.all += other.shared.all;
    all.busiest_thread = all.busiest_thread.max(other.busiest_thread);
    all.busiest_block = all.busiest_block.max(other.busiest_block);
    all
}
