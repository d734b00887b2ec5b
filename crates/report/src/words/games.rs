//! Words for single games.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bismar_engine::{WIN, is_proved};
use bismar_fairy::spec::Royalty;
use bismar_game::{GameResult, Side};
use bismar_ticket::Goal;
use bismar_variants::{Cause, Variant};

use super::numbers::{capitalised, plies, share};
use super::sides::Sides;
use crate::archive::Played;

pub fn result(result: GameResult, sides: Sides) -> String {
    result.winner().map_or("Draw".to_owned(), |winner| format!("{} win", sides.title(winner)))
}

/// An ending's name as words. One that this release does not know still reads well enough.
pub fn ending(name: &str) -> String {
    match name {
        "ply-cap" => "Ply cap".to_owned(),
        "no-move" => "No legal move".to_owned(),
        _ => capitalised(&name.replace('-', " ")),
    }
}

/// Such as "mate in 2", for a score that stands for a forced win. The moves are the winner's.
pub fn forced(score: i32, variant: &Variant) -> Option<String> {
    let by_mate = variant.fairy_rules().is_some_and(|rules| {
        let spec = &rules.spec;
        let has_other_wins = spec.goal.is_some() || spec.connect.is_some() || spec.check_limit > 0;
        spec.royalty == Royalty::Check
            && rules.has_royals(Side::A)
            && spec.extinction.is_empty()
            && !has_other_wins
    });
    let (win, length) = (if by_mate { "mate" } else { "a win" }, (WIN - score.abs()).unsigned_abs());
    is_proved(score).then(|| match variant.sides_alternate() {
        true => format!("{win} in {}", length.div_ceil(2)),
        false => format!("{win} in {}", plies(length.into())),
    })
}

/// Otherwise the draws' endings tell all that is known of them.
pub(crate) fn has_known_cause(draws: &BTreeMap<String, u64>) -> bool {
    draws.keys().any(|cause| cause != "other")
}

pub(crate) fn draw_cause(name: &str) -> String {
    if name == "other" { "No known cause".to_owned() } else { ending(name) }
}

/// Such as "Attackers win after 54 plies: king captured."
pub(crate) fn conclusion(game: &Played, sides: Sides) -> String {
    let record = &game.record;
    let cause = record.draw_cause.iter().map(|cause| format!(" ({})", draw_cause(cause).to_lowercase()));
    let candidate = game.candidate().map(|side| {
        let [name, _] = game.plan.rival_names(game.stream.proposal);
        let name = if name.starts_with("candidate") { "The candidate" } else { &name };
        format!(" {name} had the {}.", sides.name(side))
    });
    format!(
        "{} after {}: {}{}.{}",
        result(record.result, sides),
        plies(record.moves.len() as u64),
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
        Goal::Draw => "forced draw",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forced_win_is_counted_in_the_winner_s_moves() {
        let told = |id, score| forced(score, &Variant::builtin(id).unwrap());
        assert_eq!(
            [29_999, 29_997, -29_996, 29_995].map(|score| told("chess", score).unwrap()),
            ["mate in 1", "mate in 2", "mate in 2", "mate in 3"]
        );
        assert_eq!([told("tablut", 29_997), told("chess", 1500)], [Some("a win in 2".to_owned()), None]);
        assert_eq!(told("progressive-scottish", 29_997).unwrap(), "mate in 3 plies");
    }
}
