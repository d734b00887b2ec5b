//! Positions, moves, rules and records as text.
