//! A plan is an experiment with every default, variant, book and weights file resolved.

mod balance;
mod contents;
mod openings;
mod panel;
mod role;
mod tune;
pub(crate) mod validate;

use std::collections::{BTreeMap, BTreeSet};

use bismar_engine::Origin;
use bismar_game::{BySide, Definition, Side};
use bismar_input::InputError;
use bismar_stats::sprt::Sprt;
use bismar_ticket::{DecodeError, Goal, Hash, Job, Limit, Player, StreamId, Ticket};
use bismar_variants::{About, Variant};
use serde::{Deserialize, Serialize};

pub use balance::{BalanceGoal, BalancePlan, Effort, Round, Screening};
pub use openings::{BookLine, GUIDE_NODES, Openings};
pub use panel::{Course, PanelPlan};
pub(crate) use role::{Role, SCREENER};
pub use tune::{Exploiter, FitPlan, Method, SpsaParam, SpsaPlan, TunePlan};
pub use validate::validate_sprt;

pub const PLAN_FORMAT: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    pub name: String,
    pub description: String,
    pub signature: String,
    /// The signature of the report that this plan plays again, where that was another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_signature: Option<String>,
    pub seed: u64,
    /// What the proposals differ from.
    pub variant: Definition,
    pub max_plies: u32,
    pub openings: Openings,
    pub design: Design,
    /// A match or a tune has one.
    pub proposals: Vec<Proposal>,
    pub settings: Vec<Setting>,
    /// Every blob that the plan names.
    pub weights: BTreeMap<Hash, WeightsSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Design {
    Balance(BalancePlan),
    Match(MatchPlan),
    Tune(TunePlan),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchPlan {
    pub max_games: u64,
    pub candidate: Player,
    pub baseline: Player,
    pub sprt: Option<Sprt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub difference: Definition,
    /// An index into the plan's settings.
    pub setting: usize,
}

impl Proposal {
    /// The rules in which it differs from the plan's variant, as `key = value`. `variant` is its own.
    pub fn changed_rules(&self, variant: &Variant) -> Vec<String> {
        let changed =
            variant.switches().into_iter().filter(|switch| self.difference.0.contains_key(switch.key));
        changed.map(|switch| format!("{} = {}", switch.key, switch.value)).collect()
    }
}

/// What many proposals have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub about: About,
    /// The start of a tune, and the guide through the opening for a player that cannot guide itself.
    pub weights: Hash,
    /// In a balance experiment, the players on each rung.
    pub players: Vec<BySide<Player>>,
    /// Its members take the place of `weights` in those players. None where the file names its player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub panel: Option<PanelPlan>,
    /// Who begins, where the sides then choose by turns. It tells whose each score of a game is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_chooser: Option<Side>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightsSource {
    /// `untuned`, `shipped`, or a file's name.
    pub name: String,
    /// What they were trained on.
    pub origin: Option<Origin>,
}

impl Plan {
    /// Canonical bytes: equal plans have equal bytes.
    pub fn encode(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a plan has only string keys")
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged =
            |error: serde_json::Error| DecodeError::Damaged { what: "plan", cause: error.to_string() };
        match serde_json::from_slice(bytes).map_err(damaged)? {
            Header { format: found } if found > PLAN_FORMAT => {
                Err(DecodeError::Newer { what: "plan", found, newest: PLAN_FORMAT })
            }
            _ => serde_json::from_slice(bytes).map_err(damaged),
        }
    }

    pub fn id(&self) -> Hash {
        Hash::of(&self.encode())
    }

    pub fn with_signature(self, signature: &str) -> Plan {
        // Under another signature it is a new experiment, which is counted as any new one.
        let format = if self.signature == signature { self.format } else { self.format.max(PLAN_FORMAT) };
        Plan { format, signature: signature.to_owned(), ..self }
    }

    /// Such a plan's stored games are counted as they always were: a capped game is a draw, a rung stops at its first
    /// verdict, and a proof stops nothing.
    pub fn has_format_one(&self) -> bool {
        self.format == 1
    }

    pub fn leaves_capped_games_unresolved(&self) -> bool {
        matches!(self.design, Design::Balance(_)) && !self.has_format_one()
    }

    /// Whether this proof about a proposal leaves nothing for games to decide.
    pub fn is_broken_by(&self, proposal: usize, goal: Goal) -> bool {
        let has_one_start = |variant: &Variant| {
            variant.drawn_position(0).is_none()
                && self.openings.book.iter().all(|line| line.position.is_none())
        };
        let variant = || self.proposal_variant(proposal).ok().filter(has_one_start);
        match goal {
            Goal::Win => variant().is_some(),
            Goal::Fortress => variant().is_some_and(|variant| variant.strongholds_draw()),
            Goal::Anchor => false,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self.design {
            Design::Balance(_) => "balance",
            Design::Match(_) => "match",
            Design::Tune(_) => "tune",
        }
    }

    /// The most games that it can count, in all its phases.
    pub fn max_games(&self) -> u64 {
        match &self.design {
            Design::Balance(balance) => balance.most_games(self),
            Design::Match(contest) => 2 * contest.pairs(self),
            Design::Tune(tune) => tune.max_games,
        }
    }

    pub fn blobs(&self) -> BTreeSet<Hash> {
        self.weights.keys().copied().collect()
    }

    /// The players that the file names for a proposal. A tune's own are left out, unless it tunes an outside engine.
    pub fn players(&self, proposal: usize) -> Vec<&Player> {
        match &self.design {
            Design::Balance(_) => {
                self.setting(proposal).players.iter().flat_map(|players| [&players.a, &players.b]).collect()
            }
            Design::Match(contest) => vec![&contest.candidate, &contest.baseline],
            Design::Tune(tune) => tune
                .outside
                .iter()
                .chain(tune.exploiter.iter().map(|exploiter| &exploiter.opponent))
                .collect(),
        }
    }

    pub fn all_players(&self) -> impl Iterator<Item = &Player> {
        (0..self.proposals.len()).flat_map(|proposal| self.players(proposal))
    }

    pub fn outside_engines(&self) -> BTreeSet<String> {
        let names = self.all_players().filter_map(|player| match player {
            Player::Outside(outside) => Some(outside.engine.clone()),
            _ => None,
        });
        names.collect()
    }

    /// Panics if there is no such proposal.
    pub fn setting(&self, proposal: usize) -> &Setting {
        &self.settings[self.proposals[proposal].setting]
    }

    pub fn proposal_variant(&self, proposal: usize) -> Result<Variant, InputError> {
        let missing = || InputError::new(format!("the plan has no proposal {proposal}"));
        let found = self.proposals.get(proposal).ok_or_else(missing)?;
        let about = self.settings.get(found.setting).ok_or_else(missing)?.about.clone();
        Ok(Variant::from_definition(&self.variant.patched(&found.difference))?.with_about(about))
    }

    /// The rules and start position of a stream's tickets.
    pub fn definition(&self, stream: StreamId) -> Option<Definition> {
        Some(self.variant.patched(&self.proposals.get(Role::proposal(stream))?.difference))
    }

    pub fn variant(&self, stream: StreamId) -> Result<Variant, InputError> {
        self.proposal_variant(Role::proposal(stream))
    }

    pub(crate) fn ticket(&self, stream: StreamId, job: Job) -> Option<Ticket> {
        Some(Ticket { signature: self.signature.clone(), variant: self.definition(stream)?, job })
    }
}

impl MatchPlan {
    pub fn pairs(&self, plan: &Plan) -> u64 {
        (self.max_games / 2).min(plan.openings.supply())
    }
}

impl Design {
    /// The tune that it is, or that comes before its verdicts.
    pub fn tune(&self) -> Option<&TunePlan> {
        match self {
            Design::Balance(balance) => balance.tune.as_ref(),
            Design::Match(_) => None,
            Design::Tune(tune) => Some(tune),
        }
    }
}

/// A player's budget. The random player needs none.
pub fn limit_of(player: &Player) -> Option<Limit> {
    match player {
        Player::Searcher(searcher) => Some(searcher.limit),
        Player::Outside(outside) => Some(outside.limit),
        Player::Random => None,
    }
}
