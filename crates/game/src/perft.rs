use crate::Game;

/// What perft does with the moves of the last ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaves {
    Counted,
    Played,
}

/// The number of legal move sequences of exactly `depth` plies. An ended game has no moves.
pub fn perft<G: Game>(game: &mut G, depth: u32, leaves: Leaves) -> u64 {
    count(game, depth, leaves, &mut Vec::new())
}

/// [`perft`] split by first move. It is empty at depth 0.
pub fn divide<G: Game>(game: &mut G, depth: u32, leaves: Leaves) -> Vec<(String, u64)> {
    let mut moves = Vec::new();
    if depth > 0 && game.outcome().is_none() {
        game.legal_moves(&mut moves);
    }
    let below = |first| {
        let text = game.move_text(first);
        game.play(first);
        let nodes = perft(game, depth - 1, leaves);
        game.undo();
        (text, nodes)
    };
    moves.into_iter().map(below).collect()
}

fn count<G: Game>(game: &mut G, depth: u32, leaves: Leaves, stack: &mut Vec<G::Move>) -> u64 {
    if depth == 0 {
        return 1;
    }
    if game.outcome().is_some() {
        return 0;
    }
    if depth == 1 && leaves == Leaves::Counted {
        return game.count_moves();
    }
    let base = stack.len();
    game.legal_moves(stack);
    let end = stack.len();
    let nodes = match (depth, leaves) {
        (1, _) => play_each(game, &stack[base..]),
        (2, Leaves::Counted) => game.count_replies(&stack[base..]),
        _ => {
            let below = |index| {
                game.play(stack[index]);
                let nodes = count(game, depth - 1, leaves, stack);
                game.undo();
                nodes
            };
            (base..end).map(below).sum()
        }
    };
    stack.truncate(base);
    nodes
}

#[inline(never)]
fn play_each<G: Game>(game: &mut G, moves: &[G::Move]) -> u64 {
    for &legal in moves {
        game.play(legal);
        // Keeps the optimiser from cancelling the move against its undoing.
        std::hint::black_box(&mut *game);
        game.undo();
    }
    moves.len() as u64
}
