//! Reading and steering over gRPC.

use std::collections::BTreeMap;
use std::time::Duration;

use bismar_experiment::{Plan, Progress, Report, Submission};
use bismar_proto::v1::{self, Document};
use bismar_proto::{Client, MAX_WAIT, pieces};
use bismar_ticket::Hash;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};

use super::report::parse;
use crate::{Error, Result};

#[derive(Clone)]
pub struct Remote(pub Client);

macro_rules! steering {
    ($($name:ident: $request:ident;)*) => {$(
        pub async fn $name(&self, id: &str) -> Result<v1::Experiment> {
            let answer = self.0.experiments().$name(v1::$request { id: id.to_owned() }).await?;
            Ok(answer.into_inner().experiment.unwrap_or_default())
        }
    )*};
}

impl Remote {
    steering! {
        pause: PauseRequest;
        resume: ResumeRequest;
        cancel: CancelRequest;
        restart: RestartRequest;
        delete: DeleteRequest;
    }

    pub async fn submit(&self, Submission { plan, blobs, text }: Submission) -> Result<v1::Experiment> {
        Ok(self.0.submit(plan.encode(), blobs.into_values().collect(), text).await?)
    }

    pub async fn void(&self, id: &str, worker: &str) -> Result<v1::Experiment> {
        let request = v1::VoidWorkerRequest { id: id.to_owned(), worker: worker.to_owned() };
        Ok(self.0.experiments().void_worker(request).await?.into_inner().experiment.unwrap_or_default())
    }

    pub async fn set_priority(&self, id: &str, priority: i32) -> Result<v1::Experiment> {
        let answer =
            self.0.experiments().set_priority(v1::SetPriorityRequest { id: id.to_owned(), priority }).await?;
        Ok(answer.into_inner().experiment.unwrap_or_default())
    }

    pub async fn list(&self) -> Result<Vec<v1::Experiment>> {
        let messages =
            self.0.experiments().list_experiments(v1::ListExperimentsRequest {}).await?.into_inner();
        Ok(messages.map_ok(|message| message.experiment.unwrap_or_default()).try_collect().await?)
    }

    pub async fn workers(&self) -> Result<Vec<v1::WorkerRecord>> {
        let messages = self.0.experiments().list_workers(v1::ListWorkersRequest {}).await?.into_inner();
        Ok(messages.map_ok(|message| message.worker.unwrap_or_default()).try_collect().await?)
    }

    pub async fn experiment(&self, id: &str) -> Result<v1::Experiment> {
        self.wait(id, Duration::ZERO).await
    }

    pub async fn wait(&self, id: &str, at_most: Duration) -> Result<v1::Experiment> {
        let request = v1::GetExperimentRequest {
            id: id.to_owned(),
            wait_millis: at_most.min(MAX_WAIT).as_millis() as u32,
        };
        Ok(self.0.experiments().get_experiment(request).await?.into_inner().experiment.unwrap_or_default())
    }

    pub async fn progress(&self, id: &str) -> Result<Progress> {
        parse("progress", &self.document(id, Document::Progress).await?)
    }

    pub async fn report(&self, id: &str) -> Result<Report> {
        parse("report", &self.document(id, Document::Report).await?)
    }

    pub async fn plan(&self, id: &str) -> Result<Plan> {
        Ok(Plan::decode(&self.document(id, Document::Plan).await?)?)
    }

    pub async fn blobs(&self, id: &str) -> Result<BTreeMap<Hash, Vec<u8>>> {
        let messages =
            self.0.experiments().read_blobs(v1::ReadBlobsRequest { id: id.to_owned() }).await?.into_inner();
        let blobs = pieces::values(messages.map_ok(|message| message.pieces));
        Ok(blobs.map_ok(|blob| (Hash::of(&blob), blob)).try_collect().await?)
    }

    pub async fn results(self, range: v1::ResultRange) -> Result<BoxStream<'static, Result<Vec<u8>>>> {
        let messages = self
            .0
            .experiments()
            .read_results(v1::ReadResultsRequest { range: Some(range) })
            .await?
            .into_inner();
        Ok(pieces::values(messages.map_ok(|message| message.pieces)).map_err(Error::from).boxed())
    }

    async fn document(&self, id: &str, document: Document) -> Result<Vec<u8>> {
        let request = v1::ReadDocumentRequest { id: id.to_owned(), document: document.into() };
        let messages = self.0.experiments().read_document(request).await?.into_inner();
        let value = pieces::values(messages.map_ok(|message| message.pieces)).boxed().try_next().await?;
        value.ok_or_else(|| Error::Unavailable("the coordinator's answer was cut off".to_owned()))
    }
}
