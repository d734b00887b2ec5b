//! The columns of the exports of games. Scripts rely on them, so a new one goes last.

use bismar_game::{GameResult, Side};

use super::writers::RowWriter;
use crate::archive::Played;
use crate::cell::Type::{Integer, Integers, Text};
use crate::cell::{Cell, Column};
use crate::error::Result;
use crate::words::result_code;

pub const GAMES: &[Column] = &[
    ("game", Integer),
    ("proposal", Text),
    ("stage", Text),
    ("nodes", Integer),
    ("ticket", Integer),
    ("candidate", Text),
    ("result", Text),
    ("ending", Text),
    ("draw_cause", Text),
    ("plies", Integer),
    ("opening_plies", Integer),
    ("start", Text),
    ("moves", Text),
    ("scores", Integers),
];

pub const POSITIONS: &[Column] = &[
    ("game", Integer),
    ("ply", Integer),
    ("proposal", Text),
    ("position", Text),
    ("mover", Text),
    ("score", Integer),
    ("move", Text),
    ("result", Text),
];

pub fn game(game: &Played, table: &mut dyn RowWriter) -> Result<()> {
    let (record, (start, moves, _)) = (&game.record, game.replay()?);
    table.row(&[
        game.number.into(),
        game.proposal().into(),
        game.stream.label.as_str().into(),
        game.stream.nodes.into(),
        game.ticket().into(),
        game.candidate().map(side_code).into(),
        result_code(record.result).into(),
        record.ending.as_str().into(),
        record.draw_cause.as_deref().into(),
        (moves.len() as u64).into(),
        u64::from(record.opening_plies).into(),
        start.into(),
        moves.join(" ").into(),
        Cell::Integers(record.scores.iter().map(|score| score.get()).collect()),
    ])
}

/// A row for each move that a player searched and chose. A game that an engine's failure ended has
/// none, since its result says nothing of its positions.
pub fn positions(game: &Played, table: &mut dyn RowWriter) -> Result<()> {
    let (record, mut referee) = (&game.record, game.referee()?);
    for ((&code, score), ply) in record.moves.iter().zip(&record.scores).zip(0..) {
        if let Some(score) = score.get().filter(|_| ply >= record.opening_plies && record.fault.is_none()) {
            table.row(&[
                game.number.into(),
                u64::from(ply).into(),
                game.proposal().into(),
                referee.position_text().into(),
                side_code(referee.chooser()).into(),
                score.into(),
                referee.move_text(code).into(),
                result_code(record.result).into(),
            ])?;
        }
        referee.play(code)?;
    }
    Ok(())
}

fn side_code(side: Side) -> &'static str {
    result_code(GameResult::win_for(side))
}
