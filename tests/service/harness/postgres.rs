//! A PostgreSQL cluster for one test, which may crash it or fill its disk.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::process::Command;

use bismar_test_support::process::succeeds;
use nix::sys::signal::Signal;

use super::disk::{SmallDisk, is_root};
use super::{Daemon, eventually};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

pub struct Postgres {
    programs: PathBuf,
    folder: PathBuf,
    port: u16,
    server: Option<Daemon>,
}

impl Postgres {
    /// A cluster that is not yet started.
    pub fn create(folder: &Path) -> Self {
        let programs = find_programs().expect("PostgreSQL's initdb is on the PATH or in /usr/lib/postgresql");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let postgres = Postgres { programs, folder: folder.to_owned(), port, server: None };
        fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        postgres.make_folder(&folder.join("cluster"));
        succeeds(postgres.command("initdb").args([
            "-D",
            "cluster",
            "-U",
            "bismar",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]));
        postgres
    }

    pub fn url(&self, database: &str) -> String {
        format!("postgres://bismar@127.0.0.1:{}/{database}", self.port)
    }

    pub fn start(&mut self) {
        self.launch(self.server_command());
    }

    /// Starts the server with a database `small`, whose tables lie on `disk`. Gives its process id.
    pub fn start_on(&mut self, disk: &SmallDisk) -> u32 {
        let pid = self.launch(disk.mounted_for(&self.server_command()));
        self.make_folder(&disk.seen_by(pid).join("tables"));
        self.execute(&format!("CREATE TABLESPACE small LOCATION '{}/tables'", disk.path.display()));
        self.execute("CREATE DATABASE small TABLESPACE small");
        pid
    }

    /// Stops with no checkpoint, so that the next start must recover.
    pub fn crash(&mut self) {
        let Some(mut server) = self.server.take() else { return };
        if server.is_alive() {
            server.signal(Signal::SIGQUIT);
            eventually("PostgreSQL to stop", || (!server.is_alive()).then_some(()));
        }
    }

    /// Starts PgBouncer in front of it, as it comes, and gives the URL that leads through it.
    pub fn behind_pgbouncer(&self) -> (Daemon, String) {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!(
            "[databases]\npostgres = host=127.0.0.1 port={} user=bismar\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = session\n",
            self.port
        );
        fs::write(self.folder.join("pgbouncer.ini"), settings).unwrap();
        let mut bouncer =
            Daemon::start(&self.folder, self.command("/usr/sbin/pgbouncer").arg("pgbouncer.ini"));
        bouncer.await_log("process up");
        (bouncer, format!("postgres://bismar@127.0.0.1:{port}/postgres"))
    }

    pub fn execute(&self, sql: &str) {
        succeeds(self.command("psql").args(["-X", "-c", sql, &self.url("postgres")]));
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        if is_root(&self.folder) {
            command = Command::new("setpriv");
            command.args([format!("--reuid={NOBODY}"), format!("--regid={NOBODY}")]).arg("--clear-groups");
            command.arg(self.programs.join(program));
        }
        command.current_dir(&self.folder).env("LC_ALL", "C");
        command
    }

    fn server_command(&self) -> Command {
        let mut command = self.command("postgres");
        command.args(["-D", "cluster", "-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        command
    }

    fn launch(&mut self, mut command: Command) -> u32 {
        let server = self.server.insert(Daemon::start(&self.folder, &mut command));
        server.await_log("ready to accept connections");
        server.pid()
    }

    fn make_folder(&self, path: &Path) {
        fs::create_dir(path).unwrap();
        if is_root(&self.folder) {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.crash();
    }
}

fn find_programs() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let debian = fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path().join("bin"));
    debian.chain(std::env::split_paths(&path)).find(|folder| folder.join("initdb").is_file())
}
