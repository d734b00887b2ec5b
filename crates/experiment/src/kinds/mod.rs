//! The list of the kinds of experiment, and all that follows from it.

mod balance;
mod contest;
mod design;
#[cfg(test)]
mod tests;
mod tournament;
mod tune;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

use crate::base::BasePlan;
use crate::check::Fault;
use crate::file::Loader;
use crate::kind::{Conclusions, Kind, KindInfo, Machine};
use crate::machine::Ledger;

pub use self::balance::*;
pub use self::contest::*;
pub use self::design::*;
pub use self::tournament::*;
pub use self::tune::*;

pub(crate) struct Registered {
    pub info: KindInfo,
    pub read: fn(&mut Loader) -> Result<Design, Fault>,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

macro_rules! register {
    ($($(#[$cfg:meta])* $name:ident($plan:ty, $findings:ty),)*) => {
        pub(crate) const KINDS: &[Registered] = &[$($(#[$cfg])* Registered {
            info: <$plan>::INFO,
            read: |loader| read(loader).map(Design::$name),
            schema: <$plan as Kind>::Keys::json_schema,
        }),*];

        /// The part of a plan that only its kind has.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Design { $($(#[$cfg])* $name($plan)),* }

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub(crate) enum AnyMachine { $($(#[$cfg])* $name(Box<<$plan as Kind>::Machine>)),* }

        /// The part of a report that only its kind has.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "snake_case")]
        pub enum Findings { $($(#[$cfg])* $name($findings)),* }

        impl Design {
            pub fn kind(&self) -> KindInfo {
                match self { $($(#[$cfg])* Design::$name(_) => <$plan>::INFO),* }
            }

            pub(crate) fn start(&self, plan: &BasePlan, ledger: &mut Ledger) -> AnyMachine {
                match self {
                    $($(#[$cfg])* Design::$name(it) => AnyMachine::$name(Box::new(Machine::new(plan, it, ledger)))),*
                }
            }
        }

        impl Findings {
            pub(crate) fn conclusions(&self) -> &dyn Conclusions {
                match self { $($(#[$cfg])* Findings::$name(findings) => findings),* }
            }
        }

        $($(#[$cfg])* impl From<$findings> for Findings {
            fn from(findings: $findings) -> Self {
                Findings::$name(findings)
            }
        })*

        /// Evaluates the body with the design in its own type.
        macro_rules! with_design {
            ($any:expr, |$design:ident| $body:expr) => {
                match $any { $($(#[$cfg])* Design::$name($design) => $body),* }
            };
        }

        /// The same for a machine and a design. None unless they are of one kind.
        macro_rules! with_machine {
            ($any_machine:expr, $any_design:expr, |$machine:ident, $design:ident| $body:expr) => {
                match ($any_machine, $any_design) {
                    $($(#[$cfg])* (AnyMachine::$name($machine), Design::$name($design)) => Some($body),)*
                    _ => None,
                }
            };
        }

        pub(crate) use {with_design, with_machine};
    };
}

// A snapshot stores its kind's place in this list, so a new kind goes after those that are released.
register! {
    Balance(BalancePlan, BalanceReport),
    Match(MatchPlan, MatchFindings),
    Tune(TunePlan, TuneFindings),
    Design(DesignPlan, DesignReport),
    Tournament(TournamentPlan, TournamentFindings),
    #[cfg(test)]
    Climb(tests::ClimbPlan, tests::ClimbFindings),
}

/// The kind that is meant where none is named.
pub const USUAL_KIND: KindInfo = BalancePlan::INFO;

pub fn kinds() -> impl Iterator<Item = KindInfo> {
    KINDS.iter().map(|kind| kind.info)
}

fn read<K: Kind>(loader: &mut Loader) -> Result<K, Fault> {
    let keys = loader.document.keys(K::INFO.keys).map_err(|error| Fault::at("kind", error))?;
    K::read(loader, &keys)
}
