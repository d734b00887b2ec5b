//! The ways to play out a turn of many moves. No reply comes between them, so it is a search for a path, which a beam
//! follows much further than the alternating search could. Moves are ranked before they are made, and few ever are.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

use bismar_game::{Game, Side};

use super::plans::{End, Series};
use super::state::{Search, Stopped};
use crate::family::{Aim, Lead, Move, Searchable};
use crate::score::{WIN, Window, loss_after};

/// A line loses this much promise for each better one that ends with the same move: if it is to gain, and to win.
const SAMENESS: [i32; 2] = [90, 210];
/// For each place in the beam, so many of the best lines are looked at.
const CHOICE: usize = 8;

pub(super) struct Sweep<M> {
    /// A series that wins comes alone.
    pub found: Vec<Series<M>>,
    /// Whether a wider beam would find no more.
    pub is_final: bool,
}

/// A line of the beam, with the sums of its leads.
struct Line<M> {
    moves: Vec<M>,
    gain: i32,
    change: u64,
}

/// A line, by its number, with one more move.
#[derive(Clone, Copy)]
struct Growth<M> {
    promise: i32,
    change: u64,
    line: usize,
    lead: Lead<M>,
}

impl<F: Searchable> Search<'_, F> {
    /// Plays out the turn that begins after `start`, and keeps the `width` most promising lines after each move.
    /// If it is to gain, it evaluates at most so many of the turn's ends.
    pub fn sweep(
        &mut self,
        start: &[Move<F>],
        aim: Aim,
        width: usize,
        most_ends: usize,
    ) -> Result<Sweep<Move<F>>, Stopped> {
        self.go_to(start)?;
        let (side, sameness) = (self.game.chooser(), SAMENESS[usize::from(aim == Aim::Win)]);
        let mut lines = vec![Line { moves: start.to_vec(), gain: 0, change: 0 }];
        let (mut sweep, mut closed) = (Sweep { found: Vec::new(), is_final: true }, Vec::new());
        let (mut leads, mut growths, mut closings) = (Vec::new(), Vec::new(), Vec::new());
        while !lines.is_empty() {
            for (number, line) in lines.iter().enumerate() {
                self.go_to(&line.moves)?;
                self.leads(side, aim, &mut leads)?;
                if leads.is_empty() && sweep.take(self.end_of_line(side, aim), aim, &self.memory.line) {
                    return Ok(sweep);
                }
                for lead in leads.drain(..) {
                    if lead.may_win {
                        self.advance(lead.chosen)?;
                        if sweep.take(self.ending(side), Aim::Win, &self.memory.line) {
                            return Ok(sweep);
                        }
                        self.retreat();
                    }
                    let (promise, change) =
                        (line.gain + lead.gain + lead.hope, line.change.wrapping_add(lead.change));
                    let growth = Growth { promise, change, line: number, lead };
                    match (lead.ends_turn, aim) {
                        (false, _) => growths.push(growth),
                        (true, Aim::Gain) => closings.push(growth),
                        (true, Aim::Win) => {}
                    }
                }
            }
            sweep.is_final &=
                keep_varied(&mut growths, width, sameness) & keep_varied(&mut closings, most_ends, sameness);
            closed.extend(closings.drain(..).map(|closing| (closing.promise, closing.grown(&lines).moves)));
            // Neighbours then share most of their moves, which need not be made again.
            growths.sort_by_key(|growth| growth.line);
            lines = growths.drain(..).map(|growth| growth.grown(&lines)).collect();
        }
        sweep.is_final &= closed.len() <= most_ends;
        closed.sort_by_key(|&(promise, _)| Reverse(promise));
        for (_, moves) in closed.iter().take(most_ends) {
            self.go_to(moves)?;
            if sweep.take(self.end_of_line(side, aim), aim, moves) {
                break;
            }
        }
        Ok(sweep)
    }

    /// The series that moves from another position make after `start`, if they are legal as far as the turn's end.
    /// It is not evaluated.
    pub fn replay(
        &mut self,
        start: &[Move<F>],
        moves: &[Move<F>],
    ) -> Result<Option<Series<Move<F>>>, Stopped> {
        self.go_to(start)?;
        let side = self.game.chooser();
        for &next in moves {
            if !self.game.is_legal(next) {
                break;
            }
            self.advance(next)?;
            if self.game.chooser() != side || self.family().outcome(&self.game).is_some() {
                let end = self.ending(side).unwrap_or(End { key: self.game.key(), score: 0, is_over: false });
                return Ok(Some(Series { moves: self.memory.line.clone(), end }));
            }
        }
        Ok(None)
    }

    /// Puts a line from the root on the board. Going back never stops the search.
    pub fn go_to(&mut self, moves: &[Move<F>]) -> Result<(), Stopped> {
        let shared = self.memory.line.iter().zip(moves).take_while(|(made, wanted)| made == wanted).count();
        (shared..self.memory.line.len()).for_each(|_| self.retreat());
        moves[shared..].iter().try_for_each(|&next| self.advance(next))
    }

    fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.next_check {
            self.check_budget()?;
        }
        self.nodes += 1;
        Ok(())
    }

    #[inline(never)]
    fn advance(&mut self, legal: Move<F>) -> Result<(), Stopped> {
        self.count_node()?;
        self.game.play(legal);
        self.memory.line.push(legal);
        Ok(())
    }

    fn retreat(&mut self) {
        self.game.undo();
        self.memory.line.pop();
    }

    /// Lists none if the side's turn is over. Ranking the moves costs about as much as a node, and counts as one.
    fn leads(&mut self, side: Side, aim: Aim, leads: &mut Vec<Lead<Move<F>>>) -> Result<(), Stopped> {
        self.count_node()?;
        if self.game.chooser() == side && self.family().outcome(&self.game).is_none() {
            self.evaluator.family.leads(&self.game, &mut self.stack[0].frame.facts, aim, leads);
        }
        if self.memory.line.is_empty() {
            leads.retain(|lead| self.budget.allows(self.game.encode(lead.chosen)));
            leads.iter_mut().for_each(|lead| lead.gain += self.choice.noise(self.game.encode(lead.chosen)));
        }
        Ok(())
    }

    fn ending(&self, side: Side) -> Option<End> {
        let score = self.outcome_score(self.game.outcome()?, side, WIN - self.memory.line.len() as i32);
        Some(End { key: self.game.key(), score, is_over: true })
    }

    /// If the game is over or, where that matters to the aim, the side's turn.
    fn end_of_line(&mut self, side: Side, aim: Aim) -> Option<End> {
        let is_handed_over = self.game.chooser() != side;
        if !is_handed_over && self.family().outcome(&self.game).is_none() && self.game.count_moves() > 0 {
            return None;
        }
        self.ending(side).or_else(|| {
            let (eval, status) =
                (aim == Aim::Gain && is_handed_over).then(|| self.evaluate(Window::FULL, 0))?;
            let is_over = status.winning_move.is_some();
            let score = if is_over { loss_after(1, self.memory.line.len()) } else { -eval };
            Some(End { key: self.game.key(), score, is_over })
        })
    }
}

impl<M: Copy> Sweep<M> {
    /// Keeps a series that serves the aim, and tells whether it wins.
    fn take(&mut self, end: Option<End>, aim: Aim, moves: &[M]) -> bool {
        let Some(end) = end.filter(|end| aim == Aim::Gain || end.is_won()) else { return false };
        if end.is_won() {
            *self = Sweep { found: Vec::new(), is_final: true };
        }
        self.found.push(Series { moves: moves.to_vec(), end });
        end.is_won()
    }
}

impl<M: Copy> Growth<M> {
    fn grown(&self, lines: &[Line<M>]) -> Line<M> {
        let Line { moves, gain, .. } = &lines[self.line];
        Line {
            moves: [&moves[..], &[self.lead.chosen]].concat(),
            gain: gain + self.lead.gain,
            change: self.change,
        }
    }
}

/// Keeps the best, one for each position, but without letting one strong move after many idle ones fill the beam.
/// Tells whether there was room for all.
fn keep_varied<M>(growths: &mut Vec<Growth<M>>, width: usize, sameness: i32) -> bool {
    let order =
        |growth: &Growth<M>| (Reverse(growth.promise), growth.change, growth.line, growth.lead.change);
    let (all, looked_at) = (growths.len(), CHOICE * width);
    if all > looked_at {
        growths.select_nth_unstable_by_key(looked_at, order);
        growths.truncate(looked_at);
    }
    growths.sort_unstable_by_key(order);
    let mut seen = HashSet::with_capacity_and_hasher(growths.len(), ByKey::default());
    let mut alike = HashMap::with_capacity_and_hasher(growths.len(), ByKey::default());
    growths.retain(|growth| seen.insert(growth.change));
    for growth in growths.iter_mut() {
        let better = alike.entry(growth.lead.change).or_insert(0);
        growth.promise -= sameness * *better;
        *better += 1;
    }
    growths.sort_by_key(|growth| Reverse(growth.promise));
    growths.truncate(width);
    all <= looked_at && seen.len() <= width
}

type ByKey = BuildHasherDefault<KeyHasher>;

/// Keys are hashes already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |key, &byte| key.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}
