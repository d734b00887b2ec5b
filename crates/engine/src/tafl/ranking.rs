//! Ranks all of a side's moves at once. A move's rank is a score for the point that it leaves plus a
//! score for the point that it lands on, so 500 moves need only one pass over the board.

use bismar_game::{BySide, Side};
use bismar_tafl::{Bits, DEFENDERS, Kind, MAX_SIZE, Move, NARROW, Point, Tafl};
use fearless_simd::prelude::*;
use fearless_simd::{Simd, i16x32, mask16x32, u16x16, u32x8, u32x16};

use super::cues::{CUES, Cues};
use super::schema::{End, FAR, Schema};
use crate::judge::Term;

const ROWS: usize = MAX_SIZE + 2;
/// Each end's score is kept within this of zero, so that their sum fits above a move's bits.
const END_LIMIT: i16 = 511;
/// Added to the score of each point that may be landed on. It becomes the top bit of an entry.
const LEGAL: i16 = 2048;
/// History is kept with this many more bits than it is used with.
const HISTORY_SHIFT: u32 = 5;
/// An empty point is in reach of four pieces at most, and a vector's store may overshoot.
const CAPACITY: usize = 4 * MAX_SIZE * MAX_SIZE + 64;

type Grid = [[i16; 32]; ROWS];

/// The weights of one end of one side's men's moves, spread out for vector loads.
struct EndWeights {
    squares: Grid,
    /// By the distance in rows from the king, and by the column as it would be if his were 32.
    king_offsets: [[i16; 64]; FAR + 1],
    cues: [[i16; 32]; CUES.len()],
    history: Grid,
}

pub(super) struct Ranker {
    schema: Schema,
    values: Vec<i32>,
    ends: BySide<[EndWeights; 2]>,
    history_limit: i32,
}

/// The scores of the position being ranked, kept only to save clearing them. Landings are twice as wide as
/// a row, so that a load from any point stays inside.
pub(super) struct Scores {
    leaving: Grid,
    landing: [[i16; 64]; ROWS],
    landing_by_column: [[i16; 64]; ROWS],
}

impl Default for Scores {
    fn default() -> Self {
        Scores { leaving: [[0; 32]; ROWS], landing: [[0; 64]; ROWS], landing_by_column: [[0; 64]; ROWS] }
    }
}

/// Moves with their rank above them, so that the best is the largest number.
#[derive(Default)]
pub(super) struct Ranking {
    entries: Vec<u32>,
    count: usize,
    /// The entry handed out last, or zero.
    last: u32,
}

impl EndWeights {
    fn new(schema: Schema, values: &[i32], kind: Kind, end: End) -> EndWeights {
        let mut squares = [[0; 32]; ROWS];
        for point in Point::all(schema.size) {
            squares[point.row()][point.column()] = values[schema.ranked_square(kind, end, point)] as i16;
        }
        let offset =
            |rows, column: usize| values[schema.king_offset(kind, end, rows, column.abs_diff(32))] as i16;
        EndWeights {
            squares,
            king_offsets: std::array::from_fn(|rows| std::array::from_fn(|column| offset(rows, column))),
            cues: std::array::from_fn(|cue| [values[schema.cue(kind, end, cue)] as i16; 32]),
            history: [[0; 32]; ROWS],
        }
    }

    /// A row's scores before the cues.
    #[inline(always)]
    fn base<S: Simd>(&self, simd: S, row: usize, king: Point) -> i16x32<S> {
        let offsets = &self.king_offsets[row.abs_diff(king.row()).min(FAR)][32 - king.column()..][..32];
        i16x32::from_slice(simd, &self.squares[row])
            + i16x32::from_slice(simd, offsets)
            + (i16x32::from_slice(simd, &self.history[row]) >> HISTORY_SHIFT)
    }
}

impl Ranker {
    pub fn new(schema: Schema, values: &[i32], history_limit: i32) -> Ranker {
        let ends = BySide::from_fn(|side| {
            End::BOTH.map(|end| EndWeights::new(schema, values, Kind::man_of(side), end))
        });
        Ranker { schema, values: values.to_vec(), ends, history_limit: history_limit << HISTORY_SHIFT }
    }

    /// Moves history towards its limit by a share that grows with `bonus`, so it never passes it.
    pub fn remember(&mut self, side: Side, quiet: Move, bonus: i32) {
        let bonus = bonus.clamp(-512, 512);
        for (end, point) in self.ends[side].iter_mut().zip([quiet.from(), quiet.to()]) {
            let history = &mut end.history[point.row()][point.column()];
            *history += ((bonus * self.history_limit - bonus.abs() * i32::from(*history)) / 1024) as i16;
        }
    }

    #[inline(always)]
    pub fn rank<S: Simd, const WIDE: bool>(
        &self,
        simd: S,
        game: &Tafl,
        cues: &Cues,
        scores: &mut Scores,
        ranking: &mut Ranking,
    ) {
        let (side, size) = (game.turn(), game.size().min(MAX_SIZE));
        let kind = Kind::man_of(side);
        let Scores { leaving, landing, landing_by_column } = scores;
        for row in 1..size + 1 {
            let [from, to] = self.row_scores(simd, side, row, game.king(), cues);
            let allowed = game.layout().stops(kind).row(row) | game.layout().camps.row(row);
            let free = mask16x32::from_bitmask(simd, (allowed & !game.board().occupied_in_row(row)).into());
            let to = free.select(to + LEGAL, i16x32::splat(simd, 0));
            if WIDE {
                from.store_slice(&mut leaving[row]);
                to.store_slice(&mut landing[row][..32]);
            } else {
                // The compiler then drops the work for the unused half.
                from.split().0.store_slice(&mut leaving[row][..16]);
                to.split().0.store_slice(&mut landing[row][..16]);
            }
        }
        #[allow(clippy::needless_range_loop)]
        for row in 1..size + 1 {
            for column in 1..if WIDE { MAX_SIZE } else { NARROW } + 1 {
                landing_by_column[column][row] = landing[row][column];
            }
        }

        ranking.clear();
        for row in 1..size + 1 {
            for column in Bits(game.board().pieces(side).row(row)) {
                let from = Point::at(row, column);
                if from != game.king() {
                    let targets = game.targets(kind, from);
                    let head = (leaving[row][column] as u32) << Move::BITS | Move::new(from, from).bits();
                    ranking.push_line::<S, WIDE>(simd, head, 1, column, targets.columns, &landing[row]);
                    ranking.push_line::<S, WIDE>(
                        simd,
                        head,
                        32,
                        row,
                        targets.rows,
                        &landing_by_column[column],
                    );
                }
            }
        }
        if side == DEFENDERS {
            self.rank_king(game, cues, ranking);
        }
    }

    /// The scores for leaving and for landing on each point of a row, counted from zero.
    #[inline(always)]
    fn row_scores<S: Simd>(
        &self,
        simd: S,
        side: Side,
        row: usize,
        king: Point,
        cues: &Cues,
    ) -> [i16x32<S>; 2] {
        let [leaving, landing] = &self.ends[side];
        let (mut from, mut to) = (leaving.base(simd, row, king), landing.base(simd, row, king));
        let nothing = i16x32::splat(simd, 0);
        for (cue, points) in cues.iter().enumerate() {
            let present = mask16x32::from_bitmask(simd, points.row(row).into());
            from += present.select(i16x32::from_slice(simd, &leaving.cues[cue]), nothing);
            to += present.select(i16x32::from_slice(simd, &landing.cues[cue]), nothing);
        }
        [from.clamp(-END_LIMIT, END_LIMIT) + END_LIMIT, to.clamp(-END_LIMIT, END_LIMIT) + END_LIMIT]
    }

    /// The king has weights of his own and few moves, so they are scored one by one.
    #[inline(always)]
    fn rank_king(&self, game: &Tafl, cues: &Cues, ranking: &mut Ranking) {
        let king = game.king();
        let targets = game.targets(Kind::King, king);
        if targets.count() == 0 {
            return;
        }
        let score = |end: End, point: Point| {
            let mut sum = 0;
            for_each_term(self.schema, game, cues, Kind::King, end, point, |index, count| {
                sum += self.values[index] * count
            });
            (sum.clamp(-i32::from(END_LIMIT), END_LIMIT.into()) + i32::from(END_LIMIT)) as u32
        };
        let leaving = score(End::From, king) + LEGAL as u32;
        targets.for_each(king, |to| {
            ranking.entries[ranking.count] =
                (leaving + score(End::To, to)) << Move::BITS | Move::new(king, to).bits();
            ranking.count += 1;
        });
    }
}

impl Ranking {
    fn clear(&mut self) {
        self.entries.resize(CAPACITY, 0);
        (self.count, self.last) = (0, 0);
    }

    /// Adds a piece's slides along one line without a branch, by copying the whole stretch from its first
    /// target to its last. The points between them where it may not land lack the [`LEGAL`] bit.
    #[inline(always)]
    fn push_line<S: Simd, const WIDE: bool>(
        &mut self,
        simd: S,
        head: u32,
        stride: u32,
        at: usize,
        targets: u32,
        scores: &[i16; 64],
    ) {
        let lanes = if WIDE { 24 } else { 16 };
        let first = targets.trailing_zeros() % 32;
        let start = head.wrapping_add(first.wrapping_sub(at as u32).wrapping_mul(stride));
        let entries = &mut self.entries[self.count..][..lanes];
        let (near, far) = i16x32::from_slice(simd, &scores[first as usize..][..32]).split();
        let (near, far): (u16x16<S>, u16x16<S>) = (near.bitcast(), far.bitcast());
        let ((low, middle), (high, _)) = (simd.widen_u16x16(near), simd.widen_u16x16(far));
        let mut moves = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]) * stride + start;
        for (entries, scores) in entries.chunks_exact_mut(8).zip([low, middle, high]) {
            (moves + (scores << Move::BITS)).store_slice(entries);
            moves += 8 * stride;
        }
        self.count += (32 - targets.leading_zeros() - first) as usize;
    }

    /// The best move not yet handed out. Few are ever asked for, so the list is scanned and never sorted.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> Option<Move> {
        if self.last == 0 {
            self.entries[self.count..][..16].fill(0);
        }
        // Subtracting wraps the entries below the last one round to the top, in their order.
        let mut best = u32x16::splat(simd, 0);
        for entries in self.entries[..self.count.next_multiple_of(16)].chunks_exact(16) {
            best = best.max(u32x16::from_slice(simd, entries) - self.last);
        }
        let entry = best.reduce_max().wrapping_add(self.last);
        let is_new = self.last == 0 || entry < self.last;
        (is_new && entry >> Move::BITS >= LEGAL as u32).then(|| {
            self.last = entry;
            Move::from_bits(entry)
        })
    }
}

/// Visits the index of each weight of one end of a move, with 1 if it applies and 0 if not.
#[inline(always)]
fn for_each_term(
    schema: Schema,
    game: &Tafl,
    cues: &Cues,
    kind: Kind,
    end: End,
    point: Point,
    mut visit: impl FnMut(usize, i32),
) {
    let king = game.king();
    visit(schema.ranked_square(kind, end, point), 1);
    visit(
        schema.king_offset(
            kind,
            end,
            point.row().abs_diff(king.row()),
            point.column().abs_diff(king.column()),
        ),
        1,
    );
    for (cue, points) in cues.iter().enumerate() {
        visit(schema.cue(kind, end, cue), points.contains(point).into());
    }
}

pub(super) fn explain(schema: Schema, game: &Tafl, cues: &Cues, slide: Move) -> Vec<Term> {
    let kind = game.board().kind_of(game.turn(), slide.from());
    let mut terms = Vec::new();
    for (end, point) in End::BOTH.into_iter().zip([slide.from(), slide.to()]) {
        for_each_term(schema, game, cues, kind, end, point, |index, count| {
            terms.extend((count > 0).then_some(Term { index: index as u16, count: 1 }));
        });
    }
    terms
}
