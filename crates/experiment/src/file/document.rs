//! An experiment file's TOML, kept so that a fault found later can point at its key.

use std::path::{Path, PathBuf};

use bismar_input::{InputError, Source, Span, did_you_mean};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::check::Fault;

pub(crate) struct Document<'a> {
    pub source: &'a Source,
    /// What its paths are relative to. Without one it may name no file.
    pub folder: Option<&'a Path>,
    root: Spanned<DeTable<'a>>,
}

/// The value of a key that takes a single value, or else a list or a table.
#[derive(JsonSchema)]
#[schemars(untagged, inline, description = "")]
pub(crate) enum Either<One, Many> {
    One(One),
    Many(Many),
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source, folder: Option<&'a Path>) -> Result<Self, InputError> {
        let mut root = source.parse_toml()?;
        lower_keys(root.get_mut()).map_err(|span| source.error(span, "this key is set twice", "keep one"))?;
        Ok(Document { source, folder, root })
    }

    /// Reads the top-level keys that have these `names`.
    pub fn keys<T: DeserializeOwned>(&self, names: &[&str]) -> Result<T, InputError> {
        let named = self.root.get_ref().iter().filter(|(key, _)| names.contains(&key.get_ref().as_ref()));
        let table = named.map(|(key, value)| (key.clone(), value.clone())).collect();
        if !self.has("kind") {
            let remedy = "begin the file with `kind = \"balance\"`, or see `bismar new`";
            return Err(self.source.error(0..0, "the key `kind` is missing", remedy));
        }
        self.source.deserialize(&Spanned::new(self.root.span(), DeValue::Table(table)))
    }

    /// Reads a dotted `key` by the shape of its value. An untagged enum would lose the place and the cause of a fault.
    pub fn either<One, Many>(&self, key: &str) -> Result<Either<One, Many>, Fault>
    where
        One: DeserializeOwned,
        Many: DeserializeOwned,
    {
        let value = find_in_table(self.root.get_ref(), key).expect("the file has the key");
        let either = match value.get_ref() {
            DeValue::Array(_) | DeValue::Table(_) => self.source.deserialize(value).map(Either::Many),
            _ => self.source.deserialize(value).map(Either::One),
        };
        either.map_err(|error| Fault::at(key, error))
    }

    /// Refuses a top-level key that is none of these.
    pub fn check_keys(&self, known: &[&str]) -> Result<(), InputError> {
        let unknown = self.root.get_ref().keys().find(|key| !known.contains(&key.get_ref().as_ref()));
        unknown.map_or(Ok(()), |key| {
            let name = key.get_ref();
            Err(self.source.error(
                key.span(),
                format_args!("unknown key `{name}`"),
                did_you_mean(name, known),
            ))
        })
    }

    pub fn has(&self, top_level_key: &str) -> bool {
        self.root.get_ref().contains_key(top_level_key)
    }

    /// Points at the fault's key, or else at the nearest table around it that the file has.
    pub fn blame(&self, fault: Fault) -> InputError {
        let span = find_in_table(self.root.get_ref(), &fault.key).map_or(0..0, Spanned::span);
        self.source.locate(span, fault.error)
    }

    /// The path of a file that the experiment names.
    pub fn path(&self, key: &str, name: &str) -> Result<PathBuf, Fault> {
        let Some(folder) = self.folder else {
            let remedy = "save the experiment beside that file, and send both with `bismar submit`";
            return Err(Fault::new(key, format_args!("the file `{name}` cannot be read from here"), remedy));
        };
        // A file written on Windows may part its folders with backslashes.
        let path = folder.join(name);
        Ok(if path.exists() { path } else { folder.join(name.replace('\\', "/")) })
    }
}

/// The meaning of a word from a fixed list, in any letter case.
pub(crate) fn word<T: Copy>(key: &str, text: &str, known: &[(&str, T)]) -> Result<T, Fault> {
    let folded = text.trim().to_lowercase().replace(['_', ' '], "-");
    known.iter().find(|(name, _)| *name == folded).map(|(_, value)| *value).ok_or_else(|| {
        let what = key.rsplit('.').next().unwrap_or(key);
        Fault::new(
            key,
            format_args!("unknown {what} `{text}`"),
            did_you_mean(text, known.iter().map(|(name, _)| name)),
        )
    })
}

/// Fails with the place of a key that differs from another only in case.
fn lower_keys(table: &mut DeTable) -> Result<(), Span> {
    for (key, mut value) in std::mem::take(table) {
        let name = key.get_ref().to_lowercase();
        // Names under these keys belong to an engine or a variant.
        let is_foreign = matches!(name.as_str(), "params" | "rules" | "files") && value.get_ref().is_table();
        if !is_foreign {
            lower_keys_within(value.get_mut())?;
        }
        if table.insert(Spanned::new(key.span(), name.into()), value).is_some() {
            return Err(key.span());
        }
    }
    Ok(())
}

fn lower_keys_within(value: &mut DeValue) -> Result<(), Span> {
    match value {
        DeValue::Table(table) => lower_keys(table),
        DeValue::Array(list) => list.iter_mut().try_for_each(|item| lower_keys_within(item.get_mut())),
        _ => Ok(()),
    }
}

type Value<'a> = Spanned<DeValue<'a>>;

/// The value at a dotted path, or else the nearest one around it.
fn find_in_table<'t, 'a>(table: &'t DeTable<'a>, path: &str) -> Option<&'t Value<'a>> {
    let (head, rest) = if table.contains_key(path) { (path, "") } else { path.split_once('.')? };
    Some(find(table.get(head)?, rest))
}

fn find<'t, 'a>(value: &'t Value<'a>, path: &str) -> &'t Value<'a> {
    let inner = match value.get_ref() {
        DeValue::Table(table) => find_in_table(table, path),
        DeValue::Array(list) => {
            let (head, rest) = path.split_once('.').unwrap_or((path, ""));
            head.parse().ok().and_then(|index: usize| list.get(index)).map(|item| find(item, rest))
        }
        _ => None,
    };
    inner.unwrap_or(value)
}
