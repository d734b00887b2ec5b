//! Commands that run, serve or steer experiments, through the real binary.
#![cfg(unix)]

mod access;
mod builds;
mod chess_engines;
mod damage;
mod faults;
mod harness;
mod outside;
mod run;
mod steering;
mod storage;
mod tunes;
mod uci;
mod workers;
