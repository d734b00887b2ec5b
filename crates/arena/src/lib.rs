//! Does a ticket: referees players, fits weights, proves.

mod host;
pub mod outside;

pub use host::{Host, HostError};
