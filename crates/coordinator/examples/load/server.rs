use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use bismar_coordinator::new_secret;
use bismar_proto::{Client, Target, v1};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// The unit of the times in `/proc`, on every Linux.
const TICKS_PER_SECOND: f64 = 100.0;

static ADMIN: LazyLock<String> = LazyLock::new(new_secret);

/// A `bismar serve`. Dropping it is `kill -9`.
pub struct Server {
    child: Child,
    address: String,
}

impl Server {
    pub async fn start(program: &Path, db: &str) -> Result<Server> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let mut command = Command::new(program);
        command.args(["serve", "--listen", &address, "--db", db]).env("BISMAR_TOKEN", &*ADMIN);
        let child = command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
        let mut server = Server { child, address };
        for _ in 0..6000 {
            ensure!(server.child.try_wait()?.is_none(), "the coordinator has exited");
            if server.admin()?.tokens().list_tokens(v1::ListTokensRequest {}).await.is_ok() {
                return Ok(server);
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        bail!("the coordinator does not answer")
    }

    /// Each client has a connection of its own.
    pub fn client(&self, token: &str) -> Result<Client> {
        Ok(Client::new(&Target { token: Some(token.to_owned()), ..Target::new(&self.address) })?)
    }

    pub fn admin(&self) -> Result<Client> {
        self.client(&ADMIN)
    }

    /// Through the program itself, so that the plan has that build's weights. Gives the id.
    pub fn submit(&self, program: &Path, experiment: &str) -> Result<String> {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("load.toml");
        fs::write(&file, experiment)?;
        let mut command = Command::new(program);
        command.args(["submit", "--json", "--server", &self.address]).arg(file).env("BISMAR_TOKEN", &*ADMIN);
        let output = command.output()?;
        ensure!(output.status.success(), "cannot submit: {}", String::from_utf8_lossy(&output.stderr));
        let answer: serde_json::Value = serde_json::from_slice(&output.stdout)?;
        Ok(answer["id"].as_str().context("submit gave no id")?.to_owned())
    }

    pub async fn trusted_token(&self) -> Result<String> {
        let name = unique_name()?;
        let request = v1::CreateTokenRequest { name, role: "worker".to_owned(), trusted: true };
        Ok(self.admin()?.tokens().create_token(request).await?.into_inner().secret)
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn peak_megabytes(&self) -> Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        Ok(peak.context("no peak memory in /proc")?.parse::<u64>()? * 1024 / 1_000_000)
    }

    pub fn stop(mut self) -> Result<()> {
        kill(Pid::from_raw(self.pid() as i32), Signal::SIGTERM)?;
        Ok(self.child.wait().map(drop)?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// User and system time, of those processes that are still there.
pub fn cpu_seconds(pids: &[u32]) -> f64 {
    let ticks = |pid: &u32| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let fields = stat.rsplit_once(')')?.1.split_whitespace();
        fields.skip(11).take(2).map(|ticks| ticks.parse::<f64>().ok()).sum::<Option<f64>>()
    };
    pids.iter().filter_map(ticks).sum::<f64>() / TICKS_PER_SECOND
}

pub fn raise_file_limit() -> Result<()> {
    let (_, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
    Ok(setrlimit(Resource::RLIMIT_NOFILE, hard, hard)?)
}

/// Unlike any from an earlier run on the same database.
pub fn unique_name() -> Result<String> {
    Ok(format!("load {}", UNIX_EPOCH.elapsed()?.as_micros()))
}
