//! The text of a game.

use super::moves::move_text_in;
use super::reading::find_move;
use super::san::bare_san;
use crate::spec::Notation;
use crate::{Move, Position};

/// A legal move in SAN, with `+` or `#`. One that would not read back so is written by its squares.
pub fn san(position: &mut Position, legal: Move) -> String {
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    let written =
        bare_san(position, &moves, legal).filter(|text| find_move(position, text).ok() == Some(legal));
    let Some(text) = written else { return move_text_in(position.rules(), legal, Notation::Uci) };
    position.play(legal);
    let sign = match position.outcome() {
        Some(outcome) if outcome.ending == "checkmate" => "#",
        _ if position.is_checked() && !position.is_undecided() => "+",
        _ => "",
    };
    position.undo();
    text + sign
}

/// The moves of a game's text, without its move numbers, comments, variations and result.
pub fn split_moves(text: &str) -> Vec<String> {
    let (mut plain, mut depth, mut closer) = (String::new(), 0u32, None);
    for letter in text.trim_start_matches('\'').chars() {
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
