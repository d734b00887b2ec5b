//! What an endgame table proves of a game with few men.

use std::ops::ControlFlow;

use bismar_game::proof::Stop;
use bismar_game::{Game, Side};
use bismar_ticket::{Answer, Goal, Proof};
use bismar_variants::{AnyGame, Variant, with_game};

use super::is_searched;
use super::provable::Provable;
use crate::ending::{Error, MOST_MEN, Settings, Tables};

/// Less than the games that it spares, and little enough for a worker to make on several threads at once.
const LIMITS: Settings = Settings { memory: 1e9, seconds: 60.0, folder: None, signature: "" };

/// Says yes to the question that a table settles, unless a search has found a win. A table knows no repetition and no
/// move limit, so it is heard only where those cannot change the result.
pub(super) fn answer(
    variant: &Variant,
    game: &AnyGame,
    proofs: &mut [Proof],
    progress: &dyn Fn() -> ControlFlow<()>,
) -> Result<(), Stop> {
    let is_won = proofs.iter().any(|proof| (proof.question.goal, proof.answer) == (Goal::Win, Answer::Yes));
    if is_won
        || variant.referee().men().len() > MOST_MEN
        || proofs.iter().all(|proof| is_searched(&proof.question))
    {
        return Ok(());
    }
    let probe = match Tables::new(variant, LIMITS).and_then(|mut tables| tables.probe(game, &|_| progress()))
    {
        Ok(probe) => probe,
        Err(Error::Abandoned) => return Err(Stop::Abandoned),
        Err(_) => return Ok(()),
    };
    let (history, mover) = with_game!(game, game => (game.history(), game.chooser()));
    let (goal, winner) = match probe.value.turns() {
        Some(turns) if history.allows_win_in(turns) => {
            (Goal::Win, Some(if probe.value.is_win() { mover } else { !mover }))
        }
        None if Side::BOTH.iter().all(|&side| !history.may_win_by_waiting[side]) => (Goal::Draw, None),
        _ => return Ok(()),
    };
    let within = probe.value.moves().unwrap_or(0);
    for proof in proofs.iter_mut().filter(|proof| !is_searched(&proof.question)) {
        let question = &mut proof.question;
        if question.goal == goal
            && winner.is_none_or(|side| side == question.side)
            && within <= question.within
        {
            (question.within, proof.answer) = (within, Answer::Yes);
            proof.line = probe.line.iter().map(|step| step.text.clone()).collect();
        }
    }
    Ok(())
}
