use std::collections::BTreeMap;
use std::path::Path;

use bismar_engine::SIGNATURE;
use bismar_input::InputError;
use bismar_ticket::{Hash, Player};
use bismar_variants::{About, Changes, RuleTable, Variant};
use toml::Spanned;

use super::book;
use super::document::Document;
use super::keys::{FileKeys, PlayerKeys};
use super::player::Layers;
use super::shelf::Shelf;
use crate::base::{BasePlan, Openings, PLAN_FORMAT, Proposal, Setting};
use crate::check::{Fault, within};
use crate::limits;

const DEFAULT_MAX_PLIES: u32 = 1000;

/// A plan in the making.
pub(crate) struct Loader<'a> {
    pub document: &'a Document<'a>,
    pub keys: &'a FileKeys,
    /// The top-level variant, with its changes.
    pub variant: Variant,
    /// The top-level player.
    pub player: Layers<'a>,
    pub effort: f64,
    pub shelf: Shelf<'a>,
    pub proposals: Vec<Proposal>,
    pub settings: Vec<Setting>,
}

impl<'a> Loader<'a> {
    /// `effort` overrules the file's.
    pub fn new(document: &'a Document<'a>, keys: &'a FileKeys, effort: Option<f64>) -> Result<Self, Fault> {
        let effort = effort.or(keys.effort).unwrap_or(1.0);
        within("effort", effort, limits::EFFORT)?;
        let variant = find_variant(document, &keys.variant)?;
        Ok(Loader {
            document,
            keys,
            variant: changed(document, &variant, &keys.rules, &keys.position, &keys.diagram)?,
            player: Layers::new(document, &keys.player())?,
            effort,
            shelf: Shelf::new(document),
            proposals: Vec::new(),
            settings: Vec::new(),
        })
    }

    /// Returns the plan, and the blobs that it names. `may_vary` lets players vary their moves throughout a game.
    pub fn finish(self, may_vary: bool) -> Result<(BasePlan, BTreeMap<Hash, Vec<u8>>), Fault> {
        let seed = self.keys.seed.unwrap_or(1);
        let stem = Path::new(self.document.source.name()).file_stem().unwrap_or_default().to_string_lossy();
        let usual_caps =
            self.settings.iter().map(|setting| setting.about.max_plies.unwrap_or(DEFAULT_MAX_PLIES));
        let mut plan = BasePlan {
            format: PLAN_FORMAT,
            name: self.keys.name.as_deref().unwrap_or(&stem).trim().to_owned(),
            description: one_line(self.keys.description.as_deref()),
            signature: SIGNATURE.to_owned(),
            first_signature: None,
            seed,
            variant: self.variant.definition().clone(),
            max_plies: self.keys.max_plies.or(usual_caps.max()).unwrap_or(DEFAULT_MAX_PLIES),
            openings: self.openings(seed, may_vary)?,
            proposals: self.proposals,
            settings: self.settings,
            weights: self.shelf.sources(),
        };
        if plan.openings.book.iter().any(|line| line.position.is_some()) {
            plan.settings.iter_mut().for_each(|setting| setting.first_chooser = None);
        }
        Ok((plan, self.shelf.blobs()))
    }

    /// A budget of games, times the effort. One that is out of range is left to be refused as it was written.
    pub fn games(&self, given: Option<u64>, usual: u64, least: u64) -> u64 {
        match given.unwrap_or(usual) {
            games if !(least..=limits::GAMES).contains(&games) => games,
            games => (libm::round(games as f64 * self.effort) as u64).clamp(least, limits::GAMES),
        }
    }

    fn openings(&self, seed: u64, may_vary: bool) -> Result<Openings, Fault> {
        let (keys, usual) = (&self.keys.openings, Openings::USUAL);
        let mut players =
            self.settings.iter().flat_map(|setting| &setting.players).flat_map(|it| [&it.a, &it.b]);
        // Only our own engine can vary its moves, and a file that says how to open gets just that.
        let is_varied = may_vary
            && players.all(|player| matches!(player, Player::Searcher(_)))
            && (keys.plies, keys.window, &keys.book) == (None, None, &None);
        let book = keys.book.as_ref().map(|name| book::read(self.document, name, self.variants(), seed));
        Ok(Openings {
            plies: keys.plies.unwrap_or(if book.is_some() || is_varied { 0 } else { usual.plies }),
            window: keys.window.unwrap_or(usual.window),
            random_plies: keys.random_plies.unwrap_or(usual.random_plies),
            book: book.transpose()?.unwrap_or_default(),
            variation: is_varied.then_some(Openings::VARIATION),
        })
    }

    /// Each is made again when it is needed, since thousands of them would not fit in memory.
    pub fn variants(&self) -> impl ExactSizeIterator<Item = Result<Variant, InputError>> {
        self.proposals.iter().map(|proposal| {
            let variant = Variant::from_definition(&self.variant.definition().patched(&proposal.difference))?;
            Ok(variant.with_about(self.settings[proposal.setting].about.clone()))
        })
    }

    /// The top-level player, with the keys of `table` and one budget.
    pub fn lone_player(&mut self, keys: &PlayerKeys, table: &str) -> Result<Player, Fault> {
        let layers = self.player.with(keys, table)?;
        layers.player(&mut self.shelf, &self.variant, layers.limit(0, 1)?)
    }

    /// `setting` is an index into the settings.
    pub fn propose(&mut self, name: &str, description: Option<&str>, variant: &Variant, setting: usize) {
        let proposal = Proposal::new(name, variant, self.variant.definition(), setting);
        self.proposals.push(Proposal { description: one_line(description), ..proposal });
    }

    /// Makes the variant as it stands the one proposal.
    pub fn propose_variant(&mut self, weights: Hash) {
        let variant = self.variant.clone();
        let about = variant.about().clone();
        let setting = Setting { about, weights, players: Vec::new(), panel: None, first_chooser: None };
        let setting = setting.intern(&mut self.settings);
        self.propose(variant.id(), None, &variant, setting);
    }
}

pub(crate) fn find_variant(document: &Document, name: &str) -> Result<Variant, Fault> {
    let variant =
        document.folder.map_or_else(|| Variant::builtin(name), |folder| Variant::load(name, folder));
    variant.map_err(|error| Fault::at("variant", error))
}

pub(crate) fn changed(
    document: &Document,
    variant: &Variant,
    rules: &Option<RuleTable>,
    position: &Option<Spanned<String>>,
    diagram: &Option<Spanned<String>>,
) -> Result<Variant, Fault> {
    let mut changes =
        rules.iter().fold(Changes::default(), |changes, rules| changes.table(rules, document.source));
    for (key, text) in [("position", position), ("diagram", diagram)] {
        changes = text.iter().fold(changes, |changes, text| changes.text(key, text, document.source));
    }
    let result = variant.with(&changes).map_err(|error| Fault::at("rules", error))?;
    let is_stale =
        result.definition() != variant.definition() && result.description() == variant.description();
    Ok(if is_stale { undescribed(result) } else { result })
}

/// A variant's description may speak of an array or a rule that has since been changed.
pub(crate) fn undescribed(variant: Variant) -> Variant {
    let about = About { description: String::new(), ..variant.about().clone() };
    variant.with_about(about)
}

fn one_line(text: Option<&str>) -> String {
    text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}
