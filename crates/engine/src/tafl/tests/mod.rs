//! The judge's fast paths against plain ones, on seeded random games.

mod twin;

use std::collections::BTreeSet;

use bismar_game::{Game, GameResult, Random};
use bismar_tafl::rules::Shieldwall;
use bismar_tafl::{Position, Rules};
use bismar_variants::{AnyGame, Variant};

use super::*;
use crate::tunables;

fn random_weights(variant: &Variant, random: &mut Random) -> Weights {
    let mut weights = Weights::untuned(variant);
    for tunable in tunables(variant).iter().filter(|tunable| !tunable.name.starts_with("search.")) {
        weights.set(&tunable.name, random.below(41) as i32 - 20).unwrap();
    }
    weights.with_network(Network::random(weights.feature_set().layout().unwrap(), 12, random))
}

/// Visits every `stride`th position of random games of each built-in, assessed at ply 0 under random weights.
fn for_each_position(
    stride: usize,
    mut visit: impl FnMut(&mut TaflJudge, &Weights, &Tafl, Assessment<Move>),
) {
    let mut random = Random::new(5);
    for variant in Variant::builtins() {
        let AnyGame::Tafl(start) = variant.without_history().start() else { continue };
        let weights = random_weights(variant, &mut random);
        let mut judges: Vec<_> =
            Kernels::available().into_iter().map(|kernels| TaflJudge::new(&weights, kernels)).collect();
        let mut game = start.clone();
        for ply in 0..600 {
            if ply % stride == 0 {
                let count = judges.len();
                let judge = &mut judges[ply / stride % count];
                let assessment = judge.assess(&game, 0);
                visit(judge, &weights, &game, assessment);
            }
            let moves = legal_moves(&game);
            game.play(*random.pick(&moves));
            if game.outcome().is_some() {
                game = start.clone();
            }
        }
    }
}

fn legal_moves(game: &Tafl) -> Vec<Move> {
    let mut moves = Vec::new();
    game.legal_moves(&mut moves);
    moves
}

fn after(game: &Tafl, played: Move) -> Tafl {
    let mut game = game.clone();
    game.play(played);
    game
}

fn sum(terms: &[Term], weights: &Weights) -> i32 {
    terms.iter().map(|term| weights.values()[usize::from(term.index)] * i32::from(term.count)).sum()
}

fn ends_with_the_king(game: &Tafl, played: Move) -> bool {
    after(game, played).outcome().is_some_and(|outcome| ["escape", "king-captured"].contains(&outcome.ending))
}

#[test]
fn every_kernel_counts_what_the_plain_twin_counts() {
    for_each_position(7, |judge, _, game, _| {
        let survey = &judge.frames[0].survey;
        let (counts, circumstances) = twin::survey(game);
        assert_eq!(counts.len(), 48);
        for (count, plain) in counts {
            assert_eq!(survey.counts.get(count), plain, "{count:?} in {:?}", game.position());
        }
        assert_eq!(survey.circumstances, circumstances);
    });
}

#[test]
fn the_score_is_the_sum_that_the_fit_sees() {
    let mut by_network = BTreeSet::new();
    for_each_position(5, |judge, weights, game, assessment| {
        let mut terms = Vec::new();
        judge.explain_score(game, &mut terms);
        let (linear, network) = (
            sum(&terms, weights),
            weights.network().unwrap().plain_score(&judge.network_inputs(game).unwrap()),
        );
        let shares = judge.shares(game);
        assert_eq!((shares.linear, shares.network), (linear, network));
        assert_eq!(assessment.score, (linear + network) / EVAL_UNITS * game.turn().sign());
        by_network.insert(network);
    });
    assert!(by_network.len() > 20);
}

#[test]
fn the_score_after_a_move_equals_a_fresh_one() {
    for_each_position(11, |judge, _, game, _| {
        let mut moves = vec![Move::PASS, legal_moves(game)[0]];
        moves.extend(legal_moves(game).into_iter().find(|slide| slide.from() == game.king()));
        judge.captures(game, 0, &mut moves);
        let children: Vec<Tafl> = moves.into_iter().map(|played| after(game, played)).collect();
        let mut assess = |child, ply| (judge.assess(child, ply).score, judge.frames[ply].sparse);
        let carried: Vec<_> = children.iter().map(|child| assess(child, 1)).collect();
        assert_eq!(carried, Vec::from_iter(children.iter().map(|child| assess(child, 0))));
    });
}

#[test]
fn all_eight_images_of_a_position_score_alike() {
    for_each_position(41, |judge, _, game, assessment| {
        let (position, shares) = (game.position(), judge.shares(game));
        // A king on an axis of symmetry leaves the network two or more ways to turn the board.
        let fixes_the_view =
            (1..8).all(|symmetry| game.king().oriented(game.size(), symmetry) != game.king());
        for symmetry in 0..8 {
            let pieces =
                position.pieces.iter().map(|(point, &kind)| (point.oriented(game.size(), symmetry), kind));
            let image = Tafl::new(game.rules(), &Position { pieces: pieces.collect(), ..position });
            let score = judge.assess(&image, 0).score;
            assert_eq!(judge.shares(&image).linear, shares.linear);
            assert!(
                !fixes_the_view
                    || (score, judge.shares(&image).network) == (assessment.score, shares.network)
            );
        }
    });
}

#[test]
fn the_networks_rows_are_named_for_what_they_see() {
    let variant = Variant::builtin("brandubh").unwrap();
    let mut judge = TaflJudge::new(&Weights::untuned(&variant), Kernels::best());
    // Turned, the king is on `b1` and the attacker on `e3`.
    let AnyGame::Tafl(game) = variant.referee_at("/7/7/4t2/7/7/6K/7/ defenders").unwrap().game().clone()
    else {
        panic!("not tafl")
    };
    judge.assess(&game, 0);
    let (names, layout) = (judge.schema.network_rows(), judge.schema.network_layout());
    let Inputs { head, sparse, dense } = judge.network_inputs(&game).unwrap();
    let sparse: Vec<&str> = sparse.iter().map(|&row| names[usize::from(row)].as_str()).collect();
    assert_eq!(sparse, ["king_b1", "attacker_e3", "attacker_e3_n2"]);
    let input = |name: &str| dense[names[layout.dense_rows(head)].iter().position(|it| it == name).unwrap()];
    let inputs = ["attackers", "defenders", "attacker_reach", "king_reach_1", "bias"];
    assert_eq!(inputs.map(|name| input(&format!("defenders_move_{name}"))), [32, 0, 110, 110, 1024]);
    assert_eq!(BTreeSet::from_iter(&names).len(), layout.rows());
}

#[test]
fn ranking_hands_out_each_legal_move_once_and_best_first() {
    for_each_position(13, |judge, weights, game, _| {
        judge.rank_moves(game, 0);
        let mut ranked: Vec<Move> = std::iter::from_fn(|| judge.next_ranked(0)).collect();
        let ranks: Vec<i32> =
            judge.explain_ranks(game, &ranked).iter().map(|terms| sum(terms, weights)).collect();
        assert!(ranks.is_sorted_by(|earlier, later| earlier >= later), "{ranks:?}");
        let mut legal = legal_moves(game);
        ranked.sort();
        legal.sort();
        assert_eq!(ranked, legal);
    });
}

#[test]
fn captures_are_the_moves_that_take_a_man() {
    let mut seen = 0;
    for_each_position(9, |judge, _, game, _| {
        let mut captures = Vec::new();
        judge.captures(game, 0, &mut captures);
        assert!(captures.iter().all(|&capture| game.is_legal(capture)));
        let rules = game.rules();
        // The rarer ways to take a man are left to the ranking, and an unarmed king's moves may be listed too.
        if rules.shieldwall == Shieldwall::Off
            && rules.camps.is_empty()
            && !rules.linnaean_capture
            && rules.throne_cross == Rules::default().throne_cross
        {
            let takes = |&played: &Move| !after(game, played).last_captures().is_empty();
            let plain: BTreeSet<Move> = legal_moves(game).into_iter().filter(takes).collect();
            assert_eq!(
                captures.into_iter().filter(takes).collect::<BTreeSet<_>>(),
                plain,
                "{:?}",
                game.position()
            );
            seen += plain.len();
        }
    });
    assert!(seen > 100);
}

#[test]
fn wins_and_threats_are_exact_and_only_evasions_answer_a_threat() {
    let mut threats = 0;
    for_each_position(3, |judge, _, game, assessment| {
        let can_win = |game: &Tafl| {
            let king = game.king();
            let near_king =
                |played: &Move| played.from() == king || played.to().index().abs_diff(king.index()) <= 32;
            legal_moves(game).into_iter().filter(near_king).any(|played| ends_with_the_king(game, played))
        };
        assert_eq!(assessment.winning_move.is_some(), can_win(game), "{:?}", game.position());
        assert!(
            assessment
                .winning_move
                .is_none_or(|played| game.is_legal(played) && ends_with_the_king(game, played))
        );
        assert_eq!(assessment.threatened, can_win(&after(game, Move::PASS)));
        if assessment.threatened && assessment.winning_move.is_none() && game.size() <= 11 {
            threats += 1;
            let mut evasions = Vec::new();
            judge.evasions(game, 0, &mut evasions);
            assert!(evasions.iter().all(|&evasion| game.is_legal(evasion)));
            for other in legal_moves(game).into_iter().filter(|other| !evasions.contains(other)) {
                let next = after(game, other);
                let wins =
                    next.outcome().is_some_and(|outcome| outcome.result == GameResult::win_for(game.turn()));
                assert!(
                    wins || !next.last_captures().is_empty() || can_win(&next),
                    "{other} in {:?}",
                    game.position()
                );
            }
        }
    });
    assert!(threats > 20);
}
