//! Commands that run, serve or steer experiments.

mod gate;
mod list;
mod logs;
mod play;
mod progress;
mod run;
mod serve;
mod signals;
mod steer;
mod submit;
mod table;
mod token;
mod worker;
mod workers;

pub use gate::NotPassed;
use steer::Step;

use crate::runtime::{block_on, block_on_every_core};

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Args),
    Play(play::Args),
    Serve(serve::Args),
    Worker(worker::Args),
    Submit(submit::Args),
    List(list::Args),
    Workers(workers::Args),
    /// Stop issuing an experiment's tickets until `resume`
    #[command(after_help = "Example:\n  bismar pause 3fa85f64")]
    Pause(steer::Args),
    /// Go on with an experiment that is paused, cancelled or failed
    #[command(after_help = "Example:\n  bismar resume 3fa85f64")]
    Resume(steer::Args),
    /// End an experiment early, and keep its games and its report so far
    #[command(after_help = "Example:\n  bismar cancel 3fa85f64")]
    Cancel(steer::Args),
    /// Plan an experiment again under the coordinator's engine signature, as after an upgrade
    #[command(after_help = "Example:\n  bismar restart 3fa85f64")]
    Restart(steer::Args),
    /// Drop one worker's games from an experiment, so that others play them again
    #[command(after_help = "Example:\n  bismar void 3fa85f64 --worker rack-7")]
    Void {
        #[command(flatten)]
        args: steer::Args,
        /// The worker's name, or the id that the report gives it
        #[arg(long, value_name = "NAME")]
        worker: String,
    },
    /// Set an experiment's priority: a higher one is served first, and equals share the fleet
    #[command(after_help = "Examples:\n  bismar priority 3fa85f64 10\n  bismar priority 3fa85f64 -1")]
    Priority {
        #[command(flatten)]
        args: steer::Args,
        /// Experiments begin at 0
        #[arg(value_name = "N", allow_negative_numbers = true)]
        priority: i32,
    },
    /// Remove an experiment for good, with the games that no other one uses
    #[command(after_help = "Example:\n  bismar delete 3fa85f64")]
    Delete(steer::Args),
    Token(token::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Run(args) => block_on(args.run()),
            Command::Play(args) => block_on(args.run()),
            Command::Serve(args) => block_on_every_core(args.run()),
            Command::Worker(args) => block_on(args.run()),
            Command::Submit(args) => block_on(args.run()),
            Command::List(args) => block_on(args.run()),
            Command::Workers(args) => block_on(args.run()),
            Command::Pause(args) => block_on(args.run(Step::Pause)),
            Command::Resume(args) => block_on(args.run(Step::Resume)),
            Command::Cancel(args) => block_on(args.run(Step::Cancel)),
            Command::Restart(args) => block_on(args.run(Step::Restart)),
            Command::Void { args, worker } => block_on(args.run(Step::Void(worker))),
            Command::Priority { args, priority } => block_on(args.run(Step::Priority(priority))),
            Command::Delete(args) => block_on(args.run(Step::Delete)),
            Command::Token(args) => block_on(args.run()),
        }
    }
}
