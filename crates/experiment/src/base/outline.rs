//! Words for the outline of a plan, which `bismar check` prints.

use bismar_ticket::{Clock, Hash, Limit, Player};

use super::plan::BasePlan;

/// Each is a label and its text.
pub type Rows = Vec<(&'static str, String)>;

pub(crate) fn describe_player(plan: &BasePlan, player: &Player) -> String {
    let (mut parts, settings): (_, Vec<String>) = match player {
        Player::Random => return "random moves".to_owned(),
        Player::Searcher(searcher) => (
            vec![describe_limit(searcher.limit), describe_weights(plan, searcher.weights)],
            searcher.params.iter().map(|(name, value)| format!("{name} = {value}")).collect(),
        ),
        Player::Outside(outside) => (
            vec![format!("the outside engine {}", outside.engine), describe_limit(outside.limit)],
            outside.options.iter().map(|(name, value)| format!("{name} = {value}")).collect(),
        ),
    };
    parts.extend(settings);
    parts.join(", ")
}

pub(crate) fn describe_weights(plan: &BasePlan, hash: Hash) -> String {
    format!("weights: {}", plan.weights.get(&hash).map_or("unknown", |source| &source.name))
}

pub(crate) fn describe_limit(limit: Limit) -> String {
    match limit {
        Limit::Nodes(nodes) => format!("{nodes} nodes"),
        Limit::Clock(Clock::PerMove { millis }) => format!("{millis} ms a move"),
        Limit::Clock(Clock::PerGame { base_millis, increment_millis }) => {
            format!("{base_millis} ms and {increment_millis} ms a move")
        }
    }
}
