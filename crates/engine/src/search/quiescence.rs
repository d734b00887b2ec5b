//! A node below the horizon: only captures, threats to win and answers to them.

use super::{MAX_PLY, Score, Search, Window, loss_after};
use crate::judge::Judge;

/// Plies of quiescence after which a threat is left unanswered, to end endless checks.
const LAST_PLY: i32 = 16;

impl<J: Judge> Search<'_, J> {
    /// `past` counts the plies since the horizon.
    pub(super) fn quiesce(&mut self, past: i32, mut window: Window, ply: usize) -> Score {
        let assessment = self.judge.assess_within(&self.game, ply, window.alpha, window.beta);
        self.nodes += self.judge.surcharge(ply);
        if assessment.winning_move.is_some() {
            return Ok(-loss_after(1, ply));
        }
        let is_hurried = J::HURRIES && past > 0 && self.nodes > self.budget.nodes;
        // Even in a hurry, a capture that mates must be seen to.
        let needs_answer = assessment.threatened && past == 1;
        if past >= LAST_PLY || is_hurried && !needs_answer || ply + 1 >= MAX_PLY {
            return Ok(assessment.score);
        }

        let base = self.stack.len();
        let mut best = assessment.score;
        if assessment.threatened {
            best = loss_after(J::SOONEST_LOSS, ply);
            self.judge.evasions(&self.game, ply, self.stack);
        } else {
            if best >= window.beta {
                return Ok(best);
            }
            window.alpha = window.alpha.max(best);
            if past < self.params.capture_plies && best + self.params.capture_margin > window.alpha {
                self.judge.captures(&self.game, ply, self.stack);
                self.stack.truncate(base + self.params.capture_width as usize);
            }
            self.judge.threats(&self.game, ply, past < self.params.threat_plies, self.stack);
        }

        let (mut tried, enough) = (0, if is_hurried { 1 } else { self.params.capture_width });
        for index in base..self.stack.len() {
            // Once an evasion has held, the rest are a matter of degree.
            if assessment.threatened && tried >= enough && best > -super::MAX_EVAL {
                break;
            }
            let candidate = self.stack[index];
            let is_vain = !assessment.threatened
                && (self.judge.falls_short(&self.game, candidate, window.alpha - assessment.score)
                    || self.judge.is_losing(&self.game, candidate));
            if is_vain || !self.judge.admits(&self.game, ply, candidate) {
                continue;
            }
            tried += 1;
            best = best.max(self.score_move(candidate, -(past + 1), window, ply)?);
            window.alpha = window.alpha.max(best);
            if best >= window.beta {
                break;
            }
        }
        self.stack.truncate(base);
        Ok(if assessment.threatened && tried == 0 {
            self.dead_end_score(ply).unwrap_or(loss_after(2, ply))
        } else {
            best
        })
    }
}
