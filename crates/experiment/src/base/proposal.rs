use bismar_game::{BySide, Definition, Side};
use bismar_ticket::{Hash, Player};
use bismar_variants::{About, Variant};
use serde::{Deserialize, Serialize};

use super::panel::PanelPlan;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    pub difference: Definition,
    /// An index into the plan's settings.
    pub setting: usize,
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

impl Proposal {
    pub(crate) fn new(name: &str, variant: &Variant, base: &Definition, setting: usize) -> Self {
        let difference = variant.definition().difference_from(base);
        Proposal { name: name.trim().to_owned(), description: String::new(), difference, setting }
    }
}

impl Setting {
    /// Its index among `settings`, to which it is added if it is new. Neighbours are the likeliest to match.
    pub(crate) fn intern(self, settings: &mut Vec<Setting>) -> usize {
        settings.iter().rposition(|known| *known == self).unwrap_or_else(|| {
            settings.push(self);
            settings.len() - 1
        })
    }
}
