//! A real disk that can be filled: a small tmpfs, which only one process and its children can see.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const SIZE: u64 = 32 << 20;

#[derive(Clone)]
pub struct SmallDisk {
    pub path: PathBuf,
}

impl SmallDisk {
    pub fn at(path: PathBuf) -> Self {
        fs::create_dir(&path).unwrap();
        SmallDisk { path }
    }

    /// `command` with an empty disk of its own at this path, and the same process id.
    pub fn mounted_for(&self, command: &Command) -> Command {
        let mut wrapped = Command::new("unshare");
        if !is_root(&self.path) {
            wrapped.args(["--map-current-user", "--keep-caps"]);
        }
        let script = format!(r#"mount -t tmpfs -o size={SIZE},mode=1777 small "$0" && exec "$@""#);
        wrapped
            .args(["--mount", "sh", "-c", &script])
            .arg(&self.path)
            .arg(command.get_program())
            .args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => wrapped.env(name, value),
                None => wrapped.env_remove(name),
            };
        }
        wrapped.current_dir(command.get_current_dir().unwrap_or(&self.path));
        wrapped
    }

    /// The disk's path from outside, while the process `pid` has it mounted.
    pub fn seen_by(&self, pid: u32) -> PathBuf {
        format!("/proc/{pid}/root{}", self.path.display()).into()
    }

    /// Fills the disk, and gives the file whose removal makes room again.
    pub fn fill(&self, pid: u32) -> PathBuf {
        let ballast = self.seen_by(pid).join("ballast");
        let copied = io::copy(&mut io::repeat(1).take(SIZE + 1), &mut File::create(&ballast).unwrap());
        assert_eq!(copied.unwrap_err().kind(), ErrorKind::StorageFull);
        ballast
    }
}

/// Whether we are root, going by the owner of a folder that we made.
pub fn is_root(ours: &Path) -> bool {
    ours.metadata().unwrap().uid() == 0
}
