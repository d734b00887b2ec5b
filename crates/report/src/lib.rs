//! A report for people and for other programs: text, HTML and exports.
//!
//! Each kind of experiment has a section in `sections`, made of [`words`] and the parts in [`html`]. Whatever needs
//! the games themselves reads them through an [`Archive`].

mod answer;
mod archive;
mod causes;
mod cell;
mod conditions;
mod error;
pub mod export;
mod film;
mod folder;
mod game;
pub mod html;
mod json;
pub mod page;
mod sample;
mod section;
mod sections;
mod sheet;
mod text;
pub mod words;

pub use archive::{Archive, Played, game, game_at, games};
pub use error::{Error, Result};
pub use film::Film;
pub use folder::{slug, write_atomically, write_folder};
pub use game::Transcript;
pub use json::json;
pub use sheet::Sheet;
pub use sheet::reach::as_drawn;
pub use text::{columns, text};
