//! Runs the real binary.

use std::path::Path;
use std::process::Command;

/// A command for the binary at `program` that works in `folder` and ignores the user's own settings.
pub fn command(program: &str, folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).args(args).env("RUST_BACKTRACE", "0");
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("BISMAR_")) {
        command.env_remove(name);
    }
    command
}

/// The standard output of a command that must succeed.
pub fn succeeds(command: &mut Command) -> String {
    finish(command, 0).0
}

/// The one JSON document that a command must print.
pub fn json(command: &mut Command) -> serde_json::Value {
    serde_json::from_str(&succeeds(command)).expect("one JSON document")
}

/// The standard error of a command that must refuse its input.
pub fn refuses(command: &mut Command) -> String {
    finish(command, 2).1
}

/// The standard output and error of a command that must exit with `status`.
pub fn finish(command: &mut Command, status: i32) -> (String, String) {
    let output = command.output().expect("the binary starts");
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{stdout}\n{stderr}");
    (stdout, stderr)
}

/// `bismar!(folder, "perft", "tablut", "2")` is a [`command`] for the binary under test.
#[macro_export]
macro_rules! bismar {
    ($folder:expr $(, $arg:expr)* $(,)?) => {
        &mut $crate::process::command(env!("CARGO_BIN_EXE_bismar"), $folder.as_ref(), &[$($arg),*])
    };
}
