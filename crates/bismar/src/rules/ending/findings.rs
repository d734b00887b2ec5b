//! What the tables say of one material, and of a position.

use bismar_game::{BySide, GameResult, Side};
use bismar_input::InputError;
use bismar_report::words::{count, counted};
use bismar_solver::Step;
use bismar_solver::ending::{Observer, Probe, Survey, Tables, Value, caveats};
use bismar_variants::{Family, Referee, Variant};
use serde_json::json;

use crate::rules::score::{Score, texts};

const ZUGZWANGS_SHOWN: usize = 5;

pub struct Findings {
    name: String,
    /// The side whose men are named first.
    first: Side,
    survey: Survey,
    /// Those of the longest wins.
    lines: BySide<Vec<Step>>,
    position: Option<(String, Side, Probe)>,
    caveats: Vec<String>,
}

impl Findings {
    /// There is a material, or a position, or both.
    pub fn new(
        variant: &Variant,
        tables: &mut Tables,
        material: Option<&str>,
        referee: Option<&dyn Referee>,
        observer: Observer,
    ) -> anyhow::Result<Findings> {
        let standing = referee.map(|referee| tables.material_of(referee.game()));
        let (material, first) = match (material.map(|text| tables.parse(text)).transpose()?, standing) {
            (Some((named, first)), Some(standing)) if named != standing => {
                let [named, standing] = [named, standing].map(|it| tables.name(&it, first));
                let message = format!("the position has {standing}, and not {named}");
                return Err(InputError::with_remedy(message, "leave the material out").into());
            }
            (named, standing) => named.or(standing.map(|it| (it, Side::A))).expect("one is given"),
        };
        let survey = tables.survey(&material, observer)?;
        let mut lines = BySide::<Vec<Step>>::default();
        for side in Side::BOTH {
            if let Some((_, position)) = &survey.standings[side].longest_win {
                lines[side] = tables.probe(variant.referee_at(position)?.game(), observer)?.line;
            }
        }
        let probed = referee.map(|it| {
            tables.probe(it.game(), observer).map(|probe| (it.position_text(), it.chooser(), probe))
        });
        let (name, position) = (tables.name(&material, first), probed.transpose()?);
        Ok(Findings { name, first, survey, lines, position, caveats: caveats(variant) })
    }

    fn longest_win(&self, side: Side) -> Option<u32> {
        self.survey.standings[side].longest_win.as_ref()?.0.moves()
    }

    pub fn document(&self) -> serde_json::Value {
        let standing = |side: Side| {
            let standing = &self.survey.standings[side];
            let [lost, drawn, won] = [0, 1, 2].map(|result| standing.shares().map(|shares| shares[result]));
            json!({
                "positions": standing.positions(),
                "won": won,
                "drawn": drawn,
                "lost": lost,
                "longest_win": self.longest_win(side),
                "position": standing.longest_win.as_ref().map(|longest| &longest.1),
                "line": texts(&self.lines[side]),
            })
        };
        let position = self.position.as_ref().map(|(text, side, probe)| {
            let valued = |(step, value): &(Step, Value)| {
                json!({ "move": step.text, "result": result(*value, *side), "win_in": value.moves() })
            };
            json!({
                "position": text,
                "result": result(probe.value, *side),
                "win_in": probe.value.moves(),
                "best_moves": texts(best_moves(probe)),
                "line": texts(&probe.line),
                "moves": Vec::from_iter(probe.moves.iter().map(valued)),
            })
        });
        json!({
            "material": self.name,
            "longest_win": self.longest_win(self.first),
            "to_move": BySide::from_fn(standing),
            "zugzwangs": { "count": self.survey.zugzwang_count, "positions": self.survey.zugzwangs },
            "position": position,
            "caveats": self.caveats,
        })
    }

    pub fn text(&self, variant: &Variant) -> String {
        let score =
            |side: Side| Score { begins_with_reply: side == Side::B && variant.family() == Family::Fairy };
        let sides = [self.first, !self.first];
        let row = |side: Side| {
            let standing = &self.survey.standings[side];
            let shares = [2, 1, 0]
                .map(|result| standing.shares().map(|shares| share(shares[result])).unwrap_or_default());
            let longest = self.longest_win(side).map_or_else(|| "none".to_owned(), |moves| moves.to_string());
            [variant.side_name(side).to_owned(), count(standing.positions())]
                .into_iter()
                .chain(shares)
                .chain([longest])
                .collect()
        };
        let head = ["To move", "Positions", "Won", "Drawn", "Lost", "Longest win"].map(String::from).into();
        let table = columns([head].into_iter().chain(sides.map(row)).collect(), 1);
        let mut parts = vec![format!("{} in {}", self.name, variant.title()), table];
        for side in sides {
            parts.extend(self.survey.standings[side].longest_win.as_ref().map(|(_, position)| {
                let line = score(side).line(&self.lines[side]);
                format!("A longest win for the {}\n  {position}\n  {line}", variant.side_name(side))
            }));
        }
        parts.push(self.zugzwang_text());
        parts.extend(
            self.position
                .as_ref()
                .map(|(text, side, probe)| position_text(variant, text, *side, probe, score(*side))),
        );
        parts.extend(Some(self.caveats.join("\n")).filter(|text| !text.is_empty()));
        parts.join("\n\n")
    }

    fn zugzwang_text(&self) -> String {
        let Survey { zugzwang_count: count, zugzwangs, .. } = &self.survey;
        let shown: String =
            zugzwangs.iter().take(ZUGZWANGS_SHOWN).map(|position| format!("\n  {position}")).collect();
        match *count {
            0 => "No reciprocal zugzwang".to_owned(),
            count if count > ZUGZWANGS_SHOWN as u64 => {
                format!("{count} reciprocal zugzwangs, such as{shown}")
            }
            count => counted(count, "reciprocal zugzwang") + &shown,
        }
    }
}

fn position_text(variant: &Variant, text: &str, side: Side, probe: &Probe, score: Score) -> String {
    let verdict = match (result(probe.value, side).winner(), probe.value.moves()) {
        (Some(winner), _) if probe.moves.is_empty() => {
            format!("is over, and won by the {}", variant.side_name(winner))
        }
        (Some(winner), Some(moves)) => {
            format!("is won by the {} in {}", variant.side_name(winner), counted(moves.into(), "move"))
        }
        _ => "is drawn".to_owned(),
    };
    let slower = probe.moves.iter().filter(|(_, value)| value.is_win() && *value != probe.value);
    let slower =
        slower.map(|(step, value)| format!("{} ({})", step.notation, value.moves().unwrap_or_default()));
    let rows = [
        ("Best", Vec::from_iter(best_moves(probe).map(|step| step.notation.clone())).join(" ")),
        ("Also winning", Vec::from_iter(slower).join(" ")),
        ("Line", score.line(&probe.line)),
    ];
    let rows =
        rows.iter().filter(|row| !row.1.is_empty()).map(|(title, moves)| format!("\n  {title}: {moves}"));
    format!("The position {verdict}\n  {text}{}", String::from_iter(rows))
}

fn best_moves(probe: &Probe) -> impl Iterator<Item = &Step> {
    probe.moves.iter().filter(|(_, value)| *value == probe.value).map(|(step, _)| step)
}

fn result(value: Value, side: Side) -> GameResult {
    [GameResult::win_for(!side), GameResult::Draw, GameResult::win_for(side)][value.half_points()]
}

/// Only none is shown as 0%, and only all as 100%.
pub fn share(share: f64) -> String {
    match 100.0 * share {
        percent @ (0.0 | 100.0) => format!("{percent}%"),
        ..0.05 => "<0.1%".to_owned(),
        99.95.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

/// The first so many columns are of words, and the others of numbers.
pub fn columns(rows: Vec<Vec<String>>, of_words: usize) -> String {
    bismar_report::columns(rows, |column| column >= of_words)
}
