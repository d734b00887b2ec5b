use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::Instant;

use bismar_store::{Standing, Store, Token, TokenId};
use bismar_ticket::Hash;

use super::rate::RateLimit;
use crate::{Access, Caller, Error, Peer, Result, Role, lock};

/// The name of the token that `serve` is started with.
pub const FIRST_ADMIN: &str = "first-admin";
const SHORT_SECRET_BYTES: usize = 16;

/// Turns secrets into callers.
pub struct Gate {
    store: Store,
    admits: Admits,
    cache: Mutex<Cache>,
    untrusted_calls: RateLimit<(TokenId, IpAddr)>,
    unknown_secrets: RateLimit<IpAddr>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Admits {
    Anyone,
    Tokens,
    Only(Hash),
}

#[derive(Default)]
struct Cache {
    /// The database's, when the cache was last emptied.
    stamp: i64,
    /// Counts the emptyings, so that a look-up from before one is not kept.
    generation: u64,
    tokens: HashMap<Hash, Token>,
}

impl Gate {
    pub async fn new(store: Store, access: Access) -> Result<Self> {
        let admits = match access {
            Access::Open => Admits::Anyone,
            Access::Private { secret } => Admits::Only(Hash::of(secret.as_bytes())),
            Access::Tokens { admin } => install_admin(&store, &admin).await.map(|()| Admits::Tokens)?,
        };
        Ok(Gate {
            store,
            admits,
            cache: Mutex::default(),
            untrusted_calls: RateLimit::new(500, 2000),
            unknown_secrets: RateLimit::new(50, 500),
        })
    }

    pub fn is_open(&self) -> bool {
        self.admits == Admits::Anyone
    }

    pub async fn identify(&self, secret: Option<&str>, peer: Peer) -> Result<Caller> {
        let local = Caller {
            name: bismar_proto::LOCAL_CALLER.to_owned(),
            role: Role::Admin,
            token: TokenId::NONE,
            trusted: true,
            quarantine: None,
        };
        let hash = secret
            .map(str::trim)
            .filter(|secret| !secret.is_empty())
            .map(|secret| Hash::of(secret.as_bytes()));
        let token = match (self.admits, hash) {
            (Admits::Anyone, None) => return Ok(local),
            (Admits::Only(ours), Some(hash)) if hash == ours => return Ok(local),
            (_, None) => {
                return Err(Error::Unauthenticated(
                    "this coordinator needs a token: set BISMAR_TOKEN".to_owned(),
                ));
            }
            (Admits::Only(_), _) => None,
            (_, Some(hash)) => self.look_up(hash, peer).await?,
        };
        let hint = if self.is_open() { "; it needs none, so unset BISMAR_TOKEN" } else { "" };
        let token = token.ok_or_else(|| {
            Error::Unauthenticated(format!("this coordinator does not know the token{hint}"))
        })?;
        if token.standing == Standing::Revoked {
            return Err(Error::Unauthenticated(format!(
                "the token `{}` has been revoked: ask an admin for a new one",
                token.name
            )));
        }
        if !token.trusted && !self.untrusted_calls.allows((token.id, peer.address.ip()), Instant::now()) {
            return Err(Error::RateLimited);
        }
        let quarantine = (token.standing == Standing::Quarantined).then_some(token.reason);
        Ok(Caller {
            role: token.role.parse()?,
            name: token.name,
            token: token.id,
            trusted: token.trusted,
            quarantine,
        })
    }

    /// Makes a change to a token hold here at once.
    pub fn forget(&self) {
        let mut cache = lock(&self.cache);
        cache.generation += 1;
        cache.tokens.clear();
    }

    /// Learns of changes that other coordinators made.
    pub async fn refresh(&self) -> Result<()> {
        let stamp = self.store.access_stamp().await?;
        if std::mem::replace(&mut lock(&self.cache).stamp, stamp) != stamp {
            self.forget();
        }
        self.untrusted_calls.forget_idle(Instant::now());
        self.unknown_secrets.forget_idle(Instant::now());
        Ok(())
    }

    async fn look_up(&self, hash: Hash, peer: Peer) -> Result<Option<Token>> {
        let generation = {
            let cache = lock(&self.cache);
            if let Some(token) = cache.tokens.get(&hash) {
                return Ok(Some(token.clone()));
            }
            cache.generation
        };
        // Only misses are charged, so that a fleet behind one address can all come in at once.
        if self.unknown_secrets.is_spent(&peer.address.ip(), Instant::now()) {
            return Err(Error::RateLimited);
        }
        let token = self.store.token(hash).await?;
        let mut cache = lock(&self.cache);
        match &token {
            Some(token) if cache.generation == generation => _ = cache.tokens.insert(hash, token.clone()),
            Some(_) => {}
            None => _ = self.unknown_secrets.allows(peer.address.ip(), Instant::now()),
        }
        Ok(token)
    }
}

/// A new secret replaces the first admin's old one. One that is known keeps its role and its standing.
async fn install_admin(store: &Store, secret: &str) -> Result<()> {
    let hash = Hash::of(secret.as_bytes());
    if secret.len() < SHORT_SECRET_BYTES {
        tracing::warn!(
            "the admin's token is short enough to guess: use at least {SHORT_SECRET_BYTES} random characters"
        );
    }
    match store.token(hash).await? {
        Some(token) if token.standing == Standing::Revoked || token.role != Role::Admin.name() => {
            tracing::warn!(
                token = token.name,
                "the token given is revoked or is not an admin's, and stays so"
            );
        }
        Some(_) => {}
        None => {
            if store.create_token(FIRST_ADMIN, hash, Role::Admin.name(), true).await?.is_none() {
                store.replace_secret(FIRST_ADMIN, hash).await?;
            }
        }
    }
    Ok(())
}
