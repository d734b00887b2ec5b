//! Keeps the weights and the rules that this thread used last, since reading either can take as long as a short game.

use std::cell::RefCell;

use bismar_engine::Weights;
use bismar_game::Definition;
use bismar_ticket::Hash;
use bismar_variants::Variant;
use quick_cache::unsync::Cache;

use crate::{ArenaError, Host};

/// Two players and their opening's two guides, for each of two streams.
const KEPT: usize = 8;

thread_local! {
    static RECENT: RefCell<Cache<Hash, Weights>> = RefCell::new(Cache::new(KEPT));
    static VARIANT: RefCell<Option<(Definition, Variant)>> = const { RefCell::new(None) };
}

pub(crate) fn load_variant(definition: &Definition) -> Result<Variant, ArenaError> {
    VARIANT.with_borrow_mut(|last| match last {
        Some((known, variant)) if known == definition => Ok(variant.clone()),
        _ => {
            let variant = Variant::from_definition(definition).map_err(ArenaError::bad_ticket)?;
            Ok(last.insert((definition.clone(), variant)).1.clone())
        }
    })
}

pub(crate) fn load_weights(id: Hash, host: &dyn Host) -> Result<Weights, ArenaError> {
    if let Some(weights) = RECENT.with_borrow(|recent| recent.get(&id).cloned()) {
        return Ok(weights);
    }
    let weights = Weights::from_blob(&host.blob(id)?)?;
    RECENT.with_borrow_mut(|recent| recent.insert(id, weights.clone()));
    Ok(weights)
}
