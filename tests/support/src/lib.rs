//! Helpers that the tests of several crates share.

pub mod damage;
pub mod process;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

/// One line of a table, by column name.
pub type Row = BTreeMap<String, String>;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Says that a test was skipped. It writes past the harness's capture, so a passing run shows it.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let _ = writeln!(std::io::stderr(), "SKIPPED {}: {reason}", thread.name().unwrap_or("a test"));
}

/// The rows of a tab-separated file of reference data, such as `tafl/perft.tsv`. The data lies beside
/// the repository; where it is absent, the test is reported as skipped.
pub fn reference_table(name: &str) -> Option<Vec<Row>> {
    let data = repository().join("../shared/data");
    if !data.is_dir() {
        skip(&format!("../shared/data/{name} is absent"));
        return None;
    }
    let text = std::fs::read_to_string(data.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let columns: Vec<&str> = lines.next().expect("a header").split('\t').collect();
    let row = |line: &str| columns.iter().zip(line.split('\t')).map(|(&c, v)| (c.into(), v.into())).collect();
    let rows: Vec<Row> = lines.map(row).collect();
    assert!(!rows.is_empty(), "{name} has no rows");
    Some(rows)
}
