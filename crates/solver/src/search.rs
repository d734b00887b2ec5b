//! AND/OR search: can one side force its aim within so many of its turns, against every defence?
//!
//! A search that has stopped with an error is left in the middle of a line, and must not be asked again.

use bismar_game::Side;
use bismar_game::proof::{Budget, Stop};

use crate::solvable::Solvable;
use crate::transpositions::{MOST_TURNS, Transpositions, exact_key};

/// How many moves that decided earlier nodes of the same depth are tried first.
const KILLERS: usize = 2;
const REPLIES: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Reached,
    Missed,
    /// Missed only because of the moves that led here.
    Repeated,
}

impl From<bool> for Verdict {
    fn from(is_reached: bool) -> Verdict {
        if is_reached { Verdict::Reached } else { Verdict::Missed }
    }
}

pub(crate) trait Aim<G> {
    fn side(&self) -> Side;

    /// The verdict on a position, if it needs no search. There must be one when the side holds the turn and has
    /// none left. `has_moved` is false if the other side has just chosen.
    fn judge(&mut self, game: &mut G, turns: u32, has_moved: bool) -> Option<Verdict>;

    fn is_reached_without_moves(&self, _game: &G) -> bool {
        false
    }

    /// Whether the side's last move must give check.
    fn ends_in_check(&self) -> bool;

    /// Whether it must take all its turns.
    fn is_exact(&self) -> bool {
        false
    }

    /// Whether what holds of a position holds however it is reached.
    fn is_timeless(&self) -> bool {
        true
    }
}

pub(crate) struct Search<G: Solvable, A> {
    pub game: G,
    pub aim: A,
    table: Transpositions,
    moves: Vec<G::Move>,
    /// By the turns left and the side to choose.
    killers: Vec<[Option<G::Move>; KILLERS]>,
    /// By a hash of a move and the turns left, what last answered it.
    replies: Vec<Option<G::Move>>,
    ranked: Vec<(u64, G::Move)>,
    /// The verdicts so far that came from repetition. What rests on one is not kept.
    repeats: u64,
}

impl<G: Solvable, A: Aim<G>> Search<G, A> {
    pub fn new(game: G, aim: A) -> Self {
        Search {
            game,
            aim,
            table: Transpositions::new(),
            moves: Vec::new(),
            killers: vec![[None; KILLERS]; 2 * MOST_TURNS as usize + 2],
            replies: vec![None; REPLIES],
            ranked: Vec::new(),
            repeats: 0,
        }
    }

    pub fn is_ours(&self) -> bool {
        self.game.chooser() == self.aim.side()
    }

    pub fn verdict(&mut self, turns: u32) -> Option<Verdict> {
        self.aim.judge(&mut self.game, turns, true)
    }

    pub fn succeeds(&mut self, turns: u32, budget: &mut Budget) -> Result<bool, Stop> {
        self.node(turns, true, 0, budget)
    }

    /// Makes a move, and returns the turns that are then left.
    #[inline]
    pub fn play(&mut self, legal: G::Move, turns: u32) -> u32 {
        let had_turn = self.game.turn_holder() == self.aim.side();
        self.game.play(legal);
        turns - u32::from(had_turn && self.game.turn_holder() != self.aim.side())
    }

    #[inline]
    pub fn succeeds_after(&mut self, legal: G::Move, turns: u32, budget: &mut Budget) -> Result<bool, Stop> {
        budget.spend()?;
        let (is_ours, code) = (self.is_ours(), self.game.encode(legal).0);
        let turns = self.play(legal, turns);
        let succeeds = self.node(turns, is_ours, code, budget)?;
        self.game.undo();
        Ok(succeeds)
    }

    /// The fewest turns in which it succeeds, given that it does in `turns`.
    pub fn fewest_turns(&mut self, turns: u32, budget: &mut Budget) -> Result<u32, Stop> {
        for fewer in 0..if self.aim.is_exact() { 0 } else { turns } {
            if self.succeeds(fewer, budget)? {
                return Ok(fewer);
            }
        }
        Ok(turns)
    }

    /// A move that keeps the aim within `turns`, which are the fewest: the other side's is one that holds out longest.
    /// None at the end of the line.
    pub fn best_move(&mut self, turns: u32, budget: &mut Budget) -> Result<Option<G::Move>, Stop> {
        if self.verdict(turns).is_some() {
            return Ok(None);
        }
        if self.is_ours() {
            return self.decisive(turns, 0, budget).map(Option::flatten);
        }
        if turns > u32::from(self.game.turn_holder() == self.aim.side())
            && !self.aim.is_exact()
            && let Some(Some(stubborn)) = self.decisive(turns - 1, 0, budget)?
        {
            return Ok(Some(stubborn));
        }
        let mut moves = Vec::new();
        self.game.legal_moves(&mut moves);
        Ok(moves.first().copied())
    }

    /// The legal moves, with those first that are likely to decide the position cheaply.
    pub fn likeliest_moves(&mut self, turns: u32) -> Vec<G::Move> {
        let ([first, second], base) =
            (self.killers[2 * turns as usize + usize::from(self.is_ours())], self.moves.len());
        self.list_by_mobility([None, first, second]);
        self.moves.split_off(base)
    }

    /// One line of a proof that it succeeds in `turns`.
    pub fn line(&mut self, mut turns: u32, budget: &mut Budget) -> Result<Vec<G::Move>, Stop> {
        let mut line = Vec::new();
        while let Some(best) = self.best_move(turns, budget)? {
            line.push(best);
            turns = self.play(best, turns);
            turns = self.fewest_turns(turns, budget)?;
        }
        line.iter().for_each(|_| self.game.undo());
        Ok(line)
    }

    /// `code` is that of the last move.
    #[inline]
    fn node(&mut self, turns: u32, has_moved: bool, code: u64, budget: &mut Budget) -> Result<bool, Stop> {
        match self.aim.judge(&mut self.game, turns, has_moved) {
            Some(verdict) => {
                self.repeats += u64::from(verdict == Verdict::Repeated);
                Ok(verdict == Verdict::Reached)
            }
            None => self.open_node(turns, code, budget),
        }
    }

    fn open_node(&mut self, turns: u32, code: u64, budget: &mut Budget) -> Result<bool, Stop> {
        let is_ours = self.is_ours();
        // To look for one last check costs about as much as a miss of the cache.
        let is_worth_keeping =
            turns > u32::from(is_ours && self.aim.ends_in_check()) && self.aim.is_timeless();
        let key = is_worth_keeping.then(|| self.game.future_key()).flatten();
        let key = key.map(|key| if self.aim.is_exact() { exact_key(key, turns) } else { key });
        if let Some(known) = key.and_then(|key| self.table.get(key).decide(turns)) {
            return Ok(known);
        }
        let repeats = self.repeats;
        let succeeds = match self.decisive(turns, code, budget)? {
            Some(decisive) => decisive.is_some() == is_ours,
            None => self.aim.is_reached_without_moves(&self.game),
        };
        if let Some(key) = key.filter(|_| succeeds || self.repeats == repeats) {
            self.table.note(key, turns, succeeds);
        }
        Ok(succeeds)
    }

    /// Our side needs one move that succeeds, and the other side one that fails. The outer None means no move at all.
    fn decisive(
        &mut self,
        turns: u32,
        code: u64,
        budget: &mut Budget,
    ) -> Result<Option<Option<G::Move>>, Stop> {
        let (is_ours, base) = (self.is_ours(), self.moves.len());
        let depth = 2 * turns as usize + usize::from(is_ours);
        let reply =
            ((code ^ (depth as u64) << 56).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % REPLIES;
        let [first, second] = self.killers[depth];
        let hints = [self.replies[reply], first, second];
        let is_listed = match () {
            () if is_ours && turns == 1 && self.aim.ends_in_check() => {
                self.game.checking_moves(&mut self.moves);
                true
            }
            () if turns >= 2 + u32::from(is_ours) => {
                self.list_by_mobility(hints);
                true
            }
            () if self.game.lists_to_test() => {
                self.game.legal_moves(&mut self.moves);
                for hint in hints.into_iter().rev().flatten() {
                    if let Some(at) = self.moves[base..].iter().position(|&legal| legal == hint) {
                        self.moves[base..][..=at].rotate_right(1);
                    }
                }
                true
            }
            () => false,
        };
        let mut found = None;
        if !is_listed {
            for hint in hints.into_iter().flatten() {
                if found.is_none() && !self.moves[base..].contains(&hint) && self.game.is_legal(hint) {
                    self.moves.push(hint);
                    found = (self.succeeds_after(hint, turns, budget)? == is_ours).then_some(hint);
                }
            }
        }
        let tried = if is_listed { base } else { self.moves.len() };
        if !is_listed && found.is_none() {
            self.game.legal_moves(&mut self.moves);
        }
        for index in tried..self.moves.len() {
            let legal = self.moves[index];
            if !self.moves[base..tried].contains(&legal)
                && self.succeeds_after(legal, turns, budget)? == is_ours
            {
                found = Some(legal);
                break;
            }
        }
        let has_moves = self.moves.len() > base;
        self.moves.truncate(base);
        if found.is_some() {
            self.replies[reply] = found;
            if found != first {
                self.killers[depth] = [found, first];
            }
        }
        Ok(has_moves.then_some(found))
    }

    /// The moves that leave the fewest answers have the smallest proofs, so they come first.
    fn list_by_mobility(&mut self, hints: [Option<G::Move>; KILLERS + 1]) {
        let base = self.moves.len();
        self.game.legal_moves(&mut self.moves);
        for legal in self.moves.drain(base..) {
            let weight = if hints.contains(&Some(legal)) { 2 } else { 3 };
            self.ranked.push((weight * self.game.count_replies_to(legal), legal));
        }
        self.ranked.sort_by_key(|&(rank, _)| rank);
        self.moves.extend(self.ranked.drain(..).map(|(_, legal)| legal));
    }
}
