//! Keeps the weights that this thread used last, since reading a network takes as long as a short game.

use std::cell::RefCell;
use std::collections::VecDeque;

use bismar_engine::Weights;
use bismar_ticket::Hash;

use crate::{ArenaError, Host};

/// Two players and their opening's two guides.
const KEPT: usize = 4;

thread_local! {
    static RECENT: RefCell<VecDeque<(Hash, Weights)>> = RefCell::default();
}

pub(crate) fn load_weights(id: Hash, host: &dyn Host) -> Result<Weights, ArenaError> {
    let kept =
        RECENT.with_borrow_mut(|recent| recent.remove(recent.iter().position(|(kept, _)| *kept == id)?));
    let weights = match kept {
        Some((_, weights)) => weights,
        None => Weights::from_blob(&host.blob(id)?)?,
    };
    RECENT.with_borrow_mut(|recent| {
        recent.push_front((id, weights.clone()));
        recent.truncate(KEPT);
    });
    Ok(weights)
}
