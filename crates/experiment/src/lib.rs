//! Experiment files, their plans, and the state machines that run them.
