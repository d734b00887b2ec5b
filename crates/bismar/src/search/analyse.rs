use bismar_engine::{Budget, Engine, WIN, is_proved};
use bismar_input::InputError;
use serde::Serialize;

use super::WeightsArg;
use crate::output::{print_json, print_text};
use crate::rules::PositionArgs;

/// Search a position, and print the best move
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "Example:\n  bismar analyse copenhagen --moves \"d1-d3 e5-c5\" --nodes 100000"
)]
pub struct Analyse {
    /// A variant file, or a built-in name
    variant: String,
    #[command(flatten)]
    position: PositionArgs,
    /// The budget, in moves made
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    weights: WeightsArg,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    best: String,
    score: i32,
    pv: Vec<String>,
    depth: u32,
    nodes: u64,
}

impl Analyse {
    pub fn run(self) -> anyhow::Result<()> {
        let (variant, mut referee) = self.position.open(&self.variant)?;
        if let Some(outcome) = referee.outcome() {
            let message = format_args!("the game is already over ({})", outcome.ending);
            return Err(InputError::with_remedy(message, "give a position in which a side can move").into());
        }
        let mover = variant.side_name(referee.chooser());
        let mut engine = Engine::new(&variant, &self.weights.load(&variant)?.weights)?;
        let analysis = engine.search(referee.game(), &Budget::nodes(self.nodes));
        let best = referee.move_text(analysis.best);
        let mut pv = Vec::new();
        for &code in &analysis.pv {
            pv.push(referee.move_text(code));
            referee.play(code)?;
        }
        let answer = Answer { best, score: analysis.score, pv, depth: analysis.depth, nodes: analysis.nodes };
        if self.json {
            return print_json(&answer);
        }
        let Answer { best, score, pv, depth, nodes } = answer;
        let end = if is_proved(score) {
            format!(" ({} on ply {})", if score > 0 { "a win" } else { "a loss" }, WIN - score.abs())
        } else {
            String::new()
        };
        let line = pv.join(" ");
        print_text(format_args!(
            "best   {best}\nscore  {score:+} for the {mover}{end}\nline   {line}\ndepth  {depth}\nnodes  {nodes}"
        ))
    }
}
