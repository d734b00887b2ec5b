//! Results go to standard output. Unlike `println!`, these do not panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

pub fn print_text(text: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout().lock(), "{}", text.to_string().trim_end_matches('\n'))?)
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print_text(serde_json::to_string_pretty(value)?)
}
