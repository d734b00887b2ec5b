//! Moves as OpenTafl (`Ke5-e8xe9/d8+`), aagenielsen.dk (`e5-e8xe9xd8`) and UCI (`e5e8`) write them.

use std::collections::BTreeSet;

use bismar_game::{Game, MoveError};

use super::{letter, side_name};
use crate::ending::{ESCAPE, KING_CAPTURED};
use crate::{Direction, Kind, Move, Point, Tafl};

/// Words that close a record without being moves.
const LAST_WORDS: [&str; 5] = ["timeout", "resigned", "resign", "draw", "---"];

struct Written {
    step: Move,
    by_king: bool,
    captures: BTreeSet<Point>,
}

/// The moves of a game's text, without turn numbers or a last word such as `timeout`.
pub fn split_moves(text: &str) -> Vec<String> {
    let mut moves: Vec<String> = Vec::new();
    for word in text.split(|mark: char| mark.is_whitespace() || mark == ',' || mark == ';') {
        let word = word.trim_start_matches(|mark: char| mark.is_ascii_digit() || mark == '.' || mark == '…');
        match (word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')), moves.last_mut()) {
            (Some(captures), Some(last)) => last.push_str(captures),
            _ if word.is_empty() => {}
            _ => moves.push(word.to_owned()),
        }
    }
    moves.pop_if(|last| LAST_WORDS.contains(&last.to_ascii_lowercase().as_str()));
    moves
}

/// The legal move that `text` names. If it lists captures, they must be just the men that it takes.
pub fn parse_move(game: &Tafl, text: &str) -> Result<Move, MoveError> {
    let written = read(text).ok_or_else(|| MoveError::Syntax {
        text: text.to_owned(),
        remedy: "write its two points, such as d2-e2".to_owned(),
    })?;
    if let Some(outcome) = game.outcome() {
        return Err(MoveError::GameOver { text: text.to_owned(), ending: outcome.ending });
    }
    match objection(game, &written) {
        Some(reason) => Err(MoveError::Illegal { text: text.to_owned(), reason }),
        None => Ok(written.step),
    }
}

/// Plays a legal move and writes it in full, as OpenTafl's records do.
pub fn play_recorded(game: &mut Tafl, legal: Move) -> String {
    let by_king = legal != Move::PASS && legal.from() == game.king();
    game.play(legal);
    let mut text = format!("{}{legal}", if by_king { "K" } else { "" });
    let mut taken: Vec<String> = captures(game).iter().map(Point::to_string).collect();
    let ending = game.outcome().map(|outcome| outcome.ending);
    if ending == Some(KING_CAPTURED) {
        taken.push(format!("{}{}", letter(Kind::King), game.king()));
    }
    if !taken.is_empty() {
        text += &format!("x{}", taken.join("/"));
    }
    text + match ending {
        Some(KING_CAPTURED) => "++",
        Some(ESCAPE) => "--",
        _ => "",
    }
}

fn captures(game: &Tafl) -> BTreeSet<Point> {
    game.last_captures().iter().copied().collect()
}

fn read(text: &str) -> Option<Written> {
    let text = text.trim().to_ascii_lowercase().replace(['–', '—'], "-").replace('×', "x");
    if text == "pass" || text == "0000" {
        return Some(Written { step: Move::PASS, by_king: false, captures: BTreeSet::new() });
    }
    let (by_king, rest) = strip_piece(text.trim_end_matches(['+', '-', '#', '!', '?']));
    let (from, rest) = take_point(rest)?;
    let (to, rest) = take_point(rest.strip_prefix('-').unwrap_or(rest))?;
    let captures = match rest {
        "" => BTreeSet::new(),
        _ => {
            let listed = rest.strip_prefix('x')?.split(['x', '/']);
            listed.map(|taken| strip_piece(taken).1.parse().ok()).collect::<Option<_>>()?
        }
    };
    Some(Written { step: Move::new(from, to), by_king, captures })
}

/// `k` is also a file, so it names the king only before another letter.
fn strip_piece(text: &str) -> (bool, &str) {
    match text.as_bytes() {
        [piece @ (b'k' | b't'), b'a'..=b'z', ..] => (*piece == b'k', &text[1..]),
        _ => (false, text),
    }
}

fn take_point(text: &str) -> Option<(Point, &str)> {
    let digits = text.bytes().skip(1).take_while(u8::is_ascii_digit).count();
    let (point, rest) = text.split_at_checked(1 + digits)?;
    Some((point.parse().ok()?, rest))
}

fn objection(game: &Tafl, written: &Written) -> Option<String> {
    let step = written.step;
    if step == Move::PASS {
        return (!game.is_legal(step)).then(|| "a side may pass only when it has no move".to_owned());
    }
    let size = game.size();
    if let Some(outside) = [step.from(), step.to()].into_iter().find(|point| !point.is_on_board(size)) {
        return Some(format!("{outside} is off the {size}x{size} board"));
    }
    if !game.is_legal(step) {
        return Some(why_illegal(game, step.from(), step.to()));
    }
    if written.by_king && step.from() != game.king() {
        return Some(format!("the king is on {}", game.king()));
    }
    wrong_captures(game, written)
}

fn why_illegal(game: &Tafl, from: Point, to: Point) -> String {
    let Some(kind) = game.piece_at(from) else { return format!("{from} is empty") };
    if kind.side() != game.chooser() {
        return format!("it is the {}' turn, and {from} is not theirs", side_name(game.chooser()));
    }
    let Some(path) = Direction::ALL.into_iter().find_map(|direction| path(from, to, direction, game.size()))
    else {
        return "a piece moves to another point of its rank or file".to_owned();
    };
    let (rules, throne) = (game.rules(), game.layout().throne);
    let range = usize::from(rules.range(kind));
    if let Some(taken) = path.iter().find(|&&point| game.piece_at(point).is_some()) {
        format!("{taken} is occupied")
    } else if range > 0 && path.len() > range {
        format!("the range of this piece is {range}")
    } else if !game.layout().may_stop(kind, to) {
        format!("this piece may not stop on {to}")
    } else if to != throne && path.contains(&throne) && !rules.throne_cross.contains(kind) {
        "this piece may not cross the throne".to_owned()
    } else if let Some(camp) = path.iter().find(|point| rules.camps.contains(point)) {
        format!("{camp} is in a camp")
    } else {
        "it would repeat a position".to_owned()
    }
}

/// The points after `from`, up to and including `to`, if `to` lies in that direction.
fn path(from: Point, to: Point, direction: Direction, size: usize) -> Option<Vec<Point>> {
    let ray = std::iter::successors(Some(from.step(direction)), |point| Some(point.step(direction)));
    let mut path: Vec<Point> = ray.take_while(|point| point.is_on_board(size)).collect();
    path.truncate(path.iter().position(|&point| point == to)? + 1);
    Some(path)
}

fn wrong_captures(game: &Tafl, written: &Written) -> Option<String> {
    if written.captures.is_empty() {
        return None;
    }
    let mut after = game.clone();
    after.play(written.step);
    let (taken, mut listed) = (captures(&after), written.captures.clone());
    if after.outcome().is_some_and(|outcome| outcome.ending == KING_CAPTURED) {
        listed.remove(&game.king());
    }
    let names: Vec<String> = taken.iter().map(Point::to_string).collect();
    let names = if taken.is_empty() { "no man".to_owned() } else { names.join(" and ") };
    (listed != taken).then(|| format!("under these rules it takes {names}"))
}
