use bismar_variants::Variant;

use super::WeightsArg;
use crate::output::print_text;

/// Print a variant's weights and search parameters as a weights file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bismar weights tablut > my-weights.toml")]
pub struct ShowWeights {
    /// A variant file, or a built-in name
    variant: String,
    #[command(flatten)]
    weights: WeightsArg,
}

impl ShowWeights {
    pub fn run(self) -> anyhow::Result<()> {
        print_text(self.weights.load(&Variant::load(&self.variant, "")?)?.to_full_toml())
    }
}
