//! Named weights, search parameters and their files. It knows no family of games.

mod file;
pub(crate) mod network;
mod params;
mod schema;
mod weights;

pub use file::{Origin, WeightsFile};
pub(crate) use params::Params;
pub(crate) use schema::{Prior, Schema, Term};
pub use schema::{Tunable, WeightsError};
pub use weights::Weights;
