//! The shapes of a call's answer.

use std::sync::Arc;

use bismar_proto::pieces;
use bismar_proto::v1::{self, Piece};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use tonic::Status;

use crate::service::Local;
use crate::{Error, Result};

pub type Reply<T> = Result<tonic::Response<T>, Status>;
pub type Messages<T> = BoxStream<'static, Result<T, Status>>;

pub fn reply<T>(message: T) -> Reply<T> {
    Ok(tonic::Response::new(message))
}

pub fn each<T, M: Send + 'static>(items: Vec<T>, message: impl Fn(T) -> M) -> Reply<Messages<M>> {
    reply(stream::iter(items.into_iter().map(message).map(Ok).collect::<Vec<_>>()).boxed())
}

/// Sends groups of values as messages of pieces.
pub fn in_pieces<M: Send + 'static>(
    groups: impl Stream<Item = Result<Vec<Vec<u8>>>> + Send + 'static,
    message: fn(Vec<Piece>) -> M,
) -> Reply<Messages<M>> {
    let pack = move |values: Vec<Vec<u8>>| {
        stream::iter(pieces::pack(values.into_iter().flat_map(pieces::cut))).map(message).map(Ok)
    };
    reply(groups.map_err(Status::from).map_ok(pack).try_flatten().boxed())
}

pub fn results<M: Send + 'static>(
    local: &Arc<Local>,
    range: Option<v1::ResultRange>,
    message: fn(Vec<Piece>) -> M,
) -> Reply<Messages<M>> {
    let range = range.ok_or_else(|| Error::Invalid("the call names no range".to_owned()))?;
    in_pieces(local.clone().results(range), message)
}

/// Whom the guard has let in.
pub fn caller(extensions: &tonic::Extensions) -> Result<&crate::Caller> {
    extensions.get().ok_or_else(|| crate::Error::Internal("a call has no caller".to_owned()))
}
