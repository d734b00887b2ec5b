use std::path::PathBuf;
use std::time::Duration;

use bismar_arena::outside::Offer;
use bismar_input::InputError;
use bismar_worker::{Settings, Spool, WorkerError};

use super::logs::Logs;
use super::signals;
use crate::connection::{Server, variable};
use crate::machine::Machine;

const UPLOAD_PERIOD: Duration = Duration::from_secs(1);

/// Play a coordinator's tickets
///
/// A worker reconnects for ever. The first Ctrl-C finishes the games in play; a second, or SIGTERM,
/// hands them back.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar worker
  bismar worker --server https://bismar.example.org:7420 --token-file token --exit-when-idle 120
  bismar worker --engine 'parent=./bismar-old engine'
  bismar worker --allow-programs-from alice --engine-option SyzygyPath=/data/syzygy")]
pub struct Args {
    #[command(flatten)]
    server: Server,

    #[command(flatten)]
    machine: Machine,

    /// Run the programs, and take the files, that the token of this name submits; `local` stands for callers without
    /// a token. They run with all the rights of this process (may be repeated)
    #[arg(long, value_name = "TOKEN_NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    allow_programs_from: Vec<String>,

    /// What `bismar workers` calls this worker [default: the host's name]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,

    /// Where unsent results wait out an outage; workers may share it [default: ~/.local/state/bismar/spool]
    #[arg(long, value_name = "DIR")]
    spool: Option<PathBuf>,

    /// Exit after so many seconds with nothing to play
    #[arg(long, value_name = "SECS", value_parser = seconds)]
    exit_when_idle: Option<Duration>,

    #[command(flatten)]
    logs: Logs,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        self.logs.start();
        let client = self.server.client()?;
        let spool = Some(self.spool()?);
        let settings = self.machine.settings(
            self.name,
            self.allow_programs_from.into_iter().collect(),
            UPLOAD_PERIOD,
        )?;
        let mut settings = Settings { spool, exit_when_idle: self.exit_when_idle, ..settings };
        let shutdown = signals::watch("Finishing the games in play. Press Ctrl-C again to hand them back.")?;
        let Settings { name, threads, signature, .. } = &settings;
        tracing::info!(server = self.server.url(), name, threads, signature, "worker starting");
        loop {
            match bismar_worker::work(client.clone(), settings.clone(), shutdown.clone()).await {
                Err(change @ WorkerError::EngineChanged { .. }) => tracing::info!("{change}"),
                ended => return Ok(ended?),
            }
            for offer in settings.engines.iter_mut().filter(|offer| offer.changed_file().is_some()) {
                *offer = Offer::new(offer.listing.clone());
                match &offer.build {
                    Ok(build) => tracing::info!(build, "offering an outside engine"),
                    Err(error) => tracing::warn!("{error}; it is not offered until its files change again"),
                }
            }
        }
    }

    fn spool(&self) -> Result<Spool, InputError> {
        let Some(folder) = &self.spool else { return Ok(Spool::new(&default_spool(), &self.server.url())) };
        let spool = Spool::new(folder, &self.server.url());
        spool.prepare().map_err(|error| {
            InputError::with_remedy(
                format!("cannot write to {}: {error}", folder.display()),
                "give --spool another folder",
            )
        })?;
        Ok(spool)
    }
}

fn default_spool() -> PathBuf {
    let state = variable("XDG_STATE_HOME").or_else(|| variable("LOCALAPPDATA")).map(PathBuf::from);
    state
        .or_else(|| Some(std::env::home_dir()?.join(".local/state")))
        .unwrap_or_default()
        .join("bismar/spool")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("give a number of seconds, such as 120")
}
