//! Commands that run, serve or steer experiments, through the real binary.
#![cfg(unix)]

mod access;
mod builds;
mod chess_engines;
mod clocks;
mod damage;
mod dialects;
mod faults;
mod harness;
mod listing;
mod outside;
mod run;
mod sent;
mod steering;
mod storage;
mod tunes;
mod uci;
mod workers;
