//! Moves that Betza notation cannot give. A power adds plain terms, routes to single squares, or whole moves.

pub(crate) mod bounce;
mod burn;
mod emperor;
mod far;
pub(crate) mod lion;
mod near;

use crate::rules::Assumption::*;
use crate::rules::{Mechanism, Power, Ways};
use crate::{Move, Piece, PieceType, Position, Profile, Square, Wanted};

pub(crate) fn powers(piece_type: &PieceType) -> impl Iterator<Item = Mechanism> {
    let declaration = |power: &Power| match power {
        Power::Lion | Power::DiagonalLion | Power::Sting(_) | Power::LionDog => lion::lion(),
        Power::Burn => burn::burn(),
        Power::Emperor => emperor::emperor(),
        Power::Tetrarch => Mechanism::ruling_out(&[]).on_open_board().capturing_on_the_way(),
        Power::Hook(_) | Power::RangeJump(_) | Power::Area(_) | Power::Bouncer(_) | Power::Bounce => {
            Mechanism::ruling_out(&[]).on_open_board()
        }
        Power::KingLeap { .. } | Power::Sidestep | Power::Throw => Mechanism::ruling_out(&[]).on_open_board(),
        Power::Swap => Mechanism::ruling_out(&[])
            .needs(&[UnsharedSquares], "pieces that change places cannot share squares"),
    };
    piece_type.powers.iter().map(move |power| declaration(power).rules_out(&[RoyalsSurvive]))
}

/// What several powers need.
impl Mechanism {
    fn on_open_board(self) -> Mechanism {
        self.needs(
            &[FlatBoard, SquareTiling, UnsharedSquares],
            "these powers need a flat board of squares with one piece to a square",
        )
        .needs(&[CapturesFromOwnSquare], "these powers do not say how they capture from a home square")
    }

    fn capturing_on_the_way(self) -> Mechanism {
        self.needs(
            &[PlainCaptures],
            "a piece that captures on the way cannot be combined with another capture effect",
        )
        .needs(&[OneLayer], "a piece that captures on the way needs a single board")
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
            Power::Hook(ways) => {
                return ways.of(profile.side).any(|way| self.hook_reaches(from, way, target));
            }
            Power::RangeJump(ways) => {
                let way = from.bearing(target).filter(|&way| ways.of(profile.side).any(|own| own == way));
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
