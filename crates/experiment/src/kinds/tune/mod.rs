//! `kind = "tune"`: trains weights or options, and confirms the gain. Other kinds use its machine too.

mod amount;
pub(super) mod check;
mod fit;
pub(super) mod keys;
pub(super) mod machine;
mod params;
pub(super) mod plan;
pub(super) mod read;
pub(super) mod report;
mod self_play;
mod spsa;
pub(super) mod tuning;
pub(super) mod warnings;

use bismar_engine::Weights;
use bismar_game::Side;
use bismar_input::InputError;
use bismar_ticket::{Limit, Player};
use bismar_variants::Variant;

use self::check::{check_spsa_start, check_tune};
use self::keys::TuneKeys;
use self::machine::LoneTune;
use self::warnings::about_tune;
use crate::base::{BasePlan, Cost, Pace, Roster, Rows, Setting, describe_player, describe_weights};
use crate::check::{Checked, Fault, require};
use crate::file::Loader;
use crate::kind::{Kind, KindInfo, Machine};
use crate::machine::{Ledger, Role, Warning};

pub use self::amount::Amount;
pub use self::plan::{FitPlan, Method, SpsaParam, SpsaPlan, TunePlan};
pub use self::report::{Generation, SpsaFlag, SpsaPath, TuneFindings, TuneReport};

impl Kind for TunePlan {
    const INFO: KindInfo = KindInfo {
        name: "tune",
        title: "Tune",
        keys: TuneKeys::NAMES,
        template: include_str!("template.toml"),
        judges_proposals: false,
    };
    type Keys = TuneKeys;
    type Machine = LoneTune;

    fn read(loader: &mut Loader, keys: &TuneKeys) -> Result<Self, Fault> {
        read::read(loader, keys)
    }

    fn check(&self, plan: &BasePlan) -> Checked {
        check_tune(self)?;
        let remedy = "a tune needs two or more, since its confirmation keeps some to itself";
        require(plan.openings.supply() > 1, "openings.book", "the book has one opening", remedy)
    }

    fn check_proposal(&self, _: &Variant, start: &Weights) -> Result<(), InputError> {
        match (&self.method, &self.outside) {
            (Method::Spsa(spsa), None) => check_spsa_start(spsa, start),
            _ => Ok(()),
        }
    }

    fn max_games(&self, _: &BasePlan) -> u64 {
        self.max_games
    }

    /// The tuned player is left out, unless it is an outside engine.
    fn players<'a>(&'a self, _: &'a Setting) -> Vec<&'a Player> {
        self.outside.iter().chain(self.exploiter.iter().map(|exploiter| &exploiter.opponent)).collect()
    }

    fn candidate_side(&self) -> Option<Side> {
        self.exploiter.as_ref().map(|exploiter| exploiter.side)
    }

    fn tuning_nodes(&self) -> Option<u64> {
        Some(self.nodes)
    }

    fn nodes(&self, _: Role) -> Option<u64> {
        if let Limit::Nodes(nodes) = self.limit() { Some(nodes) } else { None }
    }

    fn outline(&self, plan: &BasePlan, variant: &Variant) -> Rows {
        let method = match &self.method {
            Method::Fit(fit) => {
                format!(
                    "fit of the {}, in generations of {} games with gates of up to {}",
                    fit.subject(),
                    fit.generation_games,
                    fit.gate_games
                )
            }
            Method::Spsa(spsa) => {
                format!("SPSA on {} values, with a lag of {} pairs", spsa.params.len(), spsa.lag)
            }
        };
        let ours = || format!("{} nodes, {}", self.nodes, describe_weights(plan, plan.setting(0).weights));
        let training = self.training_games();
        let mut rows = vec![
            ("Start", self.outside.as_ref().map_or_else(ours, |outside| describe_player(plan, outside))),
            ("Method", method),
            (
                "Budget",
                format!("{training} games to train and {} to test the result", self.max_games - training),
            ),
        ];
        if let Some(exploiter) = &self.exploiter {
            let side = variant.side_name(exploiter.side);
            rows.push(("Trains", format!("the {side}, with a draw worth {}", exploiter.draw_value)));
            rows.push(("Opponent", describe_player(plan, &exploiter.opponent)));
        }
        rows
    }

    fn cost(&self, plan: &BasePlan, pace: Pace) -> Cost {
        let mut ledger = Ledger::default();
        LoneTune::new(plan, self, &mut ledger);
        let seconds = self.max_games as f64 * pace.game_seconds(self.limit());
        pace.cost(self.max_games, seconds, ledger.open_streams().map(|open| open.limit))
    }

    fn warnings(
        &self,
        Roster { plan, .. }: Roster,
        findings: &TuneFindings,
        is_finished: bool,
    ) -> Vec<Warning> {
        about_tune(plan, &findings.tune, is_finished)
    }
}
