use std::sync::Arc;

use bismar_proto::v1::token_service_server::TokenService;
use bismar_proto::{LOCAL_CALLER, v1};
use bismar_store::{Standing, Store, Token};
use bismar_ticket::Hash;
use tonic::Request;

use super::reply::{Messages, Reply, each, reply};
use crate::access::{FIRST_ADMIN, Gate};
use crate::{Error, Result, Role, new_secret, one_line};

const MOST_NAME_BYTES: usize = 256;

pub struct TokenRpc {
    pub store: Store,
    pub gate: Arc<Gate>,
}

fn message(token: Token) -> v1::Token {
    v1::Token {
        name: token.name,
        role: token.role,
        trusted: token.trusted,
        state: token.standing.name().to_owned(),
        reason: Some(token.reason).filter(|reason| !reason.is_empty()),
        created_at: token.created_at / 1000,
        audits_passed: token.audits_passed,
        audits_failed: token.audits_failed,
    }
}

fn unknown(name: &str) -> Error {
    Error::NotFound(format!(
        "there is no token `{}`: `bismar token list` shows their names",
        one_line(name, MOST_NAME_BYTES)
    ))
}

impl TokenRpc {
    async fn create(&self, name: &str, role: Role, trusted: bool) -> Result<(Token, String)> {
        if name.is_empty()
            || name.len() > MOST_NAME_BYTES
            || name.contains(char::is_control)
            || [FIRST_ADMIN, LOCAL_CALLER].contains(&name)
        {
            let rule = format!(
                "a token's name is one line of 1 to {MOST_NAME_BYTES} bytes, and `{FIRST_ADMIN}` and `{LOCAL_CALLER}` are reserved"
            );
            return Err(Error::Invalid(rule));
        }
        let secret = new_secret();
        let token = self.store.create_token(name, Hash::of(secret.as_bytes()), role.name(), trusted).await?;
        let token = token.ok_or_else(|| {
            Error::Invalid(format!("a token has the name `{name}`, or once had: choose another"))
        })?;
        tracing::info!(token = name, role = role.name(), trusted, "created a token");
        Ok((token, secret))
    }

    async fn revoke(&self, name: &str, force: bool) -> Result<Token> {
        let mut admins = self.store.tokens().await?;
        admins.retain(|token| token.role == Role::Admin.name() && token.standing != Standing::Revoked);
        if matches!(&admins[..], [last] if last.name == name) && !force && !self.gate.is_open() {
            return Err(Error::Invalid(format!(
                "`{name}` is the last admin, and without it nobody can manage tokens until the coordinator is started \
                 with a new BISMAR_TOKEN: create another admin first, or give --force"
            )));
        }
        let token = self.store.revoke_token(name).await?.ok_or_else(|| unknown(name))?;
        self.gate.forget();
        tracing::info!(token = name, "revoked a token");
        Ok(token)
    }

    async fn end_quarantine(&self, name: &str) -> Result<Token> {
        let store = &self.store;
        if store.release_token(name).await?.is_some() {
            self.gate.forget();
            tracing::info!(token = name, "released a token");
        }
        match store
            .tokens()
            .await?
            .into_iter()
            .find(|token| token.name == name)
            .ok_or_else(|| unknown(name))?
        {
            token if token.standing == Standing::Revoked => {
                Err(Error::Conflict(format!("the token `{name}` is revoked for good")))
            }
            token => Ok(token),
        }
    }
}

#[tonic::async_trait]
impl TokenService for TokenRpc {
    type ListTokensStream = Messages<v1::ListTokensResponse>;

    async fn create_token(&self, request: Request<v1::CreateTokenRequest>) -> Reply<v1::CreateTokenResponse> {
        let request = request.into_inner();
        let (token, secret) =
            self.create(request.name.trim(), request.role.parse()?, request.trusted).await?;
        reply(v1::CreateTokenResponse { token: Some(message(token)), secret })
    }

    async fn list_tokens(&self, _: Request<v1::ListTokensRequest>) -> Reply<Self::ListTokensStream> {
        let tokens = self.store.tokens().await.map_err(Error::from)?;
        each(tokens, |token| v1::ListTokensResponse { token: Some(message(token)) })
    }

    async fn revoke_token(&self, request: Request<v1::RevokeTokenRequest>) -> Reply<v1::RevokeTokenResponse> {
        let v1::RevokeTokenRequest { name, force } = request.into_inner();
        reply(v1::RevokeTokenResponse { token: Some(message(self.revoke(name.trim(), force).await?)) })
    }

    async fn release_token(
        &self,
        request: Request<v1::ReleaseTokenRequest>,
    ) -> Reply<v1::ReleaseTokenResponse> {
        reply(v1::ReleaseTokenResponse {
            token: Some(message(self.end_quarantine(request.get_ref().name.trim()).await?)),
        })
    }
}
