use std::path::PathBuf;

use super::Target;
use crate::output::{print_text, say};

/// Show an experiment's report, finished or not
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar report 3fa9c1
  bismar report my-patch
  bismar report --db results/alea-evangelii --out to-mail")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Also write report.html, report.json, blobs/ and any tuned weights to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let (printed, written) = self.target.read(move |report, archive| {
            let written = self.out.map(|folder| bismar_report::write_folder(&report, archive, &folder));
            Ok((super::printed(&report, archive, self.json)?, written.transpose()?))
        })?;
        for path in written.into_iter().flatten() {
            say(format_args!("Wrote {}", path.display()));
        }
        print_text(printed)
    }
}
