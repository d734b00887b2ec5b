//! How much of a node is searched: what is pruned, reduced and extended.

use std::ops::ControlFlow;

use super::picker::Stage;
use super::state::{Search, Stopped};
use super::table::Entry;
use crate::family::{Move, Searchable};
use crate::history::HISTORY_SHIFT;
use crate::score::{Window, is_proved};

/// Above this depth no move is pruned for what it loses by exchange.
const EXCHANGE_DEPTH: i32 = 6;
/// From this depth a null move only reduces a node, so that a zugzwang is seen in the end.
const VERIFIED_DEPTH: i32 = 7;
/// So many quiet moves escape late futility pruning.
const EARLY_MOVES: i32 = 2;

/// What is known of a node before its moves are tried.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub key: u64,
    pub ply: usize,
    pub depth: i32,
    pub window: Window,
    pub eval: i32,
    /// The table's score, where that is the better guess.
    pub refined: i32,
    pub is_threatened: bool,
    pub is_improving: bool,
    pub is_cut: bool,
}

/// What becomes of a move after the first.
pub(super) enum Treatment {
    Reduced(i32),
    Pruned,
    PrunedWithTheRest,
}

impl<F: Searchable> Search<'_, F> {
    /// Reverse futility and null move pruning. A deep node is only reduced.
    #[inline(always)]
    pub fn prune_if_ahead(&mut self, node: &mut Node) -> Result<Option<i32>, Stopped> {
        let (Node { depth, window, refined, ply, .. }, params) = (*node, &self.params);
        // Not on the table's word alone, or a shallow score would refute a sacrifice for good.
        if node.eval.min(refined) < window.beta
            || is_proved(window.beta)
            || window.is_open()
            || node.is_threatened
        {
            return Ok(None);
        }
        let lead = refined - window.beta;
        if lead >= params.reverse_futility_margin * (2 * depth - i32::from(node.is_improving)) / 2 {
            return Ok(Some(window.beta + lead / 2));
        }
        let null = self.family().null_move(&self.game, self.facts(ply));
        let Some(null) = null.filter(|_| depth >= params.null_depth) else { return Ok(None) };
        let below = depth - 1 - params.null_reduction - depth / 4 - (lead / params.null_margin).min(3);
        self.stack[ply + 1].is_cut = false;
        let score = self.search_move(null, below.max(0), window, ply)?;
        if score >= window.beta && depth >= VERIFIED_DEPTH {
            node.depth /= 3;
        }
        Ok((score >= window.beta && depth < VERIFIED_DEPTH).then_some(score.min(refined)))
    }

    /// A ply more for a table move that no other comes near, and a ply less for one of several that cut off. If another
    /// does so even in this shallow search, that settles the node (multi-cut).
    #[inline(always)]
    pub fn singular_extension(
        &mut self,
        node: &Node,
        table_move: Option<(Move<F>, Entry<Move<F>>)>,
    ) -> Result<ControlFlow<i32, i32>, Stopped> {
        let is_deep = node.depth >= self.params.singular_depth && (node.ply as i32) < 2 * self.iteration;
        let known =
            table_move.filter(|_| is_deep).and_then(|(first, entry)| Some((first, entry.floor(node.depth)?)));
        let Some((first, floor)) = known else { return Ok(ControlFlow::Continue(0)) };
        let (bar, beta) = (floor - self.params.singular_margin * node.depth, node.window.beta);
        let others =
            self.node(node.key, (node.depth - 1) / 2, Window::just_above(bar - 1), node.ply, Some(first))?;
        Ok(match others >= bar {
            true if bar >= beta => ControlFlow::Break(bar),
            true => ControlFlow::Continue(-i32::from(floor >= beta)),
            false => ControlFlow::Continue(1),
        })
    }

    /// A threat gets its answer for free, as long as the line stays short.
    #[inline(always)]
    pub fn is_extended(&self, node: &Node) -> bool {
        node.is_threatened && (node.ply as i32) < self.params.extension_plies
    }

    /// Futility pruning.
    #[inline(always)]
    pub fn is_futile(&self, node: &Node) -> bool {
        node.refined + self.params.futility_margin * node.depth <= node.window.alpha
            && !is_proved(node.window.alpha)
    }

    /// Late move pruning: how many quiet moves a node tries. Wide games live or die by this.
    #[inline(always)]
    pub fn late_move_limit(&self, node: &Node) -> i32 {
        let params = &self.params;
        let most = match self.is_futile(node) {
            true => params.futile_moves.max(1),
            false => {
                params.lmp_base
                    + params.lmp_per_depth * (node.depth - 1)
                    + params.lmp_on_pv * i32::from(node.window.is_open())
            }
        };
        if node.is_improving { most } else { (2 * most + 2) / 3 }
    }

    /// `number` counts the quiet moves with this one, or the evasions before it.
    #[inline(always)]
    pub fn treatment(
        &self,
        node: &Node,
        stage: Stage,
        late: Move<F>,
        number: i32,
        alpha: i32,
        may_prune: bool,
    ) -> Treatment {
        let (family, params, depth) = (self.family(), &self.params, node.depth);
        let is_late = match stage {
            Stage::TableMove | Stage::Forcing => false,
            Stage::Killers | Stage::Scored => true,
            Stage::Evasions => {
                number >= params.full_evasions && !family.is_noisy(&self.game, self.facts(node.ply), late)
            }
        };
        let reduction = if is_late && depth > 1 { self.reduction(node, late, number + 1) } else { 0 };
        if is_late && may_prune && stage != Stage::Killers {
            let hope = node.refined + params.late_futility_margin * (depth - reduction);
            if stage == Stage::Scored && number > EARLY_MOVES && hope <= alpha && !is_proved(alpha) {
                return Treatment::PrunedWithTheRest;
            }
            let allowed = params.exchange_margin * depth * (depth + 1) / 2;
            if depth <= EXCHANGE_DEPTH && family.loses_more(&self.game, self.facts(node.ply), late, allowed) {
                return Treatment::Pruned;
            }
        }
        Treatment::Reduced(reduction)
    }

    /// Hundredths of a ply off the move of this `number`.
    pub fn late_move_reduction(&self, depth: i32, number: i32) -> i32 {
        // In quarters of a bit.
        let log = |x: i32| (x.clamp(1, 255) as u32).pow(4).ilog2() as i32;
        self.params.lmr_scale * log(depth) * log(number) / 16
    }

    /// In plies: more where a cutoff is expected, and less for success in the histories.
    #[inline(always)]
    fn reduction(&self, node: &Node, quiet: Move<F>, number: i32) -> i32 {
        let params = &self.params;
        let history = self.history.after(self.recent(node.ply)).score(self.family().slot(&self.game, quiet));
        let earned = history * params.lmr_history / (params.history_limit << HISTORY_SHIFT);
        let usual = params.lmr_base
            + params.lmr_cut * i32::from(node.is_cut)
            + self.late_move_reduction(node.depth, number);
        ((usual - earned) / 100).clamp(0, node.depth - 1)
    }
}
