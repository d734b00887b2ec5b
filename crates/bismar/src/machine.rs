//! What a machine gives to the games.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bismar_arena::outside::{Listing, Offer, Preset};
use bismar_input::InputError;
use bismar_worker::{Settings, default_threads};

use crate::connection::variable;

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

    /// Offer an engine, which experiments may then name as a player's `engine`; begin COMMAND with `xboard:`, `usi:`
    /// or `ucci:` for one that does not speak UCI (may be repeated)
    #[arg(long = "engine", value_name = "NAME=COMMAND")]
    engines: Vec<Listing>,

    /// Set an option of every engine that has it, or with ENGINE: of one, such as SyzygyPath=/data/syzygy (may be
    /// repeated)
    #[arg(long = "engine-option", value_name = "[ENGINE:]OPTION=VALUE")]
    presets: Vec<Preset>,

    /// Where sent programs and their files are kept until a day after their last use [default: ~/.cache/bismar/builds]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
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

    pub fn threads(&self) -> NonZeroUsize {
        self.threads.count()
    }

    fn cache(&self, is_needed: bool) -> Result<PathBuf, InputError> {
        let usual = || {
            let home = variable("XDG_CACHE_HOME").or_else(|| variable("LOCALAPPDATA")).map(PathBuf::from);
            home.or_else(|| Some(std::env::home_dir()?.join(".cache")))
                .unwrap_or_default()
                .join("bismar/builds")
        };
        let folder = self.cache.clone().unwrap_or_else(usual);
        if !is_needed {
            return Ok(folder);
        }
        let made = std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        made.and_then(|_| std::path::absolute(&folder)).map_err(|error| {
            InputError::with_remedy(
                format!("cannot write to {}: {error}", folder.display()),
                "give --cache another folder",
            )
        })
    }

    /// Starts each engine once, so that a mistyped command fails here and not in somebody's experiment.
    pub fn settings(
        self,
        name: Option<String>,
        senders: BTreeSet<String>,
        upload_period: Duration,
    ) -> Result<Settings, InputError> {
        let mut names = BTreeSet::new();
        if let Some(twice) = self.engines.iter().find(|listing| !names.insert(&listing.name)) {
            let message = format!("--engine lists `{}` twice", twice.name);
            return Err(InputError::with_remedy(message, "give each engine a name of its own"));
        }
        if let Some(stranger) =
            self.presets.iter().filter_map(|it| it.engine.as_ref()).find(|it| !self.has_engine(it))
        {
            let message = format!("--engine-option names the engine `{stranger}`, which no --engine lists");
            return Err(InputError::with_remedy(
                message,
                "leave the name out to reach every engine, sent ones too",
            ));
        }
        let cache = self.cache(!senders.is_empty())?;
        let engines =
            Vec::from_iter(self.engines.into_iter().map(|listing| Offer::new(listing.with(&self.presets))));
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
            senders,
            presets: self.presets,
            cache,
            spool: None,
            exit_when_idle: None,
            upload_period,
            play: bismar_arena::run,
        })
    }
}
