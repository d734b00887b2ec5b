//! An experiment file's TOML, kept so that a fault found later can point at its key.

use std::path::{Path, PathBuf};

use bismar_input::{InputError, Source, Span, did_you_mean};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::FileKeys;
use crate::plan::validate::Fault;

pub(super) struct Document<'a> {
    pub source: &'a Source,
    /// What its paths are relative to. Without one it may name no file.
    pub folder: Option<&'a Path>,
    root: Spanned<DeTable<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source, folder: Option<&'a Path>) -> Result<Self, InputError> {
        let mut root = source.parse_toml()?;
        lower_keys(root.get_mut()).map_err(|span| source.error(span, "this key is set twice", "keep one"))?;
        Ok(Document { source, folder, root })
    }

    pub fn keys(&self) -> Result<FileKeys, InputError> {
        self.source.deserialize(self.root.clone()).map_err(|error| match error.message() {
            message @ "the key `kind` is missing" => self.source.error(
                0..0,
                message,
                "begin the file with `kind = \"balance\"`, or see `bismar new`",
            ),
            _ => error,
        })
    }

    pub fn has(&self, top_level_key: &str) -> bool {
        self.root.get_ref().contains_key(top_level_key)
    }

    /// Points at the fault's key, or else at the nearest table around it that the file has.
    pub fn blame(&self, fault: Fault) -> InputError {
        self.source.locate(find_in_table(self.root.get_ref(), &fault.key).unwrap_or(0..0), fault.error)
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
pub(super) fn word<T: Copy>(key: &str, text: &str, known: &[(&str, T)]) -> Result<T, Fault> {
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
        let is_foreign = matches!(name.as_str(), "params" | "rules") && value.get_ref().is_table();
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

fn find_in_table(table: &DeTable, path: &str) -> Option<Span> {
    let (head, rest) = if table.contains_key(path) { (path, "") } else { path.split_once('.')? };
    Some(find(table.get(head)?, rest))
}

fn find(value: &Spanned<DeValue>, path: &str) -> Span {
    let inner = match value.get_ref() {
        DeValue::Table(table) => find_in_table(table, path),
        DeValue::Array(list) => {
            let (head, rest) = path.split_once('.').unwrap_or((path, ""));
            head.parse().ok().and_then(|index: usize| list.get(index)).map(|item| find(item, rest))
        }
        _ => None,
    };
    inner.unwrap_or(value.span())
}
