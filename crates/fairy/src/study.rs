//! What follows from the rules alone: how mobile each piece is, and the arrays that may be drawn by lot.

use std::sync::Arc;

use bismar_game::{BySide, Random, Side};

use crate::spec::{BareKing, Impasse, Picker, Repetition, Shuffle, Spec};
use crate::{Kind, Piece, Position, Rules, Square, SquareSet, Wanted, text};

/// The share of the squares that are taken when mobility is measured.
const CROWDING: f64 = 0.3;
const BOARDS: usize = 24;
const SQUARES_PER_BOARD: usize = 24;
const SHUFFLES: usize = 1000;

/// By kind: the squares that it commands on a crowded board, where captures count twice as much as quiet moves.
/// It is measured with the real move generator, so boards, powers and filters all tell.
pub fn mobility(rules: &Arc<Rules>) -> &[f64] {
    rules.mobility.get_or_init(|| {
        let mut random = Random::new(1);
        let squares: Vec<Square> = rules.geometry.squares.iter().collect();
        let mut totals = vec![(0.0, 0.0); rules.piece_types.len()];
        for _ in 0..BOARDS {
            let mut position = crowded(rules, &squares, &mut random);
            for _ in 0..SQUARES_PER_BOARD {
                let square = *random.pick(&squares);
                for kind in rules.kinds().filter(|&kind| rules.piece_type(kind).region.a.contains(square)) {
                    let total = &mut totals[kind.index()];
                    *total = (total.0 + position.command(square, kind), total.1 + 1.0);
                }
            }
        }
        totals.into_iter().map(|(sum, count)| sum / f64::max(count, 1.0)).collect()
    })
}

/// A board strewn with side B's pieces of a kind that anyone may take.
fn crowded(rules: &Arc<Rules>, squares: &[Square], random: &mut Random) -> Position {
    let is_plain = |&kind: &Kind| {
        let piece_type = rules.piece_type(kind);
        !piece_type.spec.royal
            && !piece_type.spec.immune
            && piece_type.powers.is_empty()
            && piece_type.spec.jump_rank == 0
    };
    let kind = rules
        .kinds()
        .filter(is_plain)
        .min_by_key(|&kind| rules.piece_type(kind).terms.len())
        .unwrap_or(Kind(0));
    let mut position = Position::empty(rules.clone());
    for &square in squares {
        if random.unit() < CROWDING {
            position.board.put(square, Piece::new(Side::B, kind));
        }
    }
    position
}

impl Position {
    fn command(&mut self, square: Square, kind: Kind) -> f64 {
        let moment = self.board.moment();
        if self.board[square].is_piece() {
            self.board.lift(square);
        }
        self.board.put(square, self.rules.piece(Side::A, kind));
        let profile = self.rules.profile(Side::A, kind);
        let (mut quiet, mut taken) = (SquareSet::default(), SquareSet::default());
        let mut note = |to: Square| {
            let is_capture = self.board[to].is_piece();
            if self.may_travel(square, to, Side::A) {
                if is_capture { &mut taken } else { &mut quiet }.insert(to);
            }
        };
        self.routes(square, profile, Wanted::All, &mut note);
        let powers = &self.rules.piece_type(kind).powers;
        powers.iter().for_each(|power| self.power_routes(power, square, profile, Wanted::All, &mut note));
        let mut command = (quiet.iter().count() as f64 / (1.0 - CROWDING)
            + 2.0 * taken.iter().count() as f64 / CROWDING)
            / 3.0;
        // A piece that can take and get away, or take several, is worth more than its squares show.
        if powers.iter().any(|power| power.takes_on_the_way()) {
            command *= if self.rules.burners.contains(&kind) { 6.0 } else { 1.5 };
        }
        self.board.return_to(moment);
        command
    }
}

/// The position under the rules that published move counts follow: only the endings that leave no moves, and
/// one choice to a promotion.
pub fn without_history(start: &Position) -> Position {
    let spec = &start.rules.spec;
    let spec = Spec {
        repetition: Repetition::Ignored,
        move_limit: 0,
        counting: None,
        impasse: Impasse::None,
        bare_king: if spec.bare_king == BareKing::OneReply { spec.bare_king } else { BareKing::None },
        promotion_picker: Picker::Chooser,
        ..spec.clone()
    };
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
