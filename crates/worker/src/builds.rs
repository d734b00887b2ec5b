//! The programs and files that experiments have sent, on this machine's disk as `HASH/NAME`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use bismar_ticket::{Hash, Hasher, SentFile};

const KEPT_FOR: Duration = Duration::from_secs(24 * 3600);
const MOST_BYTES: u64 = 4 << 30;
/// A file in use is checked against its hash this often, which also marks it as used.
const TRUSTED_FOR: Duration = Duration::from_secs(600);

pub struct Builds {
    folder: PathBuf,
    checked: Mutex<HashMap<PathBuf, Instant>>,
    /// Threads meet a new build together, and one download serves them all.
    pub fetching: tokio::sync::Mutex<()>,
}

impl Builds {
    pub fn new(folder: PathBuf) -> Self {
        Builds { folder, checked: Mutex::default(), fetching: Default::default() }
    }

    pub fn path(&self, file: &SentFile) -> PathBuf {
        self.folder.join(file.hash.to_string()).join(&file.name)
    }

    /// Whether the file is there, and whole.
    pub fn has(&self, file: &SentFile) -> bool {
        let path = self.path(file);
        if self.checked().get(&path).is_some_and(|when| when.elapsed() < TRUSTED_FOR) {
            return path.is_file();
        }
        let is_whole = hash_of(&path).is_ok_and(|hash| hash == file.hash);
        if is_whole {
            self.mark(path);
        }
        is_whole
    }

    /// Other workers may share the folder, so the file appears whole or not at all.
    pub fn put(&self, file: &SentFile, bytes: &[u8]) -> io::Result<()> {
        let (folder, path) = (self.folder.join(file.hash.to_string()), self.path(file));
        fs::create_dir_all(&folder)?;
        let mut new = tempfile::NamedTempFile::new_in(&folder)?;
        new.write_all(bytes)?;
        #[cfg(unix)]
        new.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o500))?;
        new.into_temp_path().persist(&path)?;
        self.mark(path);
        self.sweep();
        Ok(())
    }

    /// Removes what has not been used for a day, and then the least recent while there is too much.
    pub fn sweep(&self) {
        self.sweep_to(MOST_BYTES);
    }

    fn sweep_to(&self, most_bytes: u64) {
        let is_ours = |entry: &fs::DirEntry| entry.file_name().to_string_lossy().parse::<Hash>().is_ok();
        let age = |entry: &fs::DirEntry| {
            Some(entry.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
        };
        let mut folders = Vec::from_iter(
            entries(&self.folder).filter(is_ours).filter_map(|it| Some((age(&it)?, it.path()))),
        );
        folders.sort();
        let mut bytes = 0;
        for (age, folder) in folders {
            bytes += entries(&folder).filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>();
            if (age > KEPT_FOR || (bytes > most_bytes && age > TRUSTED_FOR))
                && fs::remove_dir_all(&folder).is_ok()
            {
                tracing::info!(folder = %folder.display(), "cleared an old build");
            }
        }
    }

    fn mark(&self, path: PathBuf) {
        let _ = path.parent().map(|folder| File::open(folder)?.set_modified(SystemTime::now()));
        let mut checked = self.checked();
        checked.retain(|_, when| when.elapsed() < TRUSTED_FOR);
        checked.insert(path, Instant::now());
    }

    fn checked(&self) -> MutexGuard<'_, HashMap<PathBuf, Instant>> {
        self.checked.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn hash_of(path: &Path) -> io::Result<Hash> {
    Ok(Hash(Hasher::new().update_reader(File::open(path)?)?.finalize().into()))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn sent(text: &str) -> SentFile {
        SentFile { hash: Hash::of(text.as_bytes()), name: "engine".to_owned() }
    }

    fn age(folder: &Path, hours: u64) {
        File::open(folder)
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(hours * 3600))
            .unwrap();
    }

    #[test]
    fn a_file_that_has_changed_on_the_disk_is_not_taken_for_the_build() {
        let folder = tempfile::tempdir().unwrap();
        let builds = || Builds::new(folder.path().to_owned());
        builds().put(&sent("one"), b"one").unwrap();
        assert!(builds().has(&sent("one")) && !builds().has(&sent("two")));
        builds().put(&sent("one"), b"another").unwrap();
        assert!(!builds().has(&sent("one")));
    }

    #[test]
    fn builds_go_when_they_are_old_or_too_many_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (builds, names) = (Builds::new(folder.path().to_owned()), ["new", "dim", "old", "ago"]);
        names.iter().for_each(|name| builds.put(&sent(name), name.as_bytes()).unwrap());
        for (name, hours) in names.iter().zip([0, 1, 2, 25]) {
            age(builds.path(&sent(name)).parent().unwrap(), hours);
        }
        fs::create_dir(folder.path().join("mine")).unwrap();
        age(&folder.path().join("mine"), 1000);
        for (most_bytes, kept) in [(100, 3), (6, 2), (0, 1)] {
            builds.sweep_to(most_bytes);
            assert_eq!(
                Vec::from_iter(names.into_iter().filter(|name| builds.has(&sent(name)))),
                names[..kept]
            );
        }
        assert!(folder.path().join("mine").exists());
    }
}
