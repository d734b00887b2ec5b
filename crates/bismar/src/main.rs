//! The command line: it wires the other crates together.

mod completions;
mod connection;
mod experiments;
mod machine;
mod output;
mod results;
mod rules;
mod runtime;
mod search;
mod service;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use bismar_input::InputError;
use clap::{CommandFactory, Parser, Subcommand};

/// A busy coordinator spends a fifth of its time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Self-play, balance testing and tuning for board-game variants.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Service(service::Command),
    #[command(flatten)]
    Experiments(experiments::Command),
    #[command(flatten)]
    Results(results::Command),
    #[command(flatten)]
    Rules(rules::Command),
    #[command(flatten)]
    Search(search::Command),
    Completions(completions::Args),
}

fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Service(command) => command.run(),
        Command::Experiments(command) => command.run(),
        Command::Results(command) => command.run(),
        Command::Rules(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::Completions(args) => args.run(Cli::command()),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of our output has all that it wants, as with `| head`.
        Err(error)
            if error.downcast_ref().is_some_and(|io: &std::io::Error| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error:#}");
            let usual = if error.chain().any(|cause| cause.is::<InputError>()) { 2 } else { 1 };
            ExitCode::from(error.downcast_ref().map_or(usual, service::NotPassed::status))
        }
    }
}
