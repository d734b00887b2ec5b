//! Keeps a game's record as it is played.

use bismar_engine::start_position;
use bismar_game::{BySide, GameResult, MoveCode, PLY_CAP};
use bismar_ticket::{Fault, GameRecord, PlayJob, PlyScore};
use bismar_variants::{Referee, Variant};

use crate::ArenaError;

pub(crate) struct RecordedGame {
    pub referee: Box<dyn Referee>,
    pub record: GameRecord,
    max_plies: usize,
}

impl RecordedGame {
    pub fn new(variant: &Variant, job: &PlayJob) -> Result<RecordedGame, ArenaError> {
        let position = start_position(variant, job);
        let referee = match &position {
            Some(position) => variant.referee_at(position).map_err(ArenaError::bad_ticket)?,
            None => variant.referee(),
        };
        let record = GameRecord {
            position,
            moves: Vec::new(),
            scores: Vec::new(),
            opening_plies: 0,
            rejected_openings: BySide::both(0),
            result: GameResult::Draw,
            ending: PLY_CAP.to_owned(),
            draw_cause: None,
            fault: None,
            telemetry: None,
            nodes: 0,
        };
        Ok(RecordedGame { referee, record, max_plies: job.max_plies as usize })
    }

    pub fn goes_on(&self) -> bool {
        self.record.moves.len() < self.max_plies && self.referee.outcome().is_none()
    }

    /// `score` is the mover's.
    pub fn play(&mut self, code: MoveCode, score: Option<i32>) -> Result<(), ArenaError> {
        let sign = self.referee.chooser().sign();
        self.referee.play(code).map_err(ArenaError::bad_ticket)?;
        self.record.moves.push(code);
        self.record
            .scores
            .push(score.map_or(PlyScore::NONE, |score| PlyScore::new(score.saturating_mul(sign))));
        Ok(())
    }

    pub fn close(self, fault: Option<Fault>) -> GameRecord {
        let mut record = self.record;
        if let Some(fault) = &fault {
            (record.result, record.ending) =
                (GameResult::win_for(!fault.side), fault.kind.ending().to_owned());
        } else if let Some(outcome) = self.referee.outcome() {
            (record.result, record.ending) = (outcome.result, outcome.ending.to_owned());
        }
        if record.result == GameResult::Draw {
            record.draw_cause =
                self.referee.stronghold().map(|stronghold| stronghold.cause.name().to_owned());
        }
        GameRecord { fault, ..record }
    }
}
