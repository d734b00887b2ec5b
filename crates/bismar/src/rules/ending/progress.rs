//! Shows how the tables stand: a bar on a terminal, and otherwise a plain line now and then.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bismar_report::words::counted;
use bismar_solver::ending::Event;
use indicatif::ProgressBar;

use crate::output::{bar, say};

pub const GB: f64 = 1e9;
const LINE_PERIOD: Duration = Duration::from_secs(10);
/// Less work than this is over before its price could be read.
const SECONDS_WORTH_TELLING: f64 = 1.0;

pub fn size(bytes: f64) -> String {
    if bytes < GB { format!("{:.0} MB", (bytes / 1e6).ceil()) } else { format!("{:.1} GB", bytes / GB) }
}

pub struct Progress {
    bar: ProgressBar,
    last_line: Cell<Instant>,
    has_warned: Cell<bool>,
}

impl Progress {
    pub fn new() -> Progress {
        Progress { bar: bar(), last_line: Cell::new(Instant::now()), has_warned: Cell::new(false) }
    }

    pub fn show(&self, event: Event) -> ControlFlow<()> {
        match event {
            Event::Priced(price) if price.seconds >= SECONDS_WORTH_TELLING => say(format_args!(
                "making {} of {:.1} million positions: about {:.0} CPU seconds and {}",
                counted(price.tables as u64, "table"),
                price.positions / 1e6,
                price.seconds,
                size(price.bytes)
            )),
            Event::Moving { material, done, of } => {
                self.state(format!("{material}: making moves, {}%", 100 * done / of), done, of)
            }
            Event::Counting { material, turns } => {
                self.state(format!("{material}: {turns} turns from the end"), 1, 1)
            }
            Event::NotKept(reason) if !self.has_warned.replace(true) => {
                say(format_args!("warning: the tables will not be kept: {reason}"))
            }
            Event::Priced(_) | Event::NotKept(_) => {}
        }
        ControlFlow::Continue(())
    }

    fn state(&self, text: String, done: u64, of: u64) {
        if !self.bar.is_hidden() {
            self.bar.set_length(of);
            self.bar.set_position(done);
            self.bar.set_prefix(text);
        } else if self.last_line.get().elapsed() > LINE_PERIOD {
            self.last_line.set(Instant::now());
            say(text);
        }
    }
}
