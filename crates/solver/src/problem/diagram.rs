//! The target of a proof game, and whether the moves that are left can still reach it.

use bismar_fairy::{Edit, Fairy, Move, Piece, Position, Square, Transport};
use bismar_game::{BySide, Game, Side};
use bismar_tafl::{Point, Tafl};

use super::itinerary::{Itinerary, Needs};
use crate::solvable::Solvable;

/// For each side, so many arrangements of its men are kept with their needs.
const CACHED: usize = 1 << 18;

/// `ply` is the number of moves since the array, and `turns` those of both sides that are left. After each move
/// [`Diagram::is_in_reach`] must be asked before any other method.
pub(super) trait Diagram<G: Game> {
    fn stands(&self, game: &G) -> bool;

    /// False only if no play can lead to the diagram.
    fn is_in_reach(&mut self, game: &G, ply: usize, turns: u32) -> bool;

    /// True only if it would be out of reach after this move.
    fn rules_out(&mut self, _game: &G, _legal: G::Move, _ply: usize, _turns: u32) -> bool {
        false
    }
}

pub(super) trait HasDiagrams: Solvable {
    type Diagram: Diagram<Self>;

    /// For play that begins here.
    fn diagram(&self, target: &Self) -> Self::Diagram;
}

/// Each side's share of the turns that are left.
#[inline]
fn shares(holder: Side, turns: u32) -> BySide<u32> {
    BySide::from_fn(|side| (turns + u32::from(side == holder)) / 2)
}

pub(super) struct FairyDiagram {
    men: Vec<(Square, Piece)>,
    transport: Transport,
    counts: BySide<u32>,
    itineraries: BySide<Itinerary>,
    /// By ply, a hash of each side's men. Few moves change both, and few arrangements of one side occur.
    keys: Vec<BySide<u64>>,
    /// The top of such a hash, and the needs in its lowest 16 bits.
    cache: BySide<Vec<u64>>,
}

impl HasDiagrams for Fairy {
    type Diagram = FairyDiagram;

    fn diagram(&self, target: &Fairy) -> FairyDiagram {
        let (start, target) = (self.position(), target.position());
        let board = target.board();
        FairyDiagram {
            men: board
                .occupied()
                .map(|square| (square, board[square]))
                .filter(|man| man.1.is_piece())
                .collect(),
            transport: start.rules().transport(),
            counts: BySide::from_fn(|side| board.pieces_on_board(side)),
            itineraries: BySide::from_fn(|side| Itinerary::new(&start, &target, side)),
            keys: vec![BySide::both(u64::MAX)],
            cache: BySide::from_fn(|_| vec![0; CACHED]),
        }
    }
}

#[inline]
fn hash(square: Square, piece: Piece) -> u64 {
    let product = u128::from((square.index() << 10 | piece.index()) as u64 ^ 0x2545_f491_4f6c_dd1d)
        * 0x9e37_79b9_7f4a_7c15;
    let product = u128::from(product as u64 ^ (product >> 64) as u64) * 0xd6e8_feb8_6659_fd93;
    product as u64 ^ (product >> 64) as u64
}

impl FairyDiagram {
    #[inline]
    fn cached(&self, side: Side, key: u64) -> Option<Needs> {
        let entry = self.cache[side][key as usize % CACHED];
        (entry >> 16 == key >> 16).then_some(Needs { moves: entry as u8, toll: (entry >> 8) as u8 })
    }

    #[inline]
    fn needs(&mut self, position: &Position, side: Side, key: u64) -> Needs {
        self.cached(side, key).unwrap_or_else(|| {
            let needs = self.itineraries[side].needs(position);
            self.cache[side][key as usize % CACHED] =
                key >> 16 << 16 | u64::from(needs.toll) << 8 | u64::from(needs.moves);
            needs
        })
    }
}

impl Diagram<Fairy> for FairyDiagram {
    fn stands(&self, game: &Fairy) -> bool {
        let position = game.position();
        let board = position.board();
        self.men.iter().all(|&(at, piece)| {
            (board[at].index(), board[at].is_royal()) == (piece.index(), piece.is_royal())
        }) && board.occupied().filter(|&square| board[square].is_piece()).count() == self.men.len()
    }

    #[inline]
    fn is_in_reach(&mut self, game: &Fairy, ply: usize, turns: u32) -> bool {
        if self.transport == Transport::Unknown {
            return true;
        }
        let (shares, position) = (shares(game.turn_holder(), turns), game.position());
        let mut keys = self.keys[ply - 1];
        for edit in position.last_edits() {
            match *edit {
                Edit::Put { square, piece } | Edit::Lift { square, piece, .. } => {
                    keys[piece.side()] ^= hash(square, piece)
                }
                Edit::Shift { from, to, piece } => keys[piece.side()] ^= hash(from, piece) ^ hash(to, piece),
                Edit::Flag { .. } | Edit::Store { .. } => {}
            }
        }
        self.keys.truncate(ply);
        self.keys.push(keys);
        Side::BOTH.into_iter().all(|side| {
            let needs = self.needs(&position, side, keys[side]);
            let surplus =
                |side: Side| position.board().pieces_on_board(side).saturating_sub(self.counts[side]);
            u32::from(needs.moves) <= shares[side]
                && match self.transport {
                    Transport::Strides => (needs.toll.into()..=shares[side]).contains(&surplus(!side)),
                    Transport::Rebirths => u32::from(needs.toll) <= turns,
                    _ => true,
                }
        })
    }

    /// A plain step's effect on its own side is often known without making it.
    #[inline]
    fn rules_out(&mut self, game: &Fairy, legal: Move, ply: usize, turns: u32) -> bool {
        let position = game.position();
        let (traits, piece) = (&position.rules().traits, position.board()[legal.from()]);
        let is_plain = traits.has_plain_steps
            && traits.sides_alternate
            && legal.is_direct()
            && legal.becomes().is_none()
            && position.board()[legal.to()].is_empty();
        if !is_plain || self.transport == Transport::Unknown {
            return false;
        }
        let (side, share) = (piece.side(), (turns - 1) / 2);
        let key = self.keys[ply][side] ^ hash(legal.from(), piece) ^ hash(legal.to(), piece);
        let victims = position.board().pieces_on_board(!side).saturating_sub(self.counts[!side]);
        self.transport == Transport::Strides && victims > share
            || self.cached(side, key).is_some_and(|needs| {
                u32::from(needs.moves) > share
                    || self.transport == Transport::Rebirths && u32::from(needs.toll) >= turns
            })
    }
}

pub(super) struct TaflDiagram(Vec<(Point, bismar_tafl::Piece)>);

impl HasDiagrams for Tafl {
    type Diagram = TaflDiagram;

    fn diagram(&self, target: &Tafl) -> TaflDiagram {
        TaflDiagram(target.position().pieces.into_iter().collect())
    }
}

impl Diagram<Tafl> for TaflDiagram {
    fn stands(&self, game: &Tafl) -> bool {
        self.0.iter().all(|&(at, piece)| game.piece_at(at) == Some(piece))
            && game.position().pieces.len() == self.0.len()
    }

    /// In a plain game each turn brings one man to his point.
    fn is_in_reach(&mut self, game: &Tafl, _ply: usize, turns: u32) -> bool {
        let mut missing = BySide::both(0);
        for &(at, piece) in &self.0 {
            missing[piece.side()] += u32::from(game.piece_at(at) != Some(piece));
        }
        let shares = shares(game.turn(), turns);
        game.layout().has_specials || Side::BOTH.iter().all(|&side| missing[side] <= shares[side])
    }
}
