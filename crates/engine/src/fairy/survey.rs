//! What has to be looked at afresh in each position: the royal men's safety and, in a small game, every man's routes.

use bismar_fairy::{
    Board, DIRECTIONS, GRID, Kind, OFFSETS, PIECES, Position, Rules, Square, Vector, Visitor, Wanted,
};
use bismar_game::Side;

use super::pawns::Pawns;
use super::placement::{Carried, off_centre, royal};
use super::schema::{OfKind, OfSide, Schema};
use super::tally::Tally;

/// With no pawn and less force than this, a side can only wait to be mated.
const HELPLESS: i32 = 350;
/// A man threatens another only if that is worth this many hundredths of him.
const WORTH_TAKING: i32 = 130;

/// By the offset to a royal man and the direction of a slide: the steps after which it enters the cells around him.
static ENTRIES: [[u8; 8]; OFFSETS] = {
    let (mut entries, mut index) = ([[u8::MAX; 8]; OFFSETS], 0);
    while index < 8 * 9 * 24 {
        let (direction, ring, steps) = (index % 8, (index / 8 % 9) as i32, 24 - (index / 72) as i32);
        let Vector { x, y } = DIRECTIONS[direction];
        entries[Vector { x: x * steps + ring % 3 - 1, y: y * steps + ring / 3 - 1 }.offset()][direction] =
            steps as u8;
        index += 1;
    }
    entries
};

/// Each window of one grid's length marks the cells around one square.
static RINGS: [u8; 2 * GRID] = {
    let (mut rings, mut cell) = ([0; 2 * GRID], 0);
    while cell < 9 {
        rings[GRID + 32 * (cell / 3) + cell % 3 - 33] = 1;
        cell += 1;
    }
    rings
};

pub(super) struct Surveyor {
    /// By piece, what taking it gains. A royal man is never taken.
    prizes: Box<[i32; PIECES]>,
    /// The kinds whose routes are counted, each with a usual count and the least prize worth his life.
    kinds: Vec<(Kind, i32, i32)>,
}

/// One man's routes.
struct Probe<'a> {
    board: &'a Board,
    prizes: &'a [i32; PIECES],
    target: Square,
    /// By square, whether it is the target or next to it.
    ring: &'a [u8; GRID],
    cells: u32,
    pressure: u32,
    prize: i32,
}

impl Visitor for Probe<'_> {
    #[inline(always)]
    fn square(&mut self, to: Square, is_open: bool) {
        let open = u32::from(is_open).wrapping_neg();
        self.cells += open & 1;
        self.pressure += open & u32::from(self.ring[to.index()]);
        self.prize = self.prize.max(self.prizes[self.board[to].index()] & open as i32);
    }

    #[inline(always)]
    fn run(&mut self, from: Square, direction: usize, length: u32) {
        self.cells += length;
        self.pressure += u32::from(length >= ENTRIES[from.offset_to(self.target)][direction % 8].into());
    }
}

impl Surveyor {
    pub fn new(schema: &Schema, rules: &Rules, worths: &[i32], mobility: &[f64]) -> Surveyor {
        let mut prizes = Box::new([0; PIECES]);
        for man in rules.plain_pieces().filter(|man| !rules.piece_type(man.kind()).spec.royal) {
            prizes[man.index()] = worths[man.kind().index()];
        }
        let is_counted = |&kind: &Kind| {
            let spec = &rules.piece_type(kind).spec;
            schema.is_surveyed() && !spec.pawn && !spec.royal && !spec.neutral
        };
        let entry = |kind: Kind| {
            (kind, (0.8 * mobility[kind.index()]).min(30.0) as i32, worths[kind.index()] * WORTH_TAKING / 100)
        };
        Surveyor { prizes, kinds: rules.kinds().filter(is_counted).map(entry).collect() }
    }

    #[inline(always)]
    pub fn count(
        &self,
        schema: &Schema,
        position: &Position,
        carried: &Carried,
        pawns: &Pawns,
        tally: &mut impl Tally,
    ) {
        let (board, mover) = (position.board(), position.mover());
        for side in Side::BOTH {
            let (besiegers, has_prey) = self.count_routes(schema, position, side, pawns, tally);
            let mut add =
                |feature: OfSide, count: i32| tally.add(Schema::of_side(feature), side.sign() * count);
            let in_hand = |side: Side| board.pieces_in_hand(side).min(6) as i32;
            add(OfSide::Siege, besiegers * besiegers);
            add(OfSide::SiegeWithDrops, besiegers * in_hand(side));
            add(OfSide::Opportunity, i32::from(has_prey && side == mover));
            add(OfSide::Royals, board.royals(side).len().min(3) as i32);
            add(OfSide::ChecksGiven, position.checks_given(side).min(5).pow(2) as i32);
            let Some(king) = board.chief_royal(side) else { continue };
            let (mut exposure, mut guards) = (0, 0);
            for direction in 0..8 {
                exposure += board.gap(king, direction).min(4) as i32;
                guards += i32::from(board[king.along(direction, 1)].belongs_to(side));
            }
            add(OfSide::Exposure, exposure);
            add(OfSide::ExposureToDrops, exposure * in_hand(!side));
            add(OfSide::Guards, guards);
            add(OfSide::Shield, (pawns.files[side] << 1 >> king.file() & 7).count_ones() as i32);
            if carried.pawns[side] == 0
                && carried.force[side] < HELPLESS
                && carried.force[!side] > carried.force[side]
            {
                let king = position.rules().geometry.ground(king);
                let steps = |other: Square| {
                    (king.file().abs_diff(other.file()) + king.rank().abs_diff(other.rank())) as i32
                };
                add(OfSide::Cornered, -off_centre(position.rules(), king));
                add(OfSide::Cornering, -royal(position, !side).map_or(0, |other| steps(other) - 8));
            }
        }
    }

    /// Returns how many men bear on the enemy's royal man, and whether one can take a better man.
    #[inline(always)]
    fn count_routes(
        &self,
        schema: &Schema,
        position: &Position,
        side: Side,
        pawns: &Pawns,
        tally: &mut impl Tally,
    ) -> (i32, bool) {
        let (rules, board, sign) = (position.rules(), position.board(), side.sign());
        // Without a royal man, a square that no route comes near.
        let target = board.chief_royal(!side).unwrap_or(Square::new(28, 28));
        let ring = RINGS[GRID - target.index()..].first_chunk().expect("the table has two grids");
        let (mut besiegers, mut has_prey) = (0, false);
        for &(kind, usual, least_prize) in &self.kinds {
            let profile = rules.profile(side, kind);
            let men = board.squares_of(profile.piece);
            if men.is_empty() {
                continue;
            }
            let (mut cells, mut pressure, mut threats, mut harried, mut on_open_files) = (0, 0, 0, 0, 0);
            for &from in men {
                let mut probe =
                    Probe { board, prizes: &self.prizes, target, ring, cells: 0, pressure: 0, prize: 0 };
                position.routes(from, profile, Wanted::All, &mut probe);
                cells += probe.cells as i32 - usual;
                pressure += probe.pressure as i32;
                besiegers += i32::from(probe.pressure > 0);
                threats += i32::from(probe.prize > least_prize);
                harried += i32::from(pawns.attacks[!side].contains(from));
                on_open_files += (!pawns.files[side] >> from.file() & 1) as i32;
            }
            has_prey |= threats > 0;
            let mut add =
                |feature: OfKind, count: i32| tally.add(schema.of_kind(feature, kind), sign * count);
            add(OfKind::Mobility, cells);
            add(OfKind::Pressure, pressure);
            add(OfKind::Threat, threats);
            add(OfKind::PawnThreat, harried);
            add(OfKind::Pair, i32::from(men.len() > 1));
            add(OfKind::OpenFile, if pawns.files[side] == 0 { 0 } else { on_open_files });
        }
        (besiegers.min(5), has_prey)
    }
}

/// Whose turn it is, which every move changes.
#[inline(always)]
pub(super) fn count_turn(position: &Position, tally: &mut impl Tally) {
    let sign = position.chooser().sign();
    tally.add(Schema::of_side(OfSide::Tempo), sign);
    if position.rules().traits.has_long_turns {
        tally.add(
            Schema::of_side(OfSide::MovesLeft),
            sign * (position.moves_left_in_turn().min(8) as i32 - 1),
        );
    }
}
