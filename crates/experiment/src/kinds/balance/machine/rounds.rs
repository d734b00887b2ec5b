//! The decisions that compare proposals. Each is made when every game dealt so far has been counted.

use bismar_stats::race::{self, Runner};

use super::{Balance, BalanceStage, is_spent, reason_to_stop};
use crate::base::Field;
use crate::kinds::balance::plan::BalancePlan;
use crate::kinds::balance::report::Stopped;
use crate::machine::{Ledger, Role};

impl Balance {
    pub(super) fn advance(&mut self, field: &Field, design: &BalancePlan, ledger: &mut Ledger) {
        while ledger.is_idle() && self.stage != BalanceStage::Over {
            self.stage = match self.stage {
                BalanceStage::Proofs => self.heed_proofs(field, design, ledger),
                BalanceStage::ScreenersPilots => self.train_screeners(field, design, ledger),
                BalanceStage::Screening(dealt) => self.screen(field, design, ledger, dealt),
                BalanceStage::Tuning => self.train_panels(field, design, ledger),
                BalanceStage::Training => self.seat_players(field, design),
                BalanceStage::Race => self.race(field, design, ledger),
                BalanceStage::Verdicts => self.seek_verdicts(field, design, ledger),
                BalanceStage::Explaining | BalanceStage::Over => BalanceStage::Over,
            };
        }
    }

    pub(super) fn survivors(&self) -> Vec<usize> {
        (0..self.entries.len()).filter(|&proposal| !self.entries[proposal].is_out()).collect()
    }

    fn race(&mut self, field: &Field, design: &BalancePlan, ledger: &mut Ledger) -> BalanceStage {
        if self.entries.iter().any(|entry| entry.top().games() > 0) {
            self.judge(field, design);
        }
        let top = design.rungs.len() - 1;
        let mut runners: Vec<(usize, usize)> =
            self.survivors().into_iter().map(|index| (index, top)).collect();
        let reason = match self.leader {
            None => {
                let can_play = |&&(at, top): &&(usize, usize)| {
                    !is_spent(field, design, at, &self.entries[at].rungs[top])
                };
                self.deal(field, design, ledger, &Vec::from_iter(runners.iter().filter(can_play).copied()));
                if !ledger.is_idle() {
                    return BalanceStage::Race;
                }
                Stopped::Budget
            }
            // A proposal that never had a rival is still owed its own verdict.
            Some(_) if !design.stop_early || design.contenders(field) == 1 => return BalanceStage::Verdicts,
            Some(leader) => {
                // The size of the leader's edge is still to be found.
                runners.retain(|&(proposal, _)| proposal != leader || field.has_format_one());
                Stopped::Verdict
            }
        };
        runners.iter().for_each(|&(proposal, rung)| self.entries[proposal].rungs[rung].stop(reason));
        BalanceStage::Verdicts
    }

    fn judge(&mut self, field: &Field, design: &BalancePlan) {
        let level = design.level(field);
        for entry in self.entries.iter_mut().filter(|entry| !entry.is_out()) {
            if entry.top().is_drawish(design.max_draws, level) {
                entry.stop(Stopped::Eliminated);
            }
        }
        let survivors = self.survivors();
        let runners = survivors.iter().map(|&proposal| {
            let top = self.entries[proposal].top();
            let may_lead = top.results.is_decisive_enough(design.max_draws);
            Runner { interval: top.judgement(design, level).interval, may_lead }
        });
        let standing = race::judge(&runners.collect::<Vec<_>>(), design.epsilon);
        standing
            .eliminated
            .iter()
            .for_each(|&runner| self.entries[survivors[runner]].stop(Stopped::Eliminated));
        self.leader = standing.leader.filter(|_| standing.concluded).map(|runner| survivors[runner]);
    }

    fn seek_verdicts(&mut self, field: &Field, design: &BalancePlan, ledger: &mut Ledger) -> BalanceStage {
        let mut undecided = Vec::new();
        for (proposal, entry) in self.entries.iter_mut().enumerate() {
            for (index, rung) in entry.rungs.iter_mut().enumerate().filter(|(_, rung)| rung.stopped.is_none())
            {
                match reason_to_stop(field, design, proposal, rung) {
                    Some(reason) => rung.stop(reason),
                    None => undecided.push((proposal, index)),
                }
            }
        }
        self.deal(field, design, ledger, &undecided);
        if !ledger.is_idle() {
            return BalanceStage::Verdicts;
        }
        undecided
            .iter()
            .for_each(|&(proposal, rung)| self.entries[proposal].rungs[rung].stop(Stopped::Budget));
        self.explain(field, design, ledger)
    }

    /// Gives each of these proposals' rungs its next round, as far as the budgets go.
    fn deal(&self, field: &Field, design: &BalancePlan, ledger: &mut Ledger, rungs: &[(usize, usize)]) {
        let cap = design.games_per_rung(field);
        let all = || rungs.iter().map(|&(at, rung)| &self.entries[at].rungs[rung]);
        let played: Vec<u64> = all().map(|rung| rung.games()).collect();
        let budget = self.judging_left(field, design);
        let in_rounds = self.stage == BalanceStage::Race
            || played.iter().map(|played| cap - played).sum::<u64>() > budget;
        let wants: Vec<u64> =
            all().map(|rung| rung.horizon(field, in_rounds).min(cap) - rung.games()).collect();
        for ((&(proposal, rung), played), more) in rungs.iter().zip(played).zip(share(budget, &wants)) {
            ledger.open(Role::Rung(rung).stream_in(field, proposal), played + more);
        }
    }

    pub(super) fn judging_left(&self, field: &Field, design: &BalancePlan) -> u64 {
        let played: u64 = self.entries.iter().flat_map(|entry| &entry.rungs).map(|rung| rung.games()).sum();
        design.judging_games(field) - played
    }
}

/// Meets every want if the budget allows. Otherwise it deals one at a time, round and round in order.
fn share(budget: u64, wants: &[u64]) -> Vec<u64> {
    let cost = |level: u64| wants.iter().map(|&want| want.min(level)).sum::<u64>();
    let (mut level, mut too_high) = (0, wants.iter().max().map_or(1, |most| most + 1));
    while too_high - level > 1 {
        let middle = level.midpoint(too_high);
        if cost(middle) <= budget { level = middle } else { too_high = middle }
    }
    let mut spare = budget - cost(level);
    let shares = wants.iter().map(|&want| {
        let extra = u64::from(want > level && spare > 0);
        spare -= extra;
        want.min(level) + extra
    });
    shares.collect()
}

#[cfg(test)]
mod tests {
    use super::share;

    #[test]
    fn a_short_budget_is_shared_evenly_and_the_odd_games_go_first() {
        assert_eq!(share(500, &[64, 64, 3]), [64, 64, 3]);
        assert_eq!(share(100, &[64, 64, 64]), [34, 33, 33]);
        assert_eq!(share(100, &[3, 64, 64]), [3, 49, 48]);
        assert_eq!(share(1, &[0, 64, 64]), [0, 1, 0]);
        assert!(share(5, &[]).is_empty());
    }
}
