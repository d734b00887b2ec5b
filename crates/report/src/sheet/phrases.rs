//! A rule's value in words.

use bismar_fairy::betza;
use bismar_fairy::spec::Tiling;
use bismar_game::Side;
use bismar_tafl::Kind;
use bismar_variants::Sketch;
use serde_json::Value;

use super::reach;
use crate::words::list;

pub(super) struct Phrases<'a>(pub &'a Sketch);

/// Text without its quotes, and the items of a list or a table with spaces between them.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join(" "),
        Value::Object(fields) => Vec::from_iter(fields.values().map(plain)).join(" "),
        other => other.to_string(),
    }
}

impl Phrases<'_> {
    pub fn of(&self, value: &Value, form: &str) -> String {
        match (value, form) {
            (Value::Object(counts), "counts") => {
                let count = |(hunters, moves): (&String, &Value)| {
                    format!("{moves} for {}", self.of(&hunters.as_str().into(), "army"))
                };
                Vec::from_iter(counts.iter().map(count)).join("; ")
            }
            (Value::Object(table), _) => {
                let entry = |(who, value): (&String, &Value)| {
                    format!("{} (for {})", self.of(value, form), self.who(who))
                };
                Vec::from_iter(table.iter().map(entry)).join("; ")
            }
            (Value::Number(ranks), "region") if ranks.as_u64() == Some(1) => "the farthest rank".to_owned(),
            (Value::Number(ranks), "region") => format!("the farthest {ranks} ranks"),
            (Value::Array(castlings), "castlings") if !castlings.is_empty() => {
                Vec::from_iter(castlings.iter().map(|it| plain(it).replace(' ', " with "))).join(", or ")
            }
            _ => self.of_text(&plain(value), form),
        }
    }

    fn of_text(&self, text: &str, form: &str) -> String {
        let each = |phrase: &dyn Fn(&str) -> String| {
            let items = text.split([' ', ',']).filter(|item| !item.is_empty());
            list(&Vec::from_iter(items.map(phrase)), usize::MAX)
        };
        match form {
            "" => text.to_owned(),
            "kinds" | "only" if text.is_empty() => "nobody".to_owned(),
            "kinds" | "only" if text.split(' ').count() == Kind::ALL.len() => "any piece".to_owned(),
            "only" => format!("only {}", self.of_text(text, "kinds")),
            _ if text.is_empty() => "none".to_owned(),
            "kinds" => each(&|kind| self.who(kind)),
            "sides" if text == "both" => "two sides".to_owned(),
            "sides" => self.0.side_name(if text == "a" { Side::A } else { Side::B }).to_owned(),
            "region" => each(&place),
            "series" => each(&str::to_owned),
            "army" => each(&|id| self.piece(id)),
            "pieces" => each(&|id| self.piece(id)).replace(" and ", " or "),
            "ways" => reach::ways(&betza::parse(text, self.tiling()).unwrap_or_default(), self.tiling()),
            "ordinal" => ordinal(text),
            "fate" => [("loss", "loses"), ("win", "wins")]
                .iter()
                .find(|it| it.0 == text)
                .map_or("draws", |it| it.1)
                .to_owned(),
            "promotion" => promotion(text).to_owned(),
            _ => unreachable!("a test fills in every sentence"),
        }
    }

    fn tiling(&self) -> Tiling {
        self.0.fairy_rules().map_or(Tiling::Squares, |rules| rules.spec.tiling)
    }

    fn piece(&self, id: &str) -> String {
        let mut types = self.0.fairy_rules().into_iter().flat_map(|rules| &rules.piece_types);
        types.find(|it| it.id.eq_ignore_ascii_case(id)).map_or(id, |it| it.name()).to_owned()
    }

    /// A key of a table that differs by side or by piece.
    fn who(&self, key: &str) -> String {
        match key {
            "a" => format!("the {}", self.0.side_name(Side::A)),
            "b" if self.0.fairy_rules().is_none() => "the king and his men".to_owned(),
            "b" => format!("the {}", self.0.side_name(Side::B)),
            "all" => "every piece".to_owned(),
            "attackers" | "defenders" | "king" => format!("the {key}"),
            letters => {
                let named = self.0.board().kinds.into_iter().filter(|kind| letters.contains(&kind.letter));
                list(&Vec::from_iter(named.map(|kind| format!("the {}", kind.name))), usize::MAX)
            }
        }
    }
}

fn place(item: &str) -> String {
    let ends = item.split_once('-').map(|(first, last)| [first, last].map(|end| end.trim_start_matches('*')));
    match (item.strip_prefix('*'), item.strip_suffix('*'), ends) {
        _ if item == "-" => "no square".to_owned(),
        (Some(""), ..) => "the whole board".to_owned(),
        (Some(_), _, Some([first, last])) => format!("ranks {first} to {last}"),
        (Some(rank), ..) => format!("rank {rank}"),
        (_, Some(file), _) => format!("file {file}"),
        (.., Some([first, last])) => format!("the block from {first} to {last}"),
        _ => item.to_owned(),
    }
}

fn ordinal(number: &str) -> String {
    let number: usize = number.parse().unwrap_or(0);
    let ending = if number % 100 / 10 == 1 { None } else { ["th", "st", "nd", "rd"].get(number % 10) };
    let word = ["first", "second", "third", "fourth", "fifth"].get(number.wrapping_sub(1));
    word.map_or_else(|| format!("{number}{}", ending.unwrap_or(&"th")), |&word| word.to_owned())
}

fn promotion(word: &str) -> &'static str {
    match word {
        "forced" => "must promote when its move ends in the zone",
        "in-zone" => "may promote when its move ends in the zone",
        "touching-zone" => "may promote when its move starts or ends in the zone",
        "forced-touching" => "must promote when its move starts or ends in the zone",
        "entering-zone" => "may promote on entering the zone, or with a capture that starts or ends there",
        "on-capture" => "promotes whenever it captures, anywhere on the board",
        "optional-on-capture" => "may promote whenever it captures, and must if its victim was promoted",
        "in-place" => {
            "promotes in the zone, or as the last of its kind, where it stands or by a quiet move of its new kind, and may not thereby attack or check"
        }
        "barred" => "cannot enter the zone without promoting",
        _ => unreachable!("a test fills in every sentence"),
    }
}
