use super::Target;
use crate::output::{print_json, print_text};

/// Show one of an experiment's games
#[derive(clap::Args)]
#[command(
    allow_missing_positional = true,
    after_help = "Examples:
  bismar game 3fa9c1 0
  bismar game 0 --db results/alea-evangelii
  bismar game 3fa9c1 17 --otg > game.otg
  bismar game 3fa9c1 17 --pgn > game.pgn"
)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The game's number, from 0. Numbers are settled once the experiment has finished
    #[arg(value_name = "N")]
    number: u64,
    /// Print the game as JSON
    #[arg(long)]
    json: bool,
    /// Print the game as an OpenTafl record, which `replay` reads
    #[arg(long, conflicts_with = "json")]
    otg: bool,
    /// Print a game of the chess family as PGN, which `replay` reads
    #[arg(long, conflicts_with_all = ["json", "otg"])]
    pgn: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let (transcript, record) = self.target.read(move |report, archive| {
            let game = bismar_report::game(&report, archive, self.number)?;
            let record = self.otg.then(|| game.otg()).or_else(|| self.pgn.then(|| game.pgn()));
            Ok((game.transcript()?, record.transpose()?))
        })?;
        match record {
            Some(record) => print_text(record),
            None if self.json => print_json(&transcript),
            None => print_text(transcript),
        }
    }
}
