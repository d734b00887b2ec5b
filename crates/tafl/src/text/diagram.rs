//! A board drawn in letters, top rank first.

use std::collections::BTreeMap;

use bismar_game::Side;

use super::{TextError, check_size, check_width, letter, parse_letter};
use crate::{Kind, Point, Position};

const FILES: &str = "abcdefghijklmnopqrs";

/// Spaces, frames and the labels of ranks and files are optional.
pub fn parse_diagram(text: &str, turn: Side) -> Result<Position, TextError> {
    let rows: Vec<(usize, &str)> = text.lines().enumerate().filter(|(_, line)| is_rank(line)).collect();
    let size = rows.len();
    check_size(size)?;
    let mut pieces = BTreeMap::new();
    for (rank, (line, row)) in (0..size).rev().zip(rows) {
        pieces.extend(parse_row(row, rank, size).map_err(|error| error.on_line(line))?);
    }
    Ok(Position { size, pieces, turn })
}

fn is_rank(line: &str) -> bool {
    let marks: String = line.chars().filter(|&mark| !is_padding(mark) && !"+-=".contains(mark)).collect();
    !FILES.starts_with(&marks.to_ascii_lowercase())
}

fn is_padding(mark: char) -> bool {
    mark.is_whitespace() || mark == '|'
}

fn parse_row(row: &str, rank: usize, size: usize) -> Result<Vec<(Point, Kind)>, TextError> {
    let row = row.trim_matches(is_padding);
    let is_digit = |mark: char| mark.is_ascii_digit();
    let labels = [row.split(|mark| !is_digit(mark)).next(), row.rsplit(|mark| !is_digit(mark)).next()];
    if let Some(label) = labels.into_iter().flatten().find(|it| !it.is_empty() && it.parse() != Ok(rank + 1))
    {
        let message = format!("rank {} is labelled {label}", rank + 1);
        return Err(TextError::new(message, format!("draw the top rank first, from {size} down to 1")));
    }
    let marks = row.trim_matches(is_digit).chars().filter(|&mark| !is_padding(mark));
    let cells: Vec<Option<Kind>> = marks.map(parse_cell).collect::<Result<_, _>>()?;
    check_width(rank, cells.len(), size)?;
    Ok(cells
        .into_iter()
        .enumerate()
        .filter_map(|(file, kind)| Some((Point::new(file, rank), kind?)))
        .collect())
}

fn parse_cell(mark: char) -> Result<Option<Kind>, TextError> {
    if matches!(mark, '.' | '·') {
        return Ok(None);
    }
    parse_letter(mark).map(Some).map_err(|error| TextError {
        remedy: format!("{}, with `.` for an empty point", error.remedy),
        ..error
    })
}

/// The board with its labels.
pub fn diagram(position: &Position) -> String {
    let size = position.size;
    let margin = size.to_string().len();
    let mut text = String::new();
    for rank in (0..size).rev() {
        text += &format!("{:margin$}", rank + 1);
        for file in 0..size {
            text.extend([
                ' ',
                position.pieces.get(&Point::new(file, rank)).map_or('.', |&kind| letter(kind)),
            ]);
        }
        text.push('\n');
    }
    text += &" ".repeat(margin);
    text.extend(FILES[..size].chars().flat_map(|file| [' ', file]));
    text + "\n"
}
