//! Shows how an experiment stands: a bar on a terminal, and otherwise a plain line now and then.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bismar_coordinator::Service;
use bismar_experiment::{Progress, ProgressLine};
use bismar_input::{excerpt, printable};
use bismar_proto::v1;
use indicatif::ProgressBar;

use super::table::span;
use crate::output::{bar, say};

const BAR_PERIOD: Duration = Duration::from_millis(500);
const FIRST_LINE_PERIOD: Duration = Duration::from_secs(2);
const LONGEST_LINE_PERIOD: Duration = Duration::from_secs(30);
/// The rate is the mean over about this long.
const RATE_WINDOW: Duration = Duration::from_secs(60);
const LABEL_WIDTH: usize = 36;

pub struct Display {
    bar: ProgressBar,
    /// Games counted, at recent times.
    samples: VecDeque<(Instant, u64)>,
    line_period: Duration,
    last_line: Instant,
}

impl Display {
    pub fn new() -> Self {
        Display {
            bar: bar(),
            samples: VecDeque::new(),
            line_period: FIRST_LINE_PERIOD,
            last_line: Instant::now(),
        }
    }

    /// How soon it would like to show the next state.
    pub fn period(&self) -> Duration {
        if self.bar.is_hidden() && !self.samples.is_empty() { FIRST_LINE_PERIOD } else { BAR_PERIOD }
    }

    pub async fn show(&mut self, service: &Service, experiment: &v1::Experiment) {
        let rate = self.rate(experiment.games);
        if self.bar.is_hidden() && self.last_line.elapsed() < self.line_period {
            return;
        }
        let Ok(progress) = service.progress(&experiment.id).await else { return };
        let (headline, details) = (headline(&progress, rate), details(&progress, experiment));
        if self.bar.is_hidden() {
            say(details.iter().fold(headline, |text, line| text + "\n" + line));
            (self.last_line, self.line_period) =
                (Instant::now(), LONGEST_LINE_PERIOD.min(self.line_period * 2));
        } else {
            self.bar.update(|bar| {
                bar.set_len(progress.max_games.max(1));
                bar.set_pos(progress.games);
            });
            self.bar.set_prefix(headline);
            self.bar.set_message(details.join("\n"));
        }
    }

    /// Games a second.
    fn rate(&mut self, games: u64) -> Option<f64> {
        self.samples.push_back((Instant::now(), games));
        // A slow experiment keeps its old samples, so that its rate is small and not nothing.
        while self
            .samples
            .get(1)
            .is_some_and(|&(then, before)| then.elapsed() > RATE_WINDOW && before + 10 <= games)
        {
            self.samples.pop_front();
        }
        let &(then, before) = self.samples.front()?;
        (games > before).then(|| (games - before) as f64 / then.elapsed().as_secs_f64())
    }
}

fn headline(progress: &Progress, rate: Option<f64>) -> String {
    let games = format!("{}/{} games", progress.games, progress.max_games);
    let Some(rate) = rate else { return games };
    let left = span(progress.max_games.saturating_sub(progress.games) as f64 / rate);
    let digits = if rate < 1.0 { 2 } else { usize::from(rate < 100.0) };
    format!("{games}, {rate:.digits$}/s, at most {left} left")
}

fn details(progress: &Progress, experiment: &v1::Experiment) -> Vec<String> {
    let label = |line: &ProgressLine| excerpt(&printable(&line.label), LABEL_WIDTH);
    let width = progress.lines.iter().map(|line| label(line).chars().count()).max().unwrap_or_default();
    let row = |line: &ProgressLine| {
        let interval = line.score.map_or_else(String::new, |score| {
            format!("{:5.1}% [{:.1}, {:.1}]", 100.0 * score, 100.0 * line.lower, 100.0 * line.upper)
        });
        format!("{:width$} {:6} games  {interval:20} {}", label(line), line.games, printable(&line.note))
    };
    let state = match &experiment.stalled {
        Some(reason) => Some(format!("Waiting: {}", printable(reason))),
        None => (experiment.state != "running").then(|| format!("It is {}.", experiment.state)),
    };
    let lines = [printable(&progress.phase)].into_iter().chain(progress.lines.iter().map(row)).chain(state);
    lines.filter(|line| !line.is_empty()).map(|line| format!("  {}", line.trim_end())).collect()
}
