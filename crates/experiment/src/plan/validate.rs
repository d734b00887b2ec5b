//! Checks a plan from anywhere, so that nothing in it can make a state machine panic or a worker fail.

use std::collections::{BTreeMap, BTreeSet};

use bismar_input::InputError;
use bismar_ticket::{Hash, Limit, Variation};

use super::Plan;
use crate::base::{PLAN_FORMAT, PanelPlan, check_adjudication, limit_of};
use crate::check::{
    Checked, check_book_size, check_conduct, check_description, check_limit, check_name, check_options,
    check_proposal_count, require, within,
};
use crate::kind::Kind;
use crate::kinds::{Design, with_design};
use crate::limits;

impl Plan {
    /// `blobs` must hold those that the plan names.
    pub fn validate(&self, blobs: &BTreeMap<Hash, Vec<u8>>) -> Result<(), InputError> {
        self.check_numbers().map_err(|fault| fault.error)?;
        super::contents::check(self, blobs)
    }

    /// All that needs no variant and no weights.
    pub(crate) fn check_numbers(&self) -> Checked {
        within("format", self.format, 1..=PLAN_FORMAT)?;
        check_name("name", &self.name)?;
        check_name("signature", &self.signature)?;
        check_description(&self.description)?;
        within("max_plies", self.max_plies, 1..=limits::PLIES)?;
        within("openings.plies", self.openings.plies, 0..=limits::OPENING_PLIES)?;
        within("openings.random_plies", self.openings.random_plies, 0..=limits::OPENING_PLIES)?;
        within("openings.window", self.openings.window, 0..=limits::WINDOW)?;
        self.openings.variation.iter().try_for_each(check_variation)?;
        self.check_proposals()?;
        check_book_size(self.openings.book.len(), self.distinct_games().count())?;
        check_book_size(self.openings.books.iter().map(Vec::len).sum(), 1)?;
        check_conduct(&self.conduct)?;
        let is_adjudicated = self.conduct.resign.is_some() || self.conduct.draw.is_some();
        let may_be = self.design.kind().keys.contains(&"adjudication");
        require(
            may_be || !is_adjudicated,
            "adjudication",
            "only a match or a tournament is adjudicated",
            "",
        )?;
        self.settings.iter().flat_map(|setting| &setting.panel).try_for_each(check_panel)?;
        with_design!(&self.design, |design| design.check(self))?;
        self.all_players().filter_map(limit_of).try_for_each(check_limit)?;
        self.all_players().try_for_each(check_options)
    }

    fn check_proposals(&self) -> Checked {
        let most = with_design!(&self.design, |design| design.most_proposals());
        check_proposal_count(self.proposals.len(), most)?;
        within("settings", self.settings.len(), 1..=self.proposals.len())?;
        let mut names = BTreeSet::new();
        self.proposals.iter().enumerate().try_for_each(|(index, proposal)| {
            let check = |names: &mut BTreeSet<String>| {
                within("setting", proposal.setting, 0..=self.settings.len() - 1)?;
                check_name("name", &proposal.name)?;
                check_description(&proposal.description)?;
                let message = format_args!("two proposals are named `{}`", proposal.name);
                require(names.insert(proposal.name.to_lowercase()), "name", message, "give each its own name")
            };
            check(&mut names).map_err(|fault| fault.under(&format!("proposal.{index}")))
        })
    }
}

fn check_variation(variation: &Variation) -> Checked {
    within("first_temperature", variation.first_temperature, 0.0..=1.0)?;
    within("last_temperature", variation.last_temperature, 0.0..=1.0)?;
    within("half_life", variation.half_life, 1.0..=limits::PLIES.into())
}

fn check_panel(panel: &PanelPlan) -> Checked {
    if !panel.is_trained() {
        within("players", panel.shipped.len(), 3..=limits::PLAYERS)?;
    }
    within("max_plies", panel.max_plies, 1..=limits::PLIES)?;
    check_adjudication(panel.adjudication)?;
    within("seconds_a_node", panel.seconds_a_node, 0.0..=1.0)?;
    check_limit(Limit::Nodes(panel.nodes))
}
