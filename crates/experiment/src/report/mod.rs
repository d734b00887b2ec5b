//! The report, as the JSON that scripts rely on. Fields may be added, but never changed.

mod balance;
mod duel;
mod games;
mod run;

use std::collections::BTreeSet;

use bismar_engine::Chances;
use bismar_ticket::{Hash, StreamId};
use serde::{Deserialize, Serialize};

pub use balance::{
    BalanceReport, Firmer, Needs, NextStep, PanelReport, PlayerReport, ProofReport, ProposalReport, Rate,
    RungDetail, RungReport, ScreeningReport, Sensitivity, Stopped,
};
pub use duel::{Generation, IntervalKind, MatchReport, MatchStep, SpsaFlag, SpsaPath, TuneReport};
pub use games::{ByResult, Lengths, Step, TypicalGames};
pub use run::{EngineBuild, Run, WorkerResults};

use crate::Plan;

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
    /// Those with counted games, in plan order.
    pub streams: Vec<StreamReport>,
    pub run: Run,
    pub plan: Plan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Findings {
    Balance(BalanceReport),
    Match { r#match: Box<MatchReport> },
    Tune { tune: Box<TuneReport> },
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// In kebab case, such as `many-capped`.
    pub code: String,
    /// Whole sentences, which name the proposal.
    pub text: String,
    /// The one proposal that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proposal: Option<String>,
}

/// The counted games of one stream, which have the numbers `first_game..first_game + games`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StreamReport {
    pub stream: StreamId,
    pub first_game: u64,
    pub games: u64,
    /// In a pair the candidate has side A first, unless it is an exploiter: then it plays the first game
    /// and the baseline plays the second.
    pub games_per_ticket: u64,
    /// An index into the plan's proposals. A match or a tune has one.
    pub proposal: usize,
    pub phase: Phase,
    /// For people, such as `2000 nodes` or `generation 2, gate`.
    pub label: String,
    /// The budget for a move, where one number describes it.
    pub nodes: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Screening,
    Balance,
    Match,
    Training,
    Gate,
    Spsa,
    Confirmation,
    SelfPlay,
}

/// Where a game is stored: it is game `index` of the result of `ticket`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameRef<'a> {
    pub stream: &'a StreamReport,
    pub ticket: u64,
    pub index: usize,
}

impl Report {
    /// Finds a game by its number, from 0 up to [`Report::games`].
    pub fn locate(&self, game: u64) -> Option<GameRef<'_>> {
        let passed = self.streams.partition_point(|stream| stream.first_game + stream.games <= game);
        let stream = self.streams.get(passed)?;
        let offset = game.checked_sub(stream.first_game)?;
        let ticket = offset.checked_div(stream.games_per_ticket)?;
        Some(GameRef { stream, ticket, index: (offset % stream.games_per_ticket) as usize })
    }

    /// Each tune, with the index of its proposal.
    pub fn tunes(&self) -> Vec<(usize, &TuneReport)> {
        match &self.findings {
            Findings::Balance(balance) => {
                let proposals = balance.proposals.iter().enumerate();
                proposals.filter_map(|(index, proposal)| Some((index, proposal.tune.as_deref()?))).collect()
            }
            Findings::Match { .. } => Vec::new(),
            Findings::Tune { tune } => vec![(0, tune)],
        }
    }

    /// What the scores in a stream's games meant, where that was measured.
    pub fn chances(&self, stream: &StreamReport) -> Option<&Chances> {
        match &self.findings {
            Findings::Balance(balance) => {
                let rung = balance
                    .proposals
                    .get(stream.proposal)?
                    .rungs
                    .iter()
                    .find(|it| it.stream == stream.stream);
                rung?.detail.as_ref()?.chances.as_ref()
            }
            Findings::Tune { tune } => tune.chances.as_ref().filter(|_| stream.phase == Phase::SelfPlay),
            Findings::Match { .. } => None,
        }
    }

    /// Each panel that has played, with the index of its proposal.
    pub fn panels(&self) -> Vec<(usize, &[Hash], &RungDetail)> {
        let Findings::Balance(balance) = &self.findings else { return Vec::new() };
        let panels = balance.proposals.iter().enumerate().filter_map(|(index, proposal)| {
            Some((index, &proposal.panel.as_ref()?.players[..], proposal.top_rung()?.detail.as_deref()?))
        });
        panels.collect()
    }

    /// The plan's blobs and the trained weights.
    pub fn blobs(&self) -> BTreeSet<Hash> {
        let tuned = self.tunes().into_iter().map(|(_, tune)| tune.weights);
        let players = self.panels().into_iter().flat_map(|(_, players, _)| players.iter().copied());
        self.plan.blobs().into_iter().chain(tuned).chain(players).collect()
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

impl Warning {
    pub fn new(code: &str, text: impl Into<String>) -> Self {
        Warning { code: code.to_owned(), text: text.into(), proposal: None }
    }
}
