//! Reports of experiments that are run in memory, by the real state machines.

mod exports;
mod fixture;
mod page;
mod words;
