//! The options that an engine declares, and the values that an experiment may give them.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Check,
    Spin {
        min: i64,
        max: i64,
    },
    Combo(Vec<String>),
    /// A string or a button.
    Other,
}

/// By lower-case name, since UCI ignores the case of names. Each keeps the engine's own spelling.
#[derive(Debug, Default)]
pub struct Options(BTreeMap<String, (String, Kind)>);

const MOST_OPTIONS: usize = 10_000;

impl Options {
    /// Notes the option that `line` declares, if it is such a line.
    pub fn declare(&mut self, line: &str) {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let Some((name, rest)) = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "))
        else {
            return;
        };
        let number_after = |key: &str| rest.split(' ').skip_while(|word| *word != key).nth(1)?.parse().ok();
        let kind = match rest.split(' ').next() {
            Some("check") => Kind::Check,
            Some("spin") => Kind::Spin {
                min: number_after("min").unwrap_or(i64::MIN),
                max: number_after("max").unwrap_or(i64::MAX),
            },
            Some("combo") => Kind::Combo(rest.split(" var ").skip(1).map(str::to_owned).collect()),
            _ => Kind::Other,
        };
        if self.0.len() < MOST_OPTIONS {
            self.0.insert(name.to_lowercase(), (name.to_owned(), kind));
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(&name.to_lowercase())
    }

    pub fn takes_text(&self, name: &str) -> bool {
        matches!(self.0.get(&name.to_lowercase()), Some((_, Kind::Other)))
    }

    /// The command that sets an option, or why an experiment may not send it.
    pub fn setting(&self, name: &str, value: &str) -> Result<String, String> {
        let Some((name, kind)) = self.0.get(&name.to_lowercase()) else {
            let names: Vec<&str> = self.0.values().take(20).map(|(name, _)| name.as_str()).collect();
            return Err(match names.is_empty() {
                true => format!("it has no option {name:?}, nor any other"),
                false => format!("it has no option {name:?}; it has {}", names.join(", ")),
            });
        };
        let checked = match kind {
            Kind::Check => one_of(["true", "false"], value),
            Kind::Combo(choices) => one_of(choices.iter().map(String::as_str), value),
            Kind::Spin { min, max } => match value.parse::<i64>() {
                Ok(number) if (*min..=*max).contains(&number) => Ok(number.to_string()),
                _ => Err(format!("give a whole number from {min} to {max}")),
            },
            Kind::Other => {
                Err("an experiment may set only numbers and choices, since text could name a file".into())
            }
        };
        match checked {
            Ok(value) => Ok(set_option(name, &value)),
            Err(remedy) => Err(format!("its option {name:?} cannot be {value:?}: {remedy}")),
        }
    }
}

pub fn set_option(name: &str, value: &str) -> String {
    format!("setoption name {name} value {value}")
}

fn one_of<'a>(choices: impl IntoIterator<Item = &'a str>, value: &str) -> Result<String, String> {
    let choices: Vec<&str> = choices.into_iter().collect();
    match choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)) {
        Some(&choice) => Ok(choice.to_owned()),
        None => Err(format!("choose from {}", choices.join(", "))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options() -> Options {
        let mut options = Options::default();
        options.declare("option name Hash type spin default 16 min 1 max 1024");
        options.declare("option  name Use NNUE\ttype check default true");
        options.declare("option name Style type combo default Solid var Solid var Very Risky");
        options.declare("option name Debug Log File type string default");
        options
    }

    #[test]
    fn numbers_and_choices_are_sent_in_the_engines_spelling() {
        let options = options();
        assert_eq!(options.setting("hash", "+64").unwrap(), "setoption name Hash value 64");
        assert_eq!(options.setting("use nnue", "False").unwrap(), "setoption name Use NNUE value false");
        assert_eq!(options.setting("Style", "very risky").unwrap(), "setoption name Style value Very Risky");
    }

    #[test]
    fn text_unknown_names_and_stray_values_are_refused() {
        let refusal = |name, value| options().setting(name, value).unwrap_err();
        assert!(refusal("Debug Log File", "log.txt").contains("could name a file"));
        assert!(refusal("Hsah", "1").contains("it has Debug Log File, Hash, Style, Use NNUE"));
        assert!(refusal("Hash", "2048").contains("from 1 to 1024"));
        assert!(refusal("Hash", "1\nquit").contains("from 1 to 1024"));
        assert!(refusal("Style", "Solid\nquit").contains("choose from Solid, Very Risky"));
    }
}
