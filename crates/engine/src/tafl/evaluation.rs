//! The score of a position: weights times features, plus a table entry for each piece.

use bismar_tafl::{Kind, Move, Point, Tafl};
use fearless_simd::Simd;

use super::features::{Circumstances, FEATURES, Slots};
use super::schema::Schema;
use super::survey::Survey;
use crate::judge::Term;

pub(super) struct Evaluation {
    /// For each combination of circumstances, the sum of the tables that apply.
    weights: [Slots; Circumstances::COMBINATIONS],
    biases: [i32; Circumstances::COMBINATIONS],
    squares: [[i16; Point::COUNT]; 3],
}

impl Evaluation {
    pub fn new(schema: Schema, values: &[i32]) -> Evaluation {
        let weights = std::array::from_fn(|combination| {
            Slots::from_fn(|feature| {
                Circumstances::tables(combination)
                    .map(|table| values[schema.feature(table, feature)] as i16)
                    .sum()
            })
        });
        let biases = std::array::from_fn(|combination| {
            Circumstances::tables(combination).map(|table| values[schema.bias(table)]).sum()
        });
        let mut squares = [[0; Point::COUNT]; 3];
        for kind in Kind::ALL {
            for point in Point::all(schema.size) {
                squares[kind as usize][point.index()] = values[schema.square(kind, point)] as i16;
            }
        }
        Evaluation { weights, biases, squares }
    }

    #[inline(always)]
    pub fn of_features<S: Simd>(&self, simd: S, survey: &Survey) -> i32 {
        let combination = survey.circumstances.combination();
        self.biases[combination] + survey.counts.weighted(simd, &self.weights[combination])
    }

    #[inline]
    fn square(&self, kind: Kind, point: Point) -> i32 {
        self.squares[kind as usize][point.index()].into()
    }

    pub fn of_squares(&self, game: &Tafl) -> i32 {
        pieces(game).map(|(kind, point)| self.square(kind, point)).sum()
    }

    /// What the last move added to [`Evaluation::of_squares`].
    #[inline]
    pub fn change_of_squares(&self, game: &Tafl) -> i32 {
        let last = game.last_move().unwrap_or(Move::PASS);
        let kind = game.board().kind_of(!game.turn(), last.to());
        let taken: i32 =
            game.last_captures().iter().map(|&point| self.square(Kind::man_of(game.turn()), point)).sum();
        self.square(kind, last.to()) - self.square(kind, last.from()) - taken
    }
}

fn pieces(game: &Tafl) -> impl Iterator<Item = (Kind, Point)> {
    let board = game.board();
    let of_side = move |side| board.pieces(side).iter().map(move |point| (board.kind_of(side, point), point));
    bismar_game::Side::BOTH.into_iter().flat_map(of_side)
}

pub(super) fn explain(schema: Schema, game: &Tafl, survey: &Survey, terms: &mut Vec<Term>) {
    for table in Circumstances::tables(survey.circumstances.combination()) {
        terms.push(Term { index: schema.bias(table) as u16, count: 1 });
        let counts = FEATURES
            .iter()
            .map(|feature| feature.value(&survey.counts))
            .enumerate()
            .filter(|&(_, count)| count != 0);
        terms.extend(
            counts.map(|(feature, count)| Term { index: schema.feature(table, feature) as u16, count }),
        );
    }
    terms.extend(
        pieces(game).map(|(kind, point)| Term { index: schema.square(kind, point) as u16, count: 1 }),
    );
}
