//! Standard algebraic notation.

use crate::{Action, Move, Position, Square};

/// Without `+` or `#`. None for a move that SAN cannot describe.
pub(super) fn bare_san(position: &Position, moves: &[Move], legal: Move) -> Option<String> {
    let (rules, board) = (position.rules(), position.board());
    let (from, to) = (rules.geometry.ground(legal.from()), rules.geometry.ground(legal.to()));
    match legal.action() {
        Action::Castle => return Some(if is_short(legal) { "O-O" } else { "O-O-O" }.to_owned()),
        _ if !is_plain(legal) => return None,
        _ => {}
    }
    let (kind, is_capture) = (board[legal.from()].kind(), position.is_capture(legal));
    let is_rival = |other: &&Move| {
        is_plain(**other)
            && rules.geometry.ground(other.to()) == to
            && other.from() != legal.from()
            && board[other.from()].kind() == kind
    };
    let rivals: Vec<Square> =
        moves.iter().filter(is_rival).map(|other| rules.geometry.ground(other.from())).collect();
    let (origin, is_pawn) = (from.to_string(), is_unlettered(position, legal));
    let hint = match () {
        () if rivals.is_empty() && !(is_pawn && is_capture) => "",
        () if rivals.iter().all(|rival| rival.file() != from.file()) => &origin[..1],
        () if rivals.iter().all(|rival| rival.rank() != from.rank()) && !is_pawn => &origin[1..],
        () => &origin,
    };
    let letter = if is_pawn { "" } else { rules.piece_type(kind).letter() };
    let promotion =
        legal.becomes().map(|kind| format!("={}", rules.piece_type(kind).letter())).unwrap_or_default();
    Some(format!("{letter}{hint}{}{to}{promotion}", if is_capture { "x" } else { "" }))
}

fn is_plain(legal: Move) -> bool {
    legal.action() == Action::Step && legal.is_direct()
        || legal.action() == Action::EnPassant && legal.place().is_none()
}

fn is_short(castle: Move) -> bool {
    castle.via().is_some_and(|rook| rook > castle.from())
}

fn is_unlettered(position: &Position, step: Move) -> bool {
    let piece_type = position.rules().piece_type(position.board()[step.from()].kind());
    piece_type.spec.pawn && piece_type.letter() == "P"
}

/// The legal moves that a text could mean. It forgives needless detail and missing signs.
pub(super) fn matches(position: &Position, moves: &[Move], text: &str) -> Vec<Move> {
    let rules = position.rules();
    let text = text.trim_end_matches("e.p.").trim_end_matches(['+', '#', '!', '?']);
    let castling = text.replace(['0', 'o'], "O");
    if let Some(wing) = ["O-O-O", "O-O"].iter().position(|&form| castling == form) {
        return moves
            .iter()
            .copied()
            .filter(|&legal| legal.action() == Action::Castle && is_short(legal) == (wing == 1))
            .collect();
    }
    let Some(digits_end) = text.rfind(|c: char| c.is_ascii_digit()).map(|at| at + 1) else {
        return Vec::new();
    };
    let (body, promotion) =
        (&text[..digits_end], text[digits_end..].trim_matches(['=', '(', ')']).to_uppercase());
    let file_at = body.trim_end_matches(|c: char| c.is_ascii_digit()).len().saturating_sub(1);
    let Some((head, Some(to))) =
        body.split_at_checked(file_at).map(|(head, square)| (head, rules.geometry.square(square)))
    else {
        return Vec::new();
    };
    let (letter, hint) =
        head.split_at(head.find(|c: char| !c.is_ascii_uppercase() && c != '+').unwrap_or(head.len()));
    let hint = hint.strip_suffix(['x', ':', '-']).unwrap_or(hint);
    let is_named = |kind, name: &str| {
        rules.piece_type(kind).id == name
            || rules.piece_type(kind).spec.letters.iter().any(|known| known == name)
    };
    let fits = |legal: &Move| {
        let from = rules.geometry.ground(legal.from()).to_string();
        if legal.action() == Action::Drop {
            return hint == "@"
                && legal.other().is_none()
                && legal
                    .becomes()
                    .is_some_and(|kind| is_named(kind, if letter.is_empty() { "P" } else { letter }));
        }
        let is_promotion_right =
            legal.becomes().map_or(promotion.is_empty(), |kind| is_named(kind, &promotion));
        is_plain(*legal)
            && (is_named(position.board()[legal.from()].kind(), letter)
                || letter.is_empty() && (is_unlettered(position, *legal) || hint == from))
            && (hint.is_empty() && !(letter.is_empty() && position.is_capture(*legal))
                || [&from[..], &from[..1], &from[1..]].contains(&hint))
            && is_promotion_right
    };
    moves.iter().copied().filter(|legal| rules.geometry.ground(legal.to()) == to).filter(fits).collect()
}
