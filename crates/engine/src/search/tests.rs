use bismar_game::toys::{Heap, HeapMove};
use bismar_game::{Game, Outcome};

use super::*;
use crate::judge::Assessment;

/// Knows nothing, so only the search can find the answer.
struct Blind(Vec<Vec<HeapMove>>);

impl Judge for Blind {
    type Game = Heap;

    fn assess(&mut self, _: &Heap, _: usize) -> Assessment<HeapMove> {
        Assessment { score: 0, threatened: false, winning_move: None }
    }
    fn evasions(&self, _: &Heap, _: usize, _: &mut Vec<HeapMove>) {}
    fn captures(&self, _: &Heap, _: usize, _: &mut Vec<HeapMove>) {}
    fn threats(&self, _: &Heap, _: usize, _: bool, _: &mut Vec<HeapMove>) {}
    fn rank_moves(&mut self, game: &Heap, ply: usize) {
        self.0[ply].clear();
        game.legal_moves(&mut self.0[ply]);
    }
    fn next_ranked(&mut self, ply: usize) -> Option<HeapMove> {
        self.0[ply].pop()
    }
    fn remember(&mut self, _: &Heap, _: HeapMove, _: i32) {}
    fn null_move(&self, _: &Heap, _: usize) -> Option<HeapMove> {
        None
    }
    fn cycle(&self, _: &Heap, _: usize) -> Option<Outcome> {
        None
    }
}

fn solve(game: &Heap) -> crate::Analysis {
    Searcher::new(Blind(vec![Vec::new(); MAX_PLY]), Params::new(&[]))
        .search(game.clone(), &Budget::nodes(200_000), Choice::Best)
        .0
}

#[test]
fn solves_a_game_in_which_sides_do_not_alternate() {
    for stones in 1..=13 {
        let score = solve(&Heap::new(stones)).score;
        assert!(is_proved(score), "{stones} stones score {score}");
        assert_eq!(score > 0, stones % 4 != 0, "{stones} stones");
    }
}

#[test]
fn knows_when_to_end_its_turn() {
    for (stones, right) in [(9, HeapMove::EndTurn), (10, HeapMove::Take)] {
        let mut game = Heap::new(stones);
        game.play(HeapMove::Take);
        assert_eq!(solve(&game).best, game.encode(right));
    }
}
