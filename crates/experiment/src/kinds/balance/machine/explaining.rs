//! The games that follow the verdicts, and count towards none.

use bismar_ticket::Job;

use super::{Balance, BalanceStage, Entry};
use crate::base::Field;
use crate::kinds::balance::plan::BalancePlan;
use crate::limits;
use crate::machine::{Ledger, Role, SKILL_RATIO, Seating, nodes_of, stronger_side};

impl Balance {
    pub(super) fn explain(
        &mut self,
        field: &Field,
        design: &BalancePlan,
        ledger: &mut Ledger,
    ) -> BalanceStage {
        let mut best = self.ranking(field, design);
        best.retain(|&at| {
            design.explains && !self.entries[at].is_out() && self.entries[at].top().games() > 0
        });
        let mut room = design.max_total_games.map_or(u64::MAX, |total| total.saturating_sub(ledger.games));
        for proposal in best.into_iter().take(limits::DETAILED) {
            let entry = &mut self.entries[proposal];
            entry.first_moves =
                field.proposal_variant(proposal).map(|it| it.first_moves()).unwrap_or_default();
            let nodes_a_game = entry.top().stats.nodes / entry.top().games();
            let games =
                design.further_games(field, field.setting(proposal), entry.first_moves.len(), nodes_a_game);
            for (role, wanted) in [(Role::Skill, games.skill), (Role::FirstMoves, games.first_moves)] {
                ledger.open(role.stream_in(field, proposal), wanted.min(room));
                room = room.saturating_sub(wanted);
            }
        }
        BalanceStage::Explaining
    }
}

impl Entry {
    pub(super) fn explaining_job(
        &self,
        field: &Field,
        proposal: usize,
        role: Role,
        number: u64,
    ) -> Option<Job> {
        let setting = field.setting(proposal);
        let mut players = setting.players.last()?.clone();
        let (round, first_move) = if role == Role::Skill {
            let nodes = nodes_of(&mut players[stronger_side(number)])?;
            *nodes = nodes.saturating_mul(SKILL_RATIO);
            (number / 2, None)
        } else {
            let count = self.first_moves.len().max(1) as u64;
            // Every move meets the same players in a round, so that their luck does not tell the moves apart.
            (number / count, self.first_moves.get((number % count) as usize).copied())
        };
        let (weights, variation) = (self.weights(round), field.openings.variation);
        let seating = Seating { players, weights, line: round, first_move, variation };
        Some(seating.job(field, setting, role.seed(field.seed, number)))
    }
}
