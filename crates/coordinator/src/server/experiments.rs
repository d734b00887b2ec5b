use std::sync::Arc;
use std::time::Duration;

use bismar_experiment::{Plan, Submission};
use bismar_proto::pieces::Joiner;
use bismar_proto::v1::experiment_service_server::ExperimentService;
use bismar_proto::v1::{self, Document};
use bismar_proto::{MAX_VALUE_BYTES, MAX_WAIT};
use bismar_ticket::Hash;
use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;
use tonic::{Request, Status, Streaming};

use super::reply::{Messages, Reply, caller, each, in_pieces, reply, results};
use crate::service::Local;
use crate::{Error, Result, blocking};

const MOST_BLOBS: usize = 100_000;

pub struct ExperimentRpc {
    pub local: Arc<Local>,
    pub stopping: CancellationToken,
}

async fn read_submission(mut messages: Streaming<v1::SubmitRequest>) -> Result<Submission, Status> {
    let (mut values, mut joiner, mut text) = (Vec::new(), Joiner::new(MAX_VALUE_BYTES), None);
    while let Some(message) = messages.message().await? {
        text = text.or(message.text);
        for piece in message.pieces {
            values.extend(joiner.push(piece)?);
        }
        if values.len() > MOST_BLOBS {
            return Err(Status::out_of_range(format!("a plan has at most {MOST_BLOBS} blobs")));
        }
    }
    joiner.finish()?;
    let submission = blocking(move || {
        let mut values = values.into_iter();
        let plan = Plan::decode(&values.next().unwrap_or_default())
            .map_err(|error| Error::Invalid(error.to_string()))?;
        let blobs = values.map(|blob| (Hash::of(&blob), blob)).collect();
        Ok(Submission { plan, blobs, text: text.unwrap_or_default() })
    });
    Ok(submission.await?)
}

async fn json(value: impl serde::Serialize + Send + 'static) -> Result<Vec<u8>> {
    blocking(move || serde_json::to_vec(&value).map_err(|error| Error::Internal(error.to_string()))).await
}

#[tonic::async_trait]
impl ExperimentService for ExperimentRpc {
    type ListExperimentsStream = Messages<v1::ListExperimentsResponse>;
    type ListWorkersStream = Messages<v1::ListWorkersResponse>;
    type ReadBlobsStream = Messages<v1::ReadBlobsResponse>;
    type ReadDocumentStream = Messages<v1::ReadDocumentResponse>;
    type ReadResultsStream = Messages<v1::ReadResultsResponse>;

    async fn submit(&self, request: Request<Streaming<v1::SubmitRequest>>) -> Reply<v1::SubmitResponse> {
        let (_, extensions, messages) = request.into_parts();
        let (submitter, submission) = (caller(&extensions)?.token_name(), read_submission(messages).await?);
        reply(v1::SubmitResponse { experiment: Some(self.local.submit_as(submitter, submission).await?) })
    }

    async fn pause(&self, request: Request<v1::PauseRequest>) -> Reply<v1::PauseResponse> {
        reply(v1::PauseResponse { experiment: Some(self.local.pause(&request.get_ref().id).await?) })
    }

    async fn resume(&self, request: Request<v1::ResumeRequest>) -> Reply<v1::ResumeResponse> {
        reply(v1::ResumeResponse { experiment: Some(self.local.resume(&request.get_ref().id).await?) })
    }

    async fn cancel(&self, request: Request<v1::CancelRequest>) -> Reply<v1::CancelResponse> {
        reply(v1::CancelResponse { experiment: Some(self.local.cancel(&request.get_ref().id).await?) })
    }

    async fn restart(&self, request: Request<v1::RestartRequest>) -> Reply<v1::RestartResponse> {
        reply(v1::RestartResponse { experiment: Some(self.local.restart(&request.get_ref().id).await?) })
    }

    async fn void_worker(&self, request: Request<v1::VoidWorkerRequest>) -> Reply<v1::VoidWorkerResponse> {
        let v1::VoidWorkerRequest { id, worker } = request.into_inner();
        reply(v1::VoidWorkerResponse { experiment: Some(self.local.void(&id, &worker).await?) })
    }

    async fn set_priority(&self, request: Request<v1::SetPriorityRequest>) -> Reply<v1::SetPriorityResponse> {
        let v1::SetPriorityRequest { id, priority } = request.into_inner();
        reply(v1::SetPriorityResponse { experiment: Some(self.local.set_priority(&id, priority).await?) })
    }

    async fn delete(&self, request: Request<v1::DeleteRequest>) -> Reply<v1::DeleteResponse> {
        reply(v1::DeleteResponse { experiment: Some(self.local.delete(&request.get_ref().id).await?) })
    }

    async fn list_experiments(
        &self,
        _: Request<v1::ListExperimentsRequest>,
    ) -> Reply<Self::ListExperimentsStream> {
        each(self.local.list().await?, |experiment| v1::ListExperimentsResponse {
            experiment: Some(experiment),
        })
    }

    async fn get_experiment(
        &self,
        request: Request<v1::GetExperimentRequest>,
    ) -> Reply<v1::GetExperimentResponse> {
        let v1::GetExperimentRequest { id, wait_millis } = request.into_inner();
        let wait = self.local.wait(&id, Duration::from_millis(wait_millis.into()).min(MAX_WAIT));
        let experiment = self.stopping.run_until_cancelled(wait).await.ok_or_else(Error::stopping)??;
        reply(v1::GetExperimentResponse { experiment: Some(experiment) })
    }

    async fn read_document(
        &self,
        request: Request<v1::ReadDocumentRequest>,
    ) -> Reply<Self::ReadDocumentStream> {
        let (local, request) = (&self.local, request.into_inner());
        let document = match request.document() {
            Document::Report => json(local.report(&request.id).await?).await?,
            Document::Plan => local.encoded_plan(&local.row(&request.id).await?).await?,
            Document::Progress => json(local.progress(&request.id).await?).await?,
            Document::Unspecified => {
                return Err(Status::invalid_argument("the call names no document that this release has"));
            }
        };
        in_pieces(stream::iter([Ok(vec![document])]), |pieces| v1::ReadDocumentResponse { pieces })
    }

    async fn read_blobs(&self, request: Request<v1::ReadBlobsRequest>) -> Reply<Self::ReadBlobsStream> {
        let local = self.local.clone();
        let hashes =
            local.store.blobs_of(local.row(&request.get_ref().id).await?.key).await.map_err(Error::from)?;
        let blobs = stream::iter(hashes).then(move |hash| {
            let local = local.clone();
            async move { Ok(vec![local.blob(hash).await?]) }
        });
        in_pieces(blobs, |pieces| v1::ReadBlobsResponse { pieces })
    }

    async fn read_results(&self, request: Request<v1::ReadResultsRequest>) -> Reply<Self::ReadResultsStream> {
        results(&self.local, request.into_inner().range, |pieces| v1::ReadResultsResponse { pieces })
    }

    async fn list_workers(&self, _: Request<v1::ListWorkersRequest>) -> Reply<Self::ListWorkersStream> {
        each(self.local.workers().await?, |worker| v1::ListWorkersResponse { worker: Some(worker) })
    }
}
