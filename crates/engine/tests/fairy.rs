//! The engine on the chess family.

use bismar_engine::{Analysis, Budget, Engine, WIN, Weights, default_weights};
use bismar_variants::{Family, Referee, Variant};

fn at(id: &str, position: &str, moves: &str) -> (Variant, Box<dyn Referee>) {
    let variant = Variant::builtin(id).unwrap();
    let mut referee =
        if position.is_empty() { variant.referee() } else { variant.referee_at(position).unwrap() };
    moves.split_whitespace().for_each(|text| _ = referee.play_text(text).unwrap());
    (variant, referee)
}

fn search(variant: &Variant, referee: &dyn Referee, nodes: u64) -> Analysis {
    Engine::new(variant, &Weights::untuned(variant)).unwrap().search(referee.game(), &Budget::nodes(nodes))
}

#[test]
fn finds_the_tactic_that_each_rule_allows() {
    let cases = [
        // Mate in two, by a sacrifice.
        ("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w", "a1a6", Some(3)),
        ("minishogi", "4k/5/4P/5/K4[G] w", "G@e4", Some(1)),
        ("xiangqi", "3k5/R8/9/9/9/9/9/9/9/4K4 w", "", Some(1)),
        ("antichess", "8/8/8/8/2p5/8/1P6/8 w", "", Some(2)),
        ("racing-kings", "8/7K/8/k7/8/8/8/8 w", "", Some(1)),
        ("chu-shogi", "K@1l k@1a g@12a G@12l LN@7g r@7f q@6e", "7g7f6e", None),
        ("tenjiku-shogi", "K@1p k@9a FI@9j p@16c", "", Some(1)),
        ("nam-dinh-printed", "", "d2c3", Some(3)),
        ("marseillais", "K@e1 R@a1 k@h8 p@g7 p@h7 P@a2", "", Some(2)),
        // White chooses Black's move, and walks him into a mate.
        ("007", "6k1/5ppp/8/8/8/8/8/KR6 b - - 0 1 turn:2", "", Some(2)),
        // Either rook mates, and only one can be refused.
        ("refusal", "6k1/5ppp/8/8/8/8/8/KRR5 w", "", Some(3)),
    ];
    for (id, position, best, plies) in cases {
        let (variant, referee) = at(id, position, "");
        let found = search(&variant, &*referee, 30_000);
        assert!(
            best.is_empty() || referee.move_text(found.best) == best,
            "{id}: {}",
            referee.move_text(found.best)
        );
        assert!(plies.is_none_or(|plies| found.score == WIN - plies), "{id}: {}", found.score);
    }
}

#[test]
fn finds_and_plays_out_a_mating_series() {
    // Five moves are at hand, and the mate needs four of them.
    let (variant, mut referee) = at("progressive-scottish", "", "e4 a6 a5 a3 b3 h3 a4 b6 b5 b4");
    let mut engine = Engine::new(&variant, &Weights::untuned(&variant)).unwrap();
    let side = referee.chooser();
    while referee.outcome().is_none() {
        let found = engine.search(referee.game(), &Budget::nodes(20_000));
        assert!(referee.chooser() == side && found.score >= WIN - 5, "{}", referee.position_text());
        referee.play(found.best).unwrap();
    }
    assert_eq!(referee.outcome().unwrap().result.winner(), Some(side));
}

#[test]
fn mates_a_lone_king_with_a_rook() {
    let (variant, mut referee) = at("chess", "8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "");
    let mut engine = Engine::new(&variant, &default_weights(&variant).weights).unwrap();
    while referee.outcome().is_none() {
        referee.play(engine.search(referee.game(), &Budget::nodes(5000)).best).unwrap();
    }
    assert_eq!(referee.outcome().unwrap().ending, "checkmate");
}

#[test]
fn no_first_iteration_goes_far_past_a_small_budget() {
    for variant in Variant::builtins().iter().filter(|variant| variant.family() == Family::Fairy) {
        let referee = variant.referee();
        let found = search(variant, &*referee, 1000);
        assert!(
            referee.legal_moves().contains(&found.best) && found.nodes < 1100,
            "{}: {}",
            variant.id(),
            found.nodes
        );
    }
}

#[test]
fn an_ancestors_weights_serve_only_games_like_it() {
    let origin = |id| default_weights(&Variant::builtin(id).unwrap()).origin.map(|origin| origin.variant);
    assert_eq!(origin("circe").as_deref(), Some("chess"));
    for id in ["nightrider", "antichess", "racing-kings", "knightmate"] {
        assert_eq!(origin(id), None, "{id}");
    }
}
