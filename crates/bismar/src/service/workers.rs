use bismar_proto::v1;

use super::table::{ago, audits, table};
use crate::connection::Source;
use crate::output::{print_json, print_text, say};

/// List the workers of the last day, with their speed, signature and audit record
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bismar workers --server https://bismar.example.org:7420")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let workers = self.source.read(async |service| Ok(service.workers().await?)).await?;
        if self.json {
            return print_json(&workers);
        }
        if workers.is_empty() {
            say("No worker has connected in the last day. `bismar worker` starts one.");
            return Ok(());
        }
        let header =
            ["NAME", "SEEN", "THREADS", "GAMES", "NODES/CPU S", "SIGNATURE", "STANDING", "AUDITS", "ENGINES"];
        print_text(table(header, workers.iter().map(row)))
    }
}

fn row(worker: &v1::WorkerRecord) -> [String; 9] {
    let speed =
        (worker.cpu_seconds > 0.0).then(|| format!("{:.0}", worker.nodes as f64 / worker.cpu_seconds));
    let listed = if worker.builds.is_empty() { &worker.engines } else { &worker.builds };
    let sent = worker.senders.iter().map(|sender| format!("any sent by {sender}"));
    [
        worker.name.clone(),
        if worker.connected { "connected".to_owned() } else { ago(worker.last_seen_at) },
        worker.threads.to_string(),
        worker.games.to_string(),
        speed.unwrap_or_else(|| "-".to_owned()),
        worker.signature.clone(),
        worker
            .token
            .as_ref()
            .map_or_else(|| worker.standing.clone(), |token| format!("{} ({token})", worker.standing)),
        audits(worker.audits_passed, worker.audits_failed),
        Vec::from_iter(listed.iter().cloned().chain(sent)).join(", "),
    ]
}
