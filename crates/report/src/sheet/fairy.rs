//! The facts of a game of the chess family that its sentences draw on.

use std::collections::BTreeSet;

use bismar_fairy::spec::{Drops, Impasse, Rebirth, Shuffle};
use bismar_fairy::{Kind, PieceType, Rules, betza};
use bismar_game::Side;
use bismar_variants::Sketch;
use serde_json::{Value, json};

use super::phrases::Phrases;
use super::script::{Facts, Script, facts};
use super::{Piece, Rule, Sheet, reach};

const SCRIPT: Script = Script(include_str!("fairy.txt"));

pub(super) fn sheet(sketch: &Sketch, rules: &Rules) -> Sheet {
    let (spec, phrases, men) = (&rules.spec, Phrases(sketch), sketch.men());
    let kinds = kinds_in_play(sketch, rules);
    let types = || kinds.iter().map(|&kind| rules.piece_type(kind));
    let is_royal = |kind: usize| rules.piece_types.get(kind / 2).is_some_and(|it| it.spec.royal);
    let can_crown = types().flat_map(|it| &it.promotes_to).any(|&kind| rules.piece_type(kind).spec.royal);
    let mut general = facts(json!(spec));
    general.extend(facts(json!({
        "a": sketch.side_name(Side::A),
        "b": sketch.side_name(Side::B),
        "first": sketch.side_name(sketch.first_mover()),
        "cell_count": rules.geometry.squares.iter().count(),
        "long_turns": spec.progressive || spec.turn_lengths != [1],
        "promotes": types().any(|it| !it.promotes_to.is_empty()),
        "royals": types().any(|it| it.spec.royal),
        "several": can_crown || men.iter().filter(|man| is_royal(man.kind)).count() > 2,
        "connection": spec.connect.as_ref().and_then(|it| it.result).map_or(json!("win"), |it| json!(it)),
        "has_komi": spec.komi.is_some(),
    })));
    Sheet {
        parts: SCRIPT.parts(&general, &phrases),
        pieces: kinds.iter().map(|&kind| piece(sketch, rules, kind)).collect(),
    }
}

pub(super) fn piece(sketch: &Sketch, rules: &Rules, kind: Kind) -> Piece {
    let (piece_type, phrases, men) = (rules.piece_type(kind), Phrases(sketch), sketch.men());
    let moves = Rule { subject: "moves".to_owned(), text: moves(piece_type, rules, &phrases) };
    let terms = piece_type.terms.iter().map(|(term, zone)| (*term, term.is_first_move || zone.is_some()));
    let further = SCRIPT.piece(&piece_facts(piece_type, rules), &phrases);
    let [a, b] = [0, 1].map(|side| 2 * kind.index() + side);
    let is_on_board = |kind: usize| men.iter().any(|man| man.kind == kind);
    Piece {
        kind: if is_on_board(b) && !is_on_board(a) { b } else { a },
        id: piece_type.id.clone(),
        name: piece_type.name().to_owned(),
        terms: terms.collect(),
        rules: [moves].into_iter().filter(|moves| !moves.text.is_empty()).chain(further).collect(),
    }
}

/// Those on the board and all that they can become, or every kind where pieces may come from a hand.
fn kinds_in_play(sketch: &Sketch, rules: &Rules) -> Vec<Kind> {
    let has_others = rules.spec.drops != Drops::None || rules.spec.gating;
    let mut found = BTreeSet::from_iter(sketch.men().iter().map(|man| man.kind / 2));
    for _ in rules.kinds() {
        let types = Vec::from_iter(found.iter().filter_map(|&index| rules.piece_types.get(index)));
        let named = |id: &String| rules.piece_types.iter().position(|it| it.id.eq_ignore_ascii_case(id));
        found.extend(types.iter().flat_map(|it| &it.promotes_to).map(|kind| kind.index()));
        found.extend(
            types.iter().flat_map(|it| it.spec.gives.iter().chain(&it.spec.reborn_as)).filter_map(named),
        );
        if found.len() <= types.len() {
            break;
        }
    }
    let mut kinds = Vec::from_iter(rules.kinds().filter(|kind| has_others || found.contains(&kind.index())));
    let order = |it: &PieceType| (it.is_promoted_form(), !it.spec.royal, it.spec.pawn);
    kinds.sort_by_key(|&kind| order(rules.piece_type(kind)));
    kinds
}

fn moves(piece_type: &PieceType, rules: &Rules, phrases: &Phrases) -> String {
    let (spec, tiling) = (&piece_type.spec, rules.spec.tiling);
    let told = |subject: &str, text: &str| {
        reach::sentences(subject, &betza::parse(text, tiling).unwrap_or_default(), tiling)
    };
    let mut sentences = told("It", &spec.moves);
    for zone in &spec.zone_moves {
        sentences
            .extend(told(&format!("From {} it also", phrases.of(&json!(zone.from), "region")), &zone.moves));
    }
    sentences.extend(spec.board_moves.iter().flat_map(|moves| told("From board to board it", moves)));
    if sentences.is_empty() && spec.powers.is_empty() {
        "It never moves.".to_owned()
    } else {
        sentences.join(" ")
    }
}

fn piece_facts(piece_type: &PieceType, rules: &Rules) -> Facts {
    let (own, game) = (&piece_type.spec, &rules.spec);
    let power = |text: &String| {
        let (name, argument) = text.split_once(':').unwrap_or((text, "true"));
        (name.to_lowercase().replace(['-', '_', ' '], ""), Value::from(argument.trim()))
    };
    let mut all = facts(json!(own));
    all.extend(facts(json!({
        "power": Facts::from_iter(own.powers.iter().map(power)),
        "en_passant": rules.piece_types.iter().flat_map(|it| &it.terms).any(|(term, _)| term.takes_en_passant),
        "places": game.shuffle != Shuffle::None || game.drops == Drops::Reserves,
        "reborn": game.rebirth != Rebirth::None || game.hydra,
        "counts_points": game.komi.is_some()
            || game.impasse != Impasse::None
            || game.drops == Drops::Hostages
            || game.perpetual_chase,
    })));
    all
}
