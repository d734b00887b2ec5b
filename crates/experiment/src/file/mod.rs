//! Reads what experiment files of every kind have.

mod book;
mod document;
mod keys;
mod limit;
mod loader;
mod player;
mod schema;
mod sent;
mod shelf;

pub(crate) use book::add_book;
pub(crate) use document::{Document, Either, word};
pub(crate) use keys::{FileKeys, PlayerKeys};
pub(crate) use loader::{Loader, changed, find_variant, undescribed};
pub(crate) use player::full_name;
pub(crate) use schema::{Params, Rules, builtin_variants, sides, words};
