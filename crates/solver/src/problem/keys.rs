//! Keys with their variations, set play and tries.

use bismar_game::proof::{Budget, Stop};

use super::battle::Battle;
use super::{Answer, Solution, Stipulation, Try, Variation};
use crate::Step;
use crate::search::{Aim, Search};
use crate::solvable::Solvable;

/// With more keys than this, each shows only its longest line.
const MOST_KEYS_IN_FULL: usize = 8;
/// A second way to go on is sought only if it takes at most so many moves.
const LONGEST_DUAL: u32 = 2;

pub(super) fn solve<G: Solvable>(
    game: G,
    stipulation: Stipulation,
    budget: &mut Budget,
    answer: &mut Answer,
) -> Result<(), Stop> {
    let (battle, turns) = (Battle::new(game.turn_holder(), stipulation), stipulation.moves);
    let mut tree = Tree { search: Search::new(game, battle), budget };
    let mut others = if tree.search.verdict(turns).is_none() { tree.legal_moves() } else { Vec::new() };
    let mut keys = Vec::new();
    for length in if stipulation.is_exact { turns } else { 1 }..=turns {
        for first in std::mem::take(&mut others) {
            if !tree.search.succeeds_after(first, length, tree.budget)? {
                others.push(first);
                continue;
            }
            let (play, is_short) = (Variation::leaf(Step::new(&tree.search.game, first, 0)), length < turns);
            keys.push((first, length));
            answer.short_count += u64::from(is_short);
            answer.first_moves.push(play.step.text.clone());
            answer.solutions.push(Solution { play, is_short });
        }
    }
    answer.count = Some(keys.len() as u64);

    let detail = match keys.len() {
        1 => 3,
        ..=MOST_KEYS_IN_FULL => 2,
        _ => 0,
    };
    for (solution, (key, length)) in answer.solutions.iter_mut().zip(keys) {
        solution.play = tree.variation(key, length, 0, detail)?;
    }
    if tree.search.game.sides_alternate() {
        for first in others {
            answer.tries.extend(tree.as_try(first, turns)?);
        }
    }
    answer.set_play = tree.set_play(turns)?;
    Ok(())
}

/// In each method `turns` are those that the first side has left, and `turn` is the count of all that have been played.
/// So many plies of `detail` are shown in full, and then only the longest line.
struct Tree<'a, 'b, G: Solvable> {
    search: Search<G, Battle<G>>,
    budget: &'a mut Budget<'b>,
}

impl<G: Solvable> Tree<'_, '_, G> {
    fn legal_moves(&self) -> Vec<G::Move> {
        let mut moves = Vec::new();
        self.search.game.legal_moves(&mut moves);
        moves
    }

    /// The first side succeeds after this move.
    fn variation(&mut self, legal: G::Move, turns: u32, turn: u32, detail: u32) -> Result<Variation, Stop> {
        let mut variation = Variation::leaf(Step::new(&self.search.game, legal, turn));
        let holder = self.search.game.turn_holder();
        let turns = self.search.play(legal, turns);
        let turns = self.search.fewest_turns(turns, self.budget)?;
        let turn = turn + u32::from(self.search.game.turn_holder() != holder);
        if self.search.verdict(turns).is_some() {
            variation.next.extend(self.reflex(turn));
        } else if self.search.is_ours() {
            let moves = self.continuations(turns, detail)?;
            variation.next = self.variations(&moves, turns, turn, detail.saturating_sub(1), 0)?;
        } else {
            self.add_defences(&mut variation, turns, turn, detail)?;
        }
        self.search.game.undo();
        Ok(variation)
    }

    /// The first of the moves has one detail, and the rest the other.
    fn variations(
        &mut self,
        moves: &[G::Move],
        turns: u32,
        turn: u32,
        first_detail: u32,
        detail: u32,
    ) -> Result<Vec<Variation>, Stop> {
        let details = [first_detail].into_iter().chain(std::iter::repeat(detail));
        moves.iter().zip(details).map(|(&legal, detail)| self.variation(legal, turns, turn, detail)).collect()
    }

    /// The other side's move that ends a reflexmate.
    fn reflex(&mut self, turn: u32) -> Option<Variation> {
        let Search { game, aim, .. } = &mut self.search;
        aim.reflex(game).map(|last| Variation::leaf(Step::new(game, last, turn)))
    }

    fn those_that_succeed(&mut self, turns: u32) -> Result<Vec<G::Move>, Stop> {
        let mut moves = Vec::new();
        for legal in self.legal_moves() {
            moves.extend(self.search.succeeds_after(legal, turns, self.budget)?.then_some(legal));
        }
        Ok(moves)
    }

    fn continuations(&mut self, turns: u32, detail: u32) -> Result<Vec<G::Move>, Stop> {
        if detail > 0 && turns <= LONGEST_DUAL {
            return self.those_that_succeed(turns);
        }
        self.search.best_move(turns, self.budget).map(Vec::from_iter)
    }

    fn add_defences(
        &mut self,
        after: &mut Variation,
        turns: u32,
        turn: u32,
        detail: u32,
    ) -> Result<(), Stop> {
        let mut defences = if detail > 0 { self.legal_moves() } else { Vec::new() };
        let game = &self.search.game;
        let may_threaten = game.sides_alternate() && !game.is_in_check() && !self.search.aim.is_exact();
        if !defences.is_empty() && turns > 0 && may_threaten {
            self.search.game.skip();
            let (mut threats, mut length) = (Vec::new(), turns);
            if self.search.succeeds(turns, self.budget)? {
                length = self.search.fewest_turns(turns, self.budget)?;
                threats = if length > 0 { self.continuations(length, detail)? } else { threats };
                after.threats = self.variations(&threats, length, turn + 1, 0, 0)?;
            }
            self.search.game.undo();
            after.is_zugzwang = threats.is_empty();
            for defence in std::mem::take(&mut defences) {
                defences.extend(self.parries(defence, &threats, length)?.then_some(defence));
            }
        }
        if defences.is_empty() {
            defences.extend(self.search.best_move(turns, self.budget)?);
            after.next = self.variations(&defences, turns, turn, 0, 0)?;
        } else {
            after.next = self.variations(&defences, turns, turn, detail - 1, detail - 1)?;
        }
        Ok(())
    }

    fn parries(&mut self, defence: G::Move, threats: &[G::Move], length: u32) -> Result<bool, Stop> {
        self.search.game.play(defence);
        let mut parries = true;
        for &threat in threats {
            parries = parries
                && !(self.search.verdict(length).is_none()
                    && self.search.game.is_legal(threat)
                    && self.search.succeeds_after(threat, length, self.budget)?);
        }
        self.search.game.undo();
        Ok(parries)
    }

    fn as_try(&mut self, first: G::Move, turns: u32) -> Result<Option<Try>, Stop> {
        let turns = self.search.play(first, turns);
        let mut refutations = Vec::new();
        if self.search.verdict(turns).is_none() {
            for defence in self.search.likeliest_moves(turns) {
                if refutations.len() < 2 && !self.search.succeeds_after(defence, turns, self.budget)? {
                    refutations.push(defence);
                }
            }
        }
        let refutation = (refutations.len() == 1).then(|| Step::new(&self.search.game, refutations[0], 1));
        self.search.game.undo();
        Ok(refutation.map(|refutation| Try { step: Step::new(&self.search.game, first, 0), refutation }))
    }

    /// It leaves the game with the other side to move.
    fn set_play(&mut self, turns: u32) -> Result<Vec<Variation>, Stop> {
        if self.search.game.is_in_check() || self.search.game.sudden_outcome().is_some() {
            return Ok(Vec::new());
        }
        self.search.game.skip_turn();
        if self.search.verdict(turns - 1).is_some() {
            return Ok(Vec::from_iter(self.reflex(1)));
        }
        let answered = self.those_that_succeed(turns - 1)?;
        self.variations(&answered, turns - 1, 1, 1, 1)
    }
}
