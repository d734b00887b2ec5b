//! Random rules, and random positions in which the rare rules come up.

use bismar_game::{Random, Side};
use bismar_tafl::rules::*;
use bismar_tafl::study::{check_position, check_rules};
use bismar_tafl::{Kind, Kinds, Layout, Point, Position, Tafl};

/// A game under a random combination of switches that makes sense. It may be over.
pub fn random_game(random: &mut Random) -> Tafl {
    loop {
        let size = *random.pick(&[7, 7, 7, 7, 9, 9, 11, 13, 19]);
        let rules = random_rules(random, size);
        if check_rules(&rules).is_ok()
            && let Ok(game) = check_position(&rules, &random_position(random, &rules, size))
        {
            return game;
        }
    }
}

fn kinds(random: &mut Random) -> Kinds {
    Kinds::from(Kind::ALL.into_iter().filter(|_| random.below(2) == 0).collect::<Vec<_>>())
}

fn sometimes<T>(random: &mut Random, otherwise: T, make: impl FnOnce(&mut Random) -> T) -> T {
    if random.below(4) == 0 { make(random) } else { otherwise }
}

fn random_rules(random: &mut Random, size: usize) -> Rules {
    let range = |random: &mut Random| sometimes(random, 0, |random| 1 + random.below(3) as u8);
    let middle = |line: usize| (2..size - 2).contains(&line);
    let clear_of_corners = Point::all(size).filter(|point| middle(point.file()) || middle(point.rank()));
    let camps = |random: &mut Random| clear_of_corners.filter(|_| random.below(5) == 0).collect();
    Rules {
        goal: *random.pick(Goal::ALL),
        king_arms: *random.pick(KingArms::ALL),
        king_strength: *random.pick(KingStrength::ALL),
        throne_stop: kinds(random),
        throne_cross: kinds(random),
        empty_throne_hostile_to: kinds(random),
        occupied_throne_hostile_to: kinds(random),
        corner_stop: kinds(random),
        corners_hostile_to: kinds(random),
        edge_hostile_to: sometimes(random, Kinds::NONE, kinds),
        camps: sometimes(random, Vec::new(), camps),
        camps_hostile_to: kinds(random),
        shieldwall: *random.pick(Shieldwall::ALL),
        shieldwall_flank: random.below(2) == 0,
        exit_fort: random.below(2) == 0,
        encirclement: *random.pick(Encirclement::ALL),
        encircled: *random.pick(Encircled::ALL),
        linnaean_capture: random.below(2) == 0,
        repetition: *random.pick(Repetition::ALL),
        repetition_count: *random.pick(&[2, 2, 3, 5]),
        no_move: *random.pick(NoMove::ALL),
        move_limit: sometimes(random, 0, |random| 1 + random.below(20) as u32),
        move_limit_result: *random.pick(MoveLimitResult::ALL),
        attacker_range: range(random),
        defender_range: range(random),
        king_range: range(random),
    }
}

/// Men scattered evenly, or in bands along the edge (for shieldwalls), or in rings round the king (for
/// forts and encirclements).
fn random_position(random: &mut Random, rules: &Rules, size: usize) -> Position {
    let layout = Layout::new(rules, size);
    let anywhere = Point::new(random.below(size), random.below(size));
    let king = *random.pick(&[layout.throne, anywhere, anywhere, Point::new(size / 2, 0)]);
    let (pattern, gaps, crowd) = (random.below(4), 3 + random.below(8), 2 + random.below(6));
    let sides = *random.pick(&[[Kind::Attacker, Kind::Defender], [Kind::Defender, Kind::Attacker]]);
    let mut position = Position { size, pieces: Default::default(), turn: *random.pick(&Side::BOTH) };
    for point in Point::all(size) {
        let depth = [point.file(), point.rank()].map(|line| line.min(size - 1 - line)).into_iter().min();
        let distance = point.file().abs_diff(king.file()) + point.rank().abs_diff(king.rank());
        let planned = match (pattern, depth, distance) {
            (1, Some(depth @ 0..2), _) => Some((random.below(3) > 0).then_some(sides[depth])),
            (2 | 3, _, 1) => Some((pattern == 3).then(|| *random.pick(&sides))),
            (2, _, 2..=3) => Some(Some(sides[0])),
            (3, _, 2) => Some((random.below(gaps) > 0).then_some(sides[0])),
            _ => None,
        };
        let scattered = (random.below(crowd) == 0).then(|| *random.pick(&sides));
        let kind = planned.filter(|_| random.below(gaps) > 0).unwrap_or(scattered);
        let may_stand = |&kind: &Kind| {
            layout.may_stop(kind, point) || kind == Kind::Attacker && layout.camps.contains(point)
        };
        position.pieces.extend(kind.filter(may_stand).map(|kind| (point, kind)));
    }
    position.pieces.insert(king, Kind::King);
    position
}
