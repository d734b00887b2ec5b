//! What a machine gives to the games.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::time::Duration;

use bismar_arena::outside::{Listing, Offer};
use bismar_input::InputError;
use bismar_worker::{Settings, default_threads};

const MOST_THREADS: u64 = 4096;

#[derive(clap::Args)]
pub struct Threads {
    /// Games to play at once [default: the cores that cgroups and Slurm allow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_THREADS))]
    threads: Option<u64>,
}

#[derive(clap::Args)]
pub struct Machine {
    #[command(flatten)]
    threads: Threads,

    /// Offer an engine, which experiments may then name as a player's `engine`; write NAME=xboard:COMMAND for one
    /// that speaks XBoard's protocol and not UCI (may be repeated)
    #[arg(long = "engine", value_name = "NAME=COMMAND")]
    engines: Vec<Listing>,
}

impl Threads {
    pub fn count(&self) -> NonZeroUsize {
        self.threads.and_then(|threads| NonZeroUsize::new(threads as usize)).unwrap_or_else(default_threads)
    }
}

impl Machine {
    pub fn has_engine(&self, name: &str) -> bool {
        self.engines.iter().any(|listing| listing.name == name)
    }

    /// Starts each engine once, so that a mistyped command fails here and not in somebody's experiment.
    pub fn settings(self, name: Option<String>, upload_period: Duration) -> Result<Settings, InputError> {
        let mut names = BTreeSet::new();
        if let Some(twice) = self.engines.iter().find(|listing| !names.insert(&listing.name)) {
            let message = format!("--engine lists `{}` twice", twice.name);
            return Err(InputError::with_remedy(message, "give each engine a name of its own"));
        }
        let engines = Vec::from_iter(self.engines.into_iter().map(Offer::new));
        for offer in &engines {
            let build =
                offer.build.as_ref().map_err(|error| InputError::with_remedy(error, "mend its --engine"))?;
            tracing::info!(build, "offering an outside engine");
        }
        Ok(Settings {
            name: name.unwrap_or_else(|| gethostname::gethostname().to_string_lossy().into_owned()),
            signature: bismar_engine::SIGNATURE.to_owned(),
            threads: self.threads.count(),
            engines,
            spool: None,
            exit_when_idle: None,
            upload_period,
            play: bismar_arena::run,
        })
    }
}
