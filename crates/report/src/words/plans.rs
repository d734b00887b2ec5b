//! Words for the parts of a plan.

use bismar_experiment::{BasePlan, describe_options, kinds, limit_of};
use bismar_stats::sprt::{Model, Sprt};
use bismar_ticket::{Clock, Limit, Player};

use super::numbers::{count, counted, list, points};

/// How many different players are named before the rest are only counted.
pub(crate) const MOST_NAMED: usize = 6;

/// The title of the kind with this name.
pub fn kind(name: &str) -> &str {
    kinds().find(|kind| kind.name == name).map_or(name, |kind| kind.title)
}

pub(crate) fn player(plan: &BasePlan, player: &Player) -> String {
    let engine = engine(plan, player);
    limit_of(player).map_or_else(|| engine.clone(), |limit| format!("{engine} at {}", budget(limit)))
}

pub(crate) fn engine(plan: &BasePlan, player: &Player) -> String {
    let with = |settings: Vec<String>| {
        if settings.is_empty() { String::new() } else { format!(" ({})", list(&settings, MOST_NAMED)) }
    };
    match player {
        Player::Searcher(searcher) => {
            let params = searcher.params.iter().map(|(name, value)| format!("{name} = {value}"));
            format!("our engine with {}{}", weights_name(plan, searcher.weights), with(params.collect()))
        }
        Player::Outside(outside) => {
            format!("the engine {}{}", outside.engine, with(describe_options(outside)))
        }
        Player::Random => "a random player".to_owned(),
    }
}

pub(crate) fn weights_name(plan: &BasePlan, weights: bismar_ticket::Hash) -> String {
    match plan.weights.get(&weights).map_or("untuned", |source| &source.name) {
        "untuned" => "untuned weights".to_owned(),
        "shipped" => "the shipped weights".to_owned(),
        file => format!("the weights {file}"),
    }
}

pub(crate) fn budget(limit: Limit) -> String {
    let seconds = |millis: u64| millis as f64 / 1000.0;
    match limit {
        Limit::Nodes(nodes) => format!("{} a move", counted(nodes, "node")),
        Limit::Depth(depth) => format!("depth {depth}"),
        Limit::Clock(Clock::PerMove { millis }) => format!("{} ms a move", count(millis)),
        Limit::Clock(Clock::PerGame { base_millis, increment_millis, period }) => {
            let span = period
                .map_or("a game".to_owned(), |moves| format!("for each {}", counted(moves.into(), "move")));
            let increment =
                (increment_millis > 0).then(|| format!(" plus {} s a move", seconds(increment_millis)));
            format!("{} s {span}{}", seconds(base_millis), increment.unwrap_or_default())
        }
    }
}

pub(crate) fn sprt(test: Sprt) -> String {
    let scale = if test.model == Model::Normalized { "normalized Elo" } else { "Elo" };
    let (wrong_pass, wrong_fail) = (points(test.alpha), points(test.beta));
    format!(
        "a sequential test of {} against {} {scale}, with error rates of {wrong_pass}% and {wrong_fail}%",
        test.elo1, test.elo0
    )
}
