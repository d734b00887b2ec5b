//! Keeps the weights that this thread used last, since reading a network takes as long as a short game.

use std::cell::RefCell;

use bismar_engine::Weights;
use bismar_ticket::Hash;
use quick_cache::unsync::Cache;

use crate::{ArenaError, Host};

/// Two players and their opening's two guides, for each of two streams.
const KEPT: usize = 8;

thread_local! {
    static RECENT: RefCell<Cache<Hash, Weights>> = RefCell::new(Cache::new(KEPT));
}

pub(crate) fn load_weights(id: Hash, host: &dyn Host) -> Result<Weights, ArenaError> {
    if let Some(weights) = RECENT.with_borrow(|recent| recent.get(&id).cloned()) {
        return Ok(weights);
    }
    let weights = Weights::from_blob(&host.blob(id)?)?;
    RECENT.with_borrow_mut(|recent| recent.insert(id, weights.clone()));
    Ok(weights)
}
