use std::collections::BTreeMap;
use std::path::Path;

use bismar_engine::SIGNATURE;
use bismar_game::BySide;
use bismar_ticket::{Conduct, Hash, Player};
use bismar_variants::{About, Changes, RuleTable, Variant};
use toml::Spanned;

use super::document::{Document, Either};
use super::keys::{FileKeys, PlayerKeys};
use super::player::Layers;
use super::shelf::Shelf;
use crate::base::{BasePlan, Openings, PLAN_FORMAT, Proposal, Setting};
use crate::check::{Fault, require, within};
use crate::limits;

const DEFAULT_MAX_PLIES: u32 = 1000;

/// A plan in the making.
pub(crate) struct Loader<'a> {
    pub document: &'a Document<'a>,
    pub keys: &'a FileKeys,
    /// The top-level variant, with its changes.
    pub variant: Variant,
    /// That one, and any others that a match lists after it.
    pub listed: Vec<Variant>,
    pub conduct: Conduct,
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
        let listed = listed_variants(document)?;
        let listed =
            listed.iter().map(|it| changed(document, it, &keys.rules, &keys.position, &keys.diagram));
        let listed = listed.collect::<Result<Vec<_>, _>>()?;
        Ok(Loader {
            document,
            keys,
            variant: listed[0].clone(),
            listed,
            conduct: Conduct::default(),
            player: Layers::new(document, &keys.player())?,
            effort,
            shelf: Shelf::new(document),
            proposals: Vec::new(),
            settings: Vec::new(),
        })
    }

    /// Returns the plan, as yet without its book, and the blobs that it names. `may_vary` lets players vary their moves throughout a game.
    pub fn finish(self, may_vary: bool) -> Result<(BasePlan, BTreeMap<Hash, Vec<u8>>), Fault> {
        let seed = self.keys.seed.unwrap_or(1);
        let stem = Path::new(self.document.source.name()).file_stem().unwrap_or_default().to_string_lossy();
        let usual_caps =
            self.settings.iter().map(|setting| setting.about.max_plies.unwrap_or(DEFAULT_MAX_PLIES));
        let plan = BasePlan {
            format: PLAN_FORMAT,
            name: self.keys.name.as_deref().unwrap_or(&stem).trim().to_owned(),
            description: one_line(self.keys.description.as_deref()),
            signature: SIGNATURE.to_owned(),
            first_signature: None,
            seed,
            variant: self.variant.definition().clone(),
            max_plies: self.keys.max_plies.or(usual_caps.max()).unwrap_or(DEFAULT_MAX_PLIES),
            openings: self.openings(may_vary),
            conduct: self.conduct,
            proposals: self.proposals,
            settings: self.settings,
            weights: self.shelf.sources(),
        };
        Ok((plan, self.shelf.blobs()))
    }

    /// A budget of games, times the effort. One that is out of range is left to be refused as it was written.
    pub fn games(&self, given: Option<u64>, usual: u64, least: u64) -> u64 {
        match given.unwrap_or(usual) {
            games if !(least..=limits::GAMES).contains(&games) => games,
            games => (libm::round(games as f64 * self.effort) as u64).clamp(least, limits::GAMES),
        }
    }

    fn openings(&self, may_vary: bool) -> Openings {
        let (keys, usual) = (&self.keys.openings, Openings::USUAL);
        let mut players =
            self.settings.iter().flat_map(|setting| &setting.players).flat_map(|it| [&it.a, &it.b]);
        // A file that says how to open gets just that, and only our own engine can vary its moves.
        let is_usual = (keys.plies, keys.window, &keys.book) == (None, None, &None);
        let is_varied = may_vary && is_usual && players.all(|player| matches!(player, Player::Searcher(_)));
        // They would move a verdict on the game, but in a pair of games both players get the same.
        let random_plies = if is_usual && !may_vary { Openings::RANDOM_PLIES } else { usual.random_plies };
        Openings {
            plies: keys.plies.unwrap_or(if keys.book.is_some() || is_varied { 0 } else { usual.plies }),
            window: keys.window.unwrap_or(usual.window),
            random_plies: keys.random_plies.unwrap_or(random_plies),
            variation: is_varied.then_some(Openings::VARIATION),
            ..usual
        }
    }

    /// The top-level player, with the keys of `table` and one budget.
    pub fn lone_player(&mut self, keys: &PlayerKeys, table: &str) -> Result<Player, Fault> {
        let layers = self.player.with(keys, table)?;
        layers.player(&mut self.shelf, &self.variant, layers.limit(0, 1)?)
    }

    /// The same in any variant, for a player that may have a name.
    pub fn named_player(
        &mut self,
        keys: &PlayerKeys,
        table: &str,
        variant: &Variant,
    ) -> Result<Player, Fault> {
        let layers = self.player.with(&PlayerKeys { name: None, ..keys.clone() }, table)?;
        layers.player(&mut self.shelf, variant, layers.limit(0, 1)?)
    }

    /// Adds a proposal in which two players meet, with the first as `a`.
    pub fn propose_meeting(
        &mut self,
        name: &str,
        variant: &Variant,
        players: BySide<Player>,
    ) -> Result<(), Fault> {
        let (about, weights) = (variant.about().clone(), self.shelf.find("shipped", variant)?);
        self.settings.push(Setting {
            about,
            weights,
            players: vec![players],
            panel: None,
            first_chooser: None,
        });
        self.propose(name, None, variant, self.settings.len() - 1);
        Ok(())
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

fn listed_variants(document: &Document) -> Result<Vec<Variant>, Fault> {
    let names: Vec<String> = match document.either("variant")? {
        Either::One::<String, _>(name) => return Ok(vec![find_variant(document, &name)?]),
        Either::Many(names) => names,
    };
    let message = format_args!("{} variants are listed", names.len());
    let remedy = format_args!("list from 1 to {}", limits::MATCH_VARIANTS);
    require((1..=limits::MATCH_VARIANTS).contains(&names.len()), "variant", message, remedy)?;
    let mut variants: Vec<Variant> = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let key = format!("variant.{index}");
        let variant = find_variant(document, name).map_err(|fault| Fault::at(&key, fault.error))?;
        let is_new = variants.iter().all(|other| !other.id().eq_ignore_ascii_case(variant.id()));
        require(is_new, &key, format_args!("two variants are called `{}`", variant.id()), "list each once")?;
        variants.push(variant);
    }
    Ok(variants)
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
