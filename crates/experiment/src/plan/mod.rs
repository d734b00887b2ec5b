//! A plan is an experiment with every default, variant, book and weights file resolved.

mod contents;
mod validate;
mod warnings;

use std::collections::BTreeSet;
use std::ops::Deref;

use bismar_game::Side;
use bismar_ticket::{DecodeError, Hash, Outside, Player, SentFile};
use bismar_variants::Variant;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::base::{BasePlan, Cost, PLAN_FORMAT, Pace, Rows};
use crate::kind::Kind;
use crate::kinds::{Design, with_design};

/// It dereferences to its base, as its JSON has the base's fields beside `design`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Plan {
    #[serde(flatten)]
    pub base: BasePlan,
    pub design: Design,
}

impl Deref for Plan {
    type Target = BasePlan;

    fn deref(&self) -> &BasePlan {
        &self.base
    }
}

/// The order of the fields is part of a plan's id, and `design` stands amid the base's.
impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let BasePlan {
            format,
            name,
            description,
            signature,
            first_signature,
            seed,
            variant,
            max_plies,
            openings,
            conduct,
            proposals,
            settings,
            weights,
        } = &self.base;
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("format", format)?;
        fields.serialize_entry("name", name)?;
        fields.serialize_entry("description", description)?;
        fields.serialize_entry("signature", signature)?;
        first_signature.iter().try_for_each(|first| fields.serialize_entry("first_signature", first))?;
        fields.serialize_entry("seed", seed)?;
        fields.serialize_entry("variant", variant)?;
        fields.serialize_entry("max_plies", max_plies)?;
        fields.serialize_entry("openings", openings)?;
        if !conduct.is_plain() {
            fields.serialize_entry("conduct", conduct)?;
        }
        fields.serialize_entry("design", &self.design)?;
        fields.serialize_entry("proposals", proposals)?;
        fields.serialize_entry("settings", settings)?;
        fields.serialize_entry("weights", weights)?;
        fields.end()
    }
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
        Plan { base: BasePlan { format, signature: signature.to_owned(), ..self.base }, design: self.design }
    }

    pub fn kind(&self) -> &'static str {
        self.design.kind().name
    }

    /// See [`KindInfo::judges_proposals`](crate::KindInfo::judges_proposals).
    pub fn judges_proposals(&self) -> bool {
        self.design.kind().judges_proposals
    }

    pub fn leaves_capped_games_unresolved(&self) -> bool {
        self.judges_proposals() && !self.has_format_one()
    }

    /// The most games that it can count, in all its phases.
    pub fn max_games(&self) -> u64 {
        with_design!(&self.design, |design| design.max_games(self))
    }

    /// The players that the file names for a proposal. A tune's own are left out, unless it tunes an outside engine.
    pub fn players(&self, proposal: usize) -> Vec<&Player> {
        with_design!(&self.design, |design| design.players(self.setting(proposal)))
    }

    pub fn all_players(&self) -> impl Iterator<Item = &Player> {
        (0..self.proposals.len()).flat_map(|proposal| self.players(proposal))
    }

    pub fn outside_players(&self) -> impl Iterator<Item = &Outside> {
        self.all_players().filter_map(Player::outside).chain(self.conduct.yardstick())
    }

    /// Those that a worker must list.
    pub fn outside_engines(&self) -> BTreeSet<String> {
        self.outside_players().filter(|it| it.program.is_none()).map(|it| it.engine.clone()).collect()
    }

    /// Its programs and their files. One may come more than once.
    pub fn sent_files(&self) -> impl Iterator<Item = &SentFile> {
        self.outside_players().flat_map(Outside::sent_files)
    }

    pub fn blobs(&self) -> BTreeSet<Hash> {
        self.weights.keys().copied().chain(self.sent_files().map(|file| file.hash)).collect()
    }

    /// The fewest that a worker must have.
    pub fn threads(&self) -> u32 {
        self.outside_players().map(Outside::threads).fold(1, u32::max)
    }

    /// Whether anyone who plays its tickets gets the same games.
    pub fn is_reproducible(&self) -> bool {
        self.all_players().all(Player::is_reproducible)
    }

    /// What records call the candidate and the baseline of a proposal's pairs.
    pub fn rival_names(&self, proposal: usize) -> [String; 2] {
        with_design!(&self.design, |design| design.rival_names(proposal))
    }

    /// The candidate's side in every pair, where it does not swap.
    pub fn candidate_side(&self) -> Option<Side> {
        with_design!(&self.design, |design| design.candidate_side())
    }

    /// The budget for a move in its tunes, if it has any.
    pub fn tuning_nodes(&self) -> Option<u64> {
        with_design!(&self.design, |design| design.tuning_nodes())
    }

    /// Its design in words. `variant` is the first proposal's.
    pub fn outline(&self, variant: &Variant) -> Rows {
        with_design!(&self.design, |design| design.outline(self, variant))
    }

    pub fn cost(&self, pace: Pace) -> Cost {
        with_design!(&self.design, |design| design.cost(self, pace))
    }
}
