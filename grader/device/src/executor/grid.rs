//! Barriers over the whole grid. Blocks still run one at a time: one that waits is set aside, with its stacks and its
//! shared memory, and the next gets its fibers.

use super::{Scheduler, Wait, fiber::SavedStack};
use grader_checkers::{Flow, Step};
use grader_protocol::{Breach, Problem};
use std::collections::BTreeMap;

pub(super) struct PausedBlock {
    block: u64,
    waits: Vec<Wait>,
    /// One for each thread that has not returned.
    stacks: Vec<Option<SavedStack>>,
    shared_memory: Vec<Vec<u8>>,
}

impl Scheduler<'_, '_> {
    pub(super) fn pause(&mut self, block: u64) {
        self.report(Step::BlockPauses);
        let mut stacks = Vec::new();
        for fiber in &mut self.fibers {
            stacks.push(fiber.as_mut().map(|fiber| fiber.save()));
            self.idle.extend(fiber.take());
        }
        let shared_memory = self.worker.save_shared_memory();
        self.paused.push(PausedBlock { block, waits: self.waits.clone(), stacks, shared_memory });
    }

    /// Once every block has run, takes the paused ones from barrier to barrier. `before_each` is called for each.
    pub fn finish_grid(&mut self, mut before_each: impl FnMut()) {
        while !self.paused.is_empty() && !self.launch_has_ended {
            let paused = std::mem::take(&mut self.paused);
            let is_absent = |&block: &u64| paused.get(block as usize).is_none_or(|it| it.block != block);
            let absent = (0..self.worker.invocation.grid.blocks()).find(is_absent);
            self.report(Step::GridBarrier);
            for block in paused {
                before_each();
                let index = block.block;
                self.take_back(block);
                if let Some((block, waiter)) = absent.zip(self.position(0)) {
                    return self.report(Step::Trap(waiter, Problem::Breach(Breach::GridBarrierMissed { block })));
                }
                self.waits[0] = Wait::Ready { answer: 0 };
                if self.run_threads(index) == Flow::EndLaunch {
                    return;
                }
            }
        }
    }

    fn take_back(&mut self, PausedBlock { block, waits, stacks, shared_memory }: PausedBlock) {
        self.start(block);
        self.report(Step::BlockResumes);
        self.worker.restore_shared_memory(&shared_memory);
        let mut idle = BTreeMap::from_iter(self.idle.drain(..).map(|fiber| (fiber.stack.base, fiber)));
        for (fiber, stack) in self.fibers.iter_mut().zip(stacks) {
            *fiber = stack.map(|stack| {
                let mut fiber = idle.remove(&stack.base).expect("all fibers are idle between blocks");
                fiber.restore(&stack);
                fiber
            });
        }
        self.idle.extend(idle.into_values());
        self.waits = waits;
    }
}
