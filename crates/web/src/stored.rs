//! Lets the synchronous renderers read from a coordinator or its database.

use std::collections::BTreeMap;
use std::ops::Range;

use bismar_coordinator::Service;
use bismar_report::{Archive, Error, Result};
use bismar_ticket::{Hash, Output, StreamId};
use tokio::runtime::Handle;
use tokio_stream::StreamExt;

struct Stored {
    service: Service,
    id: String,
    runtime: Handle,
}

/// Runs `work` on a thread that may block, with the stored results of the experiment `id`.
pub async fn with_archive<T: Send + 'static>(
    service: &Service,
    id: &str,
    work: impl FnOnce(&dyn Archive) -> T + Send + 'static,
) -> T {
    let stored = Stored { service: service.clone(), id: id.to_owned(), runtime: Handle::current() };
    blocking(move || work(&stored)).await
}

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(|error| error.try_into_panic()) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and is about to drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}

impl Archive for Stored {
    fn results(
        &self,
        stream: StreamId,
        tickets: Range<u64>,
    ) -> Box<dyn Iterator<Item = Result<Output>> + '_> {
        let mut results = self.service.results(&self.id, stream, tickets);
        Box::new(std::iter::from_fn(move || Some(self.runtime.block_on(results.next())?.map_err(unreadable))))
    }

    fn blobs(&self) -> Result<BTreeMap<Hash, Vec<u8>>> {
        self.runtime.block_on(self.service.blobs(&self.id)).map_err(unreadable)
    }
}

fn unreadable(error: bismar_coordinator::Error) -> Error {
    Error::Archive(error.into())
}
