use crate::output::{print_json, print_text};
use crate::service::Source;

/// Show one of an experiment's games.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar game 3fa9c1 0
  bismar game 3fa9c1 17 --otg > game.otg")]
pub struct Args {
    /// The experiment's id, or enough of its beginning.
    id: String,
    /// The game's number, from 0. Numbers are settled once the experiment has finished.
    #[arg(value_name = "N")]
    number: u64,
    #[command(flatten)]
    source: Source,
    /// Print the game as JSON.
    #[arg(long)]
    json: bool,
    /// Print the game as an OpenTafl record, which `replay` reads.
    #[arg(long, conflicts_with = "json")]
    otg: bool,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let service = self.source.open().await?;
        let report = service.report(&self.id).await?;
        let (transcript, record) = super::read(&service, &self.id, move |archive| {
            let game = bismar_report::game(&report, archive, self.number)?;
            Ok((game.transcript()?, self.otg.then(|| game.otg()).transpose()?))
        })
        .await?;
        match record {
            Some(record) => print_text(record),
            None if self.json => print_json(&transcript),
            None => print_text(transcript),
        }
    }
}
