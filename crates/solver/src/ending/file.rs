//! A table's file: a mark, the format, what it is a table of, and then its values, compressed with a checksum.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::family::{Family, Material};
use super::shelf::Shelf;
use super::{Error, Value};

const MARK: &[u8; 13] = b"bismar table\n";
const FORMAT: u8 = 1;
/// So many values are turned to bytes at a time.
const CHUNK: usize = 1 << 16;

impl<F: Family> Shelf<F> {
    /// Its place, and a hash of the rules, the program and the men.
    fn file(&self, material: &Material) -> Option<(PathBuf, blake3::Hash)> {
        let folder = self.settings.folder.as_ref()?;
        let men: Vec<u8> = material.0.iter().flat_map(|man| man.to_le_bytes()).collect();
        let hash = blake3::keyed_hash(self.identity.as_bytes(), &men);
        Some((
            folder.join(format!("{}-{}.table", self.catalogue.family.name(material), &hash.to_hex()[..12])),
            hash,
        ))
    }

    pub(super) fn is_stored(&self, material: &Material) -> bool {
        self.file(material).is_some_and(|(path, _)| path.is_file())
    }

    /// None if there is no such file or it is damaged, so that the table is made again.
    pub(super) fn load(&self, material: &Material, len: u32) -> Result<Option<Vec<Value>>, Error> {
        let Some((path, hash)) = self.file(material) else { return Ok(None) };
        let mut head = [0; MARK.len() + 1 + blake3::OUT_LEN];
        let Ok(file) = File::open(&path).and_then(|mut file| file.read_exact(&mut head).map(|()| file))
        else {
            return Ok(None);
        };
        match head.strip_prefix(MARK) {
            Some(&[format, ..]) if format > FORMAT => Err(Error::Newer { path, format }),
            Some([FORMAT, own @ ..]) if own == hash.as_bytes() => Ok(read_values(file, len as usize).ok()),
            _ => Ok(None),
        }
    }

    pub(super) fn save(&self, material: &Material, values: &[Value]) -> Result<(), String> {
        let Some((path, hash)) = self.file(material) else { return Ok(()) };
        write(&path, hash, values).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }
}

fn read_values(file: File, len: usize) -> io::Result<Vec<Value>> {
    let (mut decoder, mut values, mut bytes) =
        (zstd::Decoder::new(file)?, Vec::with_capacity(len), vec![0; 2 * CHUNK]);
    while values.len() < len {
        let bytes = &mut bytes[..2 * CHUNK.min(len - values.len())];
        decoder.read_exact(bytes)?;
        values.extend(bytes.as_chunks().0.iter().map(|&pair| Value(i16::from_le_bytes(pair))));
    }
    // The checksum is tested at the end.
    if decoder.read(&mut bytes)? == 0 { Ok(values) } else { Err(io::ErrorKind::InvalidData.into()) }
}

/// The file appears whole or not at all.
fn write(path: &Path, hash: blake3::Hash, values: &[Value]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(&[&MARK[..], &[FORMAT], hash.as_bytes()].concat())?;
    let mut encoder = zstd::Encoder::new(draft, 1)?;
    encoder.include_checksum(true)?;
    for chunk in values.chunks(CHUNK) {
        encoder.write_all(&Vec::from_iter(chunk.iter().flat_map(|value| value.0.to_le_bytes())))?;
    }
    encoder.finish()?.persist(path).map(drop).map_err(|failure| failure.error)
}
