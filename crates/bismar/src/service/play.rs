use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::Context;
use bismar_coordinator::{Access, Coordinator};
use bismar_proto::{Client, Target};
use bismar_variants::{DEFAULTS, Variant};
use tokio_util::sync::CancellationToken;

use super::serve::{bind, workbench};
use super::{logs, signals};
use crate::connection::{DATABASE_FILE, database};
use crate::machine::Machine;
use crate::output::say;

/// A browser keeps drafts by port, so it pays to have the same one each time.
const USUAL_PORT: u16 = 7421;
const UPLOAD_PERIOD: Duration = Duration::from_millis(400);

/// Play, change and test a game in your browser
///
/// It serves the site on this machine alone, with a worker for the experiments that you submit there.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar play tablut
  bismar play my-game.toml --db results/my-game/bismar.db")]
pub struct Args {
    /// A variant file, or a built-in name
    #[arg(default_value = DEFAULTS.starter.as_str())]
    variant: String,

    /// The port; 0 picks a free one [default: 7421, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// A SQLite file, or a postgres:// URL. That of a `run` has the games and the players that it made
    #[arg(long, value_name = "URL", default_value = DATABASE_FILE)]
    db: String,

    /// Only print the address
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    machine: Machine,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        logs::start_quietly();
        let (game, settings) = (
            Variant::load(&self.variant, ".")?,
            self.machine.settings(None, Default::default(), UPLOAD_PERIOD)?,
        );
        let on = |port: u16| bind(SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
        let listener = self
            .port
            .map_or_else(|| on(USUAL_PORT).or_else(|_| on(0)), on)
            .context("cannot open the port")?;
        let address = listener.local_addr()?;
        let coordinator = Coordinator::open(&database(&self.db), Access::Open).await?;
        let client = Client::new(&Target::new(address.to_string()))?;
        let shutdown = signals::watch("Finishing the games in play. Press Ctrl-C again to stop at once.")?;

        let url = format!("http://{address}/play");
        say(format_args!("{} is at {url} until you press Ctrl-C.", bismar_input::printable(game.title())));
        if !self.no_open {
            // A browser in the terminal would not return, and must not keep us from stopping.
            std::thread::spawn(move || {
                webbrowser::open(&url).inspect_err(|_| say("Open that address in a browser."))
            });
        }
        let (site, worker_has_left) =
            (bismar_web::router(coordinator.clone(), workbench(game)), CancellationToken::new());
        let serving =
            async { anyhow::Ok(coordinator.serve(listener, site, None, worker_has_left.clone()).await?) };
        let working = async {
            let _signal = worker_has_left.drop_guard_ref();
            anyhow::Ok(bismar_worker::work(client, settings, shutdown).await?)
        };
        let done = tokio::try_join!(serving, working);
        coordinator.close().await;
        done.map(drop)
    }
}
