//! What plans of every kind are made of.

mod adjudication;
mod cost;
mod field;
mod openings;
mod outline;
mod panel;
mod plan;
mod proposal;
mod roster;

pub(crate) use adjudication::{USUAL_ADJUDICATION, adjudication, check_adjudication};
pub use cost::{Cost, Pace};
pub use field::Field;
pub(crate) use openings::GUIDE_NODES;
pub use openings::{BookLine, Openings};
pub use outline::{Rows, describe_options};
pub(crate) use outline::{describe_limit, describe_player, describe_weights};
pub use panel::{Course, Needs, PanelPlan};
pub use plan::{BasePlan, PLAN_FORMAT, WeightsSource, limit_of};
pub use proposal::{Proposal, Setting};
pub use roster::{Additions, Roster};
