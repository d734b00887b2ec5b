//! The order in which a node tries its moves, and what a cutoff teaches it.

use bismar_game::with_kernels;

use super::state::Search;
use crate::family::{Move, MoveKind, Searchable};

/// Where a node's next move comes from. Each stage is generated only if the ones before it fail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    TableMove,
    Forcing,
    Killers,
    Scored,
    Evasions,
}

/// A node's moves so far. Those from `base` to `next` among the search's picked moves have been handed out.
pub(super) struct MovePicker<M> {
    pub stage: Stage,
    pub base: usize,
    next: usize,
    excluded: Option<M>,
    /// Whether checks count as forcing, since so few quiet moves will be tried.
    pub wants_checks: bool,
}

impl<M> MovePicker<M> {
    pub fn is_at_quiets(&self) -> bool {
        matches!(self.stage, Stage::Killers | Stage::Scored)
    }
}

impl<F: Searchable> Search<'_, F> {
    pub fn picker(
        &mut self,
        table_move: Option<Move<F>>,
        excluded: Option<Move<F>>,
        threatened: bool,
        ply: usize,
    ) -> MovePicker<Move<F>> {
        let base = self.picked.len();
        self.picked.extend(table_move);
        if threatened {
            self.generate(MoveKind::Evasions, ply);
        }
        let stage = if threatened { Stage::Evasions } else { Stage::TableMove };
        MovePicker { stage, base, next: base, excluded, wants_checks: false }
    }

    /// The next legal move. Bad captures wait among the quiet moves.
    #[inline(always)]
    pub fn next_move(&mut self, picker: &mut MovePicker<Move<F>>, ply: usize) -> Option<Move<F>> {
        loop {
            if let Some(&candidate) = self.picked.get(picker.next) {
                let is_passed_over = self.picked[picker.base..picker.next].contains(&candidate)
                    || picker.excluded == Some(candidate)
                    || picker.stage == Stage::Forcing
                        && self.family().is_bad_capture(&self.game, self.facts(ply), candidate);
                if !is_passed_over && self.is_legal(candidate, ply) {
                    picker.next += 1;
                    return Some(candidate);
                }
                self.picked.remove(picker.next);
                continue;
            }
            match picker.stage {
                Stage::TableMove => {
                    picker.stage = Stage::Forcing;
                    self.generate(MoveKind::Threats { all: false }, ply);
                    self.generate(MoveKind::Captures, ply);
                    if picker.wants_checks {
                        self.generate(MoveKind::Checks, ply);
                    }
                }
                Stage::Forcing => {
                    picker.stage = Stage::Killers;
                    for killer in self.stack[ply].killers.into_iter().flatten() {
                        if self.is_pseudo_legal(killer, ply) {
                            self.picked.push(killer);
                        }
                    }
                }
                Stage::Killers => {
                    picker.stage = Stage::Scored;
                    self.score_moves(ply);
                }
                Stage::Scored => {
                    let next = self.next_scored(ply)?;
                    self.picked.push(next);
                }
                Stage::Evasions => return None,
            }
        }
    }

    /// Rewards the move that refuted the node, if it is quiet, and blames the `quiets` before it.
    pub fn learn_cutoff(&mut self, picker: &MovePicker<Move<F>>, quiets: usize, depth: i32, ply: usize) {
        let refutation = self.picked[picker.next - 1];
        let is_quiet = |chosen| !self.family().is_noisy(&self.game, self.facts(ply), chosen);
        if picker.stage == Stage::Forcing || !picker.is_at_quiets() && !is_quiet(refutation) {
            return;
        }
        let (recent, failures) =
            (self.recent(ply), &self.picked[picker.next - quiets.max(1)..picker.next - 1]);
        let (family, bonus) = (&self.evaluator.family, self.params.history_bonus * depth);
        self.history.update(family.slot(&self.game, refutation), recent, bonus);
        for &failure in failures {
            self.history.update(family.slot(&self.game, failure), recent, -bonus / 2);
        }
        if picker.stage == Stage::Evasions {
            return;
        }
        let killers = &mut self.stack[ply].killers;
        if killers[0] != Some(refutation) {
            *killers = [Some(refutation), killers[0]];
        }
    }

    /// Appends to the picked moves.
    #[inline(always)]
    pub fn generate(&mut self, kind: MoveKind, ply: usize) {
        let histories = self.history.after(self.recent(ply));
        self.evaluator.family.generate(
            &self.game,
            &self.stack[ply].frame.facts,
            kind,
            histories,
            self.picked,
        );
    }

    pub fn score_moves(&mut self, ply: usize) {
        let (histories, ply) = (self.history.after(self.recent(ply)), &mut self.stack[ply]);
        self.evaluator.family.score_moves(&self.game, &mut ply.frame.facts, histories, &mut ply.scored);
    }

    pub fn next_scored(&mut self, ply: usize) -> Option<Move<F>> {
        let scored = &mut self.stack[ply].scored;
        let key = with_kernels!(self.evaluator.kernels, simd => scored.next(simd))?;
        Some(self.family().scored_move(self.facts(ply), key))
    }

    #[inline(always)]
    pub fn is_pseudo_legal(&self, stray: Move<F>, ply: usize) -> bool {
        self.family().is_pseudo_legal(&self.game, self.facts(ply), stray)
    }

    #[inline(always)]
    pub fn is_legal(&self, pseudo_legal: Move<F>, ply: usize) -> bool {
        self.family().is_legal(&self.game, self.facts(ply), pseudo_legal)
    }
}
