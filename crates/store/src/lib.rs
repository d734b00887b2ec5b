//! The database: the only queue and the only truth, in SQLite or PostgreSQL.
//!
//! Each method is one transaction and is safe to repeat. Plans, snapshots, tickets and results are
//! opaque bytes here. One set of queries serves both databases.

mod audits;
mod counting;
mod damage;
mod documents;
mod error;
mod experiments;
mod leases;
mod new_result;
mod open;
mod pool;
mod results;
mod rows;
mod schema;
mod sql;
mod tokens;
mod voiding;
mod workers;

use std::time::Duration;

use bismar_ticket::StreamId;

pub use audits::{FIRST_AUDITS, OpenAudit, Opinion, Settlement};
pub use counting::{Advance, Answer};
pub use documents::Snapshot;
pub use error::StoreError;
pub use experiments::{Experiment, NewExperiment, Status, Totals};
pub use leases::{Cursors, Failure, Grant, Held, Issue, Leasing};
pub use new_result::{NewResult, Sample};
pub use results::Stored;
pub use schema::FORMAT;
pub use tokens::{Standing, Token};
pub use workers::{Cohort, Sighting, Work, WorkerInfo, WorkerRow};

/// A lease lapses this long after its last renewal, by the database's clock.
pub const LAPSE: Duration = Duration::from_secs(10);

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

/// Cheap to clone.
#[derive(Clone)]
pub struct Store {
    dialect: sql::Dialect,
    /// Older than [`FORMAT`] only in a store that just reads.
    format: i64,
    readers: pool::Pool,
    writers: Option<pool::Pool>,
}

macro_rules! keys {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i64);

        impl From<$name> for sql::Value {
            fn from(key: $name) -> Self {
                key.0.into()
            }
        }

        rows::decode!($name, |it: i64| $name(it));
    )*};
}

keys! {
    /// An experiment's row. A key is never used again.
    ExperimentKey;
    ResultId;
    AuditId;
    TokenId;
    WorkerId;
    /// Names one snapshot. It is random, so a commit that a crash undid cannot be mistaken for a later one.
    Stamp;
}

impl TokenId {
    /// Stands for all the workers that need no token. They are trusted.
    pub const NONE: TokenId = TokenId(0);
}

impl Stamp {
    fn fresh() -> Self {
        Stamp((getrandom::u64().expect("the system has a source of randomness") >> 2) as i64)
    }
}

/// A ticket's place in its experiment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub stream: StreamId,
    pub number: u64,
}

rows::from_row!(Place { stream: i64, number: i64 });
