use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bismar_arena::{Host, HostError};
use bismar_experiment::{Report, State, Submission, load_text};
use bismar_game::{BySide, GameResult};
use bismar_input::Source;
use bismar_report::export::Export;
use bismar_report::{Archive, Result};
use bismar_ticket::{GameRecord, Hash, Job, Output, StreamId, Ticket};

#[derive(Default)]
pub struct Store {
    pub results: BTreeMap<StreamId, Vec<Output>>,
    pub blobs: BTreeMap<Hash, Vec<u8>>,
    /// How many results the reports have asked for.
    pub reads: AtomicU64,
}

/// A finished experiment.
pub struct Fixture {
    pub report: Report,
    pub store: Store,
}

impl Fixture {
    /// Does every ticket with the real engine.
    pub fn played(file: &str) -> Fixture {
        Fixture::run(file, |store, ticket, _, _| bismar_arena::run(ticket, store).unwrap())
    }

    /// Takes each game from `script`, given its proposal and its number. Proofs are real.
    pub fn scripted(file: &str, script: impl Fn(usize, u64, &Ticket) -> GameRecord) -> Fixture {
        Fixture::run(file, |store, ticket, proposal, number| match &ticket.job {
            Job::Play(play) => {
                let count = play.games.len() as u64;
                Output::Games(
                    (0..count).map(|index| script(proposal, number * count + index, ticket)).collect(),
                )
            }
            _ => bismar_arena::run(ticket, store).unwrap(),
        })
    }

    /// Takes each result from `work`, given the ticket, its proposal and its number.
    pub fn run(file: &str, work: impl Fn(&Store, &Ticket, usize, u64) -> Output) -> Fixture {
        let Submission { plan, blobs, .. } = load_text(&Source::new("test.toml", file).unwrap()).unwrap();
        let definitions = plan.proposals.iter().map(|proposal| plan.variant.patched(&proposal.difference));
        let places: BTreeMap<String, usize> = definitions.map(|it| format!("{it:?}")).zip(0..).collect();
        let (mut state, mut store) = (State::new(&plan), Store { blobs, ..Store::default() });
        while !state.is_finished() {
            for stream in state.open_streams().into_iter().map(|open| open.stream) {
                while let Some(open) = state.open_stream(stream) {
                    let ticket = state.ticket(&plan, stream, open.counted).unwrap();
                    let output =
                        work(&store, &ticket, places[&format!("{:?}", ticket.variant)], open.counted);
                    let derived = state.fold(&plan, stream, &output).unwrap();
                    let made = derived.into_iter().chain(output.blob().map(<[u8]>::to_vec));
                    store.blobs.extend(made.map(|blob| (Hash::of(&blob), blob)));
                    store.results.entry(stream).or_default().push(output);
                }
            }
        }
        Fixture { report: state.report(&plan), store }
    }

    /// The text report on one line, since its line breaks mean nothing.
    pub fn text(&self) -> String {
        bismar_report::text(&self.report, &self.store).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn page(&self) -> String {
        bismar_report::page::standalone(&self.report, &self.store).unwrap()
    }

    pub fn export(&self, subject: &str, format: &str) -> Vec<u8> {
        let export = Export::new(subject.parse().ok(), format.parse().ok()).unwrap();
        let mut bytes = Vec::new();
        export.write(&self.report, &self.store, &mut bytes).unwrap();
        bytes
    }
}

/// A game without moves, whose result comes round in turn from a pattern such as `aab=`.
pub fn in_turn(pattern: &str, number: u64) -> GameRecord {
    let (result, ending) = match pattern.as_bytes()[number as usize % pattern.len()] {
        b'a' => (GameResult::A, "king-captured"),
        b'b' => (GameResult::B, "escape"),
        _ => (GameResult::Draw, "repetition"),
    };
    GameRecord {
        position: None,
        moves: Vec::new(),
        scores: Vec::new(),
        opening_plies: 0,
        rejected_openings: BySide::default(),
        result,
        ending: ending.to_owned(),
        draw_cause: None,
        fault: None,
        telemetry: None,
        nodes: 1,
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{}", bismar_input::excerpt(text, 3000));
}

impl Archive for Store {
    fn results(
        &self,
        stream: StreamId,
        tickets: Range<u64>,
    ) -> Box<dyn Iterator<Item = Result<Output>> + '_> {
        self.reads.fetch_add(tickets.end - tickets.start, Ordering::Relaxed);
        let stored = self.results[&stream].iter().take(tickets.end as usize).skip(tickets.start as usize);
        Box::new(stored.cloned().map(Ok))
    }

    fn blobs(&self) -> Result<BTreeMap<Hash, Vec<u8>>> {
        Ok(self.blobs.clone())
    }
}

impl Host for Store {
    fn blob(&self, id: Hash) -> Result<Arc<[u8]>, HostError> {
        Ok(self.blobs[&id].as_slice().into())
    }

    fn read(&self, range: &bismar_ticket::Range, visit: &mut dyn FnMut(Output)) -> Result<(), HostError> {
        self.results[&range.stream][..range.tickets as usize].iter().cloned().for_each(visit);
        Ok(())
    }

    fn progress(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
