//! Moves by their cells, in the UCI form `e7e8q` or the USI form `7g7f+`.

use bismar_game::MoveError;

use super::san;
use crate::spec::Notation;
use crate::{Action, Kind, Move, Position, Rules, Square};

pub fn square_text(rules: &Rules, place: Square, notation: Notation) -> String {
    let (geometry, cell) = (&rules.geometry, rules.geometry.ground(place));
    match notation {
        Notation::Usi if geometry.cells.contains(cell) => {
            format!(
                "{}{}",
                geometry.files - cell.file(),
                char::from(b'a' + (geometry.ranks - 1 - cell.rank()) as u8)
            )
        }
        _ => cell.to_string(),
    }
}

/// Reads either form.
pub(super) fn parse_square(rules: &Rules, text: &str) -> Option<Square> {
    let geometry = &rules.geometry;
    geometry.square(text).or_else(|| {
        let (number, letter) = text.split_at_checked(text.len().checked_sub(1)?)?;
        let file = geometry.files.checked_sub(number.parse().ok().filter(|&file| file > 0)?)?;
        let rank = geometry
            .ranks
            .checked_sub(usize::from(letter.bytes().next()?.to_ascii_lowercase().checked_sub(b'a')?) + 1)?;
        Some(Square::new(file, rank))
    })
}

/// It depends on the rules alone, and not on the position.
pub fn move_text(rules: &Rules, chosen: Move) -> String {
    move_text_in(rules, chosen, rules.spec.notation)
}

pub fn move_text_in(rules: &Rules, chosen: Move, notation: Notation) -> String {
    let name = |cell: Square| square_text(rules, cell, notation);
    let letter = |kind: Option<Kind>| kind.map_or("", |kind| rules.piece(kind).letter());
    let (from, to) = (name(chosen.from()), name(chosen.to()));
    let via = chosen.via().map(name).unwrap_or_default();
    match chosen.action() {
        Action::Step | Action::Sweep | Action::Passant => {
            let way: String =
                chosen.taken_on_the_way().filter(|_| chosen.action() != Action::Passant).map(name).collect();
            let promotion = match letter(chosen.becomes()) {
                form if form.starts_with('+') => "+".to_owned(),
                letter => letter.to_lowercase(),
            };
            let put_back = chosen
                .place()
                .filter(|_| chosen.action() != Action::Sweep)
                .map(|cell| format!("@{}", name(cell)));
            [letter(chosen.other()), &from, &way, &to, &promotion, &put_back.unwrap_or_default()].concat()
        }
        Action::Drop => {
            let price = chosen.other().map(|kind| format!("{}:", letter(Some(kind)))).unwrap_or_default();
            format!(
                "{price}{}{}{to}",
                letter(chosen.becomes()),
                if notation == Notation::Usi { '*' } else { '@' }
            )
        }
        Action::Castle if chosen.other().is_some() => from + &via,
        Action::Castle => from + &to,
        Action::Swap => format!("{from}:{to}"),
        Action::Pass => [from, via, to].concat(),
        Action::Remove => format!("x{to}"),
        Action::Accept => "accept".to_owned(),
        Action::Refuse => "refuse".to_owned(),
        Action::Null => "0000".to_owned(),
    }
}

/// The legal move that a text names, by its cells or in SAN.
pub fn parse_move(position: &mut Position, text: &str) -> Result<Move, MoveError> {
    let text = text.trim();
    if let Some(outcome) = position.outcome() {
        return Err(MoveError::GameOver { text: text.to_owned(), ending: outcome.ending });
    }
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    let (rules, cells) = (position.rules(), cells_in(position.rules(), text));
    let ground = |place: Square| rules.geometry.ground(place);
    let near: Vec<Move> = moves
        .iter()
        .copied()
        .filter(|legal| cells.is_empty() || cells.contains(&ground(legal.from())))
        .collect();
    let bare = text.replace(['-', ','], "");
    let is_written = |legal: &Move| {
        [Notation::Uci, Notation::Usi]
            .iter()
            .any(|&form| move_text_in(rules, *legal, form).eq_ignore_ascii_case(bare.trim_end_matches('=')))
    };
    let found = near.iter().copied().find(is_written).or_else(|| by_route(position, &moves, &cells, text));
    match (found, san::matches(position, &moves, text).as_slice()) {
        (Some(legal), _) | (None, &[legal]) => Ok(legal),
        (None, []) => Err(refusal(position, &cells, text)),
        (None, several) => {
            let forms: Vec<String> = several.iter().take(8).map(|&legal| move_text(rules, legal)).collect();
            Err(MoveError::Illegal {
                text: text.to_owned(),
                reason: format!("it could be {}", forms.join(" or ")),
            })
        }
    }
}

/// The cells that a text names one after another, in either form.
fn cells_in(rules: &Rules, text: &str) -> Vec<Square> {
    let (mut cells, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let longest =
            [3, 2].into_iter().find_map(|length| Some((parse_square(rules, rest.get(..length)?)?, length)));
        cells.extend(longest.map(|(cell, _)| cell));
        rest = &rest[longest.map_or(first.len_utf8(), |(_, length)| length)..];
    }
    cells
}

/// Other programs' ways: any route for a pass or a jump, legs parted by commas, castling onto the rook, and
/// a `+` after a promotion that was no choice.
fn by_route(position: &Position, moves: &[Move], cells: &[Square], text: &str) -> Option<Move> {
    let find = |test: &dyn Fn(Move) -> bool| moves.iter().copied().find(|&legal| test(legal));
    if ["pass", "@@@@", "--"].iter().any(|word| text.eq_ignore_ascii_case(word)) {
        return find(&|legal| legal.action() == Action::Pass);
    }
    let (&from, rest) = cells.split_first()?;
    let (&to, way) = rest.split_last()?;
    let board = position.board();
    if !board[from].belongs_to(position.mover())
        || cells.windows(2).any(|leg| !way.is_empty() && leg[0].distance(leg[1]) > 2)
    {
        return None;
    }
    let mut taken: Vec<Square> =
        way.iter().copied().filter(|&cell| board[cell].is_man() && cell != to).collect();
    taken.dedup();
    if from == to && taken.is_empty() {
        return find(&|legal| {
            legal.action() == Action::Pass
                && (way.is_empty()
                    || position.rules().piece(board[from].kind()).powers.iter().any(|power| power.may_pass()))
        });
    }
    let is_cell_last = cells_in(position.rules(), text.trim_end_matches(['+', '='])).last() == Some(&to)
        && text
            .trim_end_matches(['+', '='])
            .ends_with(|c: char| c.is_ascii_digit() != text.starts_with(|c: char| c.is_ascii_digit()));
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
    let promotes = text.ends_with('+');
    let by_capture =
        position.rules().piece(board[from].kind()).promotion == crate::spec::Promotion::OnCapture;
    let found = find(&|legal| is_step(legal) && (legal.becomes().is_some() == promotes || by_capture))
        .or_else(|| find(&is_castling));
    found.filter(|_| is_cell_last)
}

fn refusal(position: &mut Position, cells: &[Square], text: &str) -> MoveError {
    let illegal = |reason: String| MoveError::Illegal { text: text.to_owned(), reason };
    let (&[from, .., to], rules) = (cells, position.rules()) else {
        let is_move = !cells.is_empty() || text.starts_with(['O', '0']);
        let remedy = "name two cells, such as e2e4 or 7g7f, or write SAN, such as Nf3".to_owned();
        return if is_move {
            illegal("no legal move fits it".to_owned())
        } else {
            MoveError::Syntax { text: text.to_owned(), remedy }
        };
    };
    let name = |cell: Square| square_text(rules, cell, rules.spec.notation);
    let place = [from, from.twin()]
        .into_iter()
        .find(|&place| rules.geometry.ground(place) == from && position.board()[place].is_man());
    let Some(man) = place.map(|place| position.board()[place]) else {
        return illegal(format!("there is no man on {}", name(from)));
    };
    let piece = rules.piece(man.kind()).name();
    let mut candidates = Vec::new();
    position.candidates(crate::Wanted::All, &mut candidates);
    let ends = |candidate: &&Move| {
        [candidate.from(), candidate.to()].map(|place| rules.geometry.ground(place)) == [from, to]
    };
    let (forms, own): (Vec<Move>, _) =
        (candidates.iter().filter(ends).copied().collect(), man.belongs_to(position.mover()));
    let reasons = (
        format!("the {piece} on {} is the other side's", name(from)),
        format!("the {piece} on {} cannot go to {}", name(from), name(to)),
    );
    let (safe, legal) = (
        forms.iter().any(|&form| position.survives_trial(form)),
        forms.iter().copied().find(|&form| position.is_legal(form)),
    );
    illegal(match legal {
        _ if !own => reasons.0,
        _ if forms.is_empty() => reasons.1,
        Some(form) => format!("it must be written in full, such as {}", move_text(position.rules(), form)),
        None if safe => "the rules call for another move here".to_owned(),
        None if position.is_in_check() => "it does not answer the check".to_owned(),
        None => "it leaves a royal man in check, or breaks a rule about checks or protected men".to_owned(),
    })
}

/// The moves of a game's text, without its move numbers, comments, variations and result.
pub fn split_moves(text: &str) -> Vec<String> {
    let (mut plain, mut depth, mut closer) = (String::new(), 0u32, None);
    for letter in text.chars() {
        match (closer, letter) {
            (Some(end), _) => closer = Some(end).filter(|_| letter != end),
            (None, '{') => closer = Some('}'),
            (None, ';') => closer = Some('\n'),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            (None, _) if depth == 0 => {
                plain.push(letter);
                continue;
            }
            _ => {}
        }
        plain.push(' ');
    }
    let is_noise = |word: &str| {
        word.starts_with('$')
            || word.bytes().all(|byte| byte.is_ascii_digit() || b"!?".contains(&byte))
            || ["1-0", "0-1", "1/2-1/2", "½-½", "*", "e.p."].contains(&word)
    };
    let unnumbered = |word: &str| match word.rsplit_once('.') {
        Some((number, rest)) if number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => {
            rest.to_owned()
        }
        _ => word.to_owned(),
    };
    plain
        .split_whitespace()
        .map(|word| unnumbered(word.trim_end_matches(',')))
        .filter(|word| !is_noise(word))
        .collect()
}
