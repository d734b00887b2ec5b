use std::collections::BTreeMap;

use bismar_ticket::{Hash, Output, Range, StreamId};
use serde::{Deserialize, Serialize};

/// The tickets `counted..limit` are determined, though the stream may stop before it has used them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenStream {
    pub stream: StreamId,
    pub counted: u64,
    pub limit: u64,
}

/// How far each stream has been counted, and which ones want more.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ledger {
    counted: BTreeMap<StreamId, Counted>,
    /// Only of open streams: each is above its stream's count.
    limits: BTreeMap<StreamId, u64>,
    pub games: u64,
    pub nodes: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Counted {
    tickets: u64,
    digest: Hash,
}

impl Ledger {
    /// Asks for the stream's tickets up to `limit`, unless they are counted already.
    pub fn open(&mut self, stream: StreamId, limit: u64) {
        if limit > self.counted(stream) {
            self.limits.insert(stream, limit);
        }
    }

    pub fn close(&mut self, stream: StreamId) {
        self.limits.remove(&stream);
    }

    /// Counts the stream's next result, and closes the stream at its limit.
    pub fn count(&mut self, stream: StreamId, output: &Output) {
        let counted = self.counted.entry(stream).or_default();
        counted.tickets += 1;
        counted.digest = output.extend_digest(counted.digest);
        if self.limits.get(&stream) == Some(&counted.tickets) {
            self.close(stream);
        }
        self.games += output.games().len() as u64;
        self.nodes = output.games().iter().fold(self.nodes, |sum, game| sum.saturating_add(game.nodes));
    }

    pub fn is_idle(&self) -> bool {
        self.limits.is_empty()
    }

    pub fn counted(&self, stream: StreamId) -> u64 {
        self.counted.get(&stream).map_or(0, |counted| counted.tickets)
    }

    pub fn open_stream(&self, stream: StreamId) -> Option<OpenStream> {
        Some(OpenStream { stream, limit: *self.limits.get(&stream)?, counted: self.counted(stream) })
    }

    pub fn open_streams(&self) -> impl Iterator<Item = OpenStream> {
        self.limits.iter().map(|(&stream, &limit)| OpenStream {
            stream,
            limit,
            counted: self.counted(stream),
        })
    }

    /// All that is counted of a stream, if any is.
    pub fn range(&self, stream: StreamId) -> Option<Range> {
        self.counted.get(&stream).map(|&Counted { tickets, digest }| Range { stream, tickets, digest })
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range> {
        self.counted.keys().filter_map(|&stream| self.range(stream))
    }
}
