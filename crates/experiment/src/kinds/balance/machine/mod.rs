//! Proofs, screening, tuning, training, a race, verdicts and games that explain them, each where the plan asks for it.

mod explaining;
mod preparation;
mod progress;
mod report;
mod results;
mod rounds;
mod rung;

use std::collections::BTreeMap;

use bismar_game::MoveCode;
use bismar_stats::panel::seats;
use bismar_ticket::{Hash, Job, Output, Proof, StreamId};
use serde::{Deserialize, Serialize};

use self::results::Results;
use self::rung::Rung;
use super::plan::BalancePlan;
use super::report::{BalanceReport, Stopped};
use crate::base::{BasePlan, Field};
use crate::kind::Machine;
use crate::kinds::tune::machine::Tune;
use crate::kinds::tune::tuning::Tuning;
use crate::machine::{
    Faults, Ledger, Progress, Role, SCREENER, School, Seating, StreamReport, Training, Work, are_too_many,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Balance {
    stage: BalanceStage,
    /// One for each proposal.
    entries: Vec<Entry>,
    /// By setting, the player who screens all its proposals.
    screeners: BTreeMap<usize, Training>,
    /// The winner of a race that has concluded.
    leader: Option<usize>,
}

/// What has been dealt, and must be counted before the next stage can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum BalanceStage {
    Proofs,
    ScreenersPilots,
    /// So many rounds have been dealt. Before the first, the screeners are trained.
    Screening(usize),
    /// With the pilot games of the panels.
    Tuning,
    Training,
    Race,
    Verdicts,
    Explaining,
    Over,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Entry {
    proofs: Vec<Proof>,
    screening: Results,
    dropped_in_round: Option<u32>,
    tune: Option<Box<Tune>>,
    pilot: Work,
    training: Option<Box<Training>>,
    /// The weights of the panel, once it is ready.
    players: Vec<Hash>,
    rungs: Vec<Rung>,
    /// Those that the explaining games begin with, in turn.
    first_moves: Vec<MoveCode>,
}

impl Entry {
    fn top(&self) -> &Rung {
        self.rungs.last().expect("a ladder has a rung")
    }

    /// Whether it can no longer be the fairest.
    fn is_out(&self) -> bool {
        matches!(self.top().stopped, Some(Stopped::Eliminated | Stopped::Proved | Stopped::Untrained))
    }

    fn stop(&mut self, reason: Stopped) {
        self.rungs.iter_mut().for_each(|rung| rung.stop(reason));
    }

    /// The trained weights of each side in the game of this number.
    fn weights(&self, number: u64) -> Option<[Hash; 2]> {
        match self.players.len() {
            0 => self.tuned().map(|tuned| [tuned; 2]),
            size => Some(seats(number, size).map(|seat| self.players[seat])),
        }
    }

    fn tuned(&self) -> Option<Hash> {
        self.tune.as_ref()?.result()
    }
}

impl Machine for Balance {
    type Design = BalancePlan;
    type Findings = BalanceReport;

    fn new(plan: &BasePlan, design: &BalancePlan, ledger: &mut Ledger) -> Self {
        Balance::start(&plan.field(), design, ledger)
    }

    fn job(
        &self,
        plan: &BasePlan,
        design: &BalancePlan,
        ledger: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        self.job_in(&plan.field(), design, ledger, stream, number)
    }

    fn fold(
        &mut self,
        plan: &BasePlan,
        design: &BalancePlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>> {
        self.count(&plan.field(), design, ledger, stream, output);
        None
    }

    fn progress(&self, plan: &BasePlan, design: &BalancePlan, ledger: &Ledger) -> Progress {
        self.progress_in(&plan.field(), design, ledger)
    }

    fn findings(&self, plan: &BasePlan, design: &BalancePlan, streams: &[StreamReport]) -> BalanceReport {
        self.report(&plan.field(), design, streams)
    }

    fn alarm(&self, plan: &BasePlan, ledger: &Ledger, _: &Faults) -> Option<String> {
        self.failures(&plan.field(), ledger)
    }
}

impl Balance {
    pub fn start(field: &Field, design: &BalancePlan, ledger: &mut Ledger) -> Self {
        let entry = Entry { rungs: vec![Rung::default(); design.rungs.len()], ..Entry::default() };
        let entries = vec![entry; field.proposals.len()];
        let mut balance =
            Balance { stage: BalanceStage::Proofs, entries, screeners: BTreeMap::new(), leader: None };
        if field.has_format_one() {
            balance.advance(field, design, ledger);
        }
        if design.proofs.is_some() {
            (0..field.proposals.len())
                .for_each(|proposal| ledger.open(Role::Proofs.stream_in(field, proposal), 1));
        }
        balance.advance(field, design, ledger);
        balance
    }

    pub fn job_in(
        &self,
        field: &Field,
        design: &BalancePlan,
        ledger: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        let (proposal, role) = (Role::proposal(stream) - field.first, Role::of(stream));
        let (setting, entry) = (field.setting(proposal), &self.entries[proposal]);
        let screener = self.screeners.get(&field.proposals[proposal].setting);
        let (players, weights, line, variation) = match role {
            Role::Proofs => return design.proofs.clone().map(Job::Prove),
            Role::Pilot => return Some(School::of(field, proposal)?.pilot_job(number)),
            Role::PanelTraining(player, _) | Role::PanelFit(player, _) => {
                let training = if player == SCREENER { screener } else { entry.training.as_deref() };
                return training?.job(School::of(field, proposal)?, ledger, role, number);
            }
            Role::Screening => {
                let weights = screener.and_then(Training::results).map(|trained| [trained[0]; 2]);
                let line = field.openings.supply() - 1 - number;
                (setting.players.last()?.clone(), weights, line, field.openings.variation)
            }
            Role::Skill | Role::FirstMoves => return entry.explaining_job(field, proposal, role, number),
            Role::Rung(rung) => {
                let weights = entry.weights(number);
                let variation =
                    field.openings.variation.map(|usual| entry.rungs[rung].variation(usual, number));
                (setting.players[rung].clone(), weights, number / design.games_a_line(field), variation)
            }
            _ => {
                let tuning = Tuning::of(field.roster, design.tune.as_ref()?, field.number(proposal));
                return entry.tune.as_ref()?.job(tuning, ledger, role, number);
            }
        };
        Some(Seating { players, weights, line, first_move: None, variation }.job(
            field,
            setting,
            role.seed(field.seed, number),
        ))
    }

    pub fn count(
        &mut self,
        field: &Field,
        design: &BalancePlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) {
        let (proposal, role) = (Role::proposal(stream) - field.first, Role::of(stream));
        let (entry, school) = (&mut self.entries[proposal], School::of(field, proposal));
        match (role, output) {
            (_, Output::Proofs(proofs)) => entry.proofs.clone_from(proofs),
            (Role::Screening, Output::Games(games)) => entry.screening += Results::of(field, &games[0]),
            (Role::Pilot, Output::Games(games)) => {
                school.iter().for_each(|school| school.count_pilot(&mut entry.pilot, &games[0], ledger));
            }
            // A report reads these from the stored games.
            (Role::Skill | Role::FirstMoves, _) => {}
            (Role::PanelTraining(player, _) | Role::PanelFit(player, _), _) => {
                let screener = self.screeners.get_mut(&field.proposals[proposal].setting);
                let training = if player == SCREENER { screener } else { entry.training.as_deref_mut() };
                if let Some((training, school)) = training.zip(school) {
                    training.fold(school, ledger, role, output);
                }
            }
            (Role::Rung(rung), Output::Games(games)) => {
                let rung = &mut entry.rungs[rung];
                rung.record(field, design, field.setting(proposal).first_chooser, &games[0]);
                if self.stage == BalanceStage::Verdicts
                    && let Some(reason) = reason_to_stop(field, design, proposal, rung)
                {
                    rung.stop(reason);
                    ledger.close(stream);
                }
            }
            _ => {
                if let Some((tune, design)) = entry.tune.as_mut().zip(design.tune.as_ref()) {
                    tune.fold(Tuning::of(field.roster, design, field.number(proposal)), ledger, role, output);
                }
            }
        }
        self.advance(field, design, ledger);
    }

    fn failures(&self, field: &Field, ledger: &Ledger) -> Option<String> {
        let mut failing = self.entries.iter().zip(field.proposals).flat_map(|(entry, proposal)| {
            let all = entry.rungs.iter().map(|rung| rung.results).chain([entry.screening]);
            all.filter(|results| are_too_many(results.faults, results.games())).map(move |r| (proposal, r))
        });
        let (proposal, results) = failing.next().filter(|_| !ledger.is_idle())?;
        Some(format!(
            "an engine failed in {} of {} games of {}, which is over 1%: mend the engine, or resume to go on \
             with a wider interval",
            results.faults,
            results.games(),
            proposal.name
        ))
    }
}

fn reason_to_stop(field: &Field, design: &BalancePlan, proposal: usize, rung: &Rung) -> Option<Stopped> {
    let conclusion = design.stop_early.then(|| rung.conclusion(field, design)).flatten();
    conclusion.or_else(|| is_spent(field, design, proposal, rung).then_some(Stopped::Budget))
}

fn is_spent(field: &Field, design: &BalancePlan, proposal: usize, rung: &Rung) -> bool {
    let panel = field.setting(proposal).panel.as_ref().filter(|_| design.effort.ends_rungs);
    rung.games() >= design.games_per_rung(field)
        || panel.is_some_and(|panel| rung.stats.plies > panel.judging_plies())
}
