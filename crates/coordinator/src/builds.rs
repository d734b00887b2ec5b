//! An experiment is played by one build of each outside engine: that of the first worker to ask for its tickets.
//!
//! A worker's engines, and an experiment's, are a set of texts: each `NAME`, and each known build as `NAME=HASH ID`.
//! So a worker can play an experiment whenever its set includes the experiment's.

use std::collections::BTreeSet;

use bismar_experiment::EngineBuild;
use bismar_store::{Experiment, Status};

pub type Engines = BTreeSet<String>;

pub fn names(engines: &Engines) -> impl Iterator<Item = &str> {
    engines.iter().map(String::as_str).filter(|entry| !entry.contains('='))
}

pub fn builds(engines: &Engines) -> impl Iterator<Item = &str> {
    engines.iter().map(String::as_str).filter(|entry| entry.contains('='))
}

pub fn described(engines: &Engines) -> Vec<EngineBuild> {
    builds(engines).filter_map(EngineBuild::parse).collect()
}

/// Whether the worker lists every engine that is `wanted`, in whatever build.
pub fn lists_all(offered: &Engines, wanted: &Engines) -> bool {
    names(wanted).all(|name| offered.contains(name))
}

/// What is `wanted`, with the `offered` build of each of those engines.
pub fn pinned(wanted: &Engines, offered: &Engines) -> Engines {
    let is_wanted = |build: &&str| build.split_once('=').is_some_and(|(name, _)| wanted.contains(name));
    names(wanted).chain(builds(offered).filter(is_wanted)).map(str::to_owned).collect()
}

/// Whether a stored experiment is the one that its plan means, now that workers offer these engines.
pub fn is_current(row: &Experiment, offers: &[Engines]) -> bool {
    let matches = Vec::from_iter(
        offers
            .iter()
            .filter(|offer| lists_all(offer, &row.engines))
            .map(|offer| offer.is_superset(&row.engines)),
    );
    match row.status {
        _ if builds(&row.engines).next().is_none() => {
            row.engines.is_empty() || row.status != Status::Finished
        }
        // A verdict is handed out again only where nothing suggests that it is about another program.
        Status::Finished => !matches.is_empty() && !matches.contains(&false),
        _ => matches.is_empty() || matches.contains(&true),
    }
}
