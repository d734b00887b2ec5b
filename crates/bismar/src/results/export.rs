use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use bismar_input::InputError;
use bismar_report::export::{Export, Format, Subject};
use bismar_report::write_atomically;

use crate::service::Source;

/// Write an experiment's games, training positions or summary for other programs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar export 3fa9c1 > games.jsonl
  bismar export 3fa9c1 --what positions --out training.parquet
  bismar export 3fa9c1 --what summary --format csv")]
pub struct Args {
    /// The experiment's id, or enough of its beginning.
    id: String,
    #[command(flatten)]
    source: Source,
    /// `games`, `positions` or `summary` [default: games, or for Markdown the summary]
    #[arg(long)]
    what: Option<Subject>,
    /// `jsonl`, `csv`, `parquet`, `otg` (games only) or `md` (summary only) [default: by the name of
    /// --out; else jsonl, or csv for a summary]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file, which is replaced only once the export is whole.
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let export = self.export()?;
        let service = self.source.open().await?;
        let report = service.report(&self.id).await?;
        super::read(&service, &self.id, move |archive| match &self.out {
            Some(path) => write_atomically(path, |file| export.write(&report, archive, file)),
            None => {
                let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout());
                export.write(&report, archive, &mut stdout).and_then(|()| Ok(stdout.flush()?))
            }
        })
        .await
    }

    fn export(&self) -> Result<Export, InputError> {
        let extension = self.out.as_ref().and_then(|path| path.extension()).filter(|_| self.format.is_none());
        let by_name = extension.map(|extension| {
            let message = format!("no format has the ending `.{}`", extension.display());
            extension.to_string_lossy().parse().map_err(|_| InputError::with_remedy(message, "give --format"))
        });
        let export = Export::new(self.what, self.format.or(by_name.transpose()?))?;
        if export.format() == Format::Parquet && self.out.is_none() && io::stdout().is_terminal() {
            return Err(InputError::with_remedy(
                "Parquet is not for a terminal",
                "give --out FILE, or a pipe",
            ));
        }
        Ok(export)
    }
}
