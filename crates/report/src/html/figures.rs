//! Drawings of the orthodox pieces and the common fairy ones. A piece gets the figure of what it moves as.

use std::collections::BTreeSet;

use bismar_fairy::spec::Tiling;
use bismar_fairy::{Manner, PieceType, Rules, Term, Vector, betza};
use maud::{Markup, html};
use serde::Serialize;

/// An outline and the lines within it, in a square of 100, standing on [`BASE`].
#[derive(Clone, Copy, PartialEq, Serialize)]
struct Drawing(&'static str, &'static str);

const BASE: &str = "M26 88h48v-6q0-5-6-6H32q-6 1-6 6z";
const KING: Drawing = Drawing(
    "M47 9h6v7h7v6h-7v16h-6V22h-7v-6h7zM34 76 23 48q-3-16 13-16 9 0 14 9 5-9 14-9 16 0 13 16L66 76z",
    "M50 45v22M34 68h32",
);
const COMMONER: Drawing = Drawing(
    "M50 22a7 7 0 1 1-.1 0zM34 76 25 50q-3-15 12-15 9 0 13 8 4-8 13-8 15 0 12 15L66 76z",
    "M35 68h30",
);
const QUEEN: Drawing = Drawing(
    "M32 76 18 32l17 20 0-29 11 26 4-31 4 31 11-26 0 29 17-20-14 44zM17 23a4.5 4.5 0 1 0 .1 0zM34 14a4.5 4.5 0 1 0 .1 0z\
     M50 9a4.5 4.5 0 1 0 .1 0zM66 14a4.5 4.5 0 1 0 .1 0zM83 23a4.5 4.5 0 1 0 .1 0z",
    "M33 68h34",
);
const ROOK: Drawing = Drawing("M33 76l3-36-7-6V16h9v7h7v-7h10v7h7v-7h9v18l-7 6 3 36z", "M38 40h24");
const BISHOP: Drawing = Drawing(
    "M50 9a5 5 0 1 0 .1 0zM37 76q4-8 4-14-11-6-11-17 0-13 20-26 20 13 20 26 0 11-11 17 0 6 4 14z",
    "M57 34 48 47M42 62h16",
);
const HORSE: &str = "M33 76q0-13 17-27-7 0-12 5l-7 5q-10 1-12-8l12-20q3-7 9-9l2-11 8 9q27 3 23 56z";
const KNIGHT: Drawing = Drawing(HORSE, "M37 34l1-1M56 28q11 9 11 38");
const ZEBRA: Drawing = Drawing(HORSE, "M37 34l1-1M58 28l-6 9M66 39l-10 6M69 52l-16 3M70 65H45");
const PAWN: Drawing = Drawing("M35 76q9-10 9-22h-7v-5l7-3a13 13 0 1 1 12 0l7 3v5h-7q0 12 9 22z", "");
const COUNSELLOR: &str = "M36 76l4-19q-11-5-11-17 0-19 21-19t21 19q0 12-11 17l4 19z";
const FERZ: Drawing = Drawing(COUNSELLOR, "M43 33l14 14m0-14L43 47");
const WAZIR: Drawing = Drawing(COUNSELLOR, "M50 31v18m-9-9h18");
const ELEPHANT: Drawing = Drawing(
    "M70 76q11-18 7-37-5-21-27-21-20 0-24 19-2 11-1 21 0 6-7 6v8q16 1 17-14l1-6q3 6 9 7-6 8-7 17z",
    "M37 35l1-1M51 31q16-4 16 11T52 57",
);
const CAMEL: Drawing = Drawing(
    "M33 76q-3-16 0-36l-10 2q-8-1-6-8l9-11 9-2 4-7 4 9q3 14 4 27 4-15 14-15 14 0 13 41z",
    "M32 29l1-1",
);
const CANNON: Drawing =
    Drawing("M20 60q-5-9 3-14l53-27 8 14-50 32q-9 4-14-5zM48 46a15 15 0 1 1-.1 0z", "M48 52v18m-9-9h18");

#[derive(Clone, Copy, PartialEq, Serialize)]
enum Pose {
    Upright,
    /// As problemists print riders and hoppers.
    Inverted,
    /// With a knight before it, for a piece that also leaps as one.
    Mounted,
}

const FIGURES: [(&str, Drawing, Pose); 19] = [
    ("K", COMMONER, Pose::Upright),
    ("Q", QUEEN, Pose::Upright),
    ("R", ROOK, Pose::Upright),
    ("B", BISHOP, Pose::Upright),
    ("N", KNIGHT, Pose::Upright),
    ("fW", PAWN, Pose::Upright),
    ("F", FERZ, Pose::Upright),
    ("W", WAZIR, Pose::Upright),
    ("A", ELEPHANT, Pose::Upright),
    ("FA", ELEPHANT, Pose::Upright),
    ("C", CAMEL, Pose::Upright),
    ("Z", ZEBRA, Pose::Upright),
    ("mR cpR", CANNON, Pose::Upright),
    ("NN", KNIGHT, Pose::Inverted),
    ("gQ", QUEEN, Pose::Inverted),
    ("BN", BISHOP, Pose::Mounted),
    ("RN", ROOK, Pose::Mounted),
    ("QN", QUEEN, Pose::Mounted),
    ("KN", COMMONER, Pose::Mounted),
];

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) struct Figure {
    drawing: Drawing,
    pose: Pose,
    /// Where pieces that move differently share a figure, each bears its letters too.
    is_shared: bool,
}

/// By kind. A game whose pieces mostly have no figure keeps its lettered discs for all.
pub(super) fn figures(rules: &Rules) -> Vec<Option<Figure>> {
    let known = FIGURES.map(|(moves, drawing, pose)| (reach(moves, rules.spec.tiling), (drawing, pose)));
    let look = |piece_type: &PieceType| {
        let (spec, own) = (&piece_type.spec, reach(&piece_type.spec.moves, rules.spec.tiling));
        let found = known.iter().find(|known| known.0 == own && spec.powers.is_empty()).map(|known| known.1);
        match found {
            _ if piece_type.is_promoted_form() => None,
            Some((COMMONER, Pose::Mounted)) if spec.royal => Some((KING, Pose::Mounted)),
            _ if spec.royal => Some((KING, Pose::Upright)),
            _ if spec.pawn => Some((PAWN, Pose::Upright)),
            _ => found,
        }
    };
    let looks = Vec::from_iter(rules.piece_types.iter().map(|it| (look(it), &it.spec.moves)));
    let figure = |&(look, moves): &(Option<(Drawing, Pose)>, &String)| {
        let is_shared = looks.iter().any(|other| other.0 == look && other.1 != moves);
        look.map(|(drawing, pose)| Figure { drawing, pose, is_shared })
    };
    let mut figures = Vec::from_iter(looks.iter().map(figure));
    if 2 * figures.iter().flatten().count() < figures.len() {
        figures.fill(None);
    }
    figures
}

/// A piece that can be blocked, or has a longer first move, still looks the same.
fn reach(moves: &str, tiling: Tiling) -> BTreeSet<(Vector, u32, [bool; 4])> {
    let plain = |term: Term| {
        let flags =
            [term.is_quiet, term.captures, term.manner == Manner::Cannon, term.manner == Manner::Grasshopper];
        (!term.is_first_move).then_some((term.vector, term.range, flags))
    };
    betza::parse(moves, tiling).into_iter().flatten().filter_map(plain).collect()
}

impl Figure {
    /// About the origin, in a cell of 10.
    pub fn draw(self, colour: &str, letters: &str) -> Markup {
        let one = |Drawing(outline, lines): Drawing, transform: &str| {
            html! {
                g transform={ (transform) " translate(-50 -49)" } {
                    path d={ (outline) (BASE) } {}
                    @if !lines.is_empty() { path.lines d=(lines) {} }
                }
            }
        };
        html! {
            g class={ "figure " (colour) } {
                @match self.pose {
                    Pose::Upright => (one(self.drawing, "scale(.105)")),
                    Pose::Inverted => (one(self.drawing, "scale(.105 -.105)")),
                    Pose::Mounted => { (one(self.drawing, "translate(1.4 -.3) scale(.097)")) (one(KNIGHT, "translate(-1.8 .9) scale(.08)")) }
                }
            }
            @if self.is_shared { text.letters x="4.8" y="-2.2" { (letters) } }
        }
    }
}

#[cfg(test)]
mod tests {
    use bismar_variants::{Changes, Variant};

    use super::*;

    #[test]
    fn a_figure_follows_the_moves_and_not_the_letter() {
        let drawn = |variant: &Variant| figures(variant.fairy_rules().unwrap()).iter().flatten().count();
        let builtin = |id| Variant::builtin(id).unwrap();
        assert_eq!(
            ["chess", "glinski", "capablanca", "xiangqi", "chu-shogi"].map(|id| drawn(&builtin(id))),
            [6, 6, 8, 7, 0]
        );
        let odd_knight = Changes::default().assignment("pieces.N.moves=NW").unwrap();
        assert_eq!(drawn(&builtin("chess").with(&odd_knight).unwrap()), 5);
    }
}
