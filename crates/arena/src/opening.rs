//! Picks a ticket's opening from its seed.

use bismar_engine::{Budget, is_proved};
use bismar_game::{BySide, Random, Side, mix};
use bismar_ticket::{GameRecord, Limit, PlayJob, Searcher};

use crate::ArenaError;
use crate::context::Context;
use crate::outside::Go;
use crate::record::RecordedGame;

/// A decided random opening is drawn again this often at most, and then played as it is.
const MAX_REDRAWS: u8 = 10;
/// The budget of the search that tells whether a random opening is decided.
const SHALLOW_NODES: u64 = 300;

/// The record of the opening alone.
pub(crate) fn choose(context: &Context, job: &PlayJob) -> Result<GameRecord, ArenaError> {
    let mut random = Random::new(mix(job.seed, 0));
    let mut rejected = BySide::both(0);
    let mut game = loop {
        let game = book_and_random_plies(context, job, &mut random)?;
        let may_redraw = job.opening.random_plies > 0 && rejected.a + rejected.b < MAX_REDRAWS;
        match if may_redraw { decided(context, job, &game)? } else { None } {
            Some(winner) => rejected[winner] += 1,
            None => break game,
        }
    };
    game.record.rejected_openings = rejected;
    if job.opening.plies > 0 {
        guided_plies(context, job, &mut game, &mut random)?;
    }
    Ok(game.record)
}

fn book_and_random_plies(
    context: &Context,
    job: &PlayJob,
    random: &mut Random,
) -> Result<RecordedGame, ArenaError> {
    let mut game = RecordedGame::new(context.variant, job)?;
    for &code in job.opening.moves.iter().take(job.max_plies as usize) {
        game.play(code, None)?;
    }
    for _ in 0..job.opening.random_plies {
        if !game.goes_on() {
            break;
        }
        game.play(*random.pick(&game.referee.legal_moves()), None)?;
    }
    Ok(game)
}

/// The side that has won, or that a shallow search proves will win.
fn decided(context: &Context, job: &PlayJob, game: &RecordedGame) -> Result<Option<Side>, ArenaError> {
    if let Some(outcome) = game.referee.outcome() {
        return Ok(outcome.result.winner());
    }
    let chooser = game.referee.chooser();
    let mut engine = context.engine(&job.opening.guides[chooser])?;
    let score =
        context.think(Go::Nodes(SHALLOW_NODES), |budget| engine.search(game.referee.game(), budget))?.score;
    Ok(is_proved(score).then_some(if score > 0 { chooser } else { !chooser }))
}

/// These are never drawn again: a quick win that the engine chose is a fact about the array.
fn guided_plies(
    context: &Context,
    job: &PlayJob,
    game: &mut RecordedGame,
    random: &mut Random,
) -> Result<(), ArenaError> {
    let guides = &job.opening.guides;
    let mut engines = BySide { a: context.engine(&guides.a)?, b: context.engine(&guides.b)? };
    for _ in 0..job.opening.plies {
        if !game.goes_on() {
            break;
        }
        let side = game.referee.chooser();
        let Searcher { limit: Limit::Nodes(nodes), .. } = guides[side] else {
            return Err(ArenaError::bad_ticket("an opening's guide needs a budget in nodes"));
        };
        let search =
            |budget: &Budget| engines[side].search_near_best(game.referee.game(), budget, job.opening.window);
        let analysis = context.think(Go::Nodes(nodes), search)?;
        let &(code, score) = random.pick(&analysis.near_best);
        game.record.nodes += analysis.nodes;
        game.play(code, Some(score))?;
    }
    Ok(())
}
