use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bismar_proto::{KEEPALIVE_INTERVAL, KEEPALIVE_TIMEOUT};
use hyper::body::Incoming;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::guard::Front;
use super::tls::Tls;
use crate::Peer;

/// For the TLS handshake, and then again for the first request.
const GREETING_TIMEOUT: Duration = Duration::from_secs(30);
/// For the calls that are under way at a shutdown.
const PARTING_TIMEOUT: Duration = Duration::from_secs(3);
const MOST_STREAMS: u32 = 256;

pub async fn serve(front: Arc<Front>, listener: TcpListener, tls: Option<Tls>, shutdown: CancellationToken) {
    raise_file_limit();
    let mut connections = JoinSet::new();
    loop {
        front.metrics.connections.set(connections.len() as i64);
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, address)) => _ = connections.spawn(greet(front.clone(), stream, address, tls.clone())),
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(250)).await;
                }
            },
            Some(_) = connections.join_next() => {}
            () = shutdown.cancelled() => break,
        }
    }
    drop(listener);
    front.stopping.cancel();
    let _ = timeout(PARTING_TIMEOUT, async { while connections.join_next().await.is_some() {} }).await;
}

async fn greet(front: Arc<Front>, stream: TcpStream, address: SocketAddr, tls: Option<Tls>) {
    let _ = stream.set_nodelay(true);
    let peer = Peer { address, tls: tls.is_some() };
    // Boxed, so that a plain connection does not carry the room for a TLS one.
    match tls {
        None => Box::pin(converse(front, stream, peer)).await,
        Some(Tls(acceptor)) => match Box::pin(timeout(GREETING_TIMEOUT, acceptor.accept(stream))).await {
            Ok(Ok(stream)) => Box::pin(converse(front, stream, peer)).await,
            failed => tracing::debug!(%address, error = ?failed.map(Result::err), "a TLS handshake failed"),
        },
    }
}

async fn converse(
    front: Arc<Front>,
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    peer: Peer,
) {
    let (stopping, has_spoken) = (front.stopping.child_token(), AtomicBool::new(false));
    let service = hyper::service::service_fn(|mut request: hyper::Request<Incoming>| {
        has_spoken.store(true, Ordering::Relaxed);
        request.extensions_mut().insert(peer);
        let front = front.clone();
        async move { Ok::<_, Infallible>(front.answer(request.map(axum::body::Body::new)).await) }
    });
    let mut builder = Builder::new(TokioExecutor::new());
    builder.http1().timer(TokioTimer::new()).header_read_timeout(GREETING_TIMEOUT);
    builder
        .http2()
        .timer(TokioTimer::new())
        .keep_alive_interval(KEEPALIVE_INTERVAL)
        .keep_alive_timeout(KEEPALIVE_TIMEOUT)
        .max_concurrent_streams(MOST_STREAMS);
    let mut connection = pin!(builder.serve_connection(TokioIo::new(stream), service));
    let silent = async {
        sleep(GREETING_TIMEOUT).await;
        if has_spoken.load(Ordering::Relaxed) {
            std::future::pending().await
        }
    };
    tokio::select! {
        _ = &mut connection => {}
        () = silent => {}
        () = stopping.cancelled() => {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
}

/// Each worker takes a file descriptor, and the usual soft limit is 1,024.
fn raise_file_limit() {
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource, getrlimit, setrlimit};
        let raised = getrlimit(Resource::RLIMIT_NOFILE)
            .and_then(|(_, hard)| setrlimit(Resource::RLIMIT_NOFILE, hard, hard));
        if let Err(error) = raised {
            tracing::debug!(%error, "cannot raise the limit on open files");
        }
    }
}
