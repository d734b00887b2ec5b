use bismar_coordinator::Error;
use bismar_input::printable;
use bismar_proto::{Client, v1};
use futures_util::TryStreamExt;
use serde_json::json;

use super::table::{ago, audits, table};
use crate::connection::Server;
use crate::output::{print_json, print_text, say};

/// Create, list and revoke a coordinator's tokens, as its admin
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar token create cluster --role worker --trusted > worker-token
  bismar token create volunteer-1 --role worker
  bismar token revoke volunteer-1")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    server: Server,

    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a token, and print its secret, which is never shown again
    Create {
        /// Whose it is
        name: String,
        /// What it may do
        #[arg(long, value_parser = ["worker", "viewer", "submitter", "admin"], ignore_case = true)]
        role: String,
        /// Do not audit its results: for machines that you run yourself
        #[arg(long)]
        trusted: bool,
    },
    /// List the tokens, with their audit records
    List,
    /// End a token's access for good; its games still count
    Revoke {
        name: String,
        /// Revoke it even if it is the last admin's
        #[arg(long)]
        force: bool,
    },
    /// End a token's quarantine; its voided games stay void
    Release { name: String },
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.server.client()?;
        let mut tokens = client.tokens();
        let changed = match self.action {
            Action::List => return list(&client, self.json).await,
            Action::Create { name, role, trusted } => {
                let request = v1::CreateTokenRequest { name, role: role.to_lowercase(), trusted };
                return create(&client, request, self.json).await;
            }
            Action::Revoke { name, force } => tokens
                .revoke_token(v1::RevokeTokenRequest { name, force })
                .await
                .map(|done| done.into_inner().token),
            Action::Release { name } => tokens
                .release_token(v1::ReleaseTokenRequest { name })
                .await
                .map(|done| done.into_inner().token),
        };
        let token = changed.map_err(Error::from)?.unwrap_or_default();
        match self.json {
            true => print_json(&token),
            false => print_text(format_args!("{} is {}", printable(&token.name), token.state)),
        }
    }
}

async fn create(client: &Client, request: v1::CreateTokenRequest, json: bool) -> anyhow::Result<()> {
    let created = client.tokens().create_token(request).await.map_err(Error::from)?.into_inner();
    if json {
        let mut token = json!(created.token.unwrap_or_default());
        token["secret"] = created.secret.into();
        return print_json(&token);
    }
    say("Keep this secret: the coordinator stores only its hash.");
    print_text(created.secret)
}

async fn list(client: &Client, json: bool) -> anyhow::Result<()> {
    let listed =
        client.tokens().list_tokens(v1::ListTokensRequest {}).await.map_err(Error::from)?.into_inner();
    let tokens: Vec<v1::Token> =
        listed.try_filter_map(async |listed| Ok(listed.token)).try_collect().await.map_err(Error::from)?;
    if json {
        return print_json(&tokens);
    }
    let row = |token: v1::Token| {
        [
            token.name,
            token.role,
            if token.trusted { "yes" } else { "no" }.to_owned(),
            audits(token.audits_passed, token.audits_failed),
            ago(token.created_at),
            token.reason.map_or_else(|| token.state.clone(), |reason| format!("{}: {reason}", token.state)),
        ]
    };
    print_text(table(["NAME", "ROLE", "TRUSTED", "AUDITS", "CREATED", "STATE"], tokens.into_iter().map(row)))
}
