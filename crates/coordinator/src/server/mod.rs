//! One port for gRPC and pages, with or without TLS.

mod connections;
mod experiments;
mod guard;
mod tls;
mod tokens;
mod workers;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bismar_proto::v1::experiment_service_server::ExperimentServiceServer;
use bismar_proto::v1::token_service_server::TokenServiceServer;
use bismar_proto::v1::worker_service_server::WorkerServiceServer;
use bismar_proto::v1::{self, Piece};
use bismar_proto::{MAX_MESSAGE_BYTES, pieces};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
pub use tls::Tls;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tonic::codec::CompressionEncoding;
use tonic::service::Routes;
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::HealthService;

use crate::coordinator::Shared;
use crate::{Action, Error, Result, metrics};

/// The three gRPC services. Their calls come through `guard`, which has checked the role.
#[derive(Clone)]
struct Rpc(Arc<Shared>);

type Reply<T> = Result<tonic::Response<T>, Status>;
type Messages<T> = BoxStream<'static, Result<T, Status>>;

pub async fn run(
    shared: &Arc<Shared>,
    listener: TcpListener,
    site: Router,
    tls: Option<Tls>,
    shutdown: CancellationToken,
) {
    let probes = Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .with_state(shared.clone());
    let front = guard::Front { shared: shared.clone(), grpc: grpc(shared), pages: site.merge(probes) };
    connections::serve(Arc::new(front), listener, tls, shutdown).await;
}

fn grpc(shared: &Arc<Shared>) -> Router {
    let rpc = Rpc(shared.clone());
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(bismar_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let experiments = ExperimentServiceServer::new(rpc.clone()).accept_compressed(CompressionEncoding::Zstd);
    Routes::new(WorkerServiceServer::new(rpc.clone()).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(experiments.max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(TokenServiceServer::new(rpc).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(HealthServer::new(HealthService::from_health_reporter(shared.health.reporter.clone())))
        .add_service(reflection().build_v1().expect("the descriptors are built in"))
        .add_service(reflection().build_v1alpha().expect("the descriptors are built in"))
        .prepare()
        .into_axum_router()
}

async fn health(State(shared): State<Arc<Shared>>) -> (StatusCode, &'static str) {
    if shared.health.is_good() {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n")
    }
}

async fn metrics(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    match guard::caller(&shared, &request.into_parts().0)
        .await
        .and_then(|caller| caller.allowed_to(Action::View))
    {
        Ok(_) => ([(header::CONTENT_TYPE, metrics::CONTENT_TYPE)], shared.metrics.render()).into_response(),
        Err(error) => guard::refuse_page(error),
    }
}

fn reply<T>(message: T) -> Reply<T> {
    Ok(tonic::Response::new(message))
}

fn each<T, M: Send + 'static>(items: Vec<T>, message: impl Fn(T) -> M) -> Reply<Messages<M>> {
    reply(stream::iter(items.into_iter().map(message).map(Ok).collect::<Vec<_>>()).boxed())
}

/// Sends groups of values as messages of pieces.
fn in_pieces<M: Send + 'static>(
    groups: impl Stream<Item = Result<Vec<Vec<u8>>>> + Send + 'static,
    message: fn(Vec<Piece>) -> M,
) -> Reply<Messages<M>> {
    let pack = move |values: Vec<Vec<u8>>| {
        stream::iter(pieces::pack(values.into_iter().flat_map(pieces::cut))).map(message).map(Ok)
    };
    reply(groups.map_err(Status::from).map_ok(pack).try_flatten().boxed())
}

impl Rpc {
    fn results<M: Send + 'static>(
        &self,
        range: Option<v1::ResultRange>,
        message: fn(Vec<Piece>) -> M,
    ) -> Reply<Messages<M>> {
        let range = range.ok_or_else(|| Error::Invalid("the call names no range".to_owned()))?;
        in_pieces(self.0.local.clone().results(range), message)
    }
}
