//! Search, evaluation, weights and their fitting.

pub mod proof;
