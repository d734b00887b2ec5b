//! What a position holds besides its pieces.

use bismar_game::{BySide, Side, mix};

use crate::board::Moment;
use crate::{Move, Square};

/// All of a position but its pieces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub key: u64,
    /// The move that led here, and the board before it.
    pub last: Option<Move>,
    pub before: Moment,
    /// Whose piece moves next, and who decides.
    pub mover: Side,
    pub chooser: Side,
    pub checker: Option<Square>,
    /// The turns so far, and the moves made in this one.
    pub turn: u32,
    pub made: u16,
    /// Moves, and whole turns, since a capture or a pawn's move.
    pub clock: u16,
    pub quiet_turns: u16,
    pub has_captured: bool,
    pub en_passants: (u32, u32),
    /// No position further back than this can recur.
    pub reversible: u32,
    /// How often this position occurred before, and how many moves ago it last did.
    pub repeats: u8,
    pub cycle: u32,
    pub pending: Pending,
    pub extras: Extras,
}

impl Frame {
    #[inline]
    pub fn first(mover: Side) -> Frame {
        Frame {
            key: 0,
            last: None,
            before: Moment::default(),
            mover,
            chooser: mover,
            checker: None,
            turn: mover as u32,
            made: 0,
            clock: 0,
            quiet_turns: 0,
            has_captured: false,
            en_passants: (0, 0),
            reversible: 0,
            repeats: 0,
            cycle: 0,
            pending: Pending::Nothing,
            extras: Extras::default(),
        }
    }
}

/// What only some mechanisms remember. It is part of the position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    /// Where a lion has just been taken by another piece.
    pub lion: Option<Square>,
    /// How far each side has got in the order of swaps.
    pub swaps: BySide<u8>,
    pub checks: BySide<u8>,
    /// The length that a turn's first move must match, or 0.
    pub length: u16,
    /// The limit and the count of an ending without pawns, in plies. They are left out of the key.
    pub count_limit: u16,
    pub count: u16,
}

/// The choices made so far towards one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pending {
    Nothing,
    Offered(Move),
    Refused(Move),
    Either(Move, Move),
    Promoting(Move),
    Removing,
    /// No choice, but a test of whether a piece is mated, in which captures are ordinary.
    Trial,
}

impl Pending {
    #[inline]
    pub fn is_trial(self) -> bool {
        matches!(self, Pending::Trial)
    }

    pub fn key(self) -> u64 {
        match self {
            Pending::Nothing | Pending::Trial => 0,
            Pending::Offered(offer) => mix(1, offer.bits()),
            Pending::Refused(offer) => mix(2, offer.bits()),
            Pending::Either(one, other) => mix(one.min(other).bits(), one.max(other).bits()),
            Pending::Promoting(step) => mix(3, step.bits()),
            Pending::Removing => mix(4, 0),
        }
    }
}

/// A pawn that may be taken on a square that it has just crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EnPassant {
    pub crossed: Square,
    pub pawn: Square,
}
