//! Commands that run the engine on this machine.

mod analyse;
mod bench;
mod uci;
mod weights;

use bismar_engine::{Weights, WeightsFile, default_weights};
use bismar_input::InputError;
use bismar_variants::Variant;

#[derive(clap::Subcommand)]
pub enum Command {
    Analyse(analyse::Analyse),
    Weights(weights::ShowWeights),
    Bench(bench::Bench),
    Engine(uci::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Analyse(command) => command.run(),
            Command::Weights(command) => command.run(),
            Command::Bench(command) => command.run(),
            Command::Engine(command) => command.run(),
        }
    }
}

#[derive(clap::Args)]
pub struct WeightsArg {
    /// A weights file, or `untuned` [default: the variant's shipped weights]
    #[arg(long, value_name = "FILE|untuned")]
    weights: Option<String>,
}

impl WeightsArg {
    pub fn load(&self, variant: &Variant) -> Result<WeightsFile, InputError> {
        match self.weights.as_deref() {
            None => Ok(default_weights(variant)),
            Some(word) if word.eq_ignore_ascii_case("untuned") => Ok(Weights::untuned(variant).into()),
            Some(path) => {
                let file = WeightsFile::read(path)?;
                file.weights.check_fit(variant).map_err(|error| InputError::new(error).about(path))?;
                Ok(file)
            }
        }
    }
}
