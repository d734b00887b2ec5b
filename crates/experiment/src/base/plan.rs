use std::collections::BTreeMap;

use bismar_engine::Origin;
use bismar_game::Definition;
use bismar_ticket::{Conduct, Hash, Limit, Player};
use serde::{Deserialize, Serialize};

use super::openings::Openings;
use super::proposal::{Proposal, Setting};

pub const PLAN_FORMAT: u32 = 2;

/// All of a plan but its design, which is what only its kind has.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct BasePlan {
    pub format: u32,
    pub name: String,
    pub description: String,
    pub signature: String,
    /// The signature of the report that this plan plays again, where that was another.
    pub first_signature: Option<String>,
    pub seed: u64,
    /// What the proposals differ from.
    pub variant: Definition,
    pub max_plies: u32,
    pub openings: Openings,
    #[serde(default)]
    pub conduct: Conduct,
    /// A tune has one, a match one for each variant, and a tournament one for each pairing.
    pub proposals: Vec<Proposal>,
    pub settings: Vec<Setting>,
    /// All the weights that the plan names.
    pub weights: BTreeMap<Hash, WeightsSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WeightsSource {
    /// `untuned`, `shipped`, or a file's name.
    pub name: String,
    /// What they were trained on.
    pub origin: Option<Origin>,
}

impl BasePlan {
    /// Such a plan's stored games are counted as they always were: a capped game is a draw, a rung stops at its first
    /// verdict, and a proof stops nothing.
    pub fn has_format_one(&self) -> bool {
        self.format == 1
    }

    /// The proposals whose games differ from that of the one before.
    pub(crate) fn distinct_games(&self) -> impl Iterator<Item = usize> {
        let is_new = |&index: &usize| {
            index == 0 || self.proposals[index - 1].difference != self.proposals[index].difference
        };
        (0..self.proposals.len()).filter(is_new)
    }

    pub fn has_panel(&self) -> bool {
        self.settings.iter().any(|setting| setting.panel.is_some())
    }
}

/// A player's budget. The random player needs none.
pub fn limit_of(player: &Player) -> Option<Limit> {
    player.limit()
}
