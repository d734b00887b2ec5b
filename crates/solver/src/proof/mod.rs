//! Proofs that a side can force a win, a fortress or an anchor, or that neither can win.
//!
//! A `yes` or a `no` is certain. Budgets are in nodes, so every machine gives the same answer.

mod by_table;
mod force;
mod provable;

use std::ops::ControlFlow;

use bismar_game::proof::{Budget, Found, Stop};
use bismar_game::{Game, Side};
use bismar_tafl::{ATTACKERS, DEFENDERS, study};
use bismar_ticket::{Answer, Goal, Proof, ProofJob, Question};
use bismar_variants::{AnyGame, Family, Variant, with_game};

use crate::search::Search;
use force::Force;
use provable::Provable;

/// No search goes deeper than this many turns.
pub const MAX_WITHIN: u32 = 64;

/// A question of so many turns is for an endgame table alone.
pub const BY_TABLE: u32 = 1000;

/// What a balance experiment asks of each proposal: a fifth of a second or so on 19x19, unless a table settles it.
pub fn quick_job(family: Family) -> ProofJob {
    let (searched, nodes): (&[_], _) = match family {
        Family::Fairy => (&[(Goal::Win, Side::A, 2), (Goal::Win, Side::B, 2)], 100_000),
        Family::Tafl => (
            &[
                (Goal::Win, ATTACKERS, 3),
                (Goal::Win, DEFENDERS, 3),
                (Goal::Fortress, DEFENDERS, study::FORTRESS_TURNS),
                (Goal::Anchor, DEFENDERS, 2),
            ],
            1_000_000,
        ),
    };
    let tabled =
        [(Goal::Win, Side::A, BY_TABLE), (Goal::Win, Side::B, BY_TABLE), (Goal::Draw, Side::A, BY_TABLE)];
    let questions =
        searched.iter().chain(&tabled).map(|&(goal, side, within)| Question { goal, side, within });
    ProofJob { questions: questions.collect(), nodes }
}

/// One proof for each of the job's questions about a game of the variant, or None if `progress` abandons the job.
pub fn answer(
    variant: &Variant,
    game: &AnyGame,
    job: &ProofJob,
    progress: &dyn Fn() -> ControlFlow<()>,
) -> Option<Vec<Proof>> {
    let mut budget = Budget::new(job.nodes, progress);
    let mut proofs = with_game!(game, game => answer_all(game, &job.questions, &mut budget).ok())?;
    by_table::answer(variant, game, &mut proofs, progress).ok()?;
    Some(proofs)
}

pub fn is_searched(question: &Question) -> bool {
    question.within != BY_TABLE && question.goal != Goal::Draw
}

/// Deepens all the questions together, so that a hard one cannot use up the nodes of an easy one.
fn answer_all<G: Provable>(
    game: &G,
    questions: &[Question],
    budget: &mut Budget,
) -> Result<Vec<Proof>, Stop> {
    let unknown = |&question| Proof { question, answer: Answer::Unknown, line: Vec::new() };
    let mut proofs: Vec<Proof> = questions.iter().map(unknown).collect();
    let judged =
        proofs.iter_mut().filter(|proof| is_searched(&proof.question) && game.can_judge(&proof.question));
    let mut open = Vec::from_iter(judged.map(|proof| (Force::search(game, proof.question), proof)));
    for turns in 0..=MAX_WITHIN {
        let mut still_open = Vec::new();
        for (waiting, (mut search, proof)) in (1..=open.len() as u64).rev().zip(open) {
            if deepen(&mut search, proof, turns, waiting, budget)? {
                still_open.push((search, proof));
            }
        }
        open = still_open;
    }
    Ok(proofs)
}

/// Tries a question at `turns`, on its share of the nodes. True if a deeper search might settle it.
fn deepen<G: Provable>(
    search: &mut Search<G, Force>,
    proof: &mut Proof,
    turns: u32,
    sharers: u64,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let question = proof.question;
    // One turn is cheap enough to search in full first.
    let mut found = match turns {
        2 => budget.share(2, |budget| search.game.shortcut(&question, budget))?.flatten(),
        _ => None,
    };
    if found.is_none() {
        search.aim.reach(turns);
        match budget.share(sharers, |budget| search.succeeds(turns, budget))? {
            None => return Ok(false),
            Some(false) => {}
            Some(true) => {
                found = Some(Found { within: turns, line: search.line(turns, &mut budget.unlimited())? })
            }
        }
    }
    match found {
        Some(Found { within, line }) => {
            *proof = Proof {
                question: Question { within, ..question },
                answer: Answer::Yes,
                line: text(&search.game, line),
            };
        }
        None if turns == question.within => proof.answer = Answer::No,
        None => return Ok(true),
    }
    Ok(false)
}

fn text<G: Game>(start: &G, line: Vec<G::Move>) -> Vec<String> {
    let mut game = start.clone();
    let play = |legal| {
        let text = game.move_text(legal);
        game.play(legal);
        text
    };
    line.into_iter().map(play).collect()
}

#[cfg(test)]
mod tests;
