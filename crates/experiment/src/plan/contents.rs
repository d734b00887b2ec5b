//! Checks a plan's variants, weights and book against one another.

use std::collections::{BTreeMap, BTreeSet};

use bismar_engine::Weights;
use bismar_input::InputError;
use bismar_ticket::{Hash, Player};

use super::Plan;
use crate::kind::Kind;
use crate::kinds::{Design, with_design};
use crate::limits;

pub(super) fn check(plan: &Plan, blobs: &BTreeMap<Hash, Vec<u8>>) -> Result<(), InputError> {
    let weights = plan.weights.keys().map(|&hash| Ok((hash, read_weights(hash, blobs)?)));
    let weights: BTreeMap<Hash, Weights> = weights.collect::<Result<_, InputError>>()?;
    let find = |hash: Hash| {
        weights
            .get(&hash)
            .ok_or_else(|| InputError::new(format!("the plan does not list the weights {hash}")))
    };
    let is_there = |hash: &Hash| blobs.get(hash).is_some_and(|blob| Hash::of(blob) == *hash);
    if let Some(hash) =
        BTreeSet::from_iter(plan.sent_files().map(|file| file.hash)).iter().find(|hash| !is_there(hash))
    {
        return Err(InputError::new(format!("the file {hash} is missing or damaged")));
    }
    let lines = plan.openings.book.iter().chain(plan.openings.books.iter().flatten());
    let longest_line = lines.map(json_bytes).max().unwrap_or(0) + json_bytes(&plan.conduct);
    let distinct = BTreeSet::from_iter(plan.distinct_games());
    let mut settings_seen = BTreeSet::new();
    for (index, proposal) in plan.proposals.iter().enumerate() {
        let mut check_proposal = || {
            let variant = plan.proposal_variant(index)?;
            // A pair has four players, and its opening two guides.
            let players = 6 * plan.players(index).into_iter().map(json_bytes).max().unwrap_or(0);
            check_ticket_size(json_bytes(variant.definition()) + longest_line + players)?;
            let mut used = BTreeSet::from([plan.setting(index).weights]);
            used.extend(plan.setting(index).panel.iter().flat_map(|panel| &panel.shipped));
            let is_new_setting = settings_seen.insert(proposal.setting);
            for player in plan.players(index) {
                let Player::Searcher(searcher) = player else { continue };
                used.insert(searcher.weights);
                if is_new_setting {
                    find(searcher.weights)?.with(&searcher.params).map_err(InputError::new)?;
                }
            }
            used.into_iter().try_for_each(|hash| find(hash)?.check_fit(&variant).map_err(InputError::new))?;
            let start = find(plan.setting(index).weights)?;
            with_design!(&plan.design, |design| design.check_proposal(&variant, start))?;
            let is_new = distinct.contains(&index) || !plan.openings.books.is_empty();
            plan.openings.book_of(index).iter().filter(|_| is_new).try_for_each(|line| line.check(&variant))
        };
        check_proposal().map_err(|error| error.about(format_args!("proposal `{}`", proposal.name)))?;
    }
    Ok(())
}

fn json_bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

fn check_ticket_size(bytes: usize) -> Result<(), InputError> {
    if bytes > limits::TICKET_BYTES {
        let most = limits::TICKET_BYTES >> 20;
        let message =
            format!("its rules, players and longest opening take {bytes} bytes, and the limit is {most} MiB");
        return Err(InputError::with_remedy(message, "shorten the longest of them"));
    }
    Ok(())
}

fn read_weights(hash: Hash, blobs: &BTreeMap<Hash, Vec<u8>>) -> Result<Weights, InputError> {
    let blob = blobs.get(&hash).filter(|blob| Hash::of(blob) == hash);
    let blob = blob.ok_or_else(|| InputError::new(format!("the weights {hash} are missing or damaged")))?;
    Weights::from_blob(blob).map_err(InputError::new)
}
