//! An experiment is played by one build of each outside engine: that of the first worker to ask for its tickets.
//!
//! A worker's engines, and an experiment's, are a set of texts: each `NAME`, and each known build as `NAME=HASH ID`.
//! It also has `sent by TOKEN` for whoever sent an experiment's programs, or may send a worker any. So a worker can
//! play an experiment whenever its set includes the experiment's.

use std::collections::BTreeSet;

use bismar_experiment::EngineBuild;
use bismar_proto::LOCAL_CALLER;
use bismar_store::{Experiment, Status};

pub type Engines = BTreeSet<String>;

const SENT_BY: &str = "sent by ";

pub fn sent_by(token: &str) -> String {
    format!("{SENT_BY}{token}")
}

pub fn senders(engines: &Engines) -> impl Iterator<Item = &str> {
    engines.iter().filter_map(|entry| entry.strip_prefix(SENT_BY))
}

/// Whose programs and files the experiment runs, if any.
pub fn sender(row: &Experiment) -> Option<&str> {
    let name = if row.submitter.is_empty() { LOCAL_CALLER } else { &row.submitter };
    senders(&row.engines).find(|sender| *sender == name)
}

fn listed(engines: &Engines) -> impl Iterator<Item = &str> {
    engines.iter().map(String::as_str).filter(|entry| !entry.starts_with(SENT_BY))
}

pub fn names(engines: &Engines) -> impl Iterator<Item = &str> {
    listed(engines).filter(|entry| !entry.contains('='))
}

pub fn builds(engines: &Engines) -> impl Iterator<Item = &str> {
    listed(engines).filter(|entry| entry.contains('='))
}

pub fn described(engines: &Engines) -> Vec<EngineBuild> {
    builds(engines).filter_map(EngineBuild::parse).collect()
}

/// Whether the worker lists every engine that is `wanted`, in whatever build, and allows its sender.
pub fn lists_all(offered: &Engines, wanted: &Engines) -> bool {
    names(wanted).all(|name| offered.contains(name))
        && senders(wanted).all(|name| offered.contains(&sent_by(name)))
}

/// What is `wanted`, with the `offered` build of each of those engines.
pub fn pinned(wanted: &Engines, offered: &Engines) -> Engines {
    let is_wanted = |build: &&str| build.split_once('=').is_some_and(|(name, _)| wanted.contains(name));
    let engines = names(wanted).chain(builds(offered).filter(is_wanted));
    engines.map(str::to_owned).chain(senders(wanted).map(sent_by)).collect()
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
            names(&row.engines).next().is_none() || row.status != Status::Finished
        }
        // A verdict is handed out again only where nothing suggests that it is about another program.
        Status::Finished => !matches.is_empty() && !matches.contains(&false),
        _ => matches.is_empty() || matches.contains(&true),
    }
}
