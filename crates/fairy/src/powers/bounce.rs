//! Routes that go on from an empty square on the edge: a diagonal turns by a right angle, and an oblique leap
//! starts afresh.

use crate::rules::Mechanism;
use crate::rules::ray::Ray;
use crate::spec::Spec;
use crate::{Move, Piece, Position, Profile, Square, SquareSet, Vector};

pub(crate) fn after_capture(spec: &Spec) -> Option<Mechanism> {
    spec.bounce_after_capture.then(|| Mechanism::ruling_out(&[]).capturing_on_the_way())
}

/// Is shown a square, and the vector by which the route came there.
type Visit<'a> = &'a mut dyn FnMut(Square, Vector);

/// One piece's bouncing in progress.
struct Flight<'a> {
    position: &'a Position,
    profile: &'a Profile,
    /// The squares that count as empty: where it stood, and where it has captured.
    vacated: [Square; 2],
    minds_checks: bool,
    /// The edge squares from which an oblique leap has already gone on.
    tried: SquareSet,
}

impl Flight<'_> {
    fn is_edge(&self, square: Square) -> bool {
        let geometry = &self.position.rules.geometry;
        let square = geometry.ground(square);
        square.file() == 0
            || square.rank() == 0
            || square.file() == geometry.files - 1
            || square.rank() == geometry.ranks - 1
    }

    fn is_square(&self, square: Square) -> bool {
        self.position.board[square] != Piece::WALL
    }

    fn may_bounce_on(&self, square: Square) -> bool {
        let piece = self.position.board[self.vacated[0]];
        self.is_edge(square) && !(self.minds_checks && self.position.threat_to(square, piece).is_some())
    }

    /// How a diagonal leaves the edge square on which it has arrived. A corner ends it.
    fn reflected(&self, at: Square, Vector { x, y }: Vector) -> Option<Vector> {
        let turns = [Vector { x: -x, y }, Vector { x, y: -y }];
        turns
            .into_iter()
            .find(|&turn| self.is_square(at + turn))
            .filter(|_| !self.is_square(at + Vector { x, y }))
    }

    fn ride(&mut self, mut at: Square, ray: &Ray, mut vector: Vector, visit: Visit) {
        let (start, mut steps) = ((at, vector), ray.term.range);
        while steps > 0 && self.is_square(at + vector) {
            (at, steps) = (at + vector, steps - 1);
            visit(at, vector);
            if !self.position.board[at].is_empty() && !self.vacated.contains(&at) {
                return;
            }
            if vector.x != 0 && vector.y != 0 && self.may_bounce_on(at) {
                if vector.x.abs() != vector.y.abs() {
                    self.leap_on(at, visit);
                } else if let Some(turn) = self.reflected(at, vector) {
                    (vector, steps) = (turn, ray.term.range);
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
            for ray in self.profile.rays.iter().filter(|ray| is_oblique(ray.term.vector)) {
                self.ride(at, ray, ray.term.vector, visit);
            }
        }
    }
}

impl Position {
    fn flight<'a>(&'a self, from: Square, profile: &'a Profile, is_threat: bool) -> Flight<'a> {
        let minds_checks = !is_threat && !self.rules.spec.bounce_through_check && self.board[from].is_royal();
        Flight { position: self, profile, vacated: [from; 2], minds_checks, tried: SquareSet::default() }
    }

    /// Shows `visit` the squares of every route that could bounce, whatever stands there.
    pub(super) fn bounces(&self, from: Square, profile: &Profile, is_threat: bool, visit: Visit) {
        let mut flight = self.flight(from, profile, is_threat);
        for ray in profile.rays.iter().filter(|ray| ray.term.vector.x != 0 && ray.term.vector.y != 0) {
            flight.ride(from, ray, ray.term.vector, visit);
        }
    }

    pub(super) fn bounce_attacks(&self, from: Square, profile: &Profile, target: Square) -> bool {
        let mut is_reached = false;
        self.bounces(from, profile, true, &mut |to, _| is_reached |= to == target);
        is_reached && from != target
    }

    /// Captures on the edge after which the piece goes on to an empty square.
    pub(super) fn bouncing_captures(&self, from: Square, profile: &Profile, moves: &mut Vec<Move>) {
        let first = moves.len();
        for ray in &profile.rays {
            self.flight(from, profile, false).ride(from, ray, ray.term.vector, &mut |via, arrival| {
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
                    if self.rules.spec.bounce_back && ray.term.range > 1 && !onward.is_square(via + arrival) {
                        onward.ride(via, ray, arrival * -1, &mut land);
                    }
                } else if arrival.x.abs() != arrival.y.abs() {
                    onward.leap_on(via, &mut land);
                } else if let Some(turn) = onward.reflected(via, arrival) {
                    onward.ride(via, ray, turn, &mut land);
                }
            });
        }
    }
}
