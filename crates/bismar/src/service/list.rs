use bismar_experiment::Brief;
use bismar_input::{excerpt, printable};
use bismar_proto::v1;

use super::table::{ago, span, table};
use crate::connection::Source;
use crate::output::{print_json, print_text, say};

/// List the experiments, newest first, with their verdicts, and say why any is stalled
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar list
  bismar list --kind match --verdict failed,undecided --submitter alice
  bismar list shogi --state running
  bismar list --db results/alea-evangelii/bismar.db --json")]
pub struct Args {
    #[command(flatten)]
    filter: Filter,

    #[command(flatten)]
    source: Source,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Filter {
    /// Only those with this in their name or their game's title
    text: Option<String>,

    /// Only those in one of these states
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = ["running", "paused", "finished", "cancelled", "failed"])]
    state: Vec<String>,

    /// Only those of one of these kinds
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = ["balance", "design", "match", "tournament", "tune"])]
    kind: Vec<String>,

    /// Only those that have finished with one of these verdicts
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = Brief::VERDICTS)]
    verdict: Vec<String>,

    /// Only those that were submitted with the token of this name (may be repeated)
    #[arg(long, value_name = "TOKEN_NAME")]
    submitter: Vec<String>,
}

impl Filter {
    fn admits(&self, experiment: &v1::Experiment) -> bool {
        let among = |wanted: &[String], value: &str| {
            wanted.is_empty() || wanted.iter().any(|it| it.eq_ignore_ascii_case(value))
        };
        let mentions = |text: &String| {
            [&experiment.name, &experiment.game]
                .iter()
                .any(|it| it.to_lowercase().contains(&text.to_lowercase()))
        };
        self.text.as_ref().is_none_or(mentions)
            && among(&self.state, &experiment.state)
            && among(&self.kind, &experiment.kind)
            && among(&self.verdict, experiment.verdict())
            && among(&self.submitter, experiment.submitter())
    }
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let mut experiments = self.source.read(async |service| Ok(service.list().await?)).await?;
        let count = experiments.len();
        experiments.retain(|experiment| self.filter.admits(experiment));
        if self.json {
            return print_json(&experiments);
        }
        if experiments.is_empty() {
            say(if count == 0 {
                "There are no experiments. `bismar submit` adds one."
            } else {
                "No experiment matches."
            });
            return Ok(());
        }
        let header = [
            "ID",
            "NAME",
            "KIND",
            "GAME",
            "STATE",
            "PRIORITY",
            "GAMES",
            "LEFT",
            "ELO",
            "LLR",
            "SUBMITTED",
            "BY",
            "VERDICT",
        ];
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

fn row(experiment: &v1::Experiment) -> [String; 13] {
    let games = match experiment.state.as_str() {
        "finished" => experiment.games.to_string(),
        _ => format!("{}/{}", experiment.games, experiment.max_games),
    };
    let range = experiment
        .elo_lower
        .zip(experiment.elo_upper)
        .map(|(lower, upper)| format!(" [{lower:+.1}, {upper:+.1}]"));
    [
        experiment.id.clone(),
        excerpt(&experiment.name, 40),
        experiment.kind.clone(),
        excerpt(&experiment.game, 24),
        experiment.state.clone(),
        experiment.priority.to_string(),
        games,
        experiment.seconds_left.map(span).unwrap_or_default(),
        experiment.elo.map(|elo| format!("{elo:+.1}{}", range.unwrap_or_default())).unwrap_or_default(),
        experiment.llr.map(|llr| format!("{llr:+.2}")).unwrap_or_default(),
        ago(experiment.submitted_at),
        excerpt(experiment.submitter(), 24),
        excerpt(experiment.answer(), 90),
    ]
}
