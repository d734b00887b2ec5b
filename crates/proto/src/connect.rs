use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tonic::metadata::{Ascii, MetadataValue};
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic::{Request, Status};

use crate::trust::Trust;
use crate::{KEEPALIVE_INTERVAL, KEEPALIVE_TIMEOUT};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Bounds the wait for any answer to begin. It outlasts a long poll and the largest upload.
const CALL_TIMEOUT: Duration = Duration::from_secs(120);

/// Where a coordinator is, and how to prove who we are. It has no `Debug`, since it holds a secret.
#[derive(Clone, Default)]
pub struct Target {
    /// `http://HOST:PORT`, `https://HOST:PORT`, or `HOST:PORT` for plain HTTP.
    pub url: String,
    pub token: Option<String>,
    /// PEM certificates to trust in place of the system's.
    pub ca_file: Option<PathBuf>,
}

/// The user's mistake in a [`Target`]. A server that is down shows in calls, not here.
#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("`{0}` is not a server's address: write it like http://host:7420 or https://host:7420")]
    Url(String),
    #[error("the token has characters that no token has: copy it again")]
    Token,
    #[error("cannot use the CA file {}: {cause}", path.display())]
    CaFile { path: PathBuf, cause: String },
    #[error("cannot set up TLS ({0}): name the server's CA file")]
    Tls(String),
    #[error("a CA file is given, but `{0}` does not use TLS: begin it with https://")]
    NotTls(String),
}

pub type Connection = InterceptedService<Channel, Bearer>;

#[derive(Clone)]
pub struct Bearer(Option<MetadataValue<Ascii>>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(value) = &self.0 {
            request.metadata_mut().insert("authorization", value.clone());
        }
        Ok(request)
    }
}

impl Target {
    pub fn new(url: impl Into<String>) -> Self {
        Target { url: url.into(), ..Target::default() }
    }

    /// Connects at the first call, and again after any break. Needs a tokio runtime.
    pub fn connection(&self) -> Result<Connection, ConnectError> {
        let bearer = self.bearer()?;
        let channel = self
            .endpoint()?
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(CALL_TIMEOUT)
            .http2_keep_alive_interval(KEEPALIVE_INTERVAL)
            .keep_alive_timeout(KEEPALIVE_TIMEOUT)
            .connect_lazy();
        Ok(InterceptedService::new(channel, bearer))
    }

    fn endpoint(&self) -> Result<Endpoint, ConnectError> {
        let malformed = || ConnectError::Url(self.url.clone());
        let url = self.url.trim().trim_end_matches('/');
        let (scheme, authority) = url.split_once("://").unwrap_or(("http", url));
        let scheme = scheme.to_ascii_lowercase();
        let endpoint = Endpoint::from_shared(format!("{scheme}://{authority}")).map_err(|_| malformed())?;
        let host = endpoint.uri().host().unwrap_or_default();
        let host_alone = authority == host;
        if host.is_empty()
            || authority.contains(['/', '@'])
            || !(host_alone || endpoint.uri().port().is_some())
        {
            return Err(malformed());
        }
        match (scheme.as_str(), &self.ca_file) {
            ("http", None) => Ok(endpoint),
            ("http", Some(_)) => Err(ConnectError::NotTls(self.url.clone())),
            ("https", ca_file) => {
                let tls = ClientTlsConfig::new().domain_name(host.trim_matches(['[', ']']));
                match ca_file {
                    Some(path) => endpoint.tls_config_with_verifier(tls, Arc::new(read_trust(path)?)),
                    None => endpoint.tls_config(tls.with_native_roots()),
                }
                .map_err(|error| ConnectError::Tls(root_cause(&error)))
            }
            _ => Err(malformed()),
        }
    }

    fn bearer(&self) -> Result<Bearer, ConnectError> {
        let Some(token) = self.token.as_deref().map(str::trim).filter(|token| !token.is_empty()) else {
            return Ok(Bearer(None));
        };
        let value = format!("Bearer {token}").parse().ok().filter(|_| token.is_ascii());
        let mut value: MetadataValue<Ascii> = value.ok_or(ConnectError::Token)?;
        value.set_sensitive(true);
        Ok(Bearer(Some(value)))
    }
}

fn read_trust(path: &Path) -> Result<Trust, ConnectError> {
    let unusable = |cause: String| ConnectError::CaFile { path: path.to_owned(), cause };
    let pem = std::fs::read_to_string(path).map_err(|error| unusable(error.to_string()))?;
    Trust::from_pem(pem.trim_start_matches('\u{feff}')).map_err(unusable)
}

pub(crate) fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for url in ["localhost:7420", "HTTP://localhost:7420/", " http://localhost:7420 "] {
            assert_eq!(Target::new(url).endpoint().unwrap().uri(), "http://localhost:7420/");
        }
        for url in
            ["", "ftp://localhost", "http://", "localhost:port", "localhost:99999", "a b", "localhost/x"]
        {
            assert!(matches!(Target::new(url).endpoint(), Err(ConnectError::Url(_))), "{url}");
        }
    }
}
