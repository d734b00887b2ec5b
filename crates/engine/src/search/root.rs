//! Iterative deepening.

use std::cmp::Reverse;
use std::time::Instant;

use bismar_game::{Game, MoveCode};

use super::budget::{Analysis, Budget};
use super::choice::{Choice, RootMove};
use super::state::{MAX_PLY, POLL_INTERVAL, Score, Search, Searcher, Stopped};
use crate::family::{Move, MoveKind, Searchable};
use crate::score::{INFINITY, MAX_EVAL, WIN, Window, is_proved};

const MAX_DEPTH: i32 = MAX_PLY as i32 / 2;
/// Only a freak position has more, and no budget would try them.
const MOST_FORCING: usize = 1024;
/// Rough speeds against the clock: the search's, to size its table, and that of the solvers, which evaluate less.
const SEARCH_SPEED: f64 = 1.2e6;
const SOLVER_SPEED: f64 = 3e6;

impl<F: Searchable> Searcher<F> {
    pub fn limit_table(&mut self, megabytes: u32) {
        self.table.limit(megabytes);
    }

    /// Searches a game that is not over, and gives it back as it was.
    pub fn search(&mut self, game: F::Game, budget: &Budget, choice: Choice) -> (Analysis, F::Game) {
        let time_left = budget.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let at_speed = |speed: f64| {
            time_left.map_or(u64::MAX, |time| (time.as_secs_f64() * speed) as u64).min(budget.nodes)
        };
        let (nodes, mut params) = (at_speed(SEARCH_SPEED), self.evaluator.params);
        params.root_width += params.root_width_per_doubling * (nodes / 500).max(1).ilog2() as i32;
        self.table.reserve(nodes);
        self.picked.clear();
        self.stack.iter_mut().for_each(|ply| ply.killers = [None; 2]);
        let mut search = Search {
            evaluator: &mut self.evaluator,
            params,
            table: &mut self.table,
            history: &mut self.history,
            stack: &mut self.stack,
            picked: &mut self.picked,
            player: game.chooser(),
            expected_nodes: at_speed(SOLVER_SPEED),
            memory: &mut self.memory,
            game,
            budget,
            choice,
            nodes: 0,
            next_check: POLL_INTERVAL,
            iteration: 1,
        };
        (search.decide(), search.game)
    }
}

impl<F: Searchable> Search<'_, F> {
    fn decide(&mut self) -> Analysis {
        if let Some(analysis) = self.family().has_series().then(|| self.plan_turn()).flatten() {
            return analysis;
        }
        let draw = self.budget.moves.is_empty().then(|| self.proved_draw()).flatten();
        let analysis = self.deepen();
        self.no_worse_than(draw, analysis)
    }

    /// The exact score of the best move so far. An aspiration window is cheaper, and often does.
    fn rescore(&mut self, best: RootMove<Move<F>>, depth: i32) -> Score {
        let mut margin = if depth < 4 || is_proved(best.score) { 0 } else { self.params.aspiration };
        while (1..1000).contains(&margin) {
            let window = Window { alpha: best.score - margin, beta: best.score + margin };
            let score = self.search_move(best.chosen, depth - 1, window, 0)?;
            if window.alpha < score && score < window.beta {
                return Ok(score);
            }
            margin = 2 * margin + (score - best.score).abs();
        }
        self.search_move(best.chosen, depth - 1, Window::FULL, 0)
    }

    fn deepen(&mut self) -> Analysis {
        let ((mut moves, forcing), slack) = (self.root_moves(), self.choice.slack());
        let mut near_best = Vec::new();
        let (mut finished, mut pv) = (0, Vec::new());
        for depth in 1..=self.budget.depth.clamp(1, MAX_DEPTH as u32) as i32 {
            let width = match depth {
                1 => forcing + self.params.root_width as usize,
                _ => (self.params.root_keep + self.params.root_keep_per_depth * depth) as usize,
            };
            let Ok(searched) = self.iterate(&mut moves, &mut pv, depth, width, slack) else {
                abandon_if_lost(&mut moves);
                let is_lost =
                    |chosen| moves.iter().any(|root| root.chosen == chosen && root.score < -MAX_EVAL);
                near_best.retain(|near: &RootMove<_>| !is_lost(near.chosen));
                break;
            };
            if depth == 1 {
                // A stable sort, so the best move stays ahead of bounds that equal its score.
                moves[..searched].sort_by_key(|root| Reverse(root.merit()));
            }
            let best = moves[0].score;
            let is_near = |root: &&RootMove<_>| slack > 0 && root.score > best - slack;
            near_best = moves[..searched].iter().filter(is_near).copied().collect();
            finished = depth as u32;
            if let Some(watch) = self.budget.watch {
                let (first, nodes) = (self.game.encode(moves[0].chosen), self.nodes);
                let near_best = vec![(first, best)];
                watch(&Analysis {
                    best: first,
                    score: best,
                    near_best,
                    pv: pv.clone(),
                    depth: finished,
                    nodes,
                });
            }
            (self.next_check, self.iteration) = (self.nodes, depth + 1);
            if is_proved(best) && WIN - best.abs() <= depth + 2 {
                break;
            }
        }
        if moves[0].score == -INFINITY {
            moves[0].score = self.evaluate(Window::FULL, 0).0;
        }
        let RootMove { chosen, score, .. } = moves[0];
        if near_best.is_empty() {
            near_best.push(moves[0]);
        }
        let near_best = near_best.iter().flat_map(|root| {
            self.images(root.chosen).into_iter().map(|image| (self.game.encode(image), root.score))
        });
        let best = self.game.encode(self.choice.image(&self.images(chosen)));
        if pv.first() != Some(&best) {
            pv = vec![best];
        }
        Analysis { best, score, near_best: near_best.collect(), pv, depth: finished, nodes: self.nodes }
    }

    /// The move, and then the others that the position's symmetries make just like it.
    fn images(&self, chosen: Move<F>) -> Vec<Move<F>> {
        [vec![chosen], self.family().mirror_images(&self.game, chosen)].concat()
    }

    /// Whether the move can be played, and is no image of a `known` one. Images would crowd all other moves out.
    fn is_new(&self, candidate: Move<F>, known: &[Move<F>]) -> bool {
        self.family().mirror_images(&self.game, candidate).iter().all(|image| !known.contains(image))
            && self.is_pseudo_legal(candidate, 0)
            && self.is_legal(candidate, 0)
    }

    /// All legal moves, likeliest first, and how many at their head are forcing.
    fn root_moves(&mut self) -> (Vec<RootMove<Move<F>>>, usize) {
        let (eval, status) = self.evaluate(Window::FULL, 0);
        self.note_eval(eval, status.threatened, 0);
        let choice = self.choice;
        let root = |chosen, code| RootMove { chosen, score: -INFINITY, noise: choice.noise(code) };
        let named = self.budget.moves.iter().filter_map(|&code| Some(root(self.game.decode(code)?, code)));
        if !self.budget.moves.is_empty() {
            return (named.collect(), self.budget.moves.len());
        }
        self.picked.extend(status.winning_move);
        if status.threatened {
            self.generate(MoveKind::Evasions, 0);
        }
        self.picked.extend(self.table.get(self.key()).and_then(|entry| entry.best));
        self.generate(MoveKind::Captures, 0);
        self.generate(MoveKind::Threats { all: true }, 0);
        let mut forcing = Vec::new();
        for candidate in self.picked.split_off(0) {
            if forcing.len() < MOST_FORCING
                && !forcing.contains(&candidate)
                && self.is_new(candidate, &forcing)
            {
                forcing.push(candidate);
            }
        }

        let mut moves = forcing.clone();
        self.score_moves(0);
        while moves.len() < forcing.len() + self.params.root_width as usize
            && let Some(scored) = self.next_scored(0)
        {
            if !forcing.contains(&scored) && self.is_new(scored, &moves) {
                moves.push(scored);
            }
        }
        if moves.is_empty() {
            self.game.legal_moves(&mut moves);
        }
        (moves.into_iter().map(|chosen| root(chosen, self.game.encode(chosen))).collect(), forcing.len())
    }

    /// Searches the first `width` moves, and more while all lose. A move that beats the first goes to the
    /// front at once, so an iteration that is cut short still counts.
    fn iterate(
        &mut self,
        moves: &mut [RootMove<Move<F>>],
        pv: &mut Vec<MoveCode>,
        depth: i32,
        width: usize,
        slack: i32,
    ) -> Result<usize, Stopped> {
        moves[0].score = self.rescore(moves[0], depth)?;
        self.read_line(moves[0].chosen, depth, pv);
        for number in 1..moves.len() {
            let best = moves[0].merit();
            if (number >= width && best >= -MAX_EVAL) || best == WIN - 1 {
                return Ok(number);
            }
            let (chosen, reduction) = (
                moves[number].chosen,
                (self.late_move_reduction(depth, number as i32) / 100).min(depth - 2).max(0),
            );
            let window = Window { alpha: moves[number].score_for(best) - slack, beta: INFINITY };
            moves[number].score = match depth {
                1 => self.search_move(chosen, 0, window, 0)?,
                _ => self.scout(chosen, depth - 1, reduction, window, 0)?,
            };
            if moves[number].score > window.alpha && moves[number].merit() > best {
                moves[..=number].rotate_right(1);
                self.read_line(moves[0].chosen, depth, pv);
            }
        }
        Ok(moves.len())
    }

    /// Reads a move's line as soon as it is searched, since other moves will overwrite it in the table.
    fn read_line(&mut self, first: Move<F>, depth: i32, line: &mut Vec<MoveCode>) {
        line.clear();
        let mut next = Some(first);
        while let Some(chosen) = next.filter(|&chosen| self.game.is_legal(chosen)) {
            line.push(self.game.encode(chosen));
            self.game.play(chosen);
            let goes_on = self.game.outcome().is_none() && line.len() < depth as usize;
            next = self.table.get(self.key()).and_then(|entry| entry.best).filter(|_| goes_on);
        }
        line.iter().for_each(|_| self.game.undo());
    }
}

/// Where the budget ends after the best move has been found to lose, the next that has not is the better hope. Its
/// score is only an upper bound.
fn abandon_if_lost<M>(moves: &mut [RootMove<M>]) {
    let hope = moves.iter().position(|root| root.score >= -MAX_EVAL).unwrap_or(0);
    moves[..=hope].rotate_right(1);
}
