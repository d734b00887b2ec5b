//! An engine's three pipes, tended so that nothing it does or omits can block the referee.

#[cfg(unix)]
mod polled;
#[cfg(any(not(unix), test))]
mod threaded;

#[cfg(unix)]
pub use polled::Pipes;
#[cfg(not(unix))]
pub use threaded::Pipes;

const LONGEST_LINE: usize = 1 << 16;

#[derive(Debug, PartialEq, Eq)]
pub enum Event {
    Output(String),
    Diagnostic(String),
    OutputClosed,
    /// Standard error has closed too, so nothing more will come.
    Ended,
    /// The time ran out first.
    Silence,
}

/// None for a blank line.
fn text_of(line: &[u8]) -> Option<String> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    (!line.is_empty()).then(|| String::from_utf8_lossy(line).into_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;

    /// The engine writes before it reads, and both fill a pipe.
    macro_rules! events {
        ($pipes:ty) => {{
            let script = "printf '\\357\\273\\277one\\r\\n\\n'; head -c 70000 /dev/zero | tr '\\0' x; echo; head -n 1 | wc -c; printf last";
            let mut command = Command::new("sh");
            command.args(["-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = command.spawn().unwrap();
            let mut pipes = <$pipes>::of(&mut child).unwrap();
            pipes.send(&"y".repeat(200_000));
            let next = || Some(pipes.next(Duration::from_secs(60))).filter(|event| *event != Event::Ended);
            let events = Vec::from_iter(std::iter::from_fn(next));
            child.wait().unwrap();
            events
        }};
    }

    #[test]
    fn polling_reads_what_threads_read() {
        let long = ["x".repeat(LONGEST_LINE), "x".repeat(70_000 - LONGEST_LINE)];
        let lines = ["one", &long[0], &long[1], "200001", "last"].map(|line| Event::Output(line.to_owned()));
        let expected = Vec::from_iter(lines.into_iter().chain([Event::OutputClosed]));
        assert!(events!(polled::Pipes) == expected);
        assert!(events!(threaded::Pipes) == expected);
    }
}
