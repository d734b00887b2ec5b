//! Whether a game's own rules matter: its games are played over without each of them.

use bismar_game::Outcome;
use bismar_ticket::GameRecord;
use bismar_variants::{Changes, Switch, Variant};
use serde::Serialize;

/// Each game is replayed once for each rule, so there is a bound on them.
const MOST_RULES: usize = 12;

#[derive(Default, Serialize)]
pub struct RuleTally {
    /// The title of the nearest built-in ancestor that has other rules.
    pub parent: Option<String>,
    pub changes: Vec<RuleUse>,
}

#[derive(Serialize)]
pub struct RuleUse {
    /// As `key = value`.
    pub rule: String,
    #[serde(skip)]
    without: Variant,
    /// The games with a move, a capture or an ending that relied on it.
    pub relied: u64,
    /// The others in which it changed the number of moves to choose from.
    pub limited: u64,
}

/// How a game goes under some rules, as far as its moves can be made.
#[derive(Default)]
struct Trace {
    choices: Vec<u64>,
    events: (Vec<Vec<usize>>, Option<Outcome>),
}

impl RuleTally {
    pub fn new(variant: &Variant) -> RuleTally {
        let undo = |(own, inherited): (Switch, Switch)| {
            let value = Some(inherited.value).filter(|value| *value != own.value && own.key != "pieces")?;
            let without = variant
                .with(&Changes::default().set(own.key, if value.is_null() { false.into() } else { value }));
            let without =
                without.ok().filter(|without| without.board().cells.len() == variant.board().cells.len())?;
            Some(RuleUse { rule: format!("{} = {}", own.key, own.value), without, relied: 0, limited: 0 })
        };
        let against = |id: &String| {
            let parent = Variant::builtin(id).ok()?;
            let rules = Vec::from_iter(
                variant.switches().into_iter().zip(parent.switches()).filter_map(undo).take(MOST_RULES),
            );
            (!rules.is_empty()).then(|| RuleTally { parent: Some(parent.title().to_owned()), changes: rules })
        };
        variant.ancestors().iter().find_map(against).unwrap_or_default()
    }

    pub fn add(&mut self, variant: &Variant, record: &GameRecord) {
        if self.changes.is_empty() {
            return;
        }
        let own = trace(variant, record);
        for rule in &mut self.changes {
            let other = trace(&rule.without, record);
            rule.relied += u64::from(other.events != own.events);
            rule.limited += u64::from(other.events == own.events && other.choices != own.choices);
        }
    }

    /// The rules that left every game as it was.
    pub fn idle(&self) -> impl Iterator<Item = &str> {
        self.changes.iter().filter(|it| it.relied + it.limited == 0).map(|it| it.rule.as_str())
    }
}

fn trace(variant: &Variant, record: &GameRecord) -> Trace {
    let start = record
        .position
        .as_ref()
        .map_or_else(|| Ok(variant.referee()), |position| variant.referee_at(position));
    let (Ok(mut referee), mut trace) = (start, Trace::default()) else { return Trace::default() };
    for &code in &record.moves {
        trace.choices.push(referee.count_moves());
        if referee.play(code).is_err() {
            break;
        }
        trace.events.0.push(referee.last_step().map(|step| step.captured).unwrap_or_default());
    }
    trace.events.1 = referee.outcome();
    trace
}

#[cfg(test)]
mod tests {
    use bismar_game::{BySide, GameResult};

    use super::*;

    #[test]
    fn a_rule_is_relied_on_or_changes_the_choices_or_is_idle() {
        let changes =
            Changes::default().set("check_limit", 1).set("drops", "captures").set("stalemate", "loss");
        let variant = Variant::builtin("chess").unwrap().with(&changes).unwrap();
        let mut tally = RuleTally::new(&variant);
        for game in ["e4 d5 exd5 Qxd5 Nf3 Qe4+", "e4 e5"] {
            let mut referee = variant.referee();
            let record = GameRecord {
                position: None,
                moves: game.split(' ').map(|text| referee.play_text(text).unwrap()).collect(),
                scores: Vec::new(),
                opening_plies: 0,
                rejected_openings: BySide::default(),
                result: GameResult::Draw,
                ending: String::new(),
                draw_cause: None,
                fault: None,
                telemetry: None,
                nodes: 0,
            };
            tally.add(&variant, &record);
        }
        let counts = |start| {
            tally.changes.iter().find(|it| it.rule.starts_with(start)).map(|it| [it.relied, it.limited])
        };
        assert_eq!([counts("check_limit"), counts("drops")], [Some([1, 0]), Some([0, 1])]);
        assert_eq!(Vec::from_iter(tally.idle()), ["stalemate = \"loss\""]);
    }
}
