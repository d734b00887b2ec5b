use bismar_engine::{Budget, Engine};
use bismar_game::{MoveCode, MoveError, Side};
use bismar_input::InputError;
use bismar_report::words::{forced, percent};
use bismar_variants::Referee;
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
    /// How many of the best moves to show. Each gets the whole budget [default: 3, or 1 with --json]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    lines: Option<u16>,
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
    /// The mover's. None unless the weights were calibrated on this game.
    chances: Option<Chances>,
    pv: Vec<String>,
    depth: u32,
    nodes: u64,
    /// The first is `pv`, and each of the others is the best of the moves that remain.
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    score: i32,
    pv: Vec<String>,
}

#[derive(Serialize)]
struct Chances {
    win: f64,
    draw: f64,
    loss: f64,
}

impl Analyse {
    pub fn run(self) -> anyhow::Result<()> {
        let (variant, referee) = self.position.open(&self.variant)?;
        if let Some(outcome) = referee.outcome() {
            let message = format_args!("the game is already over ({})", outcome.ending);
            return Err(InputError::with_remedy(message, "give a position in which a side can move").into());
        }
        let (side, file) = (referee.chooser(), self.weights.load(&variant)?);
        let (mover, mut engine) = (variant.side_name(side), Engine::new(&variant, &file.weights)?);
        let analysis = engine.search(referee.game(), &Budget::nodes(self.nodes));
        let best = referee.move_text(analysis.best);
        let (mut lines, mut remaining, mut latest) = (Vec::new(), referee.legal_moves(), analysis.clone());
        let wanted = usize::from(self.lines.unwrap_or(if self.json { 1 } else { 3 }));
        loop {
            lines.push(Line {
                score: latest.score,
                pv: line_text(variant.referee_at(&referee.position_text())?, &latest.pv)?,
            });
            // The near-best of a plain search are the best move's mirror images.
            remaining
                .retain(|&code| code != latest.best && latest.near_best.iter().all(|near| near.0 != code));
            if remaining.is_empty() || lines.len() == wanted {
                break;
            }
            latest =
                engine.search(referee.game(), &Budget { moves: &remaining, ..Budget::nodes(self.nodes) });
        }
        let pv = lines[0].pv.clone();
        let chances = file.chances.as_ref().filter(|_| file.is_trained_on(&variant)).map(|chances| {
            match (side, chances.at(analysis.score * side.sign())) {
                (Side::A, [loss, draw, win]) | (Side::B, [win, draw, loss]) => Chances { win, draw, loss },
            }
        });
        let answer = Answer {
            best,
            score: analysis.score,
            chances,
            pv,
            depth: analysis.depth,
            nodes: analysis.nodes,
            lines,
        };
        if self.json {
            return print_json(&answer);
        }
        let Answer { best, score, chances, pv, depth, nodes, lines } = answer;
        let end = forced(score, &variant).map_or_else(String::new, |win| {
            format!(" ({win}{})", if score > 0 { "" } else { " for the other side" })
        });
        let chances = chances.map_or_else(
            || {
                "unknown for these weights in this game: `bismar run` on it writes players that have them"
                    .to_owned()
            },
            |Chances { win, draw, loss }| {
                format!("win {}, draw {}, loss {}", percent(win), percent(draw), percent(loss))
            },
        );
        let line = pv.join(" ");
        let others: String =
            lines[1..].iter().map(|it| format!("\nor     {:+}  {}", it.score, it.pv.join(" "))).collect();
        print_text(format_args!(
            "best   {best}\nscore  {score:+} for the {mover}{end}\nodds   {chances}\nline   {line}{others}\ndepth  {depth}\nnodes  {nodes}"
        ))
    }
}

fn line_text(mut referee: Box<dyn Referee>, line: &[MoveCode]) -> Result<Vec<String>, MoveError> {
    let text = |&code: &MoveCode| {
        let text = referee.move_text(code);
        referee.play(code).map(|()| text)
    };
    line.iter().map(text).collect()
}
