//! Derives the engine signature from the sources that decide what a ticket's result is.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Rules, search, openings, fitting, proofs and the layout of tickets.
const CRATES: [&str; 7] = ["game", "tafl", "fairy", "variants", "engine", "ticket", "arena"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../../configs/weights");
    println!("cargo::rerun-if-changed=../../configs/panels");
    let mut hasher = blake3::Hasher::new();
    for name in CRATES {
        let sources = Path::new("..").join(name).join("src");
        println!("cargo::rerun-if-changed={}", sources.display());
        for file in rust_files(&sources)? {
            // A Windows checkout must agree with the rest of the fleet.
            hasher.update(fs::read_to_string(file)?.replace('\r', "").as_bytes());
        }
    }
    println!("cargo::rustc-env=BISMAR_SIGNATURE={}", &hasher.finalize().to_hex()[..16]);
    Ok(())
}

fn rust_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    let mut files = Vec::new();
    for entry in entries {
        if entry.is_dir() {
            files.extend(rust_files(&entry)?);
        } else if entry.extension().is_some_and(|extension| extension == "rs") {
            files.push(entry);
        }
    }
    Ok(files)
}
