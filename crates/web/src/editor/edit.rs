//! What each control does to the file.

use bismar_game::Side;
use bismar_input::{InputError, Source};
use bismar_variants::{Choice, Family, Variant};
use serde::Deserialize;
use serde_json::{Value, json};

use super::file::File;
use super::subject::{Subject, prefix_of, write_game};
use super::view::View;
use super::{array, pieces, typed};

/// The keys that only one of the form's two kinds of experiment has.
const BALANCE_KEYS: [&str; 3] = ["proposal", "goal", "explain"];
const DESIGN_KEYS: [&str; 3] = ["vary", "prefer", "finalists"];

#[derive(Deserialize)]
pub struct Edit {
    op: Op,
    #[serde(default)]
    key: String,
    #[serde(default)]
    value: String,
}

/// A control names one as its `data-op`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Op {
    /// Only draws the form again.
    Show,
    View,
    // These set the key at a path, and differ in how they read the value.
    Text,
    Count,
    Fraction,
    Budgets,
    Value,
    List,
    /// A list that stays when it is empty, so that its field does too.
    Knob,
    Remove,
    /// Starts from a built-in game, or from the text of a variant file.
    Start,
    Adopt,
    Question,
    AddProposal,
    RemoveProposal,
    // The rest change the game that is shown.
    Rule,
    Paint,
    FirstMover,
    ResetArray,
    Piece,
    AddPiece,
    RemovePiece,
    Step,
    AddKnob,
}

pub fn first_file(game: &Variant) -> File {
    let mut file = File::parse("kind = \"balance\"\n").expect("it is TOML");
    start_from(&mut file, game);
    file
}

impl Edit {
    pub fn apply(&self, file: &mut File, view: &mut View) -> Result<(), InputError> {
        let (key, value) = (self.key.as_str(), self.value.as_str());
        match self.op {
            Op::Show => {}
            Op::View => view.set(key, value),
            Op::Text => file.set(key, typed::text(value)),
            Op::Count => file.set(key, typed::count(value)),
            Op::Fraction => file.set(key, typed::fraction(value)),
            Op::Budgets => file.set(key, typed::budgets(value).unwrap_or_else(|_| value.into())),
            Op::Value => file.set(key, typed::value(value)),
            Op::List => file.set(key, typed::list(value)),
            Op::Knob => {
                file.set(key, Some(typed::list(value)).filter(|it| !it.is_null()).unwrap_or(json!([])))
            }
            Op::Remove => file.set(key, Value::Null),
            Op::Start => start_from(file, &Variant::builtin(value)?),
            Op::Adopt => start_from(file, &Variant::from_source(&Source::new("game.toml", value)?, None)?),
            Op::Question => ask(file, value),
            Op::AddProposal => view.proposal = Some(add_proposal(file, view.proposal)),
            Op::RemoveProposal => {
                view.proposal.take().into_iter().for_each(|place| file.pull("proposal", place))
            }
            _ => self.change_game(file, &Subject::of(file, view.proposal)?, view)?,
        }
        Ok(())
    }

    fn change_game(&self, file: &mut File, subject: &Subject, view: &mut View) -> Result<(), InputError> {
        let (key, value) = (self.key.as_str(), self.value.as_str());
        match self.op {
            Op::Rule if array::SHAPING.contains(&key) => array::reshape(file, subject, view, key, value)?,
            Op::Rule => set_rule(file, subject, key, value),
            Op::Paint => array::paint(file, subject, view, value.parse().unwrap_or(usize::MAX))?,
            Op::FirstMover => {
                array::set_first_mover(file, subject, if value == "b" { Side::B } else { Side::A })?
            }
            Op::ResetArray => subject.clear_start(file),
            Op::Piece => {
                let value =
                    if ["royal", "pawn"].contains(&key) { (!value.is_empty()).into() } else { value.into() };
                view.piece(&subject.sketch).into_iter().zip([value]).for_each(|((_, piece), value)| {
                    pieces::set_field(file, subject, &piece.id, key, value);
                });
            }
            Op::AddPiece => pieces::add(file, subject, view, value)?,
            Op::RemovePiece => pieces::remove(file, subject, view)?,
            Op::Step => pieces::toggle(file, subject, view, value),
            _ => add_knob(file, subject, value),
        }
        Ok(())
    }
}

/// The name and the budget stay. What was about the game before goes.
fn start_from(file: &mut File, game: &Variant) {
    let earlier = Subject::of(file, None).map(|subject| format!("My {}", subject.sketch.about().title));
    if file.get("name").as_str().is_none_or(|name| earlier.is_ok_and(|usual| usual == name)) {
        file.set("name", format!("My {}", game.title()));
    }
    ["proposal", "vary"].into_iter().for_each(|key| file.set(key, Value::Null));
    write_game(file, "", game);
}

/// `question` is a balance experiment's `goal`, or else `design`.
fn ask(file: &mut File, question: &str) {
    let is_design = question == "design";
    if is_design { BALANCE_KEYS } else { DESIGN_KEYS }.into_iter().for_each(|key| file.set(key, Value::Null));
    file.set("kind", if is_design { "design" } else { "balance" });
    file.set("goal", (question == "fairest").then_some(question));
}

/// A copy of the one that is shown. The game as it stands is judged only while there is none, so the first comes with it.
fn add_proposal(file: &mut File, shown: Option<usize>) -> usize {
    let add = |copied: Option<usize>, name: &dyn Fn(usize) -> String, file: &mut File| {
        let place = file.push("proposal", copied);
        let names = Vec::from_iter(
            file.get("proposal").as_array().into_iter().flatten().map(|it| it["name"].clone()),
        );
        let name = (place + 1..).map(name).find(|name| !names.contains(&name.as_str().into()));
        file.set(&format!("{}name", prefix_of(Some(place))), name);
        place
    };
    if file.get("proposal.0").is_null() {
        add(None, &|_| "As it stands".to_owned(), file);
    }
    add(shown, &|number| format!("Proposal {number}"), file)
}

/// A value that the game has anyway is left out of the file.
fn set_rule(file: &mut File, subject: &Subject, key: &str, typed: &str) {
    let Some(inherited) = subject.parent.switches().into_iter().find(|switch| switch.key == key) else {
        return;
    };
    let value = match (&inherited.choice, typed::value(typed)) {
        (Choice::SetOf(_), _) => typed.split_whitespace().collect(),
        (Choice::Integer { .. }, _) => typed::count(typed),
        (_, Value::Null) if subject.sketch.family() == Family::Fairy => false.into(),
        (Choice::Points | Choice::Other, Value::Null) => "-".into(),
        (_, value) => value,
    };
    let is_same = value == inherited.value || typed.trim() == typed::shown(&inherited.value);
    file.set(&subject.path(&format!("rules.{key}")), if is_same { Value::Null } else { value });
}

/// A knob begins with every value that its rule has, or else with the present one.
fn add_knob(file: &mut File, subject: &Subject, knob: &str) {
    let sketch = &subject.sketch;
    let piece =
        |rules: &bismar_fairy::Rules| Some(json!([rules.spec.pieces.get(knob.split('.').nth(1)?)?.moves]));
    let values = match sketch.switches().into_iter().find(|switch| switch.key == knob) {
        Some(switch) => match switch.choice {
            Choice::OneOf(words) | Choice::WordOrRegion(words) => json!(words),
            Choice::Bool => json!([false, true]),
            _ => json!([switch.value]),
        },
        None => sketch.fairy_rules().and_then(|rules| piece(rules)).unwrap_or_default(),
    };
    file.set(&format!("vary.rules.{knob}"), values);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::subject::playable;

    /// Applies edits written as `op key value`, with `_` for an empty key.
    fn edited(variant: &str, edits: &[&str]) -> File {
        let (mut file, mut view) = (first_file(&Variant::builtin(variant).unwrap()), View::default());
        for edit in edits {
            let mut parts = edit.splitn(3, ' ');
            let [op, key, value] = [(); 3].map(|()| parts.next().unwrap_or_default().trim_start_matches('_'));
            let edit: Edit = serde_json::from_value(json!({ "op": op, "key": key, "value": value })).unwrap();
            edit.apply(&mut file, &mut view).unwrap();
        }
        file
    }

    fn start(file: &File, proposal: Option<usize>) -> String {
        playable(file, proposal).unwrap().referee().position_text()
    }

    #[test]
    fn a_click_is_repeated_by_the_symmetry_and_a_king_is_only_moved() {
        let file = edited("brandubh", &["paint _ 8", "view brush K", "paint _ 16", "paint _ 24"]);
        assert_eq!(start(&file, None), "/3t3/1t1t1t1/3T3/ttTKTtt/3T3/1t1t1t1/3t3/ attackers");
        let file = edited("chess", &["view brush N", "view symmetry sides-mirror", "paint _ 0"]);
        assert_eq!(start(&file, None), "nnbqkbnn/pppppppp/8/8/8/8/PPPPPPPP/NNBQKBNN w - - 0 1");
    }

    #[test]
    fn a_region_is_painted_on_and_off() {
        let file =
            edited("brandubh", &["view brush no_stop", "paint _ 8", "view symmetry none", "paint _ 8"]);
        assert_eq!(file.get("rules.no_stop"), "f2 b6 f6");
    }

    #[test]
    fn the_men_follow_a_board_that_grows() {
        let file = edited("brandubh", &["rule files 9", "rule ranks 9"]);
        assert_eq!(start(&file, None), "/4t4/4t4/9/4T4/tt1TKT1tt/4T4/9/4t4/4t4/ attackers");
        assert!(
            start(&edited("chess", &["rule ranks 6"]), None)
                .starts_with("rnbqkbnr/pppppppp/8/8/PPPPPPPP/RNBQKBNR w KQkq")
        );
        let hexagons = Subject::whole(&edited("chess", &["rule shape hexagon"]), None).unwrap();
        assert_eq!((hexagons.board().cells.len(), hexagons.men().len()), (61, 32));
    }

    #[test]
    fn a_piece_is_made_by_clicking_where_it_goes() {
        let moves = |edits: &[&str]| {
            edited("chess", &[&["add-piece"], edits].concat()).get("rules.pieces.Z.moves").clone()
        };
        assert_eq!(moves(&["step _ 1,2", "view reach slide", "step _ 2,2"]), "N B");
        assert_eq!(moves(&["piece moves Q", "step _ 0,3"]), "B");
        assert_eq!(moves(&["view images mirror", "view mode capture", "step _ 1,1"]), "fcF");
    }

    #[test]
    fn a_piece_that_is_removed_leaves_the_board_and_the_promotions() {
        let game = playable(&edited("chess", &["view piece N", "remove-piece"]), None).unwrap();
        assert_eq!((game.referee().men().len(), game.fairy_rules().unwrap().piece_types.len()), (28, 5));
    }

    #[test]
    fn another_game_keeps_the_name_and_the_budget() {
        let file = edited(
            "brandubh",
            &["text name Mine", "count max_games 2,000", "rule king_range 2", "start _ shogi"],
        );
        assert_eq!(
            file.to_string(),
            "kind = \"balance\"\nname = \"Mine\"\nvariant = \"shogi\"\nmax_games = 2000\n"
        );
    }

    #[test]
    fn a_proposal_differs_from_the_game_as_it_stands_and_a_rule_that_is_put_back_leaves_no_key() {
        let file = edited(
            "tablut",
            &["add-proposal", "rule king_range 2", "rule exit_fort true", "rule exit_fort false"],
        );
        assert_eq!(
            file.get("proposal"),
            &json!([{ "name": "As it stands" }, { "name": "Proposal 2", "rules": { "king_range": 2 } }])
        );
    }
}
