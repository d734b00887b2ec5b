//! Turns an experiment file of any kind into a plan.

use std::collections::BTreeMap;
use std::path::Path;

use bismar_input::{InputError, Source};
use bismar_ticket::{ClockScale, Hash, Limit, Player};

use crate::check::{Checked, Fault, require};
use crate::file::{Document, FileKeys, Loader, add_book, word};
use crate::kind::{Kind, KindInfo};
use crate::kinds::{Design, KINDS, kinds, with_design};
use crate::plan::Plan;

/// With `scale_clock = true`, clocks are meant for a machine on which our own engine is this fast.
const USUAL_NPS: u64 = 1_000_000;

const MOST_TEXT_BYTES: usize = 1 << 20;

/// A plan with the blobs that it names: all that a coordinator needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub plan: Plan,
    pub blobs: BTreeMap<Hash, Vec<u8>>,
    /// The file as it was written, to be opened again. Empty if there was none, or a very large one.
    pub text: String,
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
    let resolved = resolve(&document, &document.keys(FileKeys::NAMES)?, effort);
    let (plan, blobs) = resolved.map_err(|fault| document.blame(fault))?;
    let text = if source.text().len() <= MOST_TEXT_BYTES { source.text() } else { "" };
    Ok(Submission { plan, blobs, text: text.to_owned() })
}

fn resolve(
    document: &Document,
    keys: &FileKeys,
    effort: Option<f64>,
) -> Result<(Plan, BTreeMap<Hash, Vec<u8>>), Fault> {
    let kind = word("kind", &keys.kind, &Vec::from_iter(KINDS.iter().map(|kind| (kind.info.name, kind))))?;
    check_keys_suit(kind.info, document)?;
    let mut loader = Loader::new(document, keys, effort)?;
    let design = (kind.read)(&mut loader)?;
    let is_pooled = loader.listed.len() > 1;
    let message = format_args!("a {} experiment has one variant", kind.info.name);
    require(
        !is_pooled || matches!(design, Design::Match(_)),
        "variant",
        message,
        "give one, or set `kind = \"match\"`",
    )?;
    let (base, blobs) = loader.finish(kind.info.judges_proposals)?;
    let mut plan = Plan { base, design };
    plan.base.conduct.clock_scale = clock_scale(&plan, keys)?;
    check_players_use(&plan, keys)?;
    plan.check_numbers()?;
    if let Some(name) = &keys.openings.book {
        let wanted = with_design!(&plan.design, |design| design.book_lines(&plan.base));
        // Screening takes its lines from the far end, so a cut would change them whenever the budget did.
        add_book(&mut plan.base, document, name, wanted, kind.info.judges_proposals, !is_pooled)?;
        plan.check_numbers()?;
    }
    with_design!(&mut plan.design, |design| design.complete(&plan.base));
    Ok((plan, blobs))
}

fn clock_scale(plan: &Plan, keys: &FileKeys) -> Result<Option<ClockScale>, Fault> {
    let refusal = |message: &str, remedy: &str| Fault::new("scale_clock", message, remedy);
    let scale = match keys.scale_clock {
        None | Some(toml::Value::Boolean(false)) => return Ok(None),
        Some(toml::Value::Boolean(true)) => ClockScale { nps: USUAL_NPS, yardstick: None },
        Some(toml::Value::Integer(nps @ 1..)) => {
            let baseline =
                if let Design::Match(design) = &plan.design { Some(&design.baseline) } else { None };
            let engine = baseline.into_iter().chain(plan.all_players()).find_map(Player::outside);
            let engine = engine
                .ok_or_else(|| refusal("no player is an outside engine, with a bench", "write `true`"))?;
            ClockScale { nps: nps.cast_unsigned(), yardstick: Some(Box::new(engine.clone())) }
        }
        Some(_) => {
            return Err(refusal(
                "`scale_clock` cannot be this",
                "write `true`, or a whole number of nodes a second",
            ));
        }
    };
    match plan.all_players().any(|player| matches!(player.limit(), Some(Limit::Clock(_)))) {
        true => Ok(Some(scale)),
        false => Err(refusal("no player has a `clock` to scale", "give one, or remove this key")),
    }
}

fn check_players_use(plan: &Plan, keys: &FileKeys) -> Checked {
    if let Some(key) = keys.player().outside_key().filter(|_| plan.outside_players().next().is_none()) {
        return Err(Fault::new(
            key,
            format_args!("`{key}` is for an outside engine, and none plays"),
            "remove it",
        ));
    }
    let has_depth = plan.all_players().any(|player| matches!(player.limit(), Some(Limit::Depth(_))));
    let remedy = "give `nodes`, since a depth is another effort in each game";
    require(!has_depth || !plan.judges_proposals(), "depth", "games are not judged at a `depth`", remedy)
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
