//! What follows from the rules alone: how mobile each piece is, and the arrays that may be drawn by lot.

use std::sync::Arc;

use bismar_game::{BySide, Random, Side};

use crate::spec::{BareKing, Impasse, Picker, Repetition, Shuffle, Spec};
use crate::{Cells, Kind, Man, Position, Rules, Square, Wanted, text};

/// The share of the cells that are taken when mobility is measured.
const CROWDING: f64 = 0.3;
const BOARDS: usize = 24;
const CELLS_PER_BOARD: usize = 24;
const SHUFFLES: usize = 1000;

/// By kind: the cells that it commands on a crowded board, where captures count twice as much as quiet moves.
/// It is measured with the real move generator, so boards, powers and filters all tell.
pub fn mobility(rules: &Arc<Rules>) -> &[f64] {
    rules.mobility.get_or_init(|| {
        let mut random = Random::new(1);
        let cells: Vec<Square> = rules.geometry.cells.iter().collect();
        let mut totals = vec![(0.0, 0.0); rules.pieces.len()];
        for _ in 0..BOARDS {
            let mut position = crowded(rules, &cells, &mut random);
            for _ in 0..CELLS_PER_BOARD {
                let cell = *random.pick(&cells);
                for kind in rules.kinds().filter(|&kind| rules.piece(kind).region.a.contains(cell)) {
                    let total = &mut totals[kind.index()];
                    *total = (total.0 + position.command(cell, kind), total.1 + 1.0);
                }
            }
        }
        totals.into_iter().map(|(sum, count)| sum / f64::max(count, 1.0)).collect()
    })
}

/// A board strewn with side B's men of a kind that anyone may take.
fn crowded(rules: &Arc<Rules>, cells: &[Square], random: &mut Random) -> Position {
    let is_plain = |&kind: &Kind| {
        let piece = rules.piece(kind);
        !piece.spec.royal && !piece.spec.immune && piece.powers.is_empty() && piece.spec.jump_rank == 0
    };
    let kind =
        rules.kinds().filter(is_plain).min_by_key(|&kind| rules.piece(kind).terms.len()).unwrap_or(Kind(0));
    let mut position = Position::empty(rules.clone());
    for &cell in cells {
        if random.unit() < CROWDING {
            position.board.put(cell, Man::new(Side::B, kind));
        }
    }
    position
}

impl Position {
    fn command(&mut self, cell: Square, kind: Kind) -> f64 {
        let moment = self.board.moment();
        if self.board[cell].is_man() {
            self.board.lift(cell);
        }
        self.board.put(cell, self.rules.man(Side::A, kind));
        let profile = self.rules.profile(Side::A, kind);
        let (mut quiet, mut taken) = (Cells::default(), Cells::default());
        let mut note = |to: Square| {
            let is_capture = self.board[to].is_man();
            if self.may_travel(cell, to, Side::A) {
                if is_capture { &mut taken } else { &mut quiet }.insert(to);
            }
        };
        self.routes(cell, profile, Wanted::All, &mut note);
        let powers = &self.rules.piece(kind).powers;
        powers.iter().for_each(|power| self.power_routes(power, cell, profile, Wanted::All, &mut note));
        let mut command = (quiet.iter().count() as f64 / (1.0 - CROWDING)
            + 2.0 * taken.iter().count() as f64 / CROWDING)
            / 3.0;
        // A man who can take and get away, or take several, is worth more than his cells show.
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
    let is_own = |&cell: &Square| cell.rank() == 0 && start.board[cell].belongs_to(Side::A);
    let cells: Vec<Square> = rules.geometry.cells.iter().filter(is_own).collect();
    (0..SHUFFLES).find_map(|_| {
        let (mut position, mut order) = (start.clone(), cells.clone());
        for side in Side::BOTH {
            if side == Side::A || rules.spec.shuffle == Shuffle::Independent {
                random.shuffle(&mut order);
            }
            let seen = |cell: &Square| rules.geometry.seen_by(side, *cell);
            for (to, from) in cells.iter().map(seen).zip(order.iter().map(seen)) {
                if !start.board[to].is_man() || !start.board[from].is_man() {
                    return None;
                }
                position.board.replace(to, start.board[from]);
            }
        }
        let is_sound = Side::BOTH.iter().all(|&side| is_sound_array(&position, start, side));
        is_sound.then(|| playable_text(&position))?
    })
}

/// The position less a few men of each side, as text. The two losses are about as mobile as each other, since a
/// game that is lost from the start tells little of what was missing. None if there are no such men.
pub fn unequal_armies(start: &Position, seed: u64) -> Option<String> {
    let (rules, mut random) = (start.rules(), Random::new(seed));
    let worth = |cell: &Square| mobility(start.shared_rules())[start.board[*cell].kind().index()];
    let groups = BySide::from_fn(|side| {
        let kinds = rules.kinds().filter(|&kind| !rules.piece(kind).spec.royal);
        let groups = kinds.map(|kind| start.board.squares_of(rules.man(side, kind)).to_vec());
        Vec::from_iter(groups.filter(|men| !men.is_empty()))
    });
    let all: Vec<Square> = [groups.a.concat(), groups.b.concat()].concat();
    let usual_man = all.iter().map(worth).sum::<f64>() / all.len() as f64;
    (0..SHUFFLES).find_map(|_| {
        let [a, b] = Side::BOTH.map(|side| some_men(groups[side].clone(), &mut random));
        let kinds = |men: &[Square]| men.iter().map(|&cell| start.board[cell].kind().0).collect::<Vec<_>>();
        let gap = a.iter().map(worth).sum::<f64>() - b.iter().map(worth).sum::<f64>();
        if gap.abs() > usual_man || kinds(&a) == kinds(&b) {
            return None;
        }
        let mut position = start.clone();
        a.into_iter().chain(b).for_each(|cell| _ = position.board.lift(cell));
        playable_text(&position)
    })
}

/// Up to three men from each of a few groups.
fn some_men(mut groups: Vec<Vec<Square>>, random: &mut Random) -> Vec<Square> {
    random.shuffle(&mut groups);
    groups.truncate(random.below(3 + groups.len() / 8));
    let some = |mut men: Vec<Square>| {
        men.sort();
        random.shuffle(&mut men);
        men.truncate(1 + random.below(men.len().min(3)));
        men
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
        let men = position.board.squares_of(rules.man(side, kind));
        (2 * men.iter().filter(|cell| cell.is_light()).count()).abs_diff(men.len()) <= 1
    };
    rules.kinds().filter(|&kind| rules.piece(kind).spec.opposite_colours).all(is_split)
        && rules.castlings[side].iter().all(|castling| {
            position.castlers(castling, side, Man::UNMOVED).is_some()
                || start.castlers(castling, side, Man::UNMOVED).is_none()
        })
}
