//! An experiment file becomes a [`Plan`]. A [`State`] turns the plan into tickets, and their results into
//! a [`Report`]. All of it is synchronous, and only loading reads files.

mod advice;
mod file;
pub mod limits;
mod load;
mod plan;
mod report;
mod state;
mod tuned;
mod warnings;

pub use file::schema;
pub use load::{Submission, builtin, builtin_names, load, load_text};
pub use plan::*;
pub use report::*;
pub use state::{FoldError, OpenStream, Progress, ProgressLine, State};
pub use tuned::{TunedFile, weights_files};
