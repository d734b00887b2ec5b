//! Referees the games of a ticket.

use std::time::{Instant, SystemTime};

use bismar_engine::{Adjudicator, Arbiter};
use bismar_game::{BySide, GameResult, Side, mix};
use bismar_ticket::{
    ADJUDICATION, Conduct, Fault, FaultKind, GameRecord, INSUFFICIENT_MATERIAL, Limit, PlayJob, Player,
    RESIGNATION, Telemetry, Timing,
};
use bismar_variants::Variant;

use crate::clock::Clocks;
use crate::context::Context;
use crate::outside::GameState;
use crate::outside::notation::write_move;
use crate::record::RecordedGame;
use crate::seat::{Seat, Turn};
use crate::{ArenaError, Host, opening, speed};

/// What the games of one ticket share.
struct Round<'a> {
    context: Context<'a>,
    job: &'a PlayJob,
    conduct: &'a Conduct,
    opening: GameRecord,
    clock_permille: Option<u32>,
}

/// The depth and the milliseconds of each move.
type Log = Vec<(u8, u32)>;

pub(crate) fn play(
    variant: &Variant,
    job: &PlayJob,
    conduct: &Conduct,
    host: &dyn Host,
) -> Result<Vec<GameRecord>, ArenaError> {
    let context = Context { variant, host };
    let has_clock = job
        .games
        .iter()
        .flat_map(|players| [&players.a, &players.b])
        .any(|player| matches!(player.limit(), Some(Limit::Clock(_))));
    let scale = conduct.clock_scale.as_ref().filter(|_| has_clock);
    let clock_permille = scale.map(|scale| speed::clock_permille(&context, scale)).transpose()?;
    let round = Round { opening: opening::choose(&context, job)?, context, job, conduct, clock_permille };
    let play_one = |(number, players): (usize, &BySide<Player>)| {
        let mut record = round.play(players, mix(job.seed, 1 + number as u64))?;
        if number == 0 {
            // The opening was found once, so its cost and its rejections count once.
            record.nodes += round.opening.nodes;
            record.rejected_openings = round.opening.rejected_openings;
        }
        Ok(record)
    };
    job.games.iter().enumerate().map(play_one).collect()
}

impl Round<'_> {
    fn play(&self, players: &BySide<Player>, seed: u64) -> Result<GameRecord, ArenaError> {
        let (game, started) = (RecordedGame::new(self.context.variant, self.job)?, SystemTime::now());
        let seat = |side: Side| {
            let player = players[side].with_clock_scaled(self.clock_permille.unwrap_or(1000));
            Seat::new(&self.context, &player, &*game.referee, self.job, mix(seed, side as u64))
        };
        let mut seats = BySide { a: seat(Side::A)?, b: seat(Side::B)? };
        let mut log = vec![(0, 0); self.opening.moves.len()];
        let mut record = self.referee(game, &mut seats, &mut log)?;

        let leave = |seat: Seat, side: Side| {
            let has_failed = record.fault.as_ref().is_some_and(|fault| fault.side == side);
            seat.leave(&self.context, (!has_failed).then(|| record.result.half_points(side)))
        };
        let usage = BySide { a: leave(seats.a, Side::A), b: leave(seats.b, Side::B) };
        let is_reproducible = players.a.is_reproducible() && players.b.is_reproducible();
        if !is_reproducible || self.job.games.len() == 2 {
            let (depths, millis) = log.into_iter().unzip();
            let started = started.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs();
            let timing = Timing { started, millis, clock_permille: self.clock_permille, players: usage };
            record.telemetry =
                Some(Box::new(Telemetry { depths, timing: (!is_reproducible).then_some(timing) }));
        }
        Ok(record)
    }

    fn referee(
        &self,
        mut game: RecordedGame,
        seats: &mut BySide<Seat>,
        log: &mut Log,
    ) -> Result<GameRecord, ArenaError> {
        let Round { context, opening, .. } = self;
        let mut clocks = Clocks::new(BySide::from_fn(|side| seats[side].limit));
        let needs_text = seats.a.is_outside() || seats.b.is_outside();
        let mut move_texts = Vec::new();
        for &code in &opening.moves {
            move_texts.extend(needs_text.then(|| write_move(&*game.referee, code)));
            clocks.count_opening_move(game.referee.chooser());
            game.play(code, None)?;
        }
        game.record.scores.clone_from(&opening.scores);
        game.record.opening_plies = opening.moves.len() as u32;

        let (adjudicator, mut arbiter) =
            (Adjudicator::of(context.variant, self.job), Arbiter::of(self.conduct));
        let mut ruling = None;
        while game.goes_on() {
            if let Some(result) = ruling.or_else(|| adjudicator?.verdict(&game.record.scores)) {
                return Ok(GameRecord { result, ending: ADJUDICATION.to_owned(), ..game.record });
            }
            let side = game.referee.chooser();
            let state =
                GameState { referee: &*game.referee, moves: &game.record.moves, move_texts: &move_texts };
            let seat = &mut seats[side];
            let unready = seat.prepare(context, &state)?;
            let began = Instant::now();
            let turn = unready.map_or_else(|| seat.choose(context, &state, clocks.go(side)), Ok)?;
            let spent = began.elapsed();
            let (kind, detail) = match turn {
                Turn::Moved { code, score, depth, nodes } => match clocks.charge(side, spent) {
                    Ok(()) => {
                        seat.spend(nodes, spent);
                        game.record.nodes += if seat.is_outside() { 0 } else { nodes };
                        move_texts.extend(needs_text.then(|| write_move(&*game.referee, code)));
                        log.push((depth.try_into().unwrap_or(u8::MAX), spent.as_millis() as u32));
                        game.play(code, score)?;
                        let scores = &game.record.scores;
                        ruling = arbiter.as_mut().and_then(|arbiter| {
                            arbiter.note(side, *scores.last()?, &*game.referee, scores.len())
                        });
                        continue;
                    }
                    Err(what) => (FaultKind::TimeLoss, seat.detail(what)),
                },
                Turn::Resigned => {
                    let (result, ending) = (GameResult::win_for(!side), RESIGNATION.to_owned());
                    return Ok(GameRecord { result, ending, ..game.record });
                }
                Turn::Drawn => {
                    return Ok(GameRecord { ending: INSUFFICIENT_MATERIAL.to_owned(), ..game.record });
                }
                Turn::Failed { kind, detail } => (kind, detail),
            };
            return Ok(game.close(Some(Fault { side, kind, detail })));
        }
        Ok(game.close(None))
    }
}
