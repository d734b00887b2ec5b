//! Cuts values into pieces that fit a message, and joins them again.

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use tonic::Status;

use crate::MAX_VALUE_BYTES;
use crate::v1::Piece;

pub const PIECE_BYTES: usize = 1 << 20;

/// At least one piece, even for an empty value.
pub fn cut(value: Vec<u8>) -> Vec<Piece> {
    if value.len() <= PIECE_BYTES {
        return vec![Piece { data: value, more: false }];
    }
    let last = (value.len() - 1) / PIECE_BYTES;
    let piece = |(index, data): (usize, &[u8])| Piece { data: data.to_vec(), more: index < last };
    value.chunks(PIECE_BYTES).enumerate().map(piece).collect()
}

/// Groups items into messages of about one piece's size.
pub fn pack<T: prost::Message>(items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let mut messages: Vec<Vec<T>> = Vec::new();
    let mut room = 0;
    for item in items {
        let size = item.encoded_len() + 1;
        match messages.last_mut() {
            Some(message) if size <= room => message.push(item),
            _ => {
                messages.push(vec![item]);
                room = PIECE_BYTES;
            }
        }
        room = room.saturating_sub(size);
    }
    messages
}

/// Joins pieces into values, up to a total size.
pub struct Joiner {
    partial: Option<Vec<u8>>,
    limit: usize,
    taken: usize,
}

impl Joiner {
    pub fn new(limit: usize) -> Self {
        Joiner { partial: None, limit, taken: 0 }
    }

    /// Returns the value that this piece completes, if any.
    pub fn push(&mut self, piece: Piece) -> Result<Option<Vec<u8>>, Status> {
        self.taken += piece.data.len();
        if self.taken > self.limit {
            return Err(Status::out_of_range(format!("one call carries at most {} MiB", self.limit >> 20)));
        }
        match &mut self.partial {
            Some(partial) => partial.extend(piece.data),
            None => self.partial = Some(piece.data),
        }
        Ok(self.partial.take_if(|_| !piece.more))
    }

    pub fn finish(&self) -> Result<(), Status> {
        match self.partial {
            Some(_) => Err(Status::invalid_argument("the stream ended in the middle of a value")),
            None => Ok(()),
        }
    }
}

/// The values in a stream of messages. Each value is limited in size; their number is not.
pub fn values(
    messages: impl Stream<Item = Result<Vec<Piece>, Status>>,
) -> impl Stream<Item = Result<Vec<u8>, Status>> {
    let mut joiner = Joiner::new(MAX_VALUE_BYTES);
    let pieces = messages.map_ok(|pieces| stream::iter(pieces).map(Ok::<_, Status>)).try_flatten();
    pieces.map_ok(Some).chain(stream::iter([Ok(None)])).try_filter_map(move |piece| {
        let value = match piece {
            Some(piece) => joiner.push(piece),
            None => joiner.finish().map(|()| None),
        };
        if matches!(value, Ok(Some(_))) {
            joiner.taken = 0;
        }
        std::future::ready(value)
    })
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use prost::Message;

    use super::*;

    fn join(messages: Vec<Vec<Piece>>) -> Result<Vec<Vec<u8>>, Status> {
        values(stream::iter(messages).map(Ok)).try_collect().now_or_never().unwrap()
    }

    #[test]
    fn values_of_any_size_survive_in_bounded_messages() {
        let sizes = [0, 1, PIECE_BYTES, PIECE_BYTES + 1, 5 * PIECE_BYTES, 0, 7];
        let sent: Vec<Vec<u8>> = sizes.iter().map(|&size| vec![size as u8; size]).collect();
        let messages = pack(sent.iter().cloned().flat_map(cut));
        for message in &messages {
            assert!(message.iter().map(Message::encoded_len).sum::<usize>() < PIECE_BYTES + 16);
        }
        assert!(join(messages).unwrap() == sent);
    }

    #[test]
    fn a_cut_off_value_and_an_oversized_one_are_refused() {
        let piece = Piece { data: vec![1; 3], more: true };
        assert_eq!(join(vec![vec![piece.clone()]]).unwrap_err().code(), tonic::Code::InvalidArgument);
        let mut joiner = Joiner::new(5);
        assert_eq!(joiner.push(piece.clone()).unwrap(), None);
        assert_eq!(joiner.push(piece).unwrap_err().code(), tonic::Code::OutOfRange);
    }
}
