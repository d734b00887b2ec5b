//! The signature: a hash of all the code that can decide a ticket's result, and of the libraries that it calls.
//!
//! Whatever is not known to be harmless counts, so it errs towards changing when play does not.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use toml::{Table, Value};

pub type Error = Box<dyn std::error::Error>;

/// The crate that does tickets. All that it builds on counts too.
const ROOT: &str = "bismar-arena";
/// The ends of paths that no ticket runs.
const HARMLESS: [&str; 6] = [
    "tests",
    "tests.rs",
    "game/src/toys.rs",
    "game/src/conformance.rs",
    "variants/src/import",
    "variants/src/pgn",
];

/// The signature of a workspace, and the files and folders that it was read from.
pub fn of(workspace: &Path) -> Result<(String, Vec<PathBuf>), Error> {
    let (mut hasher, mut read) = (blake3::Hasher::new(), vec![workspace.join("Cargo.lock")]);
    let lock: Table = fs::read_to_string(&read[0])?.parse()?;
    let packages = lock["package"].as_array().ok_or("Cargo.lock lists no packages")?;
    let (mut waiting, mut seen) = (vec![ROOT.to_owned()], BTreeSet::new());
    while let Some(wanted) = waiting.pop() {
        // Where two versions are locked, the entry is `NAME VERSION`.
        let is_wanted = |package: &&Value| {
            wanted.split(' ').zip(["name", "version"]).all(|(word, key)| package[key].as_str() == Some(word))
        };
        let package = packages.iter().find(is_wanted).ok_or(format!("Cargo.lock lacks {wanted}"))?;
        if !seen.insert(format!("{} {}", package["name"], package["version"])) {
            continue;
        }
        if let Some(name) = wanted.strip_prefix("bismar-") {
            // Its manifest is asked, since the lock also lists what only its tests use.
            let [manifest, sources] =
                ["Cargo.toml", "src"].map(|it| workspace.join("crates").join(name).join(it));
            let dependencies = fs::read_to_string(&manifest)?.parse::<Table>()?.remove("dependencies");
            for needed in dependencies.iter().filter_map(Value::as_table).flat_map(Table::keys) {
                waiting.extend(needs(package).filter(|entry| entry.split(' ').next() == Some(needed)));
            }
            add_sources(&sources, &mut hasher)?;
            read.extend([manifest, sources]);
        } else {
            let identity =
                ["name", "version", "checksum"].map(|key| package.get(key).and_then(Value::as_str));
            hasher.update(format!("{identity:?}").as_bytes());
            waiting.extend(needs(package));
        }
    }
    Ok((hasher.finalize().to_hex()[..16].to_owned(), read))
}

fn needs(package: &Value) -> impl Iterator<Item = String> {
    let entries = package.get("dependencies").and_then(Value::as_array).into_iter().flatten();
    entries.filter_map(Value::as_str).map(str::to_owned)
}

fn add_sources(path: &Path, hasher: &mut blake3::Hasher) -> Result<(), Error> {
    if HARMLESS.iter().any(|end| path.ends_with(end)) {
        return Ok(());
    }
    if path.is_dir() {
        let entries = fs::read_dir(path)?.map(|entry| entry.map(|entry| entry.path()));
        for entry in entries.collect::<Result<BTreeSet<_>, _>>()? {
            add_sources(&entry, hasher)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        // A Windows checkout must agree with the rest of the fleet.
        add_tokens(fs::read_to_string(path)?.replace('\r', "").parse()?, hasher);
    }
    Ok(())
}

/// Leaves out layout, comments and test modules.
fn add_tokens(stream: TokenStream, hasher: &mut blake3::Hasher) {
    let tokens = Vec::from_iter(stream);
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.to_string() == text);
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        at += 1;
        if let TokenTree::Group(group) = token {
            hasher.update(format!("{:?} ", group.delimiter()).as_bytes());
            add_tokens(group.stream(), hasher);
            hasher.update(b"end ");
            continue;
        }
        let inner = at + usize::from(is(at - 1, "#") && is(at, "!"));
        let attribute =
            tokens.get(inner).filter(|_| is(at - 1, "#")).map(|it| it.to_string().replace(' ', ""));
        match attribute.as_deref() {
            Some(text) if text.starts_with("[doc=") => at = inner + 1,
            // Then come `mod`, its name, and its body or a semicolon.
            Some("[cfg(test)]") if is(inner + 1, "mod") => at = inner + 4,
            _ => _ = hasher.update(format!("{token} ").as_bytes()),
        }
    }
}
