//! One port for gRPC and pages, with or without TLS.

mod connections;
mod experiments;
mod guard;
mod reply;
mod tls;
mod tokens;
mod workers;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use bismar_proto::MAX_MESSAGE_BYTES;
use bismar_proto::v1::experiment_service_server::ExperimentServiceServer;
use bismar_proto::v1::token_service_server::TokenServiceServer;
use bismar_proto::v1::worker_service_server::WorkerServiceServer;
pub use connections::serve;
pub use experiments::ExperimentRpc;
pub use guard::Front;
pub use tls::Tls;
pub use tokens::TokenRpc;
use tonic::codec::CompressionEncoding;
use tonic::service::Routes;
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::HealthService;
pub use workers::WorkerRpc;

use crate::access::{Action, Gate};
use crate::health::Health;
use crate::metrics::{CONTENT_TYPE, Metrics};

/// The calls come through [`Front`], which has checked the role.
pub fn grpc(workers: WorkerRpc, experiments: ExperimentRpc, tokens: TokenRpc, health: &Health) -> Router {
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(bismar_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let experiments = ExperimentServiceServer::new(experiments).accept_compressed(CompressionEncoding::Zstd);
    Routes::new(WorkerServiceServer::new(workers).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(experiments.max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(TokenServiceServer::new(tokens).max_decoding_message_size(MAX_MESSAGE_BYTES))
        .add_service(HealthServer::new(HealthService::from_health_reporter(health.reporter.clone())))
        .add_service(reflection().build_v1().expect("the descriptors are built in"))
        .add_service(reflection().build_v1alpha().expect("the descriptors are built in"))
        .prepare()
        .into_axum_router()
}

pub fn probes(health: Arc<Health>, gate: Arc<Gate>, metrics: Arc<Metrics>) -> Router {
    Router::new()
        .route("/healthz", get(show_health).with_state(health))
        .route("/metrics", get(show_metrics).with_state((gate, metrics)))
}

async fn show_health(State(health): State<Arc<Health>>) -> (StatusCode, &'static str) {
    if health.is_good() {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "the database does not answer\n")
    }
}

async fn show_metrics(
    State((gate, metrics)): State<(Arc<Gate>, Arc<Metrics>)>,
    request: Request,
) -> Response {
    let caller = guard::caller(&gate, &request.into_parts().0).await;
    match caller.and_then(|caller| caller.allowed_to(Action::View)) {
        Ok(_) => ([(header::CONTENT_TYPE, CONTENT_TYPE)], metrics.render()).into_response(),
        Err(error) => guard::refuse_page(error),
    }
}
