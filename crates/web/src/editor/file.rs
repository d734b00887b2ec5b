//! An experiment file, changed key by key. Its comments, its order and the keys that the form lacks stay as they are.

use std::fmt;

use bismar_input::{InputError, Source};
use serde_json::Value;
use toml_edit::{ArrayOfTables, Document, DocumentMut, Item, Table, TableLike};

pub struct File {
    document: DocumentMut,
    values: Value,
}

/// As our readers compare keys.
pub fn is_same_key(one: &str, other: &str) -> bool {
    one.replace('-', "_").eq_ignore_ascii_case(&other.replace('-', "_"))
}

/// A path has dots between its keys, and a number for a place in a list.
impl File {
    pub fn parse(text: &str) -> Result<File, InputError> {
        let source = Source::new("experiment.toml", text)?;
        let values = source.toml()?;
        Ok(File { document: source.text().parse().map_err(InputError::new)?, values })
    }

    /// Null if it is not there.
    pub fn get(&self, path: &str) -> &Value {
        let inner = path.split('.').try_fold(&self.values, |value, key| match value {
            Value::Array(list) => list.get(key.parse::<usize>().ok()?),
            _ => value.as_object()?.iter().find(|(own, _)| is_same_key(own, key)).map(|(_, inner)| inner),
        });
        inner.unwrap_or(&Value::Null)
    }

    /// Null removes the key, and the tables that this leaves empty.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        let (keys, value) = (Vec::from_iter(path.split('.')), value.into());
        let written = toml::Value::try_from(&value).ok().and_then(|value| value.to_string().parse().ok());
        set(self.document.as_item_mut(), &keys, written);
        self.read_again();
    }

    /// Adds a table to a list of tables: an empty one, or a copy of the one at a place. Returns its own place.
    pub fn push(&mut self, key: &str, copied: Option<usize>) -> usize {
        let list = self.tables(key);
        let mut table = Table::new();
        table.extend(
            copied
                .and_then(|place| list.get(place))
                .into_iter()
                .flatten()
                .map(|(key, item)| (key, inline(item))),
        );
        list.push(table);
        let place = list.len() - 1;
        self.read_again();
        place
    }

    pub fn pull(&mut self, key: &str, place: usize) {
        let list = self.tables(key);
        if place < list.len() {
            list.remove(place);
        }
        self.read_again();
    }

    fn tables(&mut self, key: &str) -> &mut ArrayOfTables {
        let key = own_key(self.document.as_table(), key);
        let item = &mut self.document[&key];
        *item = Item::ArrayOfTables(std::mem::take(item).into_array_of_tables().unwrap_or_default());
        item.as_array_of_tables_mut().expect("it was just made one")
    }

    fn read_again(&mut self) {
        self.values = toml::from_str(&self.to_string()).unwrap_or_default();
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document.fmt(f)
    }
}

/// A table with a heading of its own would stay below the table that it was copied from.
fn inline(item: &Item) -> Item {
    let has_heading = item.as_table().is_some_and(|table| !table.is_dotted());
    if has_heading { item.clone().into_value().map_or_else(|same| same, Item::Value) } else { item.clone() }
}

fn own_key(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(own, _)| own).find(|own| is_same_key(own, key)).unwrap_or(key).to_owned()
}

fn set(item: &mut Item, keys: &[&str], value: Option<toml_edit::Value>) {
    let Some((key, rest)) = keys.split_first() else { return };
    if item.is_array() || item.is_array_of_tables() {
        if let Some(inner) = key.parse().ok().and_then(|place: usize| item.get_mut(place)) {
            set(inner, rest, value);
        }
        return;
    }
    let Some(table) = item.as_table_like_mut() else { return };
    let key = own_key(table, key);
    match (value, rest) {
        (None, []) => drop(table.remove(&key)),
        (Some(mut value), []) => match table.get_mut(&key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(&key, Item::Value(value))),
        },
        (value, _) => {
            let can_hold =
                |inner: &Item| inner.is_table_like() || inner.is_array() || inner.is_array_of_tables();
            if value.is_some() && !table.get(&key).is_some_and(can_hold) {
                let mut dotted = Table::new();
                dotted.set_dotted(true);
                table.insert(&key, Item::Table(dotted));
            }
            table.get_mut(&key).into_iter().zip([value]).for_each(|(inner, value)| set(inner, rest, value));
            if table.get(&key).and_then(Item::as_table_like).is_some_and(TableLike::is_empty) {
                table.remove(&key);
            }
        }
    }
}

/// The path of the innermost key whose value has a place in the text, given as its line and column from 1.
pub fn path_at(text: &str, line: usize, column: usize) -> Option<String> {
    let before = text.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum::<usize>();
    let at =
        before + text[before..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>();
    find(Document::parse(text).ok()?.as_item(), at)
}

fn find(item: &Item, at: usize) -> Option<String> {
    let below = |key: String, inner: &Item| find(inner, at).map(|path| format!("{key}.{path}"));
    let Some(table) = item.as_table_like() else {
        return (0..)
            .map_while(|place| Some((place, item.get(place)?)))
            .find_map(|(place, it)| below(place.to_string(), it));
    };
    table.iter().find_map(|(key, inner)| {
        let spans = [table.key(key).and_then(|key| key.span()), inner.span()];
        let is_here = spans.into_iter().flatten().any(|span| span.contains(&at));
        below(key.to_lowercase(), inner).or_else(|| is_here.then(|| key.to_lowercase()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const WRITTEN: &str = "# Mine\nKind = 'balance'\nSeed = 3 # lucky\nrules = { king_range = 2 }\n\n[[proposal]]\nname = 'One'\n[proposal.rules]\nexit_fort = true\n";

    #[test]
    fn an_edit_leaves_all_else_as_it_was_written() {
        let mut file = File::parse(&format!("\u{feff}{}", WRITTEN.replace('\n', "\r\n"))).unwrap();
        file.set("seed", 4);
        file.set("proposal.0.rules.exit_fort", false);
        assert_eq!(file.to_string(), WRITTEN.replace('3', "4").replace("true", "false"));
        file.set("rules.pieces.+P.moves", "K");
        assert_eq!(
            (file.get("rules.pieces.+p.moves"), file.get("rules.king-range")),
            (&"K".into(), &2.into())
        );
        file.set("rules.pieces.+P.moves", Value::Null);
        file.set("rules.king_range", Value::Null);
        assert!(file.get("rules").is_null() && file.to_string().starts_with("# Mine\nKind"));
    }

    #[test]
    fn a_copy_of_a_proposal_has_its_own_rules() {
        let mut file = File::parse(WRITTEN).unwrap();
        assert_eq!(file.push("proposal", Some(0)), 1);
        file.set("proposal.1.rules.exit_fort", false);
        assert_eq!(
            [0, 1].map(|at| file.get(&format!("proposal.{at}.rules.exit_fort")).clone()),
            [true, false]
        );
        file.pull("proposal", 0);
        assert_eq!(
            file.get("proposal"),
            &serde_json::json!([{ "name": "One", "rules": { "exit_fort": false } }])
        );
    }

    #[test]
    fn a_place_in_the_text_has_its_key() {
        let paths = [(3, 8), (4, 24), (9, 13)].map(|(line, column)| path_at(WRITTEN, line, column).unwrap());
        assert_eq!(paths, ["seed", "rules.king_range", "proposal.0.rules.exit_fort"]);
    }
}
