//! Commands that run, serve or steer experiments, through the real binary.
