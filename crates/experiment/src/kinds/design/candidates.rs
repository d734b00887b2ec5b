//! The designs that the search has taken up, and the choice of those to play next.

use std::collections::{BTreeMap, BTreeSet};

use bismar_engine::Weights;
use bismar_game::Random;
use bismar_variants::Variant;
use serde::{Deserialize, Serialize};

use super::forecast::Forecast;
use super::plan::DesignPlan;
use super::space::Levels;
use super::trial::Trial;
use crate::base::{Additions, BasePlan, Field, Setting};
use crate::limits;

/// Each round weighs so many designs drawn by lot, and as many near the leaders.
const DRAWS: usize = 1500;
const PARENTS: usize = 12;
/// A design whose promise is so far below the best's is not worth a game.
const HOPELESS: f64 = 10.0;
/// So many that cannot be played are passed over for each that is wanted.
const TRIES_A_DESIGN: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Candidates {
    /// A proposal for each trial, and then the finalists.
    pub added: Additions,
    pub trials: Vec<Trial>,
    /// Those that cannot be played, or are the same game as a trial.
    refused: BTreeSet<Levels>,
}

pub(super) struct Wanted {
    pub count: usize,
    /// A trial with so many is played no more.
    pub most_games: u64,
    /// At 1, designs are drawn in proportion to their chances. At 0 the likeliest are taken.
    pub temperature: f64,
}

impl Candidates {
    pub fn field<'a>(&'a self, plan: &'a BasePlan) -> Field<'a> {
        plan.roster_with(&self.added).field(plan.proposals.len()..plan.proposals.len() + self.trials.len())
    }

    /// Returns trials, old and new, the most promising first.
    pub fn choose(
        &mut self,
        plan: &BasePlan,
        design: &DesignPlan,
        leaders: &[usize],
        wanted: Wanted,
        mut random: Random,
    ) -> Vec<usize> {
        let (space, parents) = (&design.space, &leaders[..leaders.len().min(PARENTS)]);
        let mut pool: BTreeMap<Levels, Option<usize>> = BTreeMap::new();
        for draw in 0..DRAWS {
            pool.insert(space.draw(&mut random), None);
            let parent = parents.get(draw % parents.len().max(1)).map(|&parent| &self.trials[parent].levels);
            pool.extend(parent.map(|parent| (space.neighbour(parent, &mut random), None)));
        }
        pool.extend(self.trials.iter().enumerate().map(|(at, trial)| (trial.levels.clone(), Some(at))));
        pool.retain(|levels, trial| match *trial {
            Some(at) => self.trials[at].is_broken != Some(true),
            None => space.contains(levels) && !self.refused.contains(levels),
        });
        let forecast = Forecast::new(design, &self.trials);
        let mut pool = Vec::from_iter(
            pool.into_iter().map(|(levels, trial)| (forecast.outlook(&levels, trial).promise, levels, trial)),
        );
        let best = pool.iter().map(|it| it.0).fold(f64::MIN, f64::max);
        let has_room =
            |trial: &Option<usize>| trial.is_none_or(|at| self.trials[at].games() < wanted.most_games);
        pool.retain(|(promise, _, trial)| *promise > best - HOPELESS && has_room(trial));
        // Gumbel's noise makes the best few a draw without replacement.
        pool.iter_mut()
            .for_each(|it| it.0 -= wanted.temperature * libm::log(-libm::log(random.unit().max(1e-12))));
        pool.sort_by(|one, other| other.0.total_cmp(&one.0));
        self.take_up(plan, design, pool.into_iter().map(|it| it.1), wanted.count)
    }

    /// The trials of the first `count` of these designs that can be played.
    pub fn take_up(
        &mut self,
        plan: &BasePlan,
        design: &DesignPlan,
        designs: impl Iterator<Item = Levels>,
        count: usize,
    ) -> Vec<usize> {
        let Ok(base) = plan.proposal_variant(0) else { return Vec::new() };
        let mut taken = Vec::new();
        for levels in designs.filter(|levels| design.space.contains(levels)).take(TRIES_A_DESIGN * count) {
            let known = self.trials.iter().position(|trial| trial.levels == levels);
            match known.or_else(|| self.add(plan, design, &base, &levels)) {
                Some(trial) => taken.extend((!taken.contains(&trial)).then_some(trial)),
                None => _ = self.refused.insert(levels),
            }
            if taken.len() == count {
                break;
            }
        }
        taken
    }

    fn add(
        &mut self,
        plan: &BasePlan,
        design: &DesignPlan,
        base: &Variant,
        levels: &Levels,
    ) -> Option<usize> {
        let variant = design.space.variant(base, levels).ok()?;
        let difference = variant.definition().difference_from(&plan.variant);
        if self.added.proposals.iter().any(|known| known.difference == difference) {
            return None;
        }
        let features = Weights::feature_set(&variant);
        let fitting = (0..design.features.len()).filter(|&listed| design.features[listed] == features);
        let distance = |&listed: &usize| plan.roster().definition(listed).distance(variant.definition());
        let listed = plan.setting(fitting.min_by_key(distance)?);
        let first_chooser = variant.first_chooser();
        let setting = Setting { first_chooser, about: variant.about().clone(), ..listed.clone() };
        self.added.propose(plan, &format!("trial-{}", self.trials.len() + 1), &variant, setting)?;
        self.trials.push(Trial { levels: levels.clone(), ..Trial::default() });
        Some(self.trials.len() - 1)
    }

    /// Lists a trial again as a finalist, so that it has fresh streams.
    pub fn promote(&mut self, plan: &BasePlan, design: &DesignPlan, trial: usize) {
        let described =
            plan.proposal_variant(0).map(|base| design.space.describe(&base, &self.trials[trial].levels));
        let mut finalist = self.added.proposals[trial].clone();
        finalist.name = format!("design-{}", trial + 1);
        finalist.description =
            described.unwrap_or_default().chars().take(limits::DESCRIPTION_CHARS).collect();
        self.added.proposals.push(finalist);
    }
}
