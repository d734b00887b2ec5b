//! From the keys of a variant file to rules and a start position, and back.

use std::sync::{Arc, LazyLock};

use bismar_fairy::spec::Notation;
use bismar_fairy::{Fairy, Fault, Position, Rules, Spec, study, text};
use bismar_input::InputError;
use quick_cache::sync::Cache;
use serde_json::{Map, Value};

use super::keys;
use crate::start::Start;
use crate::{Changes, Switch};

const BOARD_KEYS: [&str; 2] = ["position", "diagram"];

pub struct Setup(Box<Position>);

impl Setup {
    pub fn build(base: Option<&Setup>, changes: &Changes) -> Result<Setup, InputError> {
        let spec = keys::changed_spec(base.map(|base| &base.rules().spec), changes)?;
        let rules = compiled(spec).map_err(|fault| changes.blame(&fault.keys.clone(), from_fault(fault)))?;
        let written = match Start::of(base, changes)? {
            Start::Position(board) | Start::Diagram(board) => board.read::<String>()?,
            Start::Inherited(base) => base.start_for_heir(base.rules().spec.castling == rules.spec.castling),
        };
        let blame = |error| changes.blame(&[&BOARD_KEYS[..], &["pieces", "files", "ranks"]].concat(), error);
        let mut position =
            text::parse_position(&rules, &written).map_err(|fault| blame(from_fault(fault)))?;
        if let Some(outcome) = position.outcome() {
            let message = format!("the game is already over at the start ({})", outcome.ending);
            return Err(blame(InputError::with_remedy(message, "give a position in which play can begin")));
        }
        Ok(Setup(position.into()))
    }

    /// The start as text that says which form it has, and so reads the same under other rules.
    pub fn start_for_heir(&self, castles_alike: bool) -> String {
        let form = if self.rules().spec.notation == Notation::Usi { "sfen" } else { "fen" };
        let text = format!("{form} {}", text::position_text(&self.0));
        // Other castlings need other rights, and a FEN that names none gets all that its board allows.
        if castles_alike { text } else { text.split(' ').take(3).collect::<Vec<_>>().join(" ") }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        self.0.shared_rules()
    }

    pub fn without_history(&self) -> Setup {
        Setup(study::without_history(&self.0).into())
    }

    pub fn start(&self) -> Fairy {
        Fairy::new(*self.0.clone())
    }

    pub fn drawn_position(&self, seed: u64) -> Option<String> {
        study::shuffled(&self.0, seed)
    }

    pub fn unequal_armies(&self, seed: u64) -> Option<String> {
        study::unequal_armies(&self.0, seed)
    }

    pub fn game_at(&self, position: &str) -> Result<Fairy, InputError> {
        text::parse_position(self.rules(), position).map(Fairy::new).map_err(from_fault)
    }

    pub fn keys(&self) -> Map<String, Value> {
        let mut keys = keys::essential_keys(&self.rules().spec);
        keys.insert("position".to_owned(), text::position_text(&self.0).into());
        keys
    }

    pub fn switches(&self) -> Vec<Switch> {
        keys::switches(&self.rules().spec)
    }
}

fn from_fault(fault: Fault) -> InputError {
    InputError::with_remedy(fault.message, fault.remedy)
}

/// Every ticket and every proposal names its rules afresh, and most name the same.
fn compiled(spec: Spec) -> Result<Arc<Rules>, Fault> {
    static COMPILED: LazyLock<Cache<String, Arc<Rules>>> = LazyLock::new(|| Cache::new(16));
    COMPILED.get_or_insert_with(&format!("{spec:?}"), || Rules::new(spec).map(Arc::new))
}
