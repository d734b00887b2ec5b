//! Commands about a variant's rules.

mod ending;
mod import;
mod perft;
mod position;
mod prove;
mod record;
mod replay;
mod score;
mod solve;
mod variants;

pub use position::PositionArgs;

#[derive(clap::Subcommand)]
pub enum Command {
    Variants(variants::Variants),
    Import(import::Import),
    Perft(perft::Perft),
    Replay(replay::Replay),
    Prove(prove::Prove),
    Solve(solve::Solve),
    Ending(ending::Ending),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Variants(command) => command.run(),
            Command::Import(command) => command.run(),
            Command::Perft(command) => command.run(),
            Command::Replay(command) => command.run(),
            Command::Prove(command) => command.run(),
            Command::Solve(command) => command.run(),
            Command::Ending(command) => command.run(),
        }
    }
}
