//! What a search is given, and what it finds.

use std::ops::ControlFlow;
use std::time::Instant;

use bismar_game::MoveCode;

/// When a search stops. Its first iteration may overdraw the budget by a little; after that `nodes` is exact.
pub struct Budget<'a> {
    /// A node is one move made, in quiescence too. Listing a great many legal moves counts as more.
    pub nodes: u64,
    /// The last iteration.
    pub depth: u32,
    pub deadline: Option<Instant>,
    /// The legal moves to choose among, or none for all.
    pub moves: &'a [MoveCode],
    /// Asked every few dozen nodes.
    pub stop: &'a dyn Fn() -> ControlFlow<()>,
    /// Is shown the result of each iteration.
    pub watch: Option<&'a dyn Fn(&Analysis)>,
}

impl Budget<'static> {
    pub fn nodes(nodes: u64) -> Self {
        Budget {
            nodes,
            depth: u32::MAX,
            deadline: None,
            moves: &[],
            stop: &|| ControlFlow::Continue(()),
            watch: None,
        }
    }
}

impl Budget<'_> {
    pub(super) fn allows(&self, first: MoveCode) -> bool {
        self.moves.is_empty() || self.moves.contains(&first)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    pub best: MoveCode,
    /// The chooser's view, about 100 to a pawn or an attacker.
    pub score: i32,
    /// The moves within the tolerance of a search for those near the best, with their scores. Never empty.
    pub near_best: Vec<(MoveCode, i32)>,
    pub pv: Vec<MoveCode>,
    /// The last iteration that finished.
    pub depth: u32,
    pub nodes: u64,
}
