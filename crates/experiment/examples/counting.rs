//! Times the state machine on made-up games: `cargo run --release -p bismar-experiment --example counting`.

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use bismar_experiment::{Plan, State, load_text};
use bismar_game::{BySide, GameResult, MoveCode, Random};
use bismar_input::Source;
use bismar_ticket::{GameRecord, Output, PlyScore};
use cpu_time::ThreadTime;

const PLIES: usize = 150;
const GAMES: u64 = 1_000_000;

const EXPERIMENTS: [(&str, &str); 3] = [
    (
        "one proposal",
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'copenhagen'\nproofs = false\nmargin = 0.001\nalpha = 1e-9",
    ),
    (
        "an SPRT",
        "kind = 'match'\nvariant = 'copenhagen'\nsprt = { elo0 = -1, elo1 = 1, alpha = 1e-9, beta = 1e-9 }",
    ),
    (
        "3,129 arrays",
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'perkis19'\nproofs = false\ngenerate.symmetry = 'quarter-turn'",
    ),
];

fn main() -> Result<(), Box<dyn Error>> {
    for (name, keys) in EXPERIMENTS {
        let plan = load_text(&Source::new(name, format!("max_games = {GAMES}\n{keys}"))?)?.plan;
        let (state, counting) = timed(|| count(&plan));
        let state = state?;
        let (snapshot, encoding) = timed(|| state.encode());
        let (_, reporting) = timed(|| state.report(&plan));
        println!(
            "{name}: {:.0} games a CPU second; after {} games a snapshot is {} kB in {encoding:.1?}, and a report takes {reporting:.1?}",
            state.games() as f64 / counting.as_secs_f64(),
            state.games(),
            snapshot.len() / 1000,
        );
    }
    Ok(())
}

/// Makes each ticket and folds a result for it, going round the open streams.
fn count(plan: &Plan) -> Result<State, Box<dyn Error>> {
    let (mut state, mut random) = (State::new(plan), Random::new(1));
    let games_per_ticket = if plan.kind() == "match" { 2 } else { 1 };
    while state.games() < GAMES && !state.is_finished() {
        for open in state.open_streams() {
            black_box(state.ticket(plan, open.stream, open.counted));
            let games = (0..games_per_ticket).map(|_| game(&mut random)).collect();
            state.fold(plan, open.stream, &Output::Games(games))?;
        }
    }
    Ok(state)
}

fn game(random: &mut Random) -> GameRecord {
    let endings =
        [(GameResult::A, "king-captured"), (GameResult::B, "escape"), (GameResult::Draw, "repetition")];
    let ((result, ending), plies) = (*random.pick(&endings), 1 + random.below(2 * PLIES));
    GameRecord {
        position: None,
        moves: (0..plies).map(|_| MoveCode(random.next_u64() >> 46)).collect(),
        scores: vec![PlyScore::NONE; plies],
        opening_plies: 0,
        rejected_openings: BySide::default(),
        result,
        ending: ending.to_owned(),
        draw_cause: None,
        fault: None,
        telemetry: None,
        nodes: 0,
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let clock = ThreadTime::now();
    (black_box(work()), clock.elapsed())
}
