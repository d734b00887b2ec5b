//! Refuses rules that make no sense, and positions that the rules do not allow.

use crate::rules::{Berserk, Encirclement, Goal, KingStrength, Repetition, Shieldwall};
use crate::{Kind, Layout, Piece, Pieces, Point, Position, Rules, Size, Tafl};

pub const MAX_MOVE_LIMIT: u32 = 50_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}: {remedy}")]
pub struct Fault {
    /// The switches that take part in it.
    pub keys: Vec<&'static str>,
    pub message: String,
    pub remedy: String,
}

fn refuse(keys: &[&'static str], message: impl Into<String>, remedy: impl Into<String>) -> Result<(), Fault> {
    Err(Fault { keys: keys.to_vec(), message: message.into(), remedy: remedy.into() })
}

pub fn check_rules(rules: &Rules) -> Result<(), Fault> {
    if rules.exit_fort && rules.goal == Goal::Edge {
        return refuse(
            &["exit_fort", "goal"],
            "an exit fort needs the king on the edge, where with `goal = \"edge\"` he has already won",
            "set `exit_fort = false`, or make the corners the goal",
        );
    }
    if rules.has_corner_goal() && !rules.corner_stop.contains(Kind::King) {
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
    for (key, table) in [("hostile", &rules.hostile), ("hostile_when_occupied", &rules.hostile_when_occupied)]
    {
        if let Some((pieces, _)) = table.iter().find(|&(pieces, _)| pieces != Pieces::of(pieces.kinds())) {
            let message = format!(
                "`{pieces}` cannot be named in `{key}`: a point is hostile to all a side's men or to none"
            );
            return refuse(&[key], message, "name `attackers`, `defenders` or `king`");
        }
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
pub fn idle_switches(
    rules: &Rules,
    size: Size,
) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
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
    let lacks_throne = rules.throne_points(size).is_nothing();
    let of_throne = [
        "throne_stop",
        "throne_cross",
        "empty_throne_hostile_to",
        "occupied_throne_hostile_to",
        "linnaean_capture",
    ]
    .map(|key| {
        (lacks_throne, key, "a `throne`, which a board with an even side has only if that key names it")
    });
    switches.into_iter().chain(of_throne).filter_map(|(idle, key, need)| idle.then_some((key, need)))
}

/// The game at `position`, which may be over. The board's size is taken on trust.
pub fn check_position(rules: &Rules, position: &Position) -> Result<Tafl, Fault> {
    check_king(position)?;
    check_points(rules, position.size)?;
    let game = Tafl::new(rules, position);
    for (&point, &piece) in &position.pieces {
        if !may_stand(game.layout(), point, piece) {
            check_standing(game.layout(), point, piece)?;
        }
    }
    if let Some(at) = position.berserker.filter(|_| game.berserker().is_none()) {
        let reason = match game.kind_at(at) {
            _ if rules.berserk == Berserk::Off => "these rules have no berserk moves",
            Some(kind) if kind.side() == position.turn => "it has no berserk move",
            _ => "the side to move has no piece there",
        };
        refuse(
            &["berserk"],
            format!("the piece on {at} cannot move again: {reason}"),
            "leave the point out",
        )?;
    }
    Ok(game)
}

/// A mercenary stays where he was taken, though his new side may not stop there.
pub fn may_stand(layout: &Layout, point: Point, piece: Piece) -> bool {
    [piece].into_iter().chain(piece.turned()).any(|piece| check_standing(layout, point, piece).is_ok())
}

/// Refuses points of the rules that do not suit a board of `size`.
pub fn check_points(rules: &Rules, size: Size) -> Result<(), Fault> {
    for (key, region) in rules.regions() {
        if let Some(part) = region.overhang(size) {
            let remedy = format!("set `{key}` to points of this board");
            return refuse(&[key], format!("`{part}` in `{key}` is off the {size} board"), remedy);
        }
    }
    let layout = Layout::new(rules, &Position::empty(size, Kind::Attacker.side()));
    check_camps(&layout)?;
    if (layout.goals & *layout.stops(Kind::King)).is_nothing() {
        let keys = ["goal", "no_stop", "no_entry", "corners", "camps", "corner_stop", "throne_stop"];
        return refuse(&keys, "there is no goal point on which the king may stop", "leave him a way out");
    }
    Ok(())
}

fn check_king(position: &Position) -> Result<(), Fault> {
    let kings = position.pieces.iter().filter(|(_, piece)| **piece == Piece::KING);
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
    let ruled = rules.ruled_points(layout.size);
    for &point in &rules.camps {
        let place = if !point.is_on_board(layout.size) {
            "off the board"
        } else if layout.throne.contains(point) {
            "the throne"
        } else if layout.is_corner(point) && rules.has_corner_rules() {
            "a corner, which has rules of its own"
        } else if ruled.contains(point) {
            "in a region that is closed or hostile"
        } else {
            continue;
        };
        return refuse(&["camps"], format!("the camp point {point} is {place}"), "remove it from `camps`");
    }
    Ok(())
}

/// The king may start on the throne, or in a region, where he could not return.
fn check_standing(layout: &Layout, point: Point, piece: Piece) -> Result<(), Fault> {
    let (rules, kind) = (&layout.rules, piece.kind);
    let (keys, place): (&[&str], _) =
        if layout.throne.contains(point) && kind != Kind::King && !rules.throne_stop.contains(kind) {
            (&["throne_stop", "throne"], "the throne")
        } else if layout.is_corner(point) && !rules.corner_stop.contains(kind) {
            (&["corner_stop", "corners", "goal"], "a corner")
        } else if kind != Kind::Attacker && layout.camps.contains(point) {
            (&["camps"], "a camp")
        } else if kind != Kind::King && rules.no_stop.points(piece, layout.size).contains(point) {
            (&["no_stop"], "a closed point")
        } else {
            return Ok(());
        };
    let article = match kind {
        Kind::Attacker => "an",
        Kind::Defender => "a",
        Kind::King => "the",
    };
    let message = format!("{article} {} stands on {point}, {place}, where he may not stop", piece.name());
    refuse(keys, message, format!("move him, or change `{}`", keys[0]))
}
