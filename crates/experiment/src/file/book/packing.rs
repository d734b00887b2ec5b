//! Opens a book that may be gzipped, or be a file of a ZIP archive.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bismar_input::InputError;
use flate2::bufread::MultiGzDecoder;
use zip::ZipArchive;

const GZIP_MARK: &[u8] = b"\x1f\x8b";
const ZIP_MARK: &[u8] = b"PK\x03\x04";
const BOOK_ENDINGS: [&str; 4] = [".epd", ".pgn", ".fen", ".sfen"];

/// Gives `read` the book's name for messages, and its bytes. A file of an archive is named after the archive.
pub(super) fn unpack<T>(
    path: &Path,
    read: impl FnOnce(&str, &mut dyn Read) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let name = path.display().to_string();
    let open = || -> io::Result<_> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let start = file.fill_buf()?;
        Ok(if start.starts_with(ZIP_MARK) {
            let mut archive = ZipArchive::new(file)?;
            let book = only_book(archive.file_names().collect::<Result<_, _>>()?)?;
            read(&format!("{name}/{book}"), &mut archive.by_name(&book)?)
        } else if start.starts_with(GZIP_MARK) {
            read(&name, &mut MultiGzDecoder::new(file))
        } else {
            read(&name, &mut file)
        })
    };
    open().map_err(|cause| unreadable(&name, cause))?
}

pub(super) fn unreadable(name: &str, cause: impl Display) -> InputError {
    InputError::with_remedy(format!("cannot read {name}: {cause}"), "give the path of a readable file")
}

/// The one file, or the one that is named like a book. macOS adds files of its own.
fn only_book(mut names: Vec<Cow<str>>) -> io::Result<String> {
    names.retain(|name| !name.ends_with('/') && !name.starts_with("__MACOSX/"));
    let is_book = |name: &Cow<str>| BOOK_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending));
    if names.iter().any(is_book) {
        names.retain(is_book);
    }
    match &names[..] {
        [] => Err(io::Error::other("the archive is empty")),
        [only] => Ok(only.to_string()),
        [one, other, ..] => {
            Err(io::Error::other(format!("it holds both {one} and {other}, so unpack the one that is meant")))
        }
    }
}
