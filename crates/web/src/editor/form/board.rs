//! The board, with its brushes and its size.

use bismar_game::Side;
use bismar_report::html::Board;
use bismar_report::words::capitalised;
use bismar_variants::{Choice, Family, Look};
use maud::{Markup, html};

use super::controls::{control, in_words};
use crate::editor::array::Brush;
use crate::editor::file::File;
use crate::editor::subject::Subject;
use crate::editor::typed::shown;
use crate::editor::view::{ERASER, View};

pub fn editor(file: &File, subject: &Subject, view: &View, board: &Board) -> Markup {
    let (sketch, men) = (&subject.sketch, subject.sketch.men());
    let (brush, (repeats, repeat)) = (view.brush(sketch), view.repeats(sketch));
    let has_start = ["position", "diagram"].iter().any(|key| !file.get(&subject.path(key)).is_null());
    let tallies = Side::BOTH.map(|side| {
        let own = men
            .iter()
            .map(|man| &board.view().kinds[man.kind])
            .filter(|it| it.side == side && it.look != Look::Wall);
        format!("{}: {}", capitalised(sketch.side_name(side)), own.count())
    });
    let sides =
        [("a", Side::A), ("b", Side::B)].map(|(value, side)| (value, capitalised(sketch.side_name(side))));
    html! {
        div #array-box data-path={ (subject.path("position")) " " (subject.path("diagram")) } {
            (brushes(subject, &brush, board))
            svg #array .board viewBox=(board.view_box()) tabindex="0" role="application" data-op="paint" {
                use href={ "#" (board.id()) } {}
                path.wall d=(board.outline(if let Brush::Region(_, cells) = brush { cells } else { Vec::new() })) {}
                g { (board.men(&men)) }
                g { (board.targets()) }
            }
            p #tally .quiet aria-live="polite" { (tallies.join(" · ")) }
            .fields {
                (control("view", "symmetry", "Each click is repeated").select(repeat.name, repeats.iter().map(|it| (it.name, it.label))))
                (size(subject, board))
                @if sketch.family() == Family::Fairy {
                    (control("first-mover", "", "First to move").select(sides[sketch.first_mover() as usize].0, sides.clone()))
                }
                .row { (control("reset-array", "", "Reset the array").button(has_start)) }
            }
        }
    }
}

fn brushes(subject: &Subject, brush: &Brush, board: &Board) -> Markup {
    let radio = |value: &str, is_chosen: bool| {
        html! { input type="radio" name="brush" data-op="view" data-key="brush" value=(value) checked[is_chosen]; }
    };
    let is_fairy = subject.sketch.family() == Family::Fairy;
    html! {
        .row.brushes.scroll role="radiogroup" aria-label="What a click places" {
            @for (index, kind) in board.view().kinds.iter().enumerate() {
                @let name = if is_fairy { format!("{}, {}", kind.name, subject.sketch.side_name(kind.side)) } else { kind.name.clone() };
                label title=(name) {
                    (radio(&kind.letter, matches!(brush, Brush::Man(chosen) if *chosen == index)))
                    (board.icon(index))
                    span.unseen[is_fairy || index > 2] { (capitalised(&name)) }
                }
            }
            label { (radio(ERASER, matches!(brush, Brush::Eraser))) "Empty" }
            @for (key, _) in subject.sketch.regions() {
                label { (radio(key, matches!(brush, Brush::Region(chosen, _) if *chosen == key))) (in_words(key)) }
            }
        }
    }
}

/// Menus, since a number on its way to being typed would shrink the board and lose its men.
fn size(subject: &Subject, board: &Board) -> Markup {
    let switches = subject.sketch.switches();
    let switch = |key: &str| switches.iter().find(|switch| switch.key == key);
    let value = |key: &str| switch(key).map(|switch| shown(&switch.value));
    let menu = |key: &'static str, chosen: String, options: Vec<String>| {
        let label = in_words(key);
        let options =
            options.into_iter().map(|option| (option.clone(), in_words(&option).replace("None", "Squares")));
        control("rule", key, &label).at(subject.path(&format!("rules.{key}"))).select(&chosen, options)
    };
    let numbers =
        |range: std::ops::RangeInclusive<usize>| Vec::from_iter(range.map(|number| number.to_string()));
    let extents = match subject.sketch.family() {
        Family::Tafl => numbers(bismar_tafl::MIN_SIZE..=bismar_tafl::MAX_SIZE),
        Family::Fairy => numbers(1..=bismar_fairy::MAX_SIZE),
    };
    html! {
        @if let Some(Choice::OneOf(shapes)) = switch("shape").map(|switch| &switch.choice) {
            (menu("shape", value("shape").unwrap_or_default(), shapes.clone()))
        }
        @if value("shape").is_some_and(|shape| shape != "none") {
            (menu("size", value("size").unwrap_or_default(), numbers(2..=7)))
        } @else {
            @for (key, labels) in [("files", &board.view().files), ("ranks", &board.view().ranks)] {
                (menu(key, value(key).unwrap_or(labels.len().to_string()), extents.clone()))
            }
        }
    }
}
