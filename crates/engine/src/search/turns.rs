//! The search of a game whose turns have many moves. It looks two whole turns ahead.
//!
//! Beams list plans for the player's turn. The best plan so far is always the next to be tested: first against the
//! replies that have beaten others, and then by ever wider beams of the opponent's. A test can only lower its score.

use bismar_game::Game;

use super::budget::Analysis;
use super::plans::{Plan, Plans, Series};
use super::state::{Search, Stopped};
use crate::family::{Aim, Move, Searchable};

const MAX_WIDTH: usize = 20_000;
/// In hundredths, the nodes for the player's own beams. A win is looked for mostly before the turn's first move.
const GAIN_SHARE: u64 = 12;
const FIRST_WIN_SHARE: u64 = 55;
const LATER_WIN_SHARE: u64 = 13;
/// A search for the moves near the best lists more plans. Its tolerance counts several times, since a score spans two
/// turns of moves.
const VARIETY_SHARE: u64 = 30;
const SLACKS: i32 = 4;
/// Otherwise more plans are listed only once the best has stood so many tests.
const VETTED: u32 = 4;
/// Most games end by a win that was overlooked, so that beam of the opponent's begins this wide and grows faster.
const FIRST_WIN_WIDTH: usize = 12;
/// The ends of the turn that the player's beam evaluates, for each of its lines.
const PLANS_A_LINE: usize = 2;
const KILLERS: usize = 5;
const KEPT_PLANS: usize = 200;
/// Taking those up again may cost one part in so many of the budget.
const RECALL_SHARE: u64 = 8;

/// A beam of the player's own, which is widened whenever it has had less than its share of the nodes.
struct Widening {
    aim: Aim,
    share: u64,
    spent: u64,
    /// None once it has found all that it can.
    width: Option<usize>,
}

impl<F: Searchable> Search<'_, F> {
    /// None if the budget did not reach the end of the turn.
    pub fn plan_turn(&mut self) -> Option<Analysis> {
        let mut plans = Plans::new();
        _ = self.recall(&mut plans).and_then(|()| self.improve(&mut plans));
        _ = self.go_to(&[]);
        self.conclude(plans.by_trust())
    }

    fn add(&self, plans: &mut Plans<Move<F>>, mut plan: Plan<Move<F>>) {
        plan.noise = self.choice.noise(self.game.encode(plan.moves[0]));
        plans.add(plan);
    }

    /// Takes up the plans of the last move that still lead where they did.
    fn recall(&mut self, plans: &mut Plans<Move<F>>) -> Result<(), Stopped> {
        for plan in std::mem::take(&mut self.memory.plans) {
            let is_same = |series: Series<_>| series.moves == plan.moves && series.end.key == plan.end.key;
            if self.nodes <= self.expected_nodes / RECALL_SHARE
                && self.budget.allows(self.game.encode(plan.moves[0]))
                && self.replay(&[], &plan.moves)?.is_some_and(is_same)
            {
                self.add(plans, plan);
            }
        }
        Ok(())
    }

    fn improve(&mut self, plans: &mut Plans<Move<F>>) -> Result<(), Stopped> {
        let win_share = if plans.best().is_none() && self.choice.slack() == 0 {
            FIRST_WIN_SHARE
        } else {
            LATER_WIN_SHARE
        };
        let slack = SLACKS * self.choice.slack();
        let (gain_share, vetted) = if slack > 0 { (VARIETY_SHARE, 0) } else { (GAIN_SHARE, VETTED) };
        let mut beams = [(Aim::Gain, gain_share), (Aim::Win, win_share)].map(|(aim, share)| Widening {
            aim,
            share,
            spent: 0,
            width: Some(1),
        });
        while !plans
            .best()
            .is_some_and(|best| best.end.is_won() || best.tests / 2 >= self.budget.depth.max(1))
        {
            // However small the budget, there is a plan, and one look for a win.
            if plans.best().is_some() && self.iteration == 1 && beams[1].spent > 0 {
                (self.next_check, self.iteration) = (self.nodes, 2);
            }
            let due = plans.due(slack);
            let is_owed = |beam: &Widening, tests| {
                (beam.aim == Aim::Win || tests >= vetted) && 100 * beam.spent <= beam.share * self.nodes
            };
            let owed = beams.iter_mut().filter(|beam| due.is_none_or(|(_, tests)| is_owed(beam, tests)));
            let owed = owed.filter_map(|beam| Some((beam.width?, beam)));
            if let Some((width, beam)) = owed.min_by_key(|(_, beam)| beam.spent / beam.share) {
                let before = self.nodes;
                let sweep = self.sweep(&[], beam.aim, width, PLANS_A_LINE * width)?;
                beam.spent += self.nodes - before;
                beam.width = Some(3 * width).filter(|&wider| !sweep.is_final && wider <= MAX_WIDTH);
                sweep.found.into_iter().for_each(|series| self.add(plans, Plan::new(series)));
            } else if let Some((rank, _)) = due {
                plans.update(rank, |plan| self.test(plan))?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Looks for a stronger reply to the plan: by turns, for one that gains and for one that wins.
    fn test(&mut self, plan: &mut Plan<Move<F>>) -> Result<(), Stopped> {
        if !plan.is_safe && self.is_beaten_by_killer(plan)? {
            return Ok(());
        }
        let (aim, width) = match (plan.tests % 2, plan.tests / 2) {
            (0, round) => (Aim::Gain, 1 << round),
            (_, round) => (Aim::Win, FIRST_WIN_WIDTH * 3usize.pow(round)),
        };
        if aim == Aim::Gain || !plan.is_safe {
            let sweep = self.sweep(&plan.moves, aim, width.min(MAX_WIDTH), width)?;
            let is_last = sweep.is_final || width >= MAX_WIDTH;
            plan.is_safe |= is_last && aim == Aim::Win;
            plan.is_settled |= is_last && aim == Aim::Gain;
            sweep.found.iter().for_each(|reply| plan.meet(reply));
            if sweep.found.iter().any(|reply| reply.end.is_won()) {
                self.memory.killers.truncate(KILLERS - 1);
                self.memory.killers.insert(0, plan.reply.clone());
            }
        }
        plan.tests += 1;
        Ok(())
    }

    fn is_beaten_by_killer(&mut self, plan: &mut Plan<Move<F>>) -> Result<bool, Stopped> {
        for number in 0..self.memory.killers.len() {
            let killer = self.memory.killers[number].clone();
            if let Some(win) = self.replay(&plan.moves, &killer)?.filter(|reply| reply.end.is_won()) {
                plan.meet(&win);
                self.memory.killers[..=number].rotate_right(1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes the first plan, and remembers those that its first move leaves open.
    fn conclude(&mut self, plans: Vec<Plan<Move<F>>>) -> Option<Analysis> {
        let slack = SLACKS * self.choice.slack();
        let (best, code) = (plans.first()?, |&chosen| self.game.encode(chosen));
        let (chosen, score) = (best.moves[0], best.score());
        let mut near_best = vec![(code(&chosen), score)];
        for plan in
            plans.iter().filter(|plan| slack > 0 && plan.score() > score - slack && plan.is_as_sure_as(best))
        {
            let first = code(&plan.moves[0]);
            if near_best.iter().all(|near| near.0 != first) {
                near_best.push((first, plan.score().min(score)));
            }
        }
        let pv = Vec::from_iter(best.moves.iter().chain(&best.reply).map(code));
        let analysis =
            Analysis { best: pv[0], score, near_best, pv, depth: (best.tests / 2).max(1), nodes: self.nodes };
        self.memory.plans =
            plans.into_iter().take(KEPT_PLANS).filter_map(|plan| plan.without(chosen)).collect();
        Some(analysis)
    }
}
