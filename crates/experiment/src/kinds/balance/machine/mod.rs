//! Proofs, screening, tuning, training, a race and verdicts, each where the plan asks for it.

mod panel;
mod preparation;
mod progress;
mod report;
mod results;
mod rounds;
mod rung;

use std::collections::BTreeMap;

use bismar_game::{BySide, Side};
use bismar_stats::panel::seats;
use bismar_ticket::{Hash, Job, Limit, Output, PlayJob, Player, Proof, Searcher, StreamId};
use serde::{Deserialize, Serialize};

use self::panel::{School, Training, Work};
use self::results::Results;
use self::rung::Rung;
use super::plan::BalancePlan;
use super::report::{BalanceReport, Stopped};
use crate::base::{BasePlan, Openings};
use crate::kind::Machine;
use crate::kinds::tune::machine::Tune;
use crate::kinds::tune::tuning::Tuning;
use crate::machine::{Faults, Ledger, Progress, Role, SCREENER, StreamReport, are_too_many};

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

    fn tuned(&self) -> Option<Hash> {
        self.tune.as_ref()?.result()
    }
}

impl Machine for Balance {
    type Design = BalancePlan;
    type Findings = BalanceReport;

    fn new(plan: &BasePlan, design: &BalancePlan, ledger: &mut Ledger) -> Self {
        let entry = Entry { rungs: vec![Rung::default(); design.rungs.len()], ..Entry::default() };
        let entries = vec![entry; plan.proposals.len()];
        let mut balance =
            Balance { stage: BalanceStage::Proofs, entries, screeners: BTreeMap::new(), leader: None };
        if plan.has_format_one() {
            balance.advance(plan, design, ledger);
        }
        if design.proofs.is_some() {
            (0..plan.proposals.len()).for_each(|proposal| ledger.open(Role::Proofs.stream(proposal), 1));
        }
        balance.advance(plan, design, ledger);
        balance
    }

    fn job(
        &self,
        plan: &BasePlan,
        design: &BalancePlan,
        ledger: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        let (proposal, role) = (Role::proposal(stream), Role::of(stream));
        let (setting, entry) = (plan.setting(proposal), &self.entries[proposal]);
        let screener = self.screeners.get(&plan.proposals[proposal].setting);
        let (mut players, weights, line, variation) = match role {
            Role::Proofs => return design.proofs.clone().map(Job::Prove),
            Role::Pilot => return Some(School::of(plan.roster(), proposal)?.pilot_job(number)),
            Role::PanelTraining(player, _) | Role::PanelFit(player, _) => {
                let training = if player == SCREENER { screener } else { entry.training.as_deref() };
                return training?.job(School::of(plan.roster(), proposal)?, ledger, role, number);
            }
            Role::Screening => {
                let weights = screener.and_then(Training::results).map(|trained| [trained[0]; 2]);
                let line = plan.openings.supply() - 1 - number;
                (setting.players.last()?.clone(), weights, line, plan.openings.variation)
            }
            Role::Rung(rung) => {
                let weights = match entry.players.len() {
                    0 => entry.tuned().map(|tuned| [tuned; 2]),
                    size => Some(seats(number, size).map(|seat| entry.players[seat])),
                };
                let variation =
                    plan.openings.variation.map(|usual| entry.rungs[rung].variation(usual, number));
                (setting.players[rung].clone(), weights, number / design.games_a_line(plan), variation)
            }
            _ => {
                let tuning = Tuning::of(plan.roster(), design.tune.as_ref()?, proposal);
                return entry.tune.as_ref()?.job(tuning, ledger, role, number);
            }
        };
        for (side, new) in Side::BOTH.into_iter().zip(weights.into_iter().flatten()) {
            replace_weights(&mut players[side], setting.weights, new);
        }
        let guides = BySide::from_fn(|side| guide(&players[side], setting.weights));
        Some(Job::Play(Box::new(PlayJob {
            seed: role.seed(plan.seed, number),
            opening: plan.openings.opening(line, guides),
            games: vec![players],
            max_plies: plan.max_plies,
            variation,
            adjudication: None,
            equal_cost: false,
        })))
    }

    fn fold(
        &mut self,
        plan: &BasePlan,
        design: &BalancePlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>> {
        let (proposal, role) = (Role::proposal(stream), Role::of(stream));
        let (entry, school) = (&mut self.entries[proposal], School::of(plan.roster(), proposal));
        match (role, output) {
            (_, Output::Proofs(proofs)) => entry.proofs.clone_from(proofs),
            (Role::Screening, Output::Games(games)) => entry.screening += Results::of(plan, &games[0]),
            (Role::Pilot, Output::Games(games)) => {
                entry.pilot.record(&games[0]);
                if school.is_some_and(|school| school.is_hopeless(entry.pilot)) {
                    ledger.close(stream);
                }
            }
            (Role::PanelTraining(player, _) | Role::PanelFit(player, _), _) => {
                let screener = self.screeners.get_mut(&plan.proposals[proposal].setting);
                let training = if player == SCREENER { screener } else { entry.training.as_deref_mut() };
                if let Some((training, school)) = training.zip(school) {
                    training.fold(school, ledger, role, output);
                }
            }
            (Role::Rung(rung), Output::Games(games)) => {
                let rung = &mut entry.rungs[rung];
                rung.record(plan, design, plan.setting(proposal).first_chooser, &games[0]);
                if self.stage == BalanceStage::Verdicts
                    && let Some(reason) = reason_to_stop(plan, design, proposal, rung)
                {
                    rung.stop(reason);
                    ledger.close(stream);
                }
            }
            _ => {
                if let Some((tune, design)) = entry.tune.as_mut().zip(design.tune.as_ref()) {
                    tune.fold(Tuning::of(plan.roster(), design, proposal), ledger, role, output);
                }
            }
        }
        self.advance(plan, design, ledger);
        None
    }

    fn progress(&self, plan: &BasePlan, design: &BalancePlan, ledger: &Ledger) -> Progress {
        let (phase, lines) = self.phase_and_lines(plan, design);
        Progress { games: ledger.games, max_games: self.most_games(plan, design, ledger), phase, lines }
    }

    fn findings(&self, plan: &BasePlan, design: &BalancePlan, streams: &[StreamReport]) -> BalanceReport {
        self.report(plan, design, streams)
    }

    fn alarm(&self, plan: &BasePlan, ledger: &Ledger, _: &Faults) -> Option<String> {
        let mut failing = self.entries.iter().zip(&plan.proposals).flat_map(|(entry, proposal)| {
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

fn reason_to_stop(plan: &BasePlan, design: &BalancePlan, proposal: usize, rung: &Rung) -> Option<Stopped> {
    let conclusion = design.stop_early.then(|| rung.conclusion(plan, design)).flatten();
    conclusion.or_else(|| is_spent(plan, design, proposal, rung).then_some(Stopped::Budget))
}

fn is_spent(plan: &BasePlan, design: &BalancePlan, proposal: usize, rung: &Rung) -> bool {
    let panel = plan.setting(proposal).panel.as_ref().filter(|_| design.effort.ends_rungs);
    rung.games() >= design.games_per_rung(plan)
        || panel.is_some_and(|panel| rung.stats.plies > panel.judging_plies())
}

fn replace_weights(player: &mut Player, old: Hash, new: Hash) {
    if let Player::Searcher(searcher) = player
        && searcher.weights == old
    {
        searcher.weights = new;
    }
}

/// Our engine on a node budget picks its own opening moves.
fn guide(player: &Player, weights: Hash) -> Searcher {
    match player {
        Player::Searcher(searcher @ Searcher { limit: Limit::Nodes(_), .. }) => searcher.clone(),
        Player::Searcher(searcher) => Openings::guide(searcher.weights),
        Player::Random | Player::Outside(_) => Openings::guide(weights),
    }
}
