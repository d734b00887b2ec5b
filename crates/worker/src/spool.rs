//! Uploads that the coordinator has not acknowledged, kept on disk.
//!
//! A file is named by the hash of its content, so damage shows. Workers may share a folder: at worst two
//! of them send one file, and a repeated upload is harmless.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use bismar_ticket::Hash;

const EXTENSION: &str = "upload";

#[derive(Clone, Debug)]
pub struct Spool {
    folder: PathBuf,
}

impl Spool {
    /// The spool for one coordinator's results. Nothing is written until it is needed.
    pub fn new(folder: &Path, server: &str) -> Self {
        Spool { folder: folder.join(format!("{:.16}", Hash::of(server.trim_end_matches('/').as_bytes()))) }
    }

    /// Makes the folder, and learns whether it takes a file.
    pub fn prepare(&self) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        tempfile::tempfile_in(&self.folder).map(drop)
    }

    pub(crate) fn keep(&self, upload: &[u8]) -> io::Result<Hash> {
        fs::create_dir_all(&self.folder)?;
        let id = Hash::of(upload);
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        io::Write::write_all(&mut file, upload)?;
        file.as_file().sync_data()?;
        file.persist(self.path(id))?;
        Ok(id)
    }

    pub(crate) fn list(&self) -> Vec<Hash> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let ours = paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        ours.filter_map(|path| path.file_stem()?.to_str()?.parse().ok()).collect()
    }

    /// `None` if another worker has sent it, or it is damaged. Its tickets are then played again.
    pub(crate) fn read(&self, id: Hash) -> Option<Vec<u8>> {
        let path = self.path(id);
        match fs::read(&path) {
            Ok(upload) if Hash::of(&upload) == id => return Some(upload),
            Ok(_) => {
                tracing::warn!(file = %path.display(), "dropping a damaged file of the spool");
                self.remove(id);
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => tracing::warn!(file = %path.display(), %error, "cannot read a file of the spool"),
        }
        None
    }

    pub(crate) fn remove(&self, id: Hash) {
        let _ = fs::remove_file(self.path(id));
    }

    fn path(&self, id: Hash) -> PathBuf {
        self.folder.join(format!("{id}.{EXTENSION}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uploads_wait_for_their_own_coordinator() {
        let folder = tempfile::tempdir().unwrap();
        let id = Spool::new(folder.path(), "http://one").keep(b"games").unwrap();
        assert_eq!(Spool::new(folder.path(), "http://two").list(), []);

        let reopened = Spool::new(folder.path(), "http://one/");
        assert_eq!(reopened.list(), [id]);
        assert_eq!(reopened.read(id).unwrap(), b"games");
        reopened.remove(id);
        assert_eq!(reopened.list(), []);
    }

    #[test]
    fn a_damaged_file_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let spool = Spool::new(folder.path(), "http://one");
        let id = spool.keep(b"games").unwrap();
        fs::write(spool.path(id), b"gam").unwrap();
        assert_eq!(spool.read(id), None);
        assert_eq!(spool.list(), []);
    }
}
