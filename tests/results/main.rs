//! Commands that read an experiment's results, through the real binary.
