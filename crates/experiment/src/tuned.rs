use std::collections::BTreeMap;

use bismar_engine::{Chances, Origin, Weights, WeightsFile};
use bismar_ticket::{DecodeError, Hash};

use crate::{Design, Report};

/// The text of a weights file that an experiment has made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TunedFile {
    /// In a balance experiment, the proposal that the weights were trained for.
    pub proposal: Option<String>,
    /// Their place in its panel, from 1.
    pub player: Option<usize>,
    pub text: String,
}

/// One file for each tune of our engine in the report, and for each player of its panels. `blobs` must hold
/// [`Report::blobs`].
pub fn weights_files(
    report: &Report,
    blobs: &BTreeMap<Hash, Vec<u8>>,
) -> Result<Vec<TunedFile>, DecodeError> {
    let plan = &report.plan;
    let file = |index: usize, player: Option<usize>, hash: Hash, chances: &Option<Chances>| {
        let damaged = |cause: String| DecodeError::Damaged { what: "blob of tuned weights", cause };
        let blob = blobs.get(&hash).ok_or_else(|| damaged(format!("{hash} is missing")))?;
        let weights = Weights::from_blob(blob).map_err(|error| damaged(error.to_string()))?;
        let proposal = &plan.proposals[index];
        let own = Origin {
            variant: plan.setting(index).about.id.clone(),
            definition: plan.variant.patched(&proposal.difference),
            experiment: plan.name.clone(),
            signature: plan.signature.clone(),
        };
        // Where the training changed nothing, the credit stays where it was.
        let origin = plan.weights.get(&hash).and_then(|start| start.origin.clone()).unwrap_or(own.clone());
        let chances = chances.clone().filter(|_| origin.definition == own.definition);
        Ok(TunedFile {
            proposal: matches!(plan.design, Design::Balance(_)).then(|| proposal.name.clone()),
            player,
            text: WeightsFile { weights, origin: Some(origin), chances }.to_toml(),
        })
    };
    let tunes = report.tunes().into_iter().filter(|(_, tune)| tune.options.is_empty());
    let tunes = tunes.map(|(index, tune)| file(index, None, tune.weights, &tune.chances));
    let players = report.panels().into_iter().flat_map(|(index, weights, detail)| {
        let players = weights.iter().zip(&detail.players).zip(1..);
        players.map(move |((&hash, player), place)| file(index, Some(place), hash, &player.chances))
    });
    tunes.chain(players).collect()
}
