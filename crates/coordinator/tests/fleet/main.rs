//! Real coordinators on loopback, with workers that the tests move by hand.

#[macro_use]
#[path = "../../../store/tests/suite/database.rs"]
mod database;
mod access;
mod audit;
mod counting;
mod rig;
mod scheduling;
mod worker;
