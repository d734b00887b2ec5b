//! A position as an endgame table holds it: some men, a square for each, and the side to move.

use std::sync::Arc;

use bismar_game::Side;

use crate::frame::Pending;
use crate::spec::{Equidistant, Facing, Layers, Promotion, Royalty, Stuck, Walls};
use crate::{Action, Move, Piece, Position, Rules, Square, SquareSet, Stock, symmetry};

/// A piece with its flags, or a token that stands on no square: a piece in hand, or a check or a swap that a side
/// has made. Tokens sort last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Man(pub u32);

/// It has the right to castle, or has lost its first move though it stands at home.
const ODD: u32 = 1 << 24;
/// It stands where such a man does not as a rule, as a pawn on the first rank.
const STRAY: u32 = 1 << 25;
const HAND: u32 = 1 << 26;
const PRISON: u32 = 1 << 27;
const CHECK: u32 = 1 << 28;
const SWAP: u32 = 1 << 29;

impl Man {
    pub const fn of(piece: Piece) -> Man {
        Man(piece.0)
    }

    #[inline]
    pub const fn piece(self) -> Piece {
        Piece(self.0 % ODD)
    }

    #[inline]
    pub const fn is_token(self) -> bool {
        self.0 >= HAND
    }

    /// The other side's.
    #[inline]
    pub const fn swapped(self) -> Man {
        if self.piece().is_neutral() { self } else { Man(self.0 ^ Piece::OWNERS) }
    }

    /// The piece on the board that a list of material names it by. None for a check or a swap.
    pub fn plain(self) -> Option<Man> {
        (self.0 < CHECK).then_some(Man::of(self.piece().without(Piece::PROMOTED)))
    }

    pub(crate) const fn is_odd(self) -> bool {
        self.0 & ODD != 0
    }
}

/// Takes one game's positions apart into men, and sets them up again.
pub struct Men {
    rules: Arc<Rules>,
    /// By [`Piece::index`], where such a piece stands as a rule, and where an odd one does.
    squares: Vec<[SquareSet; 2]>,
}

impl Men {
    /// Refuses a game whose positions are more than men, with the reason.
    pub fn new(start: &Position) -> Result<Men, &'static str> {
        let (rules, spec) = (start.shared_rules(), &start.rules.spec);
        let obstacles = [
            (
                spec.walls != Walls::None
                    || spec.trail
                    || spec.shrink_from_move > 0
                    || spec.blast_leaves_walls
                    || spec.pieces.values().any(|piece| piece.petrifies)
                    || start.board.occupied().any(|square| !start.board[square].is_piece()),
                "it has walls",
            ),
            (rules.traits.has_series, "its turns have three moves or more"),
            (!rules.traits.has_own_choices, "a side has a say in the other's moves"),
            (spec.equidistant != Equidistant::None, "a move depends on the length of the last"),
            (start.future_key().is_none(), "the result of a mate depends on the checks before it"),
        ];
        if let Some((_, reason)) = obstacles.into_iter().find(|obstacle| obstacle.0) {
            return Err(reason);
        }
        let mut squares = vec![[SquareSet::default(); 2]; 4 * rules.piece_types.len()];
        for (side, kind) in rules.plain_pieces().map(|piece| (piece.side(), piece.kind())) {
            let (piece, piece_type) = (rules.piece(side, kind), rules.piece_type(kind));
            let castlers = rules.castling_legs(side).flatten().filter(|leg| leg.0 == piece).map(|leg| leg.1);
            let odd = if piece_type.has_first_move { piece_type.home[side] } else { castlers.collect() };
            squares[piece.index()] = [usual_squares(start, piece), odd];
        }
        Ok(Men { rules: rules.clone(), squares })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// A board for [`Men::set_up`].
    pub fn empty_board(&self) -> Position {
        Position::empty(self.rules.clone())
    }

    /// Where a man that is no token may stand.
    pub fn squares(&self, man: Man) -> impl Iterator<Item = Square> + '_ {
        let usual = &self.squares[man.piece().index()][usize::from(man.is_odd())];
        self.rules
            .geometry
            .places
            .iter()
            .filter(move |&square| usual.contains(square) != (man.0 & STRAY != 0))
    }

    /// The turns and reflections of the board, as the image of each square's index, that keep the value of every position
    /// of these men. With `swaps_sides` they do so if the men and the move also change sides.
    pub fn symmetries(&self, men: &[Man], swaps_sides: bool) -> Vec<Vec<u16>> {
        symmetry::symmetries(&self.rules, men, swaps_sides)
    }

    #[inline]
    fn starts_unmoved(&self, piece: Piece, square: Square) -> bool {
        let piece_type = self.rules.piece_type(piece.kind());
        piece_type.has_first_move && piece_type.home[piece.side()].contains(square)
    }

    /// From this turn on, all are of one length.
    fn steady_turn(&self) -> u32 {
        self.rules.spec.turn_lengths.len() as u32 - 1
    }

    /// Shows `visit` each man with its square. False if they do not tell all: in the middle of a turn, say, or while
    /// a pawn may be taken en passant.
    #[inline]
    pub fn read(&self, position: &Position, mut visit: impl FnMut(Man, Square)) -> bool {
        let (board, now) = (&position.board, &position.now);
        for square in board.occupied() {
            let piece = board[square];
            let is_odd = piece.has(Piece::UNMOVED) != self.starts_unmoved(piece, square);
            let is_stray = !self.squares[piece.index()][usize::from(is_odd)].contains(square);
            let flags = (ODD * u32::from(is_odd)) | (STRAY * u32::from(is_stray));
            visit(Man(piece.without(Piece::UNMOVED).with_marks(0).0 | flags), square);
        }
        let mut add = |token: u32, count: u32| (0..count).for_each(|_| visit(Man(token), Square::default()));
        for side in Side::BOTH {
            add(CHECK | Piece::owner_bit(side), now.extras.checks[side].into());
            add(SWAP | Piece::owner_bit(side), now.extras.swaps[side].into());
        }
        if self.rules.traits.keeps_victims || Side::BOTH.iter().any(|&side| board.pieces_in_hand(side) > 0) {
            for piece in self.rules.plain_pieces() {
                add(HAND | piece.0, board.stock(Stock::Hand, piece));
                add(PRISON | piece.0, board.stock(Stock::Prison, piece));
            }
        }
        now.made == 0
            && now.turn >= self.steady_turn()
            && now.pending == Pending::Nothing
            && now.extras.lion.is_none()
            && position.en_passants().is_empty()
            && !position.follows_pass()
    }

    /// Each man that is no token takes the square of that index, and no two share one. False if no play could lead there.
    #[inline]
    pub fn set_up(
        &self,
        position: &mut Position,
        men: impl Iterator<Item = Man>,
        squares: &[u16],
        mover: Side,
    ) -> bool {
        position.clear(mover);
        position.now.turn += self.steady_turn().next_multiple_of(2);
        for (slot, man) in men.enumerate() {
            let (piece, extras) = (man.piece(), &mut position.now.extras);
            match man.0 & (HAND | PRISON | CHECK | SWAP) {
                HAND => position.board.store(Stock::Hand, piece, 1),
                PRISON => position.board.store(Stock::Prison, piece, 1),
                CHECK => extras.checks[piece.side()] += 1,
                SWAP => extras.swaps[piece.side()] += 1,
                _ => {
                    let square = Square(squares[slot]);
                    let is_unmoved = self.starts_unmoved(piece, square) != man.is_odd();
                    position.board.put(square, piece.with(Piece::UNMOVED * u32::from(is_unmoved)));
                }
            }
        }
        let spec = &self.rules.spec;
        if spec.layers != Layers::One
            && !position.board.occupied().all(|square| fits_layers(position, square))
            || spec.royalty == Royalty::Check && position.checker(!mover).is_some()
            || matches!(spec.facing, Facing::Illegal | Facing::Attack) && position.kings_face()
        {
            return false;
        }
        position.begin();
        spec.checks || !position.is_in_check()
    }

    /// Whether all that a legal move does is to shift one man, and give the other side the move.
    #[inline(always)]
    pub fn only_shifts(&self, position: &Position, legal: Move) -> bool {
        let (rules, from, to) = (&*self.rules, legal.from(), legal.to());
        let (piece, traits) = (position.board[from], &rules.traits);
        let piece_type = rules.piece_type(piece.kind());
        traits.has_plain_steps
            && traits.sides_alternate
            && !rules.endings.keeps_count
            && legal.is_direct()
            && legal.action() == Action::Step
            && legal.becomes().is_none()
            && position.board[to].is_empty()
            && !piece.has(Piece::UNMOVED)
            && !piece_type.has_first_move
            && !(piece_type.spec.pawn && traits.has_en_passant && from.rank().abs_diff(to.rank()) > 1)
    }
}

/// On two boards a square holds one piece. A shared square's second piece stands beside a friend.
fn fits_layers(position: &Position, place: Square) -> bool {
    let (board, ground) = (&position.board, position.rules.geometry.ground(place));
    match position.rules.spec.layers {
        _ if place == ground => true,
        Layers::SharedCells => board[ground].belongs_to(board[place].side()),
        _ => board[ground].is_empty(),
    }
}

/// A piece that is confined to a region, or never retreats, stands only where it can get to from its home or the
/// array. None stands where it would have had to promote.
fn usual_squares(start: &Position, piece: Piece) -> SquareSet {
    let (rules, side, kind) = (start.rules(), piece.side(), piece.kind());
    let (piece_type, geometry) = (rules.piece_type(kind), &rules.geometry);
    if piece.is_neutral() {
        return geometry.places;
    }
    let must_promote = |square: Square| {
        piece_type.promotion == Promotion::Forced
            && !rules.spec.promotion_needs_capture
            && piece_type.promotion_zone[side].contains(square)
            || matches!(rules.spec.stuck, Stuck::MustPromote | Stuck::Illegal)
                && rules.profile(side, kind).stuck.contains(square)
    };
    let may_rest = |square: Square| {
        piece_type.region[side].contains(square)
            && (piece_type.promotes_to.is_empty() || !must_promote(square))
    };
    let advances =
        piece_type.powers.is_empty() && piece_type.terms.iter().all(|(term, _)| term.vector.y >= 0);
    let starts = start.board.squares_of(piece).iter().copied().chain(piece_type.home[side].iter());
    let mut waiting: Vec<Square> = starts.map(|square| geometry.ground(square)).collect();
    if waiting.is_empty() || rules.traits.keeps_victims || !(advances || piece_type.spec.region.is_some()) {
        return geometry.places.iter().filter(|&square| may_rest(square)).collect();
    }
    let mut reached = SquareSet::default();
    while let Some(from) = waiting.pop() {
        if may_rest(from) && reached.insert(from) {
            waiting.extend(
                rules.strides(side, kind, from, &SquareSet::default()).iter().map(|stride| stride.to),
            );
        }
    }
    geometry.places.iter().filter(|&square| reached.contains(geometry.ground(square))).collect()
}
