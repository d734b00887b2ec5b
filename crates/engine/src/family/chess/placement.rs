//! What a man is worth for being what and where he is. A move changes it only for the men whom it touches,
//! so it is updated from position to position.

use bismar_fairy::{Cells, Edit, Kind, Man, Position, Rules, Square, Stock};
use bismar_game::{BySide, Side, mix};

use super::guess::{is_racer, nearness};
use super::indices::{Indices, OfKind};
use super::trace::{Tapered, Trace, WeightedSum};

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
    /// The share that depends on where the royal men stand.
    pub related: Tapered,
    /// The worth of each side's men but for its pawns and royal men, and the number of its pawns.
    pub force: BySide<i32>,
    pub pawns: BySide<i32>,
    pub pawn_key: u64,
    /// The rest of the score, as of the last position on this line that had a full evaluation.
    pub activity: Tapered,
}

pub(super) struct Placement {
    pub pieces: usize,
    /// By square and piece.
    squares: Vec<Tapered>,
    /// By piece.
    hands: Vec<Tapered>,
    forces: Vec<i32>,
    pawns: Vec<bool>,
    /// By piece and the distance to the enemy's royal man, and to his own.
    near: Vec<[[Tapered; 32]; 2]>,
}

/// The features of one kind's men on their cells.
pub(super) struct SquareFeatures<'a> {
    indices: &'a Indices,
    rules: &'a Rules,
    side: Side,
    kind: Kind,
    goal: Vec<Square>,
    /// The nearest rank of the promotion zone, as the owner counts them.
    zone: Option<usize>,
}

impl<'a> SquareFeatures<'a> {
    pub fn new(indices: &'a Indices, rules: &'a Rules, side: Side, kind: Kind) -> SquareFeatures<'a> {
        let piece = rules.piece(kind);
        let zone: &Cells = &piece.promotion_zone[side];
        let goal = rules.goal(side, kind).or(Some(zone).filter(|_| is_racer(rules, kind)));
        let ranks = zone
            .iter()
            .filter(|_| !piece.promotes_to.is_empty())
            .map(|cell| rules.geometry.seen_by(side, cell).rank());
        SquareFeatures {
            indices,
            rules,
            side,
            kind,
            goal: goal.into_iter().flat_map(Cells::iter).collect(),
            zone: ranks.min(),
        }
    }

    pub fn ranks_to_promotion(&self, place: Square) -> Option<usize> {
        self.zone.map(|zone| zone.abs_diff(self.rules.geometry.seen_by(self.side, place).rank()))
    }

    pub fn count(&self, place: Square, trace: &mut impl Trace) {
        let (geometry, sign) = (&self.rules.geometry, self.side.sign());
        let (cell, span) = (geometry.seen_by(self.side, place), geometry.files.max(geometry.ranks) as i32);
        let mut add =
            |feature: OfKind, count: i32| trace.add(self.indices.of_kind(feature, self.kind), sign * count);
        add(OfKind::Value, 1);
        add(OfKind::Advance, cell.rank() as i32 - geometry.ranks as i32 / 4);
        add(OfKind::Centre, span - off_centre(self.rules, cell));
        if let Some(zone) = self.zone {
            add(OfKind::Promotion, CLOSENESS[zone.saturating_sub(cell.rank()) + 1]);
        }
        if let Some(distance) = self.goal.iter().map(|&goal| goal.distance(geometry.ground(place))).min() {
            add(OfKind::Goal, nearness(span, distance as i32));
        }
        self.indices.of_square(self.kind, cell).for_each(|feature| trace.add(feature, sign));
    }
}

/// Twice the distance from the centre, by files and ranks.
pub(super) fn off_centre(rules: &Rules, cell: Square) -> i32 {
    ((2 * cell.file() + 1).abs_diff(rules.geometry.files)
        + (2 * cell.rank() + 1).abs_diff(rules.geometry.ranks)) as i32
}

fn count_near_enemy(indices: &Indices, rules: &Rules, man: Man, distance: usize, trace: &mut impl Trace) {
    let (sign, span) = (man.side().sign(), rules.geometry.files.max(rules.geometry.ranks) as i32);
    trace.add(indices.of_kind(OfKind::Approach, man.kind()), sign * (span * 2 / 3 - distance as i32));
    trace.add(indices.of_kind(OfKind::NearEnemy, man.kind()), sign * CLOSENESS[distance]);
}

fn count_near_own(indices: &Indices, man: Man, distance: usize, trace: &mut impl Trace) {
    trace.add(indices.of_kind(OfKind::NearOwn, man.kind()), man.side().sign() * CLOSENESS[distance]);
}

#[inline(always)]
pub(super) fn royal(position: &Position, side: Side) -> Option<Square> {
    position.board().chief_royal(side).map(|place| position.rules().geometry.ground(place))
}

/// All that [`Sums`] sums, counted afresh.
pub(super) fn count_all(indices: &Indices, position: &Position, trace: &mut impl Trace) {
    let (rules, board) = (position.rules(), position.board());
    for man in rules.plain_men() {
        let side = man.side();
        trace.add(indices.of_kind(OfKind::Hand, man.kind()), side.sign() * held(position, man));
        let Some(features) =
            board.squares_of(man).first().map(|_| SquareFeatures::new(indices, rules, side, man.kind()))
        else {
            continue;
        };
        for &place in board.squares_of(man) {
            let distance = |royal: Square| royal.distance(rules.geometry.ground(place)) as usize;
            features.count(place, trace);
            royal(position, !side)
                .into_iter()
                .for_each(|royal| count_near_enemy(indices, rules, man, distance(royal), trace));
            royal(position, side)
                .into_iter()
                .for_each(|royal| count_near_own(indices, man, distance(royal), trace));
        }
    }
}

/// A prisoner counts as one more man in hand for his captor, who can buy a man back with him.
fn held(position: &Position, man: Man) -> i32 {
    (position.board().stock(Stock::Hand, man)
        + position.board().stock(Stock::Prison, Man::new(!man.side(), man.kind()))) as i32
}

impl Placement {
    pub fn new(indices: &Indices, rules: &Rules, weights: &[Tapered], worths: &[i32]) -> Placement {
        let pieces = 4 * rules.pieces.len();
        let mut placement = Placement {
            pieces,
            squares: vec![Tapered::default(); pieces * 32 * rules.geometry.ranks],
            hands: vec![Tapered::default(); pieces],
            forces: vec![0; pieces],
            pawns: vec![false; pieces],
            near: vec![Default::default(); pieces],
        };
        for man in rules.plain_men() {
            let (piece, spec) = (man.piece(), &rules.piece(man.kind()).spec);
            let features = SquareFeatures::new(indices, rules, man.side(), man.kind());
            for place in rules.geometry.places.iter() {
                placement.squares[place.index() * pieces + piece] =
                    WeightedSum::of(weights, |score| features.count(place, score));
            }
            placement.hands[piece] = weights[indices.of_kind(OfKind::Hand, man.kind())] * man.side().sign();
            placement.forces[piece] = if spec.pawn || spec.royal { 0 } else { worths[man.kind().index()] };
            placement.pawns[piece] = spec.pawn;
            placement.near[piece] = [
                std::array::from_fn(|distance| {
                    WeightedSum::of(weights, |score| count_near_enemy(indices, rules, man, distance, score))
                }),
                std::array::from_fn(|distance| {
                    WeightedSum::of(weights, |score| count_near_own(indices, man, distance, score))
                }),
            ];
        }
        placement
    }

    #[inline(always)]
    fn on(&self, man: Man, place: Square) -> Tapered {
        self.squares[place.index() * self.pieces + man.piece()]
    }

    #[inline(always)]
    pub fn in_hand(&self, man: Man) -> Tapered {
        self.hands[man.piece()]
    }

    #[inline(always)]
    fn related(&self, position: &Position, man: Man, place: Square) -> Tapered {
        let ([to_enemy, to_own], cell) = (&self.near[man.piece()], position.rules().geometry.ground(place));
        let from = |table: &[Tapered; 32], side: Side| {
            royal(position, side)
                .map_or(Tapered::default(), |royal| table[royal.distance(cell) as usize % 32])
        };
        from(to_enemy, !man.side()) + from(to_own, man.side())
    }

    /// All that a man's cell adds to side A's score.
    #[inline(always)]
    pub fn worth(&self, position: &Position, man: Man, place: Square) -> Tapered {
        self.on(man, place) + self.related(position, man, place)
    }

    #[inline(always)]
    fn enter(&self, sums: &mut Sums, position: &Position, man: Man, place: Square, count: i32) {
        sums.placed += self.on(man, place) * count;
        sums.related += self.related(position, man, place) * count;
        sums.force[man.side()] += self.forces[man.piece()] * count;
        if self.pawns[man.piece()] {
            sums.pawns[man.side()] += count;
            sums.pawn_key ^= mix(man.piece() as u64, place.index() as u64);
        }
    }

    #[inline(always)]
    fn store(&self, sums: &mut Sums, man: Man, count: i32) {
        sums.placed += self.in_hand(man) * count;
        sums.force[man.side()] += self.forces[man.piece()] * count;
    }

    pub fn afresh(&self, position: &Position) -> Sums {
        let (mut sums, board) = (Sums::default(), position.board());
        board.occupied().for_each(|place| self.enter(&mut sums, position, board[place], place, 1));
        position.rules().plain_men().for_each(|man| self.store(&mut sums, man, held(position, man)));
        sums
    }

    /// The sums after the position's last move.
    #[inline(always)]
    pub fn after(&self, mut sums: Sums, position: &Position) -> Sums {
        let mut has_royal_moved = false;
        for edit in position.last_edits() {
            let mut enter = |man: Man, place: Square, count: i32| {
                self.enter(&mut sums, position, man, place, count);
                has_royal_moved |= man.is_royal();
            };
            match *edit {
                Edit::Shift { from, to, man } => {
                    enter(man, from, -1);
                    enter(man, to, 1);
                }
                Edit::Put { square, man } => enter(man, square, 1),
                Edit::Lift { square, man, .. } => enter(man, square, -1),
                Edit::Store { stock: Stock::Hand, man, change } => self.store(&mut sums, man, change.into()),
                Edit::Store { stock: Stock::Prison, man, change } => {
                    self.store(&mut sums, Man::new(!man.side(), man.kind()), change.into())
                }
                Edit::Flag { .. } => {}
            }
        }
        if has_royal_moved {
            let board = position.board();
            sums.related = Tapered::default();
            for man in position.rules().plain_men() {
                for &place in board.squares_of(man) {
                    sums.related += self.related(position, man, place);
                }
            }
        }
        sums
    }
}
