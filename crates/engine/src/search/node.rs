//! A node above the horizon.

use bismar_game::Game;

use super::picker::Stage;
use super::state::{MAX_PLY, Score, Search, Stopped};
use crate::family::{Move, Searchable};
use crate::history::{Continuation, HISTORY_SHIFT};
use crate::score::{INFINITY, MAX_EVAL, WIN, Window, is_proved, loss_after};

/// Above this depth no move is pruned for what it loses by exchange.
const EXCHANGE_DEPTH: i32 = 6;
/// From this depth a null move only reduces a node, so that a zugzwang is seen in the end.
const VERIFIED_DEPTH: i32 = 7;

impl<F: Searchable> Search<'_, F> {
    /// The score of `chosen` for the side that chooses it, searched to `depth` below it. Each call is a node.
    #[inline(always)]
    pub fn search_move(&mut self, chosen: Move<F>, depth: i32, window: Window, ply: usize) -> Score {
        if self.nodes >= self.next_check {
            self.check_budget()?;
        }
        self.nodes += 1;
        let chooser = self.game.chooser();
        self.game.play(chosen);
        let key = self.key();
        self.table.prefetch(key);
        let score = if let Some(outcome) = self.family().outcome(&self.game) {
            Ok(self.outcome_score(outcome, chooser, WIN - (ply as i32 + 1)))
        } else if let Some(outcome) = self.family().repetition(&self.game, ply) {
            Ok(self.outcome_score(outcome, chooser, MAX_EVAL + 1))
        } else if self.game.chooser() == chooser {
            self.search_position(key, depth, window, ply + 1)
        } else {
            let reversed = Window { alpha: -window.beta, beta: -window.alpha };
            self.search_position(key, depth, reversed, ply + 1).and_then(|reply| match -reply {
                score if self.family().has_series() && score > window.alpha => {
                    self.unless_answered(score, ply + 1)
                }
                score => Ok(score),
            })
        };
        self.game.undo();
        score
    }

    /// Depth goes on falling below zero, and so counts the plies of quiescence.
    #[inline(always)]
    fn search_position(&mut self, key: u64, depth: i32, window: Window, ply: usize) -> Score {
        if depth > 0 { self.node(key, depth, window, ply) } else { self.quiesce(key, -depth, window, ply) }
    }

    /// Tries `chosen` reduced and with a null window, and in full only if it might beat alpha.
    #[inline(always)]
    pub fn scout(
        &mut self,
        chosen: Move<F>,
        depth: i32,
        reduction: i32,
        window: Window,
        ply: usize,
    ) -> Score {
        let mut attempt = (depth - reduction, Window::just_above(window.alpha));
        loop {
            let score = self.search_move(chosen, attempt.0, attempt.1, ply)?;
            attempt = if score <= window.alpha {
                return Ok(score);
            } else if attempt.0 < depth {
                (depth, attempt.1)
            } else if window.is_open() && !attempt.1.is_open() && score < window.beta {
                (depth, window)
            } else {
                return Ok(score);
            };
        }
    }

    fn node(&mut self, key: u64, mut depth: i32, given: Window, ply: usize) -> Score {
        let mut window = given;
        let (eval, status) = self.evaluate(window, ply);
        let entry = self.table.get(key);
        if let Some(score) = entry.and_then(|entry| entry.cutoff(depth, window, ply)) {
            return Ok(score);
        }
        if status.winning_move.is_some() {
            return Ok(-loss_after(1, ply));
        }
        if ply + 1 >= MAX_PLY {
            return Ok(eval);
        }
        let is_improving = self.note_eval(eval, status.threatened, ply);
        let refined = entry.map_or(eval, |entry| entry.refine(eval));
        // Not on the table's word alone, or a shallow score would refute a sacrifice for good.
        let is_ahead = eval.min(refined) >= window.beta && !is_proved(window.beta);
        if is_ahead && !window.is_open() && !status.threatened {
            // Reverse futility pruning.
            let margin = self.params.reverse_futility_margin * (2 * depth - i32::from(is_improving)) / 2;
            if refined - margin >= window.beta {
                return Ok(refined);
            }
            if let Some(score) = self.null_move_cutoff(depth, window, ply)? {
                if depth < VERIFIED_DEPTH {
                    return Ok(score.min(refined));
                }
                depth /= 3;
            }
        }

        let table_move = entry.and_then(|entry| entry.best).filter(|&best| self.is_pseudo_legal(best, ply));
        // Internal iterative reduction.
        depth -= i32::from(table_move.is_none() && depth >= self.params.iir_depth);
        // A threat gets its answer for free, as long as the line stays short.
        let below = depth - i32::from(!status.threatened || ply as i32 >= self.params.extension_plies);
        // Futility pruning.
        let is_futile =
            refined + self.params.futility_margin * depth <= window.alpha && !is_proved(window.alpha);
        let most_quiets =
            if is_futile { self.params.futile_moves.max(1) } else { self.late_move_limit(depth, window) };
        let most_quiets = if is_improving { most_quiets } else { (2 * most_quiets + 2) / 3 };
        let mut picker = self.picker(table_move, status.threatened, ply);
        picker.wants_checks = is_futile && depth > 1;
        let (mut best_score, mut best, mut quiets) = (-INFINITY, table_move, 0);
        // Pruning must not turn "the first few moves lose" into "all moves lose".
        while (quiets < most_quiets || (best_score < 0 && is_proved(best_score)))
            && let Some(candidate) = self.next_move(&mut picker, ply)
        {
            quiets += i32::from(picker.is_at_quiets());
            if picker.stage == Stage::Scored
                && best_score > -MAX_EVAL
                && self.hangs_too_much(candidate, depth)
            {
                continue;
            }
            let score = if best_score == -INFINITY {
                self.search_move(candidate, below, window, ply)?
            } else {
                let is_reduced = picker.is_at_quiets() && depth > 1;
                let reduction =
                    if is_reduced { self.quiet_reduction(candidate, depth, quiets + 1) } else { 0 };
                self.scout(candidate, below, reduction, window, ply)?
            };
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(candidate));
                if score >= window.beta {
                    self.learn_cutoff(&picker, quiets as usize, depth, ply);
                    break;
                }
            }
        }
        self.picked.truncate(picker.base);

        if best_score == -INFINITY {
            // Without a threat, only a forced pass leaves nothing to pick.
            return Ok(self.without_moves(if status.threatened { loss_after(2, ply) } else { eval }, ply));
        }
        self.table.put(key, best, best_score, depth, given, ply);
        Ok(best_score)
    }

    /// Keeps a node's evaluation, and tells whether it has improved on that of two plies ago.
    #[inline(always)]
    pub fn note_eval(&mut self, eval: i32, threatened: bool, ply: usize) -> bool {
        let sign = self.game.chooser().sign();
        self.stack[ply].eval = (!threatened).then_some(eval * sign);
        ply.checked_sub(2)
            .and_then(|earlier| self.stack[earlier].eval)
            .is_none_or(|before| eval > before * sign)
    }

    /// Exchange pruning.
    #[inline(always)]
    fn hangs_too_much(&self, late: Move<F>, depth: i32) -> bool {
        let allowed = self.params.exchange_margin * depth * (depth + 1) / 2;
        depth <= EXCHANGE_DEPTH && self.family().loses_more(&self.game, late, allowed)
    }

    /// Null move pruning: a score at or above beta, if even a pass keeps that.
    #[inline(always)]
    fn null_move_cutoff(&mut self, depth: i32, window: Window, ply: usize) -> Result<Option<i32>, Stopped> {
        let null = self.family().null_move(&self.game, self.facts(ply));
        let Some(null) = null.filter(|_| depth >= self.params.null_depth) else { return Ok(None) };
        let below = (depth - 1 - self.params.null_reduction - depth / 4).max(0);
        Ok(Some(self.search_move(null, below, window, ply)?).filter(|&score| score >= window.beta))
    }

    /// Late move pruning: how many quiet moves a node tries. Wide games live or die by this.
    fn late_move_limit(&self, depth: i32, window: Window) -> i32 {
        let params = &self.params;
        params.lmp_base + params.lmp_per_depth * (depth - 1) + params.lmp_on_pv * i32::from(window.is_open())
    }

    /// Plies taken off the move of this `number`, leaving it `depth - 1` at most and 1 at least.
    pub fn late_move_reduction(&self, depth: i32, number: i32) -> i32 {
        let log = |x: i32| (x.max(1) as u32).pow(2).ilog2() as i32;
        (self.params.lmr_scale * log(depth) * log(number) / 400).min(depth - 2).max(0)
    }

    /// A ply less of that for each history's worth of success, and a ply more for failure.
    #[inline(always)]
    fn quiet_reduction(&self, quiet: Move<F>, depth: i32, number: i32) -> i32 {
        let last = Continuation::of(self.family().last_slot(&self.game));
        let history = self.history.score(self.family().slot(&self.game, quiet), last);
        let plies = history / (self.params.history_limit << HISTORY_SHIFT);
        (self.late_move_reduction(depth, number) - plies).clamp(0, depth - 1)
    }

    /// The score of a position in which no move could be tried: its result if the game is over, or else `standing`.
    pub fn without_moves(&self, standing: i32, ply: usize) -> i32 {
        let score = |outcome| self.outcome_score(outcome, self.game.chooser(), WIN - ply as i32);
        self.game.outcome().map_or(standing, score)
    }
}
