//! A game's rules in plain sentences, made from the rules themselves.

mod fairy;
mod phrases;
pub(crate) mod reach;
mod script;
mod tafl;

use bismar_fairy::Term;
use bismar_variants::{Sketch, Variant};

use crate::words::capitalised;

pub struct Sheet {
    /// Each under its heading.
    pub parts: Vec<(&'static str, Vec<Rule>)>,
    /// Those that a game can come to have.
    pub pieces: Vec<Piece>,
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    /// A sentence takes the place of another with the same subject.
    subject: String,
    pub text: String,
}

pub struct Piece {
    /// Among the kinds of the board's view.
    pub kind: usize,
    id: String,
    pub name: String,
    /// As side A's piece has them. The flag marks a move that is not always open.
    pub terms: Vec<(Term, bool)>,
    pub rules: Vec<Rule>,
}

impl Sheet {
    pub fn of(sketch: &Sketch) -> Sheet {
        match (sketch.fairy_rules(), sketch.tafl_layout()) {
            (Some(rules), _) => fairy::sheet(sketch, rules),
            (None, layout) => tafl::sheet(sketch, &layout.expect("there are two families")),
        }
    }

    /// The piece at this place among those of a game of the chess family, whether or not it is in play.
    pub fn piece(sketch: &Sketch, place: usize) -> Option<Piece> {
        let rules = sketch.fairy_rules()?;
        Some(fairy::piece(sketch, rules, rules.kinds().nth(place)?))
    }

    /// The sentences in which `changed` differs from `base`.
    pub fn changes(base: &Variant, changed: &Variant) -> Vec<String> {
        let (old, new) = (Sheet::of(&base.sketch()), Sheet::of(&changed.sketch()));
        let general = |sheet: &Sheet| Vec::from_iter(sheet.parts.iter().flat_map(|part| part.1.clone()));
        let mut told = differences(&general(&old), &general(&new));
        let before = |piece: &Piece| old.pieces.iter().find(|other| other.id == piece.id);
        for piece in &new.pieces {
            let (name, earlier) = (capitalised(&piece.name), before(piece));
            let sentences = differences(earlier.map_or(&[], |it| &it.rules), &piece.rules).join(" ");
            told.extend(match earlier {
                None => Some(format!("{name}, a new piece: {sentences}")),
                Some(_) if sentences.is_empty() => None,
                Some(earlier) if earlier.name == piece.name => Some(format!("{name}: {sentences}")),
                Some(earlier) => Some(format!("{name}, in place of the {}: {sentences}", earlier.name)),
            });
        }
        let gone = old.pieces.iter().filter(|piece| new.pieces.iter().all(|other| other.id != piece.id));
        told.extend(gone.map(|piece| format!("There is no {}.", piece.name)));
        told
    }
}

fn differences(old: &[Rule], new: &[Rule]) -> Vec<String> {
    let added = Vec::from_iter(new.iter().filter(|rule| !old.contains(rule)));
    let is_replaced = |rule: &Rule| added.iter().any(|other| other.subject == rule.subject);
    let dropped = old.iter().filter(|rule| !new.contains(rule) && !is_replaced(rule));
    let dropped = dropped.map(|rule| format!("This no longer holds: “{}”", rule.text));
    added.iter().map(|rule| rule.text.clone()).chain(dropped).collect()
}

#[cfg(test)]
mod tests {
    use bismar_variants::{Changes, Choice};
    use serde_json::{Value, json};

    use super::*;

    fn changes(id: &str, key: &str, value: Value) -> Option<Vec<String>> {
        let base = Variant::builtin(id).unwrap();
        let changed = base.with(&Changes::default().set(key, value)).ok()?;
        (changed.definition() != base.definition()).then(|| Sheet::changes(&base, &changed))
    }

    #[test]
    fn a_change_is_told_in_the_sentences_that_it_touches() {
        let knight = changes("chess", "pieces", json!({ "N": "NW" })).unwrap();
        let told = "Knight: It leaps two squares one way and one to the side, or steps one square along a rank or file.";
        assert_eq!(knight, [told]);
        assert_eq!(changes("tablut", "king_range", json!(2)).unwrap(), ["King: He slides up to 2 points."]);
        assert_eq!(
            changes("chess", "stalemate", json!("loss")).unwrap(),
            ["A side that has no legal move loses."]
        );
        assert_eq!(changes("chu-shogi", "stalemate", json!("win")).unwrap().len(), 1);
        let without = changes("copenhagen", "exit_fort", json!(false)).unwrap();
        assert!(
            without.len() == 1 && without[0].starts_with("This no longer holds: “The defenders also win")
        );
    }

    #[test]
    fn every_value_of_every_switch_changes_a_sentence() {
        // These only name things, or act through another key that these games lack.
        let silent = ["notation", "hex_ranks", "extinction_count", "extinction_result", "goal_count"];
        for id in ["chess", "berserk"] {
            for switch in
                Variant::builtin(id).unwrap().switches().iter().filter(|it| !silent.contains(&it.key))
            {
                let values = match &switch.choice {
                    Choice::OneOf(words) | Choice::WordOrRegion(words) => {
                        words.iter().map(|it| json!(it)).collect()
                    }
                    Choice::SetOf(words) => words.iter().map(|word| json!([word])).collect(),
                    Choice::Bool => vec![json!(true), json!(false)],
                    Choice::Integer { .. } => vec![json!(2)],
                    Choice::Points | Choice::Other => vec![json!("b3")],
                };
                let has_no_piece = ["mercenary_jump", "guard_jump"].contains(&switch.key);
                for value in values.into_iter().filter(|_| !has_no_piece) {
                    assert_ne!(
                        changes(id, switch.key, value.clone()),
                        Some(Vec::new()),
                        "{} = {value}",
                        switch.key
                    );
                }
            }
        }
    }

    #[test]
    fn every_built_in_game_has_whole_sentences_and_each_of_its_pieces_has_one() {
        for variant in Variant::builtins() {
            let Sheet { parts, pieces } = Sheet::of(&variant.sketch());
            assert!(
                !pieces.is_empty() && pieces.iter().all(|piece| !piece.rules.is_empty()),
                "{}",
                variant.id()
            );
            for Rule { text, .. } in
                parts.iter().flat_map(|it| &it.1).chain(pieces.iter().flat_map(|it| &it.rules))
            {
                let has_gap = ["  ", " .", " ,", "_", "{", "\""].iter().any(|gap| text.contains(gap));
                assert!(text.ends_with('.') && !has_gap, "{}: {text}", variant.id());
            }
        }
    }
}
