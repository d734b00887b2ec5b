//! An experiment's output folder.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use bismar_experiment::{Report, Status, weights_files};

use crate::archive::Archive;
use crate::error::{Error, Result};
use crate::page::standalone;

const MAX_SLUG_BYTES: usize = 60;

/// Writes `report.html`, `report.json`, `blobs/`, and any trained weights and designed games. Returns all but the blobs, and of a
/// panel its folder.
pub fn write_folder(report: &Report, archive: &dyn Archive, folder: &Path) -> Result<Vec<PathBuf>> {
    let write = |name: &Path, bytes: &[u8]| {
        let path = folder.join(name);
        write_atomically(&path, |file| Ok(file.write_all(bytes)?)).map(|()| path)
    };
    let blobs = archive.blobs()?;
    for hash in report.blobs() {
        let missing = || Error::Archive(format!("the blob {hash} is missing").into());
        write(&Path::new("blobs").join(hash.to_string()), blobs.get(&hash).ok_or_else(missing)?)?;
    }
    let json = serde_json::to_string_pretty(&crate::json(report, archive))? + "\n";
    let json = write("report.json".as_ref(), json.as_bytes())?;
    let mut written = vec![write("report.html".as_ref(), standalone(report, archive)?.as_bytes())?, json];
    // A rank is final only then.
    for (rank, variant) in report.designed()?.into_iter().filter(|_| report.state == Status::Finished) {
        let name = Path::new("variants").join(format!("{rank}-{}.toml", slug(variant.id())));
        written.push(write(&name, variant.to_heir_toml().as_bytes())?);
    }
    // These come last, since a later release may be unable to read them.
    for file in weights_files(report, &blobs)? {
        let name = match (file.proposal.map(|name| stem(report, &name)), file.player) {
            (Some(stem), Some(player)) => Path::new("players").join(stem).join(format!("{player}.toml")),
            (Some(stem), None) => Path::new("weights").join(format!("{stem}.toml")),
            (None, _) => "weights.toml".into(),
        };
        // What an experiment had when it stopped short must not replace another's result.
        let is_taken = report.state != Status::Finished && folder.join(&name).exists();
        let name = if is_taken { name.with_extension("unfinished.toml") } else { name };
        let path = write(&name, file.text.as_bytes())?;
        written.extend(match file.player {
            None => Some(path),
            Some(player) => path.parent().filter(|_| player == 1).map(Path::to_owned),
        });
    }

    Ok(written)
}

/// Proposals whose names give one slug are told apart by their places on the roster.
fn stem(report: &Report, name: &str) -> String {
    let (stem, roster) = (slug(name), report.roster());
    let is_shared = roster.proposals().any(|other| other.name != name && slug(&other.name) == stem);
    let place = roster.proposals().position(|proposal| proposal.name == name).filter(|_| is_shared);
    let suffix = place.map(|index| format!("_{}", index + 1)).unwrap_or_default();
    format!("{stem}{suffix}")
}

/// Lets `fill` write a file, which replaces `path` only once it is whole. A device or pipe is
/// written directly.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    let write = |file: &File| {
        let mut file = BufWriter::new(file);
        fill(&mut file).and_then(|()| Ok(file.flush()?))
    };
    let replace = || {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return write(&File::create(path)?);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Unlike a plain temporary file, this one gets the user's usual permissions.
        let draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
        write(draft.as_file())?;
        Ok(draft.persist(&target).map(drop).map_err(|failure| failure.error)?)
    };
    replace().map_err(|error| match error {
        Error::Io(cause) => Error::File { path: path.to_owned(), cause },
        other => other,
    })
}

/// A file name for any text: its letters and digits in lower case, joined by hyphens.
pub fn slug(name: &str) -> String {
    let lower = name.to_lowercase();
    let words: Vec<&str> =
        lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-");
    match joined[..joined.floor_char_boundary(MAX_SLUG_BYTES)].trim_end_matches('-') {
        "" => "unnamed".to_owned(),
        device if is_windows_device(device) => format!("{device}-"),
        slug => slug.to_owned(),
    }
}

fn is_windows_device(name: &str) -> bool {
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    ["con", "prn", "aux", "nul"].contains(&name) || port.is_some_and(|digit| digit.parse::<u8>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_plain_file_name() {
        let names =
            ["Ragnarök \"v2\"", "../../etc/passwd", "<script>", "=1+1", "--", "NUL", "Alea Evangelii"];
        let slugs = ["ragnarök-v2", "etc-passwd", "script", "1-1", "unnamed", "nul-", "alea-evangelii"];
        assert_eq!(names.map(slug), slugs);
        assert_eq!(slug(&"碁".repeat(500)), "碁".repeat(20));
    }

    #[test]
    fn a_failed_write_leaves_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.csv");
        fs::write(&path, "old").unwrap();
        let failed = write_atomically(&path, |file| {
            file.write_all(&[0; 100_000])?;
            Err(Error::Archive("the server went away".into()))
        });
        assert!(matches!(failed, Err(Error::Archive(_))));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
