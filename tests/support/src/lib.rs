//! Helpers that the tests of several crates share.

pub mod damage;
pub mod process;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

/// One line of a table, by column name.
pub type Row = BTreeMap<String, String>;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The rows of a tab-separated file of `tests/data`, such as `tafl/perft.tsv`. Other people's games are not
/// there, but in `../shared/data`.
pub fn reference_table(name: &str) -> io::Result<Vec<Row>> {
    let read = |folder: &str| std::fs::read_to_string(repository().join(folder).join(name));
    let text = read("tests/data").or_else(|_| read("../shared/data"))?;
    let mut lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let columns: Vec<&str> = lines.next().expect("a header").split('\t').collect();
    let row = |line: &str| columns.iter().zip(line.split('\t')).map(|(&c, v)| (c.into(), v.into())).collect();
    let rows: Vec<Row> = lines.map(row).collect();
    assert!(!rows.is_empty(), "{name} has no rows");
    Ok(rows)
}
