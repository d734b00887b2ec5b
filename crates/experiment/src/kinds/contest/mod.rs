//! `kind = "match"`: a stream of swapped pairs for each variant, which an SPRT may stop.

mod machine;
mod plan;

use bismar_game::BySide;
use bismar_input::excerpt;
use bismar_stats::sprt::{Decision, Sprt};
use bismar_ticket::{Limit, Player};
use bismar_variants::Variant;
use schemars::JsonSchema;
use serde::Deserialize;

use self::machine::Contest;
use crate::base::{BasePlan, Cost, Pace, Roster, Rows, Setting, describe_player, limit_of};
use crate::check::{Checked, Fault, check_limit, check_name, require, within};
use crate::duel::{AdjudicationKeys, SprtKeys, check_sprt};
use crate::file::{Loader, PlayerKeys};
use crate::kind::{Kind, KindInfo};
use crate::limits;
use crate::machine::{Role, Warning, book_exhausted};

pub use self::machine::{MatchFindings, VariantReport};
pub use self::plan::MatchPlan;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct MatchKeys {
    /// The player that a match tests.
    #[serde(default)]
    pub candidate: PlayerKeys,
    /// The player that it is tested against.
    #[serde(default)]
    pub baseline: PlayerKeys,
    /// Stops a match when one of two bounds is clearly the likelier.
    pub sprt: Option<SprtKeys>,
    /// Ends games by the players' scores.
    #[serde(default)]
    pub adjudication: AdjudicationKeys,
}

impl MatchKeys {
    pub const NAMES: &[&str] = &["candidate", "baseline", "sprt", "adjudication"];
}

impl Kind for MatchPlan {
    const INFO: KindInfo = KindInfo {
        name: "match",
        title: "Match",
        keys: MatchKeys::NAMES,
        template: include_str!("template.toml"),
        judges_proposals: false,
    };
    type Keys = MatchKeys;
    type Machine = Contest;

    fn read(loader: &mut Loader, keys: &MatchKeys) -> Result<Self, Fault> {
        let sprt = keys.sprt.as_ref().map(|keys| keys.or(Sprt::GAIN));
        loader.player.share_params([&keys.candidate, &keys.baseline]);
        loader.conduct = keys.adjudication.conduct();
        let (variants, mut rivals) = (loader.listed.clone(), Vec::new());
        for variant in &variants {
            let a = loader.named_player(&keys.candidate, "candidate", variant)?;
            rivals.push(BySide { a, b: loader.named_player(&keys.baseline, "baseline", variant)? });
        }
        let usual_games = if sprt.is_some() { 100_000 } else { 1000 };
        let design = MatchPlan {
            max_games: loader.games(loader.keys.max_games, usual_games, 2 * variants.len() as u64),
            candidate: rivals[0].a.clone(),
            baseline: rivals[0].b.clone(),
            sprt: sprt.transpose().map_err(|fault| fault.under("sprt"))?,
            candidate_name: keys.candidate.name.clone(),
            baseline_name: keys.baseline.name.clone(),
        };
        if let [only] = &variants[..] {
            let guide = loader.shelf.find("shipped", only)?;
            loader.propose_variant(guide);
        } else {
            variants
                .iter()
                .zip(rivals)
                .try_for_each(|(it, players)| loader.propose_meeting(it.id(), it, players))?;
        }
        Ok(design)
    }

    fn check(&self, plan: &BasePlan) -> Checked {
        within("max_games", self.max_games, 2 * plan.proposals.len() as u64..=limits::GAMES)?;
        [&self.candidate, &self.baseline].into_iter().filter_map(limit_of).try_for_each(check_limit)?;
        let [candidate, baseline] = self.rival_names(0);
        check_name("candidate.name", &candidate)?;
        check_name("baseline.name", &baseline)?;
        require(candidate != baseline, "baseline.name", "both players have one name", "give each its own")?;
        self.sprt.iter().try_for_each(check_sprt).map_err(|fault| fault.under("sprt"))
    }

    fn max_games(&self, plan: &BasePlan) -> u64 {
        2 * self.pairs(plan) * plan.proposals.len() as u64
    }

    fn book_lines(&self, plan: &BasePlan) -> u64 {
        self.wanted_pairs(plan)
    }

    fn most_proposals(&self) -> usize {
        limits::MATCH_VARIANTS
    }

    fn players<'a>(&'a self, setting: &'a Setting) -> Vec<&'a Player> {
        self.rivals(setting).into()
    }

    fn rival_names(&self, _: usize) -> [String; 2] {
        let name = |role: &str, given: &Option<String>, player: &Player| match (given, player.outside()) {
            (Some(name), _) => name.clone(),
            (None, Some(outside)) => {
                format!("{role} ({})", excerpt(&outside.engine, limits::NAME_CHARS - 20))
            }
            (None, None) => role.to_owned(),
        };
        [
            name("candidate", &self.candidate_name, &self.candidate),
            name("baseline", &self.baseline_name, &self.baseline),
        ]
    }

    fn nodes(&self, _: Role) -> Option<u64> {
        match [&self.candidate, &self.baseline].map(limit_of) {
            [Some(Limit::Nodes(one)), Some(Limit::Nodes(other))] if one == other => Some(one),
            _ => None,
        }
    }

    fn outline(&self, plan: &BasePlan, _: &Variant) -> Rows {
        let pairs = self.max_games(plan) / 2;
        let test = match self.sprt {
            Some(Sprt { elo0, elo1, .. }) => {
                format!("an SPRT between {elo0} and {elo1} Elo, in up to {pairs} pairs")
            }
            None => format!("{pairs} pairs of games"),
        };
        let test = match plan.proposals.len() {
            1 => test,
            variants => format!("{test}, shared evenly among {variants} variants"),
        };
        let [candidate, baseline] = [&self.candidate, &self.baseline].map(|one| describe_player(plan, one));
        vec![("Candidate", candidate), ("Baseline", baseline), ("Test", test)]
    }

    fn cost(&self, plan: &BasePlan, pace: Pace) -> Cost {
        let games = self.max_games(plan);
        pace.cost(
            games,
            games as f64 * pace.between(&self.candidate, &self.baseline),
            vec![self.pairs(plan); plan.proposals.len()],
        )
    }

    fn warnings(
        &self,
        Roster { plan, .. }: Roster,
        findings: &MatchFindings,
        is_finished: bool,
    ) -> Vec<Warning> {
        let mut warnings = findings.r#match.warnings(plan, self.candidate == self.baseline);
        let is_open = self.sprt.is_none() || findings.r#match.verdict == Decision::Undecided;
        if is_finished && is_open && self.pairs(plan) < self.wanted_pairs(plan) {
            warnings.push(book_exhausted(plan));
        }
        warnings
    }
}
