//! What the network sees of a tafl position: each piece by its point and by its offset from the king,
//! each special man by his offset once more, and the evaluation's counts.

use bismar_game::Side;
use bismar_tafl::{Bits, Kind, Piece, Point, Size, Tafl};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::eval_info::EvalInfo;
use super::features::{COUNTS, Counts, FIELDS, first_feature};
use super::indices::{Indices, KINDS};
use super::specials;
use crate::model::network::{BIAS_INPUT, Dense, Layout};

pub(super) const PERSPECTIVES: &[Side] = &[Side::A];
/// Offsets from the king count up to this along each axis.
const NEAR: usize = 6;
const SPAN: usize = 2 * NEAR + 1;
/// A count's input is this times its square root, so that the first few weigh most.
const ROOT_SCALE: f32 = 32.0;
const FLAG: u32 = 32;

/// Two dense inputs to a word: the counts, then two words for the rest.
const DENSE_WORDS: usize = COUNTS / 2 + 2;

/// The men that have a row for each offset from the king.
fn men(indices: Indices) -> impl Iterator<Item = Piece> {
    let has_rows =
        move |piece: &Piece| *piece != Piece::KING && (indices.has_specials || piece.special.is_none());
    Piece::ALL.into_iter().filter(has_rows)
}

pub(super) fn layout(indices: Indices) -> Layout {
    Layout {
        sparse: 3 * indices.size.area() + men(indices).count() * SPAN * SPAN,
        dense: 2 * DENSE_WORDS,
        perspectives: PERSPECTIVES,
        cost: [12, 10],
    }
}

/// In the order of the [`layout`].
pub(super) fn row_names(indices: Indices) -> Vec<String> {
    let mut names = Vec::new();
    for kind in KINDS {
        names.extend(Point::all(indices.size).map(|point| format!("{kind}_{point}")));
    }
    let offset = |at: usize, [back, on]: [char; 2]| {
        format!("{}{}", if at < NEAR { back } else { on }, at.abs_diff(NEAR))
    };
    for kind in men(indices).map(specials::name) {
        let name = |at| format!("{kind}_{}_{}", offset(at % SPAN, ['w', 'e']), offset(at / SPAN, ['s', 'n']));
        names.extend((0..SPAN * SPAN).map(name));
    }
    for head in ["attackers_move", "defenders_move"] {
        let paired = (0..16).flat_map(|lane| [FIELDS * lane, FIELDS * lane + 1]);
        let third = (0..16).map(|lane| FIELDS * lane + 2);
        let inputs =
            paired.chain(third).map(first_feature).chain(["sealed", "anchored", "king_strong", "bias"]);
        names.extend(inputs.chain(["output"]).map(|input| format!("{head}_{input}")));
    }
    names
}

#[inline(always)]
pub(super) fn dense<S: Simd>(simd: S, game: &Tafl, info: &EvalInfo) -> Dense {
    #[inline(always)]
    fn roots<S: Simd>(simd: S, counts: &Counts, field: usize) -> u32x16<S> {
        // IEEE 754 fixes a square root to the last bit, so every processor agrees.
        let counts = simd.cvt_f32_i32x16(counts.field(simd, field).bitcast());
        simd.cvt_i32_f32x16(counts.sqrt() * ROOT_SCALE).bitcast()
    }
    let (counts, mut words) = (&info.counts, [0; 32]);
    (roots(simd, counts, 0) | roots(simd, counts, 1) << 16).store_slice(&mut words[..16]);
    let third = roots(simd, counts, 2);
    (third.unzip_low(third) | third.unzip_high(third) << 16).store_slice(&mut words[16..]);
    let flag = |is_so: bool| FLAG * u32::from(is_so);
    words[COUNTS / 2] = flag(info.circumstances.sealed) | flag(info.circumstances.anchored) << 16;
    words[COUNTS / 2 + 1] = flag(game.layout().king_strong.contains(game.king())) | (BIAS_INPUT as u32) << 16;
    words
}

/// The board turned so that the king is in the triangle of `a1`, the middle of rank 1 and the centre. One
/// set of weights then serves all eight images of a position. Where there are fewer images, it is turned less.
#[derive(Clone, Copy)]
pub(super) struct View {
    size: Size,
    has_specials: bool,
    king: Point,
    files: Axis,
    ranks: Axis,
}

/// What one coordinate adds to the numbers of a piece's two rows.
#[derive(Clone, Copy)]
struct Axis {
    is_reversed: bool,
    last: usize,
    king: usize,
    /// Whether it becomes the rank.
    is_major: bool,
}

impl Axis {
    #[inline(always)]
    fn parts(self, files: usize, coordinate: usize) -> [usize; 2] {
        let turned = if self.is_reversed { self.last - coordinate } else { coordinate };
        let offset = (turned + NEAR).saturating_sub(self.king).min(SPAN - 1);
        if self.is_major { [turned * files, offset * SPAN] } else { [turned, offset] }
    }
}

impl View {
    #[inline(always)]
    pub fn new(indices: Indices, game: &Tafl) -> View {
        let (Indices { size, symmetry, has_specials }, king) = (indices, game.king());
        let [file, rank] = symmetry.folded(size, king);
        let is_transposed = symmetry.transposes && rank > file;
        let axis = |at: usize, king: usize, lines: usize, is_major| Axis {
            is_reversed: king != at,
            last: lines - 1,
            king,
            is_major,
        };
        let files = axis(king.file(), file, size.files, is_transposed);
        View { size, has_specials, king, files, ranks: axis(king.rank(), rank, size.ranks, !is_transposed) }
    }

    /// The two rows of a man of `side`.
    #[inline(always)]
    fn rows(self, side: Side, point: Point) -> [usize; 2] {
        let (file, rank) = (
            self.files.parts(self.size.files, point.file()),
            self.ranks.parts(self.size.files, point.rank()),
        );
        let (kind, points) = (Kind::man_of(side) as usize, self.size.area());
        [kind * points + file[0] + rank[0], 3 * points + kind * SPAN * SPAN + file[1] + rank[1]]
    }

    #[inline(always)]
    pub fn for_each_row(self, game: &Tafl, mut visit: impl FnMut(usize)) {
        visit(Kind::King as usize * self.size.area() + self.rows(Side::A, self.king)[0]);
        for side in Side::BOTH {
            for row in 1..self.size.ranks + 1 {
                let king = u32::from(row == self.king.row()) << self.king.column();
                for column in Bits(game.board().pieces(side).row(row) & !king) {
                    let [by_point, by_king] = self.rows(side, Point::at(row, column));
                    visit(by_point);
                    visit(by_king);
                }
            }
        }
        if self.has_specials {
            game.board().special_men().for_each(|(at, piece)| visit(self.special_row(piece, at)));
        }
    }

    /// The special men's rows follow those of the plain men by their offsets.
    fn special_row(self, piece: Piece, point: Point) -> usize {
        self.rows(Side::A, point)[1] + (piece.index() - 1) * SPAN * SPAN
    }

    /// Visits the rows that the last move, a plain one, added (true) and removed, unless it was the king's and so
    /// changed them all.
    #[inline(always)]
    pub fn for_each_change(self, game: &Tafl, mut visit: impl FnMut(usize, bool)) -> bool {
        let Some(last) = game.last_move().filter(|last| last.to() != self.king) else { return false };
        let mover = !game.turn();
        if last.from() != last.to() {
            for (left, reached) in self.rows(mover, last.from()).into_iter().zip(self.rows(mover, last.to()))
            {
                visit(left, false);
                visit(reached, true);
            }
        }
        if self.has_specials
            && let Some(piece) = game.piece_at(last.to()).filter(|piece| piece.special.is_some())
        {
            visit(self.special_row(piece, last.from()), false);
            visit(self.special_row(piece, last.to()), true);
        }
        for &taken in game.last_captures() {
            for row in self.rows(!mover, taken) {
                visit(row, false);
            }
        }
        true
    }
}
