//! Rules in words, for reports that must say which of them were added.

use bismar_tafl::Rules;
use bismar_tafl::rules::{Encircled, Encirclement, MoveLimitResult, NoMove, Repetition};
use bismar_tafl::text::side_name;

use super::Setup;
use crate::changes::to_keys;

/// The ending that the rule under `key` brings about.
pub fn ending_of(key: &str) -> Option<&'static str> {
    match key {
        "repetition" => Some("repetition"),
        "no_move" => Some("no-move"),
        "move_limit" => Some("move-limit"),
        "encirclement" => Some("encircled"),
        "exit_fort" => Some("exit-fort"),
        _ => None,
    }
}

impl Setup {
    /// The rule under `key` as a clause, unless it is switched off.
    pub fn describe(&self, key: &str) -> Option<String> {
        let rules = &self.rules;
        match key {
            "repetition" => repetition(rules),
            "move_limit" => move_limit(rules),
            "encirclement" => encirclement(rules),
            "no_move" => Some(format!("no legal move {}", no_move(rules.no_move))),
            "exit_fort" => rules.exit_fort.then(|| "an exit fort wins".to_owned()),
            "first_move" => Some(format!("the {} move first", side_name(self.position.turn))),
            "position" | "diagram" | "otn" => Some("the start position".to_owned()),
            _ => to_keys(rules).get(key).map(|value| format!("{key} = {value}")),
        }
    }
}

fn repetition(rules: &Rules) -> Option<String> {
    let effect = match rules.repetition {
        Repetition::Ignored => return None,
        Repetition::Draw => "draws",
        Repetition::DefendersLose => "loses for the defenders",
        Repetition::RepeaterLoses => "loses for the side that makes it",
        Repetition::RepeaterWins => "wins for the side that makes it",
        Repetition::Illegal => "is illegal",
        Repetition::IllegalForDefenders => "is illegal for the defenders",
    };
    let count = usize::from(rules.repetition_count);
    Some(match ["second", "third", "fourth", "fifth"].get(count.wrapping_sub(2)) {
        Some(ordinal) => format!("{ordinal} repetition {effect}"),
        None => format!("repetition number {count} {effect}"),
    })
}

fn move_limit(rules: &Rules) -> Option<String> {
    let effect = match rules.move_limit_result {
        MoveLimitResult::Draw => "draws",
        MoveLimitResult::DefendersLose => "loses for the defenders",
    };
    (rules.move_limit > 0).then(|| format!("{} plies without a capture {effect}", rules.move_limit))
}

fn encirclement(rules: &Rules) -> Option<String> {
    let who = match rules.encircled {
        Encircled::All => "all the defenders",
        Encircled::King => "the king",
    };
    (rules.encirclement != Encirclement::Off).then(|| format!("encircling {who} wins"))
}

fn no_move(rule: NoMove) -> &'static str {
    match rule {
        NoMove::Loss => "loses",
        NoMove::Draw => "draws",
        NoMove::Pass => "is a pass",
    }
}
