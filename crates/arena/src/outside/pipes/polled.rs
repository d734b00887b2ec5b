//! The referee's own thread waits on the pipes. At a millisecond a move, waking other threads would be most of our cost.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Child, ChildStdin};
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::{Event, LONGEST_LINE, text_of};

pub struct Pipes {
    input: ChildStdin,
    unsent: Vec<u8>,
    /// Standard output and standard error, each until it closes.
    outputs: [Option<Output>; 2],
    events: VecDeque<Event>,
}

struct Output {
    reader: BufReader<File>,
    /// The beginning of a line.
    line: Vec<u8>,
}

impl Pipes {
    pub fn of(child: &mut Child) -> io::Result<Pipes> {
        let input = child.stdin.take().expect("it is piped");
        fcntl(&input, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        let outputs = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
        let outputs =
            outputs.map(|pipe| Some(Output { reader: BufReader::new(pipe?.into()), line: Vec::new() }));
        Ok(Pipes { input, unsent: Vec::new(), outputs, events: VecDeque::new() })
    }

    pub fn send(&mut self, line: &str) {
        self.unsent.extend_from_slice(line.as_bytes());
        self.unsent.push(b'\n');
        self.write();
    }

    pub fn next(&mut self, patience: Duration) -> Event {
        let mut deadline = None;
        loop {
            if let Some(event) = self.events.pop_front() {
                return event;
            }
            if matches!(self.outputs, [None, None]) {
                return Event::Ended;
            }
            let now = Instant::now();
            match deadline.get_or_insert(now + patience).checked_duration_since(now) {
                Some(left) => self.wait(left),
                None => return Event::Silence,
            }
        }
    }

    fn write(&mut self) {
        match self.input.write(&self.unsent) {
            Ok(written) => _ = self.unsent.drain(..written),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Err(_) => self.unsent.clear(),
        }
    }

    fn wait(&mut self, at_most: Duration) {
        let mut waited = Vec::with_capacity(3);
        for output in self.outputs.iter().flatten() {
            waited.push(PollFd::new(output.reader.get_ref().as_fd(), PollFlags::POLLIN));
        }
        if !self.unsent.is_empty() {
            waited.push(PollFd::new(self.input.as_fd(), PollFlags::POLLOUT));
        }
        if poll(&mut waited, PollTimeout::from(at_most.as_millis().min(60_000) as u16 + 1)).is_err() {
            return;
        }
        let mut is_ready = waited.iter().map(|pipe| pipe.any() == Some(true));
        let is_ready =
            self.outputs.each_ref().map(|output| output.is_some() && is_ready.next() == Some(true));
        if !self.unsent.is_empty() {
            self.write();
        }
        if is_ready[1] {
            self.read(1, Event::Diagnostic);
        }
        if is_ready[0] && !self.read(0, Event::Output) {
            self.events.push_back(Event::OutputClosed);
        }
    }

    /// Reads once from a pipe that is ready. Says whether it is still open.
    fn read(&mut self, index: usize, event: fn(String) -> Event) -> bool {
        let Some(Output { reader, line }) = &mut self.outputs[index] else { return false };
        let mut bytes = reader.fill_buf().unwrap_or_default();
        let length = bytes.len();
        while !bytes.is_empty() {
            let mut within = &bytes[..bytes.len().min(LONGEST_LINE - line.len())];
            bytes = &bytes[within.read_until(b'\n', line).expect("a slice can be read")..];
            if line.len() == LONGEST_LINE || line.last() == Some(&b'\n') {
                self.events.extend(text_of(line).map(event));
                line.clear();
            }
        }
        reader.consume(length);
        if length == 0 {
            self.events.extend(text_of(line).map(event));
            self.outputs[index] = None;
        }
        length > 0
    }
}
