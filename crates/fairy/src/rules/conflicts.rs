//! Combinations of keys that cannot work, each with its reason.

use super::PieceType;
use crate::Fault;
use crate::powers::Power;
use crate::spec::*;

pub(super) fn check(spec: &Spec, piece_types: &[PieceType]) -> Result<(), Fault> {
    check_letters(piece_types)?;
    let has_power =
        |test: fn(&Power) -> bool| piece_types.iter().any(|piece_type| piece_type.powers.iter().any(test));
    let is_curved = spec.wrap != Wrap::None || spec.sub_boards > 0;
    let is_hexagonal = spec.tiling != Tiling::Squares;
    let is_shared = spec.layers == Layers::SharedCells;
    let is_mating = spec.capture.is_by_mating();
    let is_flanking = spec.capture.is_by_flanking();
    let has_long_turns = spec.progressive || spec.turn_lengths != [1];
    let colours_alternate = spec.first_chooser != Sides::None;
    let has_sputniks = !spec.sputniks.is_empty();
    let takes_several = has_power(Power::takes_on_the_way) || spec.bounce_after_capture;
    let size = spec.sub_boards.max(1);
    let conflicts: &[(bool, &[&'static str], &str)] = &[
        (
            is_curved && is_hexagonal,
            &["wrap", "sub_boards", "tiling"],
            "only a board of squares can wrap or be cut into boards",
        ),
        (
            spec.wrap != Wrap::None && spec.sub_boards > 0,
            &["wrap", "sub_boards"],
            "a board that wraps cannot be cut into boards",
        ),
        (
            spec.wrap == Wrap::Sphere && (spec.files % 2 == 1 || spec.ranks < 7),
            &["wrap", "files"],
            "a sphere needs an even number of files, and 7 ranks",
        ),
        (
            spec.sub_boards == 1 || !spec.files.is_multiple_of(size) || !spec.ranks.is_multiple_of(size),
            &["sub_boards"],
            "boards of at least 2x2 must fill the files and ranks",
        ),
        (
            spec.shrink_from_move > 0 && (is_curved || spec.layers != Layers::One),
            &["shrink_from_move", "wrap", "layers"],
            "only one flat board can shrink",
        ),
        (
            spec.trail && spec.layers != Layers::One,
            &["trail", "layers"],
            "a wall cannot stand on one layer of a square",
        ),
        (
            has_power(Power::needs_open_board) && (is_curved || is_hexagonal || is_shared),
            &["pieces", "wrap", "tiling", "layers"],
            "these powers need a flat board of squares with one piece to a square",
        ),
        (
            has_power(Power::needs_open_board) && spec.rebirth == Rebirth::BeforeCapture,
            &["rebirth", "pieces"],
            "these powers do not say how they capture from a home square",
        ),
        (
            takes_several && (spec.rebirth != Rebirth::None || spec.capture != Capture::Displace),
            &["rebirth", "capture", "pieces"],
            "a piece that captures on the way cannot be combined with another capture effect",
        ),
        (
            takes_several && spec.layers != Layers::One,
            &["layers", "pieces"],
            "a piece that captures on the way needs a single board",
        ),
        (
            is_shared && (spec.rebirth != Rebirth::None || spec.capture != Capture::Displace),
            &["layers", "rebirth", "capture"],
            "a capture on a shared square takes two pieces, and the effect can handle only one",
        ),
        (
            is_shared
                && piece_types.iter().any(|piece_type| {
                    piece_type.spec.neutral || piece_type.has(Power::Swap) || piece_type.has(Power::Throw)
                }),
            &["layers", "pieces"],
            "neutral pieces and pieces that change places cannot share squares",
        ),
        (
            spec.rebirth != Rebirth::None && matches!(spec.drops, Drops::Captures | Drops::Hostages),
            &["rebirth", "drops"],
            "a captured piece cannot both be reborn and go to a hand",
        ),
        (
            spec.capture == Capture::Rifle
                && matches!(spec.rebirth, Rebirth::Capturer | Rebirth::BeforeCapture),
            &["capture", "rebirth"],
            "a rifleman does not move, so it cannot go home",
        ),
        (
            (is_mating || is_flanking)
                && (spec.rebirth != Rebirth::None || spec.must_capture != MustCapture::None),
            &["capture", "rebirth", "must_capture"],
            "here no move is a capture, so none can be compulsory or cause a rebirth",
        ),
        (
            (is_mating || is_flanking) && spec.royalty == Royalty::Check,
            &["capture", "royalty"],
            "pieces that are not taken by moving give no check, so it needs royalty = \"capture\"",
        ),
        (
            (is_mating || is_flanking)
                && (spec.layers != Layers::One || is_flanking && (is_curved || is_hexagonal)),
            &["capture", "layers", "wrap"],
            "this way of capturing needs a single flat board",
        ),
        (
            spec.capture == Capture::MateInOrder
                && (has_long_turns || has_sputniks || spec.offers != Offers::None),
            &["capture", "turn_lengths", "offers"],
            "removals in order need turns of one move",
        ),
        (
            spec.royal_rebirth && !matches!(spec.rebirth, Rebirth::Home | Rebirth::EnemyHome),
            &["royal_rebirth", "rebirth"],
            "a royal piece can be reborn only on a home square",
        ),
        (
            spec.turn_lengths.is_empty() || spec.turn_lengths.contains(&0),
            &["turn_lengths"],
            "every turn needs a move",
        ),
        (
            has_sputniks && (has_long_turns || colours_alternate || spec.moves_per_man > 0),
            &["sputniks", "turn_lengths", "progressive"],
            "sputniks set the length of a turn themselves",
        ),
        (
            colours_alternate && spec.progressive,
            &["first_chooser", "progressive"],
            "it is unknown how growing turns combine with alternating colours",
        ),
        (spec.first_chooser == Sides::Both, &["first_chooser"], "only one side can choose first"),
        (
            colours_alternate && (spec.offers != Offers::None || spec.equidistant != Equidistant::None),
            &["first_chooser", "offers", "equidistant"],
            "these both decide who picks a move",
        ),
        (
            spec.equidistant_forfeit && spec.turn_lengths.last() == Some(&1) && !spec.progressive,
            &["equidistant_forfeit"],
            "a turn of one move has none to spare",
        ),
        (spec.moves_per_man > 0 && !has_long_turns, &["moves_per_man"], "it needs turns of several moves"),
        (
            spec.turn_check == TurnCheck::LastMoveOnly && (!has_long_turns || colours_alternate),
            &["turn_check"],
            "it needs turns of several moves by one colour",
        ),
        (
            spec.facing == Facing::Bikjang && !spec.pass,
            &["facing", "pass"],
            "bikjang is claimed by a pass, so it needs pass = true",
        ),
        (spec.must_drop && spec.drops == Drops::None, &["must_drop", "drops"], "there are no drops"),
        (
            spec.repetition_count < 2,
            &["repetition_count"],
            "a position recurs at its second occurrence at the earliest",
        ),
        (spec.goal_count == 0, &["goal_count"], "at least one piece must reach the goal"),
        (spec.komi.is_some_and(|komi| !komi.is_finite()), &["komi"], "it must be a number"),
    ];
    match conflicts.iter().find(|conflict| conflict.0) {
        Some((_, keys, reason)) => {
            let named: Vec<String> = keys.iter().map(|key| format!("`{key}`")).collect();
            let fault = Fault::new(
                format_args!("these rules cannot work: {reason}"),
                format_args!("change {}", named.join(" or ")),
            );
            Err(Fault { keys: keys.to_vec(), ..fault })
        }
        None => Ok(()),
    }
}

fn check_letters(piece_types: &[PieceType]) -> Result<(), Fault> {
    let names =
        |piece_type: &PieceType| [std::slice::from_ref(&piece_type.id), &piece_type.spec.letters].concat();
    let mut taken = std::collections::BTreeMap::new();
    for piece_type in piece_types {
        for name in names(piece_type) {
            if let Some(other) =
                taken.insert(name.clone(), &piece_type.id).filter(|&other| *other != piece_type.id)
            {
                let message = format_args!("`{name}` names both {other} and {}", piece_type.id);
                return Err(Fault::new(message, "give each piece letters of its own").of("pieces"));
            }
        }
    }
    Ok(())
}
