//! Refuses rules that make no sense, and positions that the rules do not allow.

use crate::rules::{Encirclement, Goal, KingStrength, Repetition, Shieldwall};
use crate::{Kind, Kinds, Layout, Point, Position, Rules, Tafl};

pub const MAX_MOVE_LIMIT: u32 = 50_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}: {remedy}")]
pub struct Fault {
    /// The switches that take part in it.
    pub keys: &'static [&'static str],
    pub message: String,
    pub remedy: String,
}

fn refuse(
    keys: &'static [&'static str],
    message: impl Into<String>,
    remedy: impl Into<String>,
) -> Result<(), Fault> {
    Err(Fault { keys, message: message.into(), remedy: remedy.into() })
}

pub fn check_rules(rules: &Rules) -> Result<(), Fault> {
    if rules.exit_fort && rules.goal == Goal::Edge {
        return refuse(
            &["exit_fort", "goal"],
            "an exit fort needs the king on the edge, where with `goal = \"edge\"` he has already won",
            "set `exit_fort = false`, or make the corners the goal",
        );
    }
    if rules.goal != Goal::Edge && !rules.corner_stop.contains(Kind::King) {
        return refuse(
            &["corner_stop", "goal"],
            "the corners are the king's goal, but he may not stop on them",
            "add \"king\" to `corner_stop`",
        );
    }
    if rules.occupied_throne_hostile_to.contains(Kind::King) {
        return refuse(
            &["occupied_throne_hostile_to"],
            "the occupied throne cannot be hostile to the king, who is standing on it",
            "list \"king\" under `empty_throne_hostile_to`",
        );
    }
    if rules.linnaean_capture && rules.king_strength == KingStrength::Weak {
        return refuse(
            &["linnaean_capture", "king_strength"],
            "the Linnaean capture needs three attackers round the king, but two take a weak king",
            "set `linnaean_capture = false`, or make the king strong on the throne",
        );
    }
    if rules.repetition_count < 2 {
        return refuse(
            &["repetition_count"],
            format!("`repetition_count` is {}, but a position first repeats at 2", rules.repetition_count),
            "give 2 or more, or set `repetition = \"ignored\"`",
        );
    }
    if rules.move_limit > MAX_MOVE_LIMIT {
        let message = format!("`move_limit` is {}, above the limit of {MAX_MOVE_LIMIT}", rules.move_limit);
        return refuse(&["move_limit"], message, "lower it, or give 0 for no limit");
    }
    Ok(())
}

/// The switches that have no effect under `rules`, each with what would give it one.
pub fn idle_switches(rules: &Rules) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    let switches = [
        (rules.camps.is_empty(), "camps_hostile_to", "some `camps`"),
        (rules.shieldwall == Shieldwall::Off, "shieldwall_flank", "a `shieldwall` other than \"off\""),
        (rules.encirclement == Encirclement::Off, "encircled", "an `encirclement` other than \"off\""),
        (
            rules.repetition == Repetition::Ignored,
            "repetition_count",
            "a `repetition` other than \"ignored\"",
        ),
        (rules.move_limit == 0, "move_limit_result", "a `move_limit` above 0"),
    ];
    switches.into_iter().filter_map(|(idle, key, need)| idle.then_some((key, need)))
}

/// The game at `position`, which may be over. The board's size is taken on trust.
pub fn check_position(rules: &Rules, position: &Position) -> Result<Tafl, Fault> {
    check_king(position)?;
    let game = Tafl::new(rules, position);
    check_camps(game.layout())?;
    for (&point, &kind) in &position.pieces {
        check_standing(&game, point, kind)?;
    }
    let is_open_goal = |point| game.layout().is_goal(point) && game.layout().may_stop(Kind::King, point);
    if !Point::all(position.size).any(is_open_goal) {
        refuse(&["camps", "goal"], "every goal point lies in a camp", "leave the king a way out")?;
    }
    Ok(game)
}

fn check_king(position: &Position) -> Result<(), Fault> {
    let kings = position.pieces.iter().filter(|(_, kind)| **kind == Kind::King);
    match kings.map(|(point, _)| point.to_string()).collect::<Vec<_>>().as_slice() {
        [_] => Ok(()),
        [] => refuse(&[], "the position has no king", "put one `K` on the board"),
        many => {
            let message = format!("the position has {} kings, on {}", many.len(), many.join(" and "));
            refuse(&[], message, "keep one `K`, and write `T` for a defender")
        }
    }
}

fn check_camps(layout: &Layout) -> Result<(), Fault> {
    let rules = &layout.rules;
    let are_corners_plain = rules.goal == Goal::Edge
        && rules.corner_stop == Kinds::ALL
        && rules.corners_hostile_to == Kinds::NONE;
    for &point in &rules.camps {
        let place = if !point.is_on_board(layout.size) {
            "off the board"
        } else if point == layout.throne {
            "the throne"
        } else if layout.is_corner(point) && !are_corners_plain {
            "a corner, which has rules of its own"
        } else {
            continue;
        };
        return refuse(&["camps"], format!("the camp point {point} is {place}"), "remove it from `camps`");
    }
    Ok(())
}

fn check_standing(game: &Tafl, point: Point, kind: Kind) -> Result<(), Fault> {
    let (rules, layout) = (game.rules(), game.layout());
    let (keys, place): (&'static [&str], _) =
        if point == layout.throne && kind != Kind::King && !rules.throne_stop.contains(kind) {
            (&["throne_stop"], "the throne")
        } else if layout.is_corner(point) && !rules.corner_stop.contains(kind) {
            (&["corner_stop", "goal"], "a corner")
        } else if kind != Kind::Attacker && rules.camps.contains(&point) {
            (&["camps"], "a camp")
        } else {
            return Ok(());
        };
    let piece = match kind {
        Kind::Attacker => "an attacker",
        Kind::Defender => "a defender",
        Kind::King => "the king",
    };
    let message = format!("{piece} stands on {point}, {place}, where he may not stop");
    refuse(keys, message, format!("move him, or change `{}`", keys[0]))
}
