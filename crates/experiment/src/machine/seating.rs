//! A game by which a proposal is judged.

use bismar_game::{BySide, MoveCode, Side};
use bismar_ticket::{Hash, Job, Limit, PlayJob, Player, Searcher, Variation};

use crate::base::{BasePlan, Openings, Setting};

/// In a game between unequal players, one has so many times the other's nodes.
pub const SKILL_RATIO: u64 = 4;

pub(crate) struct Seating {
    pub players: BySide<Player>,
    /// The trained weights that each side plays with, in place of its setting's.
    pub weights: Option<[Hash; 2]>,
    /// Of the book.
    pub line: u64,
    /// Made before the opening, where there is no book.
    pub first_move: Option<MoveCode>,
    pub variation: Option<Variation>,
}

impl Seating {
    pub fn job(self, plan: &BasePlan, setting: &Setting, seed: u64) -> Job {
        let Seating { mut players, weights, line, first_move, variation } = self;
        for (side, trained) in Side::BOTH.into_iter().zip(weights.into_iter().flatten()) {
            replace_weights(&mut players[side], setting.weights, trained);
        }
        let guides = BySide::from_fn(|side| guide(&players[side], setting.weights));
        let mut opening = plan.openings.opening(line, guides);
        opening.moves.extend(first_move);
        Job::Play(Box::new(PlayJob {
            seed,
            opening,
            games: vec![players],
            max_plies: plan.max_plies,
            variation,
            adjudication: None,
            equal_cost: false,
        }))
    }
}

/// The side that has more nodes in the game of this number between unequal players.
pub fn stronger_side(number: u64) -> Side {
    Side::BOTH[(number % 2) as usize]
}

/// Its budget, if it is our engine and counts in nodes.
pub(crate) fn nodes_of(player: &mut Player) -> Option<&mut u64> {
    if let Player::Searcher(Searcher { limit: Limit::Nodes(nodes), .. }) = player {
        Some(nodes)
    } else {
        None
    }
}

/// Whether one of them can be given more nodes than the other.
pub(crate) fn can_be_unequal(players: &BySide<Player>) -> bool {
    Side::BOTH.into_iter().all(|side| nodes_of(&mut players[side].clone()).is_some())
}

fn replace_weights(player: &mut Player, old: Hash, new: Hash) {
    if let Player::Searcher(searcher) = player
        && searcher.weights == old
    {
        searcher.weights = new;
    }
}

/// Our engine on a node budget picks its own opening moves.
fn guide(player: &Player, weights: Hash) -> Searcher {
    match player {
        Player::Searcher(searcher @ Searcher { limit: Limit::Nodes(_), .. }) => searcher.clone(),
        Player::Searcher(searcher) => Openings::guide(searcher.weights),
        Player::Random | Player::Outside(_) => Openings::guide(weights),
    }
}
