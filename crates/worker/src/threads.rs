use std::num::NonZeroUsize;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// Searches and proofs recurse deeply. Only the pages that they touch take memory.
pub const STACK_BYTES: usize = 32 << 20;

/// Threads that can do any ticket.
pub fn thread_pool(threads: NonZeroUsize, role: &'static str) -> Result<ThreadPool, ThreadPoolBuildError> {
    let builder = ThreadPoolBuilder::new().num_threads(threads.get()).stack_size(STACK_BYTES);
    builder.thread_name(move |index| format!("{role}-{index}")).build()
}

/// The threads that this process may use: what its cgroup's quota, its CPU affinity and Slurm all allow.
pub fn default_threads() -> NonZeroUsize {
    // The standard library reads the quota and the affinity, but Slurm need not set either.
    let machine = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    within_slurm(machine, |name| std::env::var(name).ok())
}

fn within_slurm(machine: NonZeroUsize, variable: impl Fn(&str) -> Option<String>) -> NonZeroUsize {
    let number = |name| variable(name)?.trim().parse::<NonZeroUsize>().ok();
    let granted = number("SLURM_CPUS_PER_TASK").or_else(|| number("SLURM_CPUS_ON_NODE"));
    granted.map_or(machine, |granted| granted.min(machine))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_eight_cores(variables: &[(&str, &str)]) -> usize {
        let variable =
            |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.to_owned());
        within_slurm(NonZeroUsize::new(8).unwrap(), variable).get()
    }

    #[test]
    fn slurm_lowers_the_count_and_never_raises_it() {
        assert_eq!(on_eight_cores(&[]), 8);
        assert_eq!(on_eight_cores(&[("SLURM_CPUS_PER_TASK", "2"), ("SLURM_CPUS_ON_NODE", "6")]), 2);
        assert_eq!(on_eight_cores(&[("SLURM_CPUS_ON_NODE", "6")]), 6);
        assert_eq!(on_eight_cores(&[("SLURM_CPUS_PER_TASK", "64")]), 8);
        assert_eq!(on_eight_cores(&[("SLURM_CPUS_PER_TASK", "0")]), 8);
    }
}
