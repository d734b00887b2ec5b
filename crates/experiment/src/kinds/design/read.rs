//! Turns the keys of a design experiment into its plan.

use bismar_engine::Weights;
use bismar_game::Random;
use bismar_input::InputError;
use bismar_variants::Variant;

use super::check::check_space;
use super::keys::DesignKeys;
use super::knobs;
use super::plan::{DesignPlan, PLAYERS_A_ROUND, ROUNDS, SearchBudget};
use super::space::{Levels, Part, Space};
use crate::base::{BasePlan, PanelPlan};
use crate::check::{Fault, require};
use crate::file::Loader;
use crate::kind::Kind;
use crate::kinds::balance::keys::BalanceKeys;
use crate::kinds::balance::{BalancePlan, propose_plainly};

const FINALISTS: usize = 3;
/// A designer wants fewer draws than it takes to call a game drawish.
const MAX_DRAWS: f64 = 0.2;
/// At an effort of 1, the search's games stop at this many, or at this many times what a finalist's verdict may cost.
const SEARCH_GAMES: u64 = 6000;
const SEARCH_BUDGETS: f64 = 1.5;
/// So many designs are drawn to find one that can be played.
const DRAWS: usize = 200;

pub(super) fn read(loader: &mut Loader, keys: &DesignKeys) -> Result<DesignPlan, Fault> {
    let remedy = "add [vary] with `rules`, `array` or `army`; `bismar new design` shows how";
    let vary = keys.vary.as_ref().ok_or_else(|| Fault::new("kind", "there is nothing to vary", remedy))?;
    let message = "a design experiment cannot use a book, since its games differ";
    require(loader.keys.openings.book.is_none(), "openings.book", message, "remove it")?;
    let space = knobs::read(vary, &loader.variant).map_err(|fault| fault.under("vary"))?;
    check_space(&space)?;
    let total = keys.max_total_games;
    let judging = BalanceKeys {
        max_total_games: total.map(|total| total - total / 2),
        margin: keys.margin,
        alpha: keys.alpha,
        max_draws: keys.max_draws.or(Some(MAX_DRAWS)),
        explain: Some(false),
        ..BalanceKeys::default()
    };
    let judging = BalancePlan::read(loader, &judging)?;
    let (example, features) = survey(loader, &space)?;
    loader.settings.iter_mut().flat_map(|setting| &mut setting.panel).for_each(|panel| panel.shipped.clear());
    let has_panel = loader.settings[0].panel.is_some();
    // Two thirds of the judging's games may train its panels.
    let affordable = total
        .filter(|_| has_panel)
        .map_or(u64::MAX, |total| total / 3 / (PanelPlan::least_games() + PanelPlan::PILOT_GAMES));
    let budget =
        PanelPlan::new(&loader.variant, loader.shelf.weights(loader.settings[0].weights), loader.effort)
            .budget;
    Ok(DesignPlan {
        space,
        example,
        features,
        preferred_plies: keys.prefer.plies,
        prefers_small_change: keys.prefer.small_change.unwrap_or(false),
        search: SearchBudget {
            games: loader.games(None, SEARCH_GAMES, 1).min(total.map_or(u64::MAX, |total| total / 2)),
            nodes: (SEARCH_BUDGETS * budget as f64) as u64,
            players: if has_panel {
                libm::ceil(loader.effort.min(1.0) * (ROUNDS * PLAYERS_A_ROUND) as f64) as u64
            } else {
                0
            },
            panel_games: 0,
        },
        finalists: keys.finalists.unwrap_or(affordable.clamp(1, FINALISTS as u64) as usize),
        judging,
    })
}

/// The search trains its players as the finalists' are, within half of its share of `max_total_games`.
pub(super) fn afford_training(plan: &BasePlan, design: &mut DesignPlan) {
    let stand_ins = design.stand_ins(plan);
    design.judging.complete(&stand_ins);
    let search = &mut design.search;
    search.panel_games = design.judging.effort.training_games.max(PanelPlan::least_games());
    if let Some(share) = design.judging.max_total_games.map(|half| half - 1) {
        search.players = search.players.min(share / 2 / search.games_a_player());
        search.games = search.games.min(share - search.players * search.games_a_player());
    }
}

/// Finds for each choice a design that has it and can be played, and lists one for each new feature set. Returns the first,
/// and the feature sets.
fn survey(loader: &mut Loader, space: &Space) -> Result<(Levels, Vec<String>), Fault> {
    let (base, mut random) = (loader.variant.clone(), Random::new(0));
    let draws =
        Vec::from_iter([space.origin()].into_iter().chain((0..DRAWS).map(|_| space.draw(&mut random))));
    let draws = Vec::from_iter(draws.into_iter().filter(|levels| space.contains(levels)));
    let remedy = "the points come in orbits of 4 and 8: widen the bounds, or fix and close fewer points";
    require(!draws.is_empty(), "vary.array", "no array has so many men", remedy)?;
    let (mut features, mut example) = (vec![Weights::feature_set(&base)], None);
    for (at, knob) in space.knobs.iter().enumerate().filter(|(_, knob)| !knob.is_orbit()) {
        for level in knob.levels() {
            let with_choice =
                draws.iter().map(|levels| [&levels[..at], &[level], &levels[at + 1..]].concat());
            let (levels, variant) =
                playable(space, &base, with_choice).map_err(|error| blame(space, &base, at, level, error))?;
            let own = Weights::feature_set(&variant);
            if !features.contains(&own) {
                propose_plainly(loader, &format!("{}, example {}", base.id(), features.len()), &variant)?;
                features.push(own);
            }
            example.get_or_insert(levels);
        }
    }
    let example = match example {
        Some(levels) => levels,
        None => playable(space, &base, draws.into_iter()).map_err(|error| Fault::at("vary.array", error))?.0,
    };
    Ok((example, features))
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
        let alone = Space { knobs: vec![space.knobs[at].clone()], bounds: Vec::new() };
        alone.variant(base, &vec![level]).is_err_and(|own| own.message() == error.message())
    };
    let all =
        space.knobs.iter().enumerate().flat_map(|(at, knob)| knob.levels().map(move |level| (at, level)));
    let (at, level) = [(at, level)].into_iter().chain(all).find(is_cause).unwrap_or((at, level));
    let knob = &space.knobs[at];
    let key = match knob.part {
        Part::Rule(_) => format!("vary.rules.{}.{level}", knob.name),
        Part::Orbit(_) => "vary.array".to_owned(),
        Part::Places(..) => "vary.army".to_owned(),
    };
    Fault::at(key, error.about(format_args!("{} = {}", knob.name, knob.choice(level).label)))
}
