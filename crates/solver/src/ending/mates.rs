//! Which pieces, alone or in pairs, can mate a bare king.

use bismar_fairy::{Kind, Position};
use bismar_game::Side;

use super::fairy::FairyTables;
use super::family::{Family, Material};
use super::shelf::Shelf;
use super::{Error, Observer, Standing};

/// A force that wins so many of its positions with the move wins in general: in the rest it has a piece hanging.
const GENERAL_WIN: f64 = 0.8;
/// Under this share, it wins only where the king has been caught in a corner.
const RARE_WIN: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mates {
    Yes,
    /// As two bishops do, if they are of opposite colours.
    Sometimes,
    No,
}

pub struct Force {
    pub material: String,
    /// The names of its one or two pieces.
    pub pieces: Vec<String>,
    /// With it to move, unless its table is too large.
    pub standing: Result<Standing, Error>,
}

impl Force {
    pub fn mates(&self) -> Option<Mates> {
        let [.., won] = self.standing.as_ref().ok()?.shares().unwrap_or_default();
        Some(if won >= GENERAL_WIN {
            Mates::Yes
        } else if won >= RARE_WIN {
            Mates::Sometimes
        } else {
            Mates::No
        })
    }
}

impl Shelf<FairyTables> {
    /// Each piece, and then each pair of those that cannot mate alone, pawns apart. None if the game has no kings.
    pub fn forces(&mut self, start: &Position, observer: Observer) -> Result<Option<Vec<Force>>, Error> {
        let (family, rules) = (&self.catalogue.family, start.rules());
        let (mut royals, mut kinds): (Vec<Kind>, Vec<Kind>) =
            rules.kinds().partition(|&kind| rules.piece_type(kind).spec.royal);
        family.in_order(&mut kinds);
        royals.truncate(1);
        let king = |side: Side| {
            let standing = start.board().chief_royal(side).map(|square| start.board()[square].kind());
            standing
                .or(royals.first().copied())
                .filter(|_| rules.has_royals(side))
                .map(|kind| family.man(side, kind))
        };
        let Some(bare) = king(Side::B) else { return Ok(None) };
        let kings = Vec::from_iter(king(Side::A).into_iter().chain([bare]));
        let mut force = |kinds: &[Kind]| {
            let family = &self.catalogue.family;
            let material = Material::new(
                kinds.iter().map(|&kind| family.man(Side::A, kind)).chain(kings.iter().copied()),
            );
            let (name, pieces) =
                (family.name(&material), kinds.iter().map(|&kind| rules.piece_type(kind).name().to_owned()));
            let standing = match self.survey(&material, observer) {
                Err(error @ (Error::Abandoned | Error::Newer { .. } | Error::Unheld(_))) => {
                    return Err(error);
                }
                surveyed => surveyed.map(|survey| survey.standings.a),
            };
            self.catalogue.entries.clear();
            Ok(Force { material: name, pieces: pieces.collect(), standing })
        };
        let mut forces = kinds.iter().map(|&kind| force(&[kind])).collect::<Result<Vec<_>, _>>()?;
        let is_weak = |&(&kind, alone): &(&Kind, &Force)| {
            !rules.piece_type(kind).spec.pawn && alone.mates().is_some_and(|mates| mates != Mates::Yes)
        };
        let weak: Vec<Kind> = kinds.iter().zip(&forces).filter(is_weak).map(|(&kind, _)| kind).collect();
        for (place, &first) in weak.iter().enumerate() {
            for &second in &weak[place..] {
                forces.push(force(&[first, second])?);
            }
        }
        Ok(Some(forces))
    }
}
