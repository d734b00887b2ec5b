use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::Context;
use bismar_coordinator::{Access, Coordinator, Tls};
use bismar_input::InputError;
use bismar_proto::DEFAULT_ADDRESS;
use bismar_variants::{DEFAULTS, Variant};
use bismar_web::Workbench;
use tokio::net::{TcpListener, TcpSocket};

use super::logs::Logs;
use super::signals;
use crate::connection::{DATABASE_FILE, Token, database, variable};
use crate::experiments::pace;

/// After a restart, a whole fleet connects within seconds.
const WAITING_CONNECTIONS: u32 = 4096;

/// Start a coordinator: gRPC, web pages, /healthz and /metrics on one port
///
/// On a loopback address it needs no token. On any other it needs the first admin's, from BISMAR_TOKEN
/// or --token-file, and every call must then carry a token.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar serve
  bismar serve --listen 0.0.0.0:7420 --token-file admin-token --tls-cert cert.pem --tls-key key.pem
  bismar serve --db postgres://bismar@db.example.org/bismar")]
pub struct Args {
    /// The address and port; port 0 picks a free one
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS, value_parser = address)]
    listen: SocketAddr,

    /// A SQLite file, or a postgres:// URL [default: BISMAR_DB, or bismar.db]
    #[arg(long, value_name = "URL")]
    db: Option<String>,

    #[command(flatten)]
    token: Token,

    /// Serve TLS with this PEM certificate chain
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    #[command(flatten)]
    logs: Logs,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        self.logs.start();
        let access = Access::for_address(self.listen, self.token.read()?).map_err(InputError::new)?;
        let tls = self.tls_cert.zip(self.tls_key).map(|(cert, key)| Tls::from_files(&cert, &key));
        let tls = tls.transpose().map_err(InputError::new)?;
        let listener = bind(self.listen).with_context(|| format!("cannot listen on {}", self.listen))?;
        let db = self.db.or_else(|| variable("BISMAR_DB")).unwrap_or_else(|| DATABASE_FILE.to_owned());
        let coordinator = Coordinator::open(&database(&db), access).await?;

        let shutdown = signals::watch("Stopping. Every acknowledged game is in the database.")?;
        let url = format!("{}://{}", if tls.is_some() { "https" } else { "http" }, listener.local_addr()?);
        tracing::info!(signature = bismar_engine::SIGNATURE, "listening on {url}");
        if tls.is_none() && !self.listen.ip().is_loopback() {
            tracing::warn!("without --tls-cert, tokens cross the network in the clear");
        }
        let site = bismar_web::router(coordinator.clone(), workbench(Variant::builtin(&DEFAULTS.starter)?));
        let served = coordinator.serve(listener, site, tls, shutdown.drain).await;
        coordinator.close().await;
        Ok(served?)
    }
}

pub(super) fn workbench(game: Variant) -> Workbench {
    Workbench { game, pace: |submission| pace::measure(submission).ok() }
}

pub(super) fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A restart must not wait for the old connections to time out. On Windows the flag means something else.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(WAITING_CONNECTIONS)
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.trim().to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| format!("write a host and a port, such as {DEFAULT_ADDRESS} or 0.0.0.0:7420"))
}
