//! Counts how a launch's accesses are shared among its threads and blocks.
//!
//! Loads that pass through a window are not seen one by one. The executor counts them, and gives their number at the
//! end of each thread's turn.

use crate::{CallStack, Grid, Space, ThreadId, log::Log, map::Hit};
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

    pub fn count_unseen(&mut self, thread: usize, accesses: u64) {
        self.by_thread[thread] += accesses;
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
