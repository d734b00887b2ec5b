//! Commands that read an experiment's results.

mod export;
mod game;
mod report;
mod verify;

use std::path::{Path, PathBuf};

use bismar_coordinator::Service;
use bismar_experiment::Report;
use bismar_report::{Archive, Error};
use bismar_web::with_archive;

use crate::connection::Source;
use crate::output::print_text;
use crate::runtime::block_on;

#[derive(clap::Subcommand)]
pub enum Command {
    Report(report::Args),
    Game(game::Args),
    Export(export::Args),
    Verify(verify::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Report(args) => args.run(),
            Command::Game(args) => args.run(),
            Command::Export(args) => args.run(),
            Command::Verify(args) => block_on(args.run()),
        }
    }
}

/// The experiment that a command is about.
#[derive(clap::Args)]
struct Target {
    /// The experiment's id, or enough of its beginning
    id: String,
    #[command(flatten)]
    source: Source,
}

impl Target {
    /// Runs `work` on the experiment's report and stored results.
    fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(Report, &dyn Archive) -> Result<T, Error> + Send + 'static,
    ) -> anyhow::Result<T> {
        block_on(self.source.read(async |service| {
            let report = service.report(&self.id).await?;
            with_archive(service, &self.id, |archive| work(report, archive)).await.map_err(unwrapped)
        }))
    }
}

/// Writes report.html, report.json, blobs/ and any tuned weights, and returns all but the blobs.
pub async fn write_folder(
    service: &Service,
    id: &str,
    report: &Report,
    folder: &Path,
) -> anyhow::Result<Vec<PathBuf>> {
    let (report, folder) = (report.clone(), folder.to_owned());
    with_archive(service, id, move |archive| bismar_report::write_folder(&report, archive, &folder))
        .await
        .map_err(unwrapped)
}

pub async fn print_report(service: &Service, report: Report, json: bool) -> anyhow::Result<()> {
    let id = report.run.id.clone();
    print_text(with_archive(service, &id, move |archive| printed(&report, archive, json)).await?)
}

fn printed(report: &Report, archive: &dyn Archive, json: bool) -> Result<String, Error> {
    Ok(match json {
        true => serde_json::to_string_pretty(&bismar_report::json(report, archive))?,
        false => bismar_report::text(report, archive),
    })
}

/// The exit status depends on an error's own type.
fn unwrapped(error: Error) -> anyhow::Error {
    match error {
        Error::Input(error) => error.into(),
        Error::Io(error) => error.into(),
        other => other.into(),
    }
}
