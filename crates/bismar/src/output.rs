//! Results go to standard output, and all else to standard error. Unlike `println!`, these do not panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use serde::Serialize;

pub fn print_text(text: impl Display) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout().lock(), "{}", text.to_string().trim_end_matches('\n'))?)
}

pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print_text(serde_json::to_string_pretty(value)?)
}

/// Everything else on standard error goes through this, so that it does not tear the bar.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Tells the person at the terminal. A closed standard error is no reason to stop.
pub fn say(text: impl Display) {
    let _ = BARS.suspend(|| writeln!(io::stderr(), "{text}"));
}

pub fn bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:24.cyan/blue} {prefix}\n{msg}").expect("the template is sound");
    BARS.add(ProgressBar::new(1).with_style(style).with_finish(indicatif::ProgressFinish::AndClear))
}
