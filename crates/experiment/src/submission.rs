//! Turns an experiment file of any kind into a plan.

use std::collections::BTreeMap;
use std::path::Path;

use bismar_input::{InputError, Source};
use bismar_ticket::Hash;

use crate::check::{Checked, Fault};
use crate::file::{Document, FileKeys, Loader, word};
use crate::kind::{Kind, KindInfo};
use crate::kinds::{Design, KINDS, kinds, with_design};
use crate::plan::Plan;

/// A plan with the blobs that it names: all that a coordinator needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub plan: Plan,
    pub blobs: BTreeMap<Hash, Vec<u8>>,
}

/// `folder` is what the file's paths are relative to. Without one, no file is read. `effort` overrules the file's.
pub(crate) fn read(
    source: &Source,
    folder: Option<&Path>,
    effort: Option<f64>,
) -> Result<Submission, InputError> {
    let document = Document::parse(source, folder)?;
    let known = FileKeys::NAMES.iter().chain(kinds().flat_map(|kind| kind.keys));
    document.check_keys(&Vec::from_iter(known.copied()))?;
    resolve(&document, &document.keys(FileKeys::NAMES)?, effort).map_err(|fault| document.blame(fault))
}

fn resolve(document: &Document, keys: &FileKeys, effort: Option<f64>) -> Result<Submission, Fault> {
    let kind = word("kind", &keys.kind, &Vec::from_iter(KINDS.iter().map(|kind| (kind.info.name, kind))))?;
    check_keys_suit(kind.info, document)?;
    let mut loader = Loader::new(document, keys, effort)?;
    let design = (kind.read)(&mut loader)?;
    let (base, blobs) = loader.finish(kind.info.judges_proposals)?;
    let mut plan = Plan { base, design };
    plan.check_numbers()?;
    with_design!(&mut plan.design, |design| design.complete(&plan.base));
    Ok(Submission { plan, blobs })
}

fn check_keys_suit(kind: KindInfo, document: &Document) -> Checked {
    for owner in kinds() {
        if let Some(key) = owner.keys.iter().find(|key| document.has(key) && !kind.keys.contains(key)) {
            let remedy = format_args!("remove it, or set `kind = \"{}\"`", owner.name);
            return Err(Fault::new(*key, format_args!("a {} experiment has no `{key}`", kind.name), remedy));
        }
    }
    Ok(())
}
