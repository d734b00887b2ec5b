//! One `go`: the search, and what is said of it meanwhile.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use bismar_arena::outside::notation::write_move;
use bismar_engine::{Analysis, Budget, Engine};
use bismar_game::MoveCode;
use bismar_variants::Referee;

use super::game::score_and_line;
use super::limits::Limits;

/// What each line gets in the first round of a search for several.
const FIRST_ROUND_NODES: u64 = 1000;
/// After a round of this many nodes a line, a search with no limit is done.
const LAST_ROUND_NODES: u64 = 1 << 40;

#[derive(Default)]
pub struct Signals {
    /// Also set once the search has ended.
    pub stop: AtomicBool,
    /// The search ends without a word, since another takes its place.
    pub is_replaced: AtomicBool,
}

pub struct Thought {
    pub game: Box<dyn Referee>,
    /// Makes a copy of the game, on which a line can be played out.
    pub copy: Box<dyn Fn() -> Box<dyn Referee> + Send>,
    pub limits: Limits,
    /// Those to choose among, or none for all.
    pub moves: Vec<MoveCode>,
    pub lines: u32,
    pub names_reply: bool,
    pub started: Instant,
}

impl Thought {
    pub fn think(&self, engine: &mut Engine, signals: &Signals) {
        let stop =
            || if signals.stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let budget = Budget {
            nodes: self.limits.nodes.unwrap_or(u64::MAX),
            depth: self.limits.depth.unwrap_or(u32::MAX),
            deadline: self.limits.time.and_then(|time| self.started.checked_add(time)),
            moves: &self.moves,
            stop: &stop,
            watch: None,
        };
        let best =
            if self.lines > 1 { self.search_several(engine, &budget) } else { self.search(engine, &budget) };
        // UCI has an endless search wait for `stop`, even when it has found a win.
        while self.limits.is_endless() && !signals.stop.load(Relaxed) {
            thread::park();
        }
        signals.stop.store(true, Relaxed);
        if !signals.is_replaced.load(Relaxed) {
            let reply =
                self.names_reply.then(|| score_and_line(&best, (self.copy)()).1.into_iter().nth(1)).flatten();
            let ponder = reply.map(|reply| format!(" ponder {reply}")).unwrap_or_default();
            send(&format!("bestmove {}{ponder}", write_move(&*self.game, best.best)));
        }
    }

    fn search(&self, engine: &mut Engine, budget: &Budget) -> Analysis {
        let told = RefCell::new(None);
        let tell = |analysis: &Analysis| {
            let news = Some((analysis.depth, analysis.score, analysis.nodes, analysis.pv.clone()));
            if told.replace(news.clone()) != news {
                self.tell(analysis, None, analysis.nodes);
            }
        };
        // A search to a few nodes is over before anyone could read of its steps.
        let is_long = budget.nodes > FIRST_ROUND_NODES;
        let analysis =
            engine.search(self.game.game(), &Budget { watch: is_long.then_some(&tell), ..*budget });
        tell(&analysis);
        analysis
    }

    /// In each round, each line is the best of the moves that are left, with twice the nodes of the round before.
    fn search_several(&self, engine: &mut Engine, budget: &Budget) -> Analysis {
        let all = if self.moves.is_empty() { self.game.legal_moves() } else { self.moves.clone() };
        let count = all.len().min(self.lines as usize);
        let is_over =
            || (budget.stop)().is_break() || budget.deadline.is_some_and(|end| Instant::now() >= end);
        let (mut each, mut nodes, mut best) = (FIRST_ROUND_NODES, 0, None);
        loop {
            let share = budget.nodes.saturating_sub(nodes) / count as u64;
            // The last round takes all that is left.
            let is_last = share < 3 * each || each >= LAST_ROUND_NODES;
            let round =
                Budget { nodes: if is_last { share.max(1) } else { each }, deadline: None, ..*budget };
            let stop = || if is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
            let (mut left, mut lines) = (all.clone(), Vec::new());
            while lines.len() < count && (best.is_none() || !is_over()) {
                let line = engine.search(self.game.game(), &Budget { moves: &left, stop: &stop, ..round });
                left.retain(|&code| code != line.best);
                nodes += line.nodes;
                lines.push(line);
            }
            if let Some(best) = best.filter(|_| is_over()) {
                return best;
            }
            // A line that left its nodes unspent has reached its depth, or the end of the game.
            let is_settled =
                lines.iter().all(|line| line.depth >= budget.depth || line.nodes < round.nodes / 8);
            lines.sort_by_key(|line| Reverse(line.score));
            lines.iter().zip(1..).for_each(|(line, rank)| self.tell(line, Some(rank), nodes));
            let first = lines.swap_remove(0);
            if is_last || is_settled || is_over() {
                return first;
            }
            (each, best) = (2 * each, Some(first));
        }
    }

    fn tell(&self, analysis: &Analysis, rank: Option<u32>, nodes: u64) {
        let ((score, pv), time) = (score_and_line(analysis, (self.copy)()), self.started.elapsed());
        let (depth, millis, nps) =
            (analysis.depth, time.as_millis(), (nodes as f64 / time.as_secs_f64()) as u64);
        let rank = rank.map(|rank| format!(" multipv {rank}")).unwrap_or_default();
        send(&format!(
            "info depth {depth}{rank} score {score} nodes {nodes} nps {nps} time {millis} pv {}",
            pv.join(" ")
        ));
    }
}

/// If the other end has gone, the input ends too.
pub fn send(line: &str) {
    let _ = crate::output::print_text(line);
}
