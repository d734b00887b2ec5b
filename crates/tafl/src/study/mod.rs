//! Questions about a position or a rule set that play itself never asks.
