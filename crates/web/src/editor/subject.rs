//! The game that the form is showing: the file's own, or one proposal's.

use bismar_input::InputError;
use bismar_variants::{Changes, Man, Sketch, Variant};
use serde_json::{Map, Value};

use super::file::{File, is_same_key};

const STARTS: [&str; 2] = ["position", "diagram"];
/// So many keys are left out in turn, to find the one that spoils the drawing.
const MOST_SUSPECTS: usize = 64;

pub struct Subject {
    /// What the paths of its keys begin with.
    pub prefix: String,
    /// The game without its keys.
    pub parent: Sketch,
    /// With as many of its keys as make sense.
    pub sketch: Sketch,
    /// Whether the start that is drawn is not the file's, which could not be read.
    lacks_start: bool,
}

pub fn prefix_of(proposal: Option<usize>) -> String {
    proposal.map(|place| format!("proposal.{place}.")).unwrap_or_default()
}

impl Subject {
    pub fn of(file: &File, proposal: Option<usize>) -> Result<Subject, InputError> {
        let (prefix, parent) = (prefix_of(proposal), Subject::parent(file, proposal)?);
        let all = keys(file, &prefix);
        let fewer = suspects(&all).into_iter().take(MOST_SUSPECTS).map(|path| without(all.clone(), &path));
        let mut attempts = [all.clone()].into_iter().chain(fewer);
        let found = attempts.find_map(|keys| Some((parent.with(&changes(&keys)).ok()?, keys)));
        let (sketch, used) = found.unwrap_or_else(|| (parent.clone(), Map::new()));
        let lacks_start = all
            .keys()
            .any(|key| STARTS.iter().any(|start| is_same_key(key, start)) && !used.contains_key(key));
        Ok(Subject { prefix, parent, sketch, lacks_start })
    }

    /// With every one of its keys.
    pub fn whole(file: &File, proposal: Option<usize>) -> Result<Sketch, InputError> {
        Subject::parent(file, proposal)?.with(&changes(&keys(file, &prefix_of(proposal))))
    }

    fn parent(file: &File, proposal: Option<usize>) -> Result<Sketch, InputError> {
        match (file.get(&format!("{}variant", prefix_of(proposal))).as_str(), proposal) {
            (None, Some(_)) => Ok(Subject::of(file, None)?.sketch),
            (name, _) => Ok(Variant::builtin(name.unwrap_or_default())?.sketch()),
        }
    }

    pub fn path(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    /// Those that an edit may begin from.
    pub fn men(&self) -> Result<Vec<Man>, InputError> {
        let unread =
            InputError::with_remedy("the start in the file cannot be read", "mend it, or reset the array");
        if self.lacks_start { Err(unread) } else { Ok(self.sketch.men()) }
    }

    pub fn clear_start(&self, file: &mut File) {
        for key in STARTS {
            file.set(&self.path(key), Value::Null);
            file.set(&self.path(&format!("rules.{key}")), Value::Null);
        }
    }

    pub fn set_start(&self, file: &mut File, (key, text): (&str, String)) {
        if file.get(&self.path(key)).is_null() {
            self.clear_start(file);
        }
        file.set(&self.path(key), text);
    }
}

/// The game as an experiment would have it, if it can be played.
pub fn playable(file: &File, proposal: Option<usize>) -> Result<Variant, InputError> {
    let prefix = prefix_of(proposal);
    let parent = match (file.get(&format!("{prefix}variant")).as_str(), proposal) {
        (None, Some(_)) => playable(file, None)?,
        (name, _) => Variant::builtin(name.unwrap_or_default())?,
    };
    parent.with(&changes(&keys(file, &prefix)))
}

/// Writes a game at `prefix`, as changes to a built-in one.
pub fn write_game(file: &mut File, prefix: &str, game: &Variant) {
    let (parent, mut keys) = game.as_changes();
    let is_moved = game.definition().0.get("position") != parent.definition().0.get("position");
    file.set(&format!("{prefix}variant"), parent.id());
    file.set(&format!("{prefix}rules"), Value::Null);
    let pieces = keys.remove("pieces").unwrap_or_default();
    let starts = STARTS.map(|key| (key, keys.remove(key)));
    let needs_start = is_moved || !keys.is_empty() && game.fairy_rules().is_some();
    for (key, start) in starts {
        file.set(&format!("{prefix}{key}"), start.filter(|_| needs_start));
    }
    let words =
        [("title", game.title(), parent.title()), ("description", game.description(), parent.description())];
    keys.extend(
        words
            .into_iter()
            .filter(|it| it.1 != it.2 && !it.1.is_empty())
            .map(|it| (it.0.to_owned(), it.1.into())),
    );
    keys.extend(
        pieces.as_object().into_iter().flatten().map(|(id, piece)| (format!("pieces.{id}"), piece.clone())),
    );
    keys.into_iter().for_each(|(key, value)| file.set(&format!("{prefix}rules.{key}"), value));
}

fn keys(file: &File, prefix: &str) -> Map<String, Value> {
    let mut keys = file.get(&format!("{prefix}rules")).as_object().cloned().unwrap_or_default();
    let starts = STARTS.map(|key| (key.to_owned(), file.get(&format!("{prefix}{key}")).clone()));
    keys.extend(starts.into_iter().filter(|(_, start)| !start.is_null()));
    keys
}

fn changes(keys: &Map<String, Value>) -> Changes<'static> {
    keys.iter().fold(Changes::default(), |changes, (key, value)| changes.set(key, value.clone()))
}

/// The path of every entry, the inner ones first and the start last.
fn suspects(table: &Map<String, Value>) -> Vec<Vec<&str>> {
    let mut paths = Vec::new();
    for (key, value) in table {
        let inner = value.as_object().map(suspects).unwrap_or_default();
        paths.extend(inner.into_iter().chain([Vec::new()]).map(|path| [vec![key.as_str()], path].concat()));
    }
    paths.sort_by_key(|path| STARTS.contains(&path[0]));
    paths
}

fn without(mut keys: Map<String, Value>, path: &[&str]) -> Map<String, Value> {
    if let Some((last, outer)) = path.split_last() {
        outer
            .iter()
            .try_fold(&mut keys, |table, key| table.get_mut(*key)?.as_object_mut())
            .map(|table| table.remove(*last));
    }
    keys
}

#[cfg(test)]
mod tests {
    use bismar_variants::About;

    use super::*;

    #[test]
    fn any_game_is_written_as_changes_even_to_a_stranger() {
        for builtin in Variant::builtins() {
            let orphan =
                builtin.clone().with_about(About { ancestors: Vec::new(), ..builtin.about().clone() });
            for game in [builtin, &orphan] {
                let mut file = File::parse("").unwrap();
                write_game(&mut file, "", game);
                let again = playable(&file, None).unwrap_or_else(|error| panic!("{}: {error}", game.id()));
                assert_eq!(again.definition(), game.definition(), "{}", game.id());
            }
        }
    }

    #[test]
    fn a_game_is_still_drawn_without_its_king_or_with_one_bad_key() {
        let subject = |keys: &str| {
            Subject::of(&File::parse(&format!("variant = 'chess'\n{keys}")).unwrap(), None).unwrap()
        };
        assert_eq!(subject("position = '8/8/8/8/8/8/8/R7 w KQkq'").men().unwrap().len(), 1);
        let half_typed =
            subject("position = 'X7/8/8/8/8/8/8/8'\nrules.pieces.X = { name = 'ox', moves = 'Wf' }");
        assert_eq!(half_typed.sketch.board().kinds[half_typed.men().unwrap()[0].kind].name, "ox");
        assert!(subject("position = '8/8'").men().is_err());
    }
}
