use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::eventually;

/// A process in the background, which ends with this value. Its output goes to files.
pub struct Daemon {
    child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Daemon {
    pub fn start(folder: &Path, command: &mut Command) -> Self {
        let [(out, stdout), (err, stderr)]: [(File, PathBuf); 2] = [".out", ".log"]
            .map(|suffix| tempfile::NamedTempFile::with_suffix_in(suffix, folder).unwrap().keep().unwrap());
        // A worker's default spool and cache must not be the user's own.
        command.env("XDG_CACHE_HOME", folder);
        command.env("XDG_STATE_HOME", folder).stdin(Stdio::null()).stdout(out).stderr(err);
        Daemon { child: command.spawn().expect("the program starts"), stdout, stderr }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&mut self, signal: Signal) {
        assert!(self.is_alive(), "it had ended before {signal}:\n{}", self.log());
        kill(Pid::from_raw(self.pid().cast_signed()), signal).unwrap();
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.signal(Signal::SIGKILL);
        self.child.wait().unwrap();
    }

    pub fn is_alive(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap_or_default()
    }

    /// Waits for `text` in the log, and gives the rest of its line.
    pub fn await_log(&mut self, text: &str) -> String {
        eventually(text, || {
            let was_alive = self.is_alive();
            let rest =
                self.log().split_once(text).and_then(|(_, rest)| Some(rest.split_once('\n')?.0.to_owned()));
            assert!(rest.is_some() || was_alive, "it ended without saying `{text}`");
            rest
        })
    }

    /// Waits for the exit, and gives the standard output.
    pub fn await_exit(&mut self, status: i32) -> String {
        let exit = eventually("an exit", || self.child.try_wait().unwrap());
        assert_eq!(exit.code(), Some(status));
        fs::read_to_string(&self.stdout).unwrap()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("--- the log of process {} ---\n{}", self.pid(), self.log());
        }
    }
}
