//! Confidence sequences, races, Elo, the SPRT and SPSA.
