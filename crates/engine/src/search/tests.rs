use bismar_game::toys::{Heap, HeapMove};
use bismar_game::{Game, Kernels, Side};
use fearless_simd::Simd;

use super::*;
use crate::evaluator::Evaluator;
use crate::family::*;
use crate::history::{Histories, Landing, Slot};
use crate::model::network::Dense;
use crate::model::{Params, Term};
use crate::move_list::{MoveList, PRESENT};
use crate::score::is_proved;

/// Knows nothing, so only the search can find the answer. Its facts are the legal moves.
struct Blind;

impl Family for Blind {
    type Game = Heap;
    type Facts = Vec<HeapMove>;
}

impl Moves for Blind {
    fn generate(&self, _: &Heap, _: &Self::Facts, _: MoveKind, _: Histories, _: &mut Vec<HeapMove>) {}
}

impl Linear for Blind {
    fn update(&mut self, game: &Heap, _: Option<&Self::Facts>, legal: &mut Self::Facts) -> Status<HeapMove> {
        legal.clear();
        game.legal_moves(legal);
        Status { threatened: false, winning_move: None, extra_nodes: 0 }
    }
    fn linear(&self, _: &Heap, _: &Self::Facts) -> i32 {
        0
    }
    fn scale(&self, _: &Heap, _: &Self::Facts, points: i32, _: i32) -> i32 {
        points
    }
    fn terms(&self, _: &Heap, _: &Self::Facts) -> Vec<Term> {
        Vec::new()
    }
}

impl Policy for Blind {
    fn pieces(&self) -> usize {
        1
    }
    fn slot(&self, _: &Heap, _: HeapMove) -> Slot {
        Slot::default()
    }
    fn last_landing(&self, _: &Heap) -> Landing {
        Landing::default()
    }
    fn policy_terms(&self, _: &Heap, _: &Self::Facts, moves: &[HeapMove]) -> Vec<PolicyTerms> {
        vec![PolicyTerms::default(); moves.len()]
    }
    fn score_moves(&mut self, _: &Heap, legal: &mut Self::Facts, _: Histories, list: &mut MoveList) {
        list.reset(legal.len());
        (0..legal.len() as u32).for_each(|index| list.push(PRESENT + index));
    }
    fn scored_move(&self, legal: &Self::Facts, key: u32) -> HeapMove {
        legal[(key - PRESENT) as usize]
    }
}

impl Inputs for Blind {
    const PERSPECTIVES: &[Side] = &[];
    fn sparse_inputs(&self, _: &Heap, _: Side, _: impl FnMut(usize)) {}
    fn changed_inputs(&self, _: &Heap, _: Side, _: impl FnMut(usize, bool)) -> bool {
        true
    }
    fn dense_inputs<S: Simd>(&self, _: S, _: &Heap, _: &Self::Facts, _: Side) -> Dense {
        Dense::default()
    }
}

impl Tactics for Blind {}
impl Solvers for Blind {}

fn solve(game: &Heap) -> Analysis {
    Searcher::new(Evaluator::new(Blind, None, Params::new(|_| None), Kernels::best()))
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
