//! What an XBoard engine declares in answer to `protover 2`.

use std::cell::Cell;
use std::time::Duration;

use crate::outside::options::Options;
use crate::outside::process::{Process, excerpt};
use crate::outside::{Failure, Progress, TIME_TO_START};

/// The features that change what we send, or that ask for nothing.
const UNDERSTOOD: [&str; 15] = [
    "colors", "debug", "done", "memory", "myname", "option", "ping", "reuse", "setboard", "sigint",
    "sigterm", "smp", "time", "usermove", "variants",
];

/// The protocol has a GUI wait so long for more features, unless the engine says that it is `done`, or that it is not.
const TIME_FOR_FEATURES: Duration = Duration::from_secs(2);

#[derive(Clone, Default)]
pub struct Features {
    pub name: String,
    pub options: Options,
    /// None if the engine does not say.
    pub variants: Option<Vec<String>>,
    pub has_memory: bool,
    pub has_ping: bool,
    pub has_setboard: bool,
    pub has_usermove: bool,
    pub has_cores: bool,
    pub refuses_reuse: bool,
}

impl Features {
    pub fn ask(process: &mut Process, progress: Progress) -> Result<Features, Failure> {
        process.send("xboard\nprotover 2");
        let (mut features, mut answers) = (Features::default(), Vec::new());
        let done = Cell::new(None);
        let mut read = |line: &str| {
            // A prompt may share the line.
            for (key, value) in pairs(line.split_once("feature ")?.1) {
                features.note(key, value);
                answers.push(format!(
                    "{} {key}",
                    if UNDERSTOOD.contains(&key) { "accepted" } else { "rejected" }
                ));
                done.set(if key == "done" { Some(value == "1") } else { done.get() });
            }
            Some(())
        };
        process.await_reply("feature", TIME_TO_START, progress, &mut read)?;
        loop {
            match done.get() {
                Some(true) => break,
                Some(false) => process.await_reply("feature done=1", TIME_TO_START, progress, |line| {
                    read(line).filter(|()| done.get() == Some(true))
                })?,
                None => {
                    let said = |line: &str| read(line).and(done.get());
                    if process.listen("feature", TIME_FOR_FEATURES, progress, said)?.is_none() {
                        break;
                    }
                }
            }
        }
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
            "smp" => self.has_cores = value == "1",
            "reuse" => self.refuses_reuse = value == "0",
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
