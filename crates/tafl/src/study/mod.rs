//! Questions about rules and positions that the rules of play never ask.

mod anchor;
mod check;
mod colourings;
mod fortress;
mod mirror;
mod sets;
mod siege;
mod siege_limits;

pub use anchor::anchor;
pub use check::{Fault, MAX_MOVE_LIMIT, check_position, check_rules, idle_switches};
pub use colourings::{Orbits, Symmetry};
pub use fortress::{cordon, fortress};
pub use mirror::mirror_images;
pub use siege::{FORTRESS_TURNS, forced_fortress, way_to_fortress};
