//! The CPU time and the memory of an engine's processes, where Linux's `/proc` tells them.

use std::fs;
use std::time::Duration;

/// `/proc` counts in these whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);
const PAGE_BYTES: u64 = 4096;

/// The processes of one group. A script that wraps an engine does none of the work itself.
pub struct Group(Vec<u32>);

#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub cpu: Duration,
    pub bytes: u64,
}

impl Group {
    pub fn led_by(leader: u32) -> Group {
        let all = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = all.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        Group(pids.filter(|&pid| is_in_group(pid, leader)).collect())
    }

    pub fn spent(&self) -> Option<Spent> {
        let sum =
            |one: Spent, other: Spent| Spent { cpu: one.cpu + other.cpu, bytes: one.bytes + other.bytes };
        self.0
            .iter()
            .filter_map(|pid| read_stat(&fs::read_to_string(format!("/proc/{pid}/stat")).ok()?))
            .reduce(sum)
    }
}

#[cfg(unix)]
fn is_in_group(pid: u32, leader: u32) -> bool {
    use nix::unistd::{Pid, getpgid};
    getpgid(Some(Pid::from_raw(pid.cast_signed()))) == Ok(Pid::from_raw(leader.cast_signed()))
}

#[cfg(not(unix))]
fn is_in_group(_: u32, _: u32) -> bool {
    false
}

/// proc(5) numbers the fields from 1. The second is the name, which may hold anything.
fn read_stat(stat: &str) -> Option<Spent> {
    let fields = Vec::from_iter(stat.rsplit_once(')')?.1.split_ascii_whitespace());
    let field = |number: usize| fields.get(number - 3)?.parse::<u32>().ok();
    let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
    Some(Spent { cpu: TICK * ticks, bytes: PAGE_BYTES * u64::from(field(24)?) })
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_time_of_a_process_includes_that_of_its_ended_children() {
        let stat = "7 (a) b) R 1 7 9 0 -1 4 101 0 0 0 200 30 4 1 20 0 1 0 24 3133440 395 18";
        let spent = super::read_stat(stat).unwrap();
        assert_eq!((spent.cpu.as_millis(), spent.bytes), (2350, 395 * 4096));
    }
}
