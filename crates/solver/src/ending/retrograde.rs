//! From a graph to its values: those that are one turn from the end, then two, and so on. What is left is drawn.

use bismar_game::BySide;
use rayon::prelude::*;

use super::graph::{Block, Node};
use super::{Error, Value};

/// What the last pass settled.
struct Fresh {
    /// A bit for each position that it found lost. They fit the cache, as the values do not.
    lost: Vec<u64>,
    has_losses: BySide<bool>,
    has_wins: BySide<bool>,
}

/// `values` has those of the games that are over, and a draw for each node. `report` is told each distance.
pub(super) fn solve(
    mut blocks: Vec<Block>,
    values: &mut [Value],
    report: impl Fn(u32) -> Result<(), Error>,
) -> Result<(), Error> {
    let is_lost = |chunk: &[Value]| {
        chunk.iter().rev().fold(0, |bits, &value| bits << 1 | u64::from(value == Value::loss(0)))
    };
    let lost = values.par_chunks(64).map(is_lost).collect();
    let mut fresh = Fresh { lost, has_losses: BySide::both(true), has_wins: BySide::both(true) };
    let exits = blocks.iter().flat_map(|block| &block.nodes).filter(|node| node.exit != Value::NONE);
    let last_exit = exits.filter_map(|node| node.exit.turns()).max().unwrap_or(0);
    for turns in 1.. {
        report(turns)?;
        let settled: Vec<Vec<(Node, Value)>> =
            blocks.par_iter_mut().map(|block| settle(block, turns, values, &fresh)).collect();
        if turns >= last_exit && settled.iter().all(Vec::is_empty) {
            break;
        }
        fresh.lost.fill(0);
        (fresh.has_losses, fresh.has_wins) = Default::default();
        for (node, value) in settled.into_iter().flatten() {
            values[node.number as usize] = value;
            fresh.lost[node.number as usize / 64] |= u64::from(value.is_loss()) << (node.number % 64);
            fresh.has_losses[node.side] |= value.is_loss();
            fresh.has_wins[node.side] |= value.is_win();
        }
    }
    Ok(())
}

/// Takes out the nodes that are won or lost in just so many turns.
fn settle(block: &mut Block, turns: u32, values: &[Value], fresh: &Fresh) -> Vec<(Node, Value)> {
    let (win, loss, edges, mut settled) = (Value::win(turns), Value::loss(turns), &block.edges, Vec::new());
    let for_each_mover =
        |news: BySide<bool>| if block.has_mirrors { BySide::both(news.a || news.b) } else { news.swapped() };
    let (may_win, may_lose) = (for_each_mover(fresh.has_losses), for_each_mover(fresh.has_wins));
    block.nodes.retain_mut(|node| {
        let is_lost = |any: u64, &edge: &u32| any | fresh.lost[edge as usize / 64] >> (edge % 64);
        let open = &edges[node.next as usize..node.end as usize];
        if node.exit == win || may_win[node.side] && open.iter().fold(0, is_lost) & 1 != 0 {
            settled.push((*node, win));
            return false;
        }
        if node.exit == loss || node.exit < loss && may_lose[node.side] {
            node.next += open.iter().take_while(|&&edge| values[edge as usize].is_win()).count() as u32;
            if node.next == node.end {
                settled.push((*node, loss));
                return false;
            }
        }
        true
    });
    settled
}
