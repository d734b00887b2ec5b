//! Finding rows that are no longer what was stored, and having them made again.

use std::collections::BTreeMap;

use bismar_ticket::{Hash, Hasher, Output, StreamId};

use crate::rows::{Digest, from_row};
use crate::sql::{Mode, values};
use crate::{ExperimentKey, Place, Result, ResultId, Store, StoreError, voiding};

/// No result of format 1, which has no checksum, begins with this.
const MARK: u8 = 0xc5;
const CHECKSUM_BYTES: usize = 8;
const PAGE: u64 = 1024;

/// It covers the ticket too, so that a sound output in the wrong row is found.
fn header(ticket: Hash, output: &[u8]) -> Vec<u8> {
    let checksum = Hasher::new().update(&ticket.0).update(output).finalize();
    [&[MARK], &checksum.as_bytes()[..CHECKSUM_BYTES]].concat()
}

pub(crate) fn with_checksum(ticket: Hash, output: &[u8]) -> Vec<u8> {
    [&header(ticket, output), output].concat()
}

/// A row of `results`, with its `output` as stored.
pub(crate) struct ResultRow {
    pub id: ResultId,
    pub ticket: Hash,
    pub output: Vec<u8>,
}

/// A row of `answers`, with its result.
pub(crate) struct AnswerRow {
    pub place: Place,
    pub result: ResultRow,
}

from_row!(ResultRow { id, ticket: Digest, output });
from_row!(AnswerRow { ; place, result });

impl ResultRow {
    /// The output that it holds.
    pub fn verified(self) -> Result<Vec<u8>> {
        match self.output.split_at_checked(1 + CHECKSUM_BYTES) {
            Some((found, output)) if found == header(self.ticket, output) => Ok(output.to_vec()),
            _ if Output::decode(&self.output).is_ok() => Ok(self.output),
            _ => Err(StoreError::Damaged(format!("the row of `results` with id {}", self.id.0))),
        }
    }
}

fn is_damaged<T>(read: Result<T>) -> Result<bool> {
    match read {
        Err(StoreError::Damaged(_)) => Ok(true),
        other => other.map(|_| false),
    }
}

impl Store {
    /// Reads all that a revision of an experiment has made, which has counted so many tickets of each stream.
    /// If any is damaged or missing, it is counted again, and so plays or derives that anew.
    pub async fn mend(
        &self,
        key: ExperimentKey,
        revision: u32,
        counts: &BTreeMap<StreamId, u64>,
    ) -> Result<bool> {
        let results = self.damaged_results(key).await?;
        let mut needs_mending = !results.is_empty()
            || self.lacks_rows(key, counts).await?
            || is_damaged(self.snapshot(key).await)?
            || is_damaged(self.report(key, revision).await)?;
        for hash in self.blobs_of(key).await? {
            needs_mending |= is_damaged(self.blob(hash).await)?;
        }
        if needs_mending {
            self.discard(results).await?;
            self.rewind(key, revision).await?;
        }
        Ok(needs_mending)
    }

    /// Whether an answer has lost its result, or a counted ticket its answer.
    async fn lacks_rows(&self, key: ExperimentKey, counts: &BTreeMap<StreamId, u64>) -> Result<bool> {
        let mut session = self.read().await?;
        let lost = "SELECT result FROM answers a WHERE experiment = $1 \
            AND NOT EXISTS (SELECT 1 FROM results WHERE id = a.result) LIMIT 1";
        let short = "SELECT column1 FROM ({rows}) AS v WHERE column2 > \
            (SELECT COUNT(*) FROM answers WHERE experiment = $1 AND stream = column1 AND number < column2)";
        let counts = counts.iter().map(|(&stream, &count)| values![stream, count]).collect();
        Ok(session.scalar::<ResultId>(lost, values![key]).await?.is_some()
            || !session.all_for::<()>(short, values![key], counts).await?.is_empty())
    }

    async fn damaged_results(&self, key: ExperimentKey) -> Result<Vec<ResultId>> {
        let sql = "SELECT a.stream, a.number, r.id, r.ticket, r.output FROM answers a CROSS JOIN results r WHERE r.id = a.result \
            AND a.experiment = $1 AND (a.stream, a.number) >= ($2, $3) ORDER BY a.stream, a.number LIMIT $4";
        let (mut from, mut damaged) = (Place { stream: 0, number: 0 }, Vec::new());
        loop {
            let page: Vec<AnswerRow> =
                self.read().await?.all(sql, values![key, from.stream, from.number, PAGE]).await?;
            let Some(last) = page.last().map(|row| row.place) else { return Ok(damaged) };
            from = Place { number: last.number + 1, ..last };
            let checked = page.into_iter().map(|row| (row.result.id, row.result.verified()));
            damaged.extend(checked.filter(|(_, output)| output.is_err()).map(|(id, _)| id));
        }
    }

    /// Their tickets are then played again wherever they come up.
    pub(crate) async fn discard(&self, results: Vec<ResultId>) -> Result<()> {
        if results.is_empty() {
            return Ok(());
        }
        let mut session = self.write(Mode::Alone).await?;
        let sql = "UPDATE results SET voided = 1 WHERE id IN (SELECT column1 FROM ({rows}) AS v)";
        session.run_for(sql, values![], results.into_iter().map(|id| values![id]).collect()).await?;
        voiding::tidy_up(&mut session).await?;
        session.commit().await
    }
}
