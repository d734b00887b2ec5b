//! Finding rows that are no longer what was stored, and having them made again.

use bismar_ticket::{Hash, Hasher, Output};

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

/// A row of `results`: its id, its ticket and its `output` as stored.
pub(crate) type Stored = (ResultId, (Hash, Vec<u8>));

/// The output that a row holds.
pub(crate) fn verified((id, (ticket, stored)): Stored) -> Result<Vec<u8>> {
    match stored.split_at_checked(1 + CHECKSUM_BYTES) {
        Some((found, output)) if found == header(ticket, output) => Ok(output.to_vec()),
        _ if Output::decode(&stored).is_ok() => Ok(stored),
        _ => Err(StoreError::Damaged(format!("the row of `results` with id {}", id.0))),
    }
}

fn is_damaged<T>(read: Result<T>) -> Result<bool> {
    match read {
        Err(StoreError::Damaged(_)) => Ok(true),
        other => other.map(|_| false),
    }
}

impl Store {
    /// Reads all that an experiment has made. If any is damaged, it is counted again, and so plays or derives that anew.
    pub async fn mend(&self, key: ExperimentKey) -> Result<bool> {
        let Some(row) = self.experiment(key).await? else { return Ok(false) };
        let results = self.damaged_results(key).await?;
        let lost = "SELECT result FROM answers a WHERE experiment = $1 \
            AND NOT EXISTS (SELECT 1 FROM results WHERE id = a.result) LIMIT 1";
        let lost: Option<ResultId> = self.read().await?.first(lost, values![key]).await?;
        let mut needs_mending = !results.is_empty()
            || lost.is_some()
            || is_damaged(self.snapshot(key).await)?
            || is_damaged(self.report(key, row.revision).await)?;
        for hash in self.blobs_of(key).await? {
            needs_mending |= is_damaged(self.blob(hash).await)?;
        }
        if needs_mending {
            self.discard(results).await?;
            self.rewind(key, row.revision).await?;
        }
        Ok(needs_mending)
    }

    async fn damaged_results(&self, key: ExperimentKey) -> Result<Vec<ResultId>> {
        let sql = "SELECT a.stream, a.number, r.id, r.ticket, r.output FROM answers a CROSS JOIN results r WHERE r.id = a.result \
            AND a.experiment = $1 AND (a.stream, a.number) >= ($2, $3) ORDER BY a.stream, a.number LIMIT $4";
        let (mut from, mut damaged) = (Place { stream: 0, number: 0 }, Vec::new());
        loop {
            let page: Vec<(Place, Stored)> =
                self.read().await?.all(sql, values![key, from.stream, from.number, PAGE]).await?;
            let Some(&(last, _)) = page.last() else { return Ok(damaged) };
            from = Place { number: last.number + 1, ..last };
            damaged.extend(page.into_iter().filter_map(|(_, row @ (id, _))| verified(row).err().map(|_| id)));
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
