//! What a reader should know before trusting a result.

mod balance;
mod duel;

use std::collections::{BTreeMap, BTreeSet};

use bismar_ticket::{Hash, Player};

use crate::{Design, Findings, Plan, Warning};

/// The share of games above which the ply cap, or openings drawn again, may colour a result.
const NOTABLE_SHARE: f64 = 0.05;
const FEW_DISTINCT: f64 = 0.9;

pub(crate) fn about(plan: &Plan, findings: &Findings, is_finished: bool) -> Vec<Warning> {
    let mut warnings = match (findings, &plan.design) {
        (Findings::Balance(report), Design::Balance(design)) => {
            balance::about(plan, design, report, is_finished)
        }
        (Findings::Match { r#match }, Design::Match(design)) => {
            duel::about_match(plan, design, r#match, is_finished)
        }
        (Findings::Tune { tune }, _) => duel::about_tune(plan, tune, is_finished),
        _ => Vec::new(),
    };
    warnings.extend(plan.warnings());
    warnings
}

impl Plan {
    /// Those that need no games.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if !self.is_reproducible() {
            let text = "These games use a clock or an outside engine, so they cannot be reproduced.";
            warnings.push(Warning::new("not-reproducible", text));
        }
        if let Some(first) = &self.first_signature {
            let text = format!(
                "This plan comes from a report by the engine {first}. The engine is now {}, so this is a new \
                 experiment, and its games will differ.",
                self.signature
            );
            warnings.push(Warning::new("other-signature", text));
        }
        let is_tuned_here = match &self.design {
            Design::Balance(design) => design.tune.is_some(),
            Design::Match(_) => false,
            Design::Tune(_) => true,
        };
        if !is_tuned_here {
            warnings.extend(
                self.users_of_weights().into_iter().filter_map(|(hash, users)| self.doubt(hash, users)),
            );
        }
        warnings
    }

    /// Whether anyone who plays its tickets gets the same games.
    pub fn is_reproducible(&self) -> bool {
        self.all_players().all(Player::is_reproducible)
    }

    fn users_of_weights(&self) -> BTreeMap<Hash, BTreeSet<usize>> {
        let mut users: BTreeMap<Hash, BTreeSet<usize>> = BTreeMap::new();
        for proposal in 0..self.proposals.len() {
            for player in self.players(proposal) {
                if let (Player::Searcher(searcher), None) = (player, &self.setting(proposal).panel) {
                    users.entry(searcher.weights).or_default().insert(proposal);
                }
            }
        }
        users
    }

    /// Whether some proposals are played by weights that were not trained for them.
    fn doubt(&self, weights: Hash, users: BTreeSet<usize>) -> Option<Warning> {
        let source = self.weights.get(&weights)?;
        let users = users.into_iter().map(|index| &self.proposals[index]);
        let is_balance = matches!(self.design, Design::Balance(_));
        let Some(origin) = &source.origin else {
            let users = some_of(users.map(|proposal| proposal.name.as_str()).collect());
            let text = format!(
                "The player of {users} has untuned weights, and a trained one may judge otherwise. Remove \
                 `weights` to train a panel."
            );
            return (is_balance && source.name == "untuned").then(|| Warning::new("untuned-weights", text));
        };
        let trained = origin.definition.difference_from(&self.variant);
        let strangers: Vec<&str> = users
            .filter(|proposal| proposal.difference != trained)
            .map(|proposal| proposal.name.as_str())
            .collect();
        let subject = if source.name == "shipped" {
            "The shipped weights".to_owned()
        } else {
            format!("The weights {}", source.name)
        };
        let remedy = if is_balance { " Remove `weights` to train players for each proposal." } else { "" };
        (!strangers.is_empty()).then(|| {
            let text = format!(
                "{subject} were trained on {} by {}, with other rules or another array than {}.{remedy}",
                origin.variant,
                origin.experiment,
                some_of(strangers)
            );
            Warning::new("foreign-weights", text)
        })
    }
}

/// Up to three names, and how many more there are.
fn some_of(names: Vec<&str>) -> String {
    match names.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first @ .., last] if names.len() <= 4 => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} others", names[..3].join(", "), names.len() - 3),
    }
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole as f64)
}

fn exceeds_share(part: u64, whole: u64, share: f64) -> bool {
    part as f64 > share * whole as f64
}

/// Warnings about how a stream's games went, as codes and sentences.
fn about_games(plan: &Plan, games: u64, distinct: u64, is_estimate: bool, capped: u64) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if exceeds_share(capped, games, NOTABLE_SHARE) {
        let text = format!(
            "{} of the games reached `max_plies` and {}. Raise it to see how they end.",
            percent(capped, games),
            if plan.leaves_capped_games_unresolved() {
                "have no result, which widens the range"
            } else {
                "were counted as draws"
            }
        );
        warnings.push(Warning::new("many-capped", text));
    }
    // An estimate is given the benefit of its error.
    if (distinct as f64) < FEW_DISTINCT * games as f64 * if is_estimate { 0.8 } else { 1.0 } {
        let remedy = match plan.openings.variation {
            Some(_) => "The game may have few that are sensible.",
            None => "Raise `plies` or `window` in [openings].",
        };
        let text = format!(
            "Only {distinct} of the {games} games differ, so the result describes few lines of play. {remedy}"
        );
        warnings.push(Warning::new("few-distinct", text));
    }
    warnings
}

fn book_exhausted(plan: &Plan) -> Warning {
    let text = format!(
        "The book ran out: it has {} different openings, and none is left.",
        plan.openings.book.len()
    );
    Warning::new("book-exhausted", text)
}
