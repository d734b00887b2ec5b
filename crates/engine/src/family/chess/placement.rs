//! What a piece is worth for being what and where it is. A move changes it only for the pieces that it touches,
//! so it is updated from position to position.

use bismar_fairy::{Bitboard, Edit, GRID, Kind, Piece, Position, Rules, Square, SquareSet, Stock};
use bismar_game::{BySide, Side, mix};

use super::features::{OfKind, Totals};
use super::guess::{is_racer, nearness};
use super::indices::Indices;
use super::trace::{Tapered, Trace, WeightedSum};

/// With no pawn and less force than this, a side can only wait to be mated.
const HELPLESS: i32 = 350;
/// By distance in king steps.
const CLOSENESS: [i32; 32] = {
    let (mut closeness, mut distance) = ([0; 32], 1);
    while distance < 32 {
        closeness[distance] = 12 / distance as i32;
        distance += 1;
    }
    closeness
};

/// The sums that are updated move by move, from side A's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Sums {
    pub placed: Tapered,
    /// The share that depends on where the royal pieces stand.
    pub related: Tapered,
    /// The worth of each side's pieces but for its pawns and royal pieces, and the number of its pawns.
    pub force: BySide<i32>,
    pub pawns: BySide<i32>,
    /// Of where all the pawns stand, and each side's other pieces.
    pub pawn_key: u64,
    pub piece_keys: BySide<u64>,
    /// On a board that has bitboards.
    pub occupied: Bitboard,
    /// The rest of the score, as of the last position on this line that had a full evaluation.
    pub activity: Tapered,
    /// What that evaluation counted.
    pub totals: Totals,
}

impl Sums {
    #[inline(always)]
    pub fn is_helpless(&self, side: Side) -> bool {
        self.pawns[side] == 0 && self.force[side] < HELPLESS.min(self.force[!side])
    }
}

pub(super) struct Placement {
    pub pieces: usize,
    /// By kind.
    features: BySide<Vec<SquareFeatures>>,
    /// By square and piece.
    squares: Vec<Tapered>,
    /// By piece.
    hands: Vec<Tapered>,
    forces: Vec<i32>,
    pawns: Vec<bool>,
    /// By piece and the distance to the enemy's royal piece, and to its own.
    near: Vec<[[Tapered; 32]; 2]>,
}

/// The features of one kind's pieces on their squares.
pub(super) struct SquareFeatures {
    side: Side,
    kind: Kind,
    goal: Vec<Square>,
    /// The nearest rank of the promotion zone, as the owner counts them.
    zone: Option<usize>,
}

impl SquareFeatures {
    pub fn new(rules: &Rules, side: Side, kind: Kind) -> SquareFeatures {
        let piece_type = rules.piece_type(kind);
        let zone: &SquareSet = &piece_type.promotion_zone[side];
        let goal = rules.goal(side, kind).or(Some(zone).filter(|_| is_racer(rules, kind)));
        let ranks = zone
            .iter()
            .filter(|_| !piece_type.promotes_to.is_empty())
            .map(|square| rules.geometry.seen_by(side, square).rank());
        SquareFeatures {
            side,
            kind,
            goal: goal.into_iter().flat_map(SquareSet::iter).collect(),
            zone: ranks.min(),
        }
    }

    pub fn ranks_to_promotion(&self, rules: &Rules, place: Square) -> Option<usize> {
        self.zone.map(|zone| zone.abs_diff(rules.geometry.seen_by(self.side, place).rank()))
    }

    pub fn count(&self, indices: &Indices, rules: &Rules, place: Square, trace: &mut impl Trace) {
        let (geometry, sign) = (&rules.geometry, self.side.sign());
        let (seen, span) = (geometry.seen_by(self.side, place), geometry.files.max(geometry.ranks) as i32);
        let mut add =
            |feature: OfKind, count: i32| trace.add(indices.of_kind(feature, self.kind), sign * count);
        add(OfKind::Value, 1);
        add(OfKind::Advance, seen.rank() as i32 - geometry.ranks as i32 / 4);
        add(OfKind::Centre, span - off_centre(rules, seen));
        if let Some(zone) = self.zone {
            add(OfKind::Promotion, CLOSENESS[zone.saturating_sub(seen.rank()) + 1]);
        }
        if let Some(distance) = self.goal.iter().map(|&goal| goal.distance(geometry.ground(place))).min() {
            add(OfKind::Goal, nearness(span, distance as i32));
        }
        indices.of_square(self.kind, seen).for_each(|feature| trace.add(feature, sign));
    }
}

/// Twice the distance from the centre, by files and ranks.
pub(super) fn off_centre(rules: &Rules, square: Square) -> i32 {
    ((2 * square.file() + 1).abs_diff(rules.geometry.files)
        + (2 * square.rank() + 1).abs_diff(rules.geometry.ranks)) as i32
}

fn count_near_enemy(indices: &Indices, rules: &Rules, piece: Piece, distance: usize, trace: &mut impl Trace) {
    let (sign, span) = (piece.side().sign(), rules.geometry.files.max(rules.geometry.ranks) as i32);
    trace.add(indices.of_kind(OfKind::Approach, piece.kind()), sign * (span * 2 / 3 - distance as i32));
    trace.add(indices.of_kind(OfKind::NearEnemy, piece.kind()), sign * CLOSENESS[distance]);
}

fn count_near_own(indices: &Indices, piece: Piece, distance: usize, trace: &mut impl Trace) {
    trace.add(indices.of_kind(OfKind::NearOwn, piece.kind()), piece.side().sign() * CLOSENESS[distance]);
}

#[inline(always)]
pub(super) fn royal(position: &Position, side: Side) -> Option<Square> {
    position.board().chief_royal(side).map(|place| position.rules().geometry.ground(place))
}

/// A prisoner counts as one more piece in hand for its captor, who can buy a piece back with it.
fn held(position: &Position, piece: Piece) -> i32 {
    (position.board().stock(Stock::Hand, piece)
        + position.board().stock(Stock::Prison, Piece::new(!piece.side(), piece.kind()))) as i32
}

impl Placement {
    pub fn new(indices: &Indices, rules: &Rules, weights: &[Tapered], worths: &[i32]) -> Placement {
        let pieces = 4 * rules.piece_types.len();
        let mut placement = Placement {
            pieces,
            features: BySide::from_fn(|side| {
                rules.kinds().map(|kind| SquareFeatures::new(rules, side, kind)).collect()
            }),
            squares: vec![Tapered::default(); pieces * 32 * rules.geometry.ranks],
            hands: vec![Tapered::default(); pieces],
            forces: vec![0; pieces],
            pawns: vec![false; pieces],
            near: vec![Default::default(); pieces],
        };
        for piece in rules.plain_pieces() {
            let (index, spec) = (piece.index(), &rules.piece_type(piece.kind()).spec);
            for place in rules.geometry.places.iter() {
                placement.squares[place.index() * pieces + index] = WeightedSum::of(weights, |score| {
                    placement.features(piece).count(indices, rules, place, score)
                });
            }
            placement.hands[index] =
                weights[indices.of_kind(OfKind::Hand, piece.kind())] * piece.side().sign();
            placement.forces[index] = if spec.pawn || spec.royal { 0 } else { worths[piece.kind().index()] };
            placement.pawns[index] = spec.pawn;
            placement.near[index] = [
                std::array::from_fn(|distance| {
                    WeightedSum::of(weights, |score| count_near_enemy(indices, rules, piece, distance, score))
                }),
                std::array::from_fn(|distance| {
                    WeightedSum::of(weights, |score| count_near_own(indices, piece, distance, score))
                }),
            ];
        }
        placement
    }

    /// All that [`Sums::placed`] and [`Sums::related`] hold, counted afresh.
    pub fn count_all(&self, indices: &Indices, position: &Position, trace: &mut impl Trace) {
        let rules = position.rules();
        for piece in rules.plain_pieces() {
            let side = piece.side();
            trace.add(indices.of_kind(OfKind::Hand, piece.kind()), side.sign() * held(position, piece));
            for &place in position.board().squares_of(piece) {
                let distance = |royal: Square| royal.distance(rules.geometry.ground(place)) as usize;
                self.features(piece).count(indices, rules, place, trace);
                if let Some(royal) = royal(position, !side) {
                    count_near_enemy(indices, rules, piece, distance(royal), trace);
                }
                if let Some(royal) = royal(position, side) {
                    count_near_own(indices, piece, distance(royal), trace);
                }
            }
        }
    }

    pub fn features(&self, piece: Piece) -> &SquareFeatures {
        &self.features[piece.side()][piece.kind().index()]
    }

    #[inline(always)]
    fn on(&self, piece: Piece, place: Square) -> Tapered {
        self.squares[place.index() * self.pieces + piece.index()]
    }

    #[inline(always)]
    pub fn in_hand(&self, piece: Piece) -> Tapered {
        self.hands[piece.index()]
    }

    #[inline(always)]
    fn related(&self, position: &Position, piece: Piece, place: Square) -> Tapered {
        let ([to_enemy, to_own], ground) =
            (&self.near[piece.index()], position.rules().geometry.ground(place));
        let from = |table: &[Tapered; 32], side: Side| {
            royal(position, side)
                .map_or(Tapered::default(), |royal| table[royal.distance(ground) as usize % 32])
        };
        from(to_enemy, !piece.side()) + from(to_own, piece.side())
    }

    /// All that a piece's square adds to side A's score.
    #[inline(always)]
    pub fn worth(&self, position: &Position, piece: Piece, place: Square) -> Tapered {
        self.on(piece, place) + self.related(position, piece, place)
    }

    #[inline(always)]
    fn enter(&self, sums: &mut Sums, position: &Position, piece: Piece, place: Square, count: i32) {
        sums.placed += self.on(piece, place) * count;
        sums.related += self.related(position, piece, place) * count;
        sums.force[piece.side()] += self.forces[piece.index()] * count;
        if let Some(boards) = position.rules().bitboards() {
            sums.occupied = sums.occupied & !boards.bit(place) | boards.occupied_bit(position, place);
        }
        let key = mix(0, (piece.index() * GRID + place.index()) as u64);
        if self.pawns[piece.index()] {
            sums.pawns[piece.side()] += count;
            sums.pawn_key ^= key;
        } else {
            sums.piece_keys[piece.side()] ^= key;
        }
    }

    #[inline(always)]
    fn store(&self, sums: &mut Sums, piece: Piece, count: i32) {
        sums.placed += self.in_hand(piece) * count;
        sums.force[piece.side()] += self.forces[piece.index()] * count;
    }

    pub fn afresh(&self, position: &Position) -> Sums {
        let (mut sums, board) = (Sums::default(), position.board());
        board.occupied().for_each(|place| self.enter(&mut sums, position, board[place], place, 1));
        position.rules().plain_pieces().for_each(|piece| self.store(&mut sums, piece, held(position, piece)));
        sums
    }

    /// The sums after the position's last move.
    #[inline(always)]
    pub fn after(&self, mut sums: Sums, position: &Position) -> Sums {
        let mut has_royal_moved = false;
        for edit in position.last_edits() {
            let mut enter = |piece: Piece, place: Square, count: i32| {
                self.enter(&mut sums, position, piece, place, count);
                has_royal_moved |= piece.is_royal();
            };
            match *edit {
                Edit::Shift { from, to, piece } => {
                    enter(piece, from, -1);
                    enter(piece, to, 1);
                }
                Edit::Put { square, piece } => enter(piece, square, 1),
                Edit::Lift { square, piece, .. } => enter(piece, square, -1),
                Edit::Store { stock: Stock::Hand, piece, change } => {
                    self.store(&mut sums, piece, change.into())
                }
                Edit::Store { stock: Stock::Prison, piece, change } => {
                    self.store(&mut sums, Piece::new(!piece.side(), piece.kind()), change.into())
                }
                Edit::Flag { .. } => {}
            }
        }
        if has_royal_moved {
            let board = position.board();
            sums.related = Tapered::default();
            for piece in position.rules().plain_pieces() {
                for &place in board.squares_of(piece) {
                    sums.related += self.related(position, piece, place);
                }
            }
        }
        sums
    }
}
