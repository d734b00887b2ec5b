//! Words for the outline of a plan, which `bismar check` prints.

use bismar_ticket::{Clock, Hash, Limit, Outside, Player};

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
        Player::Outside(outside) => {
            (vec![describe_outside(outside), describe_limit(outside.limit)], describe_options(outside))
        }
    };
    parts.extend(settings);
    parts.join(", ")
}

fn describe_outside(outside: &Outside) -> String {
    format!(
        "the {} {}",
        if outside.program.is_some() { "sent program" } else { "outside engine" },
        outside.engine
    )
}

pub fn describe_options(outside: &Outside) -> Vec<String> {
    let files = outside.files.iter().map(|(name, file)| format!("{name} = {} ({:.8})", file.name, file.hash));
    let options = outside.options.iter().map(|(name, value)| format!("{name} = {value}"));
    options.chain(files).chain(outside.bench.map(|nodes| format!("bench {nodes}"))).collect()
}

pub(crate) fn describe_weights(plan: &BasePlan, hash: Hash) -> String {
    format!("weights: {}", plan.weights.get(&hash).map_or("unknown", |source| &source.name))
}

pub(crate) fn describe_limit(limit: Limit) -> String {
    match limit {
        Limit::Nodes(nodes) => format!("{nodes} nodes"),
        Limit::Depth(depth) => format!("depth {depth}"),
        Limit::Clock(Clock::PerMove { millis }) => format!("{millis} ms a move"),
        Limit::Clock(Clock::PerGame { base_millis, increment_millis, period }) => {
            let period = period.map(|moves| format!(" for each {moves} moves")).unwrap_or_default();
            format!("{base_millis} ms{period} and {increment_millis} ms a move")
        }
    }
}
