//! What the network sees of a position, from one side's perspective: each piece by its square and by its offset from
//! that side's royal piece, the pieces in hand, and the evaluation's totals.

use bismar_fairy::{Edit, GRID, Piece, Position, Rules, Square, Stock, Term, Vector};
use bismar_game::{BySide, Side};

use super::features::TOTALS;
use super::indices::Indices;
use super::placement::Sums;
use crate::model::network::{BIAS_INPUT, Dense, Layout};

/// The most rows by square, and by offset. A larger game has coarser ones, since no fit could fill more.
const MAX_SQUARE_ROWS: usize = 4000;
const MAX_OFFSET_ROWS: usize = 2400;
const MAX_RADIUS: usize = 3;
/// The first so many pieces of a kind in hand have a row each, and the rest share the last.
const HELD: usize = 4;
/// Dense inputs are rounded, so a count is multiplied by this.
const COUNT_SCALE: i32 = 16;
/// The dense inputs after the totals, which come in pairs: the perspective's own, and the enemy's.
const PAIRED: [&str; 2] = ["force", "checks_given"];
const SINGLE: [&str; 4] = ["score", "moves_left", "is_first_side", "bias"];
const OWNERS: [&str; 2] = ["own", "enemy"];

/// How finely a feature set's pieces are located.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    kinds: usize,
    /// Blocks of so many squares each way share a row, and there are so many blocks across and in all.
    stride: usize,
    across: usize,
    zones: usize,
    /// Offsets count up to this along each axis.
    radius: usize,
}

impl Grid {
    pub fn new(indices: &Indices) -> Grid {
        let (kinds, zones) =
            (indices.kinds(), |stride| indices.files.div_ceil(stride) * indices.ranks.div_ceil(stride));
        let stride =
            (1..).find(|&stride| 2 * kinds * zones(stride) <= MAX_SQUARE_ROWS).expect("one zone fits");
        let fits = |radius: &usize| 2 * kinds * (2 * radius + 1).pow(2) <= MAX_OFFSET_ROWS;
        let radius = (1..=MAX_RADIUS.min(indices.files.max(indices.ranks) - 1)).rfind(fits).unwrap_or(1);
        Grid { kinds, stride, across: indices.files.div_ceil(stride), zones: zones(stride), radius }
    }

    fn span(self) -> usize {
        2 * self.radius + 1
    }

    /// Each owner's kind has rows by square, then by offset, and then in hand.
    fn rows_a_piece(self) -> usize {
        self.zones + self.span() * self.span() + HELD
    }

    pub fn layout(self) -> Layout {
        let dense = 2 * (TOTALS.len() + PAIRED.len()) + SINGLE.len();
        Layout {
            sparse: 2 * self.kinds * self.rows_a_piece(),
            dense,
            perspectives: &Side::BOTH,
            cost: [10, 5],
        }
    }

    /// In the order of the [`Grid::layout`].
    pub fn row_names(self, ids: &[String]) -> Vec<String> {
        let zone = |at: usize| {
            Square::new(at % self.across * self.stride, at / self.across * self.stride).to_string()
        };
        let offset = |at: usize, [back, on]: [&str; 2]| {
            format!("{}{}", if at < self.radius { back } else { on }, at.abs_diff(self.radius))
        };
        let offsets = (0..self.span() * self.span()).map(|at| {
            format!("{}_{}", offset(at % self.span(), ["w", "e"]), offset(at / self.span(), ["s", "n"]))
        });
        let places: Vec<String> = (0..self.zones)
            .map(zone)
            .chain(offsets)
            .chain((1..=HELD).map(|nth| format!("hand_{nth}")))
            .collect();
        let mut names = Vec::new();
        for (owner, id) in OWNERS.iter().flat_map(|owner| ids.iter().map(move |id| (owner, id))) {
            names.extend(places.iter().map(|place| format!("{owner}_{id}_{place}")));
        }
        for head in ["to_move", "waiting"] {
            for input in TOTALS.iter().chain(&PAIRED) {
                names.extend(OWNERS.map(|owner| format!("{head}_{owner}_{input}")));
            }
            names.extend(SINGLE.iter().chain(&["output"]).map(|input| format!("{head}_{input}")));
        }
        names
    }
}

pub(super) struct Perspectives {
    grid: Grid,
    /// By perspective, whether its board is mirrored, and place.
    spots: Box<BySide<[[Spot; GRID]; 2]>>,
    /// A royal piece from this file on mirrors the board.
    right_wing: u8,
}

/// A square, as a perspective sees it.
#[derive(Clone, Copy, Default)]
struct Spot {
    file: u8,
    rank: u8,
    zone: u16,
}

/// One side's perspective on one position.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    grid: Grid,
    side: Side,
    spots: &'a [Spot; GRID],
    royal: Option<Spot>,
}

/// Whether the squares, and each kind's moves, are the same on both wings.
fn has_equal_wings(rules: &Rules) -> bool {
    let geometry = &rules.geometry;
    let image = |square: Square| Square::new(geometry.files - 1 - square.file(), square.rank());
    let are_images = |one: &Term, other: &Term| {
        one.vector == Vector { x: -other.vector.x, ..other.vector }
            && (one.range, one.captures) == (other.range, other.captures)
    };
    geometry.squares.iter().all(|square| geometry.squares.contains(image(square)))
        && rules.piece_types.iter().all(|piece| {
            piece.terms.iter().all(|(one, _)| piece.terms.iter().any(|(other, _)| are_images(one, other)))
        })
}

impl Perspectives {
    pub fn new(indices: &Indices, rules: &Rules) -> Perspectives {
        let (grid, geometry) = (Grid::new(indices), &rules.geometry);
        let mut spots = Box::new(BySide::both([[Spot::default(); GRID]; 2]));
        for (side, place) in geometry.places.iter().flat_map(|place| Side::BOTH.map(|side| (side, place))) {
            let seen = geometry.seen_by(side, place);
            for (spots, file) in spots[side].iter_mut().zip([seen.file(), geometry.files - 1 - seen.file()]) {
                let zone = seen.rank() / grid.stride * grid.across + file / grid.stride;
                spots[place.index()] = Spot { file: file as u8, rank: seen.rank() as u8, zone: zone as u16 };
            }
        }
        let right_wing = if has_equal_wings(rules) { geometry.files.div_ceil(2) } else { geometry.files };
        Perspectives { grid, spots, right_wing: right_wing as u8 }
    }

    #[inline(always)]
    pub fn view(&self, position: &Position, side: Side) -> View<'_> {
        let royal = position.board().chief_royal(side);
        let is_mirrored =
            royal.is_some_and(|royal| self.spots[side][0][royal.index()].file >= self.right_wing);
        let spots = &self.spots[side][usize::from(is_mirrored)];
        View { grid: self.grid, side, spots, royal: royal.map(|royal| spots[royal.index()]) }
    }
}

impl View<'_> {
    /// A neutral piece is each side's own.
    #[inline(always)]
    fn first_row(self, piece: Piece) -> usize {
        (usize::from(!piece.belongs_to(self.side)) * self.grid.kinds + piece.kind().index())
            * self.grid.rows_a_piece()
    }

    #[inline(always)]
    fn rows(self, piece: Piece, place: Square, mut visit: impl FnMut(usize)) {
        let (first, spot, grid) = (self.first_row(piece), self.spots[place.index()], self.grid);
        visit(first + usize::from(spot.zone));
        if let Some(royal) = self.royal {
            let offset = |own: u8, royal: u8| {
                (usize::from(own) + grid.radius).saturating_sub(royal.into()).min(2 * grid.radius)
            };
            visit(
                first
                    + grid.zones
                    + offset(spot.rank, royal.rank) * grid.span()
                    + offset(spot.file, royal.file),
            );
        }
    }

    /// `nth` counts from 0.
    #[inline(always)]
    fn hand_row(self, piece: Piece, nth: u32) -> usize {
        self.first_row(piece) + self.grid.rows_a_piece() - HELD + (nth as usize).min(HELD - 1)
    }

    #[inline(always)]
    pub fn for_each_row(self, position: &Position, mut visit: impl FnMut(usize)) {
        let board = position.board();
        board
            .occupied()
            .filter(|&place| board[place].is_piece())
            .for_each(|place| self.rows(board[place], place, &mut visit));
        if board.pieces_in_hand(Side::A) + board.pieces_in_hand(Side::B) > 0 {
            for piece in position.rules().plain_pieces() {
                (0..board.stock(Stock::Hand, piece)).for_each(|nth| visit(self.hand_row(piece, nth)));
            }
        }
    }

    /// Visits the rows that the last move added (true) and removed, unless it touched this side's royal piece, or a
    /// hand twice.
    #[inline(always)]
    pub fn for_each_change(self, position: &Position, mut visit: impl FnMut(usize, bool)) -> bool {
        let mut has_stored = false;
        for edit in position.last_edits() {
            let (piece, left, reached) = match *edit {
                Edit::Shift { from, to, piece } => (piece, Some(from), Some(to)),
                Edit::Put { square, piece } if piece.is_piece() => (piece, None, Some(square)),
                Edit::Lift { square, piece, .. } if piece.is_piece() => (piece, Some(square), None),
                Edit::Store { stock: Stock::Hand, piece, change } => {
                    if std::mem::replace(&mut has_stored, true) || change.abs() != 1 {
                        return false;
                    }
                    let held = position.board().stock(Stock::Hand, piece);
                    visit(self.hand_row(piece, held - u32::from(change > 0)), change > 0);
                    continue;
                }
                _ => continue,
            };
            if piece.is_royal() && piece.belongs_to(self.side) {
                return false;
            }
            left.into_iter().for_each(|place| self.rows(piece, place, |row| visit(row, false)));
            reached.into_iter().for_each(|place| self.rows(piece, place, |row| visit(row, true)));
        }
        true
    }
}

/// `linear` is side A's linear score in points.
#[inline(always)]
pub(super) fn dense(position: &Position, sums: &Sums, linear: i32, side: Side) -> Dense {
    let word = |low: i32, high: i32| u32::from(low as u16) | (high as u32) << 16;
    let pair = |of: &dyn Fn(Side) -> i32| word(of(side), of(!side));
    let mut words = Dense::default();
    for (total, word) in words.iter_mut().enumerate().take(TOTALS.len()) {
        *word = pair(&|side| COUNT_SCALE * i32::from(sums.totals[side][total].min(500)));
    }
    let moves_left =
        if position.rules().traits.has_long_turns { position.moves_left_in_turn().min(8) } else { 0 };
    words[TOTALS.len()..][..4].copy_from_slice(&[
        pair(&|side| sums.force[side].min(60_000) / 8),
        pair(&|side| COUNT_SCALE * position.checks_given(side) as i32),
        word((side.sign() * linear).clamp(-1500, 1500), COUNT_SCALE * moves_left as i32),
        word(COUNT_SCALE * i32::from(side == Side::A), BIAS_INPUT.into()),
    ]);
    words
}
