//! What follows from the rules alone: the arrays that may be drawn by lot.

use std::sync::Arc;

use bismar_game::{BySide, Random, Side};

pub use crate::mobility::mobility;
use crate::spec::{BareKing, Impasse, Picker, Repetition, Shuffle, Spec};
use crate::{Kind, Piece, Position, Rules, Square, text};

const SHUFFLES: usize = 1000;

/// The position under the rules that published move counts follow: only the endings that leave no moves, and
/// one choice to a promotion.
pub fn without_history(start: &Position) -> Position {
    let spec = &start.rules.spec;
    let spec = Spec {
        impasse: Impasse::None,
        bare_king: if spec.bare_king == BareKing::OneReply { spec.bare_king } else { BareKing::None },
        promotion_picker: Picker::Chooser,
        ..spec.clone()
    };
    without_limits(start, spec)
}

/// The position under the rules of problems and endgame tables, in which play may go on for ever.
pub fn timeless(start: &Position) -> Position {
    without_limits(start, Spec { move_repetition: false, ..start.rules.spec.clone() })
}

fn without_limits(start: &Position, spec: Spec) -> Position {
    let spec = Spec { repetition: Repetition::Ignored, move_limit: 0, counting: None, ..spec };
    let mut position = start.clone();
    position.rules = Arc::new(Rules::new(spec).expect("no other key needs these"));
    (position.now.extras.count, position.now.extras.count_limit) = (0, 0);
    position
}

/// The position with its back ranks shuffled as the rules ask, as text. None if they ask for no shuffle, or
/// allow none.
pub fn shuffled(start: &Position, seed: u64) -> Option<String> {
    let (rules, mut random) = (start.rules(), Random::new(seed));
    if rules.spec.shuffle == Shuffle::None {
        return None;
    }
    let is_own = |&square: &Square| square.rank() == 0 && start.board[square].belongs_to(Side::A);
    let squares: Vec<Square> = rules.geometry.squares.iter().filter(is_own).collect();
    (0..SHUFFLES).find_map(|_| {
        let (mut position, mut order) = (start.clone(), squares.clone());
        for side in Side::BOTH {
            if side == Side::A || rules.spec.shuffle == Shuffle::Independent {
                random.shuffle(&mut order);
            }
            let seen = |square: &Square| rules.geometry.seen_by(side, *square);
            for (to, from) in squares.iter().map(seen).zip(order.iter().map(seen)) {
                if !start.board[to].is_piece() || !start.board[from].is_piece() {
                    return None;
                }
                position.board.replace(to, start.board[from]);
            }
        }
        let is_sound = Side::BOTH.iter().all(|&side| is_sound_array(&position, start, side));
        is_sound.then(|| playable_text(&position))?
    })
}

/// The position less a few pieces of each side, as text. The two losses are about as mobile as each other, since a
/// game that is lost from the start tells little of what was missing. None if there are no such pieces.
pub fn unequal_armies(start: &Position, seed: u64) -> Option<String> {
    let (rules, mut random) = (start.rules(), Random::new(seed));
    let worth = |square: &Square| mobility(start.shared_rules())[start.board[*square].kind().index()];
    let groups = BySide::from_fn(|side| {
        let kinds = rules.kinds().filter(|&kind| !rules.piece_type(kind).spec.royal);
        let groups = kinds.map(|kind| start.board.squares_of(rules.piece(side, kind)).to_vec());
        Vec::from_iter(groups.filter(|pieces| !pieces.is_empty()))
    });
    let all: Vec<Square> = [groups.a.concat(), groups.b.concat()].concat();
    let usual_piece = all.iter().map(worth).sum::<f64>() / all.len() as f64;
    (0..SHUFFLES).find_map(|_| {
        let [a, b] = Side::BOTH.map(|side| some_pieces(groups[side].clone(), &mut random));
        let kinds =
            |pieces: &[Square]| pieces.iter().map(|&square| start.board[square].kind().0).collect::<Vec<_>>();
        let gap = a.iter().map(worth).sum::<f64>() - b.iter().map(worth).sum::<f64>();
        if gap.abs() > usual_piece || kinds(&a) == kinds(&b) {
            return None;
        }
        let mut position = start.clone();
        a.into_iter().chain(b).for_each(|square| _ = position.board.lift(square));
        playable_text(&position)
    })
}

/// The position with these pieces in place of what stood there, as text. A castling lapses if one of its pieces has gone.
pub fn with_pieces(start: &Position, pieces: &[(Square, Piece)]) -> String {
    let mut position = start.clone();
    for &(square, piece) in pieces {
        let (old, piece_type) = (start.board[square], start.rules.piece_type(piece.kind()));
        if old.index() == piece.index() {
            continue;
        }
        if !old.is_empty() {
            position.board.lift(square);
        }
        let is_at_home = piece_type.has_first_move && piece_type.home[piece.side()].contains(square);
        let is_gate = start.has_gates(piece.side()) && start.is_on_first_rank(square, piece.side());
        position.board.put(square, if is_at_home || is_gate { piece.with(Piece::UNMOVED) } else { piece });
    }
    Side::BOTH.into_iter().for_each(|side| position.settle_castling(side));
    text::position_text(&position)
}

/// Up to three pieces from each of a few groups.
fn some_pieces(mut groups: Vec<Vec<Square>>, random: &mut Random) -> Vec<Square> {
    random.shuffle(&mut groups);
    groups.truncate(random.below(3 + groups.len() / 8));
    let some = |mut pieces: Vec<Square>| {
        pieces.sort();
        random.shuffle(&mut pieces);
        pieces.truncate(1 + random.below(pieces.len().min(3)));
        pieces
    };
    groups.into_iter().flat_map(some).collect()
}

fn playable_text(position: &Position) -> Option<String> {
    let written = text::position_text(position);
    text::parse_position(position.shared_rules(), &written).ok()?.outcome().is_none().then_some(written)
}

/// Pairs stand on opposite colours, and every castling that there was remains.
fn is_sound_array(position: &Position, start: &Position, side: Side) -> bool {
    let rules = position.rules();
    let is_split = |kind: Kind| {
        let pieces = position.board.squares_of(rules.piece(side, kind));
        (2 * pieces.iter().filter(|square| square.is_light()).count()).abs_diff(pieces.len()) <= 1
    };
    rules.kinds().filter(|&kind| rules.piece_type(kind).spec.opposite_colours).all(is_split)
        && rules.castlings[side].iter().all(|castling| {
            position.castlers(castling, side, Piece::UNMOVED).is_some()
                || start.castlers(castling, side, Piece::UNMOVED).is_none()
        })
}
