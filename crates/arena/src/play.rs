//! Referees the games of a ticket.

use bismar_engine::Adjudicator;
use bismar_game::{BySide, GameResult, mix};
use bismar_ticket::{ADJUDICATION, Fault, GameRecord, INSUFFICIENT_MATERIAL, PlayJob, Player, RESIGNATION};
use bismar_variants::Variant;

use crate::context::Context;
use crate::outside::GameState;
use crate::outside::notation::write_move;
use crate::record::RecordedGame;
use crate::seat::{Seat, Turn};
use crate::{ArenaError, Host, opening};

pub(crate) fn play(variant: &Variant, job: &PlayJob, host: &dyn Host) -> Result<Vec<GameRecord>, ArenaError> {
    let context = Context { variant, host };
    let opening = opening::choose(&context, job)?;
    let play_one = |(number, players): (usize, &BySide<Player>)| {
        let mut record = play_game(&context, job, &opening, players, mix(job.seed, 1 + number as u64))?;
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
    context: &Context,
    job: &PlayJob,
    opening: &GameRecord,
    players: &BySide<Player>,
    seed: u64,
) -> Result<GameRecord, ArenaError> {
    let mut game = RecordedGame::new(context.variant, job)?;
    let mut seats = BySide {
        a: Seat::new(context, &players.a, &*game.referee, job, mix(seed, 0))?,
        b: Seat::new(context, &players.b, &*game.referee, job, mix(seed, 1))?,
    };
    let mut clocks = BySide::from_fn(|side| seats[side].starting_time());
    let needs_text = seats.a.is_outside() || seats.b.is_outside();
    let mut move_texts = Vec::new();
    for &code in &opening.moves {
        move_texts.extend(needs_text.then(|| write_move(&*game.referee, code)));
        game.play(code, None)?;
    }
    game.record.scores.clone_from(&opening.scores);
    game.record.opening_plies = opening.moves.len() as u32;

    let adjudicator = Adjudicator::of(context.variant, job);
    while game.goes_on() {
        if let Some(result) = adjudicator.and_then(|adjudicator| adjudicator.verdict(&game.record.scores)) {
            return Ok(GameRecord { result, ending: ADJUDICATION.to_owned(), ..game.record });
        }
        let side = game.referee.chooser();
        let state = GameState { referee: &*game.referee, moves: &game.record.moves, move_texts: &move_texts };
        match seats[side].take_turn(context, &state, &mut clocks)? {
            Turn::Moved { code, score, nodes } => {
                move_texts.extend(needs_text.then(|| write_move(&*game.referee, code)));
                game.record.nodes += nodes;
                game.play(code, score)?;
            }
            Turn::Resigned => {
                let (result, ending) = (GameResult::win_for(!side), RESIGNATION.to_owned());
                return Ok(GameRecord { result, ending, ..game.record });
            }
            Turn::Drawn => {
                return Ok(GameRecord { ending: INSUFFICIENT_MATERIAL.to_owned(), ..game.record });
            }
            Turn::Failed { kind, detail } => return Ok(game.close(Some(Fault { side, kind, detail }))),
        }
    }
    Ok(game.close(None))
}
