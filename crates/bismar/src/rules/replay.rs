use bismar_game::GameResult;
use bismar_variants::{Referee, Variant};
use serde::Serialize;

use super::position::{Opened, PositionArgs};
use crate::output::{print_json, print_text};

/// Check a game's moves, and show where they lead
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bismar replay brandubh --moves \"d2-e2 d3-d2 b4-b2\"\n  bismar replay game.otg\n  bismar replay games.pgn --game 3"
)]
pub struct Replay {
    /// A variant file, a built-in name, an OTN rules string, an .otg record or a .pgn file
    variant: String,

    #[command(flatten)]
    position: PositionArgs,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Replayed {
    plies: usize,
    position: String,
    result: Option<GameResult>,
    ending: Option<&'static str>,
    legal_moves: Vec<String>,
}

impl Replay {
    pub fn run(self) -> anyhow::Result<()> {
        let Opened { variant, referee, plies } = self.position.open_as(&self.variant, Variant::clone)?;
        let replayed = Replayed {
            plies,
            position: referee.position_text(),
            result: referee.outcome().map(|outcome| outcome.result),
            ending: referee.outcome().map(|outcome| outcome.ending),
            legal_moves: referee.legal_moves().into_iter().map(|code| referee.move_text(code)).collect(),
        };
        if self.json {
            return print_json(&replayed);
        }
        print_text(format_args!(
            "{}\nPosition  {}\nPlies     {plies}\n{}",
            referee.diagram(),
            replayed.position,
            standing(&variant, &*referee)
        ))
    }
}

fn standing(variant: &Variant, referee: &dyn Referee) -> String {
    let Some(outcome) = referee.outcome() else {
        let side = variant.side_name(referee.chooser());
        return format!("To move   {side} (legal moves: {})", referee.count_moves());
    };
    let winner = outcome.result.winner().map(|side| format!("{} win", variant.side_name(side)));
    let added = if variant.is_added_ending(outcome.ending) { ", an added rule" } else { "" };
    format!("Result    {} ({}{added})", winner.as_deref().unwrap_or("draw"), outcome.ending)
}
