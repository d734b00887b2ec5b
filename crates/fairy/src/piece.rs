use bismar_game::Side;

/// A kind of piece: its place among the variant's pieces in order of id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub u8);

pub const MAX_KINDS: usize = 250;
/// The number of values of [`Piece::index`].
pub const PIECES: usize = 1024;

impl Kind {
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What stands on a square: a piece with its owners and flags, nothing, or a wall.
///
/// Emptiness is a bit like the owners', so one mask tells whether a move may end there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece(pub(crate) u32);

impl Piece {
    pub const WALL: Piece = Piece(0);
    pub const EMPTY: Piece = Piece(Piece::VACANT);

    pub(crate) const OWNERS: u32 = 3;
    pub(crate) const VACANT: u32 = 1 << 10;
    pub(crate) const ROYAL: u32 = 1 << 11;
    /// It may still castle, or make a first move.
    pub(crate) const UNMOVED: u32 = 1 << 12;
    /// It was a pawn, and is one again when captured.
    pub(crate) const PROMOTED: u32 = 1 << 13;
    /// Counts its moves in this turn.
    pub(crate) const MARK: u32 = 1 << 16;
    const MARKS: u32 = 255 * Piece::MARK;

    #[inline]
    pub(crate) const fn owner_bit(side: Side) -> u32 {
        1 << side as u32
    }

    #[inline]
    pub const fn new(side: Side, kind: Kind) -> Piece {
        Piece((kind.0 as u32) << 2 | Piece::owner_bit(side))
    }

    #[inline]
    pub const fn kind(self) -> Kind {
        Kind((self.0 >> 2) as u8)
    }

    /// An index for tables by kind and owners. Walls and empty squares have 0, which no piece has.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % PIECES
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.has(Piece::VACANT)
    }

    #[inline]
    pub const fn is_piece(self) -> bool {
        self.has(Piece::OWNERS)
    }

    /// A neutral piece belongs to both sides.
    #[inline]
    pub const fn belongs_to(self, side: Side) -> bool {
        self.has(Piece::owner_bit(side))
    }

    /// Side A for a neutral piece.
    #[inline]
    pub const fn side(self) -> Side {
        if self.belongs_to(Side::A) { Side::A } else { Side::B }
    }

    #[inline]
    pub const fn is_neutral(self) -> bool {
        self.0 & Piece::OWNERS == Piece::OWNERS
    }

    #[inline]
    pub const fn is_royal(self) -> bool {
        self.has(Piece::ROYAL)
    }

    #[inline]
    pub(crate) const fn marks(self) -> u32 {
        (self.0 & Piece::MARKS) / Piece::MARK
    }

    #[inline]
    pub(crate) const fn with_marks(self, marks: u32) -> Piece {
        Piece(self.0 & !Piece::MARKS | (marks * Piece::MARK) & Piece::MARKS)
    }

    #[inline]
    pub(crate) const fn has(self, bits: u32) -> bool {
        self.0 & bits != 0
    }

    #[inline]
    pub(crate) const fn with(self, bits: u32) -> Piece {
        Piece(self.0 | bits)
    }

    #[inline]
    pub(crate) const fn without(self, bits: u32) -> Piece {
        Piece(self.0 & !bits)
    }

    #[inline]
    pub(crate) const fn with_kind(self, kind: Kind) -> Piece {
        Piece(self.0 & !(255 << 2) | (kind.0 as u32) << 2)
    }
}
