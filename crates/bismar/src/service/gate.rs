//! Turns a test's verdict into an exit status, for CI.

use bismar_experiment::Plan;
use bismar_input::InputError;
use bismar_proto::v1;

#[derive(clap::Args)]
pub struct Gate {
    /// Exit with 3 if the match or the tune ends as failed, and with 4 if it ends undecided
    #[arg(long)]
    pub require_pass: bool,
}

/// A test that has finished, and not passed.
#[derive(Debug, thiserror::Error)]
pub enum NotPassed {
    #[error("the test failed")]
    Failed,
    #[error("the test ended undecided")]
    Undecided,
}

impl NotPassed {
    pub fn status(&self) -> u8 {
        match self {
            NotPassed::Failed => 3,
            NotPassed::Undecided => 4,
        }
    }
}

impl Gate {
    pub fn admit(&self, plan: &Plan) -> Result<(), InputError> {
        match plan.kind() {
            kind if self.require_pass && !["match", "tune"].contains(&kind) => Err(InputError::with_remedy(
                format!("a {kind} experiment neither passes nor fails"),
                "leave out --require-pass, and read `verdict` in `bismar list --json`",
            )),
            _ => Ok(()),
        }
    }

    pub fn judge(&self, finished: &v1::Experiment) -> Result<(), NotPassed> {
        match finished.verdict() {
            verdict if !self.require_pass || verdict == "passed" => Ok(()),
            "failed" => Err(NotPassed::Failed),
            _ => Err(NotPassed::Undecided),
        }
    }
}
