//! Picks a ticket's opening from its seed.

use bismar_engine::{Budget, is_proved};
use bismar_game::{BySide, Random, Side, mix};
use bismar_ticket::{GameRecord, Limit, PlayJob, Searcher};

use crate::ArenaError;
use crate::outside::Go;
use crate::play::Sheet;
use crate::seat::Stage;

/// A decided random opening is drawn again this often at most, and then played as it is.
const MAX_REDRAWS: u8 = 10;
/// The budget of the search that tells whether a random opening is decided.
const SHALLOW_NODES: u64 = 300;

/// The record of the opening alone.
pub(crate) fn choose(stage: &Stage, job: &PlayJob) -> Result<GameRecord, ArenaError> {
    let mut random = Random::new(mix(job.seed, 0));
    let mut rejected = BySide::both(0);
    let mut sheet = loop {
        let sheet = book_and_random_plies(stage, job, &mut random)?;
        let may_redraw = job.opening.random_plies > 0 && rejected.a + rejected.b < MAX_REDRAWS;
        match if may_redraw { decided(stage, job, &sheet)? } else { None } {
            Some(winner) => rejected[winner] += 1,
            None => break sheet,
        }
    };
    sheet.record.rejected_openings = rejected;
    if job.opening.plies > 0 {
        guided_plies(stage, job, &mut sheet, &mut random)?;
    }
    Ok(sheet.record)
}

fn book_and_random_plies(stage: &Stage, job: &PlayJob, random: &mut Random) -> Result<Sheet, ArenaError> {
    let mut sheet = Sheet::new(stage.variant, job)?;
    for &code in job.opening.moves.iter().take(job.max_plies as usize) {
        sheet.play(code, None)?;
    }
    for _ in 0..job.opening.random_plies {
        if !sheet.goes_on() {
            break;
        }
        sheet.play(*random.pick(&sheet.referee.legal_moves()), None)?;
    }
    Ok(sheet)
}

/// The side that has won, or that a shallow search proves will win.
fn decided(stage: &Stage, job: &PlayJob, sheet: &Sheet) -> Result<Option<Side>, ArenaError> {
    if let Some(outcome) = sheet.referee.outcome() {
        return Ok(outcome.result.winner());
    }
    let chooser = sheet.referee.chooser();
    let mut engine = stage.engine(&job.opening.guides[chooser])?;
    let score =
        stage.think(Go::Nodes(SHALLOW_NODES), |budget| engine.search(sheet.referee.game(), budget))?.score;
    Ok(is_proved(score).then_some(if score > 0 { chooser } else { !chooser }))
}

/// These are never drawn again: a quick win that the engine chose is a fact about the array.
fn guided_plies(
    stage: &Stage,
    job: &PlayJob,
    sheet: &mut Sheet,
    random: &mut Random,
) -> Result<(), ArenaError> {
    let guides = &job.opening.guides;
    let mut engines = BySide { a: stage.engine(&guides.a)?, b: stage.engine(&guides.b)? };
    for _ in 0..job.opening.plies {
        if !sheet.goes_on() {
            break;
        }
        let side = sheet.referee.chooser();
        let Searcher { limit: Limit::Nodes(nodes), .. } = guides[side] else {
            return Err(ArenaError::bad_ticket("an opening's guide needs a budget in nodes"));
        };
        let search = |budget: &Budget| {
            engines[side].search_near_best(sheet.referee.game(), budget, job.opening.window)
        };
        let analysis = stage.think(Go::Nodes(nodes), search)?;
        let &(code, score) = random.pick(&analysis.near_best);
        sheet.record.nodes += analysis.nodes;
        sheet.play(code, Some(score))?;
    }
    Ok(())
}
