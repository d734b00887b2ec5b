use std::error::Error;

use bismar_ticket::Hash;
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use tonic::codec::CompressionEncoding;
use tonic::{Code, Status};

use crate::connect::root_cause;
use crate::v1::experiment_service_client::ExperimentServiceClient;
use crate::v1::token_service_client::TokenServiceClient;
use crate::v1::worker_service_client::WorkerServiceClient;
use crate::v1::{self, Piece};
use crate::{ConnectError, Connection, Target, pieces};

/// One connection to a coordinator; cheap to clone. Its methods hide the cutting of values into
/// pieces. The other calls are made on the generated clients.
#[derive(Clone)]
pub struct Client(Connection);

/// A result to upload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finished {
    pub lease: Vec<u8>,
    /// An encoded `Output`.
    pub output: Vec<u8>,
    pub cpu_micros: u64,
}

impl Client {
    /// Connects at the first call, and again after any break. Needs a tokio runtime.
    pub fn new(target: &Target) -> Result<Self, ConnectError> {
        target.connection().map(Client)
    }

    pub fn workers(&self) -> WorkerServiceClient<Connection> {
        WorkerServiceClient::new(self.0.clone())
    }

    pub fn experiments(&self) -> ExperimentServiceClient<Connection> {
        ExperimentServiceClient::new(self.0.clone())
    }

    pub fn tokens(&self) -> TokenServiceClient<Connection> {
        TokenServiceClient::new(self.0.clone())
    }

    /// Takes at most [`crate::MAX_BATCH`] results and [`crate::MAX_UPLOAD_BYTES`].
    pub async fn upload(
        &self,
        worker: &v1::Worker,
        results: &[Finished],
    ) -> Result<Vec<v1::Receipt>, Status> {
        let entries = results.iter().flat_map(|result| {
            pieces::cut(result.output.clone()).into_iter().map(|piece| v1::UploadedResult {
                lease: result.lease.clone(),
                output: Some(piece),
                cpu_micros: result.cpu_micros,
            })
        });
        let message = |results| v1::UploadRequest { worker: Some(worker.clone()), results };
        let messages: Vec<v1::UploadRequest> = pieces::pack(entries).into_iter().map(message).collect();
        Ok(self.workers().upload(stream::iter(messages)).await?.into_inner().receipts)
    }

    /// Checks the blob against its hash.
    pub async fn fetch_blob(&self, hash: Hash) -> Result<Vec<u8>, Status> {
        let messages = self.workers().fetch_blob(v1::FetchBlobRequest { hash: hash.0.to_vec() }).await?;
        let blob =
            pieces::values(messages.into_inner().map_ok(|message| message.pieces)).boxed().try_next().await?;
        blob.filter(|blob| Hash::of(blob) == hash)
            .ok_or_else(|| Status::data_loss(format!("the blob {hash} arrived damaged")))
    }

    /// Encoded `Output`s, in order.
    pub async fn fetch_results(
        &self,
        range: v1::ResultRange,
    ) -> Result<BoxStream<'static, Result<Vec<u8>, Status>>, Status> {
        let messages = self.workers().fetch_results(v1::FetchResultsRequest { range: Some(range) }).await?;
        Ok(pieces::values(messages.into_inner().map_ok(|message| message.pieces)).boxed())
    }

    pub async fn submit(
        &self,
        plan: Vec<u8>,
        blobs: Vec<Vec<u8>>,
        text: String,
    ) -> Result<v1::Experiment, Status> {
        let pieces: Vec<Vec<Piece>> = pieces::pack([plan].into_iter().chain(blobs).flat_map(pieces::cut));
        let mut messages =
            Vec::from_iter(pieces.into_iter().map(|pieces| v1::SubmitRequest { pieces, text: None }));
        messages.push(v1::SubmitRequest { pieces: Vec::new(), text: Some(text) });
        let mut service = self.experiments().send_compressed(CompressionEncoding::Zstd);
        Ok(service.submit(stream::iter(messages)).await?.into_inner().experiment.unwrap_or_default())
    }
}

/// Whether the same call may succeed later. A broken connection and an expired deadline come under
/// several codes.
pub fn is_transient(status: &Status) -> bool {
    use Code::*;
    matches!(
        status.code(),
        Unavailable | ResourceExhausted | Cancelled | DeadlineExceeded | Aborted | Unknown | Internal
    )
}

/// A status as a sentence for people.
pub fn explain(status: &Status) -> String {
    match status.source().map(root_cause) {
        Some(cause) if cause.contains("invalid peer certificate") => format!(
            "cannot trust the coordinator ({cause}): give --ca-file its certificate, or that of whoever signed it. \
             `openssl req -x509 -newkey rsa:2048 -nodes -days 365 -keyout key.pem -out cert.pem -subj /CN=HOST \
             -addext subjectAltName=DNS:HOST` makes one that works"
        ),
        Some(cause) => format!("cannot reach the coordinator: {cause}"),
        None if status.message().is_empty() => status.code().description().to_lowercase(),
        None => status.message().to_owned(),
    }
}
