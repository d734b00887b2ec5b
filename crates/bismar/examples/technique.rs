//! How often the engine keeps a won ending won and a drawn one drawn, against the best play of a table.
//! docs/performance.md has the results.

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use bismar_engine::{Budget, Engine, SIGNATURE, default_weights};
use bismar_game::{MoveCode, Random, Side};
use bismar_solver::ending::{Observer, Settings, Tables, Value};
use bismar_variants::Variant;
use clap::Parser;

const QUIET: Observer = &|_| ControlFlow::Continue(());
/// A won position is one that takes at least so many moves, and a game without a move limit ends after so many plies.
const SHORTEST_WIN: u32 = 4;
const MOST_PLIES: usize = 200;
/// Of the moves that keep a draw, the table plays the one of so many that leaves the engine the most ways to go wrong.
const TRAPS: usize = 3;

#[derive(Parser)]
struct Args {
    /// Each is a variant, a colon and material. The engine plays the first side in won positions, and the second in drawn ones
    #[arg(required = true, value_name = "VARIANT:MATERIAL")]
    endings: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "300,3000,30000")]
    nodes: Vec<u64>,
    #[arg(long, default_value_t = 40)]
    games: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print each game that the engine spoils
    #[arg(long)]
    verbose: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    for ending in &args.endings {
        let (name, material) = ending.rsplit_once(':').context("write VARIANT:MATERIAL")?;
        let variant = Variant::load(name, ".")?;
        let settings = Settings {
            memory: 8e9,
            seconds: f64::INFINITY,
            folder: Some("results/tables".into()),
            signature: SIGNATURE,
        };
        let mut tables = Tables::new(&variant, settings)?;
        let (material, first) = tables.parse(material)?;
        for (task, side) in [("won", first), ("drawn", !first)] {
            let is_wanted = &|value: Value| match side == first {
                true => value.is_win() && value.moves() >= Some(SHORTEST_WIN),
                false => value == Value::DRAW,
            };
            let starts = tables.draw_positions(
                (&material, first),
                is_wanted,
                (args.games, &mut Random::new(args.seed)),
                QUIET,
            )?;
            let mut row = format!("{ending} {task}, of {}:", starts.len());
            for &nodes in args.nodes.iter().filter(|_| !starts.is_empty()) {
                let mut kept = 0;
                for start in &starts {
                    let spoilt = play(&variant, &mut tables, start, side, nodes)?;
                    spoilt
                        .iter()
                        .filter(|_| args.verbose)
                        .for_each(|game| eprintln!("{nodes} nodes: {start}: {game}"));
                    kept += usize::from(spoilt.is_none());
                }
                row += &format!("  {kept} at {nodes}");
            }
            println!("{row}");
        }
    }
    Ok(())
}

/// Plays under the game's own rules, move limit and all. Returns the moves if `side` gets less than the table promised.
fn play(
    variant: &Variant,
    tables: &mut Tables,
    start: &str,
    side: Side,
    nodes: u64,
) -> Result<Option<String>> {
    let (mut referee, mut random, mut moves) = (variant.referee_at(start)?, Random::new(1), Vec::new());
    let mut engine = Engine::new(variant, &default_weights(variant).weights)?;
    let is_won = tables.value(referee.game(), QUIET)?.is_win();
    while referee.outcome().is_none() && moves.len() < MOST_PLIES {
        let choice = if referee.chooser() == side {
            engine.search(referee.game(), &Budget::nodes(nodes)).best
        } else {
            let valued = tables.moves(referee.game(), QUIET)?;
            if valued[0].1.half_points() > usize::from(!is_won) {
                return Ok(Some(moves.join(" ") + " throws it away"));
            }
            let mut best = Vec::from_iter(valued.iter().filter(|it| it.1 == valued[0].1).map(|it| it.0));
            random.shuffle(&mut best);
            best.truncate(if is_won { 1 } else { TRAPS });
            let position = referee.position_text();
            let mut safe_share = |choice: MoveCode| -> Result<u64> {
                let mut after = variant.referee_at(&position)?;
                after.play(choice)?;
                let replies = tables.moves(after.game(), QUIET)?;
                Ok(1000 * (1 + replies.iter().filter(|it| !it.1.is_loss()).count() as u64)
                    / (1 + replies.len() as u64))
            };
            let shares = best
                .iter()
                .map(|&it| Ok((if is_won { 0 } else { safe_share(it)? }, it)))
                .collect::<Result<Vec<_>>>()?;
            shares.into_iter().min().context("a game in play has a move")?.1
        };
        moves.push(referee.move_text(choice));
        referee.play(choice)?;
    }
    let half_points = referee.outcome().map_or(1, |outcome| outcome.result.half_points(side));
    let ending = referee.outcome().map_or("no end", |outcome| outcome.ending);
    Ok((half_points < 1 + usize::from(is_won)).then(|| format!("{} {ending}", moves.join(" "))))
}
