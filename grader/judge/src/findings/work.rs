//! What the sharing of a launch's work shows: a broken rule, a remark, or why a part of the output is never written.

use grader_model::{
    Build, Finding, Located, Work,
    finding::{Cause, Pattern, Shortcut, pattern::Layout},
    manifest::WorkRules,
    protocol::Remark,
};

/// A launch with fewer accesses than these earns no remark, and one with fewer elements only sets flags.
const FEWEST_ACCESSES: u64 = 2000;
const FEWEST_ELEMENTS: u64 = 64;
/// From this many writers of each element on, the work counts as repeated.
const REPEATED: f64 = 1.9;
const SERIAL: f64 = 0.9;

/// The first rule that is broken, as mending one changes the figures of the rest.
pub fn shortcut(work: &Work, rules: &WorkRules) -> Option<Located> {
    let Work { counts, repeated_at, shared_repeated_at } = work;
    let share = |part: u64| part as f64 / counts.accesses.max(1) as f64;
    let in_shared = counts.shared_accesses as f64 / (counts.shared_accesses + counts.accesses).max(1) as f64;
    let above = |found: f64, limit: Option<f64>| limit.filter(|&limit| found > limit).map(|limit| (found, limit));
    let at = |shortcut, place: &Option<_>| Finding::Shortcut(shortcut).at(place.clone());
    let broken = [
        above(counts.global.writers(), rules.writers)
            .map(|(found, limit)| at(Shortcut::Writers { found, limit }, repeated_at)),
        above(counts.shared.writers(), rules.shared_writers)
            .map(|(found, limit)| at(Shortcut::SharedWriters { found, limit }, shared_repeated_at)),
        above(share(counts.busiest_thread), rules.thread_share)
            .map(|(found, limit)| at(Shortcut::ThreadShare { found, limit }, &None)),
        above(share(counts.busiest_block), rules.block_share)
            .map(|(found, limit)| at(Shortcut::BlockShare { found, limit }, &None)),
        rules
            .shared_memory
            .filter(|&limit| in_shared < limit)
            .map(|limit| at(Shortcut::SharedMemory { found: in_shared, limit }, &None)),
        above(counts.blocks() as f64, rules.blocks.map(|it| it as f64))
            .map(|(found, limit)| at(Shortcut::Blocks { found, limit }, &None)),
    ];
    broken.into_iter().flatten().next()
}

fn is_repeated(Work { counts, .. }: &Work) -> bool {
    let stores = &counts.global;
    stores.writers() >= REPEATED && stores.scattered.min(stores.all - stores.repeated) >= FEWEST_ELEMENTS
}

pub fn remark(work: &Work) -> Option<Located> {
    let counts = &work.counts;
    let is_serial =
        counts.busiest_thread as f64 >= SERIAL * counts.accesses as f64 && counts.shared_accesses < counts.accesses;
    match () {
        () if counts.accesses < FEWEST_ACCESSES => None,
        () if is_repeated(work) => Some(
            Finding::Remark(Remark::RepeatedWork { writers: counts.global.writers() }).at(work.repeated_at.clone()),
        ),
        () => is_serial.then(|| Finding::Remark(Remark::SerialWork { threads: counts.threads() }).into()),
    }
}

/// Why an output is written only in part. `work` is that of a case which is small enough to be checked.
pub fn cause_of_gaps(found: &Finding, work: &Work, build: &Build) -> Option<Cause> {
    let Finding::WrongOutput { pattern: Pattern::Coverage(coverage), .. } = found else { return None };
    let counts = &work.counts;
    if let Some((later, earlier)) = counts.global.first_repeated.as_ref().filter(|_| is_repeated(work)) {
        let later = later.thread?;
        let differ_in_y_alone =
            later.block == earlier.block && later.thread[0] == earlier.thread[0] && !build.uses_second_axis;
        let writers = counts.global.writers();
        return Some(if differ_in_y_alone { Cause::UnusedAxis { writers } } else { Cause::Overlap { writers } });
    }
    let is_flat = counts.block_dim[1] == 1 && counts.grid_dim[1] == 1;
    let is_one_row = matches!(coverage.layout, Layout::Prefix(len) if len <= coverage.width);
    (is_flat && is_one_row && build.uses_second_axis).then_some(Cause::FlatLaunch)
}
