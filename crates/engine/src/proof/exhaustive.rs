//! Plain AND/OR search. It keeps no table of positions, whose values would depend on the history.

use bismar_game::proof::{Budget, Stop};
use bismar_ticket::Question;

use super::provable::Provable;

/// How many moves that decided earlier nodes of the same ply are tried first.
const KILLERS: usize = 4;

type Line<G> = Vec<<G as bismar_game::Game>::Move>;

/// A line of the proof that the question's side forces its goal within `turns`, or None if it cannot.
pub fn prove<G: Provable>(
    game: &G,
    question: &Question,
    turns: u32,
    budget: &mut Budget,
) -> Result<Option<Line<G>>, Stop> {
    let mut search = Search { game: game.clone(), question, budget, moves: Vec::new(), killers: Vec::new() };
    let line = search.node(0, turns, true)?;
    Ok(line.map(|backwards| backwards.into_iter().rev().collect()))
}

struct Search<'a, 'b, G: Provable> {
    game: G,
    question: &'a Question,
    budget: &'a mut Budget<'b>,
    moves: Vec<G::Move>,
    killers: Vec<Vec<G::Move>>,
}

impl<G: Provable> Search<'_, '_, G> {
    /// The line comes back last move first. Only the prover's own moves can bring about its goal.
    fn node(&mut self, ply: usize, turns: u32, prover_has_moved: bool) -> Result<Option<Line<G>>, Stop> {
        if let Some(outcome) = self.game.outcome() {
            return Ok((outcome.result.winner() == Some(self.question.side)).then(Vec::new));
        }
        if prover_has_moved && self.game.has_reached(self.question) {
            return Ok(Some(Vec::new()));
        }
        if turns == 0 && self.game.turn_holder() == self.question.side {
            return Ok(None);
        }
        self.killers.resize_with(self.killers.len().max(ply + 1), Vec::new);
        let base = self.moves.len();
        let line = self.try_moves(ply, turns);
        self.moves.truncate(base);
        line
    }

    /// The prover needs one move that succeeds, and the other side one that fails. Moves are generated
    /// only if no killer settles the node.
    fn try_moves(&mut self, ply: usize, turns: u32) -> Result<Option<Line<G>>, Stop> {
        let is_prover = self.game.chooser() == self.question.side;
        let base = self.moves.len();
        self.moves.extend(self.killers[ply].iter().filter(|&&killer| self.game.is_legal(killer)));
        let generated = self.moves.len();
        let mut longest = Vec::new();
        for index in base.. {
            if index == generated {
                self.game.legal_moves(&mut self.moves);
            }
            let Some(&legal) = self.moves.get(index) else { break };
            if index >= generated && self.moves[base..generated].contains(&legal) {
                continue;
            }
            match self.after(legal, ply, turns)? {
                line if line.is_some() == is_prover => {
                    self.remember(ply, legal);
                    return Ok(line);
                }
                Some(line) if line.len() > longest.len() => longest = line,
                _ => {}
            }
        }
        Ok((!is_prover).then_some(longest))
    }

    fn after(&mut self, legal: G::Move, ply: usize, turns: u32) -> Result<Option<Line<G>>, Stop> {
        self.budget.spend()?;
        let is_prover = self.game.chooser() == self.question.side;
        let had_turn = self.game.turn_holder() == self.question.side;
        self.game.play(legal);
        let ends_turn = had_turn && self.game.turn_holder() != self.question.side;
        let mut line = self.node(ply + 1, turns - u32::from(ends_turn), is_prover)?;
        self.game.undo();
        line.iter_mut().for_each(|line| line.push(legal));
        Ok(line)
    }

    fn remember(&mut self, ply: usize, decisive: G::Move) {
        let killers = &mut self.killers[ply];
        killers.retain(|&killer| killer != decisive);
        killers.truncate(KILLERS - 1);
        killers.insert(0, decisive);
    }
}
