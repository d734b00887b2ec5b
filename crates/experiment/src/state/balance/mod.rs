//! `kind = "balance"`: screening, tuning, a race and verdicts, each where the plan asks for it.

mod progress;
mod report;
mod rounds;
mod rung;

use bismar_game::BySide;
use bismar_stats::balance::Verdict;
use bismar_ticket::{Hash, Job, Limit, Output, PlayJob, Player, Proof, Searcher, StreamId};
use serde::{Deserialize, Serialize};

use self::rung::{Results, Rung};
use super::ledger::Ledger;
use super::tally::Distinct;
use super::tune::{Tune, Tuning};
use crate::plan::Role;
use crate::{BalancePlan, Openings, Plan, Stopped};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Balance {
    stage: Stage,
    /// One for each proposal.
    entries: Vec<Entry>,
    /// The winner of a race that has concluded.
    leader: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    /// So many rounds have been dealt.
    Screening(usize),
    Tuning,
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
    rungs: Vec<Rung>,
}

impl Entry {
    fn top(&self) -> &Rung {
        self.rungs.last().expect("a ladder has a rung")
    }

    fn is_eliminated(&self) -> bool {
        self.top().stopped == Some(Stopped::Eliminated)
    }

    fn eliminate(&mut self) {
        self.rungs.iter_mut().for_each(|rung| rung.stop(Stopped::Eliminated));
    }
}

impl Balance {
    pub fn new(plan: &Plan, design: &BalancePlan, ledger: &mut Ledger) -> Self {
        let entry = Entry { rungs: vec![Rung::default(); design.rungs.len()], ..Entry::default() };
        let entries = vec![entry; plan.proposals.len()];
        let mut balance = Balance { stage: Stage::Screening(0), entries, leader: None };
        balance.advance(plan, design, ledger);
        if design.proofs.is_some() {
            (0..plan.proposals.len()).for_each(|proposal| ledger.open(Role::Proofs.stream(proposal), 1));
        }
        balance
    }

    pub fn job(
        &self,
        plan: &Plan,
        design: &BalancePlan,
        ledger: &Ledger,
        stream: StreamId,
        number: u64,
    ) -> Option<Job> {
        let (proposal, role) = (Role::proposal(stream), Role::of(stream));
        let (setting, tune) = (plan.setting(proposal), self.entries[proposal].tune.as_deref());
        let (mut players, line) = match role {
            Role::Proofs => return design.proofs.clone().map(Job::Prove),
            Role::Screening => (setting.players.last()?.clone(), plan.openings.supply() - 1 - number),
            Role::Rung(rung) => (setting.players[rung].clone(), number),
            _ => return tune?.job(Tuning::new(plan, design.tune.as_ref()?, proposal), ledger, role, number),
        };
        if let (Role::Rung(_), Some(tuned)) = (role, tune.and_then(Tune::result)) {
            replace_weights(&mut players, setting.weights, tuned);
        }
        let guides = BySide::from_fn(|side| guide(&players[side], setting.weights));
        Some(Job::Play(Box::new(PlayJob {
            seed: role.seed(plan.seed, number),
            opening: plan.openings.opening(line, guides),
            games: vec![players],
            max_plies: plan.max_plies,
        })))
    }

    pub fn fold(
        &mut self,
        plan: &Plan,
        design: &BalancePlan,
        ledger: &mut Ledger,
        stream: StreamId,
        output: &Output,
    ) {
        let (proposal, role) = (Role::proposal(stream), Role::of(stream));
        let entry = &mut self.entries[proposal];
        match (role, output) {
            (_, Output::Proofs(proofs)) => entry.proofs.clone_from(proofs),
            (Role::Screening, Output::Games(games)) => entry.screening.record(&games[0]),
            (Role::Rung(rung), Output::Games(games)) => {
                let rung = &mut entry.rungs[rung];
                rung.record(&games[0], Distinct::room(design.contenders(plan) * design.rungs.len()));
                if let Some(reason) =
                    reason_to_stop(plan, design, rung).filter(|_| self.stage == Stage::Verdicts)
                {
                    rung.stop(reason);
                    ledger.close(stream);
                }
            }
            _ => {
                if let Some((tune, design)) = entry.tune.as_mut().zip(design.tune.as_ref()) {
                    tune.fold(Tuning::new(plan, design, proposal), ledger, role, output);
                }
            }
        }
        self.advance(plan, design, ledger);
    }

    pub fn alarm(&self, plan: &Plan) -> Option<String> {
        let mut failing = self.entries.iter().zip(&plan.proposals).flat_map(|(entry, proposal)| {
            let all = entry.rungs.iter().map(|rung| rung.results).chain([entry.screening]);
            all.filter(|results| results.unresolved * 100 > results.games().max(100))
                .map(move |r| (proposal, r))
        });
        let (proposal, results) = failing.next()?;
        Some(format!(
            "an engine failed in {} of {} games of {}, which is over 1%: mend the engine, or resume to go on \
             with a wider interval",
            results.unresolved,
            results.games(),
            proposal.name
        ))
    }
}

fn reason_to_stop(plan: &Plan, design: &BalancePlan, rung: &Rung) -> Option<Stopped> {
    let verdict = || rung.results.evidence().verdict(design.level(plan), design.margin);
    if design.stop_early && verdict() != Verdict::Undecided {
        return Some(Stopped::Verdict);
    }
    (rung.games() >= design.games_per_rung(plan)).then_some(Stopped::Budget)
}

fn replace_weights(players: &mut BySide<Player>, old: Hash, new: Hash) {
    for player in [&mut players.a, &mut players.b] {
        if let Player::Searcher(searcher) = player
            && searcher.weights == old
        {
            searcher.weights = new;
        }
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
