//! Picks and fills in the sentences of `tafl.txt` and `fairy.txt`.
//!
//! A line is `CONDITIONS | SENTENCE`, under a heading that begins with `#`. A condition is a fact that is set, `fact=value`,
//! either after `!`, or `*`. A sentence names a fact as `{fact}`, or as `{fact:form}` with a form of [`Phrases`].

use serde_json::{Map, Value};

use super::Rule;
use super::phrases::{Phrases, plain};
use crate::words::in_order;

pub(super) type Facts = Map<String, Value>;

pub(super) fn facts(table: Value) -> Facts {
    if let Value::Object(facts) = table { facts } else { Facts::new() }
}

/// The heading of the sentences about one piece.
const PIECE: &str = "Piece";

#[derive(Clone, Copy)]
pub(super) struct Script(pub &'static str);

impl Script {
    pub fn parts(self, facts: &Facts, phrases: &Phrases) -> Vec<(&'static str, Vec<Rule>)> {
        let parts = self.sections().filter(|section| section.0 != PIECE);
        let parts = parts.map(|(title, lines)| (title, rules(lines, facts, phrases)));
        parts.filter(|(_, rules)| !rules.is_empty()).collect()
    }

    pub fn piece(self, facts: &Facts, phrases: &Phrases) -> Vec<Rule> {
        self.sections()
            .filter(|section| section.0 == PIECE)
            .flat_map(|it| rules(it.1, facts, phrases))
            .collect()
    }

    fn sections(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.split("# ").filter_map(|section| section.split_once('\n'))
    }
}

fn rules(lines: &'static str, facts: &Facts, phrases: &Phrases) -> Vec<Rule> {
    let lines = lines.lines().filter_map(|line| line.split_once(" | "));
    let true_lines =
        lines.filter(|(conditions, _)| conditions.split(' ').all(|condition| holds(condition, facts)));
    let rule = |(conditions, sentence): (&'static str, &str)| {
        let names =
            conditions.split(' ').map(|it| it.trim_start_matches('!').split('=').next().unwrap_or(it));
        Rule { subject: in_order(names.map(str::to_owned)).join(" "), text: filled(sentence, facts, phrases) }
    };
    true_lines.map(rule).collect()
}

fn fact<'a>(name: &str, facts: &'a Facts) -> &'a Value {
    let (name, field) = name.split_once('.').map_or((name, None), |(name, field)| (name, Some(field)));
    let whole = facts.get(name).unwrap_or(&Value::Null);
    field.map_or(whole, |field| &whole[field])
}

fn holds(condition: &str, facts: &Facts) -> bool {
    if let Some(opposite) = condition.strip_prefix('!') {
        return !holds(opposite, facts);
    }
    match condition.split_once('=') {
        Some((name, value)) => plain(fact(name, facts)).eq_ignore_ascii_case(value),
        None => {
            condition == "*"
                || !["", "false", "0", "-", "none", "off"].contains(&&*plain(fact(condition, facts)))
        }
    }
}

fn filled(sentence: &str, facts: &Facts, phrases: &Phrases) -> String {
    let part = |part: &str| match part.split_once('}') {
        Some((slot, rest)) => {
            let (name, form) = slot.split_once(':').unwrap_or((slot, ""));
            phrases.of(fact(name, facts), form) + rest
        }
        None => part.to_owned(),
    };
    sentence.split('{').map(part).collect()
}
