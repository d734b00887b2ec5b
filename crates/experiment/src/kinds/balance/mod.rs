//! `kind = "balance"`: whether each proposal is fair, and which is the fairest.

mod advice;
mod check;
mod cost;
mod further;
pub(super) mod keys;
pub(super) mod machine;
mod outline;
mod plan;
mod read;
mod report;
pub(super) mod warnings;

use bismar_engine::Weights;
use bismar_input::InputError;
use bismar_variants::Variant;

use self::keys::BalanceKeys;
use self::machine::Balance;
use crate::base::{BasePlan, Cost, Pace, Roster, Rows};
use crate::check::{Checked, Fault};
use crate::file::Loader;
use crate::kind::{Kind, KindInfo};
use crate::machine::{Role, Warning};

pub use self::plan::{BalanceGoal, BalancePlan, Effort, Round, Screening};
pub(super) use self::read::propose_plainly;
pub use self::report::{
    BalanceReport, Firmer, NextStep, PanelReport, PlayerReport, ProofReport, ProposalReport, Rate,
    RungDetail, RungReport, ScreeningReport, Sensitivity, Step, Stopped,
};

impl Kind for BalancePlan {
    const INFO: KindInfo = KindInfo {
        name: "balance",
        title: "Balance experiment",
        keys: BalanceKeys::NAMES,
        template: include_str!("template.toml"),
        judges_proposals: true,
    };
    type Keys = BalanceKeys;
    type Machine = Balance;

    fn read(loader: &mut Loader, keys: &BalanceKeys) -> Result<Self, Fault> {
        read::read(loader, keys)
    }

    fn complete(&mut self, plan: &BasePlan) {
        read::cover_book(&plan.field(), self);
        read::afford_training(&plan.field(), self);
    }

    fn check(&self, plan: &BasePlan) -> Checked {
        check::check(&plan.field(), self)
    }

    fn check_proposal(&self, variant: &Variant, start: &Weights) -> Result<(), InputError> {
        self.tune.iter().try_for_each(|tune| tune.check_proposal(variant, start))
    }

    fn max_games(&self, plan: &BasePlan) -> u64 {
        self.most_games(&plan.field())
    }

    fn tuning_nodes(&self) -> Option<u64> {
        self.tune.as_ref().map(|tune| tune.nodes)
    }

    fn nodes(&self, role: Role) -> Option<u64> {
        match role {
            Role::Rung(rung) => self.rungs[rung],
            Role::Screening | Role::Skill | Role::FirstMoves => *self.rungs.last()?,
            _ => self.tuning_nodes(),
        }
    }

    fn outline(&self, plan: &BasePlan, variant: &Variant) -> Rows {
        outline::outline(&plan.field(), self, variant)
    }

    fn cost(&self, plan: &BasePlan, pace: Pace) -> Cost {
        cost::cost(&plan.field(), self, pace)
    }

    fn warnings(
        &self,
        Roster { plan, .. }: Roster,
        findings: &BalanceReport,
        is_finished: bool,
    ) -> Vec<Warning> {
        warnings::warnings(&plan.field(), self, findings, is_finished)
    }
}
