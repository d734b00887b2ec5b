use bismar_input::{excerpt, printable};
use bismar_proto::v1;

use super::table::{ago, span, table};
use crate::connection::Source;
use crate::output::{print_json, print_text, say};

/// List the experiments, newest first, and say why any is stalled
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bismar list\n  bismar list --db results/alea-evangelii/bismar.db --json"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let experiments = self.source.read(async |service| Ok(service.list().await?)).await?;
        if self.json {
            return print_json(&experiments);
        }
        if experiments.is_empty() {
            say("There are no experiments. `bismar submit` adds one.");
            return Ok(());
        }
        let header = ["ID", "NAME", "KIND", "STATE", "PRIORITY", "GAMES", "LEFT", "SUBMITTED"];
        let reasons = experiments.iter().filter_map(|experiment| {
            let how = if experiment.state == "running" { "stalled" } else { &experiment.state };
            Some(format!("\n{} {how}: {}", experiment.id, printable(experiment.stalled.as_ref()?)))
        });
        print_text(format_args!(
            "{}\n{}",
            table(header, experiments.iter().map(row)),
            reasons.collect::<String>()
        ))
    }
}

fn row(experiment: &v1::Experiment) -> [String; 8] {
    let games = match experiment.state.as_str() {
        "finished" => experiment.games.to_string(),
        _ => format!("{}/{}", experiment.games, experiment.max_games),
    };
    [
        experiment.id.clone(),
        excerpt(&experiment.name, 40),
        experiment.kind.clone(),
        experiment.state.clone(),
        experiment.priority.to_string(),
        games,
        experiment.seconds_left.map_or_else(|| "-".to_owned(), span),
        ago(experiment.submitted_at),
    ]
}
