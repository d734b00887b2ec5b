use std::io::{self, IsTerminal, Write};

use tracing_subscriber::EnvFilter;

use crate::connection::variable;
use crate::output::BARS;

/// In `run` the coordinator tells of a failed ticket, so the worker need not.
const QUIET: &str = "error,bismar=warn,bismar_worker::players=off";

#[derive(clap::Args)]
pub struct Logs {
    /// How to write the log on standard error. BISMAR_LOG sets its level, such as `debug`
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    log_format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

impl Logs {
    pub fn start(&self) {
        // The report of a failed write would go to standard error too, and panic there.
        let log = tracing_subscriber::fmt().log_internal_errors(false);
        let log = log.with_env_filter(filter("warn,bismar=info")).with_writer(io::stderr);
        match self.log_format {
            Format::Text => log.with_target(false).with_ansi(wants_colour()).init(),
            Format::Json => log.json().flatten_event(true).init(),
        }
    }
}

/// Only warnings, and above the progress bar.
pub fn start_quietly() {
    let log = tracing_subscriber::fmt()
        .log_internal_errors(false)
        .with_env_filter(filter(QUIET))
        .with_writer(|| AboveBars);
    log.without_time().with_target(false).with_ansi(wants_colour()).init();
}

fn filter(default: &str) -> EnvFilter {
    EnvFilter::new(variable("BISMAR_LOG").as_deref().unwrap_or(default))
}

fn wants_colour() -> bool {
    io::stderr().is_terminal() && variable("NO_COLOR").is_none()
}

struct AboveBars;

impl Write for AboveBars {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BARS.suspend(|| io::stderr().write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stderr().flush()
    }
}
