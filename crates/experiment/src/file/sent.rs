//! The programs and files that travel with an experiment.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bismar_ticket::{Hash, SentFile};

use super::document::Document;
use crate::check::Fault;
use crate::limits;

#[derive(Default)]
pub(super) struct Parcel {
    pub blobs: BTreeMap<Hash, Vec<u8>>,
    packed: BTreeMap<PathBuf, SentFile>,
}

impl Parcel {
    /// `name` is a path that the experiment gives at `key`.
    pub fn add(&mut self, document: &Document, key: &str, name: &str) -> Result<SentFile, Fault> {
        let path = document.path(key, name)?;
        if let Some(known) = self.packed.get(&path) {
            return Ok(known.clone());
        }
        let bytes = read(&path).map_err(|cause| {
            let remedy = "give the path of a file, from the experiment's folder and without arguments";
            Fault::new(key, format_args!("cannot read {}: {cause}", path.display()), remedy)
        })?;
        let file = SentFile { hash: Hash::of(&bytes), name: plain_name(&path) };
        self.blobs.insert(file.hash, bytes);
        if self.blobs.values().map(|blob| blob.len() as u64).sum::<u64>() > limits::SENT_BYTES {
            let message = format_args!("the files to send come to over {} MiB", limits::SENT_BYTES >> 20);
            return Err(Fault::new(
                key,
                message,
                "strip the programs, or keep a large file on the workers and preset its option",
            ));
        }
        self.packed.insert(path, file.clone());
        Ok(file)
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::SENT_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// The end is kept, since it tells the kind of file.
fn plain_name(path: &Path) -> String {
    let name =
        path.file_name().unwrap_or_default().to_string_lossy().replace(|it| !SentFile::is_plain(it), "_");
    let name = &name[name.len().saturating_sub(SentFile::MOST_NAME_BYTES)..];
    name.strip_prefix('.').map_or_else(|| name.to_owned(), |rest| format!("_{rest}"))
}
