//! A node below the horizon: only captures, threats to win and answers to them.

use super::state::{MAX_PLY, Score, Search};
use crate::family::{MoveKind, Searchable};
use crate::score::{MAX_EVAL, Window, loss_after};

/// Plies of quiescence after which a threat is left unanswered, to end endless checks.
const LAST_PLY: i32 = 16;

impl<F: Searchable> Search<'_, F> {
    /// `past` counts the plies since the horizon. The table does not tell them apart.
    pub fn quiesce(&mut self, key: u64, past: i32, given: Window, ply: usize) -> Score {
        let mut window = given;
        let entry = self.table.get(key);
        if let Some(score) = entry.and_then(|entry| entry.cutoff(0, window, ply)) {
            return Ok(score);
        }
        let (eval, status) = self.evaluate(window, ply);
        if status.winning_move.is_some() {
            return Ok(-loss_after(1, ply));
        }
        // Only the first iteration goes past the budget. Even then, a capture that mates must be seen to.
        let is_hurried = past > 0 && self.nodes > self.budget.nodes;
        let needs_answer = status.threatened && past == 1;
        if past >= LAST_PLY || is_hurried && !needs_answer || ply + 1 >= MAX_PLY {
            return Ok(eval);
        }

        let base = self.picked.len();
        let mut best = entry.map_or(eval, |entry| entry.refine(eval));
        let mut refutation = None;
        if status.threatened {
            best = loss_after(0, ply);
            self.generate(MoveKind::Evasions, ply);
        } else {
            if best >= window.beta {
                return Ok(best);
            }
            window.alpha = window.alpha.max(best);
            if past < self.params.capture_plies && best + self.params.capture_margin > window.alpha {
                self.generate(MoveKind::Captures, ply);
                self.picked.truncate(base + self.params.capture_moves as usize);
            }
            self.generate(MoveKind::Threats { all: past < self.params.threat_plies }, ply);
        }

        let (mut tried, enough) = (0, if is_hurried { 1 } else { self.params.evasion_moves });
        for index in base..self.picked.len() {
            // Once an evasion has held, the rest are a matter of degree.
            if status.threatened && tried >= enough && best > -MAX_EVAL {
                break;
            }
            // Delta and exchange pruning.
            let (candidate, needed) = (self.picked[index], window.alpha - eval - self.params.delta_margin);
            let is_pruned = !status.threatened
                && (needed > 0 && self.family().gains_less(&self.game, candidate, needed)
                    || self.family().is_bad_capture(&self.game, self.facts(ply), candidate));
            if is_pruned || !self.is_legal(candidate, ply) {
                continue;
            }
            tried += 1;
            best = best.max(self.search_move(candidate, -(past + 1), window, ply)?);
            window.alpha = window.alpha.max(best);
            if best >= window.beta {
                refutation = Some(candidate);
                break;
            }
        }
        self.picked.truncate(base);
        if tried > 0 && !is_hurried {
            // What was pruned is known only not to beat alpha.
            self.table.put(key, refutation, best.max(given.alpha), 0, given, ply);
        }
        Ok(if status.threatened && tried == 0 { self.without_moves(loss_after(2, ply), ply) } else { best })
    }
}
