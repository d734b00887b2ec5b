use bismar_game::Side;
use serde::{Deserialize, Serialize};

pub const ATTACKERS: Side = Side::A;
pub const DEFENDERS: Side = Side::B;

/// What stands on a point. Attackers and defenders are *men*; the king is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    #[serde(rename = "attackers")]
    Attacker,
    #[serde(rename = "defenders")]
    Defender,
    #[serde(rename = "king")]
    King,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Attacker, Kind::Defender, Kind::King];

    #[inline]
    pub const fn side(self) -> Side {
        match self {
            Kind::Attacker => ATTACKERS,
            Kind::Defender | Kind::King => DEFENDERS,
        }
    }

    #[inline]
    pub const fn man_of(side: Side) -> Kind {
        match side {
            ATTACKERS => Kind::Attacker,
            DEFENDERS => Kind::Defender,
        }
    }
}

/// A set of kinds, written as a list such as `["attackers", "king"]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Kind>", into = "Vec<Kind>")]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const ALL: Kinds = Kinds(0b111);

    pub fn of(kinds: &[Kind]) -> Self {
        Kinds(kinds.iter().fold(0, |set, &kind| set | 1 << kind as u8))
    }

    #[inline]
    pub const fn contains(self, kind: Kind) -> bool {
        self.0 >> kind as u8 & 1 != 0
    }
}

impl From<Vec<Kind>> for Kinds {
    fn from(kinds: Vec<Kind>) -> Self {
        Kinds::of(&kinds)
    }
}

impl From<Kinds> for Vec<Kind> {
    fn from(set: Kinds) -> Self {
        Kind::ALL.into_iter().filter(|&kind| set.contains(kind)).collect()
    }
}
