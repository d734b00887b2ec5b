//! Turns a name or a file into a checked game.

mod about;
mod any_game;
mod board;
mod builtin;
mod changes;
mod combine;
mod defaults;
mod fairy;
mod family;
mod file;
mod import;
mod keys;
mod names;
mod opentafl;
mod pgn;
mod referee;
mod setup;
mod start;
mod switch;
mod tafl;
mod variant;

pub use about::{About, Colour, Note, NoteKind};
pub use any_game::AnyGame;
pub use bismar_tafl::study::Symmetry;
pub use board::{BoardView, Cell, Look, PieceKind, Role, Shape};
pub use builtin::builtin_text;
pub use changes::{Changes, RuleTable};
pub use defaults::DEFAULTS;
pub use family::Family;
pub use import::{Imported, Remark, import};
pub use opentafl::{GameFile, RulesString};
pub use pgn::{PgnGame, Replay};
pub use referee::{Cause, Man, Referee, Step, Stronghold};
pub use switch::{Choice, Switch};
pub use tafl::Generate;
pub use variant::Variant;
