//! Who judged, and by what method.

use bismar_experiment::{BalanceGoal, BalancePlan, Plan, limit_of};
use bismar_game::Side;
use bismar_ticket::{Limit, Player};

use crate::words::{MOST_NAMED, Sides, budget, count, counted, engine, in_order, list, percent, points};

pub fn players(plan: &Plan, design: &BalancePlan, sides: Sides) -> String {
    let [a, b] = Side::BOTH.map(|side| ladder(plan, design, side));
    if a == b {
        format!("Both sides are played by {a}.")
    } else {
        format!("The {} are played by {a}, and the {} by {b}.", sides.name(Side::A), sides.name(Side::B))
    }
}

/// One side's players in a balance experiment, over all proposals and rungs.
fn ladder(plan: &Plan, design: &BalancePlan, side: Side) -> String {
    let seated = || {
        plan.settings.iter().flat_map(|setting| setting.players.iter().map(move |it| (setting, &it[side])))
    };
    let rungs = || seated().map(|(_, player)| player);
    let engines = in_order(seated().map(|(setting, player)| match player {
        _ if setting.panel.is_some() => "a panel of our engine's players, each trained apart,".to_owned(),
        Player::Searcher(_) if design.tune.is_some() => "our engine, tuned for each proposal,".to_owned(),
        _ => engine(plan, player),
    }));
    let limits = || rungs().filter_map(limit_of);
    let nodes = in_order(
        limits().filter_map(|limit| if let Limit::Nodes(nodes) = limit { Some(count(nodes)) } else { None }),
    );
    let mut budgets = in_order(limits().filter(|limit| matches!(limit, Limit::Clock(_))).map(budget));
    if !nodes.is_empty() {
        budgets.insert(0, format!("{} nodes a move", list(&nodes, usize::MAX)));
    }
    let engines =
        if engines.len() > 3 { "players that differ by proposal,".to_owned() } else { engines.join(" or ") };
    if budgets.is_empty() { engines } else { format!("{engines} at {}", list(&budgets, MOST_NAMED)) }
}

pub fn method(plan: &Plan, design: &BalancePlan) -> String {
    let has_panel = plan.has_panel();
    let sooner =
        if has_panel && design.effort.ends_rungs { ", or sooner if the effort is spent" } else { "" };
    let cover = if has_panel {
        "the luck of the games and of the training included. They cannot show what all the players miss"
    } else {
        "however often they were looked at"
    };
    let stop = match design.goal {
        _ if !design.stop_early => "Each proposal plays",
        BalanceGoal::Verdicts => "Each proposal stops at its answer, or after",
        BalanceGoal::Fairest => "Proposals race: one leaves when another is shown to be fairer, or after",
    };
    format!(
        "{stop} {}{sooner}. A win scores 1 and a draw ½. Balanced means a score within {} points of 50%, and drawish \
         means more than {} draws. With a chance of at least {}%, all the intervals of scores hold together, \
         {cover}.",
        counted(design.max_games, "game"),
        points(design.margin),
        percent(design.max_draws),
        points(1.0 - design.alpha)
    )
}
