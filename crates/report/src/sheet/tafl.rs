//! The facts of a tafl game that its sentences draw on.

use bismar_fairy::betza;
use bismar_fairy::spec::Tiling;
use bismar_tafl::rules::Encircled;
use bismar_tafl::{ATTACKERS, Layout, Points};
use bismar_variants::Sketch;
use serde_json::{Value, json};

use super::phrases::Phrases;
use super::script::{Script, facts};
use super::{Piece, Sheet};

const SCRIPT: Script = Script(include_str!("tafl.txt"));

pub(super) fn sheet(sketch: &Sketch, layout: &Layout) -> Sheet {
    let (rules, phrases) = (&layout.rules, Phrases(sketch));
    let names = |points: Points| Value::from_iter(points.iter().map(|point| point.to_string()));
    let mut general = facts(json!({
        "files": layout.size.files,
        "ranks": layout.size.ranks,
        "throne_points": names(layout.throne),
        "corner_points": names(layout.corners),
        "throne_rules": rules.has_throne_rules() && !layout.throne.is_nothing(),
        "corner_rules": rules.has_corner_rules(),
        "officers": layout.pieces.iter().any(|piece| piece.is_officer() && piece.side() == ATTACKERS),
        "ringed": if rules.encircled == Encircled::All { "the king and all his men" } else { "the king" },
    }));
    general.extend(sketch.switches().into_iter().map(|switch| (switch.key.to_owned(), switch.value)));
    let longest = layout.size.files.max(layout.size.ranks) - 1;
    let piece = |piece: bismar_tafl::Piece| {
        let range = Some(rules.range(piece)).filter(|&range| usize::from(range) < longest).unwrap_or(0);
        let special = piece.special.map(|special| format!("{special:?}"));
        let own = facts(json!({ "range": range, "jump": rules.jump(piece), "special": special }));
        let slides = betza::parse(&format!("W{range}"), Tiling::Squares).unwrap_or_default();
        let terms = slides.into_iter().map(|term| (term, false)).collect();
        Piece {
            kind: piece.index(),
            id: piece.letter().into(),
            name: piece.name(),
            terms,
            rules: SCRIPT.piece(&own, &phrases),
        }
    };
    Sheet { parts: SCRIPT.parts(&general, &phrases), pieces: layout.pieces.iter().map(piece).collect() }
}
