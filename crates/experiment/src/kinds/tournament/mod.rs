//! `kind = "tournament"`: a round robin or a gauntlet. Each pairing is a proposal, with a stream of swapped pairs.

mod machine;

use std::collections::BTreeSet;

use bismar_game::BySide;
use bismar_ticket::{Limit, Player};
use bismar_variants::Variant;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::machine::Tournament;
use crate::base::{BasePlan, Cost, Pace, Roster, Rows, describe_player};
use crate::check::{Checked, Fault, check_name, require, within};
use crate::duel::AdjudicationKeys;
use crate::file::{Either, Loader, PlayerKeys};
use crate::kind::{Kind, KindInfo};
use crate::limits;
use crate::machine::{Role, Warning, book_exhausted};

pub use self::machine::{PairingReport, PlayerRating, TournamentFindings};

const USUAL_GAMES: u64 = 200;
/// A pairing is named after its two players, and a proposal's name has a limit.
const MOST_NAME_CHARS: usize = 80;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct TournamentKeys {
    /// The players of a tournament.
    #[serde(default)]
    player: Vec<PlayerKeys>,
    /// Only the first player meets the others, or so many first players do.
    #[schemars(with = "Option<Either<bool, usize>>")]
    gauntlet: Option<toml::Value>,
    /// Ends games by the players' scores.
    #[serde(default)]
    adjudication: AdjudicationKeys,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentPlan {
    /// For each pairing.
    pub max_games: u64,
    pub entrants: Vec<Entrant>,
    /// So many of the first entrants meet all the others.
    pub seeds: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    pub name: String,
    pub player: Player,
}

impl TournamentPlan {
    /// The entrants of each proposal.
    pub fn pairings(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.seeds).flat_map(|one| (one + 1..self.entrants.len()).map(move |other| [one, other]))
    }

    /// For each pairing.
    pub fn pairs(&self, plan: &BasePlan) -> u64 {
        (self.max_games / 2).min(plan.openings.supply())
    }

    pub fn is_gauntlet(&self) -> bool {
        self.seeds + 1 < self.entrants.len()
    }

    fn rivals(&self, proposal: usize) -> Option<[&Entrant; 2]> {
        Some(self.pairings().nth(proposal)?.map(|entrant| &self.entrants[entrant]))
    }

    fn check_entrants(&self) -> Checked {
        let message = format_args!("the tournament has {} players", self.entrants.len());
        let remedy = format_args!("give from 2 to {} tables [[player]]", limits::TOURNAMENT_PLAYERS);
        require((2..=limits::TOURNAMENT_PLAYERS).contains(&self.entrants.len()), "player", message, remedy)?;
        within("gauntlet", self.seeds, 1..=self.entrants.len() - 1)?;
        let mut names = BTreeSet::new();
        self.entrants.iter().enumerate().try_for_each(|(index, Entrant { name, .. })| {
            let key = format!("player.{index}.name");
            check_name("name", name).map_err(|fault| Fault::at(&key, fault.error))?;
            let remedy = format_args!("use {MOST_NAME_CHARS} characters at most");
            require(name.chars().count() <= MOST_NAME_CHARS, &key, "this `name` is too long", remedy)?;
            let message = format_args!("two players are called `{name}`");
            require(names.insert(name.to_lowercase()), &key, message, "give each a `name` of its own")
        })
    }
}

impl Kind for TournamentPlan {
    const INFO: KindInfo = KindInfo {
        name: "tournament",
        title: "Tournament",
        keys: &["player", "gauntlet", "adjudication"],
        template: include_str!("template.toml"),
        judges_proposals: false,
    };
    type Keys = TournamentKeys;
    type Machine = Tournament;

    fn read(loader: &mut Loader, keys: &TournamentKeys) -> Result<Self, Fault> {
        loader.player.share_params(&keys.player);
        loader.conduct = keys.adjudication.conduct();
        let variant = loader.variant.clone();
        let entrants =
            keys.player.iter().take(limits::TOURNAMENT_PLAYERS + 1).enumerate().map(|(index, keys)| {
                let player = loader.named_player(keys, &format!("player.{index}"), &variant)?;
                let is_own_engine = keys.engine.is_some() || keys.program.is_some();
                let name = keys
                    .name
                    .clone()
                    .or_else(|| Some(player.outside().filter(|_| is_own_engine)?.engine.clone()));
                Ok(Entrant { name: name.unwrap_or_else(|| format!("player {}", index + 1)), player })
            });
        let entrants = entrants.collect::<Result<Vec<_>, Fault>>()?;
        let seeds = match keys.gauntlet {
            None | Some(toml::Value::Boolean(false)) => entrants.len().saturating_sub(1),
            Some(toml::Value::Boolean(true)) => 1,
            Some(toml::Value::Integer(seeds @ 0..)) => seeds as usize,
            Some(_) => {
                return Err(Fault::new(
                    "gauntlet",
                    "`gauntlet` cannot be this",
                    "write `true`, or a number of players",
                ));
            }
        };
        let design = TournamentPlan {
            max_games: loader.games(loader.keys.max_games, USUAL_GAMES, 2),
            entrants,
            seeds,
        };
        design.check_entrants()?;
        for [a, b] in design.pairings().map(|pairing| pairing.map(|entrant| &design.entrants[entrant])) {
            let players = BySide { a: a.player.clone(), b: b.player.clone() };
            loader.propose_meeting(&format!("{} vs {}", a.name, b.name), &variant, players)?;
        }
        Ok(design)
    }

    fn check(&self, plan: &BasePlan) -> Checked {
        self.check_entrants()?;
        within("max_games", self.max_games, 2..=limits::GAMES)?;
        let is_seated = |proposal: usize| match (self.rivals(proposal), &plan.setting(proposal).players[..]) {
            (Some([a, b]), [seated]) => (&a.player, &b.player) == (&seated.a, &seated.b),
            _ => false,
        };
        let agrees =
            plan.proposals.len() == self.pairings().count() && (0..plan.proposals.len()).all(is_seated);
        require(agrees, "player", "the plan's pairings are not those of its players", "")
    }

    fn max_games(&self, plan: &BasePlan) -> u64 {
        2 * self.pairs(plan) * plan.proposals.len() as u64
    }

    fn book_lines(&self, _: &BasePlan) -> u64 {
        self.max_games / 2
    }

    fn most_proposals(&self) -> usize {
        limits::TOURNAMENT_PLAYERS.pow(2) / 2
    }

    fn rival_names(&self, proposal: usize) -> [String; 2] {
        self.rivals(proposal).map(|rivals| rivals.map(|entrant| entrant.name.clone())).unwrap_or_default()
    }

    fn nodes(&self, _: Role) -> Option<u64> {
        let limit = self.entrants.first()?.player.limit();
        let Some(Limit::Nodes(nodes)) = limit else { return None };
        self.entrants.iter().all(|entrant| entrant.player.limit() == limit).then_some(nodes)
    }

    fn outline(&self, plan: &BasePlan, _: &Variant) -> Rows {
        let players = self
            .entrants
            .iter()
            .map(|it| ("Player", format!("{}: {}", it.name, describe_player(plan, &it.player))));
        let form = if self.is_gauntlet() { "a gauntlet" } else { "a round robin" };
        let schedule =
            format!("{form} of {} pairings, each of {} games", plan.proposals.len(), 2 * self.pairs(plan));
        players.chain([("Schedule", schedule)]).collect()
    }

    fn cost(&self, plan: &BasePlan, pace: Pace) -> Cost {
        let games =
            self.pairings().map(|[a, b]| pace.between(&self.entrants[a].player, &self.entrants[b].player));
        let seconds = 2.0 * self.pairs(plan) as f64 * games.sum::<f64>();
        pace.cost(self.max_games(plan), seconds, vec![self.pairs(plan); plan.proposals.len()])
    }

    fn warnings(
        &self,
        Roster { plan, .. }: Roster,
        findings: &TournamentFindings,
        is_finished: bool,
    ) -> Vec<Warning> {
        let mut warnings = Vec::new();
        for ((pairing, proposal), [a, b]) in
            findings.pairings.iter().zip(&plan.proposals).zip(self.pairings())
        {
            let are_equal = self.entrants[a].player == self.entrants[b].player;
            let own =
                pairing.r#match.warnings_of(plan, are_equal, pairing.players.each_ref().map(String::as_str));
            warnings.extend(own.into_iter().map(|warning| Warning {
                text: format!("{}: {}", proposal.name, warning.text),
                proposal: Some(proposal.name.clone()),
                ..warning
            }));
        }
        if is_finished && self.pairs(plan) < self.max_games / 2 {
            warnings.push(book_exhausted(plan));
        }
        warnings
    }
}
