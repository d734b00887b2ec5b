//! Search, evaluation, weights and their fitting.
