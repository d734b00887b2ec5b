//! From the keys of a variant file to rules and a start position, and back.

use std::sync::{Arc, LazyLock};

use bismar_fairy::spec::Notation;
use bismar_fairy::{Fairy, Fault, Position, Rules, Spec, study, text};
use bismar_game::Side;
use bismar_input::InputError;
use quick_cache::sync::Cache;

use super::blame::blame;
use super::keys::{self, Keys};
use super::lapse;
use super::lineage::Lineage;
use crate::start::Start;
use crate::{Changes, Switch};

pub struct Setup(pub(super) Box<Position>);

impl Setup {
    /// `parent` is the name of `base`.
    pub fn build(base: Option<&Setup>, parent: &str, changes: &Changes) -> Result<Setup, InputError> {
        let lineage = Lineage { parent, inherited: base.map(Setup::keys).unwrap_or_default(), changes };
        let mut keys = keys::changed_keys(lineage.inherited.clone(), changes)?;
        keys.remove("position");
        let homeless = lapse::remove_misfits(&mut keys, &lineage);
        let (key, written) = match Start::of(base, changes)? {
            Start::Position(board) => ("position", Some(board.read::<String>()?)),
            Start::Diagram(board) => ("diagram", Some(board.read::<String>()?)),
            Start::Inherited(_) => ("position", None),
        };
        let set_up = |keys: &Keys| {
            let rules = compiled(keys::spec_of(keys))?;
            let inherited = || Some(base?.start_for_heir(base?.rules().spec.castling == rules.spec.castling));
            playable(&rules, &written.clone().or_else(inherited).unwrap_or_default())
                .map_err(|fault| Fault { keys: [&[key], &fault.keys[..]].concat(), ..fault })
        };
        let checked = |keys: &Keys| {
            set_up(keys).map_err(|fault| blame(&fault, keys, &lineage, &|keys| set_up(keys).err()))
        };
        let mut position = checked(&keys)?;
        if !homeless.is_empty() {
            lapse::set_homes(&mut keys, &homeless, &position);
            position = checked(&keys)?;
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

    /// The text of the start with these cells holding the pieces of these letters.
    pub fn start_with(&self, men: &[(&str, &str)]) -> Result<String, InputError> {
        let rules = self.rules();
        let place = |&(cell, letter): &(&str, &str)| {
            let square = rules
                .geometry
                .squares
                .iter()
                .find(|&it| text::square_text(rules, it, rules.spec.notation) == cell);
            let kind = rules.kinds().find(|&kind| rules.piece_type(kind).id.eq_ignore_ascii_case(letter));
            let side = if letter.contains(char::is_lowercase) { Side::B } else { Side::A };
            let misfit = || InputError::new(format!("this game has no cell {cell}, or no piece {letter}"));
            square.zip(kind.map(|kind| rules.piece(side, kind))).ok_or_else(misfit)
        };
        Ok(study::with_pieces(&self.0, &men.iter().map(place).collect::<Result<Vec<_>, _>>()?))
    }

    pub fn game_at(&self, position: &str) -> Result<Fairy, InputError> {
        text::parse_position(self.rules(), position).map(Fairy::new).map_err(from_fault)
    }

    pub fn keys(&self) -> Keys {
        let mut keys = keys::essential_keys(&self.rules().spec);
        keys.insert("position".to_owned(), text::position_text(&self.0).into());
        keys
    }

    pub fn switches(&self) -> Vec<Switch> {
        keys::switches(&self.rules().spec)
    }
}

fn playable(rules: &Arc<Rules>, start: &str) -> Result<Position, Fault> {
    let mut position = text::parse_position(rules, start)?;
    match position.outcome() {
        None => Ok(position),
        Some(outcome) => Err(Fault::new(
            format_args!("the game is already over at the start ({})", outcome.ending),
            "give a position in which play can begin",
        )),
    }
}

pub(super) fn from_fault(fault: Fault) -> InputError {
    InputError::with_remedy(fault.message, fault.remedy)
}

/// Every ticket and every proposal names its rules afresh, and most name the same.
pub(super) fn compiled(spec: Spec) -> Result<Arc<Rules>, Fault> {
    static COMPILED: LazyLock<Cache<String, Arc<Rules>>> = LazyLock::new(|| Cache::new(16));
    COMPILED.get_or_insert_with(&format!("{spec:?}"), || Rules::new(spec).map(Arc::new))
}
