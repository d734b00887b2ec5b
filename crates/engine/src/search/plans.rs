//! The ways to play the rest of a turn that a search has found, and what it knows of the replies to them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::choice::RootMove;
use crate::score::{MAX_EVAL, shift_proved};

/// An untested plan is ranked this far above its evaluation.
const OPTIMISM: i32 = 300;
/// In the final choice a plan gains this much for each test that it has had, since the next would cost it less.
const TRUST: i32 = 130;
const MOST_TRUSTED: u32 = 12;
/// So many tests look for a reply of each aim.
const BOTH_AIMS: u32 = 2;

/// The moves from the root to the end of a turn, or of the game.
pub(super) struct Series<M> {
    pub moves: Vec<M>,
    pub end: End,
}

/// The position after a series.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub key: u64,
    /// For the side that moved last.
    pub score: i32,
    pub is_over: bool,
}

pub(super) struct Plan<M> {
    pub moves: Vec<M>,
    pub end: End,
    /// The strongest that is known, and the player's score after it.
    pub reply: Vec<M>,
    bound: Option<i32>,
    /// How many beams have looked for a reply.
    pub tests: u32,
    /// Whether no more of them could find one that wins, and whether none could lower its score at all.
    pub is_safe: bool,
    pub is_settled: bool,
    /// That of its first move.
    pub noise: i32,
}

/// A plan's place: by merit, and among equals by age.
pub(super) type Rank = (Reverse<i32>, usize);

pub(super) struct Plans<M> {
    ranked: BTreeMap<Rank, Plan<M>>,
    ends: HashSet<u64>,
}

/// What a player keeps from move to move, since all the moves of a turn serve one plan.
pub(super) struct Memory<M> {
    pub plans: Vec<Plan<M>>,
    /// The replies that have won, the latest first.
    pub killers: Vec<Vec<M>>,
    /// The moves that are on the board, beyond the root.
    pub line: Vec<M>,
}

impl<M> Default for Memory<M> {
    fn default() -> Self {
        Memory { plans: Vec::new(), killers: Vec::new(), line: Vec::new() }
    }
}

impl End {
    pub fn is_won(self) -> bool {
        self.is_over && self.score > MAX_EVAL
    }
}

impl<M: Copy + PartialEq> Plan<M> {
    pub fn new(Series { moves, end }: Series<M>) -> Self {
        let (bound, is_settled) = (end.is_over.then_some(end.score), end.is_over);
        Plan { moves, end, reply: Vec::new(), bound, tests: 0, is_safe: false, is_settled, noise: 0 }
    }

    pub fn score(&self) -> i32 {
        self.bound.unwrap_or(self.end.score)
    }

    fn merit(&self, score: i32) -> i32 {
        RootMove { chosen: (), score, noise: self.noise }.merit()
    }

    /// Whether it has had nearly as many tests as another.
    pub fn is_as_sure_as(&self, other: &Plan<M>) -> bool {
        self.is_settled || self.tests > 0 && self.tests + BOTH_AIMS >= other.tests
    }

    /// Takes in a reply, whose moves begin with the plan's.
    pub fn meet(&mut self, reply: &Series<M>) {
        if self.bound.is_none_or(|bound| -reply.end.score < bound) {
            (self.bound, self.reply) = (Some(-reply.end.score), reply.moves[self.moves.len()..].to_vec());
            self.is_settled |= reply.end.is_won();
        }
    }

    /// What is left of it once one of its moves has been played, perhaps out of order.
    pub fn without(mut self, played: M) -> Option<Self> {
        self.moves.remove(self.moves.iter().position(|&own| own == played)?);
        self.end.score = shift_proved(self.end.score, 1);
        self.bound = self.bound.map(|bound| shift_proved(bound, 1));
        (!self.moves.is_empty()).then_some(self)
    }
}

impl<M: Copy + PartialEq> Plans<M> {
    pub fn new() -> Self {
        Plans { ranked: BTreeMap::new(), ends: HashSet::new() }
    }

    pub fn best(&self) -> Option<&Plan<M>> {
        self.ranked.values().next()
    }

    /// Unless another leads to the same position.
    pub fn add(&mut self, plan: Plan<M>) {
        if self.ends.insert(plan.end.key) {
            self.rank(plan, self.ends.len());
        }
    }

    fn rank(&mut self, plan: Plan<M>, age: usize) {
        let hope = plan.bound.unwrap_or((plan.end.score + OPTIMISM).min(MAX_EVAL));
        self.ranked.insert((Reverse(plan.merit(hope)), age), plan);
    }

    /// Ranks a plan anew after `change`.
    pub fn update<T>(&mut self, rank: Rank, change: impl FnOnce(&mut Plan<M>) -> T) -> T {
        let mut plan = self.ranked.remove(&rank).expect("the rank of a plan");
        let result = change(&mut plan);
        self.rank(plan, rank.1);
        result
    }

    /// The plan to test next, and its tests so far. It is the best or, with a `slack`, the least tested of those that
    /// are the best of their first move and lie within it.
    pub fn due(&self, slack: i32) -> Option<(Rank, u32)> {
        let least = self.ranked.keys().next()?.0.0 - slack;
        let mut leaders: Vec<(&Rank, &Plan<M>)> = Vec::new();
        for (rank, plan) in &self.ranked {
            let is_last = |last: &(_, &Plan<M>)| rank.0.0 <= least || last.1.tests == 0 && !last.1.is_settled;
            if leaders.last().is_some_and(is_last) {
                break;
            }
            if leaders.iter().all(|leader| leader.1.moves[0] != plan.moves[0]) {
                leaders.push((rank, plan));
            }
        }
        let open = leaders.into_iter().filter(|(_, plan)| !plan.is_settled);
        open.map(|(&rank, plan)| (rank, plan.tests)).min_by_key(|&(_, tests)| tests)
    }

    /// In the order in which to choose them when the budget ends: a win, those that have been tested, and last the lost.
    pub fn by_trust(self) -> Vec<Plan<M>> {
        let mut plans = Vec::from_iter(self.ranked.into_values());
        plans.sort_by_cached_key(|plan| {
            let tests = if plan.is_settled { MOST_TRUSTED } else { plan.tests.min(MOST_TRUSTED) };
            let merit = plan.merit(plan.score());
            let trust = if merit.abs() > MAX_EVAL { 0 } else { TRUST * tests as i32 };
            Reverse((merit >= -MAX_EVAL, tests.min(BOTH_AIMS), merit + trust))
        });
        plans
    }
}
