//! Routes that go on from an empty cell on the edge: a diagonal turns by a right angle, and an oblique leap
//! starts afresh.

use crate::rules::gait::Gait;
use crate::{Cells, Man, Move, Position, Profile, Square, Vector};

/// Is shown a cell, and the vector by which the route came there.
type Visit<'a> = &'a mut dyn FnMut(Square, Vector);

/// One man's bouncing in progress.
struct Flight<'a> {
    position: &'a Position,
    profile: &'a Profile,
    /// The cells that count as empty: where he stood, and where he has captured.
    vacated: [Square; 2],
    minds_checks: bool,
    /// The edge cells from which an oblique leap has already gone on.
    tried: Cells,
}

impl Flight<'_> {
    fn is_edge(&self, cell: Square) -> bool {
        let geometry = &self.position.rules.geometry;
        let cell = geometry.ground(cell);
        cell.file() == 0
            || cell.rank() == 0
            || cell.file() == geometry.files - 1
            || cell.rank() == geometry.ranks - 1
    }

    fn is_cell(&self, cell: Square) -> bool {
        self.position.board[cell] != Man::WALL
    }

    fn may_bounce_on(&self, cell: Square) -> bool {
        let man = self.position.board[self.vacated[0]];
        self.is_edge(cell) && !(self.minds_checks && self.position.threat_to(cell, man).is_some())
    }

    /// How a diagonal leaves the edge cell on which it has arrived. A corner ends it.
    fn reflected(&self, at: Square, Vector { x, y }: Vector) -> Option<Vector> {
        let turns = [Vector { x: -x, y }, Vector { x, y: -y }];
        turns
            .into_iter()
            .find(|&turn| self.is_cell(at + turn))
            .filter(|_| !self.is_cell(at + Vector { x, y }))
    }

    fn ride(&mut self, mut at: Square, gait: &Gait, mut vector: Vector, visit: Visit) {
        let (start, mut steps) = ((at, vector), gait.term.range);
        while steps > 0 && self.is_cell(at + vector) {
            (at, steps) = (at + vector, steps - 1);
            visit(at, vector);
            if !self.position.board[at].is_empty() && !self.vacated.contains(&at) {
                return;
            }
            if vector.x != 0 && vector.y != 0 && self.may_bounce_on(at) {
                if vector.x.abs() != vector.y.abs() {
                    self.leap_on(at, visit);
                } else if let Some(turn) = self.reflected(at, vector) {
                    (vector, steps) = (turn, gait.term.range);
                }
            }
            if (at, vector) == start {
                return;
            }
        }
    }

    fn leap_on(&mut self, at: Square, visit: Visit) {
        if self.tried.insert(at) {
            let is_oblique = |Vector { x, y }: Vector| x != 0 && y != 0 && x.abs() != y.abs();
            for gait in self.profile.gaits.iter().filter(|gait| is_oblique(gait.term.vector)) {
                self.ride(at, gait, gait.term.vector, visit);
            }
        }
    }
}

impl Position {
    fn flight<'a>(&'a self, from: Square, profile: &'a Profile, is_threat: bool) -> Flight<'a> {
        let minds_checks = !is_threat && !self.rules.spec.bounce_through_check && self.board[from].is_royal();
        Flight { position: self, profile, vacated: [from; 2], minds_checks, tried: Cells::default() }
    }

    /// Shows `visit` the cells of every route that could bounce, whoever stands there.
    pub(super) fn bounces(&self, from: Square, profile: &Profile, is_threat: bool, visit: Visit) {
        let mut flight = self.flight(from, profile, is_threat);
        for gait in profile.gaits.iter().filter(|gait| gait.term.vector.x != 0 && gait.term.vector.y != 0) {
            flight.ride(from, gait, gait.term.vector, visit);
        }
    }

    pub(super) fn bounce_attacks(&self, from: Square, profile: &Profile, target: Square) -> bool {
        let mut is_reached = false;
        self.bounces(from, profile, true, &mut |to, _| is_reached |= to == target);
        is_reached && from != target
    }

    /// Captures on the edge after which the man goes on to an empty cell.
    pub(super) fn bouncing_captures(&self, from: Square, profile: &Profile, moves: &mut Vec<Move>) {
        let first = moves.len();
        for gait in &profile.gaits {
            self.flight(from, profile, false).ride(from, gait, gait.term.vector, &mut |via, arrival| {
                let mut onward = Flight { vacated: [from, via], ..self.flight(from, profile, false) };
                if !self.board[via].belongs_to(!profile.side) || !onward.may_bounce_on(via) {
                    return;
                }
                let mut land = |to: Square, _| {
                    let step = Move::step(from, to).with_via(via);
                    if (self.board[to].is_empty() || to == from)
                        && !moves[first..].iter().any(|known| known.unpromoted() == step)
                    {
                        self.offer(step, profile, moves);
                    }
                };
                if arrival.x == 0 || arrival.y == 0 {
                    if self.rules.spec.bounce_back && gait.term.range > 1 && !onward.is_cell(via + arrival) {
                        onward.ride(via, gait, arrival * -1, &mut land);
                    }
                } else if arrival.x.abs() != arrival.y.abs() {
                    onward.leap_on(via, &mut land);
                } else if let Some(turn) = onward.reflected(via, arrival) {
                    onward.ride(via, gait, turn, &mut land);
                }
            });
        }
    }
}
