//! Which program is behind a listed engine's name, and whether it still is.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bismar_ticket::Hasher;

use super::{Listing, Preset, StartError};

const HASH_DIGITS: usize = 16;
/// With the name and the hash, a build must fit in one of the protocol's texts.
const MOST_ID_BYTES: usize = 128;

/// A file's size and time, if it exists.
type Stamp = Option<(u64, SystemTime)>;

/// A listed engine, as it was when it was last looked at.
#[derive(Clone, Debug)]
pub struct Offer {
    pub listing: Listing,
    /// `NAME=HASH ID`.
    pub build: Result<String, StartError>,
    files: Vec<(PathBuf, Stamp)>,
}

impl Offer {
    /// Starts the engine once, and reads its files.
    pub fn new(listing: Listing) -> Offer {
        // In `--net=a.nnue` the file is what follows the sign, and `nice` or `sh -c` name the real program.
        let named = |word: &str| match word.split_once('=') {
            _ if Path::new(word).is_file() => (String::new(), PathBuf::from(word)),
            Some((key, value)) => (key.to_owned(), PathBuf::from(value)),
            None => (String::new(), locate(word)),
        };
        let arguments = listing.arguments.iter().flat_map(|argument| match named(argument) {
            (key, path) if path.is_file() => vec![(key, path)],
            _ => argument.split_whitespace().map(named).collect(),
        });
        let words = [(String::new(), locate(listing.program()))].into_iter().chain(arguments);
        let words = Vec::from_iter(words.map(|(key, path)| (key, stamp(&path), path)));
        let probed = listing.probe();

        let (mut hasher, mut files) = (Hasher::new(), Vec::new());
        for (index, (key, before, path)) in words.into_iter().enumerate() {
            // A file that the engine has just written to is its log, and no part of it.
            let is_input = index == 0 || before.is_some() && before == stamp(&path);
            hasher.update(key.as_bytes()).update(&[0]);
            if !is_input || File::open(&path).and_then(|file| hasher.update_reader(file).map(drop)).is_err() {
                hasher.update(path.as_os_str().as_encoded_bytes());
            }
            files.extend(is_input.then_some((path, before)));
        }
        for Preset { option, value, .. } in probed.iter().flat_map(|(_, presets)| presets) {
            // Machines keep their files in different places, so a path counts for nothing, and a file by its content.
            let path = PathBuf::from(value);
            hasher.update(option.to_lowercase().as_bytes()).update(&[0]);
            if path.is_file() {
                files.push((path.clone(), stamp(&path)));
                let _ = File::open(&path).and_then(|file| hasher.update_reader(file).map(drop));
            } else if !value.contains(std::path::is_separator) {
                hasher.update(value.as_bytes());
            }
        }
        let build = probed.map(|(id_name, _)| {
            let id_name = &id_name[..id_name.floor_char_boundary(MOST_ID_BYTES)];
            format!("{}={:.HASH_DIGITS$} {id_name}", listing.name, hasher.finalize().to_hex())
                .trim_end()
                .to_owned()
        });
        Offer { listing, build, files }
    }

    /// A file of the engine's that is no longer the same.
    pub fn changed_file(&self) -> Option<&Path> {
        self.files.iter().find(|(path, before)| stamp(path) != *before).map(|(path, _)| path.as_path())
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.len(), file.modified().ok()?))
}

/// The file that the system would run.
fn locate(program: &str) -> PathBuf {
    let folders =
        std::env::var_os("PATH").filter(|_| !program.contains(std::path::is_separator)).unwrap_or_default();
    let mut places = std::env::split_paths(&folders).map(|folder| folder.join(program));
    places.find(|path| path.is_file()).unwrap_or_else(|| program.into())
}
