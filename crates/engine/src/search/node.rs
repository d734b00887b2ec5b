//! A node above the horizon.

use bismar_game::Game;

use super::table::{Bound, Entry};
use super::{INFINITY, MAX_EVAL, MAX_PLY, Score, Search, Stopped, Window, is_proved, loss_after};
use crate::judge::{Judge, MoveOf};

/// Where a node's next move comes from. Each stage is generated only if the ones before it fail.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Remembered,
    Forcing,
    Killers,
    Ranked,
    Evasions,
}

/// A node's moves so far. Those from `base` to `next` on the search's stack have been tried.
struct Picker {
    stage: Stage,
    base: usize,
    next: usize,
}

impl<J: Judge> Search<'_, J> {
    pub(super) fn node(&mut self, mut depth: i32, mut window: Window, ply: usize) -> Score {
        let key = self.game.key();
        // Few nodes are settled by the table, so its cache miss is better hidden behind the assessment.
        self.table.prefetch(key);
        let assessment = self.judge.assess_within(&self.game, ply, window.alpha, window.beta);
        self.nodes += self.judge.surcharge(ply);
        let entry = self.table.get(key);
        if let Some(score) = entry.and_then(|entry| settled_score(entry, depth, window, ply)) {
            return Ok(score);
        }
        if assessment.winning_move.is_some() {
            return Ok(-loss_after(1, ply));
        }
        if ply + 1 >= MAX_PLY {
            return Ok(assessment.score);
        }
        if !window.is_open()
            && !assessment.threatened
            && let Some(score) = self.surplus(assessment.score, depth, window, ply)?
        {
            return Ok(score);
        }

        let remembered =
            entry.and_then(|entry| entry.best).filter(|&best| self.judge.knows(&self.game, ply, best));
        depth -= i32::from(remembered.is_none() && depth >= self.params.unfamiliar_depth);
        // A threat gets its answer for free, as long as the line stays short.
        let below = depth - i32::from(!assessment.threatened || ply as i32 >= self.params.extension_plies);
        let width = self.width(assessment.score, depth, window);
        let mut picker = self.picker(remembered, assessment.threatened, ply);
        let (mut best_score, mut best, mut quiets) = (-INFINITY, None, 0);
        // Pruning must not turn "the first few moves lose" into "all moves lose".
        while (quiets < width || (best_score < 0 && is_proved(best_score)))
            && let Some(candidate) = self.next_move(&mut picker, ply)
        {
            let is_quiet = matches!(picker.stage, Stage::Killers | Stage::Ranked);
            quiets += i32::from(is_quiet);
            if picker.stage == Stage::Ranked
                && best_score > -MAX_EVAL
                && self.judge.is_reckless(&self.game, candidate, depth)
            {
                continue;
            }
            let score = if best_score == -INFINITY {
                self.score_move(candidate, below, window, ply)?
            } else {
                let reduction = if is_quiet { self.reduction(depth, quiets + 1) } else { 0 };
                self.scout(candidate, below, reduction, window, ply)?
            };
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best) = (score, Some(candidate));
                if score >= window.beta {
                    if is_quiet {
                        self.learn_cutoff(&picker, quiets as usize, depth, ply);
                    }
                    break;
                }
            }
        }
        self.stack.truncate(picker.base);

        if best_score == -INFINITY {
            // Without a threat, only a forced pass leaves nothing to rank.
            let standing = if assessment.threatened { loss_after(2, ply) } else { assessment.score };
            return Ok(self.dead_end_score(ply).unwrap_or(standing));
        }
        let bound = match best {
            None => Bound::Upper,
            Some(_) if best_score >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let score = shift_proved(best_score, ply as i32) as i16;
        self.table.put(key, Entry { best: best.or(remembered), score, depth: depth as u8, bound });
        Ok(best_score)
    }

    /// A score at or above beta, if the position is so good that no move need be searched.
    #[inline(always)]
    fn surplus(
        &mut self,
        score: i32,
        depth: i32,
        window: Window,
        ply: usize,
    ) -> Result<Option<i32>, Stopped> {
        if score < window.beta || is_proved(window.beta) {
            return Ok(None);
        }
        if score - self.params.surplus_margin * depth >= window.beta {
            return Ok(Some(score));
        }
        if depth >= self.params.null_depth
            && let Some(null) = self.judge.null_move(&self.game, ply)
        {
            let below = (depth - 1 - self.params.null_reduction - depth / 4).max(0);
            let after = self.score_move(null, below, window, ply)?;
            return Ok((after >= window.beta).then(|| after.min(score)));
        }
        Ok(None)
    }

    /// How many quiet moves a node tries. Wide games live or die by this.
    fn width(&self, score: i32, depth: i32, window: Window) -> i32 {
        let params = &self.params;
        if score + params.futility_margin * depth <= window.alpha && !is_proved(window.alpha) {
            return params.futile_width.max(1);
        }
        params.width + params.width_per_depth * (depth - 1) + params.width_on_pv * i32::from(window.is_open())
    }

    fn picker(&mut self, remembered: Option<MoveOf<J>>, threatened: bool, ply: usize) -> Picker {
        let base = self.stack.len();
        self.stack.extend(remembered);
        if threatened {
            self.judge.evasions(&self.game, ply, self.stack);
        }
        Picker { stage: if threatened { Stage::Evasions } else { Stage::Remembered }, base, next: base }
    }

    #[inline(always)]
    fn next_move(&mut self, picker: &mut Picker, ply: usize) -> Option<MoveOf<J>> {
        loop {
            if let Some(&candidate) = self.stack.get(picker.next) {
                let is_passed_over = self.stack[picker.base..picker.next].contains(&candidate)
                    || picker.stage == Stage::Forcing && self.judge.is_losing(&self.game, candidate);
                if !is_passed_over && self.judge.admits(&self.game, ply, candidate) {
                    picker.next += 1;
                    return Some(candidate);
                }
                self.stack.remove(picker.next);
                continue;
            }
            match picker.stage {
                Stage::Remembered => {
                    picker.stage = Stage::Forcing;
                    self.judge.threats(&self.game, ply, false, self.stack);
                    self.judge.captures(&self.game, ply, self.stack);
                }
                Stage::Forcing => {
                    picker.stage = Stage::Killers;
                    let killers = self.killers[ply].into_iter().flatten();
                    self.stack.extend(killers.filter(|&killer| self.judge.knows(&self.game, ply, killer)));
                }
                Stage::Killers => {
                    picker.stage = Stage::Ranked;
                    self.judge.rank_moves(&self.game, ply);
                }
                Stage::Ranked => self.stack.push(self.judge.next_ranked(ply)?),
                Stage::Evasions => return None,
            }
        }
    }

    /// Rewards the last of the `quiets` quiet moves tried, which refuted the node, and blames the others.
    fn learn_cutoff(&mut self, picker: &Picker, quiets: usize, depth: i32, ply: usize) {
        let Some((&refutation, failures)) = self.stack[picker.next - quiets..picker.next].split_last() else {
            return;
        };
        let bonus = self.params.history_bonus * depth;
        self.judge.remember(&self.game, refutation, bonus);
        for &failure in failures {
            self.judge.remember(&self.game, failure, -bonus / 2);
        }
        let killers = &mut self.killers[ply];
        if killers[0] != Some(refutation) {
            *killers = [Some(refutation), killers[0]];
        }
    }
}

/// The stored score, if it makes searching the node needless.
fn settled_score<M>(entry: Entry<M>, depth: i32, window: Window, ply: usize) -> Option<i32> {
    let score = shift_proved(entry.score.into(), -(ply as i32));
    let settles = match entry.bound {
        Bound::Lower => score >= window.beta,
        Bound::Upper => score <= window.alpha,
        Bound::Exact => true,
    };
    (settles && i32::from(entry.depth) >= depth && !window.is_open()).then_some(score)
}

/// The table counts a win's distance from the entry's own position, and the search from the root.
fn shift_proved(score: i32, plies: i32) -> i32 {
    if is_proved(score) { score + plies * score.signum() } else { score }
}
