//! A thread for each pipe.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use super::{Event, LONGEST_LINE, text_of};

pub struct Pipes {
    input: Sender<String>,
    events: Receiver<Event>,
}

impl Pipes {
    pub fn of(child: &mut Child) -> io::Result<Pipes> {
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
        Ok(Pipes { input, events })
    }

    pub fn send(&mut self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    pub fn next(&mut self, patience: Duration) -> Event {
        self.events.recv_timeout(patience).unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => Event::Silence,
            RecvTimeoutError::Disconnected => Event::Ended,
        })
    }
}

fn forward_lines(pipe: impl Read, events: &SyncSender<Event>, event: fn(String) -> Event) {
    let (mut reader, mut line) = (BufReader::new(pipe), Vec::new());
    while reader.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        if text_of(&std::mem::take(&mut line)).is_some_and(|text| events.send(event(text)).is_err()) {
            break;
        }
    }
}
