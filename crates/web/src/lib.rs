//! The live site.
