//! From the keys of a variant file to rules and a start position, and back.

use std::sync::LazyLock;

use bismar_game::{Game, Side};
use bismar_input::InputError;
use bismar_tafl::study::{self, Fault};
use bismar_tafl::text::{self, TextError, otn};
use bismar_tafl::{ATTACKERS, Point, Position, Region, Rules, Size, Tafl};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::Changes;
use crate::changes::{Change, to_keys};
use crate::start::Start;

const BOARD_KEYS: [&str; 3] = ["position", "diagram", "otn"];
/// The keys that take a region. They read their own words, since a space parts a region's items.
const REGION_KEYS: [&str; 8] =
    ["goal", "throne", "corners", "hostile", "hostile_when_occupied", "no_stop", "no_cross", "no_entry"];

pub static DEFAULTS: LazyLock<Map<String, Value>> = LazyLock::new(|| to_keys(&Rules::default()));

pub fn keys() -> impl Iterator<Item = &'static str> + Clone {
    BOARD_KEYS.into_iter().chain(["first_move"]).chain(DEFAULTS.keys().map(String::as_str))
}

/// The name in the rules string among `changes`, if there is one.
pub fn otn_name(changes: &Changes) -> Option<String> {
    read_text(changes.find(&["otn"])?, otn::parse_rules).ok()?.name
}

#[derive(Clone)]
pub struct Setup {
    pub rules: Rules,
    pub position: Position,
}

impl Setup {
    pub fn build(base: Option<&Setup>, changes: &Changes) -> Result<Setup, InputError> {
        let setup = Setup::sketch(base, changes)?;
        setup
            .check()
            .map_err(|fault| changes.blame(&[&BOARD_KEYS[..], &fault.keys].concat(), from_fault(fault)))?;
        Ok(setup)
    }

    /// Its array need not be a start.
    pub fn sketch(base: Option<&Setup>, changes: &Changes) -> Result<Setup, InputError> {
        let otn = changes.find(&["otn"]).map(|change| read_text(change, otn::parse_rules)).transpose()?;
        let replaced = otn.map(|otn| Setup { rules: otn.rules, position: otn.position });
        let base = replaced.as_ref().or(base);
        let position = changed_position(base.map(|base| &base.position), changes)?;
        let rules = changed_rules(base.map(|base| &base.rules), position.size, changes)?;
        study::check_points(&rules, position.size).map_err(|fault| blame_rule(changes, fault))?;
        Ok(Setup { rules, position })
    }

    /// Refuses a start that the rules do not allow, or that leaves nothing to play.
    pub fn check(&self) -> Result<(), Fault> {
        match study::check_position(&self.rules, &self.position)?.outcome() {
            None if self.position.berserker.is_none() => Ok(()),
            None => Err(Fault {
                keys: Vec::new(),
                message: "the start is in the middle of a turn".to_owned(),
                remedy: "leave out the point after the side to move".to_owned(),
            }),
            Some(outcome) => Err(Fault {
                keys: vec!["goal", "encirclement", "encircled", "exit_fort", "first_move"],
                message: format!("the game is already over at the start ({})", outcome.ending),
                remedy: "give a position in which play can begin".to_owned(),
            }),
        }
    }

    pub fn without_history(&self) -> Setup {
        Setup { rules: self.rules.without_history(), position: self.position.clone() }
    }

    pub fn start(&self) -> Tafl {
        Tafl::new(&self.rules, &self.position)
    }

    pub fn game_at(&self, position: &str) -> Result<Tafl, InputError> {
        let position = text::parse_position(position, self.position.turn).map_err(from_text)?;
        study::check_position(&self.rules, &position).map_err(from_fault)
    }

    pub fn is_idle(&self, key: &str) -> bool {
        study::idle_switches(&self.rules, self.position.size).any(|(idle, _)| idle == key)
    }

    /// Leaves out each key that has its default or no effect, so that equal games are equal here.
    pub fn keys(&self) -> Map<String, Value> {
        let mut keys = to_keys(&self.rules);
        keys.retain(|key, value| DEFAULTS[key] != *value && !self.is_idle(key));
        keys.insert("position".to_owned(), text::board_text(&self.position).into());
        if self.position.turn != ATTACKERS {
            keys.insert("first_move".to_owned(), text::side_name(self.position.turn).into());
        }
        keys
    }
}

pub fn from_text(error: TextError) -> InputError {
    InputError::with_remedy(error.message, error.remedy)
}

pub fn from_fault(fault: Fault) -> InputError {
    InputError::with_remedy(fault.message, fault.remedy)
}

fn changed_rules(base: Option<&Rules>, size: Size, changes: &Changes) -> Result<Rules, InputError> {
    let mut keys = base.map(to_keys).unwrap_or_default();
    for change in changes.0.iter().filter(|change| DEFAULTS.contains_key(&change.key)) {
        let value = match change.key.as_str() {
            key if REGION_KEYS.contains(&key) || key == "piece_ranges" => change.value.clone(),
            "camps" => spelt_out(tidy(&change.value, &DEFAULTS["camps"]), size),
            key => tidy(&change.value, &DEFAULTS[key]),
        };
        bismar_input::from_json::<Rules>(&json!({ &change.key: value }))
            .map_err(|error| blame_entry(change, error).about(format_args!("`{}`", change.key)))?;
        keys.insert(change.key.clone(), value);
    }
    let mut rules = Rules::deserialize(keys).expect("each key was read alone");
    rules.camps.sort();
    rules.camps.dedup();
    study::check_rules(&rules).map_err(|fault| blame_rule(changes, fault))?;
    check_effect(&rules, size, changes)?;
    Ok(rules)
}

/// Points at the first of the fault's keys that was changed, or else at the board.
fn blame_rule(changes: &Changes, fault: Fault) -> InputError {
    match fault.keys.iter().find_map(|key| changes.find(&[key])) {
        Some(change) => blame_entry(change, from_fault(fault)),
        None => changes.blame(&BOARD_KEYS, from_fault(fault)),
    }
}

/// In a table, points at the entry that has what the message first quotes.
fn blame_entry(change: &Change, error: InputError) -> InputError {
    let Some(table) = change.value.as_object() else { return change.blame(error) };
    let quoted = error.message().split('`').nth(1).unwrap_or_default().to_lowercase();
    let has_it = |(name, value): &(&String, &Value)| {
        let text = format!("{name} {value}").to_lowercase();
        text.split([' ', ',', '"', '[', ']']).any(|word| word == quoted)
    };
    change.blame_within(table.iter().find(has_it).map(|(name, _)| name.as_str()).as_slice(), error)
}

/// Forgives letter case, `_` for `-`, and a list written as text with commas.
fn tidy(value: &Value, default: &Value) -> Value {
    let word = |text: &str| Value::from(text.trim().to_lowercase().replace(['_', ' '], "-"));
    match value {
        Value::String(text) if default.is_array() => {
            text.split(['[', ']', ',', ' ']).filter(|item| !item.is_empty()).map(word).collect()
        }
        Value::String(text) if default.is_string() => word(text),
        Value::Array(items) => items.iter().map(|item| item.as_str().map_or(item.clone(), word)).collect(),
        other => other.clone(),
    }
}

/// A list of points, with those of each block, rank or file of the board in its place.
fn spelt_out(list: Value, size: Size) -> Value {
    let points = |item: &Value| {
        let region = item.as_str().and_then(|text| text.parse::<Region>().ok());
        match region.filter(|region| region.overhang(size).is_none()) {
            Some(region) => region.points(size).iter().map(|point: Point| point.to_string().into()).collect(),
            None => vec![item.clone()],
        }
    };
    list.as_array().map(|items| items.iter().flat_map(points).collect()).unwrap_or(list)
}

/// Whoever sets a switch expects it to act. An inherited one may lie idle.
fn check_effect(rules: &Rules, size: Size, changes: &Changes) -> Result<(), InputError> {
    for (key, need) in study::idle_switches(rules, size) {
        if let Some(change) = changes.find(&[key]).filter(|_| to_keys(rules)[key] != DEFAULTS[key]) {
            let message = format!("`{key}` has no effect without {need}");
            return Err(change.blame(InputError::with_remedy(message, "set that too, or remove this key")));
        }
    }
    Ok(())
}

fn changed_position(base: Option<&Position>, changes: &Changes) -> Result<Position, InputError> {
    let first_move = changes.find(&["first_move"]);
    let turn = match first_move {
        Some(change) => read_text(change, text::parse_side)?,
        None => base.map_or(ATTACKERS, |base| base.turn),
    };
    let position = read_board(base, changes, turn)?;
    match first_move {
        Some(change) if position.turn != turn => Err(change.blame(InputError::with_remedy(
            format!("`position` gives the first move to the {}", text::side_name(position.turn)),
            "name the side only once",
        ))),
        _ => Ok(position),
    }
}

fn read_board(base: Option<&Position>, changes: &Changes, turn: Side) -> Result<Position, InputError> {
    match Start::of(base, changes)? {
        Start::Position(position) => read_text(position, |written| text::parse_position(written, turn)),
        Start::Diagram(diagram) => read_text(diagram, |written| text::parse_diagram(written, turn)),
        Start::Inherited(base) => Ok(Position { turn, ..base.clone() }),
    }
}

fn read_text<T>(change: &Change, parse: impl FnOnce(&str) -> Result<T, TextError>) -> Result<T, InputError> {
    parse(&change.read::<String>()?).map_err(|error| match error.line {
        Some(line) => change.blame_line(line, from_text(error)),
        None => change.blame(from_text(error)),
    })
}
