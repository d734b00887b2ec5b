//! Sets of squares, as an ini file writes them and as a variant file does.

use std::collections::BTreeSet;

use bismar_fairy::spec::Region;
use bismar_game::{BySide, Side};

use super::remark::bad;

pub const MAX_SIZE: u8 = 25;

/// Both count from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    pub rank: u8,
    pub file: u8,
}

pub type Squares = BTreeSet<Square>;

impl Square {
    /// The square that is to `side` what this one is to side A.
    pub fn seen_by(self, side: Side, ranks: u8) -> Square {
        if side == Side::A { self } else { Square { rank: (ranks + 1).saturating_sub(self.rank), ..self } }
    }

    pub fn name(self) -> String {
        format!("{}{}", char::from(b'a' + self.file - 1), self.rank)
    }
}

pub fn all((files, ranks): (u8, u8)) -> impl Iterator<Item = Square> {
    (1..=ranks).flat_map(move |rank| (1..=files).map(move |file| Square { rank, file }))
}

pub fn file_number(letter: &str) -> Option<u8> {
    match letter.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(letter - b'a' + 1),
        _ => None,
    }
}

/// Squares beyond the board are left out, since a child often has a smaller one than its parent.
pub fn parse(text: &str, size: (u8, u8)) -> Result<Squares, String> {
    let mut squares = Squares::new();
    for item in text.split_whitespace().filter(|&item| item != "-") {
        let fault = || bad(item, "a square such as `d4`, a rank such as `*8` or a file such as `a*`");
        let (file, rank) = item.split_at_checked(1).ok_or_else(fault)?;
        let file = (file != "*").then(|| file_number(file).ok_or_else(fault)).transpose()?;
        let rank: Option<u8> = (rank != "*").then(|| rank.parse().map_err(|_| fault())).transpose()?;
        let fits = |square: &Square| {
            file.is_none_or(|it| it == square.file) && rank.is_none_or(|it| it == square.rank)
        };
        squares.extend(all(size).filter(fits));
    }
    Ok(squares)
}

pub fn text(squares: &Squares, (files, ranks): (u8, u8)) -> String {
    let of_rank = |rank: u8| match squares.iter().filter(|square| square.rank == rank).collect::<Vec<_>>() {
        whole if whole.len() == usize::from(files) => vec![format!("*{rank}")],
        some => some.into_iter().map(|square| square.name()).collect(),
    };
    if squares.is_empty() {
        "-".to_owned()
    } else {
        (1..=ranks).flat_map(of_rank).collect::<Vec<_>>().join(" ")
    }
}

pub fn region(squares: &BySide<Squares>, size: (u8, u8)) -> Region {
    let mirrored: Squares = squares.a.iter().map(|square| square.seen_by(Side::B, size.1)).collect();
    let (a, b) = (text(&squares.a, size), text(&squares.b, size));
    if mirrored == squares.b { Region::Squares(a) } else { Region::BySide { a, b } }
}

/// None if the squares leave both sides the whole board.
pub fn restriction(squares: &BySide<Squares>, size: (u8, u8)) -> Option<Region> {
    let whole = all(size).count();
    (squares.a.len() < whole || squares.b.len() < whole).then(|| region(squares, size))
}
