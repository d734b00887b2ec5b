//! Turns an experiment file into a plan.

mod balance;
mod book;
mod document;
mod duel;
mod either;
mod keys;
mod player;
pub mod schema;
mod shelf;
mod spsa;

use std::path::Path;

use bismar_engine::SIGNATURE;
use bismar_input::{InputError, Source};
use bismar_ticket::Player;
use bismar_variants::{About, Changes, RuleTable, Variant};
use toml::Spanned;

use self::document::{Document, word};
use self::keys::{FileKeys, KEYS_OF_KIND};
use self::player::Layers;
use self::shelf::Shelf;
use crate::plan::validate::{Fault, within};
use crate::{Design, Openings, PLAN_FORMAT, Plan, Proposal, Setting, Submission, limits};

const DEFAULT_MAX_PLIES: u32 = 1000;

/// A plan in the making.
struct Loader<'a> {
    document: &'a Document<'a>,
    keys: &'a FileKeys,
    /// The top-level variant, with its changes.
    variant: Variant,
    /// The top-level player.
    player: Layers,
    effort: f64,
    shelf: Shelf,
    proposals: Vec<Proposal>,
    /// One for each proposal.
    settings: Vec<Setting>,
}

/// `folder` is what the file's paths are relative to. Without one, no file is read. `effort` overrules the file's.
pub(crate) fn read(
    source: &Source,
    folder: Option<&Path>,
    effort: Option<f64>,
) -> Result<Submission, InputError> {
    let document = Document::parse(source, folder)?;
    Loader::load(&document, &document.keys()?, effort).map_err(|fault| document.blame(fault))
}

impl<'a> Loader<'a> {
    fn load(
        document: &'a Document<'a>,
        keys: &'a FileKeys,
        effort: Option<f64>,
    ) -> Result<Submission, Fault> {
        let kind = word("kind", &keys.kind, &KEYS_OF_KIND.map(|(kind, _)| (kind, kind)))?;
        check_keys_suit(kind, document)?;
        let effort = effort.or(keys.effort).unwrap_or(1.0);
        within("effort", effort, limits::EFFORT)?;
        let variant = find_variant(document, &keys.variant)?;
        let mut loader = Loader {
            document,
            keys,
            variant: changed(document, &variant, &keys.rules, &keys.position, &keys.diagram)?,
            player: Layers::new(&keys.player())?,
            effort,
            shelf: Shelf::default(),
            proposals: Vec::new(),
            settings: Vec::new(),
        };
        let design = match kind {
            "balance" => Design::Balance(loader.balance()?),
            "match" => Design::Match(loader.contest()?),
            _ => Design::Tune(loader.tune()?),
        };
        loader.finish(design)
    }

    fn finish(self, design: Design) -> Result<Submission, Fault> {
        let seed = self.keys.seed.unwrap_or(1);
        let stem = Path::new(self.document.source.name()).file_stem().unwrap_or_default().to_string_lossy();
        let usual_caps =
            self.settings.iter().map(|setting| setting.about.max_plies.unwrap_or(DEFAULT_MAX_PLIES));
        if let Some(tune) = design.tune() {
            let key = if let Design::Tune(_) = design { "fit.model" } else { "tune.fit.model" };
            self.variants()
                .try_for_each(|variant| tune.check_model(&variant?))
                .map_err(|error| Fault::at(key, error))?;
        }
        let mut plan = Plan {
            format: PLAN_FORMAT,
            name: self.keys.name.as_deref().unwrap_or(&stem).trim().to_owned(),
            description: one_line(self.keys.description.as_deref()),
            signature: SIGNATURE.to_owned(),
            first_signature: None,
            seed,
            variant: self.variant.definition().clone(),
            max_plies: self.keys.max_plies.or(usual_caps.max()).unwrap_or(DEFAULT_MAX_PLIES),
            openings: self.openings(seed, &design)?,
            design,
            proposals: self.proposals,
            settings: self.settings,
            weights: self.shelf.sources(),
        };
        if plan.openings.book.iter().any(|line| line.position.is_some()) {
            plan.settings.iter_mut().for_each(|setting| setting.first_chooser = None);
        }
        plan.check_numbers()?;
        balance::cover_book(&mut plan);
        balance::afford_training(&mut plan);
        Ok(Submission { plan, blobs: self.shelf.blobs() })
    }

    /// A budget of games, times the effort. One that is out of range is left to be refused as it was written.
    fn games(&self, given: Option<u64>, usual: u64, least: u64) -> u64 {
        match given.unwrap_or(usual) {
            games if !(least..=limits::GAMES).contains(&games) => games,
            games => (libm::round(games as f64 * self.effort) as u64).clamp(least, limits::GAMES),
        }
    }

    fn openings(&self, seed: u64, design: &Design) -> Result<Openings, Fault> {
        let (keys, usual) = (&self.keys.openings, Openings::USUAL);
        let mut players =
            self.settings.iter().flat_map(|setting| &setting.players).flat_map(|it| [&it.a, &it.b]);
        // Only our own engine can vary its moves, and a file that says how to open gets just that.
        let is_varied = matches!(design, Design::Balance(_))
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
    fn variants(&self) -> impl ExactSizeIterator<Item = Result<Variant, InputError>> {
        self.proposals.iter().map(|proposal| {
            let variant = Variant::from_definition(&self.variant.definition().patched(&proposal.difference))?;
            Ok(variant.with_about(self.settings[proposal.setting].about.clone()))
        })
    }

    /// The index of this setting, which is added if it is new. Neighbours are the likeliest to match.
    fn intern(&mut self, setting: Setting) -> usize {
        self.settings.iter().rposition(|known| *known == setting).unwrap_or_else(|| {
            self.settings.push(setting);
            self.settings.len() - 1
        })
    }

    fn propose(&mut self, name: &str, description: Option<&str>, variant: &Variant, setting: usize) {
        self.proposals.push(Proposal {
            name: name.trim().to_owned(),
            description: one_line(description),
            difference: variant.definition().difference_from(self.variant.definition()),
            setting,
        });
    }
}

/// Whether the text is that of a variant file, and of no experiment.
pub(crate) fn is_variant(source: &Source) -> bool {
    let has = |document: Document, keys: [&str; 3]| {
        !document.has("kind") && keys.iter().any(|key| document.has(key))
    };
    Document::parse(source, None).is_ok_and(|document| has(document, ["extends", "family", "otn"]))
}

fn check_keys_suit(kind: &str, document: &Document) -> Result<(), Fault> {
    for (owner, keys) in KEYS_OF_KIND.into_iter().filter(|(owner, _)| *owner != kind) {
        if let Some(key) = keys.iter().find(|key| document.has(key)) {
            let remedy = format_args!("remove it, or set `kind = \"{owner}\"`");
            return Err(Fault::new(*key, format_args!("a {kind} experiment has no `{key}`"), remedy));
        }
    }
    Ok(())
}

fn find_variant(document: &Document, name: &str) -> Result<Variant, Fault> {
    let variant =
        document.folder.map_or_else(|| Variant::builtin(name), |folder| Variant::load(name, folder));
    variant.map_err(|error| Fault::at("variant", error))
}

fn changed(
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
fn undescribed(variant: Variant) -> Variant {
    let about = About { description: String::new(), ..variant.about().clone() };
    variant.with_about(about)
}

fn one_line(text: Option<&str>) -> String {
    text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}
