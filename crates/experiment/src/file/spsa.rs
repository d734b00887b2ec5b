//! The `[spsa]` table.

use bismar_engine::{Tunable, tunables};
use bismar_input::did_you_mean;
use bismar_ticket::Hash;

use super::Loader;
use super::either::Either;
use super::keys::{SpsaKeys, SpsaParamKeys};
use super::player::full_name;
use crate::plan::validate::{Fault, check_spsa_param, within};
use crate::{SpsaParam, SpsaPlan, TunePlan, limits};

/// It states what a player wants and is no matter of skill, so it is tuned only by its own name.
const DRAW_SCORE: &str = "search.draw_score";

impl Loader<'_> {
    pub(super) fn spsa(&self, start: Hash, max_games: u64) -> Result<SpsaPlan, Fault> {
        let (no_keys, search) = (SpsaKeys::default(), vec![Either::One("search.*".to_owned())]);
        let keys = self.keys.spsa.as_ref().unwrap_or(&no_keys);
        let r_end = keys.r_end.unwrap_or(0.002);
        within("r_end", r_end, limits::SPSA_RATE)?;
        let (weights, known) = (self.shelf.weights(start), tunables(&self.variant));
        let mut params: Vec<SpsaParam> = Vec::new();
        for (index, entry) in keys.params.as_ref().unwrap_or(&search).iter().enumerate() {
            let place = |fault: Fault| fault.under(&format!("params.{index}"));
            let entry = match entry {
                Either::One(name) => &SpsaParamKeys { name: name.clone(), ..SpsaParamKeys::default() },
                Either::Many(table) => table,
            };
            for tunable in matching(&entry.name, &known).map_err(place)? {
                let start = weights.get(&tunable.name).unwrap_or(tunable.untuned);
                // A later entry refines an earlier one.
                params.retain(|param| param.name != tunable.name);
                params.push(param(entry, tunable, start, r_end).map_err(place)?);
            }
        }
        let most_lag = limits::SPSA_LAG_TIMES_PARAMS / params.len().max(1) as u64;
        let usual_lag = (TunePlan::training_games(max_games) / 2 / 100).max(16).min(most_lag);
        let start = String::from_utf8(weights.to_blob()).expect("a blob of weights is JSON");
        Ok(SpsaPlan { lag: keys.lag.unwrap_or(usual_lag), params, start })
    }
}

/// The one with this name, or all that begin with what comes before a final `*`.
fn matching<'a>(name: &str, known: &'a [Tunable]) -> Result<Vec<&'a Tunable>, Fault> {
    let (pattern, full) = (name.trim().to_lowercase(), full_name(name));
    let matches = |tunable: &&Tunable| match pattern.strip_suffix('*') {
        Some(prefix) => tunable.name.starts_with(prefix) && tunable.name != DRAW_SCORE,
        None => tunable.name == full,
    };
    let found: Vec<&Tunable> = known.iter().filter(matches).collect();
    if found.is_empty() {
        let remedy = did_you_mean(&full, known.iter().map(|tunable| &tunable.name));
        return Err(Fault::new(
            "name",
            format_args!("no weight or search parameter is called `{name}`"),
            remedy,
        ));
    }
    Ok(found)
}

fn param(keys: &SpsaParamKeys, tunable: &Tunable, start: i32, r_end: f64) -> Result<SpsaParam, Fault> {
    let (usual_min, usual_max) = usual_range(tunable, start);
    let (min, max) = (keys.min.unwrap_or(usual_min), keys.max.unwrap_or(usual_max));
    within("min", min, tunable.min..=tunable.max)?;
    within("max", max, tunable.min..=tunable.max)?;
    let c_end = keys.c_end.unwrap_or((f64::from(max.abs_diff(min)) / 20.0).max(0.5));
    let param =
        SpsaParam { name: tunable.name.clone(), start, min, max, c_end, r_end: keys.r_end.unwrap_or(r_end) };
    check_spsa_param(&param)?;
    Ok(param)
}

/// A search parameter declares the range that makes sense. A weight's is only there to stop overflow.
fn usual_range(tunable: &Tunable, start: i32) -> (i32, i32) {
    if tunable.name.starts_with("search.") {
        return (tunable.min, tunable.max);
    }
    let reach = start.abs().max(200);
    ((start - reach).max(tunable.min), (start + reach).min(tunable.max))
}
