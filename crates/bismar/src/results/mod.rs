//! Commands that read an experiment's results.

mod export;
mod game;
mod report;

use std::path::{Path, PathBuf};

use bismar_coordinator::Service;
use bismar_experiment::Report;
use bismar_report::{Archive, Error};

use crate::service::block_on;

#[derive(clap::Subcommand)]
pub enum Command {
    Report(report::Args),
    Game(game::Args),
    Export(export::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Report(args) => block_on(args.run()),
            Command::Game(args) => block_on(args.run()),
            Command::Export(args) => block_on(args.run()),
        }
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
    read(service, id, move |archive| bismar_report::write_folder(&report, archive, &folder)).await
}

/// Runs `work` on an experiment's stored results. Its errors keep the types that decide the exit status.
async fn read<T: Send + 'static>(
    service: &Service,
    id: &str,
    work: impl FnOnce(&dyn Archive) -> Result<T, Error> + Send + 'static,
) -> anyhow::Result<T> {
    bismar_web::with_archive(service, id, work).await.map_err(|error| match error {
        Error::Input(error) => error.into(),
        Error::Io(error) => error.into(),
        other => other.into(),
    })
}
