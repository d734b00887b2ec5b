//! The wire protocol: the generated messages and services, and the one way to connect to them.

mod client;
mod connect;
pub mod pieces;
mod trust;

use std::time::Duration;

pub use client::{Client, Finished, explain, is_transient};
pub use connect::{ConnectError, Connection, Target};

pub mod v1 {
    tonic::include_proto!("bismar.v1");
}

/// The compiled proto files, for server reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7420";
pub const DEFAULT_SERVER: &str = "http://127.0.0.1:7420";

/// Who a caller is that has no token.
pub const LOCAL_CALLER: &str = "local";

/// The largest message, before and after decompression.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;
pub const MAX_UPLOAD_BYTES: usize = 64 << 20;
/// The most results in one upload, and the most leases in one renewal or release.
pub const MAX_BATCH: usize = 4096;
/// The largest submission, and the largest value that a client reads.
pub const MAX_VALUE_BYTES: usize = 256 << 20;
/// The longest that a coordinator holds a call that waits for news.
pub const MAX_WAIT: Duration = Duration::from_secs(30);

/// Both ends ping, or a call across a broken network would hang for ever.
pub const KEEPALIVE_INTERVAL: Duration = Duration::from_secs(20);
pub const KEEPALIVE_TIMEOUT: Duration = Duration::from_secs(20);
