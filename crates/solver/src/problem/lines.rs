//! Problems whose solutions are whole lines: help play, series and proof games.

use std::collections::HashMap;

use bismar_game::Side;
use bismar_game::proof::{Budget, Stop};

use super::diagram::{Diagram, HasDiagrams};
use super::{Answer, Play, Solution, Stipulation, Variation};
use crate::Step;
use crate::transpositions::{Transpositions, exact_key};

/// Further lines are only counted.
pub const MOST_LINES: usize = 1000;
const MOST_COUNTS: usize = 1 << 21;

pub(super) fn solve<G: HasDiagrams>(
    game: G,
    stipulation: Stipulation,
    diagram: Option<G::Diagram>,
    budget: &mut Budget,
    answer: &mut Answer,
) -> Result<(), Stop> {
    let Stipulation { is_series, is_exact, moves, has_half_move, .. } = stipulation;
    let (longest, stride) = if is_series { (moves, 1) } else { (2 * moves + u32::from(has_half_move), 2) };
    let lengths = |longest: u32| {
        (1..=longest).filter(move |length| {
            (longest - length).is_multiple_of(stride) && (*length == longest || !is_exact)
        })
    };
    let mut start = game.clone();
    let mut walk = Walk {
        victim: if has_half_move { !game.turn_holder() } else { game.turn_holder() },
        game,
        stipulation,
        diagram,
        budget,
        failures: Transpositions::new(),
        counts: HashMap::new(),
        moves: Vec::new(),
        path: Vec::new(),
        lines: Vec::new(),
        first_moves: Vec::new(),
    };
    let mut count = 0;
    for length in lengths(longest) {
        answer.short_count = count;
        let counted = walk.begin(length);
        let found = walk.lines[answer.solutions.len()..].iter().filter_map(|line| variation(&start, line, 0));
        answer.solutions.extend(found.map(|play| Solution { play, is_short: length < longest }));
        answer.first_moves = walk.first_moves.iter().map(|&first| start.move_text(first)).collect();
        count = counted?;
    }
    answer.count = Some(count);

    if !is_series && walk.diagram.is_none() && !start.is_in_check() && start.sudden_outcome().is_none() {
        start.skip_turn();
        (walk.game, walk.lines) = (start.clone(), Vec::new());
        lengths(longest - 1).try_for_each(|length| walk.begin(length).map(drop))?;
        answer.set_play = walk.lines.iter().filter_map(|line| variation(&start, line, 1)).collect();
    }
    Ok(())
}

fn variation<G: HasDiagrams>(start: &G, line: &[Option<G::Move>], turn: u32) -> Option<Variation> {
    Variation::chain(Step::line(start, line, turn))
}

/// Counts the lines of at most a given length, and notes those of just that length. In a series `turns` are the first
/// side's moves that are left, and otherwise the turns of both sides.
struct Walk<'a, 'b, G: HasDiagrams> {
    game: G,
    stipulation: Stipulation,
    /// In help play, the side that the goal must befall.
    victim: Side,
    diagram: Option<G::Diagram>,
    budget: &'a mut Budget<'b>,
    failures: Transpositions,
    /// By position and turns. It serves once no more lines are noted.
    counts: HashMap<(u64, u32), u64>,
    moves: Vec<G::Move>,
    /// None is a move that the other side skips.
    path: Vec<Option<G::Move>>,
    lines: Vec<Vec<Option<G::Move>>>,
    first_moves: Vec<G::Move>,
}

impl<G: HasDiagrams> Walk<'_, '_, G> {
    fn begin(&mut self, turns: u32) -> Result<u64, Stop> {
        if self.game.sudden_outcome().is_some() { Ok(0) } else { self.try_moves(turns) }
    }

    fn try_moves(&mut self, turns: u32) -> Result<u64, Stop> {
        let Stipulation { play, goal, is_series, .. } = self.stipulation;
        let (base, holder, mut count) = (self.moves.len(), self.game.turn_holder(), 0u64);
        if turns == 1 && (play == Play::Direct || !is_series) {
            goal.last_moves(&self.game, &mut self.moves);
        } else {
            self.game.legal_moves(&mut self.moves);
        }
        for index in base..self.moves.len() {
            let legal = self.moves[index];
            if self.diagram.as_mut().is_some_and(|it| it.rules_out(&self.game, legal, self.path.len(), turns))
            {
                continue;
            }
            self.play(legal)?;
            let turns = turns - u32::from(self.game.turn_holder() != holder);
            let lines = if is_series { self.after_series_move(turns)? } else { self.after_help_move(turns)? };
            self.undo();
            if lines > 0 && self.path.is_empty() && !self.first_moves.contains(&legal) {
                self.first_moves.push(legal);
            }
            count = count.saturating_add(lines);
        }
        self.moves.truncate(base);
        Ok(count)
    }

    #[inline]
    fn play(&mut self, legal: G::Move) -> Result<(), Stop> {
        self.budget.spend()?;
        self.game.play(legal);
        self.path.push(Some(legal));
        Ok(())
    }

    #[inline]
    fn undo(&mut self) {
        self.path.pop();
        self.game.undo();
    }

    /// The path is a solution if `is_solved`, and one of the length in hand if no turns are left.
    #[inline]
    fn note(&mut self, is_solved: bool, turns: u32) -> u64 {
        if is_solved && turns == 0 && self.lines.len() < MOST_LINES {
            self.lines.push(self.path.clone());
        }
        is_solved.into()
    }

    #[inline]
    fn after_help_move(&mut self, turns: u32) -> Result<u64, Stop> {
        let Stipulation { goal, is_exact, .. } = self.stipulation;
        if self.diagram.as_mut().is_some_and(|it| !it.is_in_reach(&self.game, self.path.len(), turns)) {
            return Ok(0);
        }
        let is_solved = match &self.diagram {
            Some(diagram) => turns == 0 && diagram.stands(&self.game),
            None => {
                (turns == 0 || !is_exact && self.game.turn_holder() == self.victim) && goal.stands(&self.game)
            }
        };
        if is_solved || turns == 0 || self.game.sudden_outcome().is_some() {
            return Ok(self.note(is_solved, turns));
        }
        self.remembering(turns, |walk, _| walk.try_moves(turns))
    }

    #[inline]
    fn after_series_move(&mut self, turns: u32) -> Result<u64, Stop> {
        if turns == 0 && self.stipulation.play == Play::Direct {
            return self.end_series(turns);
        }
        self.remembering(turns, |walk, cannot_end| {
            let may_end = !cannot_end && (turns == 0 || !walk.stipulation.is_exact);
            let mut count = if may_end { walk.end_series(turns)? } else { 0 };
            if turns > 0 && !walk.game.is_in_check() && walk.game.sudden_outcome().is_none() {
                walk.game.skip();
                walk.path.push(None);
                count = count.saturating_add(walk.try_moves(turns)?);
                walk.undo();
            }
            Ok(count)
        })
    }

    /// The solutions in which the first side makes no more moves.
    fn end_series(&mut self, turns: u32) -> Result<u64, Stop> {
        let Stipulation { play, goal, .. } = self.stipulation;
        if play == Play::Direct {
            return Ok(self.note(goal.stands(&self.game), turns));
        }
        let (base, mut count) = (self.moves.len(), 0);
        match play {
            _ if self.game.sudden_outcome().is_some() => {}
            Play::Help => goal.last_moves(&self.game, &mut self.moves),
            _ => self.game.legal_moves(&mut self.moves),
        }
        let end = self.moves.len();
        for index in base..end {
            self.play(self.moves[index])?;
            let reaches = goal.stands(&self.game);
            // Replies that are forced make one solution, which shows the last of them.
            count += self.note(reaches && (play == Play::Help || index + 1 == end), turns);
            self.undo();
            if !reaches && play != Play::Help {
                break;
            }
        }
        self.moves.truncate(base);
        Ok(count)
    }

    /// `search` is told whether the position is known to have no solution that takes no more turns.
    #[inline]
    fn remembering(
        &mut self,
        turns: u32,
        search: impl FnOnce(&mut Self, bool) -> Result<u64, Stop>,
    ) -> Result<u64, Stop> {
        let Some(key) = self.game.future_key() else { return search(self, false) };
        let key = if self.stipulation.is_exact { exact_key(key, turns) } else { key };
        let at_least = u32::from(self.failures.get(key).at_least);
        if turns < at_least {
            return Ok(0);
        }
        let only_counts = self.lines.len() == MOST_LINES;
        if only_counts && let Some(&count) = self.counts.get(&(key, turns)) {
            return Ok(count);
        }
        let count = search(self, at_least > 0)?;
        if count == 0 {
            self.failures.note(key, turns, false);
        } else if only_counts && self.counts.len() < MOST_COUNTS {
            self.counts.insert((key, turns), count);
        }
        Ok(count)
    }
}
