//! Commands that prepare an experiment or judge outside results.

mod check;
mod new;
mod outline;
pub mod pace;
mod schema;
mod source;
mod stats;

pub use source::ExperimentArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::New),
    Check(check::Check),
    Schema(schema::Schema),
    /// Judge games that were played elsewhere
    #[command(subcommand)]
    Stats(stats::Stats),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::New(command) => command.run(),
            Command::Check(command) => command.run(),
            Command::Schema(command) => command.run(),
            Command::Stats(command) => command.run(),
        }
    }
}
