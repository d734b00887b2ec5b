use bismar_game::BySide;
use bismar_stats::sprt::Decision;
use bismar_ticket::{Job, Output, PlayJob, StreamId};
use serde::{Deserialize, Serialize};

use super::plan::MatchPlan;
use crate::base::{BasePlan, Openings};
use crate::duel::{Duel, MatchReport, Pairing};
use crate::kind::{Conclusions, Machine};
use crate::machine::{Ledger, Progress, Role, StreamReport};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Contest(Duel);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchFindings {
    pub r#match: Box<MatchReport>,
}

impl Machine for Contest {
    type Design = MatchPlan;
    type Findings = MatchFindings;

    fn new(plan: &BasePlan, design: &MatchPlan, ledger: &mut Ledger) -> Self {
        ledger.open(Role::Match.stream(0), design.pairs(plan));
        Contest::default()
    }

    fn job(&self, plan: &BasePlan, design: &MatchPlan, _: &Ledger, _: StreamId, number: u64) -> Option<Job> {
        let guides = BySide::both(Openings::guide(plan.setting(0).weights));
        Some(Job::Play(Box::new(PlayJob {
            seed: Role::Match.seed(plan.seed, number),
            opening: plan.openings.opening(number, guides),
            games: Pairing::Swapped.games(design.candidate.clone(), design.baseline.clone()),
            max_plies: plan.max_plies,
            variation: None,
            adjudication: None,
            equal_cost: false,
        })))
    }

    fn fold(
        &mut self,
        plan: &BasePlan,
        design: &MatchPlan,
        ledger: &mut Ledger,
        _: StreamId,
        output: &Output,
    ) -> Option<Vec<u8>> {
        self.0.record(plan, Pairing::Swapped, output.games());
        if design.sprt.is_some_and(|sprt| self.0.test(&sprt) != Decision::Undecided) {
            ledger.close(Role::Match.stream(0));
        }
        if ledger.is_idle() {
            self.0.finish();
        }
        None
    }

    fn progress(&self, plan: &BasePlan, design: &MatchPlan, _: &Ledger) -> Progress {
        let note = design.sprt.map_or_else(String::new, |sprt| {
            let [fail, pass] = sprt.bounds();
            format!("LLR {:.2} ({fail:.2}, {pass:.2})", sprt.llr(&self.0.pairs))
        });
        Progress {
            games: self.0.games(),
            max_games: 2 * design.pairs(plan),
            phase: "match".to_owned(),
            lines: vec![self.0.progress("candidate", note)],
        }
    }

    fn findings(&self, _: &BasePlan, design: &MatchPlan, _: &[StreamReport]) -> MatchFindings {
        MatchFindings { r#match: Box::new(self.0.report(design.sprt.as_ref(), Role::Match.stream(0), 0)) }
    }
}

impl Conclusions for MatchFindings {
    fn endings(&self) -> Vec<&String> {
        self.r#match.endings.keys().collect()
    }
}
