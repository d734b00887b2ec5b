//! The arguments that name a coordinator or a database, and say who is calling.

use std::path::{Path, PathBuf};

use bismar_coordinator::Service;
use bismar_input::InputError;
use bismar_proto::{Client, DEFAULT_SERVER, Target};

/// The database's name in the output folder of `run`, and where `serve` runs.
pub const DATABASE_FILE: &str = "bismar.db";

/// A token is never an argument, which every user of the machine could read.
#[derive(clap::Args)]
pub struct Token {
    /// A file that holds the token [default: the value of BISMAR_TOKEN, or the file BISMAR_TOKEN_FILE]
    #[arg(long, value_name = "FILE", global = true)]
    token_file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Server {
    /// The coordinator's address [default: BISMAR_SERVER, or http://127.0.0.1:7420]
    #[arg(long, value_name = "URL", global = true)]
    server: Option<String>,

    #[command(flatten)]
    token: Token,

    /// PEM certificates to trust in place of the system's [default: BISMAR_CA_FILE]
    #[arg(long, value_name = "FILE", global = true)]
    ca_file: Option<PathBuf>,
}

/// Where to read experiments.
#[derive(clap::Args)]
pub struct Source {
    #[command(flatten)]
    server: Server,

    /// Read a database with no coordinator: a SQLite file, an output folder of `run`, or a postgres:// URL
    #[arg(long, value_name = "URL", conflicts_with = "server")]
    db: Option<String>,
}

impl Token {
    pub fn read(&self) -> Result<Option<String>, InputError> {
        match (&self.token_file, variable("BISMAR_TOKEN")) {
            (Some(file), _) => read_token(file).map(Some),
            (None, Some(token)) => Ok(Some(token)),
            (None, None) => variable("BISMAR_TOKEN_FILE").map(|file| read_token(file.as_ref())).transpose(),
        }
    }
}

fn read_token(file: &Path) -> Result<String, InputError> {
    // No message quotes a line, since any of them may be the secret.
    let unquoted = |error: InputError| InputError::with_remedy(error.message(), error.remedy());
    let source = bismar_input::Source::read(file).map_err(unquoted)?;
    match source.text().split_whitespace().collect::<Vec<_>>()[..] {
        [token] => Ok(token.to_owned()),
        ref words => Err(InputError::with_remedy(
            format!("the token file {} holds {} words", file.display(), words.len()),
            "it must hold the token and nothing else",
        )),
    }
}

impl Server {
    pub fn url(&self) -> String {
        self.server.clone().or_else(|| variable("BISMAR_SERVER")).unwrap_or_else(|| DEFAULT_SERVER.to_owned())
    }

    pub fn client(&self) -> Result<Client, InputError> {
        let url = self.url();
        let uses_tls = url.to_ascii_lowercase().starts_with("https:");
        let usual_ca_file = || variable("BISMAR_CA_FILE").filter(|_| uses_tls).map(PathBuf::from);
        let target =
            Target { url, token: self.token.read()?, ca_file: self.ca_file.clone().or_else(usual_ca_file) };
        Client::new(&target).map_err(InputError::new)
    }

    pub fn service(&self) -> Result<Service, InputError> {
        self.client().map(Service::remote)
    }
}

impl Source {
    pub async fn open(&self) -> anyhow::Result<Service> {
        let Some(db) = &self.db else { return Ok(self.server.service()?) };
        Ok(Service::read_only(&database(db)).await?)
    }

    /// Closes a database afterwards, so that SQLite leaves no files beside it.
    pub async fn read<T>(&self, read: impl AsyncFnOnce(&Service) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let service = self.open().await?;
        let done = read(&service).await;
        service.close().await;
        done
    }
}

/// A folder stands for the database in it.
pub fn database(db: &str) -> String {
    match Path::new(db) {
        folder if folder.is_dir() => folder.join(DATABASE_FILE).to_string_lossy().into_owned(),
        _ => db.to_owned(),
    }
}

/// Scripts and compose files often set a variable to nothing, and mean that it is not set.
pub fn variable(name: &str) -> Option<String> {
    Some(std::env::var_os(name)?.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}
