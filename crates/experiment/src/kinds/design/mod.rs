//! `kind = "design"`: which game in a space of them is fair, and what each knob does.

mod advice;
mod candidates;
mod check;
mod forecast;
mod keys;
mod knobs;
mod machine;
mod plan;
mod read;
mod report;
mod search;
mod space;
mod survey;
mod trial;

use bismar_variants::Variant;

use self::keys::DesignKeys;
use self::machine::Designer;
use crate::base::{BasePlan, Cost, Pace, PanelPlan, Roster, Rows};
use crate::check::{Checked, Fault};
use crate::file::Loader;
use crate::kind::{Kind, KindInfo};
use crate::kinds::balance;
use crate::machine::{Role, Warning};

pub use self::plan::{DesignPlan, SearchBudget};
pub use self::report::{DesignReport, Effect, RoundReport, SearchReport};

impl Kind for DesignPlan {
    const INFO: KindInfo = KindInfo {
        name: "design",
        title: "Design experiment",
        keys: DesignKeys::NAMES,
        template: include_str!("template.toml"),
        judges_proposals: true,
    };
    type Keys = DesignKeys;
    type Machine = Designer;

    fn read(loader: &mut Loader, keys: &DesignKeys) -> Result<Self, Fault> {
        read::read(loader, keys)
    }

    fn complete(&mut self, plan: &BasePlan) {
        read::afford_training(plan, self);
    }

    fn check(&self, plan: &BasePlan) -> Checked {
        check::check(plan, self)
    }

    fn max_games(&self, plan: &BasePlan) -> u64 {
        self.search.most_games() + self.judging.max_games(&self.stand_ins(plan))
    }

    fn nodes(&self, role: Role) -> Option<u64> {
        self.judging.nodes(role)
    }

    fn outline(&self, plan: &BasePlan, variant: &Variant) -> Rows {
        let named = self.space.knobs.iter().filter(|knob| !knob.is_orbit()).map(|knob| {
            let labels = Vec::from_iter(knob.choices.iter().map(|choice| choice.label.as_str()));
            format!("{}: {}", knob.name, labels.join(", "))
        });
        let men = self
            .space
            .bounds
            .iter()
            .map(|it| format!("from {} to {} {}", it.least, it.most, variant.side_name(it.side)));
        let mut rows = Rows::from_iter(named.chain(men).map(|text| ("Varies", text)));
        rows.push((
            "Search",
            format!(
                "up to {} games, by up to {} players that it trains",
                self.search.games, self.search.players
            ),
        ));
        let judging = self.judging.outline(&self.stand_ins(plan), variant).into_iter();
        rows.extend(
            judging.map(|(label, text)| (if label == "Proposals" { "Finalists" } else { label }, text)),
        );
        rows
    }

    fn cost(&self, plan: &BasePlan, pace: Pace) -> Cost {
        let (judging, setting) = (self.judging.cost(&self.stand_ins(plan), pace), plan.setting(0));
        let game = setting.players.last().map_or(0.0, |players| pace.between(&players.a, &players.b));
        let games = (self.search.games as f64 * game).min(self.search.nodes as f64 * pace.seconds_a_node);
        let panel =
            setting.panel.as_ref().map_or(0.0, |panel| panel.training_seconds(self.search.panel_games, pace));
        let training = panel * self.search.players as f64 / PanelPlan::PLAYERS as f64;
        Cost {
            max_games: self.max_games(plan),
            cpu_seconds: judging.cpu_seconds + games + training,
            ..judging
        }
    }

    fn warnings(&self, roster: Roster, findings: &DesignReport, is_finished: bool) -> Vec<Warning> {
        let field = roster.field(findings.first_finalist..roster.count());
        let mut warnings =
            balance::warnings::warnings(&field, &self.judging, &findings.finalists, is_finished);
        if !findings.search.rounds.is_empty() && findings.search.players == 0 && roster.plan.has_panel() {
            let text = "The budget could not train a player for the search. Its choice of designs, and the knobs' effects, come from one who does not know the game.";
            warnings.push(Warning::new("search-untrained", text));
        }
        warnings
    }
}
