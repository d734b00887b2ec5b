//! Iterative deepening.

use std::cmp::Reverse;
use std::time::Instant;

use bismar_game::{Game, MoveCode};

use super::choice::{Choice, RootMove};
use super::plans::Plans;
use super::{INFINITY, MAX_EVAL, MAX_PLY, POLL_INTERVAL, Search, Searcher, Stopped, WIN, Window, is_proved};
use crate::judge::{Judge, MoveOf};
use crate::{Analysis, Budget};

const MAX_DEPTH: i32 = MAX_PLY as i32 / 2;
/// Only a freak position has more, and no budget would try them.
const MOST_FORCING: usize = 1024;
/// A rough speed, to size the table for a search against the clock.
const NODES_PER_SECOND: f64 = 3e6;

impl<J: Judge> Searcher<J> {
    /// Searches a game that is not over, and gives it back as it was.
    pub fn search(&mut self, game: J::Game, budget: &Budget, choice: Choice) -> (Analysis, J::Game) {
        let time_left = budget.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let expected = time_left.map_or(u64::MAX, |time| (time.as_secs_f64() * NODES_PER_SECOND) as u64);
        let (nodes, mut params) = (budget.nodes.min(expected), self.params);
        params.root_width += params.root_width_per_doubling * (nodes / 500).max(1).ilog2() as i32;
        self.table.reserve(nodes);
        self.stack.clear();
        let mut search = Search {
            judge: &mut self.judge,
            params,
            table: &mut self.table,
            stack: &mut self.stack,
            killers: [[None; 2]; MAX_PLY],
            plans: Plans::new(game.chooser(), nodes),
            game,
            budget,
            nodes: 0,
            next_check: POLL_INTERVAL,
            is_first_iteration: true,
        };
        (search.decide(nodes, choice), search.game)
    }
}

impl<J: Judge> Search<'_, J> {
    fn decide(&mut self, nodes: u64, choice: Choice) -> Analysis {
        if !self.budget.moves.is_empty() {
            return self.deepen(choice);
        }
        self.planned_win(nodes).unwrap_or_else(|| {
            let draw = self.proved_draw(nodes);
            let analysis = self.deepen(choice);
            self.no_worse_than(draw, analysis)
        })
    }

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

    fn deepen(&mut self, choice: Choice) -> Analysis {
        let ((mut moves, forcing), slack) = (self.root_moves(choice), choice.slack());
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
                moves[..searched].sort_by_key(|root| Reverse(root.merit()));
            }
            let best = moves[0].score;
            let is_near = |root: &&RootMove<_>| slack > 0 && root.score > best - slack;
            near_best = moves[..searched].iter().filter(is_near).copied().collect();
            finished = depth;
            (self.next_check, self.is_first_iteration) = (self.nodes, false);
            if is_proved(best) && WIN - best.abs() <= depth + 2 {
                break;
            }
        }
        if moves[0].score == -INFINITY {
            moves[0].score = self.judge.assess(&self.game, 0).score;
        }
        let RootMove { chosen, score, .. } = moves[0];
        if near_best.is_empty() {
            near_best.push(moves[0]);
        }
        let near_best = near_best.iter().flat_map(|root| {
            self.images(root.chosen).into_iter().map(|image| (self.game.encode(image), root.score))
        });
        let best = self.game.encode(choice.image(&self.images(chosen)));
        if pv.first() != Some(&best) {
            pv = vec![best];
        }
        Analysis {
            best,
            score,
            near_best: near_best.collect(),
            pv,
            depth: finished as u32,
            nodes: self.nodes,
        }
    }

    /// The move, and then the others that the position's symmetries make just like it.
    fn images(&self, chosen: MoveOf<J>) -> Vec<MoveOf<J>> {
        [vec![chosen], self.judge.mirror_images(&self.game, chosen)].concat()
    }

    /// Whether the move can be played, and is no image of a `known` one. Images would crowd all other moves out.
    fn is_new(&self, candidate: MoveOf<J>, known: &[MoveOf<J>]) -> bool {
        self.judge.mirror_images(&self.game, candidate).iter().all(|image| !known.contains(image))
            && self.is_playable(candidate)
    }

    /// All legal moves, likeliest first, and how many at their head are forcing.
    fn root_moves(&mut self, choice: Choice) -> (Vec<RootMove<MoveOf<J>>>, usize) {
        let assessment = self.judge.assess(&self.game, 0);
        let root = |chosen, code| RootMove { chosen, score: -INFINITY, noise: choice.noise(code) };
        let named = self.budget.moves.iter().filter_map(|&code| Some(root(self.game.decode(code)?, code)));
        if !self.budget.moves.is_empty() {
            return (named.collect(), self.budget.moves.len());
        }
        let mut moves = Vec::from_iter(assessment.winning_move);
        if assessment.threatened {
            self.judge.evasions(&self.game, 0, &mut moves);
        }
        moves.extend(self.table.get(self.game.key()).and_then(|entry| entry.best));
        self.judge.captures(&self.game, 0, &mut moves);
        self.judge.threats(&self.game, 0, true, &mut moves);
        let mut forcing = Vec::new();
        for candidate in moves {
            if forcing.len() < MOST_FORCING
                && !forcing.contains(&candidate)
                && self.is_new(candidate, &forcing)
            {
                forcing.push(candidate);
            }
        }

        let mut moves = forcing.clone();
        self.judge.rank_moves(&self.game, 0);
        while moves.len() < forcing.len() + self.params.root_width as usize
            && let Some(ranked) = self.judge.next_ranked(0)
        {
            if !forcing.contains(&ranked) && self.is_new(ranked, &moves) {
                moves.push(ranked);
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
        moves: &mut [RootMove<MoveOf<J>>],
        pv: &mut Vec<MoveCode>,
        depth: i32,
        width: usize,
        slack: i32,
    ) -> Result<usize, Stopped> {
        moves[0].score = self.rescore(moves[0], depth)?;
        self.read_line(moves[0].chosen, depth, pv);
        for rank in 1..moves.len() {
            let best = moves[0].merit();
            if (rank >= width && best >= -MAX_EVAL) || best == WIN - 1 {
                return Ok(rank);
            }
            let window = Window { alpha: moves[rank].score_for(best) - slack, beta: INFINITY };
            moves[rank].score = if depth == 1 {
                self.score_move(moves[rank].chosen, 0, window, 0)?
            } else {
                self.scout(moves[rank].chosen, depth - 1, self.reduction(depth, rank as i32), window, 0)?
            };
            if moves[rank].score > window.alpha && moves[rank].merit() > best {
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
