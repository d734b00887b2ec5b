use bismar_experiment::Submission;
use bismar_experiment::limits::EFFORT;
use bismar_input::InputError;

/// The experiment that a command is about.
#[derive(clap::Args)]
pub struct ExperimentArgs {
    /// An experiment file, a variant file to judge, the built-in name of either, or a report.json to play again
    experiment: String,

    /// Multiplies the work, in place of the file's `effort`; `bismar check` prices it [default: 1]
    #[arg(long, value_name = "TIMES", value_parser = effort)]
    effort: Option<f64>,
}

impl ExperimentArgs {
    pub fn load(&self) -> Result<Submission, InputError> {
        bismar_experiment::load(&self.experiment, self.effort)
    }
}

fn effort(text: &str) -> Result<f64, String> {
    let effort = text.parse().ok().filter(|effort| EFFORT.contains(effort));
    effort.ok_or_else(|| {
        format!("give a multiple of the usual work, from {} to {}", EFFORT.start(), EFFORT.end())
    })
}
