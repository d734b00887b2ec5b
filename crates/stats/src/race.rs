//! Finds the fairest of several proposals by successive elimination (Even-Dar, Mannor and Mansour, 2006).

use crate::Interval;
use crate::balance::exceeds;

/// A proposal that is still in the race.
#[derive(Clone, Copy, Debug)]
pub struct Runner {
    pub interval: Interval,
    /// False while its draws are so many that they may be all that narrows its interval.
    pub may_lead: bool,
}

/// The judgement at the end of a round, by index among the runners.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub leader: Option<usize>,
    pub eliminated: Vec<usize>,
    /// No survivor can be fairer than the leader by more than `epsilon`.
    pub concluded: bool,
}

/// The games that a proposal gets in its next round.
pub fn round_size(games: u64) -> u64 {
    (games / 8).max(64)
}

pub fn judge(runners: &[Runner], epsilon: f64) -> Standing {
    let candidates = runners.iter().enumerate().filter(|(_, runner)| runner.may_lead);
    let bounds = candidates.map(|(index, runner)| (index, runner.interval.most_imbalance()));
    let Some((leader, bound)) = bounds.min_by(|one, other| one.1.total_cmp(&other.1)) else {
        return Standing::default();
    };
    let least = |index: usize| runners[index].interval.least_imbalance();
    let (eliminated, rivals): (Vec<usize>, Vec<usize>) =
        (0..runners.len()).filter(|&index| index != leader).partition(|&index| least(index) > bound);
    let concluded = rivals.into_iter().all(|rival| bound - least(rival) <= epsilon);
    Standing { leader: Some(leader), eliminated, concluded }
}

/// Whether the share of draws is shown to be above `max_draws`.
pub fn is_drawish([losses, draws, wins]: [u64; 3], max_draws: f64, alpha: f64) -> bool {
    draws > 0 && exceeds(&[losses + wins, draws], max_draws, alpha)
}

/// Whether the share of draws so far is under `max_draws`. A limit of 1 allows any share.
pub fn draws_are_few([losses, draws, wins]: [u64; 3], max_draws: f64) -> bool {
    max_draws >= 1.0 || draws == 0 || (draws as f64) < max_draws * (losses + draws + wins) as f64
}
