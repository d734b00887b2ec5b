//! Iterative deepening.

use std::cmp::Reverse;
use std::time::Instant;

use bismar_game::{Game, MoveCode};

use super::plans::Plans;
use super::{INFINITY, MAX_EVAL, MAX_PLY, Search, Searcher, Stopped, WIN, Window, is_proved};
use crate::judge::{Judge, MoveOf};
use crate::{Analysis, Budget};

const MAX_DEPTH: i32 = MAX_PLY as i32 / 2;
/// A rough speed, to size the table for a search against the clock.
const NODES_PER_SECOND: f64 = 3e6;

#[derive(Clone, Copy)]
struct RootMove<M> {
    chosen: M,
    /// Exact for the best move and those within the tolerance of it; otherwise an upper bound.
    score: i32,
}

impl<J: Judge> Searcher<J> {
    /// Searches a game that is not over. [`Analysis::near_best`] gets the moves within `tolerance`.
    pub fn search(&mut self, game: &J::Game, budget: &Budget, tolerance: Option<i32>) -> Analysis {
        let time_left = budget.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let expected = time_left.map_or(u64::MAX, |time| (time.as_secs_f64() * NODES_PER_SECOND) as u64);
        let (nodes, mut params) = (budget.nodes.min(expected), self.params);
        params.root_width += params.root_width_per_doubling * (nodes / 500).max(1).ilog2() as i32;
        self.table.reserve(nodes);
        self.stack.clear();
        let mut search = Search {
            game: game.clone(),
            judge: &mut self.judge,
            params,
            table: &mut self.table,
            stack: &mut self.stack,
            killers: [[None; 2]; MAX_PLY],
            plans: Plans::new(game.chooser(), nodes),
            budget,
            nodes: 0,
            // The first iteration always finishes.
            next_check: u64::MAX,
        };
        search.planned_win(nodes).unwrap_or_else(|| search.deepen(tolerance))
    }
}

impl<J: Judge> Search<'_, J> {
    fn is_playable(&self, candidate: MoveOf<J>) -> bool {
        self.judge.knows(&self.game, 0, candidate) && self.judge.admits(&self.game, 0, candidate)
    }

    /// The exact score of the best move so far. Narrow bounds around its last score are cheaper, and often do.
    fn rescore(&mut self, best: RootMove<MoveOf<J>>, depth: i32) -> Result<i32, Stopped> {
        let mut margin = if depth < 4 || is_proved(best.score) { 0 } else { self.params.aspiration };
        while (1..1000).contains(&margin) {
            let window = Window { alpha: best.score - margin, beta: best.score + margin };
            let score = self.score_move(best.chosen, depth - 1, window, 0)?;
            if window.alpha < score && score < window.beta {
                return Ok(score);
            }
            margin = 2 * margin + (score - best.score).abs();
        }
        self.score_move(best.chosen, depth - 1, Window { alpha: -INFINITY, beta: INFINITY }, 0)
    }

    fn deepen(mut self, tolerance: Option<i32>) -> Analysis {
        let (mut moves, forcing) = self.root_moves();
        let slack = tolerance.map_or(0, |tolerance| tolerance.clamp(0, MAX_EVAL) + 1);
        let mut near_best = Vec::new();
        let (mut finished, mut pv) = (0, Vec::new());
        for depth in 1..=self.budget.depth.clamp(1, MAX_DEPTH as u32) as i32 {
            let width = match depth {
                1 => forcing + self.params.root_width as usize,
                _ => (self.params.root_keep + self.params.root_keep_per_depth * depth) as usize,
            };
            let Ok(searched) = self.iterate(&mut moves, &mut pv, depth, width, slack) else { break };
            if depth == 1 {
                // A stable sort, so the best move stays ahead of bounds that equal its score.
                moves[..searched].sort_by_key(|root| Reverse(root.score));
            }
            let best = moves[0].score;
            near_best = moves[..searched].iter().filter(|root| root.score > best - slack).copied().collect();
            finished = depth;
            self.next_check = self.nodes;
            if is_proved(best) && WIN - best.abs() <= depth + 2 {
                break;
            }
        }
        let best = moves[0];
        if near_best.is_empty() {
            near_best.push(best);
        }
        Analysis {
            best: self.game.encode(best.chosen),
            score: best.score,
            near_best: near_best.iter().map(|root| (self.game.encode(root.chosen), root.score)).collect(),
            pv,
            depth: finished as u32,
            nodes: self.nodes,
        }
    }

    /// All legal moves, likeliest first, and how many at their head are forcing.
    fn root_moves(&mut self) -> (Vec<RootMove<MoveOf<J>>>, usize) {
        let assessment = self.judge.assess(&self.game, 0);
        let mut moves = Vec::from_iter(assessment.winning_move);
        if assessment.threatened {
            self.judge.evasions(&self.game, 0, &mut moves);
        }
        moves.extend(self.table.get(self.game.key()).and_then(|entry| entry.best));
        self.judge.captures(&self.game, 0, &mut moves);
        self.judge.threats(&self.game, 0, true, &mut moves);
        let mut forcing = Vec::new();
        for candidate in moves {
            if !forcing.contains(&candidate) && self.is_playable(candidate) {
                forcing.push(candidate);
            }
        }

        let mut moves = forcing.clone();
        self.judge.rank_moves(&self.game, 0);
        while moves.len() < forcing.len() + self.params.root_width as usize
            && let Some(ranked) = self.judge.next_ranked(0)
        {
            if !forcing.contains(&ranked) && self.is_playable(ranked) {
                moves.push(ranked);
            }
        }
        if moves.is_empty() {
            self.game.legal_moves(&mut moves);
        }
        (moves.into_iter().map(|chosen| RootMove { chosen, score: -INFINITY }).collect(), forcing.len())
    }

    /// Searches the first `width` moves, and more while all lose. A move that beats the first goes to the
    /// front at once, so an iteration that is cut short still counts.
    fn iterate(
        &mut self,
        moves: &mut [RootMove<MoveOf<J>>],
        pv: &mut Vec<MoveCode>,
        depth: i32,
        width: usize,
        slack: i32,
    ) -> Result<usize, Stopped> {
        moves[0].score = self.rescore(moves[0], depth)?;
        self.read_line(moves[0].chosen, depth, pv);
        for rank in 1..moves.len() {
            let best = moves[0].score;
            if (rank >= width && best >= -MAX_EVAL) || best == WIN - 1 {
                return Ok(rank);
            }
            let window = Window { alpha: best - slack, beta: INFINITY };
            moves[rank].score = if depth == 1 {
                self.score_move(moves[rank].chosen, 0, window, 0)?
            } else {
                self.scout(moves[rank].chosen, depth - 1, self.reduction(depth, rank as i32), window, 0)?
            };
            if moves[rank].score > best {
                moves[..=rank].rotate_right(1);
                self.read_line(moves[0].chosen, depth, pv);
            }
        }
        Ok(moves.len())
    }

    /// Reads a move's line as soon as it is searched, since other moves will overwrite it in the table.
    fn read_line(&mut self, first: MoveOf<J>, depth: i32, line: &mut Vec<MoveCode>) {
        line.clear();
        let mut next = Some(first);
        while let Some(chosen) = next.filter(|&chosen| self.game.is_legal(chosen)) {
            line.push(self.game.encode(chosen));
            self.game.play(chosen);
            let goes_on = self.game.outcome().is_none() && line.len() < depth as usize;
            next = self.table.get(self.game.key()).and_then(|entry| entry.best).filter(|_| goes_on);
        }
        line.iter().for_each(|_| self.game.undo());
    }
}
