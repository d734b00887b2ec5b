use std::collections::{BTreeMap, BTreeSet};

use bismar_ticket::{Hash, Player};

use super::Plan;
use crate::machine::{Warning, some_of};

impl Plan {
    /// The warnings that need no games.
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
        if self.tuning_nodes().is_none() {
            warnings.extend(
                self.users_of_weights().into_iter().filter_map(|(hash, users)| self.doubt(hash, users)),
            );
        }
        warnings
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
        let could_train = self.judges_proposals();
        let Some(origin) = &source.origin else {
            let users = some_of(users.map(|proposal| proposal.name.as_str()).collect());
            let text = format!(
                "The player of {users} has untuned weights, and a trained one may judge otherwise. Remove \
                 `weights` to train a panel."
            );
            return (could_train && source.name == "untuned").then(|| Warning::new("untuned-weights", text));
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
        let remedy = if could_train { " Remove `weights` to train players for each proposal." } else { "" };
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
