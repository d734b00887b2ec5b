//! What every proof search spends, and what it finds.

use std::ops::ControlFlow;

const NODES_PER_REPORT: u64 = 1024;

/// A goal is reached within so many turns, by this line among others.
pub struct Found<M> {
    pub within: u32,
    pub line: Vec<M>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    OutOfNodes,
    Abandoned,
}

pub struct Budget<'a> {
    left: u64,
    /// The nodes that the search now running must leave for others.
    reserved: u64,
    progress: &'a dyn Fn() -> ControlFlow<()>,
}

impl<'a> Budget<'a> {
    pub fn new(nodes: u64, progress: &'a dyn Fn() -> ControlFlow<()>) -> Self {
        Budget { left: nodes, reserved: 0, progress }
    }

    /// For work that must finish once the answer is known. It can still be abandoned.
    pub fn unlimited(&self) -> Budget<'a> {
        Budget::new(u64::MAX, self.progress)
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// Pays for one move.
    #[inline]
    pub fn spend(&mut self) -> Result<(), Stop> {
        if self.left == self.reserved {
            return Err(Stop::OutOfNodes);
        }
        self.left -= 1;
        if self.left.is_multiple_of(NODES_PER_REPORT) && (self.progress)().is_break() {
            return Err(Stop::Abandoned);
        }
        Ok(())
    }

    /// Runs `search` on one of `sharers` equal parts of what is left. None if that is too little.
    pub fn share<T>(
        &mut self,
        sharers: u64,
        search: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        self.reserved = self.left - self.left.div_ceil(sharers);
        match search(self) {
            Err(Stop::OutOfNodes) => Ok(None),
            finished => finished.map(Some),
        }
    }
}
