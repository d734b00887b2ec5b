//! The names of the moves that Betza notation cannot give.

use bismar_game::Side;

use super::betza::{self, Term};
use crate::spec::Tiling;
use crate::{Fault, Square};

/// A bit for each of the queen's lines, as side A sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ways(pub u8);

impl Ways {
    pub const ALL: Ways = Ways(255);
    pub const DIAGONAL: Ways = Ways(0b1100_1100);

    fn parse(text: &str) -> Result<Ways, Fault> {
        let bit = |term: Term| {
            let fault = || {
                Fault::new(
                    format_args!("`{text}` leaves the queen's lines"),
                    "name them with W, F, K, R, B or Q",
                )
            };
            term.vector.direction().map(|direction| 1 << direction).ok_or_else(fault)
        };
        betza::parse(text, Tiling::Squares)?
            .into_iter()
            .try_fold(Ways(0), |ways, term| Ok(Ways(ways.0 | bit(term)?)))
    }

    pub fn of(self, side: Side) -> impl Iterator<Item = usize> + use<> {
        let turn = 4 * side as usize;
        (0..8).filter(move |direction| self.0 >> direction & 1 != 0).map(move |direction| direction ^ turn)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Power {
    Lion,
    DiagonalLion,
    Sting(Ways),
    LionDog,
    Hook(Ways),
    RangeJump(Ways),
    Area(u8),
    Burn,
    Tetrarch,
    Emperor,
    Bounce,
    Bouncer(Ways),
    KingLeap { over_pieces: bool },
    Sidestep,
    Swap,
    Throw,
}

/// The routes by which a power attacks a square, beyond those of its plain terms.
#[derive(PartialEq, Eq)]
enum Routes {
    None,
    Straight,
    /// What blocks one may lie outside the rectangle between its ends.
    Wandering,
}

impl Power {
    pub fn parse(text: &str) -> Result<Power, Fault> {
        let (name, argument) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim().to_lowercase().replace(['-', '_', ' '], "");
        Ok(match (name.as_str(), argument.trim()) {
            ("lion", "") => Power::Lion,
            ("diagonallion" | "dlion", "") => Power::DiagonalLion,
            ("liondog", "") => Power::LionDog,
            ("sting", ways) if !ways.is_empty() => Power::Sting(Ways::parse(ways)?),
            ("hook", ways) if !ways.is_empty() => Power::Hook(Ways::parse(ways)?),
            ("jump", ways) if !ways.is_empty() => Power::RangeJump(Ways::parse(ways)?),
            ("bouncer", ways) if !ways.is_empty() => Power::Bouncer(Ways::parse(ways)?),
            ("area2", "") | ("area", "2") => Power::Area(2),
            ("area3", "") | ("area", "3") => Power::Area(3),
            ("burn", "") => Power::Burn,
            ("tetrarch", "") => Power::Tetrarch,
            ("emperor", "") => Power::Emperor,
            ("bounce", "") => Power::Bounce,
            ("kingleap", way @ ("" | "over")) => Power::KingLeap { over_pieces: !way.is_empty() },
            ("sidestep", "") => Power::Sidestep,
            ("swap", "") => Power::Swap,
            ("throw", "") => Power::Throw,
            _ => {
                let known = "use lion, diagonal-lion, lion-dog, sting:fW, hook:R, jump:Q, area:3, burn, tetrarch, emperor, \
                             bounce, bouncer:Q, king-leap, king-leap:over, sidestep, swap or throw";
                return Err(Fault::new(format_args!("`{text}` is not a power"), known));
            }
        })
    }

    /// The plain leaps that come with it.
    pub fn terms(&self) -> Vec<Term> {
        let parse = |text: &str| betza::parse(text, Tiling::Squares).unwrap_or_default();
        match *self {
            Power::Lion => parse("KDAN"),
            Power::DiagonalLion => parse("FAD"),
            Power::LionDog => parse("KDAHG"),
            Power::Sting(Ways(ways)) => {
                let is_on = |term: &Term| {
                    Square::new(9, 9)
                        .bearing(Square::new(9, 9) + term.vector)
                        .is_some_and(|way| ways >> way & 1 != 0)
                };
                parse("KDA").into_iter().filter(is_on).collect()
            }
            _ => Vec::new(),
        }
    }

    fn routes(&self) -> Routes {
        match self {
            Power::Hook(_) | Power::Area(_) | Power::Bounce | Power::Bouncer(_) => Routes::Wandering,
            Power::RangeJump(_) | Power::Tetrarch => Routes::Straight,
            Power::Lion | Power::DiagonalLion | Power::Sting(_) | Power::LionDog => Routes::None,
            Power::Burn | Power::Emperor => Routes::None,
            Power::KingLeap { .. } | Power::Sidestep | Power::Swap | Power::Throw => Routes::None,
        }
    }

    pub fn has_routes(&self) -> bool {
        self.routes() != Routes::None
    }

    pub fn wanders(&self) -> bool {
        self.routes() == Routes::Wandering
    }

    pub fn may_pass(&self) -> bool {
        matches!(self, Power::Lion | Power::DiagonalLion | Power::Sting(_) | Power::LionDog)
    }

    pub fn takes_on_the_way(&self) -> bool {
        self.may_pass() || matches!(self, Power::Tetrarch | Power::Burn)
    }

    pub fn is_first_move(&self) -> bool {
        matches!(self, Power::KingLeap { .. })
    }
}
