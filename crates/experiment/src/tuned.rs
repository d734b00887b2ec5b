use std::collections::BTreeMap;

use bismar_engine::{Origin, Weights, WeightsFile};
use bismar_ticket::{DecodeError, Hash};

use crate::kind::Trained;
use crate::report::Report;

/// The text of a weights file that an experiment has made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TunedFile {
    /// Where proposals are judged, the one that the weights were trained for.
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
    let (plan, roster) = (&report.plan, report.roster());
    let file = |Trained { proposal, player, weights: hash, chances }: Trained| {
        let damaged = |cause: String| DecodeError::Damaged { what: "blob of tuned weights", cause };
        let blob = blobs.get(&hash).ok_or_else(|| damaged(format!("{hash} is missing")))?;
        let weights = Weights::from_blob(blob).map_err(|error| damaged(error.to_string()))?;
        let own = Origin {
            variant: roster.setting(proposal).about.id.clone(),
            definition: roster.definition(proposal),
            experiment: plan.name.clone(),
            signature: plan.signature.clone(),
        };
        // Where the training changed nothing, the credit stays where it was.
        let origin = plan.weights.get(&hash).and_then(|start| start.origin.clone()).unwrap_or(own.clone());
        let chances = chances.filter(|_| origin.definition == own.definition).cloned();
        Ok(TunedFile {
            proposal: plan.judges_proposals().then(|| roster.proposal(proposal).name.clone()),
            player,
            text: WeightsFile { weights, origin: Some(origin), chances }.to_toml(),
        })
    };
    report.trained().into_iter().map(file).collect()
}
