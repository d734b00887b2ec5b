//! An SPRT as a file gives it.

use bismar_input::InputError;
use bismar_stats::sprt::{MAX_LOGISTIC_BOUND, MAX_NORMALIZED_BOUND, Model, Sprt};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::check::{Checked, Fault, require, within};
use crate::file::{word, words};
use crate::limits;

const ELO_MODELS: [(&str, Model); 3] =
    [("normalized", Model::Normalized), ("normalised", Model::Normalized), ("logistic", Model::Logistic)];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { elo0 = 0, elo1 = 20 }")]
pub(crate) struct SprtKeys {
    /// The test fails on this gain.
    pub elo0: Option<f64>,
    /// The test passes on this gain.
    pub elo1: Option<f64>,
    /// The kind of Elo that the bounds are in.
    #[schemars(extend("enum" = words(ELO_MODELS)))]
    pub model: Option<String>,
    /// The chance of a wrong pass.
    pub alpha: Option<f64>,
    /// The chance of a wrong failure.
    pub beta: Option<f64>,
}

impl SprtKeys {
    pub fn or(&self, usual: Sprt) -> Result<Sprt, Fault> {
        Ok(Sprt {
            elo0: self.elo0.unwrap_or(usual.elo0),
            elo1: self.elo1.unwrap_or(usual.elo1),
            model: self.model.as_ref().map_or(Ok(usual.model), |model| word("model", model, &ELO_MODELS))?,
            alpha: self.alpha.unwrap_or(usual.alpha),
            beta: self.beta.unwrap_or(usual.beta),
        })
    }
}

/// Refuses bounds and error rates with which the test would mean nothing.
pub fn validate_sprt(sprt: &Sprt) -> Result<(), InputError> {
    check_sprt(sprt).map_err(|fault| fault.error)
}

pub(crate) fn check_sprt(sprt: &Sprt) -> Checked {
    let most = if sprt.model == Model::Normalized { MAX_NORMALIZED_BOUND } else { MAX_LOGISTIC_BOUND };
    within("elo0", sprt.elo0, -most..=most)?;
    within("elo1", sprt.elo1, -most..=most)?;
    let message = format_args!("`elo1` is {}, which is not above `elo0`, {}", sprt.elo1, sprt.elo0);
    require(sprt.elo0 < sprt.elo1, "elo1", message, "use bounds such as 0 and 20 to test for a gain")?;
    within("alpha", sprt.alpha, limits::ERROR_RATE)?;
    within("beta", sprt.beta, limits::ERROR_RATE)
}
