//! Referees the games of a ticket.

use bismar_engine::start_position;
use bismar_game::{BySide, GameResult, MoveCode, PLY_CAP, mix};
use bismar_ticket::{Fault, GameRecord, INSUFFICIENT_MATERIAL, PlayJob, Player, PlyScore, RESIGNATION};
use bismar_variants::{Referee, Variant};

use crate::outside::Table;
use crate::outside::notation::write_move;
use crate::seat::{Seat, Stage, Turn};
use crate::{ArenaError, Host, opening};

/// A game in progress, with its record.
pub(crate) struct Sheet {
    pub referee: Box<dyn Referee>,
    pub record: GameRecord,
    max_plies: usize,
}

impl Sheet {
    pub fn new(variant: &Variant, job: &PlayJob) -> Result<Sheet, ArenaError> {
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
            nodes: 0,
        };
        Ok(Sheet { referee, record, max_plies: job.max_plies as usize })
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

    fn close(self, fault: Option<Fault>) -> GameRecord {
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

pub(crate) fn play(variant: &Variant, job: &PlayJob, host: &dyn Host) -> Result<Vec<GameRecord>, ArenaError> {
    let stage = Stage { variant, host };
    let opening = opening::choose(&stage, job)?;
    let play_one = |(number, players): (usize, &BySide<Player>)| {
        let mut record = play_game(&stage, job, &opening, players, mix(job.seed, 1 + number as u64))?;
        if number == 0 {
            // The opening was found once, so its cost and its rejections count once.
            record.nodes += opening.nodes;
            record.rejected_openings = opening.rejected_openings;
        }
        Ok(record)
    };
    job.games.iter().enumerate().map(play_one).collect()
}

fn play_game(
    stage: &Stage,
    job: &PlayJob,
    opening: &GameRecord,
    players: &BySide<Player>,
    seed: u64,
) -> Result<GameRecord, ArenaError> {
    let mut sheet = Sheet::new(stage.variant, job)?;
    let mut seats = BySide {
        a: Seat::new(stage, &players.a, &*sheet.referee, job.variation, mix(seed, 0))?,
        b: Seat::new(stage, &players.b, &*sheet.referee, job.variation, mix(seed, 1))?,
    };
    let mut clocks = BySide::from_fn(|side| seats[side].starting_time());
    let needs_text = seats.a.is_outside() || seats.b.is_outside();
    let mut move_texts = Vec::new();
    for &code in &opening.moves {
        move_texts.extend(needs_text.then(|| write_move(&*sheet.referee, code)));
        sheet.play(code, None)?;
    }
    sheet.record.scores.clone_from(&opening.scores);
    sheet.record.opening_plies = opening.moves.len() as u32;

    while sheet.goes_on() {
        let side = sheet.referee.chooser();
        let table = Table { referee: &*sheet.referee, moves: &sheet.record.moves, move_texts: &move_texts };
        match seats[side].take_turn(stage, &table, &mut clocks)? {
            Turn::Moved { code, score, nodes } => {
                move_texts.extend(needs_text.then(|| write_move(&*sheet.referee, code)));
                sheet.record.nodes += nodes;
                sheet.play(code, score)?;
            }
            Turn::Resigned => {
                let (result, ending) = (GameResult::win_for(!side), RESIGNATION.to_owned());
                return Ok(GameRecord { result, ending, ..sheet.record });
            }
            Turn::Drawn => {
                return Ok(GameRecord { ending: INSUFFICIENT_MATERIAL.to_owned(), ..sheet.record });
            }
            Turn::Failed { kind, detail } => return Ok(sheet.close(Some(Fault { side, kind, detail }))),
        }
    }
    Ok(sheet.close(None))
}
