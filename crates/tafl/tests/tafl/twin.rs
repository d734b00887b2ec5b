//! The rules in the plainest code: coordinates, lists and whole-board scans, with no masks or hashes.

use std::collections::{BTreeMap, BTreeSet};

use bismar_game::{Outcome, Side};
use bismar_tafl::rules::*;
use bismar_tafl::{ATTACKERS, DEFENDERS, Kind, Move, Point, Position};

type At = (i32, i32);
type Pieces = BTreeMap<At, Kind>;

const STEPS: [At; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

fn at(point: Point) -> At {
    (point.file() as i32, point.rank() as i32)
}

fn point((file, rank): At) -> Point {
    Point::new(file as usize, rank as usize)
}

fn go(from: At, step: At, times: i32) -> At {
    (from.0 + step.0 * times, from.1 + step.1 * times)
}

fn around(centre: At) -> [At; 4] {
    STEPS.map(|step| go(centre, step, 1))
}

#[derive(Clone)]
pub struct Twin<'a> {
    rules: &'a Rules,
    size: i32,
    pieces: Pieces,
    turn: Side,
    king_taken: bool,
    /// The earlier positions since the last capture.
    history: Vec<(Pieces, Side)>,
}

impl<'a> Twin<'a> {
    pub fn new(rules: &'a Rules, position: &Position) -> Self {
        let pieces = position.pieces.iter().map(|(&point, &kind)| (at(point), kind)).collect();
        let (size, turn) = (position.size as i32, position.turn);
        Twin { rules, size, pieces, turn, king_taken: false, history: Vec::new() }
    }

    pub fn position(&self) -> Position {
        let pieces = self.pieces.iter().map(|(&at, &kind)| (point(at), kind)).collect();
        Position { size: self.size as usize, pieces, turn: self.turn }
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = self.legal_slides();
        if moves.is_empty() && self.rules.no_move == NoMove::Pass {
            moves.push(Move::PASS);
        }
        moves.sort();
        moves
    }

    pub fn play(&mut self, legal: Move) {
        self.history.push((self.pieces.clone(), self.turn));
        if legal != Move::PASS {
            self.slide(legal);
        }
        if self.pieces.len() < self.history[0].0.len() {
            self.history.clear();
        }
        self.turn = !self.turn;
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let win = |side, ending| Some(Outcome::win(side, ending));
        if self.is_goal(self.king()) {
            win(DEFENDERS, "escape")
        } else if self.king_taken {
            win(ATTACKERS, "king-captured")
        } else if self.turn == ATTACKERS && self.rules.exit_fort && self.has_exit_fort() {
            win(DEFENDERS, "exit-fort")
        } else if self.turn == DEFENDERS && self.is_encircled() {
            win(ATTACKERS, "encircled")
        } else {
            self.repetition().or_else(|| self.no_move()).or_else(|| self.move_limit())
        }
    }

    fn on_board(&self, (file, rank): At) -> bool {
        (0..self.size).contains(&file) && (0..self.size).contains(&rank)
    }

    fn on_edge(&self, at: At) -> bool {
        self.on_board(at) && around(at).iter().any(|&next| !self.on_board(next))
    }

    fn throne(&self) -> At {
        (self.size / 2, self.size / 2)
    }

    fn is_corner(&self, at: At) -> bool {
        let width = if self.rules.goal == Goal::CornerBlock { 2 } else { 1 };
        self.on_board(at) && [at.0, at.1].iter().all(|&line| line < width || line >= self.size - width)
    }

    fn is_goal(&self, at: At) -> bool {
        if self.rules.goal == Goal::Edge { self.on_edge(at) } else { self.is_corner(at) }
    }

    fn is_camp(&self, here: At) -> bool {
        self.rules.camps.iter().any(|&camp| at(camp) == here)
    }

    fn holds(&self, at: At, kind: Kind) -> bool {
        self.pieces.get(&at) == Some(&kind)
    }

    fn holds_side(&self, at: At, side: Side) -> bool {
        self.pieces.get(&at).is_some_and(|kind| kind.side() == side)
    }

    fn all(&self, kind: Kind) -> BTreeSet<At> {
        self.pieces.keys().copied().filter(|&at| self.holds(at, kind)).collect()
    }

    fn king(&self) -> At {
        *self.all(Kind::King).first().unwrap()
    }

    fn slides(&self, side: Side) -> Vec<Move> {
        let own = self.pieces.iter().filter(|(_, kind)| kind.side() == side);
        own.flat_map(|(&from, &kind)| STEPS.into_iter().flat_map(move |step| self.ray(from, kind, step)))
            .collect()
    }

    fn ray(&self, from: At, kind: Kind, step: At) -> Vec<Move> {
        let range = if self.rules.range(kind) == 0 { self.size } else { self.rules.range(kind).into() };
        let mut is_at_home = kind == Kind::Attacker && self.is_camp(from);
        let mut slides = Vec::new();
        for to in (1..=range).map(|distance| go(from, step, distance)) {
            is_at_home &= self.is_camp(to);
            if !self.on_board(to) || self.pieces.contains_key(&to) || self.is_camp(to) && !is_at_home {
                break;
            }
            let is_barred = to == self.throne() && !self.rules.throne_stop.contains(kind)
                || self.is_corner(to) && !self.rules.corner_stop.contains(kind);
            slides.extend((!is_barred).then(|| Move::new(point(from), point(to))));
            if to == self.throne() && !self.rules.throne_cross.contains(kind) {
                break;
            }
        }
        slides
    }

    fn legal_slides(&self) -> Vec<Move> {
        let may_repeat = match self.rules.repetition {
            Repetition::Illegal => false,
            Repetition::IllegalForDefenders => self.turn == ATTACKERS,
            _ => true,
        };
        let repeats = |slide: Move| {
            let mut after = Twin { history: Vec::new(), pieces: self.pieces.clone(), ..*self };
            after.slide(slide);
            !after.king_taken && self.is_repeated(&after.pieces, !self.turn)
        };
        self.slides(self.turn).into_iter().filter(|&slide| may_repeat || !repeats(slide)).collect()
    }

    fn slide(&mut self, slide: Move) {
        let (to, mover) = (at(slide.to()), self.pieces.remove(&at(slide.from())).unwrap());
        self.pieces.insert(to, mover);
        if mover == Kind::King && matches!(self.rules.king_arms, KingArms::Unarmed | KingArms::Anvil) {
            return;
        }
        let prey = Kind::man_of(!mover.side());
        let is_caught = |&step: &At| self.holds(go(to, step, 1), prey) && self.closes(go(to, step, 1), step);
        let mut taken: Vec<At> = STEPS.into_iter().filter(is_caught).map(|step| go(to, step, 1)).collect();
        taken.extend(self.shieldwalls(to));
        self.pieces.retain(|at, kind| *kind == Kind::King || !taken.contains(at));
        self.king_taken = mover == Kind::Attacker && self.takes_king(to);
    }

    fn is_anvil(&self, at: At) -> bool {
        let is_idle = matches!(self.rules.king_arms, KingArms::Unarmed | KingArms::Hammer);
        self.holds_side(at, self.turn) && !(is_idle && self.holds(at, Kind::King))
    }

    /// Whether the point one `step` from the piece on `victim` works against it.
    fn closes(&self, victim: At, step: At) -> bool {
        let (rules, kind, beyond) = (self.rules, self.pieces[&victim], go(victim, step, 1));
        let is_empty = !self.pieces.contains_key(&beyond);
        let is_enthroned = beyond == self.throne() && self.holds(beyond, Kind::King);
        let besiegers = around(beyond).into_iter().filter(|&at| self.holds(at, Kind::Attacker)).count();
        self.is_anvil(beyond)
            || !self.on_board(beyond) && rules.edge_hostile_to.contains(kind)
            || self.is_camp(beyond) && !self.is_camp(victim) && rules.camps_hostile_to.contains(kind)
            || is_empty && self.is_corner(beyond) && rules.corners_hostile_to.contains(kind)
            || is_empty && beyond == self.throne() && rules.empty_throne_hostile_to.contains(kind)
            || is_enthroned && rules.occupied_throne_hostile_to.contains(kind)
            || is_enthroned && rules.linnaean_capture && kind == Kind::Defender && besiegers == 3
    }

    fn takes_king(&self, landed: At) -> bool {
        let (king, strength) = (self.king(), self.rules.king_strength);
        let is_strong = match strength {
            KingStrength::Strong | KingStrength::Middleweight => true,
            KingStrength::StrongNearThrone => king == self.throne() || around(king).contains(&self.throne()),
            KingStrength::StrongOnThrone => king == self.throne(),
            KingStrength::Weak => false,
        };
        let is_closed = |step| {
            self.closes(king, step)
                || strength == KingStrength::Middleweight && !self.on_board(go(king, step, 1))
        };
        let onward = STEPS.into_iter().find(|&step| go(landed, step, 1) == king);
        onward.is_some_and(
            |onward| if is_strong { STEPS.into_iter().all(is_closed) } else { is_closed(onward) },
        )
    }

    /// Every unbroken edge row of two or more members, with its two ends and its inland points.
    fn edge_rows(&self, is_member: impl Fn(At) -> bool) -> Vec<(Vec<At>, [At; 2], Vec<At>)> {
        let last = self.size - 1;
        let edges = [
            ((0, 0), (1, 0), (0, 1)),
            ((0, last), (1, 0), (0, -1)),
            ((0, 0), (0, 1), (1, 0)),
            ((last, 0), (0, 1), (-1, 0)),
        ];
        let mut rows = Vec::new();
        for (first, along, inward) in edges {
            let line: Vec<At> = (0..self.size).map(|distance| go(first, along, distance)).collect();
            for row in line.split(|&at| !is_member(at)).filter(|row| row.len() >= 2) {
                let ends = [go(row[0], along, -1), go(row[row.len() - 1], along, 1)];
                rows.push((row.to_vec(), ends, row.iter().map(|&at| go(at, inward, 1)).collect()));
            }
        }
        rows
    }

    fn shieldwalls(&self, landed: At) -> Vec<At> {
        let rules = self.rules;
        if rules.shieldwall == Shieldwall::Off {
            return Vec::new();
        }
        let is_captor = |&at: &At| at == landed || self.is_anvil(at);
        let is_end =
            |at: &At| is_captor(at) || rules.shieldwall == Shieldwall::Corners && self.is_corner(*at);
        let mut rows = self.edge_rows(|at| self.holds_side(at, !self.turn));
        rows.retain(|(_, ends, inland)| ends.iter().all(is_end) && inland.iter().all(is_captor));
        rows.retain(|(_, ends, inland)| {
            ends.contains(&landed) || !rules.shieldwall_flank && inland.contains(&landed)
        });
        rows.into_iter().flat_map(|(row, ..)| row).collect()
    }

    fn flood(&self, mut unvisited: Vec<At>, is_open: impl Fn(At) -> bool) -> BTreeSet<At> {
        let mut reached = BTreeSet::new();
        while let Some(here) = unvisited.pop() {
            if reached.insert(here) {
                unvisited
                    .extend(around(here).into_iter().filter(|&next| self.on_board(next) && is_open(next)));
            }
        }
        reached
    }

    fn is_encircled(&self) -> bool {
        let mut besieged = vec![self.king()];
        if self.rules.encircled == Encircled::All {
            besieged.extend(self.all(Kind::Defender));
        }
        let reached = || self.flood(besieged, |at| !self.holds(at, Kind::Attacker)).into_iter();
        match self.rules.encirclement {
            Encirclement::Off => false,
            Encirclement::ClearOfEdge => !reached().any(|at| self.on_edge(at)),
            Encirclement::UsingEdge => !reached().any(|at| self.is_goal(at)),
        }
    }

    fn has_exit_fort(&self) -> bool {
        if !self.on_edge(self.king()) {
            return false;
        }
        let room = self.flood(vec![self.king()], |at| !self.pieces.contains_key(&at));
        let mut safe = self.all(Kind::Defender);
        loop {
            let is_open = |&at: &At| self.on_board(at) && !room.contains(&at) && !safe.contains(&at);
            let is_between =
                |man: At| STEPS.iter().any(|&step| [go(man, step, 1), go(man, step, -1)].iter().all(is_open));
            let mut rows = self.edge_rows(|at| safe.contains(&at));
            rows.retain(|(_, ends, inland)| ends.iter().chain(inland).all(is_open));
            let is_safe = |man: &At| !is_between(*man) && !rows.iter().any(|(row, ..)| row.contains(man));
            let still_safe: BTreeSet<At> = safe.iter().copied().filter(is_safe).collect();
            if still_safe == safe {
                let mut touching = room.iter().flat_map(|&at| around(at)).filter(|at| !room.contains(at));
                return room.len() >= 2 && touching.all(|at| !self.on_board(at) || safe.contains(&at));
            }
            safe = still_safe;
        }
    }

    fn is_repeated(&self, pieces: &Pieces, turn: Side) -> bool {
        let earlier = self.history.iter().filter(|(old, mover)| *mover == turn && old == pieces);
        earlier.count() + 1 >= self.rules.repetition_count.into()
    }

    fn repetition(&self) -> Option<Outcome> {
        let outcome = match self.rules.repetition {
            Repetition::Ignored => return None,
            Repetition::IllegalForDefenders if self.turn == DEFENDERS => return None,
            Repetition::Draw => Outcome::draw("repetition"),
            Repetition::DefendersLose => Outcome::win(ATTACKERS, "repetition"),
            Repetition::RepeaterWins => Outcome::win(!self.turn, "repetition"),
            // Where repeating is illegal, only a forced pass can do it.
            Repetition::RepeaterLoses | Repetition::Illegal | Repetition::IllegalForDefenders => {
                Outcome::win(self.turn, "repetition")
            }
        };
        self.is_repeated(&self.pieces, self.turn).then_some(outcome)
    }

    fn no_move(&self) -> Option<Outcome> {
        match self.rules.no_move {
            _ if !self.legal_slides().is_empty() => None,
            NoMove::Loss => Some(Outcome::win(!self.turn, "no-move")),
            NoMove::Draw => Some(Outcome::draw("no-move")),
            NoMove::Pass => self.slides(!self.turn).is_empty().then_some(Outcome::draw("no-move")),
        }
    }

    fn move_limit(&self) -> Option<Outcome> {
        let is_reached = (1..=self.history.len()).contains(&(self.rules.move_limit as usize));
        is_reached.then_some(match self.rules.move_limit_result {
            MoveLimitResult::Draw => Outcome::draw("move-limit"),
            MoveLimitResult::DefendersLose => Outcome::win(ATTACKERS, "move-limit"),
        })
    }
}
