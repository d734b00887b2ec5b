//! Turns a name or a file into a checked game.
