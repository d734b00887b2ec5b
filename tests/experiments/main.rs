//! Commands that prepare an experiment or judge outside results, through the real binary.
