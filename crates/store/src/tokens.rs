use bismar_ticket::Hash;

use crate::rows::{Flag, decode, from_row};
use crate::sql::{Mode, Session, Value, values};
use crate::{Result, Store, TokenId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Active,
    Quarantined,
    Revoked,
}

impl Standing {
    const ALL: [Standing; 3] = [Standing::Active, Standing::Quarantined, Standing::Revoked];

    pub fn name(self) -> &'static str {
        match self {
            Standing::Active => "active",
            Standing::Quarantined => "quarantined",
            Standing::Revoked => "revoked",
        }
    }
}

/// A token's row. Its secret is never stored, only the secret's hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub id: TokenId,
    pub name: String,
    pub role: String,
    pub trusted: bool,
    pub standing: Standing,
    /// The evidence behind a quarantine.
    pub reason: String,
    pub created_at: i64,
    pub audits_passed: u64,
    pub audits_failed: u64,
}

const COLUMNS: &str =
    "id, name, role, trusted, state AS standing, reason, created_at, audits_passed, audits_failed";

decode!(Standing, |it: String| Standing::ALL
    .into_iter()
    .find(|standing| standing.name() == it)
    .ok_or("no such state")?);
from_row!(Token {
    id,
    name,
    role,
    trusted: Flag,
    standing,
    reason,
    created_at,
    audits_passed: i64,
    audits_failed: i64
});

impl Store {
    /// Gives nothing if the name or the secret is taken.
    pub async fn create_token(
        &self,
        name: &str,
        hash: Hash,
        role: &str,
        trusted: bool,
    ) -> Result<Option<Token>> {
        let sql = "INSERT INTO tokens (name, hash, role, trusted, created_at) VALUES ($1, $2, $3, $4, {now}) ON CONFLICT DO NOTHING";
        self.change_token(sql, values![name, hash, role, trusted]).await
    }

    /// Gives a token a new secret and a fresh start, unless some token has that secret.
    pub async fn replace_secret(&self, name: &str, hash: Hash) -> Result<Option<Token>> {
        let sql = "UPDATE tokens SET hash = $2, state = 'active' WHERE name = $1 AND NOT EXISTS (SELECT 1 FROM tokens WHERE hash = $2)";
        self.change_token(sql, values![name, hash]).await
    }

    pub async fn revoke_token(&self, name: &str) -> Result<Option<Token>> {
        self.change_token("UPDATE tokens SET state = 'revoked' WHERE name = $1", values![name]).await
    }

    /// Gives nothing unless the token was in quarantine.
    pub async fn release_token(&self, name: &str) -> Result<Option<Token>> {
        let sql = "UPDATE tokens SET state = 'active', reason = '', sampled = 0 WHERE name = $1 AND state = 'quarantined'";
        self.change_token(sql, values![name]).await
    }

    pub async fn token(&self, hash: Hash) -> Result<Option<Token>> {
        self.read()
            .await?
            .first(&format!("SELECT {COLUMNS} FROM tokens WHERE hash = $1"), values![hash])
            .await
    }

    /// Oldest first.
    pub async fn tokens(&self) -> Result<Vec<Token>> {
        self.read().await?.all(&format!("SELECT {COLUMNS} FROM tokens ORDER BY id"), values![]).await
    }

    /// Changes whenever a token's access does.
    pub async fn access_stamp(&self) -> Result<i64> {
        self.read().await?.one("SELECT access_stamp FROM bismar", values![]).await
    }

    async fn change_token(&self, sql: &str, values: Vec<Value>) -> Result<Option<Token>> {
        let mut session = self.write(Mode::Durable).await?;
        let token = session.first(&format!("{sql} RETURNING {COLUMNS}"), values).await?;
        if token.is_some() {
            announce_change(&mut session).await?;
        }
        session.commit().await.map(|()| token)
    }
}

pub(crate) async fn announce_change(session: &mut Session) -> Result<()> {
    session.run("UPDATE bismar SET access_stamp = access_stamp + 1", values![]).await.map(drop)
}
