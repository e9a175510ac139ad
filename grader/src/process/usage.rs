//! What a process and its descendants have used, from `/proc`.

use std::{fs, time::Duration};

#[derive(Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    /// Processes and threads.
    pub tasks: u64,
}

/// The fields of `/proc/ID/stat` after the command's name, so that index 0 is the state.
fn stat(id: u32) -> Option<Vec<u64>> {
    let text = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    Some(text.rsplit_once(')')?.1.split_whitespace().map(|field| field.parse().unwrap_or(0)).collect())
}

/// Whether it has not ended yet. One that has stays listed until it is reaped.
pub fn is_alive(id: u32) -> bool {
    fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

pub fn children(parent: u32) -> Vec<u32> {
    let tasks = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists: Option<Vec<_>> = tasks.map(|task| fs::read_to_string(task.path().join("children")).ok()).collect();
    if let Some(lists) = lists {
        return lists.join(" ").split_whitespace().filter_map(|id| id.parse().ok()).collect();
    }
    // Not every kernel keeps those lists.
    let all = fs::read_dir("/proc")
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    all.filter(|&id| stat(id).is_some_and(|fields| fields.get(1) == Some(&u64::from(parent)))).collect()
}

pub fn of_tree(id: u32) -> Usage {
    let Some(fields) = stat(id).filter(|fields| fields.len() > 21) else { return Usage::default() };
    // SAFETY: `sysconf` has no preconditions.
    let (ticks, page) = unsafe { (libc::sysconf(libc::_SC_CLK_TCK) as u64, libc::sysconf(libc::_SC_PAGESIZE) as u64) };
    let cpu = Duration::from_millis(fields[11..15].iter().sum::<u64>() * 1000 / ticks);
    let own = Usage { cpu, memory: fields[21] * page, tasks: fields[17] };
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
