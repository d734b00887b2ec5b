//! Checks a plan's variants, weights and book against one another.

use std::collections::{BTreeMap, BTreeSet};

use bismar_engine::Weights;
use bismar_input::InputError;
use bismar_ticket::{Hash, Model, Player};
use bismar_variants::Variant;

use super::{BookLine, Design, FitPlan, Method, Plan, SpsaPlan, TunePlan};
use crate::limits;

pub(super) fn check(plan: &Plan, blobs: &BTreeMap<Hash, Vec<u8>>) -> Result<(), InputError> {
    let weights = plan.weights.keys().map(|&hash| Ok((hash, read_weights(hash, blobs)?)));
    let weights: BTreeMap<Hash, Weights> = weights.collect::<Result<_, InputError>>()?;
    let find = |hash: Hash| {
        weights
            .get(&hash)
            .ok_or_else(|| InputError::new(format!("the plan does not list the weights {hash}")))
    };
    let longest_line = plan.openings.book.iter().map(json_bytes).max().unwrap_or(0);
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
            plan.design.tune().map_or(Ok(()), |tune| tune.check_model(&variant))?;
            plan.openings.book.iter().try_for_each(|line| line.check(&variant))
        };
        check_proposal().map_err(|error| error.about(format_args!("proposal `{}`", proposal.name)))?;
    }
    match &plan.design {
        Design::Tune(TunePlan { method: Method::Spsa(spsa), outside: None, .. }) => {
            check_spsa(spsa, find(plan.setting(0).weights)?)
        }
        _ => Ok(()),
    }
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

fn check_spsa(spsa: &SpsaPlan, start: &Weights) -> Result<(), InputError> {
    if Weights::from_blob(spsa.start.as_bytes()).map_err(InputError::new)?.to_blob() != start.to_blob() {
        return Err(InputError::new("the plan has two different starts for its tune"));
    }
    let lows = spsa.params.iter().map(|param| (param.name.clone(), param.min));
    let highs = spsa.params.iter().map(|param| (param.name.clone(), param.max));
    start.with(&lows.collect()).and(start.with(&highs.collect())).map(drop).map_err(InputError::new)
}

impl TunePlan {
    pub(crate) fn check_model(&self, variant: &Variant) -> Result<(), InputError> {
        let wants_network = matches!(self.method, Method::Fit(FitPlan { model: Model::Network, .. }));
        if wants_network && !Weights::untuned(variant).can_have_network() {
            let message = format!("the engine has no network for {}", variant.title());
            return Err(InputError::with_remedy(message, "use the model `linear`"));
        }
        Ok(())
    }
}

impl BookLine {
    /// The line must be legal, and leave a game to play.
    pub(crate) fn check(&self, variant: &Variant) -> Result<(), InputError> {
        let mut referee = match &self.position {
            Some(position) => variant.referee_at(position)?,
            None => variant.referee(),
        };
        for (&code, ply) in self.moves.iter().zip(1..) {
            referee
                .play(code)
                .map_err(|error| InputError::new(error).about(format_args!("book move {ply}")))?;
        }
        match referee.outcome() {
            Some(outcome) => Err(InputError::with_remedy(
                format!("the game is already over after this opening, by {}", outcome.ending),
                "remove it from the book",
            )),
            None => Ok(()),
        }
    }
}
