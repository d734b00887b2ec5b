//! Times a fit on one thread, at the usual number of games and at ten times as many.
//!
//!     cargo run --release -p bismar-arena --example fit_speed [VARIANT]

use std::error::Error;
use std::ops::ControlFlow;
use std::time::Instant;

use bismar_engine::fit::{Fit, Settings};
use bismar_engine::{Budget, Engine, Weights};
use bismar_game::{BySide, GameResult, Random};
use bismar_ticket::{GameRecord, Model, PlyScore};
use bismar_variants::Variant;

/// What a fit of a default tune reads.
const USUAL_GAMES: usize = 2000;
/// The larger fit reads these again and again, with other positions drawn each time.
const DISTINCT_GAMES: u64 = 2000;

fn main() -> Result<(), Box<dyn Error>> {
    let variant = Variant::load(&std::env::args().nth(1).unwrap_or("copenhagen".into()), "")?;
    let weights = Weights::untuned(&variant);
    let games = (0..DISTINCT_GAMES)
        .map(|seed| quick_game(&variant, &weights, seed))
        .collect::<Result<Vec<_>, _>>()?;
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    println!("model              games  positions  passes  positions/s/pass  seconds in all  peak memory");
    for (model, count) in [Model::Linear, Model::Network]
        .into_iter()
        .flat_map(|model| [(model, USUAL_GAMES), (model, 10 * USUAL_GAMES)])
    {
        let started = Instant::now();
        let settings = Settings { seed: 1, model, pull: None, side: None, draw_value: 0.5 };
        let mut fit = Fit::new(&variant, &weights, settings, &|| ControlFlow::Continue(()))?;
        games.iter().cycle().take(count).try_for_each(|game| fit.add(vec![game.clone()]))?;
        let done = fit.finish(&[])?;
        let (positions, passes) = (done.fitted.positions, done.passes);
        let rate = positions as f64 * f64::from(passes) / done.solving.as_secs_f64();
        let seconds = started.elapsed().as_secs_f64();
        let model = model.to_string();
        println!(
            "{model:<18} {count:>5} {positions:>10} {passes:>7} {rate:>17.0} {seconds:>15.1} {:>12}",
            peak_memory()
        );
    }
    Ok(())
}

fn quick_game(variant: &Variant, weights: &Weights, seed: u64) -> Result<GameRecord, Box<dyn Error>> {
    let (mut engine, mut referee, mut random) =
        (Engine::new(variant, weights)?, variant.referee(), Random::new(seed));
    let (mut moves, mut scores) = (Vec::new(), Vec::new());
    while referee.outcome().is_none() && moves.len() < 300 {
        let analysis = engine.search(referee.game(), &Budget::nodes(1));
        let chosen = if moves.len() < 4 { *random.pick(&referee.legal_moves()) } else { analysis.best };
        scores.push(PlyScore::new(analysis.score * referee.chooser().sign()));
        moves.push(chosen);
        referee.play(chosen)?;
    }
    Ok(GameRecord {
        position: None,
        moves,
        scores,
        opening_plies: 4,
        rejected_openings: BySide::both(0),
        result: referee.outcome().map_or(GameResult::Draw, |outcome| outcome.result),
        ending: String::new(),
        draw_cause: None,
        fault: None,
        telemetry: None,
        nodes: 0,
    })
}

/// So far, and on Linux only.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().to_owned()
}
