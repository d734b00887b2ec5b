//! What a design experiment may change.

use bismar_game::Side;
use bismar_report::words::capitalised;
use bismar_variants::{Choice, Family, Sketch};
use maud::{Markup, html};
use serde_json::Value;

use super::controls::{control, in_words};
use crate::editor::file::File;
use crate::editor::typed::{listed, shown};

pub fn knobs(file: &File, sketch: &Sketch) -> Markup {
    let switches = sketch
        .switches()
        .into_iter()
        .filter(|switch| !matches!(switch.choice, Choice::Other | Choice::Points));
    let pieces = sketch.fairy_rules().into_iter().flat_map(|rules| &rules.piece_types);
    let pieces = pieces
        .map(|piece| (format!("pieces.{}.moves", piece.id), format!("The moves of the {}", piece.name())));
    let offered = [(String::new(), "Choose".to_owned())].into_iter().chain(pieces);
    let offered = offered.chain(switches.map(|switch| (switch.key.to_owned(), in_words(switch.key))));
    html! {
        h3 .aside { "What may change" }
        p.quiet { "Put commas between the values to try." }
        #knobs .fields data-path="vary" {
            @for path in lists(file.get("vary.rules"), "vary.rules") {
                (control("knob", &path, &in_words(&path["vary.rules.".len()..].replace('.', " "))).input(&listed(file.get(&path)), ""))
                .row { (control("remove", &path, "Remove").button(true)) }
            }
            (control("add-knob", "", "Add a rule to vary").select("", offered))
        }
        #array-knobs .fields.aside { @if sketch.family() == Family::Tafl { (array(file)) } @else { (army(file, sketch)) } }
    }
}

/// The paths of the lists within a table.
fn lists(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(table) => {
            table.iter().flat_map(|(key, inner)| lists(inner, &format!("{path}.{key}"))).collect()
        }
        Value::Null => Vec::new(),
        _ => vec![path.to_owned()],
    }
}

fn array(file: &File) -> Markup {
    let symmetries = [
        ("", "As the numbers ask"),
        ("full", "Yes, with full symmetry"),
        ("quarter-turn", "Yes, with quarter turns"),
    ];
    html! {
        (control("text", "vary.array.symmetry", "Move the men").select(&shown(file.get("vary.array.symmetry")), symmetries))
        @for (key, label) in [("vary.array.attackers", "Attackers"), ("vary.array.defenders", "Defenders")] {
            (control("value", key, label).help("The fewest and the most, such as 12 24.").input(&shown(file.get(key)), "as now"))
        }
    }
}

fn army(file: &File, sketch: &Sketch) -> Markup {
    let sides =
        [("a", Side::A), ("b", Side::B)].map(|(value, side)| (value, capitalised(sketch.side_name(side))));
    let sides = [("", "Neither".to_owned())].into_iter().chain(sides);
    html! {
        (control("text", "vary.army.side", "Whose army").select(&shown(file.get("vary.army.side")), sides))
        (control("list", "vary.army.places", "Its places").help("Each group gets one piece: a8 h8, b8 g8, d8").input(&listed(file.get("vary.army.places")), ""))
        (control("text", "vary.army.pool", "Pieces to choose from").help("Their letters: R N B Q").input(&shown(file.get("vary.army.pool")), ""))
    }
}
