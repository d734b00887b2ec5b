//! What a man is worth for being what and where he is. A move changes it only for the men whom it touches,
//! so it is carried from position to position.

use bismar_fairy::{Edit, Kind, Piece, Position, Rules, Square, SquareSet, Stock};
use bismar_game::{BySide, Side, mix};

use super::guess::is_racer;
use super::schema::{OfKind, Schema};
use super::tally::{Pair, Score, Tally};

/// By distance in king steps.
const CLOSENESS: [i32; 32] = {
    let (mut closeness, mut distance) = ([0; 32], 1);
    while distance < 32 {
        closeness[distance] = 12 / distance as i32;
        distance += 1;
    }
    closeness
};

/// Grows faster as the goal comes nearer.
pub(super) fn nearness(span: i32, distance: i32) -> i32 {
    let covered = (span - distance).max(0);
    covered * (covered + 4) * 2 / span
}

/// The sums that are carried, from side A's view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Carried {
    pub placed: Pair,
    /// The share that depends on where the royal men stand.
    pub related: Pair,
    /// The worth of each side's men but for its pawns and royal men, and the number of its pawns.
    pub force: BySide<i32>,
    pub pawns: BySide<i32>,
    pub pawn_key: u64,
    /// The rest of the score, as of the last position on this line that was surveyed.
    pub surveyed: Pair,
}

pub(super) struct Placement {
    pieces: usize,
    /// By square and piece.
    squares: Vec<Pair>,
    /// By piece.
    hands: Vec<Pair>,
    forces: Vec<i32>,
    pawns: Vec<bool>,
    /// By piece and the distance to the enemy's royal man, and to his own.
    near: Vec<[[Pair; 32]; 2]>,
}

/// The features of one kind's men on their cells.
pub(super) struct CellFeatures<'a> {
    schema: &'a Schema,
    rules: &'a Rules,
    side: Side,
    kind: Kind,
    goal: Vec<Square>,
    /// The nearest rank of the promotion zone, as the owner counts them.
    zone: Option<usize>,
}

impl<'a> CellFeatures<'a> {
    pub fn new(schema: &'a Schema, rules: &'a Rules, side: Side, kind: Kind) -> CellFeatures<'a> {
        let piece = rules.piece_type(kind);
        let zone: &SquareSet = &piece.promotion_zone[side];
        let goal = rules.goal(side, kind).or(Some(zone).filter(|_| is_racer(rules, kind)));
        let ranks = zone
            .iter()
            .filter(|_| !piece.promotes_to.is_empty())
            .map(|cell| rules.geometry.seen_by(side, cell).rank());
        CellFeatures {
            schema,
            rules,
            side,
            kind,
            goal: goal.into_iter().flat_map(SquareSet::iter).collect(),
            zone: ranks.min(),
        }
    }

    pub fn ranks_to_promotion(&self, place: Square) -> Option<usize> {
        self.zone.map(|zone| zone.abs_diff(self.rules.geometry.seen_by(self.side, place).rank()))
    }

    pub fn count(&self, place: Square, tally: &mut impl Tally) {
        let (geometry, sign) = (&self.rules.geometry, self.side.sign());
        let (cell, span) = (geometry.seen_by(self.side, place), geometry.files.max(geometry.ranks) as i32);
        let mut add =
            |feature: OfKind, count: i32| tally.add(self.schema.of_kind(feature, self.kind), sign * count);
        add(OfKind::Value, 1);
        add(OfKind::Advance, cell.rank() as i32 - geometry.ranks as i32 / 4);
        add(OfKind::Centre, span - off_centre(self.rules, cell));
        if let Some(zone) = self.zone {
            add(OfKind::Promotion, CLOSENESS[zone.saturating_sub(cell.rank()) + 1]);
        }
        if let Some(distance) = self.goal.iter().map(|&goal| goal.distance(geometry.ground(place))).min() {
            add(OfKind::Goal, nearness(span, distance as i32));
        }
        self.schema.of_cell(self.kind, cell).for_each(|feature| tally.add(feature, sign));
    }
}

/// Twice the distance from the centre, by files and ranks.
pub(super) fn off_centre(rules: &Rules, cell: Square) -> i32 {
    ((2 * cell.file() + 1).abs_diff(rules.geometry.files)
        + (2 * cell.rank() + 1).abs_diff(rules.geometry.ranks)) as i32
}

fn count_near_enemy(schema: &Schema, rules: &Rules, man: Piece, distance: usize, tally: &mut impl Tally) {
    let (sign, span) = (man.side().sign(), rules.geometry.files.max(rules.geometry.ranks) as i32);
    tally.add(schema.of_kind(OfKind::Approach, man.kind()), sign * (span * 2 / 3 - distance as i32));
    tally.add(schema.of_kind(OfKind::NearEnemy, man.kind()), sign * CLOSENESS[distance]);
}

fn count_near_own(schema: &Schema, man: Piece, distance: usize, tally: &mut impl Tally) {
    tally.add(schema.of_kind(OfKind::NearOwn, man.kind()), man.side().sign() * CLOSENESS[distance]);
}

#[inline(always)]
pub(super) fn royal(position: &Position, side: Side) -> Option<Square> {
    position.board().chief_royal(side).map(|place| position.rules().geometry.ground(place))
}

/// All that [`Carried`] sums, counted afresh.
pub(super) fn count_all(schema: &Schema, position: &Position, tally: &mut impl Tally) {
    let (rules, board) = (position.rules(), position.board());
    for man in rules.plain_pieces() {
        let side = man.side();
        tally.add(schema.of_kind(OfKind::Hand, man.kind()), side.sign() * held(position, man));
        let Some(features) =
            board.squares_of(man).first().map(|_| CellFeatures::new(schema, rules, side, man.kind()))
        else {
            continue;
        };
        for &place in board.squares_of(man) {
            let distance = |royal: Square| royal.distance(rules.geometry.ground(place)) as usize;
            features.count(place, tally);
            royal(position, !side)
                .into_iter()
                .for_each(|royal| count_near_enemy(schema, rules, man, distance(royal), tally));
            royal(position, side)
                .into_iter()
                .for_each(|royal| count_near_own(schema, man, distance(royal), tally));
        }
    }
}

/// A prisoner counts as one more man in hand for his captor, who can buy a man back with him.
fn held(position: &Position, man: Piece) -> i32 {
    (position.board().stock(Stock::Hand, man)
        + position.board().stock(Stock::Prison, Piece::new(!man.side(), man.kind()))) as i32
}

impl Placement {
    pub fn new(schema: &Schema, rules: &Rules, weights: &[Pair], worths: &[i32]) -> Placement {
        let pieces = 4 * rules.piece_types.len();
        let mut placement = Placement {
            pieces,
            squares: vec![Pair::default(); pieces * 32 * rules.geometry.ranks],
            hands: vec![Pair::default(); pieces],
            forces: vec![0; pieces],
            pawns: vec![false; pieces],
            near: vec![Default::default(); pieces],
        };
        for man in rules.plain_pieces() {
            let (piece, spec) = (man.index(), &rules.piece_type(man.kind()).spec);
            let features = CellFeatures::new(schema, rules, man.side(), man.kind());
            for place in rules.geometry.places.iter() {
                placement.squares[place.index() * pieces + piece] =
                    Score::of(weights, |score| features.count(place, score));
            }
            placement.hands[piece] = weights[schema.of_kind(OfKind::Hand, man.kind())] * man.side().sign();
            placement.forces[piece] = if spec.pawn || spec.royal { 0 } else { worths[man.kind().index()] };
            placement.pawns[piece] = spec.pawn;
            placement.near[piece] = [
                std::array::from_fn(|distance| {
                    Score::of(weights, |score| count_near_enemy(schema, rules, man, distance, score))
                }),
                std::array::from_fn(|distance| {
                    Score::of(weights, |score| count_near_own(schema, man, distance, score))
                }),
            ];
        }
        placement
    }

    #[inline(always)]
    fn on(&self, man: Piece, place: Square) -> Pair {
        self.squares[place.index() * self.pieces + man.index()]
    }

    #[inline(always)]
    pub fn in_hand(&self, man: Piece) -> Pair {
        self.hands[man.index()]
    }

    #[inline(always)]
    fn related(&self, position: &Position, man: Piece, place: Square) -> Pair {
        let ([to_enemy, to_own], cell) = (&self.near[man.index()], position.rules().geometry.ground(place));
        let from = |table: &[Pair; 32], side: Side| {
            royal(position, side).map_or(Pair::default(), |royal| table[royal.distance(cell) as usize % 32])
        };
        from(to_enemy, !man.side()) + from(to_own, man.side())
    }

    /// All that a man's cell adds to side A's score.
    #[inline(always)]
    pub fn worth(&self, position: &Position, man: Piece, place: Square) -> Pair {
        self.on(man, place) + self.related(position, man, place)
    }

    #[inline(always)]
    fn enter(&self, carried: &mut Carried, position: &Position, man: Piece, place: Square, count: i32) {
        carried.placed += self.on(man, place) * count;
        carried.related += self.related(position, man, place) * count;
        carried.force[man.side()] += self.forces[man.index()] * count;
        if self.pawns[man.index()] {
            carried.pawns[man.side()] += count;
            carried.pawn_key ^= mix(man.index() as u64, place.index() as u64);
        }
    }

    #[inline(always)]
    fn store(&self, carried: &mut Carried, man: Piece, count: i32) {
        carried.placed += self.in_hand(man) * count;
        carried.force[man.side()] += self.forces[man.index()] * count;
    }

    pub fn afresh(&self, position: &Position) -> Carried {
        let (mut carried, board) = (Carried::default(), position.board());
        board.occupied().for_each(|place| self.enter(&mut carried, position, board[place], place, 1));
        position.rules().plain_pieces().for_each(|man| self.store(&mut carried, man, held(position, man)));
        carried
    }

    /// The sums after the position's last move.
    #[inline(always)]
    pub fn after(&self, mut carried: Carried, position: &Position) -> Carried {
        let mut has_royal_moved = false;
        for edit in position.last_edits() {
            let mut enter = |man: Piece, place: Square, count: i32| {
                self.enter(&mut carried, position, man, place, count);
                has_royal_moved |= man.is_royal();
            };
            match *edit {
                Edit::Shift { from, to, piece: man } => {
                    enter(man, from, -1);
                    enter(man, to, 1);
                }
                Edit::Put { square, piece: man } => enter(man, square, 1),
                Edit::Lift { square, piece: man, .. } => enter(man, square, -1),
                Edit::Store { stock: Stock::Hand, piece: man, change } => {
                    self.store(&mut carried, man, change.into())
                }
                Edit::Store { stock: Stock::Prison, piece: man, change } => {
                    self.store(&mut carried, Piece::new(!man.side(), man.kind()), change.into())
                }
                Edit::Flag { .. } => {}
            }
        }
        if has_royal_moved {
            let board = position.board();
            carried.related = Pair::default();
            for man in position.rules().plain_pieces() {
                for &place in board.squares_of(man) {
                    carried.related += self.related(position, man, place);
                }
            }
        }
        carried
    }
}
