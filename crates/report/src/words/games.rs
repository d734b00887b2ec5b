//! Words for single games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bismar_game::GameResult;
use bismar_ticket::Goal;
use bismar_variants::Cause;

use super::numbers::{capitalised, counted, share};
use super::sides::Sides;
use crate::archive::Played;

pub fn result(result: GameResult, sides: Sides) -> String {
    result.winner().map_or("Draw".to_owned(), |winner| format!("{} win", sides.title(winner)))
}

/// An ending's name as words. One that this release does not know still reads well enough.
pub fn ending(name: &str) -> String {
    match name {
        "ply-cap" => "Move cap".to_owned(),
        "no-move" => "No legal move".to_owned(),
        _ => capitalised(&name.replace('-', " ")),
    }
}

pub(crate) fn draw_cause(name: &str) -> String {
    if name == "other" { "No known cause".to_owned() } else { ending(name) }
}

/// Such as "Attackers win after 54 moves: king captured."
pub(crate) fn conclusion(game: &Played, sides: Sides) -> String {
    let record = &game.record;
    let cause = record.draw_cause.iter().map(|cause| format!(" ({})", draw_cause(cause).to_lowercase()));
    let candidate = game.candidate().map(|side| format!(" The candidate had the {}.", sides.name(side)));
    format!(
        "{} after {}: {}{}.{}",
        result(record.result, sides),
        counted(record.moves.len() as u64, "move"),
        ending(&record.ending).to_lowercase(),
        cause.collect::<String>(),
        candidate.unwrap_or_default()
    )
}

pub(crate) fn stronghold(cause: Cause) -> &'static str {
    match cause {
        Cause::Fortress => "The marked men are the wall of a fortress.",
        Cause::Anchor => "The marked men anchor the king.",
        Cause::KingCutOff => "The marked men cut the king off.",
    }
}

pub(crate) fn commonest_first(tally: &BTreeMap<String, u64>) -> impl Iterator<Item = (&String, u64)> {
    let mut tally: Vec<_> =
        tally.iter().map(|(name, &games)| (name, games)).filter(|(_, games)| *games > 0).collect();
    tally.sort_by_key(|(_, games)| Reverse(*games));
    tally.into_iter()
}

/// Such as "escape 60%, repetition 40%".
pub(crate) fn shares(tally: &BTreeMap<String, u64>, name: fn(&str) -> String) -> String {
    let all = tally.values().sum();
    let parts = commonest_first(tally)
        .map(|(key, games)| format!("{} {}", name(key).to_lowercase(), share(games, all)));
    parts.collect::<Vec<_>>().join(", ")
}

pub(crate) fn flaw_name(goal: Goal) -> &'static str {
    match goal {
        Goal::Win => "forced win",
        Goal::Fortress => "forced fortress",
        Goal::Anchor => "forced anchor",
    }
}
