//! Opens a book that may be gzipped, or be a file of a ZIP archive.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use bismar_input::InputError;
use flate2::CrcReader;
use flate2::bufread::{DeflateDecoder, MultiGzDecoder};

const GZIP_MARK: &[u8] = b"\x1f\x8b";
/// The records of an archive, and the places of their fields below, are those of PKWARE's APPNOTE, section 4.3.
const ZIP_MARK: &[u8] = b"PK\x03\x04";
const LISTED_MARK: &[u8] = b"PK\x01\x02";
const END_MARK: &[u8] = b"PK\x05\x06";
/// The list of files and the archive's comment lie within so many bytes of its end.
const TAIL_BYTES: u64 = 1 << 20;
const STORED: u64 = 0;
const DEFLATED: u64 = 8;
const BOOK_ENDINGS: [&str; 4] = [".epd", ".pgn", ".fen", ".sfen"];

pub(super) struct Unpacked {
    /// For messages. A file of an archive is named after the archive.
    pub name: String,
    pub reader: Box<dyn Read>,
}

/// A file as its archive lists it.
struct Member {
    name: String,
    is_encrypted: bool,
    method: u64,
    crc: u32,
    packed_bytes: u64,
    offset: u64,
}

/// Fails at the end unless all that was read has this checksum.
struct Checked<R>(CrcReader<R>, u32);

pub(super) fn open(path: &Path) -> Result<Unpacked, InputError> {
    let name = path.display().to_string();
    let unpack = || -> io::Result<Unpacked> {
        let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
        let start = file.fill_buf()?;
        Ok(if start.starts_with(ZIP_MARK) {
            let member = only_book(members(&mut file)?)?;
            Unpacked { name: format!("{name}/{}", member.name), reader: member.open(file)? }
        } else if start.starts_with(GZIP_MARK) {
            Unpacked { name: name.clone(), reader: Box::new(MultiGzDecoder::new(file)) }
        } else {
            Unpacked { name: name.clone(), reader: Box::new(file) }
        })
    };
    unpack().map_err(|cause| unreadable(&name, cause))
}

pub(super) fn unreadable(name: &str, cause: impl Display) -> InputError {
    InputError::with_remedy(format!("cannot read {name}: {cause}"), "give the path of a readable file")
}

fn damaged() -> io::Error {
    io::Error::other("the archive is damaged or cut short")
}

/// A little-endian field.
fn field(record: &[u8], at: usize, bytes: usize) -> io::Result<u64> {
    let bytes = record.get(at..at + bytes).ok_or_else(damaged)?;
    Ok(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

fn members(file: &mut BufReader<File>) -> io::Result<Vec<Member>> {
    let (skipped, mut tail) = (file.seek(SeekFrom::End(0))?.saturating_sub(TAIL_BYTES), Vec::new());
    file.seek(SeekFrom::Start(skipped))?;
    file.read_to_end(&mut tail)?;
    let end = &tail[tail.windows(4).rposition(|mark| mark == END_MARK).ok_or_else(damaged)?..];
    let first = field(end, 16, 4)?.checked_sub(skipped).ok_or_else(damaged)?;
    let (mut rest, mut members) = (tail.get(first as usize..).ok_or_else(damaged)?, Vec::new());
    while rest.starts_with(LISTED_MARK) {
        let name_end = 46 + field(rest, 28, 2)? as usize;
        members.push(Member {
            name: String::from_utf8_lossy(rest.get(46..name_end).ok_or_else(damaged)?).into_owned(),
            is_encrypted: field(rest, 8, 2)? & 1 == 1,
            method: field(rest, 10, 2)?,
            crc: field(rest, 16, 4)? as u32,
            packed_bytes: field(rest, 20, 4)?,
            offset: field(rest, 42, 4)?,
        });
        rest = rest
            .get(name_end + (field(rest, 30, 2)? + field(rest, 32, 2)?) as usize..)
            .ok_or_else(damaged)?;
    }
    Ok(members)
}

/// The one file, or the one that is named like a book. macOS adds files of its own.
fn only_book(mut members: Vec<Member>) -> io::Result<Member> {
    members.retain(|member| !member.name.ends_with('/') && !member.name.starts_with("__MACOSX/"));
    let is_book =
        |member: &Member| BOOK_ENDINGS.iter().any(|ending| member.name.to_lowercase().ends_with(ending));
    if members.iter().any(is_book) {
        members.retain(is_book);
    }
    match members.len() {
        0 => Err(damaged()),
        1 => Ok(members.remove(0)),
        _ => {
            let [one, other] = [0, 1].map(|index| &members[index].name);
            Err(io::Error::other(format!("it holds both {one} and {other}, so unpack the one that is meant")))
        }
    }
}

impl Member {
    fn open(&self, mut file: BufReader<File>) -> io::Result<Box<dyn Read>> {
        let mut header = [0; 30];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut header)?;
        file.seek_relative((field(&header, 26, 2)? + field(&header, 28, 2)?).cast_signed())?;
        let packed = file.take(self.packed_bytes);
        match self.method {
            _ if self.is_encrypted => Err(io::Error::other("it needs a password, so unpack it first")),
            STORED => Ok(Box::new(Checked(CrcReader::new(packed), self.crc))),
            DEFLATED => Ok(Box::new(Checked(CrcReader::new(DeflateDecoder::new(packed)), self.crc))),
            _ => Err(io::Error::other("it is packed by an unusual method, so unpack it first")),
        }
    }
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => Err(damaged()),
            read => Ok(read),
        }
    }
}
