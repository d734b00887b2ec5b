//! `kind = "match"`: one stream of swapped pairs, which an SPRT may stop.

use bismar_game::BySide;
use bismar_stats::sprt::Decision;
use bismar_ticket::{GameRecord, Job, PlayJob};
use serde::{Deserialize, Serialize};

use super::duel::{Duel, Pairing};
use super::ledger::Ledger;
use super::{Progress, ProgressLine};
use crate::plan::Role;
use crate::{MatchPlan, MatchReport, Openings, Plan};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Contest(Duel);

impl Contest {
    pub fn new(plan: &Plan, design: &MatchPlan, ledger: &mut Ledger) -> Self {
        ledger.open(Role::Match.stream(0), design.pairs(plan));
        Contest::default()
    }

    pub fn job(plan: &Plan, design: &MatchPlan, number: u64) -> Job {
        let guides = BySide::both(Openings::guide(plan.setting(0).weights));
        Job::Play(Box::new(PlayJob {
            seed: Role::Match.seed(plan.seed, number),
            opening: plan.openings.opening(number, guides),
            games: Pairing::Swapped.games(design.candidate.clone(), design.baseline.clone()),
            max_plies: plan.max_plies,
            variation: None,
        }))
    }

    pub fn fold(&mut self, plan: &Plan, design: &MatchPlan, ledger: &mut Ledger, pair: &[GameRecord]) {
        self.0.record(plan, Pairing::Swapped, pair);
        if self.0.decision(design.sprt.as_ref()) != Decision::Undecided {
            ledger.close(Role::Match.stream(0));
        }
        if ledger.is_idle() {
            self.0.finish();
        }
    }

    pub fn progress(&self, plan: &Plan, design: &MatchPlan) -> Progress {
        let note = design.sprt.map_or_else(String::new, |sprt| {
            let [fail, pass] = sprt.bounds();
            format!("LLR {:.2} ({fail:.2}, {pass:.2})", sprt.llr(&self.0.pairs))
        });
        Progress {
            games: self.0.games(),
            max_games: plan.max_games(),
            phase: "match".to_owned(),
            lines: vec![ProgressLine::of_pairs("candidate", &self.0.pairs, note)],
        }
    }

    pub fn report(&self, design: &MatchPlan) -> MatchReport {
        self.0.report(design.sprt.as_ref(), Role::Match.stream(0), 0)
    }
}
