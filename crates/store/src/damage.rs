//! Finding rows that are no longer what was stored, and having them made again.

use bismar_ticket::{Hash, Output};

use crate::sql::{Mode, values};
use crate::{ExperimentKey, Place, Result, ResultId, Store, StoreError, voiding};

/// No result of format 1, which has no checksum, begins with this.
const MARK: u8 = 0xc5;
const CHECKSUM_BYTES: usize = 8;
const PAGE: u64 = 1024;

fn header(output: &[u8]) -> Vec<u8> {
    [&[MARK], &Hash::of(output).0[..CHECKSUM_BYTES]].concat()
}

pub(crate) fn with_checksum(output: &[u8]) -> Vec<u8> {
    [&header(output), output].concat()
}

/// The output that a row of `results` holds.
pub(crate) fn verified(id: ResultId, stored: Vec<u8>) -> Result<Vec<u8>> {
    match stored.split_at_checked(1 + CHECKSUM_BYTES) {
        Some((found, output)) if found == header(output) => Ok(output.to_vec()),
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
        let mut needs_mending = !results.is_empty()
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
        let sql = "SELECT a.stream, a.number, r.id, r.output FROM answers a CROSS JOIN results r WHERE r.id = a.result \
            AND a.experiment = $1 AND (a.stream, a.number) >= ($2, $3) ORDER BY a.stream, a.number LIMIT $4";
        let (mut from, mut damaged) = (Place { stream: 0, number: 0 }, Vec::new());
        loop {
            let page: Vec<(Place, (ResultId, Vec<u8>))> =
                self.read().await?.all(sql, values![key, from.stream, from.number, PAGE]).await?;
            let Some(&(last, _)) = page.last() else { return Ok(damaged) };
            from = Place { number: last.number + 1, ..last };
            damaged.extend(
                page.into_iter().filter_map(|(_, (id, output))| verified(id, output).err().map(|_| id)),
            );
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
