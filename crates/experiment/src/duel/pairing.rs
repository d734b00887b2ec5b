use bismar_game::{BySide, GameResult, Random, Side};
use bismar_ticket::{GameRecord, Job, PlayJob, Player};
use serde::{Deserialize, Serialize};

use crate::base::{BasePlan, Openings};
use crate::machine::Role;

/// Trains one side only, against a player that never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exploiter {
    pub side: Side,
    /// 0 if a draw is as bad as a loss, and 1 if it is as good as a win.
    pub draw_value: f64,
    pub opponent: Player,
}

#[derive(Clone, Copy)]
pub(crate) enum Pairing<'a> {
    /// The two play each other, the candidate first as side A and then as side B.
    Swapped,
    /// The candidate and then the baseline play one side against the same opponent.
    Against(&'a Exploiter),
}

impl Pairing<'_> {
    pub fn games(self, candidate: Player, baseline: Player) -> Vec<BySide<Player>> {
        match self {
            Pairing::Swapped => {
                let first = BySide { a: candidate, b: baseline };
                vec![first.clone(), first.swapped()]
            }
            Pairing::Against(exploiter) => vec![against(exploiter, candidate), against(exploiter, baseline)],
        }
    }

    /// The candidate's half points, from 0 to 4, in pair `number`.
    pub fn cell(self, pair: &[GameRecord], number: u64) -> usize {
        let Pairing::Against(exploiter) = self else {
            return pair[0].result.half_points(Side::A) + pair[1].result.half_points(Side::B);
        };
        // A draw's value is rounded to half a point at random, so the five cells keep the true mean.
        let draw = (2.0 * exploiter.draw_value + Random::new(number).unit()).min(2.0) as usize;
        let worth = |game: &GameRecord| match game.result {
            GameResult::Draw => draw,
            result => result.half_points(exploiter.side),
        };
        2 + worth(&pair[0]) - worth(&pair[1])
    }

    /// The sides of the candidate and of the baseline in each game of a pair.
    pub fn seats(self) -> [(Option<Side>, Option<Side>); 2] {
        match self {
            Pairing::Swapped => Side::BOTH.map(|side| (Some(side), Some(!side))),
            Pairing::Against(exploiter) => [(Some(exploiter.side), None), (None, Some(exploiter.side))],
        }
    }
}

/// A pair of a match or a tournament. Every proposal's pair of one number has the same seed.
pub(crate) fn swapped_pair(
    plan: &BasePlan,
    proposal: usize,
    [candidate, baseline]: [&Player; 2],
    number: u64,
) -> Job {
    let guides = BySide::both(Openings::guide(plan.setting(proposal).weights));
    Job::Play(Box::new(PlayJob {
        seed: Role::Match.seed(plan.seed, number),
        opening: plan.openings.opening_of(proposal, number, guides),
        games: Pairing::Swapped.games(candidate.clone(), baseline.clone()),
        max_plies: plan.max_plies,
        variation: None,
        adjudication: None,
        equal_cost: false,
    }))
}

pub(crate) fn against(exploiter: &Exploiter, player: Player) -> BySide<Player> {
    let mut players = BySide::both(exploiter.opponent.clone());
    players[exploiter.side] = player;
    players
}

/// Whether an engine failed in a pair, which then says nothing of its strength.
pub(crate) fn is_spoilt(plan: &BasePlan, pair: &[GameRecord]) -> bool {
    !plan.has_format_one() && pair.iter().any(|game| game.fault.is_some())
}
