//! Finds the legal move that a text names, or says why there is none.

use bismar_game::MoveError;

use super::extension;
use super::letters::fit;
use super::moves::{move_text, move_text_in, parse_square, square_text};
use super::written::split_letter;
use crate::rules::Power;
use crate::spec::{Notation, Promotion};
use crate::{Action, Move, Position, Rules, Square, Wanted};

/// The legal move that a text names, by its squares or in SAN.
pub fn parse_move(position: &mut Position, text: &str) -> Result<Move, MoveError> {
    match position.outcome() {
        Some(outcome) => Err(MoveError::GameOver { text: text.trim().to_owned(), ending: outcome.ending }),
        None => find_move(position, text),
    }
}

/// The same, even if the game is over.
pub fn find_move(position: &mut Position, text: &str) -> Result<Move, MoveError> {
    let text = text.trim();
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    let (rules, squares) = (position.rules(), squares_in(position.rules(), text));
    let ground = |place: Square| rules.geometry.ground(place);
    let (bare, is_san) = (text.replace(['-', ','], ""), begins_with_piece(rules, text));
    let written_as = |typed: &str| {
        let is_it = |own: String| own == typed || !is_san && own.eq_ignore_ascii_case(typed);
        moves.iter().copied().find(|&legal| {
            (squares.is_empty() || squares.contains(&ground(legal.from())))
                && [Notation::Uci, Notation::Usi].iter().any(|&form| is_it(move_text_in(rules, legal, form)))
        })
    };
    // A demotion ends in a hyphen, and a wall follows a comma.
    let with_signs =
        || (rules.spec.demotion || rules.traits.extends_moves).then(|| written_as(text)).flatten();
    if let Some(legal) = with_signs().or_else(|| written_as(bare.trim_end_matches('='))) {
        return Ok(legal);
    }
    // A piece's letter is no file's: in xiangqi `C3b5` is the cannon on the third rank.
    let route = if is_san { squares_in(rules, split_letter(text).1) } else { squares };
    let by_san = extension::matches(position, &moves, text);
    let by_squares = by_route(position, &moves, &route, text).filter(|_| !is_san || by_san.is_empty());
    match (by_squares, by_san.as_slice()) {
        (Some(legal), _) | (None, &[legal]) => Ok(legal),
        (None, []) => Err(refusal(position, &route, text)),
        (None, several) => {
            let forms =
                Vec::from_iter(several.iter().take(8).map(|&legal| move_text(position.rules(), legal)));
            Err(MoveError::Illegal {
                text: text.to_owned(),
                reason: format!("it could be {}", forms.join(" or ")),
            })
        }
    }
}

/// Whether a text begins with a piece's capitals, and is not all in capitals.
fn begins_with_piece(rules: &Rules, text: &str) -> bool {
    let (letter, rest) = split_letter(text);
    !letter.is_empty()
        && rest.contains(|letter: char| letter.is_ascii_lowercase())
        && rules.kinds().any(|kind| fit(rules, kind, letter).is_some())
}

/// The squares that a text names one after another, in either form.
fn squares_in(rules: &Rules, text: &str) -> Vec<Square> {
    let (mut squares, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let longest =
            [3, 2].into_iter().find_map(|length| Some((parse_square(rules, rest.get(..length)?)?, length)));
        squares.extend(longest.map(|(square, _)| square));
        rest = &rest[longest.map_or(first.len_utf8(), |(_, length)| length)..];
    }
    squares
}

/// Other programs' ways: any route for a pass or a jump, legs parted by commas, castling onto the rook, and
/// a `+` after a promotion that was no choice.
fn by_route(position: &Position, moves: &[Move], squares: &[Square], text: &str) -> Option<Move> {
    let find = |test: &dyn Fn(Move) -> bool| {
        moves.iter().copied().find(|&legal| legal == legal.bare() && test(legal))
    };
    if ["pass", "@@@@", "--"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return find(&|legal| legal.action() == Action::Pass);
    }
    let (&from, rest) = squares.split_first()?;
    let (&to, way) = rest.split_last()?;
    let board = position.board();
    if !board[from].belongs_to(position.mover())
        || squares.windows(2).any(|leg| !way.is_empty() && leg[0].distance(leg[1]) > 2)
    {
        return None;
    }
    let mut taken: Vec<Square> =
        way.iter().copied().filter(|&square| board[square].is_piece() && square != to).collect();
    taken.dedup();
    let piece_type = position.rules().piece_type(board[from].kind());
    if from == to && taken.is_empty() {
        let may_pass = way.is_empty() || piece_type.powers.iter().any(Power::may_pass);
        return find(&|legal| may_pass && legal.action() == Action::Pass);
    }
    // A promotion's letter or any other tail makes it a move of another form.
    let (route, is_digit) = (text.trim_end_matches(['+', '=']), |c: char| c.is_ascii_digit());
    if squares_in(position.rules(), route).last() != Some(&to)
        || route.starts_with(is_digit) == route.ends_with(is_digit)
    {
        return None;
    }
    let is_step = |legal: Move| {
        legal.is_step()
            && (legal.from(), legal.to()) == (from, to)
            && legal.taken_on_the_way().eq(taken.iter().copied())
            && legal.place().is_none_or(|_| legal.action() == Action::Sweep)
    };
    let is_castling = |legal: Move| {
        legal.action() == Action::Castle
            && legal.from() == from
            && (legal.via() == Some(to) || legal.to() == to)
    };
    let is_promotion_right = |legal: Move| {
        legal.becomes().is_some() == text.ends_with('+') || piece_type.promotion == Promotion::OnCapture
    };
    find(&|legal| is_step(legal) && is_promotion_right(legal)).or_else(|| find(&is_castling))
}

fn refusal(position: &mut Position, squares: &[Square], text: &str) -> MoveError {
    let reason = match *squares {
        [from, .., to] => why_not(position, from, to),
        [] if !text.starts_with(['O', '0']) => {
            let remedy = "name two squares, such as e2e4 or 7g7f, or write SAN, such as Nf3".to_owned();
            return MoveError::Syntax { text: text.to_owned(), remedy };
        }
        _ => "no legal move fits it".to_owned(),
    };
    MoveError::Illegal { text: text.to_owned(), reason }
}

fn why_not(position: &mut Position, from: Square, to: Square) -> String {
    let rules = position.shared_rules().clone();
    let (name, ground) =
        (|square| square_text(&rules, square, rules.spec.notation), |place| rules.geometry.ground(place));
    let places = [from, from.twin()].into_iter().filter(|&place| ground(place) == from);
    let Some(piece) = places.map(|place| position.board()[place]).find(|piece| piece.is_piece()) else {
        return format!("there is no piece on {}", name(from));
    };
    let called = rules.piece_type(piece.kind()).name();
    let mut forms = Vec::new();
    position.candidates(Wanted::All, &mut forms);
    forms.retain(|form| (ground(form.from()), ground(form.to())) == (from, to));
    if !piece.belongs_to(position.mover()) {
        format!("the {called} on {} is the other side's", name(from))
    } else if forms.is_empty() {
        format!("the {called} on {} cannot go to {}", name(from), name(to))
    } else if let Some(&form) = forms.iter().find(|&&form| position.is_legal(form)) {
        format!("it must be written in full, such as {}", move_text(&rules, form))
    } else if forms.iter().any(|&form| position.survives_trial(form)) {
        "the rules call for another move here".to_owned()
    } else if position.is_in_check() {
        "it does not answer the check".to_owned()
    } else {
        "it leaves a royal piece in check, or breaks a rule about checks or protected pieces".to_owned()
    }
}
