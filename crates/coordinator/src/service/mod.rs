//! One interface for reading and steering experiments: in a coordinator, over gRPC, or straight from
//! a database.

mod local;
mod remote;
mod report;
mod steer;
mod submit;
mod summary;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bismar_experiment::{Plan, Progress, Report, Submission};
use bismar_proto::{Client, v1};
use bismar_store::Store;
use bismar_ticket::{Hash, Output, StreamId};
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
pub(crate) use local::Local;
use remote::Remote;

use crate::Result;

/// Cheap to clone. Wherever a method takes an id, a name or an id's prefix will do, if only one experiment has it.
#[derive(Clone)]
pub struct Service(Backend);

#[derive(Clone)]
enum Backend {
    Local(Arc<Local>),
    Remote(Remote),
}

macro_rules! on_either_backend {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        $(#[$doc])*
        pub async fn $name(&self, $($argument: $type),*) -> Result<$answer> {
            match &self.0 {
                Backend::Local(local) => local.$name($($argument),*).await,
                Backend::Remote(remote) => remote.$name($($argument),*).await,
            }
        }
    )*};
}

impl Service {
    pub fn remote(client: Client) -> Self {
        Service(Backend::Remote(Remote(client)))
    }

    /// Never creates, migrates or changes the database.
    pub async fn read_only(database: &str) -> Result<Self> {
        Ok(Service::local(Arc::new(Local::new(Store::open_read_only(database).await?))))
    }

    pub(crate) fn local(local: Arc<Local>) -> Self {
        Service(Backend::Local(local))
    }

    on_either_backend! {
        /// Newest first.
        fn list() -> Vec<v1::Experiment>;
        fn experiment(id: &str) -> v1::Experiment;
        /// Answers as soon as it is not running. A server waits for 30 seconds at most.
        fn wait(id: &str, at_most: Duration) -> v1::Experiment;
        fn progress(id: &str) -> Progress;
        fn report(id: &str) -> Report;
        fn plan(id: &str) -> Plan;
        /// Those of its plan, and those that it has made.
        fn blobs(id: &str) -> BTreeMap<Hash, Vec<u8>>;
        /// Those that were heard from within a day, by name.
        fn workers() -> Vec<v1::WorkerRecord>;
        fn submit(submission: Submission) -> v1::Experiment;
        fn pause(id: &str) -> v1::Experiment;
        fn resume(id: &str) -> v1::Experiment;
        fn cancel(id: &str) -> v1::Experiment;
        /// Gives the new experiment.
        fn restart(id: &str) -> v1::Experiment;
        fn void(id: &str, worker: &str) -> v1::Experiment;
        fn set_priority(id: &str, priority: i32) -> v1::Experiment;
        fn delete(id: &str) -> v1::Experiment;
    }

    /// The results of some counted tickets, in order and in constant memory.
    pub fn results(
        &self,
        id: &str,
        stream: StreamId,
        numbers: Range<u64>,
    ) -> BoxStream<'static, Result<Output>> {
        let count = numbers.end.saturating_sub(numbers.start);
        let range = v1::ResultRange { experiment: id.to_owned(), stream, first: numbers.start, count };
        let encoded = match self.0.clone() {
            Backend::Local(local) => {
                local.results(range).map_ok(|page| stream::iter(page).map(Ok)).try_flatten().boxed()
            }
            Backend::Remote(remote) => stream::once(remote.results(range)).try_flatten().boxed(),
        };
        encoded.map(|bytes: Result<Vec<u8>>| Ok(Output::decode(&bytes?)?)).boxed()
    }

    /// For a database, leaves no stray log beside its file.
    pub async fn close(&self) {
        if let Backend::Local(local) = &self.0 {
            local.store.close().await;
        }
    }
}
