//! Where one move could ever take a piece, whatever the other pieces do. Each answer errs towards too much.

use bismar_game::Side;

use crate::rules::Power;
use crate::rules::betza::Manner;
use crate::spec::{Capture, Drops, Flips, Layers, Promotion, Rebirth, SelfCheck};
use crate::{Kind, Piece, PieceType, Rules, Square, SquareSet};

#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub to: Square,
    /// What it is there.
    pub kind: Kind,
    pub must_capture: bool,
}

/// How a side's pieces come to stand where they do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    /// By their strides and by castling. A capture takes one enemy for good.
    Strides,
    /// The same, but a move may take any number of pieces.
    Sweeps,
    /// By strides and castling, and a victim may return to a home square.
    Rebirths,
    /// A move brings one of the mover's pieces anywhere, and castling two.
    OneAtATime,
    Unknown,
}

impl Rules {
    pub fn transport(&self) -> Transport {
        let spec = &self.spec;
        let any = |test: &dyn Fn(&PieceType) -> bool| self.piece_types.iter().any(test);
        let returns = matches!(spec.rebirth, Rebirth::Home | Rebirth::EnemyHome);
        let mut castlings = Side::BOTH.iter().flat_map(|&side| &self.castlings[side]);
        let moves_others = self.traits.has_long_turns
            || spec.gating
            || spec.hydra
            || spec.flips != Flips::None
            || spec.layers == Layers::SharedCells
            || spec.rebirth == Rebirth::Anywhere
            || any(&|it| it.spec.neutral || it.has(Power::Swap) || it.has(Power::Throw));
        let leaves_strides = spec.drops != Drops::None
            || spec.capture == Capture::Mutate
            || spec.castling_from_any_file
            || matches!(spec.rebirth, Rebirth::Capturer | Rebirth::BeforeCapture)
            || any(&|it| it.gives.is_some() || it.promotes_in_place())
            || returns && castlings.any(|it| spec.royal_rebirth || !self.piece_type(it.king.kind).spec.royal);
        let takes_one = matches!(spec.capture, Capture::Displace | Capture::Rifle)
            && spec.self_check != SelfCheck::ChecksAndTakes
            && !any(&|it| !it.powers.is_empty() || it.spec.petrifies);
        match () {
            () if moves_others || leaves_strides && returns => Transport::Unknown,
            () if leaves_strides => Transport::OneAtATime,
            () if returns => Transport::Rebirths,
            () if takes_one => Transport::Strides,
            () => Transport::Sweeps,
        }
    }

    /// The moves of a side's piece from a square of the first layer. It cannot pass or enter the `fixed` squares, but
    /// by hopping.
    pub fn strides(&self, side: Side, kind: Kind, from: Square, fixed: &SquareSet) -> Vec<Stride> {
        let (piece_type, profile, geometry) =
            (self.piece_type(kind), self.profile(side, kind), &self.geometry);
        let (zone, mut strides) = (&piece_type.promotion_zone[side], Vec::new());
        let by_capture = matches!(piece_type.promotion, Promotion::OnCapture | Promotion::OptionalOnCapture);
        let mut land = |to: Square, must_capture: bool| {
            if piece_type.region[side].contains(to) && !fixed.contains(to) {
                let promotes =
                    by_capture || zone.contains(from) || zone.contains(to) || profile.stuck.contains(to);
                let kinds = piece_type.promotes_to.iter().filter(|_| promotes).chain([&kind]);
                strides.extend(kinds.map(|&kind| Stride { to, kind, must_capture }));
            }
        };
        if !piece_type.powers.is_empty() {
            geometry.squares.iter().for_each(|to| land(to, false));
            return strides;
        }
        for (term, _) in
            piece_type.terms.iter().filter(|(_, zone)| zone.is_none_or(|it| it[side].contains(from)))
        {
            let hops = matches!(term.manner, Manner::Cannon | Manner::Grasshopper);
            let passes_all = hops || self.spec.layers != Layers::One;
            let mut at = (from, term.vector * side.sign());
            for _ in 0..if hops { 2 * term.range } else { term.range } {
                at = geometry.step(at.0, at.1);
                if !geometry.squares.contains(at.0) || fixed.contains(at.0) && !passes_all {
                    break;
                }
                land(at.0, !term.is_quiet);
            }
        }
        strides
    }

    /// Where a side's victim may be reborn as this kind.
    pub fn rebirth_squares(&self, side: Side, kind: Kind) -> SquareSet {
        let homes =
            &self.profile(if self.spec.rebirth == Rebirth::EnemyHome { !side } else { side }, kind).homes;
        self.geometry.squares.iter().map(|square| homes.of(square)).collect()
    }

    /// For each of a side's castlings, the king and then the rook, each with its two squares.
    pub fn castling_legs(&self, side: Side) -> impl Iterator<Item = [(Piece, Square, Square); 2]> + '_ {
        let legs = self.castlings[side].iter().map(|castling| [castling.king, castling.rook]);
        legs.map(move |legs| legs.map(|leg| (self.piece(side, leg.kind), leg.from, leg.to)))
    }
}
