//! Reads the `[spsa]` table.

use bismar_engine::{Tunable, idle_params, tunables};
use bismar_input::did_you_mean;
use bismar_ticket::{Hash, Outside};

use super::amount::Amount;
use super::check::check_spsa_param;
use super::keys::{SpsaKeys, SpsaParamKeys};
use super::plan::{SpsaParam, SpsaPlan};
use crate::check::{Fault, require, within};
use crate::file::{Either, Loader, full_name};
use crate::limits;

/// It states what a player wants and is no matter of skill, so it is tuned only by its own name.
const DRAW_SCORE: &str = "search.draw_score";

pub(super) fn read_spsa(
    loader: &Loader,
    keys: Option<&SpsaKeys>,
    start: Hash,
    outside: Option<&Outside>,
    max_games: u64,
) -> Result<SpsaPlan, Fault> {
    let no_keys = SpsaKeys::default();
    let keys = keys.unwrap_or(&no_keys);
    if outside.is_some() && keys.params.is_none() {
        let remedy = "list them under [spsa], as in params = [{ name = \"Contempt\", min = -50, max = 50 }]";
        return Err(Fault::new("params", "the tune names none of the engine's options", remedy));
    }
    let r_end = keys.r_end.unwrap_or(0.002);
    within("r_end", r_end, limits::SPSA_RATE)?;
    let (weights, known) = (loader.shelf.weights(start), tunables(&loader.variant));
    let idle = idle_params(&loader.variant);
    let mut params: Vec<SpsaParam> = Vec::new();
    for index in 0..keys.params.as_ref().map_or(1, Vec::len) {
        let place = |fault: Fault| fault.under(&format!("params.{index}"));
        let entry = match keys.params {
            Some(_) => loader.document.either(&format!("spsa.params.{index}"))?,
            None => Either::One("search.*".to_owned()),
        };
        let entry = &match entry {
            Either::One(name) => SpsaParamKeys { name, ..SpsaParamKeys::default() },
            Either::Many(table) => table,
        };
        let named = match outside {
            Some(outside) => option(entry, outside, r_end).map(|param| vec![param]),
            None => matching(&entry.name, &known, &idle).and_then(|tunables| {
                let start = |tunable: &Tunable| weights.get(&tunable.name).unwrap_or(tunable.untuned);
                tunables.into_iter().map(|tunable| weight(entry, tunable, start(tunable), r_end)).collect()
            }),
        };
        for new in named.map_err(place)? {
            // A later entry refines an earlier one.
            params.retain(|param| param.name != new.name);
            params.push(new);
        }
    }
    let most_lag = limits::SPSA_LAG_TIMES_PARAMS / params.len().max(1) as u64;
    let usual_lag = ((max_games - max_games / 10 * 2) / 2 / 100).max(16).min(most_lag);
    let start = String::from_utf8(weights.to_blob()).expect("a blob of weights is JSON");
    Ok(SpsaPlan { lag: keys.lag.unwrap_or(usual_lag), params, start })
}

/// The one with this name, or all that begin with what comes before a final `*` and are not `idle`.
fn matching<'a>(name: &str, known: &'a [Tunable], idle: &[&str]) -> Result<Vec<&'a Tunable>, Fault> {
    let (pattern, full) = (name.trim().to_lowercase(), full_name(name));
    let matches = |tunable: &&Tunable| match pattern.strip_suffix('*') {
        Some(prefix) => {
            tunable.name.starts_with(prefix) && tunable.name != DRAW_SCORE && !idle.contains(&&*tunable.name)
        }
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

fn weight(keys: &SpsaParamKeys, tunable: &Tunable, start: i32, r_end: f64) -> Result<SpsaParam, Fault> {
    let (usual_min, usual_max) = usual_range(tunable, start);
    let whole = |key: &str, given: Option<Amount>, usual: i32| {
        let refusal =
            || Fault::new(key, format_args!("`{}` is a whole number", tunable.name), "give a whole number");
        given.map_or(Some(usual), Amount::whole).ok_or_else(refusal)
    };
    let (min, max) = (whole("min", keys.min, usual_min)?, whole("max", keys.max, usual_max)?);
    within("min", min, tunable.min..=tunable.max)?;
    within("max", max, tunable.min..=tunable.max)?;
    param(keys, &tunable.name, Amount::Whole(start), (Amount::Whole(min), Amount::Whole(max)), r_end)
}

/// The engine runs only on workers, so the file must say all that the plan needs to know of an option.
fn option(keys: &SpsaParamKeys, outside: &Outside, r_end: f64) -> Result<SpsaParam, Fault> {
    let name = keys.name.trim();
    let Some(range) = keys.min.zip(keys.max) else {
        return Err(Fault::new(
            "name",
            format_args!("the option `{name}` has no range"),
            "give its `min` and `max`",
        ));
    };
    let given = outside.options.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let Some((name, Some(start))) = given.map(|(name, value)| (name, Amount::parse(value))) else {
        let message = format_args!("the option `{name}` has no starting value");
        return Err(Fault::new("name", message, "give it a number in the top-level `params`"));
    };
    let message = "a game takes as many of a worker's threads as the engine has, so they cannot be tuned";
    require(!Outside::is_threads_option(name), "name", message, "remove it")?;
    param(keys, name, start, range, r_end)
}

fn param(
    keys: &SpsaParamKeys,
    name: &str,
    start: Amount,
    (min, max): (Amount, Amount),
    r_end: f64,
) -> Result<SpsaParam, Fault> {
    let mut param =
        SpsaParam { name: name.to_owned(), start, min, max, c_end: 0.0, r_end: keys.r_end.unwrap_or(r_end) };
    param.c_end = keys.c_end.unwrap_or((param.span() / 20.0).max(param.least_push()));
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
