//! Commands that read an experiment's results.

mod export;
mod game;
mod report;
mod verify;

use std::path::{Path, PathBuf};

use bismar_coordinator::Service;
use bismar_experiment::Report;
use bismar_input::InputError;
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
    /// The experiment's name or id, or enough of the id's beginning [default: the only experiment]
    id: Option<String>,
    #[command(flatten)]
    source: Source,
}

impl Target {
    /// The whole id, which goes on meaning one experiment while others come.
    async fn id(&self, service: &Service) -> anyhow::Result<String> {
        if let Some(id) = &self.id {
            return Ok(service.experiment(id).await?.id);
        }
        match &service.list().await?[..] {
            [only] => Ok(only.id.clone()),
            all => {
                let message = format!("there are {} experiments", all.len());
                Err(InputError::with_remedy(message, "give one of the names or ids that `bismar list` shows")
                    .into())
            }
        }
    }

    /// Runs `work` on the experiment's report and stored results.
    fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(Report, &dyn Archive) -> Result<T, Error> + Send + 'static,
    ) -> anyhow::Result<T> {
        block_on(self.source.read(async |service| {
            let id = self.id(service).await?;
            let report = service.report(&id).await?;
            with_archive(service, &id, |archive| work(report, archive)).await.map_err(unwrapped)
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
