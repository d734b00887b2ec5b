//! An engine's `bench`: a fixed search whose count of nodes tells one build from another, and whose speed one machine.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::dialect::Dialect;
use super::process::Process;
use super::{Listing, Progress, StartError};
use crate::speed::Speed;

const PATIENCE: Duration = Duration::from_secs(600);
const MOST_KEPT: usize = 64;

/// The results on this machine so far.
#[derive(Default)]
pub struct Benches(Mutex<Vec<(Listing, Arc<Known>)>>);

#[derive(Default)]
struct Known {
    nodes: OnceLock<u64>,
    speed: Speed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Figures {
    nodes: Option<u64>,
    nps: Option<u64>,
}

impl Benches {
    pub(crate) fn check(
        &self,
        listing: &Listing,
        expected: u64,
        progress: Progress,
    ) -> Result<(), StartError> {
        let known = self.known(listing);
        if known.nodes.get().is_none() {
            known.speed.add(known.measure(listing, progress)?);
        }
        match known.nodes.get() {
            Some(&nodes) if nodes != expected => Err(listing
                .unfit(format!("its bench counts {nodes} nodes, and the experiment expects {expected}"))),
            _ => Ok(()),
        }
    }

    /// In nodes a second.
    pub(crate) fn speed(&self, listing: &Listing, progress: Progress) -> Result<f64, StartError> {
        let known = self.known(listing);
        known.speed.get_or(|| known.measure(listing, progress))
    }

    fn known(&self, listing: &Listing) -> Arc<Known> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = all.iter().position(|(other, _)| other == listing);
        let (listing, known) =
            place.map_or_else(|| (listing.clone(), Arc::default()), |place| all.remove(place));
        all.truncate(MOST_KEPT);
        all.insert(0, (listing, Arc::clone(&known)));
        known
    }
}

impl Known {
    /// Runs the bench, and gives its speed. Most engines know `bench` only as an argument, but a file that the count
    /// depends on can be named only in the protocol.
    fn measure(&self, listing: &Listing, progress: Progress) -> Result<f64, StartError> {
        let files = Vec::from_iter(listing.presets.iter().filter(|preset| preset.is_sent));
        let mut command = listing.command();
        command.args(files.is_empty().then_some("bench"));
        let mut process = listing.spawn(command)?;
        if !files.is_empty() {
            files
                .iter()
                .for_each(|file| process.send(&Dialect::Standard.set_option(&file.option, &file.value)));
            process.send("isready\nbench\nquit");
        }
        let began = Instant::now();
        let Figures { nodes, nps } =
            read(&mut process, progress).map_err(|failure| listing.failed(failure))?;
        let nodes =
            nodes.ok_or_else(|| listing.unfit(process.detail("its `bench` gave no count of nodes")))?;
        self.nodes.get_or_init(|| nodes);
        Ok(nps
            .filter(|&nps| nps > 0)
            .map_or(nodes.max(1) as f64 / began.elapsed().as_secs_f64(), |nps| nps as f64))
    }
}

/// The last figures. Those of `info` lines are only of one position, unless the engine gives no others.
fn read(process: &mut Process, progress: Progress) -> Result<Figures, super::Failure> {
    let (mut summary, mut info) = (Figures::default(), Figures::default());
    process.await_end(PATIENCE, progress, |line| {
        let figures = if line.starts_with("info ") { &mut info } else { &mut summary };
        *figures = Figures::of(line).or(*figures);
    })?;
    Ok(if summary.nodes.is_some() { summary } else { info })
}

impl Figures {
    /// Reads `Nodes searched : 123`, `123 nodes 456 nps`, and the like.
    fn of(line: &str) -> Figures {
        let mut line = line.to_lowercase().replace(',', "");
        for (phrase, label) in
            [("nodes/second", "nps"), ("nodes per second", "nps"), ("nodes searched", "nodes")]
        {
            line = line.replace(phrase, label);
        }
        let words = Vec::from_iter(
            line.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| !word.is_empty()),
        );
        let [nodes, nps] = ["nodes", "nps"].map(|label| words.iter().rposition(|word| *word == label));
        let number = |place: usize| words.get(place)?.parse().ok();
        let follows = nodes.max(nps).is_some_and(|last| number(last + 1).is_some());
        let figure =
            |label: Option<usize>| number(if follows { label? + 1 } else { label?.checked_sub(1)? });
        Figures { nodes: figure(nodes), nps: figure(nps) }
    }

    fn or(self, other: Figures) -> Figures {
        Figures { nodes: self.nodes.or(other.nodes), nps: self.nps.or(other.nps) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_may_stand_before_or_after_its_label() {
        for lines in [
            "Total time (ms) : 9\nNodes searched  : 123\nNodes/second    : 4560",
            "123 nodes 4560 nps",
            "OVERALL: 9 ms 123 nodes 4,560 nps",
            "time 9 nodes 123 nps 4560",
        ] {
            let figures = lines.lines().fold(Figures::default(), |known, line| Figures::of(line).or(known));
            assert_eq!(figures, Figures { nodes: Some(123), nps: Some(4560) }, "{lines}");
        }
    }
}
