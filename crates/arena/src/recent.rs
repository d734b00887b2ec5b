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
    /// The latest last. A match may go round several.
    static VARIANTS: RefCell<Vec<(Definition, Variant)>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn load_variant(definition: &Definition) -> Result<Variant, ArenaError> {
    VARIANTS.with_borrow_mut(|recent| {
        if let Some((_, variant)) = recent.iter().rev().find(|(known, _)| known == definition) {
            return Ok(variant.clone());
        }
        let variant = Variant::from_definition(definition).map_err(ArenaError::bad_ticket)?;
        recent.drain(..recent.len().saturating_sub(KEPT - 1));
        recent.push((definition.clone(), variant.clone()));
        Ok(variant)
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
