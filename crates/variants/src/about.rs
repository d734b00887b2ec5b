use std::collections::{BTreeMap, BTreeSet};

use bismar_game::Side;
use serde::{Deserialize, Serialize};

use crate::Family;

/// What a variant's file says for people. None of it changes a game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct About {
    pub id: String,
    pub title: String,
    pub description: String,
    /// Where the rules were published.
    pub source: String,
    /// The built-in variants that this is or extends, nearest first.
    pub ancestors: Vec<String>,
    /// The keys of rules that the published game lacks.
    pub added: BTreeSet<String>,
    /// By key, how we read a rule that its source leaves unclear.
    pub reading: BTreeMap<String, String>,
    /// What the sources leave so open that the whole game is our reading, and not its inventor's.
    pub provisional: String,
    /// What other programs call this very game, by protocol or format: `uci`, `xboard`, `pgn`.
    pub names: BTreeMap<String, Vec<String>>,
    /// The colours of sides A and B in the chess family, if not white and black.
    pub colours: Option<[Colour; 2]>,
    /// The ply cap that suits its games, if the usual one does not.
    pub max_plies: Option<u32>,
}

impl About {
    pub(crate) fn side_name(&self, family: Family, side: Side) -> &'static str {
        match family {
            Family::Tafl => bismar_tafl::text::side_name(side),
            Family::Fairy => {
                self.colours.unwrap_or([Colour::White, Colour::Black])[side as usize].side_name()
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    White,
    Black,
    Red,
    Blue,
}

impl Colour {
    /// A plural, like tafl's "attackers", so that one sentence serves both families.
    pub const fn side_name(self) -> &'static str {
        ["white pieces", "black pieces", "red pieces", "blue pieces"][self as usize]
    }
}

/// A rule that is not simply the published one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub kind: NoteKind,
    pub key: String,
    /// For an addition, a clause such as "200 plies without a capture draws"; else a sentence.
    pub text: String,
    /// The ending that the rule brings about, if any.
    pub ending: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    Added,
    Reading,
}
