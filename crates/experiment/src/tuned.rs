use std::collections::BTreeMap;

use bismar_engine::{Origin, Weights, WeightsFile};
use bismar_ticket::{DecodeError, Hash};

use crate::{Design, Report};

/// The text of a weights file that an experiment has made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TunedFile {
    /// In a balance experiment, the proposal that the weights were tuned for.
    pub proposal: Option<String>,
    pub text: String,
}

/// One file for each tune of our engine in the report. `blobs` must hold [`Report::blobs`].
pub fn weights_files(
    report: &Report,
    blobs: &BTreeMap<Hash, Vec<u8>>,
) -> Result<Vec<TunedFile>, DecodeError> {
    let plan = &report.plan;
    let files =
        report.tunes().into_iter().filter(|(_, tune)| tune.options.is_empty()).map(|(index, tune)| {
            let damaged = |cause: String| DecodeError::Damaged { what: "blob of tuned weights", cause };
            let blob =
                blobs.get(&tune.weights).ok_or_else(|| damaged(format!("{} is missing", tune.weights)))?;
            let weights = Weights::from_blob(blob).map_err(|error| damaged(error.to_string()))?;
            let proposal = &plan.proposals[index];
            let origin = match plan.weights.get(&tune.weights) {
                // The tune changed nothing, so the credit stays where it was.
                Some(unchanged) if unchanged.origin.is_some() => unchanged.origin.clone(),
                _ => Some(Origin {
                    variant: plan.setting(index).about.id.clone(),
                    definition: plan.variant.patched(&proposal.difference),
                    experiment: plan.name.clone(),
                    signature: plan.signature.clone(),
                }),
            };
            Ok(TunedFile {
                proposal: matches!(plan.design, Design::Balance(_)).then(|| proposal.name.clone()),
                text: WeightsFile { weights, origin }.to_toml(),
            })
        });
    files.collect()
}
