//! What an XBoard engine declares in answer to `protover 2`.

use crate::outside::options::Options;
use crate::outside::process::{Process, excerpt};
use crate::outside::{Failure, Progress, TIME_TO_START};

/// The features that change what we send, or that ask for nothing.
const UNDERSTOOD: [&str; 14] = [
    "colors", "debug", "done", "memory", "myname", "option", "ping", "reuse", "setboard", "sigint",
    "sigterm", "time", "usermove", "variants",
];

#[derive(Default)]
pub struct Features {
    pub name: String,
    pub options: Options,
    /// None if the engine does not say.
    pub variants: Option<Vec<String>>,
    pub has_memory: bool,
    pub has_ping: bool,
    pub has_setboard: bool,
    pub has_usermove: bool,
}

impl Features {
    pub fn ask(process: &mut Process, progress: Progress) -> Result<Features, Failure> {
        process.send("xboard\nprotover 2");
        let (mut features, mut answers) = (Features::default(), Vec::new());
        process.await_reply("feature done=1", TIME_TO_START, progress, |line| {
            // A prompt may share the line.
            let pairs = pairs(line.split_once("feature ")?.1);
            for &(key, value) in &pairs {
                features.note(key, value);
                answers.push(format!(
                    "{} {key}",
                    if UNDERSTOOD.contains(&key) { "accepted" } else { "rejected" }
                ));
            }
            pairs.contains(&("done", "1")).then_some(())
        })?;
        answers.iter().for_each(|answer| process.send(answer));
        Ok(features)
    }

    fn note(&mut self, key: &str, value: &str) {
        match key {
            "myname" => self.name = excerpt(value),
            "option" => self.options.declare_feature(value),
            "variants" => self.variants = Some(value.split(',').map(|name| name.trim().to_owned()).collect()),
            "memory" => self.has_memory = value == "1",
            "ping" => self.has_ping = value == "1",
            "setboard" => self.has_setboard = value == "1",
            "usermove" => self.has_usermove = value == "1",
            _ => {}
        }
    }

    /// The engine's spelling of a variant that it lists.
    pub fn variant(&self, name: &str) -> Option<&str> {
        self.variants.iter().flatten().map(String::as_str).find(|listed| listed.eq_ignore_ascii_case(name))
    }
}

fn pairs(mut text: &str) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    while let Some((key, rest)) = text.split_once('=') {
        let (rest, end) = rest.strip_prefix('"').map_or((rest, ' '), |quoted| (quoted, '"'));
        let (value, rest) = rest.split_once(end).unwrap_or((rest, ""));
        pairs.push((key.trim(), value));
        text = rest;
    }
    pairs
}

#[cfg(test)]
mod tests {
    #[test]
    fn quoted_values_keep_their_spaces_and_signs() {
        let pairs = super::pairs(r#"ping=1  myname="A = B 1.0" done=1"#);
        assert_eq!(pairs, [("ping", "1"), ("myname", "A = B 1.0"), ("done", "1")]);
    }
}
