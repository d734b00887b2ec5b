use std::path::PathBuf;

use crate::output::{print_json, print_text};
use crate::service::Source;

/// Show an experiment's report, finished or not.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar report 3fa9c1
  bismar report 3fa9c1 --db results/alea-evangelii/bismar.db --out to-mail")]
pub struct Args {
    /// The experiment's id, or enough of its beginning.
    id: String,
    #[command(flatten)]
    source: Source,
    /// Print the report as JSON.
    #[arg(long)]
    json: bool,
    /// Also write report.html, report.json, blobs/ and any tuned weights to this folder.
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let service = self.source.open().await?;
        let report = service.report(&self.id).await?;
        if let Some(folder) = &self.out {
            for path in super::write_folder(&service, &self.id, &report, folder).await? {
                eprintln!("Wrote {}", path.display());
            }
        }
        if self.json { print_json(&report) } else { print_text(bismar_report::text(&report)) }
    }
}
