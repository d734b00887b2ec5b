//! Refuses a tune that could not run.

use std::collections::BTreeSet;

use bismar_engine::Weights;
use bismar_input::InputError;
use bismar_ticket::{Limit, Player};

use super::amount::Amount;
use super::plan::{FitPlan, Method, SpsaParam, SpsaPlan, TunePlan};
use crate::base::check_adjudication;
use crate::check::{Checked, check_limit, require, within};
use crate::duel::check_sprt;
use crate::limits;

pub(crate) fn check_tune(tune: &TunePlan) -> Checked {
    within("max_games", tune.max_games, limits::MIN_TUNE_GAMES..=limits::GAMES)?;
    within("self_play_games", tune.self_play_games, 0..=tune.max_games / 5)?;
    within("confirmation_pairs", tune.confirmation_pairs(), 1..=tune.max_games / 10)?;
    check_limit(Limit::Nodes(tune.nodes))?;
    tune.exploiter.iter().try_for_each(|exploiter| within("draw_value", exploiter.draw_value, 0.0..=1.0))?;
    let suits = |player| matches!((player, &tune.method), (&Player::Outside(_), Method::Spsa(_)));
    require(tune.outside.iter().all(suits), "engine", "only SPSA can tune an outside engine", "")?;
    match &tune.method {
        Method::Fit(fit) => check_fit(fit).map_err(|fault| fault.under("fit")),
        Method::Spsa(spsa) => check_spsa(spsa).map_err(|fault| fault.under("spsa")),
    }
}

fn check_fit(fit: &FitPlan) -> Checked {
    within("generation_games", fit.generation_games, 2..=limits::GAMES)?;
    within("overlap_games", fit.overlap_games.unwrap_or(0), 0..=fit.generation_games / 2)?;
    check_adjudication(fit.adjudication)?;
    within("gate_games", fit.gate_games, 2..=limits::GAMES)?;
    within("history", fit.history, 1..=limits::GENERATIONS)?;
    within("sparring", fit.sparring, 0.0..=1.0)?;
    within("patience", fit.patience, 1..=limits::GENERATIONS)?;
    within("random_plies", fit.random_plies, 1..=limits::OPENING_PLIES)?;
    check_sprt(&fit.gate).map_err(|fault| fault.under("gate"))
}

fn check_spsa(spsa: &SpsaPlan) -> Checked {
    let remedy = format_args!("name from 1 to {}", limits::PARAMS);
    let message = format_args!("there are {} values to tune", spsa.params.len());
    require((1..=limits::PARAMS).contains(&spsa.params.len()), "params", message, remedy)?;
    within("lag", spsa.lag, 1..=limits::SPSA_LAG_TIMES_PARAMS / spsa.params.len() as u64)?;
    let mut names = BTreeSet::new();
    spsa.params.iter().try_for_each(|param| {
        require(
            names.insert(&param.name),
            "params",
            format_args!("`{}` is named twice", param.name),
            "keep one",
        )?;
        check_spsa_param(param)
    })
}

pub(crate) fn check_spsa_param(param: &SpsaParam) -> Checked {
    let SpsaParam { name, start, min, max, .. } = param;
    require(
        min.get() < max.get() && param.span().is_finite(),
        "max",
        format_args!("`{name}` has no room between {min} and {max}"),
        "widen its range",
    )?;
    let message = format_args!("`{name}` starts at {start}, outside its range of {min} to {max}");
    require(
        (min.get()..=max.get()).contains(&start.get()),
        "min",
        message,
        "widen the range, or set its start in `params`",
    )?;
    within("c_end", param.c_end, param.least_push()..=param.span())?;
    within("r_end", param.r_end, limits::SPSA_RATE)
}

pub(super) fn check_spsa_start(spsa: &SpsaPlan, start: &Weights) -> Result<(), InputError> {
    if Weights::from_blob(spsa.start.as_bytes()).map_err(InputError::new)?.to_blob() != start.to_blob() {
        return Err(InputError::new("the plan has two different starts for its tune"));
    }
    let lows = spsa.params.iter().map(|param| (param.name.clone(), param.min));
    let highs = spsa.params.iter().map(|param| (param.name.clone(), param.max));
    if spsa.params.iter().any(SpsaParam::is_real) {
        return Err(InputError::new("our engine's values are whole numbers"));
    }
    start
        .with(&Amount::all_whole(lows))
        .and(start.with(&Amount::all_whole(highs)))
        .map(drop)
        .map_err(InputError::new)
}
