//! How much more memory processes can take before the system kills one.

use procfs::{Current, Meminfo};
use std::{fs, path::Path};

/// For each version of control groups: where it is mounted, the file of the limit, and the entry for memory in use.
/// Cached files are left out of that, as the system drops those first.
const VERSION_1: (&str, &str, &str) = ("memory", "memory.limit_in_bytes", "total_rss ");
const VERSION_2: (&str, &str, &str) = ("", "memory.max", "anon ");

/// In bytes, on this machine and in this container or cluster job.
pub fn headroom() -> u64 {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let on_machine = Meminfo::current().ok().and_then(|memory| Some(memory.mem_available? + memory.swap_free));
    on_machine.into_iter().chain(in_groups(Path::new("/sys/fs/cgroup"), &groups)).min().unwrap_or(u64::MAX)
}

/// `groups` is what the system says of a process's control groups.
fn in_groups(root: &Path, groups: &str) -> Option<u64> {
    let of_line = |line: &str| {
        let (controller, path) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, limit, used) = [VERSION_1, VERSION_2].into_iter().find(|version| version.0 == controller)?;
        let left = |group: &Path| {
            let read = |name: &str| fs::read_to_string(root.join(mount).join(group).join(name)).ok();
            let used = read("memory.stat")?.lines().find_map(|line| line.strip_prefix(used)?.parse().ok())?;
            Some(read(limit)?.trim().parse::<u64>().ok()?.saturating_sub(used))
        };
        Path::new(path).ancestors().filter_map(left).min()
    };
    groups.lines().filter_map(of_line).min()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::{Scratch, write};

    #[test]
    fn the_tightest_group_above_a_process_counts() {
        let root = Scratch::new().unwrap();
        for (name, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon 300\nfile 650\n"),
            ("job/step/memory.max", "max\n"),
            ("job/step/memory.stat", "anon 100\n"),
            ("memory/memory.limit_in_bytes", "500\n"),
            ("memory/memory.stat", "rss 1\ntotal_rss 450\n"),
        ] {
            write(&root.join(name), text).unwrap();
        }
        let left = ["0::/job/step\n", "5:cpu:/job\n4:memory:/hidden/from/a/container\n", "0::/other\n"];
        assert_eq!(left.map(|groups| in_groups(&root, groups)), [Some(700), Some(50), None]);
    }
}
