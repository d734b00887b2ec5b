//! The commands that change one experiment.

use bismar_input::printable;

use crate::connection::Server;
use crate::output::{print_json, print_text};

#[derive(clap::Args)]
pub struct Args {
    /// The experiment's name or id, or a start of the id that no other has
    id: String,

    #[command(flatten)]
    server: Server,

    /// Print the experiment as JSON
    #[arg(long)]
    json: bool,
}

pub enum Step {
    Pause,
    Resume,
    Cancel,
    Restart,
    Void(String),
    Priority(i32),
    Delete,
}

impl Args {
    pub async fn run(self, step: Step) -> anyhow::Result<()> {
        let (service, id) = (self.server.service()?, self.id.trim());
        let experiment = match &step {
            Step::Pause => service.pause(id).await,
            Step::Resume => service.resume(id).await,
            Step::Cancel => service.cancel(id).await,
            Step::Restart => service.restart(id).await,
            Step::Void(worker) => service.void(id, worker).await,
            Step::Priority(priority) => service.set_priority(id, *priority).await,
            Step::Delete => service.delete(id).await,
        }?;
        if self.json {
            return print_json(&experiment);
        }
        let news = match step {
            Step::Pause | Step::Resume | Step::Cancel => format!("is {}", experiment.state),
            Step::Restart => format!("is {} under the signature {}", experiment.state, experiment.signature),
            Step::Void(_) => format!("is {}, and counts again without that worker's games", experiment.state),
            Step::Priority(_) => format!("has priority {}", experiment.priority),
            Step::Delete => "is deleted".to_owned(),
        };
        print_text(format_args!("{} ({}) {news}", experiment.id, printable(&experiment.name)))
    }
}
