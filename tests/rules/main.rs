//! Commands about a variant's rules, through the real binary.
