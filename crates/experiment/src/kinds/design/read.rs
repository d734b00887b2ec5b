//! Turns the keys of a design experiment into its plan.

use super::check::check_space;
use super::keys::DesignKeys;
use super::knobs;
use super::plan::{DesignPlan, PLAYERS_A_ROUND, ROUNDS, SearchBudget};
use super::survey::survey;
use crate::base::{BasePlan, PanelPlan};
use crate::check::{Fault, require};
use crate::file::Loader;
use crate::kind::Kind;
use crate::kinds::balance::BalancePlan;
use crate::kinds::balance::keys::BalanceKeys;

const FINALISTS: usize = 3;
/// A designer wants fewer draws than it takes to call a game drawish.
const MAX_DRAWS: f64 = 0.2;
/// At an effort of 1, the search's games stop at this many, or at this many times what a finalist's verdict may cost.
const SEARCH_GAMES: u64 = 6000;
const SEARCH_BUDGETS: f64 = 1.5;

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
