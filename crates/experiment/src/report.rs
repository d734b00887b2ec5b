//! The report, as the JSON that scripts rely on. Fields may be added, but never changed.

use std::collections::BTreeSet;

use bismar_engine::Chances;
use bismar_input::InputError;
use bismar_ticket::Hash;
use bismar_variants::{About, Variant};
use serde::{Deserialize, Serialize};

use crate::base::{Additions, Roster};
use crate::duel::MatchReport;
use crate::kind::Trained;
use crate::kinds::Findings;
use crate::machine::{StreamReport, Warning};
use crate::plan::Plan;
use crate::run::Run;

pub const REPORT_FORMAT: u32 = 1;

/// Once finished, all but `run` is a function of the plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub name: String,
    pub state: Status,
    /// Engine signatures.
    pub engines: Vec<String>,
    /// Counted games, in every phase.
    pub games: u64,
    pub digest: Hash,
    pub warnings: Vec<Warning>,
    #[serde(flatten)]
    pub findings: Findings,
    /// The proposals that the plan does not list.
    #[serde(default, skip_serializing_if = "Additions::is_empty")]
    pub added: Additions,
    /// Those with counted games, in plan order.
    pub streams: Vec<StreamReport>,
    pub run: Run,
    pub plan: Plan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Running,
    Paused,
    Finished,
    Cancelled,
    Failed,
}

impl Report {
    pub fn roster(&self) -> Roster<'_> {
        self.plan.roster_with(&self.added)
    }

    /// The one comparison that it passes or fails by: a match, or a tune's confirmation.
    pub fn duel(&self) -> Option<&MatchReport> {
        match &self.findings {
            Findings::Match(findings) => Some(&findings.r#match),
            Findings::Tune(findings) => Some(&findings.tune.confirmation),
            _ => None,
        }
    }

    /// A proposal's, from 1 for the best, where proposals are ranked.
    pub fn rank(&self, proposal: usize) -> Option<usize> {
        self.findings.conclusions().rank(proposal)
    }

    /// The games that the experiment has made for its user, each with its rank.
    pub fn designed(&self) -> Result<Vec<(usize, Variant)>, InputError> {
        let game = |number: usize| {
            let (variant, proposal) = (self.roster().variant(number)?, self.roster().proposal(number));
            let title = format!("{}, {}", variant.title(), proposal.name);
            let about = About { title, description: proposal.description.clone(), ..variant.about().clone() };
            Ok((self.rank(number).unwrap_or(0), variant.with_about(about)))
        };
        self.findings.conclusions().designed().into_iter().map(game).collect()
    }

    /// The ways in which the games that its findings describe have ended.
    pub fn endings(&self) -> BTreeSet<&str> {
        self.findings.conclusions().endings().into_iter().map(String::as_str).collect()
    }

    /// What the scores in a stream's games meant, where that was measured.
    pub fn chances(&self, stream: &StreamReport) -> Option<&Chances> {
        self.findings.conclusions().chances(stream)
    }

    pub fn trained(&self) -> Vec<Trained<'_>> {
        self.findings.conclusions().trained()
    }

    /// The plan's blobs and the trained weights.
    pub fn blobs(&self) -> BTreeSet<Hash> {
        let trained = self.trained().into_iter().map(|trained| trained.weights);
        self.plan.blobs().into_iter().chain(trained).collect()
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Running => "running",
            Status::Paused => "paused",
            Status::Finished => "finished",
            Status::Cancelled => "cancelled",
            Status::Failed => "failed",
        }
    }
}
