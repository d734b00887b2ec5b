use std::time::Instant;

use bismar_engine::{Analysis, Budget, Engine};
use bismar_ticket::Searcher;
use bismar_variants::Variant;

use crate::outside::Go;
use crate::recent::load_weights;
use crate::{ArenaError, Host};

/// What all the players of one ticket share.
pub(crate) struct Context<'a> {
    pub variant: &'a Variant,
    pub host: &'a dyn Host,
}

impl Context<'_> {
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
        let nodes = if let Go::Nodes(nodes) = go { nodes } else { u64::MAX };
        let deadline = go.move_time().and_then(|time| Instant::now().checked_add(time));
        let analysis = search(&Budget { deadline, stop: &stop, ..Budget::nodes(nodes) });
        if abandoned.get() || self.host.progress().is_break() {
            Err(ArenaError::Abandoned)
        } else {
            Ok(analysis)
        }
    }
}
