//! The state of an experiment of any kind: results in, tickets and a report out.

use std::collections::BTreeMap;

use bismar_ticket::{DecodeError, Hash, Output, StreamId, Ticket};
use serde::{Deserialize, Serialize};

use crate::brief::Brief;
use crate::kind::{Kind, Machine};
use crate::kinds::{AnyMachine, Design, with_machine};
use crate::machine::{Faults, Ledger, OpenStream, Progress, Role, number_games};
use crate::plan::Plan;
use crate::report::{REPORT_FORMAT, Report, Status};
use crate::run::Run;

/// The first byte of a snapshot. The rest is postcard, so any change to the machines' fields is a new
/// format. An old one is rebuilt by folding the stored results that its ledger, which never changes, has counted.
const FORMAT: u8 = 4;

/// All that an experiment knows. Every method takes the plan that it was made from. Of a plan of
/// another kind it has no tickets and no results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    ledger: Ledger,
    machine: AnyMachine,
    faults: Faults,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FoldError {
    #[error("stream {0} wants no result")]
    NotOpen(StreamId),
    #[error("the result is not of the kind that stream {0} asks for")]
    WrongKind(StreamId),
    #[error("the state was made from another plan")]
    OtherPlan,
}

impl State {
    /// The plan must have passed [`Plan::validate`].
    pub fn new(plan: &Plan) -> Self {
        let mut ledger = Ledger::default();
        let machine = plan.design.start(plan, &mut ledger);
        State { ledger, machine, faults: Faults::default() }
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, vec![FORMAT]).expect("a vector has room")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let damaged = |cause: String| DecodeError::Damaged { what: "snapshot", cause };
        match bytes {
            [FORMAT, body @ ..] => postcard::from_bytes(body).map_err(|error| damaged(error.to_string())),
            &[found, ..] if found > FORMAT => {
                Err(DecodeError::Newer { what: "snapshot", found: found.into(), newest: FORMAT.into() })
            }
            _ => Err(damaged("it has no format".to_owned())),
        }
    }

    /// The tickets of each stream that a snapshot of an older format has counted. None for any other.
    pub fn counted_by_older(bytes: &[u8]) -> Option<BTreeMap<StreamId, u64>> {
        let [1..FORMAT, body @ ..] = bytes else { return None };
        let ledger: Ledger = postcard::from_bytes(body).ok()?;
        Some(ledger.ranges().map(|range| (range.stream, range.tickets)).collect())
    }

    /// In plan order. Ids are sparse, and a stream that has closed may open again with a higher limit.
    pub fn open_streams(&self) -> Vec<OpenStream> {
        self.ledger.open_streams().collect()
    }

    pub fn open_stream(&self, stream: StreamId) -> Option<OpenStream> {
        self.ledger.open_stream(stream)
    }

    /// In tickets.
    pub fn counted(&self, stream: StreamId) -> u64 {
        self.ledger.counted(stream)
    }

    /// [`State::counted`], for every stream that has a result.
    pub fn counts(&self) -> BTreeMap<StreamId, u64> {
        self.ledger.ranges().map(|range| (range.stream, range.tickets)).collect()
    }

    pub fn games(&self) -> u64 {
        self.ledger.games
    }

    pub fn nodes(&self) -> u64 {
        self.ledger.nodes
    }

    pub fn is_finished(&self) -> bool {
        self.ledger.is_idle()
    }

    /// Any ticket that is open or counted, but for counted SPSA pairs, whose values are forgotten.
    pub fn ticket(&self, plan: &Plan, stream: StreamId, number: u64) -> Option<Ticket> {
        let determined = self.open_stream(stream).map_or(self.counted(stream), |open| open.limit);
        if number >= determined {
            return None;
        }
        with_machine!(&self.machine, &plan.design, |machine, design| Ticket {
            job: machine.job(plan, design, &self.ledger, stream, number)?,
            conduct: plan.conduct.clone(),
            signature: plan.signature.clone(),
            variant: plan.roster_with(machine.additions()).definition(Role::proposal(stream)),
        })
    }

    /// Counts the next result of an open stream. It returns any blob that the state has derived, which
    /// must be stored since later tickets name it. On an error nothing has changed.
    pub fn fold(
        &mut self,
        plan: &Plan,
        stream: StreamId,
        output: &Output,
    ) -> Result<Option<Vec<u8>>, FoldError> {
        self.open_stream(stream).ok_or(FoldError::NotOpen(stream))?;
        let role = Role::of(stream);
        let fits = match output {
            Output::Games(games) => !games.is_empty() && games.len() as u64 == role.games_per_ticket(),
            Output::Fitted(_) => matches!(role, Role::Fit(_) | Role::PanelFit(..)),
            Output::Values(_) => role == Role::Values,
            Output::Proofs(_) => role == Role::Proofs,
        };
        if !fits {
            return Err(FoldError::WrongKind(stream));
        }
        let derived = with_machine!(&mut self.machine, &plan.design, |machine, design| {
            self.faults.record(output.games());
            self.ledger.count(stream, output);
            machine.fold(plan, design, &mut self.ledger, stream, output)
        });
        derived.ok_or(FoldError::OtherPlan)
    }

    /// Why a person should look before more is played.
    pub fn alarm(&self, plan: &Plan) -> Option<String> {
        with_machine!(&self.machine, &plan.design, |machine, _design| {
            machine.alarm(plan, &self.ledger, &self.faults)
        })?
    }

    pub fn progress(&self, plan: &Plan) -> Progress {
        let progress = with_machine!(&self.machine, &plan.design, |machine, design| {
            machine.progress(plan, design, &self.ledger)
        });
        let mut progress = progress.unwrap_or_default();
        if self.is_finished() {
            (progress.phase, progress.max_games) = ("finished".to_owned(), self.games());
        }
        progress
    }

    /// What can be said of it without making its report.
    pub fn brief(&self, plan: &Plan) -> Brief {
        let standing = with_machine!(&self.machine, &plan.design, |machine, design| machine.standing(design));
        Brief::unfinished(plan, standing.flatten().as_ref())
    }

    /// Its `state` is running or finished, and its `run` is left for the coordinator to fill.
    pub fn report(&self, plan: &Plan) -> Report {
        let found = with_machine!(&self.machine, &plan.design, |machine, design| {
            let added = machine.additions().clone();
            let streams = number_games(plan.roster_with(&added), &self.ledger, |role| design.nodes(role));
            let findings = machine.findings(plan, design, &streams);
            (
                design.warnings(plan.roster_with(&added), &findings, self.is_finished()),
                findings.into(),
                added,
                streams,
            )
        });
        let Some((mut warnings, findings, added, streams)) = found else {
            return State::new(plan).report(plan);
        };
        warnings.extend(plan.warnings());
        let played = streams.iter().filter_map(|stream| self.ledger.range(stream.stream));
        Report {
            format: REPORT_FORMAT,
            name: plan.name.clone(),
            state: if self.is_finished() { Status::Finished } else { Status::Running },
            engines: vec![plan.signature.clone()],
            games: self.games(),
            digest: played.fold(Hash::default(), |digest, range| digest.chain(&range.digest.0)),
            warnings,
            findings,
            added,
            streams,
            run: Run::default(),
            plan: plan.clone(),
        }
    }
}
