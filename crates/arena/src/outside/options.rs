//! The options that an engine declares, and the values that an experiment may give them.

use std::collections::BTreeMap;

use super::Preset;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    /// With the protocol's words for on and off.
    Check([&'static str; 2]),
    Spin {
        min: i64,
        max: i64,
    },
    Combo(Vec<String>),
    /// The protocols have no real numbers, so engines declare one as text whose default is a number.
    Real,
    /// A string or a button.
    Other,
}

/// By lower-case name, since UCI ignores the case of names. Each keeps the engine's own spelling.
#[derive(Clone, Debug, Default)]
pub struct Options {
    declared: BTreeMap<String, (String, Kind)>,
    /// Whether an experiment may set text. A program that was sent can do as it likes anyway.
    pub trusts_text: bool,
}

const MOST_OPTIONS: usize = 10_000;

impl Options {
    /// Notes the option that `line` declares, if it is such a line.
    pub fn declare(&mut self, line: &str) {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        // UCCI leaves out the word `name`.
        let declared = line.strip_prefix("option name ").or_else(|| line.strip_prefix("option "));
        let Some((name, rest)) = declared.and_then(|rest| rest.split_once(" type ")) else { return };
        let default = rest.split_once("default ").and_then(|(_, rest)| rest.split(' ').next());
        let number_after = |key: &str| rest.split(' ').skip_while(|word| *word != key).nth(1)?.parse().ok();
        let kind = match rest.split(' ').next() {
            Some("check") => Kind::Check(["true", "false"]),
            Some("spin") => Kind::Spin {
                min: number_after("min").unwrap_or(i64::MIN),
                max: number_after("max").unwrap_or(i64::MAX),
            },
            Some("combo") => Kind::Combo(rest.split(" var ").skip(1).map(str::to_owned).collect()),
            Some("string" | "float" | "double") if default.is_some_and(is_real) => Kind::Real,
            _ => Kind::Other,
        };
        self.insert(name, kind);
    }

    /// Notes an option in XBoard's form, such as `Contempt -spin 0 -200 200`.
    pub fn declare_feature(&mut self, feature: &str) {
        let controls =
            ["check", "spin", "slider", "combo", "string", "file", "path", "button", "save", "reset"];
        let split =
            |control| feature.split_once(&format!(" -{control}")).map(|(name, rest)| (name, control, rest));
        let Some((name, control, rest)) = controls.into_iter().find_map(split) else { return };
        let number = |index| rest.split_whitespace().nth(index)?.parse().ok();
        let kind = match control {
            "check" => Kind::Check(["1", "0"]),
            "spin" | "slider" => {
                Kind::Spin { min: number(1).unwrap_or(i64::MIN), max: number(2).unwrap_or(i64::MAX) }
            }
            "combo" => Kind::Combo(
                rest.split("///").map(|choice| choice.trim().trim_start_matches('*').to_owned()).collect(),
            ),
            "string" if is_real(rest.trim()) => Kind::Real,
            _ => Kind::Other,
        };
        self.insert(name, kind);
    }

    fn insert(&mut self, name: &str, kind: Kind) {
        if self.declared.len() < MOST_OPTIONS {
            self.declared.insert(name.to_lowercase(), (name.to_owned(), kind));
        }
    }

    /// By its own name, or else by the one that USI or UCCI has for UCI's.
    fn find(&self, name: &str) -> Option<&(String, Kind)> {
        let name = name.to_lowercase();
        self.declared.get(&name).or_else(|| {
            let usi = format!("usi_{}", name.trim_start_matches("uci_"));
            let ucci = if name == "hash" { "hashsize".to_owned() } else { name.replace(' ', "_") };
            self.declared.get(&usi).or_else(|| self.declared.get(&ucci))
        })
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn takes_text(&self, name: &str) -> bool {
        matches!(self.find(name), Some((_, Kind::Other)))
    }

    /// The presets that apply to this engine, as it spells them.
    pub fn presets(&self, presets: &[Preset]) -> Result<Vec<Preset>, String> {
        let applying = presets.iter().filter(|preset| preset.engine.is_some() || self.has(&preset.option));
        let spelt = applying.map(|preset| {
            let (option, value) = self.checked(&preset.option, &preset.value, true)?;
            Ok(Preset { option: option.to_owned(), value, ..preset.clone() })
        });
        spelt.collect()
    }

    /// The name and the value as the engine spells them, or why an experiment may not send them.
    pub fn setting(&self, name: &str, value: &str) -> Result<(&str, String), String> {
        self.checked(name, value, self.trusts_text)
    }

    fn checked(&self, name: &str, value: &str, trusts_text: bool) -> Result<(&str, String), String> {
        let Some((name, kind)) = self.find(name) else {
            let names: Vec<&str> = self.declared.values().take(20).map(|(name, _)| name.as_str()).collect();
            return Err(match names.is_empty() {
                true => format!("it has no option {name:?}, nor any other"),
                false => format!("it has no option {name:?}; it has {}", names.join(", ")),
            });
        };
        let checked = match kind {
            Kind::Check([on, off]) => match value.to_lowercase().as_str() {
                "true" | "1" => Ok((*on).to_owned()),
                "false" | "0" => Ok((*off).to_owned()),
                _ => Err("choose from true, false".to_owned()),
            },
            Kind::Combo(choices) => one_of(choices.iter().map(String::as_str), value),
            Kind::Spin { min, max } => match value.parse::<i64>() {
                Ok(number) if (*min..=*max).contains(&number) => Ok(number.to_string()),
                _ => Err(format!("give a whole number from {min} to {max}")),
            },
            Kind::Real | Kind::Other if trusts_text && !value.contains(char::is_control) => Ok(value.to_owned()),
            Kind::Real if is_real(value) => Ok(value.to_owned()),
            Kind::Real => Err("give a number".to_owned()),
            Kind::Other => {
                Err("an experiment may set only numbers and choices, since text could name a file. Send one under `files`, or have workers preset it with --engine-option".into())
            }
        };
        match checked {
            Ok(value) => Ok((name, value)),
            Err(remedy) => Err(format!("its option {name:?} cannot be {value:?}: {remedy}")),
        }
    }
}

fn is_real(text: &str) -> bool {
    text.parse().is_ok_and(f64::is_finite)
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
        assert_eq!(options.setting("hash", "+64").unwrap(), ("Hash", "64".into()));
        assert_eq!(options.setting("use nnue", "False").unwrap(), ("Use NNUE", "false".into()));
        assert_eq!(options.setting("Style", "very risky").unwrap(), ("Style", "Very Risky".into()));
    }

    #[test]
    fn text_that_holds_a_number_takes_only_numbers() {
        let mut options = options();
        options.declare("option name CPuct type string default 1.745");
        assert_eq!(options.setting("cpuct", "-2.5").unwrap(), ("CPuct", "-2.5".into()));
        assert!(
            options.setting("cpuct", "log.txt").is_err() && options.setting("Debug Log File", "2.5").is_err()
        );
    }

    #[test]
    fn the_usual_names_find_the_options_of_usi_and_ucci() {
        for (line, theirs) in
            [("option name USI_Hash type spin", "USI_Hash"), ("option hashsize type spin", "hashsize")]
        {
            let mut options = Options::default();
            options.declare(line);
            assert_eq!(options.setting("Hash", "8").unwrap(), (theirs, "8".into()));
        }
    }

    #[test]
    fn xboard_options_are_checked_alike() {
        let mut options = Options::default();
        for feature in [
            "Allow repeats -check 0",
            "Contempt -spin 0 -200 200",
            "Level -combo Low /// *High",
            "Book -file ",
        ] {
            options.declare_feature(feature);
        }
        assert_eq!(options.setting("allow repeats", "true").unwrap(), ("Allow repeats", "1".into()));
        assert_eq!(options.setting("level", "high").unwrap(), ("Level", "High".into()));
        assert!(options.setting("Contempt", "201").unwrap_err().contains("from -200 to 200"));
        assert!(options.setting("Book", "x").unwrap_err().contains("could name a file"));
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
