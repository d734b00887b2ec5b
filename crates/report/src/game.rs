//! One game written out, for `bismar game` and the exports.

use std::fmt;

use bismar_game::{GameResult, Side};
use bismar_input::printable;
use serde::Serialize;

use crate::archive::Played;
use crate::error::Result;
use crate::words;
use crate::words::Sides;

#[derive(Serialize)]
pub struct Transcript {
    pub game: u64,
    pub proposal: String,
    pub stage: String,
    pub nodes: Option<u64>,
    pub candidate: Option<Side>,
    pub start: String,
    pub moves: Vec<String>,
    /// Side A's view, for each move that was searched.
    pub scores: Vec<Option<i32>>,
    /// Side A's chances of a loss, a draw and a win at each of those scores, where they were measured.
    pub chances: Vec<Option<[f64; 3]>>,
    /// For each move, the depth of its search and its milliseconds. Each list is empty unless it was recorded.
    pub depths: Vec<u8>,
    pub millis: Vec<u32>,
    pub opening_plies: u32,
    pub plies: usize,
    /// The last position.
    pub position: String,
    pub result: GameResult,
    pub ending: String,
    pub draw_cause: Option<String>,
    /// What went wrong with an engine, and its last output.
    pub fault: Option<String>,
    #[serde(skip)]
    conclusion: String,
    #[serde(skip)]
    diagram: String,
}

impl Played<'_> {
    /// The start position and the moves as text, with a referee at the end of the game.
    pub(crate) fn replay(&self) -> Result<(String, Vec<String>, Box<dyn bismar_variants::Referee>)> {
        let mut referee = self.referee()?;
        let start = referee.position_text();
        let mut moves = Vec::with_capacity(self.record.moves.len());
        for &code in &self.record.moves {
            moves.push(referee.move_text(code));
            referee.play(code)?;
        }
        Ok((start, moves, referee))
    }

    pub fn transcript(&self) -> Result<Transcript> {
        let (start, moves, referee) = self.replay()?;
        let record = &self.record;
        Ok(Transcript {
            game: self.number,
            proposal: self.proposal().to_owned(),
            stage: self.stream.label.clone(),
            nodes: self.stream.nodes,
            candidate: self.candidate(),
            start,
            plies: moves.len(),
            moves,
            scores: record.scores.iter().map(|score| score.get()).collect(),
            chances: self.chances(),
            depths: record.telemetry.as_ref().map(|it| it.depths.clone()).unwrap_or_default(),
            millis: record.timing().map(|it| it.millis.clone()).unwrap_or_default(),
            opening_plies: record.opening_plies,
            position: referee.position_text(),
            result: record.result,
            ending: record.ending.clone(),
            draw_cause: record.draw_cause.clone(),
            fault: record.fault.as_ref().map(|fault| fault.detail.clone()),
            conclusion: words::conclusion(self, Sides::of(&self.variant)),
            diagram: referee.diagram(),
        })
    }

    /// The game as an OpenTafl record.
    pub fn otg(&self) -> Result<String> {
        let round = self.number.to_string();
        let event = self.event();
        let tags = [("event", event.as_str()), ("round", &round), ("termination", &self.record.ending)];
        let (position, moves) = (self.record.position.as_deref(), &self.record.moves);
        Ok(self.variant.otg(position, moves, Some(self.record.result), &tags)?)
    }

    pub(crate) fn event(&self) -> String {
        format!("{}: {}, {}", self.plan.name, self.proposal(), self.stream.label)
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Game {}: {}, {}", self.game, printable(&self.proposal), printable(&self.stage))?;
        writeln!(f, "{}\n\nStart: {}\n", printable(&self.conclusion), self.start)?;
        for moves in self.moves.chunks(10) {
            writeln!(f, "{}", moves.join(" "))?;
        }
        writeln!(f, "\n{}", self.diagram.trim_end())?;
        self.fault
            .iter()
            .flat_map(|fault| fault.lines())
            .try_for_each(|line| writeln!(f, "{}", printable(line)))
    }
}
