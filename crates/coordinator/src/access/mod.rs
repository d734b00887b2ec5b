//! Who may do what.

mod gate;
mod rate;

use std::net::SocketAddr;

use bismar_store::TokenId;
use bismar_ticket::Hash;
pub(crate) use gate::{FIRST_ADMIN, Gate};

use crate::{Error, Result};

/// Who gets in. It has no `Debug`, since it holds a secret.
#[derive(Clone)]
pub enum Access {
    /// A call without a token may do anything. Only for loopback.
    Open,
    /// Every call needs a token. This one is the first admin's.
    Tokens { admin: String },
    /// Only this secret gets in, and it is never stored.
    Private { secret: String },
}

impl Access {
    pub fn for_address(address: SocketAddr, admin_token: Option<String>) -> Result<Self> {
        match admin_token.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty()) {
            Some(admin) if admin.bytes().all(|byte| (b' '..=b'~').contains(&byte)) => {
                Ok(Access::Tokens { admin })
            }
            Some(_) => Err(Error::Invalid("a token may hold only printable ASCII characters".to_owned())),
            None if address.ip().to_canonical().is_loopback() => Ok(Access::Open),
            None => Err(Error::Invalid(format!(
                "other machines can reach {address}, so it needs tokens: set BISMAR_TOKEN to a long random \
                 secret, which becomes the first admin's, or listen on 127.0.0.1"
            ))),
        }
    }
}

/// 256 random bits. That many cannot be guessed, so a plain hash keeps them safe in the database.
pub fn new_secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    format!("bismar_{}", Hash(bytes))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Worker,
    Viewer,
    Submitter,
    Admin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Work,
    View,
    /// Also to pause, resume, cancel and restart.
    Submit,
    Administer,
}

impl Role {
    pub const ALL: [Role; 4] = [Role::Worker, Role::Viewer, Role::Submitter, Role::Admin];

    pub fn name(self) -> &'static str {
        match self {
            Role::Worker => "worker",
            Role::Viewer => "viewer",
            Role::Submitter => "submitter",
            Role::Admin => "admin",
        }
    }

    pub fn may(self, action: Action) -> bool {
        match self {
            Role::Worker => action == Action::Work,
            Role::Viewer => action == Action::View,
            Role::Submitter => matches!(action, Action::View | Action::Submit),
            Role::Admin => true,
        }
    }
}

impl std::str::FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Role::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::Invalid(format!(
                "`{}` is no role: choose worker, viewer, submitter or admin",
                crate::one_line(name, 40)
            ))
        })
    }
}

/// The other end of a connection.
#[derive(Clone, Copy, Debug)]
pub struct Peer {
    pub address: SocketAddr,
    pub tls: bool,
}

#[derive(Clone, Debug)]
pub struct Caller {
    /// Its token's name, or `local`.
    pub name: String,
    pub role: Role,
    pub(crate) token: TokenId,
    pub(crate) trusted: bool,
    /// The evidence against its token, which then may not work.
    pub(crate) quarantine: Option<String>,
}

impl Caller {
    pub fn may(&self, action: Action) -> bool {
        self.role.may(action) && !(action == Action::Work && self.quarantine.is_some())
    }

    pub(crate) fn token_name(&self) -> Option<&str> {
        (self.token != TokenId::NONE).then_some(&self.name)
    }

    pub(crate) fn allowed_to(self, action: Action) -> Result<Self> {
        let name = &self.name;
        match &self.quarantine {
            _ if self.may(action) => Ok(self),
            Some(evidence) if action == Action::Work => Err(Error::Forbidden(format!(
                "the token `{name}` is in quarantine until an admin releases it: {evidence}"
            ))),
            _ => {
                let able: Vec<&str> =
                    Role::ALL.into_iter().filter(|role| role.may(action)).map(Role::name).collect();
                let role = self.role.name();
                Err(Error::Forbidden(format!(
                    "the token `{name}` has the role {role}, and this needs {}",
                    able.join(" or ")
                )))
            }
        }
    }
}
