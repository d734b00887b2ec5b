//! Turns the keys of a tune into its plan.

use bismar_game::Side;
use bismar_ticket::{Limit, Player};

use super::check::check_model;
use super::keys::{FitKeys, METHODS, MODELS, TuneKeys};
use super::params::read_spsa;
use super::plan::{FitPlan, Method, TunePlan};
use crate::base::GUIDE_NODES;
use crate::check::Fault;
use crate::duel::Exploiter;
use crate::file::{Loader, word};
use crate::limits;

pub(crate) const DEFAULT_TUNE_GAMES: u64 = 3000;

pub(super) fn read(loader: &mut Loader, keys: &TuneKeys) -> Result<TunePlan, Fault> {
    let (layers, variant) = (loader.player.clone(), loader.variant.clone());
    let limit = layers.limit(0, 1)?;
    let (outside, nodes, start) = match (layers.player(&mut loader.shelf, &variant, limit)?, limit) {
        (Player::Random, _) => {
            return Err(Fault::new("engine", "a random player cannot be tuned", "remove `engine`"));
        }
        (Player::Outside(outside), _) => {
            (Some(outside), GUIDE_NODES, layers.weights(&mut loader.shelf, &variant)?)
        }
        (Player::Searcher(_), Limit::Nodes(nodes)) => {
            (None, nodes, layers.starting_weights(&mut loader.shelf, &variant)?)
        }
        (Player::Searcher(_), Limit::Clock(_)) => {
            return Err(Fault::new("clock", "a tune is not played on a clock", "give `nodes` instead"));
        }
    };
    loader.propose_variant(start);
    let max_games = loader.games(loader.keys.max_games, DEFAULT_TUNE_GAMES, limits::MIN_TUNE_GAMES);
    let usual = if outside.is_some() { "spsa" } else { "fit" };
    let name = word("method", keys.method.as_deref().unwrap_or(usual), &METHODS)?;
    if name == "fit" && outside.is_some() {
        return Err(Fault::new("method", "only our own engine can be fitted", "set `method = \"spsa\"`"));
    }
    let other = if name == "fit" { "spsa" } else { "fit" };
    if loader.document.has(other) {
        let remedy = format_args!("remove it, or set `method = \"{other}\"`");
        return Err(Fault::new(other, format_args!("the method `{name}` has no use for [{other}]"), remedy));
    }
    let is_plain_fit = name == "fit" && keys.side.is_none();
    let self_play_games =
        if is_plain_fit { TunePlan::usual_self_play(max_games, variant.family()) } else { 0 };
    let method = match name {
        "fit" => Method::Fit(read_fit(keys.fit.as_ref(), max_games, self_play_games)?),
        _ => Method::Spsa(
            read_spsa(loader, keys.spsa.as_ref(), start, outside.as_ref(), max_games)
                .map_err(|fault| fault.under("spsa"))?,
        ),
    };
    let tune = TunePlan {
        max_games,
        nodes,
        method,
        exploiter: exploiter(loader, keys)?,
        outside: outside.map(Player::Outside),
        self_play_games,
    };
    check_model(&tune, &variant).map_err(|error| Fault::at("fit.model", error))?;
    Ok(tune)
}

fn exploiter(loader: &mut Loader, keys: &TuneKeys) -> Result<Option<Exploiter>, Fault> {
    let names = Side::BOTH.map(|side| (loader.variant.side_name(side), side));
    let Some(side) = &keys.side else {
        let Some(key) = ["draw_value", "opponent"].into_iter().find(|key| loader.document.has(key)) else {
            return Ok(None);
        };
        let remedy = format_args!("say which side to train, with a line such as `side = \"{}\"`", names[1].0);
        return Err(Fault::new(key, format_args!("`{key}` is for a tune of one side"), remedy));
    };
    Ok(Some(Exploiter {
        side: word("side", side, &[names[0], names[1], ("a", Side::A), ("b", Side::B)])?,
        draw_value: keys.draw_value.unwrap_or(0.5),
        opponent: loader.lone_player(&keys.opponent.clone().unwrap_or_default(), "opponent")?,
    }))
}

pub(crate) fn read_fit(
    keys: Option<&FitKeys>,
    max_games: u64,
    self_play_games: u64,
) -> Result<FitPlan, Fault> {
    let usual = FitPlan::usual(max_games, self_play_games);
    let Some(keys) = keys else { return Ok(usual) };
    let gate = keys.gate.as_ref().map_or(Ok(usual.gate), |keys| keys.or(usual.gate));
    Ok(FitPlan {
        model: keys.model.as_ref().map_or(Ok(usual.model), |model| word("fit.model", model, &MODELS))?,
        generation_games: keys.generation_games.unwrap_or(usual.generation_games),
        gate_games: keys
            .gate_games
            .unwrap_or(keys.generation_games.map_or(usual.gate_games, |games| FitPlan::gate_for(games / 3))),
        gate: gate.map_err(|fault| fault.under("fit.gate"))?,
        history: keys.history.unwrap_or(usual.history),
        sparring: keys.sparring.unwrap_or(usual.sparring),
        patience: keys.patience.unwrap_or(usual.patience),
        random_plies: keys.random_plies.unwrap_or(usual.random_plies),
    })
}
