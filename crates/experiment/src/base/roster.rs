//! An experiment's proposals: those that its plan lists, and then those that its state machine has made.

use bismar_game::Definition;
use bismar_input::InputError;
use bismar_ticket::Goal;
use bismar_variants::Variant;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::plan::BasePlan;
use super::proposal::{Proposal, Setting};
use crate::limits;

/// The proposals that a state machine has made. They and their settings are numbered on from the plan's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Additions {
    pub proposals: Vec<Proposal>,
    pub settings: Vec<Setting>,
}

/// Finds a proposal by its number, whoever made it.
#[derive(Clone, Copy)]
pub struct Roster<'a> {
    pub plan: &'a BasePlan,
    pub(super) added: &'a Additions,
}

impl Additions {
    pub(crate) const NONE: &Additions = &Additions { proposals: Vec::new(), settings: Vec::new() };

    /// Returns the new proposal's number, which gives it streams. None if the name is taken or the ids are used up.
    pub fn propose(
        &mut self,
        plan: &BasePlan,
        name: &str,
        variant: &Variant,
        setting: Setting,
    ) -> Option<usize> {
        let roster = plan.roster_with(self);
        let (number, folded) = (roster.count(), name.trim().to_lowercase());
        if number >= limits::PROPOSALS || roster.proposals().any(|other| other.name.to_lowercase() == folded)
        {
            return None;
        }
        let listed = plan.settings.iter().position(|known| *known == setting);
        let setting = listed.unwrap_or_else(|| plan.settings.len() + setting.intern(&mut self.settings));
        self.proposals.push(Proposal::new(name, variant, &plan.variant, setting));
        Some(number)
    }

    pub fn is_empty(&self) -> bool {
        self.proposals.is_empty()
    }
}

/// A snapshot holds them as JSON text, since rules can be read only from a format that describes itself.
impl Serialize for Additions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Additions::serialize(self, serializer);
        }
        serde_json::to_string(self).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Additions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Additions::deserialize(deserializer);
        }
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl BasePlan {
    /// Only those that it lists.
    pub fn roster(&self) -> Roster<'_> {
        self.roster_with(Additions::NONE)
    }

    pub fn roster_with<'a>(&'a self, added: &'a Additions) -> Roster<'a> {
        Roster { plan: self, added }
    }

    /// Panics if it lists no such proposal.
    pub fn setting(&self, proposal: usize) -> &Setting {
        self.roster().setting(proposal)
    }

    /// The game that its proposals are changes to, under the first one's name.
    pub fn base_variant(&self) -> Result<Variant, InputError> {
        let about = self.settings.first().map(|setting| setting.about.clone()).unwrap_or_default();
        Ok(Variant::from_definition(&self.variant)?.with_about(about))
    }

    pub fn proposal_variant(&self, proposal: usize) -> Result<Variant, InputError> {
        self.roster().variant(proposal)
    }
}

impl<'a> Roster<'a> {
    pub fn count(self) -> usize {
        self.plan.proposals.len() + self.added.proposals.len()
    }

    pub fn proposals(self) -> impl Iterator<Item = &'a Proposal> {
        self.plan.proposals.iter().chain(&self.added.proposals)
    }

    pub fn settings(self) -> impl Iterator<Item = &'a Setting> {
        self.plan.settings.iter().chain(&self.added.settings)
    }

    /// Panics if there is no such proposal.
    pub fn proposal(self, number: usize) -> &'a Proposal {
        self.proposals().nth(number).expect("the proposal is on the roster")
    }

    /// Panics if there is no such proposal.
    pub fn setting(self, proposal: usize) -> &'a Setting {
        self.settings().nth(self.proposal(proposal).setting).expect("the setting is on the roster")
    }

    /// The rules and start position of its tickets. Panics if there is no such proposal.
    pub fn definition(self, proposal: usize) -> Definition {
        self.plan.variant.patched(&self.proposal(proposal).difference)
    }

    pub fn variant(self, proposal: usize) -> Result<Variant, InputError> {
        let setting = self.proposals().nth(proposal).and_then(|found| self.settings().nth(found.setting));
        let setting =
            setting.ok_or_else(|| InputError::new(format!("the plan has no proposal {proposal}")))?;
        Ok(Variant::from_definition(&self.definition(proposal))?.with_about(setting.about.clone()))
    }

    /// Whether this proof about a proposal leaves nothing for games to decide.
    pub fn is_broken_by(self, proposal: usize, goal: Goal) -> bool {
        let has_one_start = |variant: &Variant| {
            variant.drawn_position(0).is_none()
                && self.plan.openings.book.iter().all(|line| line.position.is_none())
        };
        let variant = || self.variant(proposal).ok().filter(has_one_start);
        match goal {
            Goal::Win | Goal::Draw => variant().is_some(),
            Goal::Fortress => variant().is_some_and(|variant| variant.strongholds_draw()),
            Goal::Anchor => false,
        }
    }
}
