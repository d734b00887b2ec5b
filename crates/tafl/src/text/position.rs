//! OpenTafl's position text: ranks between slashes, rank 1 first.

use std::collections::BTreeMap;

use bismar_game::Side;

use super::{TextError, check_size, check_width, letter, parse_letter, parse_side, side_name};
use crate::{Kind, Point, Position};

/// Reads a board and then, optionally, the side to move. Without one, `turn` moves.
pub fn parse_position(text: &str, turn: Side) -> Result<Position, TextError> {
    let text = text.trim();
    let (board, side) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    if !board.contains('/') {
        let remedy = "write the ranks between slashes, rank 1 first, as in /3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/";
        return Err(TextError::new(format!("`{text}` is not a position"), remedy));
    }
    if side.contains('/') {
        return Err(TextError::new("the position has a space among its ranks", "remove the space"));
    }
    let turn = if side.is_empty() { turn } else { parse_side(side.trim())? };
    let ranks = board.trim_matches('/').split('/');
    let size = ranks.clone().count();
    check_size(size)?;
    let mut pieces = BTreeMap::new();
    for (rank, text) in ranks.enumerate() {
        pieces.extend(parse_rank(text, rank, size)?);
    }
    Ok(Position { size, pieces, turn })
}

fn parse_rank(mut text: &str, rank: usize, size: usize) -> Result<Vec<(Point, Kind)>, TextError> {
    let (mut pieces, mut width) = (Vec::new(), 0usize);
    while let Some(first) = text.chars().next() {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            width = width.saturating_add(text[..digits].parse().unwrap_or(usize::MAX));
        } else {
            let kind = parse_letter(first)?;
            pieces.extend((width < size).then(|| (Point::new(width, rank), kind)));
            width = width.saturating_add(1);
        }
        text = &text[digits.max(1)..];
    }
    check_width(rank, width, size)?;
    Ok(pieces)
}

/// The board and the side to move.
pub fn position_text(position: &Position) -> String {
    format!("{} {}", board_text(position), side_name(position.turn))
}

pub fn board_text(position: &Position) -> String {
    let mut text = String::from("/");
    for rank in 0..position.size {
        let row: Vec<_> =
            (0..position.size).map(|file| position.pieces.get(&Point::new(file, rank))).collect();
        for run in row.chunk_by(|left, right| left.is_none() && right.is_none()) {
            match run[0] {
                Some(&kind) => text.push(letter(kind)),
                None => text.push_str(&run.len().to_string()),
            }
        }
        text.push('/');
    }
    text
}
