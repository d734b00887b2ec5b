//! How mobile each kind of piece is, from the rules alone.

use std::sync::Arc;

use bismar_game::{Random, Side};

use crate::{Kind, Piece, Position, Rules, Square, SquareSet, Wanted};

/// The share of the squares that are taken when mobility is measured.
const CROWDING: f64 = 0.3;
const BOARDS: usize = 24;
const SQUARES_PER_BOARD: usize = 24;

/// By kind: the squares that it commands on a crowded board, where captures count twice as much as quiet moves.
/// It is measured with the real move generator, so boards, powers and filters all tell.
pub fn mobility(rules: &Arc<Rules>) -> &[f64] {
    rules.mobility.get_or_init(|| {
        let mut random = Random::new(1);
        let squares: Vec<Square> = rules.geometry.squares.iter().collect();
        let mut totals = vec![(0.0, 0.0); rules.piece_types.len()];
        for _ in 0..BOARDS {
            let mut position = crowded(rules, &squares, &mut random);
            for _ in 0..SQUARES_PER_BOARD {
                let square = *random.pick(&squares);
                for kind in rules.kinds().filter(|&kind| rules.piece_type(kind).region.a.contains(square)) {
                    let total = &mut totals[kind.index()];
                    *total = (total.0 + position.command(square, kind), total.1 + 1.0);
                }
            }
        }
        totals.into_iter().map(|(sum, count)| sum / f64::max(count, 1.0)).collect()
    })
}

/// A board strewn with side B's pieces of a kind that anyone may take.
fn crowded(rules: &Arc<Rules>, squares: &[Square], random: &mut Random) -> Position {
    let is_plain = |&kind: &Kind| {
        let piece_type = rules.piece_type(kind);
        !piece_type.spec.royal
            && !piece_type.spec.immune
            && piece_type.powers.is_empty()
            && piece_type.spec.jump_rank == 0
    };
    let kind = rules
        .kinds()
        .filter(is_plain)
        .min_by_key(|&kind| rules.piece_type(kind).terms.len())
        .unwrap_or(Kind(0));
    let mut position = Position::empty(rules.clone());
    for &square in squares {
        if random.unit() < CROWDING {
            position.board.put(square, Piece::new(Side::B, kind));
        }
    }
    position
}

impl Position {
    fn command(&mut self, square: Square, kind: Kind) -> f64 {
        let moment = self.board.moment();
        if self.board[square].is_piece() {
            self.board.lift(square);
        }
        self.board.put(square, self.rules.piece(Side::A, kind));
        let profile = self.rules.profile(Side::A, kind);
        let (mut quiet, mut taken) = (SquareSet::default(), SquareSet::default());
        let mut note = |to: Square| {
            let is_capture = self.board[to].is_piece();
            if self.may_travel(square, to, Side::A) {
                if is_capture { &mut taken } else { &mut quiet }.insert(to);
            }
        };
        self.routes(square, profile, Wanted::All, &mut note);
        let powers = &self.rules.piece_type(kind).powers;
        powers.iter().for_each(|power| self.power_routes(power, square, profile, Wanted::All, &mut note));
        let mut command = (quiet.iter().count() as f64 / (1.0 - CROWDING)
            + 2.0 * taken.iter().count() as f64 / CROWDING)
            / 3.0;
        // A piece that can take and get away, or take several, is worth more than its squares show.
        if powers.iter().any(|power| power.takes_on_the_way()) {
            command *= if self.rules.burners.contains(&kind) { 6.0 } else { 1.5 };
        }
        self.board.return_to(moment);
        command
    }
}
