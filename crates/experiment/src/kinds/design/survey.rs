//! Tries out a space before any game is played: whether each choice can be played, and which weights its designs need.

use bismar_engine::{Weights, default_weights};
use bismar_game::Random;
use bismar_input::InputError;
use bismar_variants::Variant;

use super::space::{Knob, Levels, Part, Space};
use crate::check::{Fault, require};
use crate::file::Loader;
use crate::kinds::balance::propose_plainly;

/// So many designs are drawn to find one that can be played.
const DRAWS: usize = 200;
/// Past so many, a design starts from the weights of one that differs from it in a choice or two.
const MOST_STARTS: usize = 256;

/// Lists a proposal for each start that training needs. Returns a design that can be played, and the feature set of
/// each proposal.
pub(super) fn survey(loader: &mut Loader, space: &Space) -> Result<(Levels, Vec<String>), Fault> {
    let base = loader.variant.clone();
    let examples = examples(space, &base)?;
    let mut listed = vec![base.clone()];
    let starts = starts(space, &base).into_iter().map(|variant| (variant, true));
    for (variant, is_start) in starts.chain(examples.iter().map(|example| (example.1.clone(), false))) {
        let is_served = |known: &Variant| {
            Weights::feature_set(known) == Weights::feature_set(&variant)
                && (!is_start || known.definition().distance(variant.definition()) == 0)
        };
        if !listed.iter().any(is_served) {
            propose_plainly(loader, &format!("{}, example {}", base.id(), listed.len()), &variant)?;
            listed.push(variant);
        }
    }
    Ok((examples[0].0.clone(), listed.iter().map(Weights::feature_set).collect()))
}

/// For each choice, a design that has it and can be played. There is one at least.
fn examples(space: &Space, base: &Variant) -> Result<Vec<(Levels, Variant)>, Fault> {
    let mut random = Random::new(0);
    let draws = [space.origin()].into_iter().chain((0..DRAWS).map(|_| space.draw(&mut random)));
    let draws = Vec::from_iter(draws.filter(|levels| space.contains(levels)));
    let remedy = "the points come in orbits of 4 and 8: widen the bounds, or fix and close fewer points";
    require(!draws.is_empty(), "vary.array", "no array has so many men", remedy)?;
    let mut examples = Vec::new();
    for (at, knob) in space.knobs.iter().enumerate().filter(|(_, knob)| !knob.is_orbit()) {
        for level in knob.levels() {
            let with_choice = draws.iter().map(|levels| with(levels, at, level));
            let example = playable(space, base, with_choice);
            examples.push(example.map_err(|error| blame(space, base, at, level, error))?);
        }
    }
    if examples.is_empty() {
        let example = playable(space, base, draws.into_iter());
        examples.push(example.map_err(|error| Fault::at("vary.array", error))?);
    }
    Ok(examples)
}

/// The variant under each mix of the rules that change its weights, with the fewest changes first.
fn starts(space: &Space, base: &Variant) -> Vec<Variant> {
    let usual = default_weights(base).weights;
    let changes_weights = |knob: &&Knob| {
        let mut others = knob.levels().flat_map(|level| alone(knob, base, level));
        matches!(knob.part, Part::Rule(_)) && others.any(|other| default_weights(&other).weights != usual)
    };
    let space =
        Space { knobs: space.knobs.iter().filter(changes_weights).cloned().collect(), bounds: Vec::new() };
    let (mut mixes, mut next) = (vec![space.origin()], 0);
    while next < mixes.len() && mixes.len() < MOST_STARTS {
        for (at, level) in choices(&space) {
            let mix = with(&mixes[next], at, level);
            mixes.extend((!mixes.contains(&mix)).then_some(mix));
        }
        next += 1;
    }
    mixes.iter().take(MOST_STARTS).flat_map(|mix| space.variant(base, mix)).collect()
}

/// Each knob's place, with each of its levels.
fn choices(space: &Space) -> impl Iterator<Item = (usize, u16)> {
    space.knobs.iter().enumerate().flat_map(|(at, knob)| knob.levels().map(move |level| (at, level)))
}

/// The variant with this one choice.
fn alone(knob: &Knob, base: &Variant, level: u16) -> Result<Variant, InputError> {
    Space { knobs: vec![knob.clone()], bounds: Vec::new() }.variant(base, &vec![level])
}

fn with(levels: &Levels, at: usize, level: u16) -> Levels {
    [&levels[..at], &[level], &levels[at + 1..]].concat()
}

/// The first of these designs that can be played, or else the first one's fault.
fn playable(
    space: &Space,
    base: &Variant,
    designs: impl Iterator<Item = Levels>,
) -> Result<(Levels, Variant), InputError> {
    let mut tried = designs.map(|levels| space.variant(base, &levels).map(|variant| (levels, variant)));
    tried.next().expect("there is a design").or_else(|error| tried.find_map(Result::ok).ok_or(error))
}

/// A misspelt key spoils every design, so the rule whose own fault this is takes the blame.
fn blame(space: &Space, base: &Variant, at: usize, level: u16, error: InputError) -> Fault {
    let is_cause = |&(at, level): &(usize, u16)| {
        alone(&space.knobs[at], base, level).is_err_and(|own| own.message() == error.message())
    };
    let (at, level) = [(at, level)].into_iter().chain(choices(space)).find(is_cause).unwrap_or((at, level));
    let knob = &space.knobs[at];
    let key = match knob.part {
        Part::Rule(_) => format!("vary.rules.{}.{level}", knob.name),
        Part::Orbit(_) => "vary.array".to_owned(),
        Part::Places(..) => "vary.army".to_owned(),
    };
    Fault::at(key, error.about(format_args!("{} = {}", knob.name, knob.choice(level).label)))
}
