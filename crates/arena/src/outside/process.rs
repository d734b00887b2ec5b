//! An engine's process, and the watchdog over it.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use bismar_ticket::FaultKind;

use super::pipes::{Event, Pipes};
use super::{Failure, Progress};

const KEPT_LINES: usize = 8;
const KEPT_CHARACTERS: usize = 160;
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);
const LONG_SILENCE: Duration = Duration::from_secs(10);
const TIME_TO_EXIT: Duration = Duration::from_millis(300);

pub struct Process {
    child: Child,
    pipes: Pipes,
    last_lines: VecDeque<String>,
    pub has_failed: bool,
    /// Asks the engine to exit.
    pub farewell: &'static str,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        // In a group of its own the engine does not hear our Ctrl-C, and its children can end with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let began = Instant::now();
        let mut child = loop {
            match command.spawn() {
                // A program that was written just now is busy until another thread's child has let go of it.
                Err(error)
                    if error.kind() == ErrorKind::ExecutableFileBusy && began.elapsed().as_secs() < 5 =>
                {
                    thread::sleep(PROGRESS_PERIOD);
                }
                spawned => break spawned?,
            }
        };
        let pipes = Pipes::of(&mut child)?;
        Ok(Process { child, pipes, last_lines: VecDeque::new(), has_failed: false, farewell: "quit" })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// An engine that has stopped reading shows as a crash or a hang at the next [`Process::await_reply`].
    pub fn send(&mut self, line: &str) {
        self.pipes.send(line);
    }

    /// Shows each line of output to `read`, until that has its reply or the watchdog's `patience` ends.
    pub fn await_reply<T>(
        &mut self,
        reply: &str,
        patience: Duration,
        progress: Progress,
        read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        self.listen(reply, patience, progress, read)?.ok_or_else(|| self.hang(reply, patience))
    }

    /// The same, for a reply that need not come.
    pub fn listen<T>(
        &mut self,
        reply: &str,
        patience: Duration,
        progress: Progress,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, Failure> {
        let started = Instant::now();
        while progress().is_continue() {
            match self.pipes.next(PROGRESS_PERIOD) {
                Event::Output(line) => {
                    let found = read(&line);
                    self.keep(line);
                    if found.is_some() {
                        return Ok(found);
                    }
                }
                Event::Diagnostic(line) => self.keep(line),
                Event::OutputClosed | Event::Ended => return Err(self.crash(reply, progress)),
                Event::Silence => {}
            }
            if started.elapsed() > patience {
                return Ok(None);
            }
        }
        self.has_failed = true;
        Err(Failure::Abandoned)
    }

    /// Shows `read` every line of both its outputs, until they close. One that falls silent for long is asked to exit.
    pub fn await_end(
        &mut self,
        patience: Duration,
        progress: Progress,
        mut read: impl FnMut(&str),
    ) -> Result<(), Failure> {
        let (started, mut heard) = (Instant::now(), Instant::now());
        while progress().is_continue() {
            match self.pipes.next(PROGRESS_PERIOD) {
                _ if started.elapsed() > patience => return Err(self.hang("result", patience)),
                Event::Output(line) | Event::Diagnostic(line) => {
                    read(&line);
                    self.keep(line);
                    heard = Instant::now();
                }
                Event::Silence if heard.elapsed() > LONG_SILENCE => {
                    self.send(self.farewell);
                    heard = Instant::now();
                }
                Event::Ended => return Ok(()),
                Event::OutputClosed | Event::Silence => {}
            }
        }
        self.has_failed = true;
        Err(Failure::Abandoned)
    }

    fn hang(&mut self, reply: &str, patience: Duration) -> Failure {
        self.fault(FaultKind::Hang, &format!("it sent no `{reply}` within {:.0} s", patience.as_secs_f64()))
    }

    pub fn detail(&self, what: &str) -> String {
        match self.last_lines.is_empty() {
            true => format!("{what}; it had printed nothing"),
            false => self
                .last_lines
                .iter()
                .fold(format!("{what}; its last output:"), |text, line| text + "\n" + &excerpt(line)),
        }
    }

    fn crash(&mut self, reply: &str, progress: Progress) -> Failure {
        // A service manager stops the engine and the worker together, and that is no loss for the engine.
        // The pause also lets its last words arrive.
        thread::sleep(TIME_TO_EXIT);
        if progress().is_break() {
            return Failure::Abandoned;
        }
        self.await_silence();
        let how = match self.child.try_wait() {
            Ok(Some(status)) => format!("ended ({status})"),
            _ => "closed its output".to_owned(),
        };
        self.fault(FaultKind::Crash, &format!("it {how} before `{reply}`"))
    }

    pub fn fault(&mut self, kind: FaultKind, what: &str) -> Failure {
        self.has_failed = true;
        Failure::Fault { kind, detail: self.detail(what) }
    }

    /// Reads on until both pipes have closed, but not for long.
    fn await_silence(&mut self) {
        let deadline = Instant::now() + TIME_TO_EXIT;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.pipes.next(left) {
                Event::Output(line) | Event::Diagnostic(line) => self.keep(line),
                Event::OutputClosed => {}
                Event::Ended | Event::Silence => break,
            }
        }
    }

    fn keep(&mut self, line: String) {
        if self.last_lines.len() == KEPT_LINES {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(line);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.has_failed {
            self.send(self.farewell);
            self.await_silence();
        }
        #[cfg(unix)]
        {
            use nix::sys::signal::{Signal, killpg};
            let _ = killpg(nix::unistd::Pid::from_raw(self.child.id().cast_signed()), Signal::SIGKILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// An engine's text, cut short and made safe for a terminal.
pub fn excerpt(text: &str) -> String {
    text.chars().take(KEPT_CHARACTERS).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
