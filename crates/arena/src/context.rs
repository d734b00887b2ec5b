use std::time::Instant;

use bismar_engine::{Analysis, Budget, Engine};
use bismar_ticket::Searcher;
use bismar_variants::Variant;

use crate::outside::Go;
use crate::recent::load_weights;
use crate::{ArenaError, Host, OutsideHost};

/// A search to a depth stops here at the latest, since in some games one iteration has no end in sight.
const MOST_NODES_FOR_A_DEPTH: u64 = 20_000_000;

/// What all the players of one ticket share.
pub(crate) struct Context<'a> {
    pub variant: &'a Variant,
    pub host: &'a dyn Host,
}

impl<'a> Context<'a> {
    pub fn outside(&self) -> Result<&'a dyn OutsideHost, ArenaError> {
        self.host
            .outside()
            .ok_or_else(|| ArenaError::EngineUnavailable("no outside engine runs here".to_owned()))
    }

    pub fn engine(&self, searcher: &Searcher) -> Result<Engine, ArenaError> {
        Ok(Engine::new(self.variant, &load_weights(searcher.weights, self.host)?.with(&searcher.params)?)?)
    }

    /// Runs a search within `go`. One that the host stopped has no result.
    pub fn think(&self, go: Go, search: impl FnOnce(&Budget) -> Analysis) -> Result<Analysis, ArenaError> {
        let abandoned = std::cell::Cell::new(false);
        let stop = || {
            let flow = self.host.progress();
            abandoned.set(abandoned.get() || flow.is_break());
            flow
        };
        let (nodes, depth) = match go {
            Go::Nodes(nodes) => (nodes, u32::MAX),
            Go::Depth(depth) => (MOST_NODES_FOR_A_DEPTH, depth),
            Go::MoveTime(_) | Go::Clock { .. } => (u64::MAX, u32::MAX),
        };
        let deadline = go.move_time().and_then(|time| Instant::now().checked_add(time));
        let analysis = search(&Budget { depth, deadline, stop: &stop, ..Budget::nodes(nodes) });
        if abandoned.get() || self.host.progress().is_break() {
            Err(ArenaError::Abandoned)
        } else {
            Ok(analysis)
        }
    }
}
