//! The tuned weights against themselves: what their scores mean, and what each piece is worth.

use bismar_engine::ScoreTally;
use bismar_game::BySide;
use bismar_ticket::{Hash, Job, Opening, Output, PieceValue, PlayJob, ValueJob};
use serde::{Deserialize, Serialize};

use super::tuning::Tuning;
use crate::base::Openings;
use crate::machine::{Ledger, Role, tally_scores};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SelfPlay {
    pub games: u64,
    pub scores: ScoreTally,
    pub piece_values: Vec<PieceValue>,
}

impl SelfPlay {
    pub fn job(tuning: Tuning, ledger: &Ledger, weights: Hash, role: Role, number: u64) -> Option<Job> {
        let seed = role.seed(tuning.plan.seed, number);
        if role == Role::Values {
            return Some(Job::Value(ValueJob { seed, games: ledger.range(tuning.stream(Role::SelfPlay))? }));
        }
        let opening = Openings::USUAL.opening(0, BySide::both(Openings::guide(weights)));
        Some(Job::Play(Box::new(PlayJob {
            seed,
            opening: Opening { plies: 0, unequal_armies: tuning.has_piece_values(), ..opening },
            games: vec![BySide::both(tuning.player(weights))],
            max_plies: tuning.plan.max_plies,
            variation: Some(Openings::VARIATION),
            adjudication: None,
            equal_cost: false,
        })))
    }

    pub fn fold(&mut self, tuning: Tuning, ledger: &mut Ledger, output: &Output) {
        if let Output::Values(values) = output {
            self.piece_values = finite(values);
        }
        for game in output.games() {
            tally_scores(&mut self.scores, tuning.plan, game, |_| true);
            self.games += 1;
        }
        if self.games == tuning.design.self_play_games && tuning.has_piece_values() {
            ledger.open(tuning.stream(Role::Values), 1);
        }
    }
}

/// JSON has no way to write any other number.
pub(super) fn finite(values: &[PieceValue]) -> Vec<PieceValue> {
    let is_finite = |piece: &&PieceValue| {
        let estimates = [Some(piece.points), piece.pawns].into_iter().flatten();
        estimates.flat_map(|it| [it.value, it.lower, it.upper]).all(f64::is_finite)
    };
    values.iter().filter(is_finite).cloned().collect()
}
