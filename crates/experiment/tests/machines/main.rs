//! The state machines, driven by made-up results that are a function of the ticket.

mod balance;
mod contest;
mod damage;
mod design;
mod guarantees;
mod panel;
mod plans;
mod race;
mod tournament;
mod tune;
mod world;
