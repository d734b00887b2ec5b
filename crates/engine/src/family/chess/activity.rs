//! What has to be looked at afresh in each position: the royal pieces' safety and, in a small game, every piece's routes.

use bismar_fairy::{
    Board, DIRECTIONS, GRID, Kind, OFFSETS, PIECES, Position, Rules, Square, Vector, Visitor, Wanted,
};
use bismar_game::Side;

use super::indices::{Indices, OfKind, OfSide};
use super::pawns::Pawns;
use super::placement::{Sums, off_centre, royal};
use super::trace::Trace;

/// A piece threatens another only if that is worth this many hundredths of it.
const WORTH_TAKING: i32 = 130;

/// By the offset to a royal piece and the direction of a slide: the steps after which it enters the squares around it.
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

/// Each window of one grid's length marks the squares around one square.
static RINGS: [u8; 2 * GRID] = {
    let (mut rings, mut square) = ([0; 2 * GRID], 0);
    while square < 9 {
        rings[GRID + 32 * (square / 3) + square % 3 - 33] = 1;
        square += 1;
    }
    rings
};

pub(super) struct Activity {
    /// By piece, what taking it gains. A royal piece is never taken.
    prizes: Box<[i32; PIECES]>,
    /// The kinds whose routes are counted, each with a usual count and the least prize worth its life.
    kinds: Vec<(Kind, i32, i32)>,
}

/// One piece's routes.
struct Probe<'a> {
    board: &'a Board,
    prizes: &'a [i32; PIECES],
    target: Square,
    /// By square, whether it is the target or next to it.
    ring: &'a [u8; GRID],
    squares: u32,
    pressure: u32,
    prize: i32,
}

impl Visitor for Probe<'_> {
    #[inline(always)]
    fn square(&mut self, to: Square, is_open: bool) {
        let open = u32::from(is_open).wrapping_neg();
        self.squares += open & 1;
        self.pressure += open & u32::from(self.ring[to.index()]);
        self.prize = self.prize.max(self.prizes[self.board[to].index()] & open as i32);
    }

    #[inline(always)]
    fn run(&mut self, from: Square, direction: usize, length: u32) {
        self.squares += length;
        self.pressure += u32::from(length >= ENTRIES[from.offset_to(self.target)][direction % 8].into());
    }
}

impl Activity {
    pub fn new(indices: &Indices, rules: &Rules, worths: &[i32], mobility: &[f64]) -> Activity {
        let mut prizes = Box::new([0; PIECES]);
        for piece in rules.plain_pieces().filter(|piece| !rules.piece_type(piece.kind()).spec.royal) {
            prizes[piece.index()] = worths[piece.kind().index()];
        }
        let is_counted = |&kind: &Kind| {
            let spec = &rules.piece_type(kind).spec;
            indices.is_small() && !spec.pawn && !spec.royal && !spec.neutral
        };
        let entry = |kind: Kind| {
            (kind, (0.8 * mobility[kind.index()]).min(30.0) as i32, worths[kind.index()] * WORTH_TAKING / 100)
        };
        Activity { prizes, kinds: rules.kinds().filter(is_counted).map(entry).collect() }
    }

    #[inline(always)]
    pub fn count(
        &self,
        indices: &Indices,
        position: &Position,
        sums: &Sums,
        pawns: &Pawns,
        trace: &mut impl Trace,
    ) {
        let (board, mover) = (position.board(), position.mover());
        for side in Side::BOTH {
            let (besiegers, has_prey) = self.count_routes(indices, position, side, pawns, trace);
            let mut add =
                |feature: OfSide, count: i32| trace.add(Indices::of_side(feature), side.sign() * count);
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
            if sums.is_helpless(side) {
                let king = position.rules().geometry.ground(king);
                let steps = |other: Square| {
                    (king.file().abs_diff(other.file()) + king.rank().abs_diff(other.rank())) as i32
                };
                add(OfSide::Cornered, -off_centre(position.rules(), king));
                add(OfSide::Cornering, -royal(position, !side).map_or(0, |other| steps(other) - 8));
            }
        }
    }

    /// Returns how many pieces bear on the enemy's royal piece, and whether one can take a better piece.
    #[inline(always)]
    fn count_routes(
        &self,
        indices: &Indices,
        position: &Position,
        side: Side,
        pawns: &Pawns,
        trace: &mut impl Trace,
    ) -> (i32, bool) {
        let (rules, board, sign) = (position.rules(), position.board(), side.sign());
        // Without a royal piece, a square that no route comes near.
        let target = board.chief_royal(!side).unwrap_or(Square::new(28, 28));
        let ring = RINGS[GRID - target.index()..].first_chunk().expect("the table has two grids");
        let (mut besiegers, mut has_prey) = (0, false);
        for &(kind, usual, least_prize) in &self.kinds {
            let profile = rules.profile(side, kind);
            let pieces = board.squares_of(profile.piece);
            if pieces.is_empty() {
                continue;
            }
            let (mut squares, mut pressure, mut threats, mut harried, mut on_open_files) = (0, 0, 0, 0, 0);
            for &from in pieces {
                let mut probe =
                    Probe { board, prizes: &self.prizes, target, ring, squares: 0, pressure: 0, prize: 0 };
                position.routes(from, profile, Wanted::All, &mut probe);
                squares += probe.squares as i32 - usual;
                pressure += probe.pressure as i32;
                besiegers += i32::from(probe.pressure > 0);
                threats += i32::from(probe.prize > least_prize);
                harried += i32::from(pawns.attacks[!side].contains(from));
                on_open_files += (!pawns.files[side] >> from.file() & 1) as i32;
            }
            has_prey |= threats > 0;
            let mut add =
                |feature: OfKind, count: i32| trace.add(indices.of_kind(feature, kind), sign * count);
            add(OfKind::Mobility, squares);
            add(OfKind::Pressure, pressure);
            add(OfKind::Threat, threats);
            add(OfKind::PawnThreat, harried);
            add(OfKind::Pair, i32::from(pieces.len() > 1));
            add(OfKind::OpenFile, if pawns.files[side] == 0 { 0 } else { on_open_files });
        }
        (besiegers.min(5), has_prey)
    }
}

/// Whose turn it is, which every move changes.
#[inline(always)]
pub(super) fn count_turn(position: &Position, trace: &mut impl Trace) {
    let sign = position.chooser().sign();
    trace.add(Indices::of_side(OfSide::Tempo), sign);
    if position.rules().traits.has_long_turns {
        trace.add(
            Indices::of_side(OfSide::MovesLeft),
            sign * (position.moves_left_in_turn().min(8) as i32 - 1),
        );
    }
}
