//! Questions about rules and positions that the rules of play never ask.

mod anchor;
mod check;
mod colourings;
mod fortress;
mod mirror;
mod siege;
mod siege_limits;

pub use anchor::anchor;
pub use check::{Fault, MAX_MOVE_LIMIT, check_points, check_position, check_rules, idle_switches, may_stand};
pub use colourings::{Orbits, Symmetry};
pub use fortress::{cordon, fortress, knows_strongholds};
pub use mirror::mirror_images;
pub use siege::{FORTRESS_TURNS, forced_fortress, way_to_fortress};
