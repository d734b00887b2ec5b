//! How much memory there is to use.

use std::fs::read_to_string;

use super::progress::GB;

/// Where the system does not say.
const USUAL: f64 = 8.0 * GB;

/// The bytes that the machine has available, or that a container may have if those are fewer.
pub fn free() -> f64 {
    let machine = read_to_string("/proc/meminfo").ok().and_then(|text| {
        let line = text.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
        Some(1024.0 * line.split_whitespace().next()?.parse::<f64>().ok()?)
    });
    let container =
        read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|text| text.trim().parse().ok());
    machine.unwrap_or(USUAL).min(container.unwrap_or(f64::INFINITY))
}

pub fn parse(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&gigabytes: &f64| gigabytes > 0.0)
        .ok_or("give a number of gigabytes above 0, such as 4 or 0.5")
}
