//! Words for single games.

use bismar_game::GameResult;
use bismar_variants::Cause;

use super::{Sides, capitalised, counted};
use crate::Played;

pub fn result(result: GameResult, sides: Sides) -> String {
    result.winner().map_or("Draw".to_owned(), |winner| format!("{} win", sides.title(winner)))
}

/// An ending's name as words. One that this release does not know still reads well enough.
pub fn ending(name: &str) -> String {
    match name {
        "ply-cap" => "Stopped at the cap".to_owned(),
        "no-move" => "No legal move".to_owned(),
        _ => capitalised(&name.replace('-', " ")),
    }
}

pub fn draw_cause(name: &str) -> String {
    if name == "other" { "No known cause".to_owned() } else { ending(name) }
}

/// Such as "Attackers win after 54 moves: king captured."
pub fn conclusion(game: &Played, sides: Sides) -> String {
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

pub fn stronghold(cause: Cause) -> &'static str {
    match cause {
        Cause::Fortress => "The marked men are the wall of a fortress.",
        Cause::Anchor => "The marked men anchor the king.",
        Cause::KingCutOff => "The marked men cut the king off.",
    }
}
