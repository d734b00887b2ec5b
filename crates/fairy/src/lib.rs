//! The chess and shogi family: boards, pieces, mechanisms and notation.
//!
//! A variant file's keys, the [`Spec`], compile to [`Rules`]. A move is then found and made in one fixed
//! order, with a folder of small modules for each stage:
//!
//! 1. `routes` and `powers` say where a piece can go, and `specials` add castling, drops and promotion;
//! 2. `filters::piece` removes moves, and the matching attacks;
//! 3. `effects` make the move with its captures;
//! 4. `safety` tests the royal pieces on the result;
//! 5. `filters::list` compares the moves that remain;
//! 6. `turns` says who moves next;
//! 7. `endings` tests the goal.
//!
//! Each mechanism declares, beside its code, what it rules out and what it needs. `mechanisms` ties the keys to
//! those declarations, and [`Traits`] adds them up.

mod answers;
mod attack;
mod bitboards;
mod board;
mod checks;
mod compile;
mod effects;
mod endings;
mod exchange;
mod fault;
mod filters;
mod frame;
mod game;
mod generate;
mod legal;
mod lines;
mod mechanisms;
mod men;
mod mobility;
mod moves;
mod piece;
mod position;
mod powers;
mod routes;
mod rules;
mod safety;
pub mod spec;
mod specials;
mod square;
mod strides;
pub mod study;
mod symmetry;
pub mod text;
mod turns;

pub use bitboards::{Bitboard, Bitboards, Reach};
pub use board::{Board, Edit, Stock};
pub use endings::connect::Prospects;
pub use fault::Fault;
pub use game::Fairy;
pub use men::{Man, Men};
pub use moves::{Action, Move, retain_from};
pub use piece::{Kind, PIECES, Piece};
pub use position::Position;
pub use routes::{Visitor, Wanted};
pub use rules::betza::{Manner, Term};
pub use rules::{Geometry, PieceType, Profile, Rules, Traits, betza, spelling};
pub use safety::Guard;
pub use spec::Spec;
pub use square::{DIRECTIONS, GRID, MAX_SIZE, OFFSETS, Square, SquareSet, Vector};
pub use strides::{Stride, Transport};
