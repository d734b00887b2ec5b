use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use bismar_input::InputError;
use bismar_report::export::{Export, Format, Subject};
use bismar_report::write_atomically;

use super::Target;

/// Write an experiment's games, training positions or summary for other programs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar export 3fa9c1 > games.jsonl
  bismar export 3fa9c1 --what positions --out training.parquet
  bismar export 3fa9c1 --what summary --format csv
  bismar export 3fa9c1 --format otg --out records/
  bismar export 3fa9c1 --out games.pgn")]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// `games`, `positions` or `summary` [default: games, or for Markdown the summary]
    #[arg(long)]
    what: Option<Subject>,
    /// `jsonl`, `csv`, `parquet`, `otg` or `pgn` (games only) or `md` (summary only) [default: by the
    /// name of --out; else jsonl, or csv for a summary]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file, which is replaced only once the export is whole, or into this folder/
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let export = self.export()?;
        self.target.read(move |report, archive| match &self.out {
            Some(folder) if is_folder(folder) => export.write_into(&report, archive, folder),
            Some(path) => write_atomically(path, |file| export.write(&report, archive, file)),
            None => {
                let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout());
                export.write(&report, archive, &mut stdout).and_then(|()| Ok(stdout.flush()?))
            }
        })
    }

    fn export(&self) -> Result<Export, InputError> {
        let file = self.out.as_deref().filter(|path| !is_folder(path));
        let extension = file.and_then(Path::extension).filter(|_| self.format.is_none());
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
        if let Some(path) = file.filter(|path| is_database(path)) {
            return Err(InputError::with_remedy(
                format!("{} is a database", path.display()),
                "export to another file",
            ));
        }
        Ok(export)
    }
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// `--db` and `--out` are easily confused, and the games may be nowhere else.
fn is_database(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"SQLite format 3\0"
}
