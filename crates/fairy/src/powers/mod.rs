//! Moves that Betza notation cannot give. A power adds plain terms, routes to single squares, or whole moves.

mod bounce;
mod burn;
mod emperor;
mod far;
mod lion;
mod near;

use crate::rules::betza::{self, Term};
use crate::spec::Tiling;
use crate::{Fault, Move, Piece, Position, Profile, Square, Wanted};

/// A bit for each of the queen's lines, as side A sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ways(u8);

impl Ways {
    const ALL: Ways = Ways(255);
    const DIAGONAL: Ways = Ways(0b1100_1100);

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

    fn of(self, profile: &Profile) -> impl Iterator<Item = usize> + use<> {
        let turn = 4 * profile.side as usize;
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

    /// Whether [`Position::power_routes`] can capture.
    pub fn has_routes(&self) -> bool {
        self.wanders() || matches!(self, Power::RangeJump(_) | Power::Tetrarch)
    }

    pub fn wanders(&self) -> bool {
        matches!(self, Power::Hook(_) | Power::Area(_) | Power::Bounce | Power::Bouncer(_))
    }

    pub fn may_pass(&self) -> bool {
        matches!(self, Power::Lion | Power::DiagonalLion | Power::Sting(_) | Power::LionDog)
    }

    pub fn takes_on_the_way(&self) -> bool {
        self.may_pass() || matches!(self, Power::Tetrarch | Power::Burn)
    }

    pub fn needs_open_board(&self) -> bool {
        self.has_routes()
            || self.takes_on_the_way()
            || matches!(self, Power::KingLeap { .. } | Power::Sidestep | Power::Throw)
    }

    pub fn is_first_move(&self) -> bool {
        matches!(self, Power::KingLeap { .. })
    }
}

impl Position {
    /// Shows `visit` the squares to which a power takes a piece, perhaps more than once.
    pub(crate) fn power_routes(
        &self,
        power: &Power,
        from: Square,
        profile: &Profile,
        wanted: Wanted,
        visit: &mut dyn FnMut(Square),
    ) {
        let region = &self.rules.piece_type(profile.kind()).region[profile.side];
        let onto = wanted.mask() & !Piece::owner_bit(profile.side);
        let mut land = |to: Square| {
            if self.board[to].has(onto) && to != from && region.contains(to) {
                visit(to);
            }
        };
        match *power {
            Power::Emperor => self.emperor_squares(profile, wanted, &mut land),
            Power::KingLeap { over_pieces } if wanted == Wanted::All => {
                self.king_leaps(from, over_pieces, &mut land)
            }
            Power::Sidestep if wanted == Wanted::All => self.sidesteps(from, profile, &mut land),
            Power::Bounce => self.bounces(from, profile, false, &mut |to, _| land(to)),
            _ => self.far_squares(power, from, profile, wanted, &mut land),
        }
    }

    /// Whether a power's routes reach `target`, whatever stands there. Only a bouncing piece need stand on `from`.
    pub(crate) fn power_attacks(
        &self,
        power: &Power,
        from: Square,
        profile: &Profile,
        target: Square,
    ) -> bool {
        let wanted = if self.board[target].is_empty() { Wanted::All } else { Wanted::Captures };
        let mut is_reached = false;
        let visit = &mut |to| is_reached |= to == target;
        match *power {
            Power::Bounce => return self.bounce_attacks(from, profile, target),
            Power::Hook(ways) => return ways.of(profile).any(|way| self.hook_reaches(from, way, target)),
            Power::RangeJump(ways) => {
                let way = from.bearing(target).filter(|&way| ways.of(profile).any(|own| own == way));
                way.into_iter().for_each(|way| self.range_jump(from, profile, way, visit));
            }
            Power::Tetrarch | Power::Bouncer(_) if from.bearing(target).is_none() => {}
            Power::Area(steps) if from.distance(target) > steps.into() => {}
            _ => self.far_squares(power, from, profile, wanted, visit),
        }
        is_reached
    }

    /// Appends the moves that a square alone does not describe.
    pub(crate) fn power_moves(
        &self,
        power: &Power,
        from: Square,
        profile: &Profile,
        wanted: Wanted,
        moves: &mut Vec<Move>,
    ) {
        match *power {
            Power::Lion => self.lion_captures(from, profile, Ways::ALL, moves),
            Power::DiagonalLion => self.lion_captures(from, profile, Ways::DIAGONAL, moves),
            Power::Sting(ways) => self.stings(from, profile, ways, moves),
            Power::LionDog => self.lion_dog_captures(from, profile, moves),
            Power::Tetrarch => self.still_captures(from, profile, Ways::ALL, moves),
            Power::Bounce if self.rules.spec.bounce_after_capture => {
                self.bouncing_captures(from, profile, moves)
            }
            Power::Swap if wanted == Wanted::All => self.swaps(from, moves),
            Power::Throw if wanted == Wanted::All => self.throws(from, moves),
            _ => {}
        }
    }
}
