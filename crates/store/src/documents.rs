//! Large values: plans and their files, snapshots, reports and blobs.

use std::collections::BTreeMap;
use std::io::Read;

use bismar_ticket::Hash;

use crate::rows::{Digest, from_row};
use crate::sql::{Session, values};
use crate::{ExperimentKey, Result, Stamp, Store, StoreError};

pub(crate) const PLAN: &str = "plan";
pub(crate) const TEXT: &str = "text";
pub(crate) const SNAPSHOT: &str = "snapshot";
pub(crate) const REPORT: &str = "report";

/// A damaged or hostile file must not exhaust the memory.
const MAX_DECOMPRESSED_BYTES: u64 = 1 << 30;

#[derive(Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub stamp: Stamp,
    pub revision: u32,
    /// Empty while nothing is counted.
    pub bytes: Vec<u8>,
}

from_row!(Snapshot { stamp, revision: i64, bytes });

impl Store {
    pub async fn plan(&self, key: ExperimentKey) -> Result<Option<Vec<u8>>> {
        self.document(key, PLAN, 0).await
    }

    pub async fn text(&self, key: ExperimentKey) -> Result<Option<String>> {
        Ok(self.document(key, TEXT, 0).await?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// Every revision that finished keeps its report.
    pub async fn report(&self, key: ExperimentKey, revision: u32) -> Result<Option<Vec<u8>>> {
        self.document(key, REPORT, revision).await
    }

    pub async fn snapshot(&self, key: ExperimentKey) -> Result<Option<Snapshot>> {
        let sql = "SELECT e.stamp, e.revision, COALESCE(d.bytes, $3) AS bytes FROM experiments e \
            LEFT JOIN documents d ON d.experiment = e.key AND d.kind = $2 WHERE e.key = $1";
        let found: Option<Snapshot> = self.read().await?.first(sql, values![key, SNAPSHOT, vec![]]).await?;
        match found {
            Some(snapshot) if !snapshot.bytes.is_empty() => {
                Ok(Some(Snapshot { bytes: decompress(key, SNAPSHOT, snapshot.bytes).await?, ..snapshot }))
            }
            other => Ok(other),
        }
    }

    pub async fn blob(&self, hash: Hash) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM blobs WHERE hash = $1";
        match self.read().await?.scalar::<Vec<u8>>(sql, values![hash]).await? {
            Some(bytes) if Hash::of(&bytes) != hash => {
                Err(StoreError::Damaged(format!("the row of `blobs` with hash {hash}")))
            }
            found => Ok(found),
        }
    }

    /// The blobs of its plan, and those that it has made.
    pub async fn blobs_of(&self, key: ExperimentKey) -> Result<Vec<Hash>> {
        let sql = "SELECT hash FROM experiment_blobs WHERE experiment = $1 ORDER BY hash";
        let hashes: Vec<Digest> = self.read().await?.scalars(sql, values![key]).await?;
        Ok(hashes.into_iter().map(Hash::from).collect())
    }

    async fn document(&self, key: ExperimentKey, kind: &str, revision: u32) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bytes FROM documents WHERE experiment = $1 AND kind = $2 AND revision = $3";
        let found = self.read().await?.scalar(sql, values![key, kind, revision]).await?;
        match found {
            Some(bytes) => decompress(key, kind, bytes).await.map(Some),
            None => Ok(None),
        }
    }
}

pub(crate) async fn put(
    session: &mut Session,
    key: ExperimentKey,
    kind: &str,
    revision: u32,
    compressed: Vec<u8>,
) -> Result<()> {
    let sql = "INSERT INTO documents VALUES ($1, $2, $3, $4) \
        ON CONFLICT (experiment, kind, revision) DO UPDATE SET bytes = excluded.bytes";
    session.run(sql, values![key, kind, revision, compressed]).await.map(drop)
}

pub(crate) async fn add_blobs(
    session: &mut Session,
    key: ExperimentKey,
    blobs: BTreeMap<Hash, Vec<u8>>,
) -> Result<()> {
    for (hash, bytes) in blobs {
        // A sound copy replaces a damaged one.
        let sql = "INSERT INTO blobs VALUES ($1, $2) \
            ON CONFLICT (hash) DO UPDATE SET bytes = excluded.bytes WHERE blobs.bytes <> excluded.bytes";
        session.run(sql, values![hash, bytes]).await?;
        session
            .run("INSERT INTO experiment_blobs VALUES ($1, $2) ON CONFLICT DO NOTHING", values![key, hash])
            .await?;
    }
    Ok(())
}

pub(crate) async fn compress(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let work = tokio::task::spawn_blocking(move || {
        let mut compressor = zstd::bulk::Compressor::new(1)?;
        compressor.include_checksum(true)?;
        compressor.compress(&bytes)
    });
    let compressed = work.await.map_err(|error| StoreError::Unavailable(error.to_string()))?;
    Ok(compressed.expect("any bytes can be compressed"))
}

async fn decompress(key: ExperimentKey, kind: &str, compressed: Vec<u8>) -> Result<Vec<u8>> {
    let work = tokio::task::spawn_blocking(move || {
        let mut bytes = Vec::new();
        zstd::Decoder::new(compressed.as_slice())?.take(MAX_DECOMPRESSED_BYTES).read_to_end(&mut bytes)?;
        std::io::Result::Ok(bytes)
    });
    let damaged = |_| {
        StoreError::Damaged(format!("the row of `documents` with the {kind} of experiment key {}", key.0))
    };
    work.await.map_err(|error| StoreError::Unavailable(error.to_string()))?.map_err(damaged)
}
