//! Sets of cells, as an ini file writes them and as a variant file does.

use std::collections::BTreeSet;

use bismar_fairy::spec::Region;
use bismar_game::{BySide, Side};

use super::settings::bad;

pub const MAX_SIZE: u8 = 25;

/// Both count from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub rank: u8,
    pub file: u8,
}

pub type Cells = BTreeSet<Cell>;

impl Cell {
    /// The cell that is to `side` what this one is to side A.
    pub fn seen_by(self, side: Side, ranks: u8) -> Cell {
        if side == Side::A { self } else { Cell { rank: (ranks + 1).saturating_sub(self.rank), ..self } }
    }

    pub fn name(self) -> String {
        format!("{}{}", char::from(b'a' + self.file - 1), self.rank)
    }
}

pub fn all((files, ranks): (u8, u8)) -> impl Iterator<Item = Cell> {
    (1..=ranks).flat_map(move |rank| (1..=files).map(move |file| Cell { rank, file }))
}

pub fn file_number(letter: &str) -> Option<u8> {
    match letter.as_bytes() {
        [letter @ b'a'..=b'z'] => Some(letter - b'a' + 1),
        _ => None,
    }
}

/// Cells beyond the board are left out, since a child often has a smaller one than its parent.
pub fn parse(text: &str, size: (u8, u8)) -> Result<Cells, String> {
    let mut cells = Cells::new();
    for item in text.split_whitespace().filter(|&item| item != "-") {
        let fault = || bad(item, "a cell such as `d4`, a rank such as `*8` or a file such as `a*`");
        let (file, rank) = item.split_at_checked(1).ok_or_else(fault)?;
        let file = (file != "*").then(|| file_number(file).ok_or_else(fault)).transpose()?;
        let rank: Option<u8> = (rank != "*").then(|| rank.parse().map_err(|_| fault())).transpose()?;
        let fits =
            |cell: &Cell| file.is_none_or(|it| it == cell.file) && rank.is_none_or(|it| it == cell.rank);
        cells.extend(all(size).filter(fits));
    }
    Ok(cells)
}

pub fn text(cells: &Cells, (files, ranks): (u8, u8)) -> String {
    let of_rank = |rank: u8| match cells.iter().filter(|cell| cell.rank == rank).collect::<Vec<_>>() {
        whole if whole.len() == usize::from(files) => vec![format!("*{rank}")],
        some => some.into_iter().map(|cell| cell.name()).collect(),
    };
    if cells.is_empty() {
        "-".to_owned()
    } else {
        (1..=ranks).flat_map(of_rank).collect::<Vec<_>>().join(" ")
    }
}

pub fn region(cells: &BySide<Cells>, size: (u8, u8)) -> Region {
    let mirrored: Cells = cells.a.iter().map(|cell| cell.seen_by(Side::B, size.1)).collect();
    let (a, b) = (text(&cells.a, size), text(&cells.b, size));
    if mirrored == cells.b { Region::Cells(a) } else { Region::BySide { a, b } }
}

/// None if the cells leave both sides the whole board.
pub fn restriction(cells: &BySide<Cells>, size: (u8, u8)) -> Option<Region> {
    let whole = all(size).count();
    (cells.a.len() < whole || cells.b.len() < whole).then(|| region(cells, size))
}
