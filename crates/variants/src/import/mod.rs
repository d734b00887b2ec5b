//! Converts the sections of a Fairy-Stockfish `variants.ini` to variant files.

mod army;
mod castling;
mod caveats;
mod directions;
mod drops;
mod endings;
mod fen;
mod goals;
mod ini;
mod moves;
mod older;
mod pieces;
mod promotion;
mod remark;
mod royalty;
mod settings;
mod squares;
mod tables;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bismar_fairy::Spec;
use bismar_game::Definition;
use bismar_input::{InputError, Source, excerpt, nearest};
use serde::{Deserialize, Serialize};

use self::army::Army;
use self::fen::Fen;
use self::ini::{Entry, Section};
pub use self::remark::Remark;
use self::settings::Settings;
use crate::{Family, Variant};

/// What became of one section.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Imported {
    pub name: String,
    pub line: usize,
    /// The variant file. There is one exactly if nothing is `refused`.
    pub toml: Option<String>,
    pub refused: Vec<Remark>,
    /// Keys that are no rules.
    pub ignored: Vec<Remark>,
    /// Keys whose rule is ours in a slightly different form.
    pub approximated: Vec<Remark>,
}

type Parents = BTreeMap<String, Settings>;

static BUILT_IN_PARENTS: LazyLock<Parents> = LazyLock::new(|| {
    let text = include_str!("../../../../configs/import/parents.ini");
    let sections = Source::new("parents.ini", text).and_then(|source| ini::sections(&source));
    let mut parents = Parents::new();
    for section in sections.expect("the built-in parents are well formed") {
        let settings = inherit(&section, &parents).expect("a parent comes before its children");
        parents.insert(section.name.to_lowercase(), settings.without_lines());
    }
    parents
});

/// Converts every section, in the file's order. Only a file that is no ini file at all is an error.
pub fn import(source: &Source) -> Result<Vec<Imported>, InputError> {
    let mut parents = BUILT_IN_PARENTS.clone();
    let import_one = |section: Section| {
        let (name, line) = (section.name.clone(), section.line);
        let mut imported =
            Imported { name, line, toml: None, refused: vec![], ignored: vec![], approximated: vec![] };
        match inherit(&section, &parents) {
            Ok(settings) => {
                imported.fill(&settings);
                parents.insert(section.name.to_lowercase(), settings);
            }
            Err(remark) => imported.refused.push(remark),
        }
        let cause = "it stands above every section, where Fairy-Stockfish does not read it either";
        let stray = |entry: &Entry| Remark {
            key: excerpt(&entry.key, 60),
            line: entry.line,
            cause: cause.to_owned(),
        };
        imported.ignored.splice(..0, section.strays.iter().map(stray));
        imported
    };
    Ok(ini::sections(source)?.into_iter().map(import_one).collect())
}

fn inherit(section: &Section, parents: &Parents) -> Result<Settings, Remark> {
    let Some(parent) = &section.parent else { return Ok(older::applied(Settings::default(), section)) };
    let inherited = parents.get(&parent.to_lowercase()).ok_or_else(|| {
        let remedy = nearest(parent, parents.keys())
            .map_or("define it above this section".to_owned(), |name| format!("did you mean `{name}`?"));
        Remark {
            key: String::new(),
            line: section.line,
            cause: format!("the parent `{parent}` is unknown: {remedy}"),
        }
    })?;
    Ok(older::applied(inherited.clone(), section))
}

impl Imported {
    fn fill(&mut self, settings: &Settings) {
        (self.refused, self.ignored) = (settings.faults(), settings.ignored());
        if !self.refused.is_empty() {
            return;
        }
        match convert(&self.name, settings) {
            Ok((variant, caveats)) => {
                self.approximated = [settings.caveats(), caveats].concat();
                self.approximated.dedup();
                self.toml = Some(self.file(&variant));
            }
            Err(remark) => self.refused.push(remark),
        }
    }

    fn file(&self, variant: &Variant) -> String {
        let caveat = |remark: &Remark| format!("# {}: {}.\n", remark.key, remark.cause);
        let caveats: String = self.approximated.iter().map(caveat).collect();
        let names = format!("\nnames = {{ uci = [\"{}\"] }}\n\n", self.name);
        caveats + &variant.to_toml().replacen("\n\n", &names, 1)
    }
}

/// Also says how the variant differs from the section.
fn convert(name: &str, settings: &Settings) -> Result<(Variant, Vec<Remark>), Remark> {
    let mut spec = Spec::deserialize(settings.given_keys()).expect("the table of keys gives valid ones");
    (spec.files, spec.ranks) = settings.size();
    let fen = Fen::read(settings)?;
    let army = Army::muster(settings, &fen)?;
    let mut caveats = pieces::add(&mut spec, settings, &army, &fen)?;
    promotion::add(&mut spec, settings, &army)?;
    drops::add(&mut spec, settings, &army)?;
    let rights = castling::add(&mut spec, settings, &army, &fen)?;
    endings::add(&mut spec, settings, &army, &fen)?;
    goals::add(&mut spec, settings, &army);
    royalty::add(&mut spec, settings, &army, &fen)?;
    caveats.extend(caveats::of_rules(&spec, settings, &army));
    let mut keys: BTreeMap<_, _> =
        serde_json::to_value(&spec).and_then(serde_json::from_value).expect("a spec is a table");
    let more = [("family", Family::Fairy.name()), ("title", name), ("position", &fen.text(&rights))];
    keys.extend(more.map(|(key, value)| (key.to_owned(), value.into())));
    let variant =
        Variant::from_definition(&Definition(keys)).map_err(|error| settings.refuse("", error.message()))?;
    Ok((variant, caveats))
}
