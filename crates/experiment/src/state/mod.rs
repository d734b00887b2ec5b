//! The pure state machines: results in, tickets and a report out.
//!
//! A decision about one stream depends on that stream alone. A decision about several waits until no
//! stream is open. So the order in which streams are folded changes nothing.

mod balance;
mod contest;
mod duel;
mod faults;
mod ledger;
mod progress;
mod streams;
mod tally;
mod tune;

use std::collections::BTreeMap;

use bismar_ticket::{DecodeError, Hash, Output, StreamId, Ticket};
use serde::{Deserialize, Serialize};

use self::balance::Balance;
use self::contest::Contest;
use self::faults::Faults;
use self::ledger::Ledger;
use self::streams::{first_game, rung_label};
use self::tune::{Tune, Tuning};
use crate::plan::Role;
use crate::{Design, Findings, Plan, REPORT_FORMAT, Report, Run, Status, warnings};

pub use progress::{Progress, ProgressLine};

/// The first byte of a snapshot. The rest is postcard, so any change to the machines' fields is a new
/// format. An old one is rebuilt by folding the stored results that its ledger, which never changes, has counted.
const FORMAT: u8 = 2;

const OTHER_PLAN: &str = "a state is used only with the plan that made it";

/// All that an experiment knows. Every method takes the plan that it was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    ledger: Ledger,
    machine: Machine,
    faults: Faults,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Machine {
    Balance(Balance),
    Match(Box<Contest>),
    Tune(Box<Tune>),
}

/// The tickets `counted..limit` are determined, though the stream may stop before it has used them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenStream {
    pub stream: StreamId,
    pub counted: u64,
    pub limit: u64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FoldError {
    #[error("stream {0} wants no result")]
    NotOpen(StreamId),
    #[error("the result is not of the kind that stream {0} asks for")]
    WrongKind(StreamId),
}

impl State {
    /// The plan must have passed [`Plan::validate`].
    pub fn new(plan: &Plan) -> Self {
        let mut ledger = Ledger::default();
        let machine = match &plan.design {
            Design::Balance(design) => Machine::Balance(Balance::new(plan, design, &mut ledger)),
            Design::Match(design) => Machine::Match(Box::new(Contest::new(plan, design, &mut ledger))),
            Design::Tune(design) => {
                Machine::Tune(Box::new(Tune::new(Tuning::new(plan, design, 0), &mut ledger)))
            }
        };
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
        let job = match (&self.machine, &plan.design) {
            (Machine::Balance(balance), Design::Balance(design)) => {
                balance.job(plan, design, &self.ledger, stream, number)
            }
            (Machine::Match(_), Design::Match(design)) => Some(Contest::job(plan, design, number)),
            (Machine::Tune(tune), Design::Tune(design)) => {
                tune.job(Tuning::new(plan, design, 0), &self.ledger, Role::of(stream), number)
            }
            _ => panic!("{OTHER_PLAN}"),
        };
        plan.ticket(stream, job?)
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
        self.faults.record(output.games());
        let ledger = &mut self.ledger;
        ledger.count(stream, output);
        match (&mut self.machine, &plan.design) {
            (Machine::Balance(balance), Design::Balance(design)) => {
                balance.fold(plan, design, ledger, stream, output);
            }
            (Machine::Match(contest), Design::Match(design)) => {
                contest.fold(plan, design, ledger, output.games())
            }
            (Machine::Tune(tune), Design::Tune(design)) => {
                return Ok(tune.fold(Tuning::new(plan, design, 0), ledger, role, output));
            }
            _ => panic!("{OTHER_PLAN}"),
        }
        Ok(None)
    }

    /// Why a person should look before more is played.
    pub fn alarm(&self, plan: &Plan) -> Option<String> {
        match &self.machine {
            Machine::Balance(balance) => balance.alarm(plan).filter(|_| !self.is_finished()),
            Machine::Match(_) | Machine::Tune(_) => {
                self.faults.alarm(self.games()).filter(|_| !plan.has_format_one())
            }
        }
    }

    pub fn progress(&self, plan: &Plan) -> Progress {
        let mut progress = match (&self.machine, &plan.design) {
            (Machine::Balance(balance), Design::Balance(design)) => {
                balance.progress(plan, design, &self.ledger)
            }
            (Machine::Match(contest), Design::Match(design)) => contest.progress(plan, design),
            (Machine::Tune(tune), Design::Tune(design)) => tune.progress(Tuning::new(plan, design, 0)),
            _ => panic!("{OTHER_PLAN}"),
        };
        if self.is_finished() {
            (progress.phase, progress.max_games) = ("finished".to_owned(), self.games());
        }
        progress
    }

    /// Its `state` is running or finished, and its `run` is left for the coordinator to fill.
    pub fn report(&self, plan: &Plan) -> Report {
        let streams = streams::number_games(plan, &self.ledger);
        let findings = match (&self.machine, &plan.design) {
            (Machine::Balance(balance), Design::Balance(design)) => {
                Findings::Balance(balance.report(plan, design, &streams))
            }
            (Machine::Match(contest), Design::Match(design)) => {
                Findings::Match { r#match: Box::new(contest.report(design)) }
            }
            (Machine::Tune(tune), Design::Tune(design)) => {
                Findings::Tune { tune: Box::new(tune.report(Tuning::new(plan, design, 0), &streams)) }
            }
            _ => panic!("{OTHER_PLAN}"),
        };
        let played = streams.iter().filter_map(|stream| self.ledger.range(stream.stream));
        Report {
            format: REPORT_FORMAT,
            name: plan.name.clone(),
            state: if self.is_finished() { Status::Finished } else { Status::Running },
            engines: vec![plan.signature.clone()],
            games: self.games(),
            digest: played.fold(Hash::default(), |digest, range| digest.chain(&range.digest.0)),
            warnings: warnings::about(plan, &findings, self.is_finished()),
            findings,
            streams,
            run: Run::default(),
            plan: plan.clone(),
        }
    }
}
