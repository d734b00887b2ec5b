//! Tafl rules from 7x7 to 19x19, every rule a switch.
//!
//! A [`Position`] and its [`Rules`] make a [`Tafl`], which is the [`bismar_game::Game`].

mod board;
mod captures;
mod count;
mod endings;
mod game;
mod kind;
mod layout;
mod moves;
mod plane;
mod point;
mod points;
pub mod rules;
mod slides;
pub mod study;
pub mod text;

pub use board::{Board, Position};
pub use endings::ending;
pub use game::Tafl;
pub use kind::{ATTACKERS, DEFENDERS, Kind, Kinds};
pub use layout::Layout;
pub use moves::{Move, Targets};
pub use plane::{NARROW, Packed, Plane};
pub use point::{Direction, MAX_SIZE, MIN_SIZE, Point, PointError};
pub use points::{Bits, Points};
pub use rules::Rules;
