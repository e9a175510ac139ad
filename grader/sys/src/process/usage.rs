//! What a process and its descendants have used, from `/proc`.

use procfs::{
    WithCurrentSystemInfo,
    process::{Process, Stat},
};
use std::time::Duration;

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    /// Processes and threads.
    pub tasks: u64,
}

fn stat(id: u32) -> Option<Stat> {
    Process::new(id as i32).and_then(|process| process.stat()).ok()
}

/// Whether it is still running. A process that has ended stays listed, as a zombie, until it is reaped.
pub fn is_alive(id: u32) -> bool {
    stat(id).is_some_and(|stat| stat.state != 'Z')
}

pub fn children(parent: u32) -> Vec<u32> {
    let Ok(tasks) = Process::new(parent as i32).and_then(|process| process.tasks()) else { return Vec::new() };
    if let Ok(lists) = tasks.flatten().map(|task| task.children()).collect::<Result<Vec<_>, _>>() {
        return lists.concat();
    }
    // Not every kernel lists a task's children.
    let all = procfs::process::all_processes().into_iter().flatten().flatten().flat_map(|process| process.stat());
    all.filter(|stat| stat.ppid as u32 == parent).map(|stat| stat.pid as u32).collect()
}

pub fn of_tree(id: u32) -> Usage {
    let Some(stat) = stat(id) else { return Usage::default() };
    let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
    let cpu = Duration::from_millis(ticks * 1000 / procfs::ticks_per_second());
    let own = Usage { cpu, memory: stat.rss_bytes().get(), tasks: stat.num_threads as u64 };
    children(id).into_iter().fold(own, |sum, child| {
        // Counting all of a fork bomb would take longer than it takes to grow.
        let child = if sum.tasks > 4 * super::jail::MOST_TASKS { Usage::default() } else { of_tree(child) };
        Usage { cpu: sum.cpu + child.cpu, memory: sum.memory + child.memory, tasks: sum.tasks + child.tasks }
    })
}

/// A busy machine must not fail a student: a process that was kept waiting for a core gets longer.
pub fn out_of_time(limit: Duration, wall: Duration, cpu: Duration) -> bool {
    let (had_its_turn, asleep) = (cpu >= limit / 2, cpu < wall / 50);
    wall >= limit && (had_its_turn || asleep) || wall / 6 >= limit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_starved_process_gets_longer_and_a_spinning_or_sleeping_one_does_not() {
        let expired =
            |wall, cpu| out_of_time(Duration::from_secs(10), Duration::from_secs(wall), Duration::from_secs(cpu));
        assert!(!expired(9, 18));
        assert!(expired(10, 10) && expired(10, 0));
        assert!(!expired(10, 2) && expired(25, 5) && expired(60, 4));
    }
}
