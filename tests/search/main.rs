//! Commands that run the engine on this machine, through the real binary.
