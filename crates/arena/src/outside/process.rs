//! An engine's process. Threads tend its pipes, so that nothing it does or omits can block the referee.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use bismar_ticket::FaultKind;

use super::{Failure, Listing, Progress};

const LONGEST_LINE: u64 = 1 << 16;
const KEPT_LINES: usize = 8;
const KEPT_CHARACTERS: usize = 160;
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);
const TIME_TO_EXIT: Duration = Duration::from_millis(300);

enum Event {
    Output(String),
    Diagnostic(String),
    OutputClosed,
}

pub struct Process {
    child: Child,
    input: Sender<String>,
    events: Receiver<Event>,
    last_lines: VecDeque<String>,
    has_failed: bool,
    /// Asks the engine to exit.
    pub farewell: &'static str,
}

impl Process {
    pub fn spawn(listing: &Listing) -> io::Result<Self> {
        let mut command = listing.command();
        // In a group of its own the engine does not hear our Ctrl-C, and its children can end with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three are piped")
        };

        let (input, commands) = mpsc::channel::<String>();
        let (output, events) = mpsc::sync_channel(64);
        let diagnostics = output.clone();
        thread::spawn(move || commands.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        thread::spawn(move || forward_lines(stderr, &diagnostics, Event::Diagnostic));
        thread::spawn(move || {
            forward_lines(stdout, &output, Event::Output);
            output.send(Event::OutputClosed).is_ok()
        });
        Ok(Process { child, input, events, last_lines: VecDeque::new(), has_failed: false, farewell: "quit" })
    }

    /// An engine that has stopped reading shows as a crash or a hang at the next [`Process::await_reply`].
    pub fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    /// Shows each line of output to `read`, until that has its reply or the watchdog's `patience` ends.
    pub fn await_reply<T>(
        &mut self,
        reply: &str,
        patience: Duration,
        progress: Progress,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let started = Instant::now();
        while progress().is_continue() {
            match self.events.recv_timeout(PROGRESS_PERIOD) {
                Ok(Event::Output(line)) => {
                    self.keep(&line);
                    if let Some(found) = read(&line) {
                        return Ok(found);
                    }
                }
                Ok(Event::Diagnostic(line)) => self.keep(&line),
                Ok(Event::OutputClosed) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.crash(reply, progress));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if started.elapsed() > patience {
                let what = format!("it sent no `{reply}` within {:.0} s", patience.as_secs_f64());
                return Err(self.fault(FaultKind::Hang, &what));
            }
        }
        self.has_failed = true;
        Err(Failure::Abandoned)
    }

    pub fn detail(&self, what: &str) -> String {
        match self.last_lines.is_empty() {
            true => format!("{what}; it had printed nothing"),
            false => self
                .last_lines
                .iter()
                .fold(format!("{what}; its last output:"), |text, line| text + "\n" + line),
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
            match self.events.recv_timeout(left) {
                Ok(Event::Output(line) | Event::Diagnostic(line)) => self.keep(&line),
                Ok(Event::OutputClosed) => {}
                Err(_) => break,
            }
        }
    }

    fn keep(&mut self, line: &str) {
        if self.last_lines.len() == KEPT_LINES {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(excerpt(line));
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

fn forward_lines(pipe: impl Read, events: &SyncSender<Event>, event: fn(String) -> Event) {
    let mut reader = BufReader::new(pipe);
    let mut bytes = Vec::new();
    while reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0) {
        let line = String::from_utf8_lossy(&bytes).trim().trim_start_matches('\u{feff}').to_owned();
        bytes.clear();
        if !line.is_empty() && events.send(event(line)).is_err() {
            break;
        }
    }
}
