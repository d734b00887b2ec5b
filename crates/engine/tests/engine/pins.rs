//! Fingerprints of how the engine plays and learns. Moving code keeps them. A change that moves one changes the
//! play, and needs a match to show that it helps.

use std::ops::ControlFlow;

use bismar_engine::default_weights;
use bismar_engine::fit::{Fit, Settings};
use bismar_game::{BySide, GameResult, Random, mix};
use bismar_ticket::{GameRecord, Hash, Model, PlyScore};

use super::*;

/// Each with its fingerprint as shipped, and with the histories switched off.
const TAFL: [(&str, [u64; 2]); 3] = [
    ("brandubh", [635941, 976289]),
    // With a network, on a narrow board and on a wide one.
    ("copenhagen", [485021, 758294]),
    ("bismar19", [884147, 379185]),
];
const CHESS_FAMILY: [(&str, [u64; 2]); 10] = [
    ("chess", [117908, 428362]),
    ("xiangqi", [811619, 209726]),
    ("alice", [457836, 666677]),
    ("antichess", [251473, 473557]),
    ("degraded", [846881, 527616]),
    ("chu-shogi", [301867, 236692]),
    ("tenjiku-shogi", [702106, 163702]),
    // Drops.
    ("shogi", [640347, 156341]),
    // Turns of several moves.
    ("marseillais", [224379, 108554]),
    ("progressive-scottish", [585072, 585072]),
];

fn without_history(weights: &Weights) -> Weights {
    weights.with(&[("history_bonus".to_owned(), 0)].into()).unwrap()
}

fn self_play(variant: &Variant, mut engine: Engine, seed: u64, nodes: u64, plies: usize) -> GameRecord {
    let (mut referee, mut random) = (variant.referee(), Random::new(seed));
    let mut record = GameRecord {
        position: None,
        moves: Vec::new(),
        scores: Vec::new(),
        opening_plies: 2,
        rejected_openings: BySide::default(),
        result: GameResult::Draw,
        ending: String::new(),
        draw_cause: None,
        fault: None,
        telemetry: None,
        nodes: 0,
    };
    while referee.outcome().is_none() && record.moves.len() < plies {
        let found = engine.search(referee.game(), &Budget::nodes(nodes));
        let chosen = if record.moves.len() < 2 { *random.pick(&referee.legal_moves()) } else { found.best };
        record.scores.push(PlyScore::new(found.score * referee.chooser().sign()));
        record.moves.push(chosen);
        record.nodes += found.nodes;
        referee.play(chosen).unwrap();
    }
    GameRecord { result: referee.outcome().map_or(GameResult::Draw, |outcome| outcome.result), ..record }
}

fn fingerprints(id: &str, kernels: Kernels) -> (&str, [u64; 2]) {
    let variant = Variant::builtin(id).unwrap();
    let shipped = default_weights(&variant).weights;
    let fingerprint = |weights: &Weights| {
        let game =
            self_play(&variant, Engine::with_kernels(&variant, weights, kernels).unwrap(), 1, 3000, 40);
        let scores = game.scores.iter().map(|score| score.get().unwrap() as u64);
        game.moves.iter().map(|code| code.0).chain(scores).fold(game.nodes, mix) % 1_000_000
    };
    (id, [fingerprint(&shipped), fingerprint(&without_history(&shipped))])
}

#[test]
fn every_kernel_plays_the_pinned_games_of_tafl() {
    for kernels in Kernels::available() {
        assert_eq!(TAFL.map(|(id, _)| fingerprints(id, kernels)), TAFL, "{}", kernels.name());
    }
}

#[test]
fn every_kernel_plays_the_pinned_games_of_the_chess_family() {
    for kernels in Kernels::available() {
        assert_eq!(CHESS_FAMILY.map(|(id, _)| fingerprints(id, kernels)), CHESS_FAMILY, "{}", kernels.name());
    }
}

#[test]
fn each_model_learns_the_pinned_weights() {
    let learnt = [("brandubh", Model::Linear), ("brandubh", Model::Network), ("minishogi", Model::Linear)];
    let fingerprints = learnt.map(|(id, model)| {
        let variant = Variant::builtin(id).unwrap();
        let (start, shipped) = (Weights::untuned(&variant), default_weights(&variant).weights);
        let settings = Settings { seed: 1, model, pull: None, side: None, draw_value: 0.5 };
        let mut fit = Fit::new(&variant, &start, settings, &|| ControlFlow::Continue(())).unwrap();
        for seed in 0..100 {
            fit.add(vec![self_play(&variant, Engine::new(&variant, &shipped).unwrap(), seed, 400, 60)])
                .unwrap();
        }
        let fitted = fit.finish(&[]).unwrap().fitted;
        assert!(fitted.loss_after < fitted.loss_before, "{id}");
        let weights = Weights::from_blob(&fitted.weights).unwrap();
        let mut values = Vec::from_iter(weights.iter());
        values.sort_unstable();
        format!("{:.8}", Hash::of(format!("{values:?} {}", fitted.loss_after).as_bytes()))
    });
    assert_eq!(fingerprints, ["6335cb68", "269ef44d", "7c6c3d37"]);
}

#[test]
fn the_search_gets_from_a_network_what_its_fit_found() {
    for id in ["brandubh", "minishogi"] {
        let variant = Variant::builtin(id).unwrap();
        let (untuned, shipped) = (Weights::untuned(&variant), default_weights(&variant).weights);
        let play = |seed| self_play(&variant, Engine::new(&variant, &shipped).unwrap(), seed, 100, 60);
        let games = Vec::from_iter((0..600).map(play));
        let fit = |start: &Weights, model| {
            let settings = Settings { seed: 1, model, pull: None, side: None, draw_value: 0.5 };
            let mut fit = Fit::new(&variant, start, settings, &|| ControlFlow::Continue(())).unwrap();
            games.iter().for_each(|game| fit.add(vec![game.clone()]).unwrap());
            fit.finish(&[]).unwrap().fitted
        };
        // A linear fit begins from the scores that the search would use.
        let trained = Weights::from_blob(&fit(&untuned, Model::Network).weights).unwrap();
        let [without, with] = [&untuned, &trained].map(|start| fit(start, Model::Linear).loss_before);
        assert!(trained.has_network() && with < without, "{id}: {with} and {without}");
    }
}
