//! Searches of spaces in which the truth is known.

use std::collections::{BTreeMap, BTreeSet};

use bismar_engine::default_weights;
use bismar_experiment::{DesignReport, Findings, Phase, Report, load_text};
use bismar_game::{Definition, Random};
use bismar_input::Source;
use bismar_stats::regression::logistic;
use bismar_ticket::Hash;

use crate::world::{World, warns};

/// 300 designs.
const SPACE: &str = "[vary.rules]\nmove_limit = [100, 101, 102, 103, 104, 105, 106, 107, 108, 109]\n\
                     king_range = [0, 1, 2, 3, 4]\nattacker_range = [0, 1, 2]\ndefender_range = [0, 1]";
const KEYS: [&str; 4] = ["move_limit", "king_range", "attacker_range", "defender_range"];

type Choices = [u64; 4];

fn choices(rules: &Definition) -> Choices {
    KEYS.map(|key| rules.0.get(key).and_then(|value| value.as_u64()).unwrap_or(0) % 100)
}

/// Side A's wins in a hundred. The knobs' effects add, and each design has a term of its own too. One design is even, and
/// every other is at least 12 points off.
fn planted(seed: u64) -> BTreeMap<Choices, u64> {
    let mut random = Random::new(seed);
    let effects = [10, 5, 3, 2].map(|levels| Vec::from_iter((0..levels).map(|_| 2.0 * random.unit() - 1.0)));
    let designs = (0..300).map(|at| [at % 10, at / 10 % 5, at / 50 % 3, at / 150]);
    let logit = |design: Choices| {
        let shared: f64 = design.iter().zip(&effects).map(|(&level, effects)| effects[level as usize]).sum();
        (design, 1.5 + shared + 0.6 * (random.unit() - 0.5))
    };
    let logits = Vec::from_iter(designs.map(logit));
    let fair = logits.iter().min_by(|one, other| one.1.abs().total_cmp(&other.1.abs())).unwrap().0;
    let wins = |(design, logit): (Choices, f64)| {
        let logit = if design == fair { 0.0 } else { logit.abs().max(0.5).copysign(logit) };
        (design, (100.0 * logistic(logit)).round().min(99.0) as u64)
    };
    logits.into_iter().map(wins).collect()
}

fn search(keys: &str, truth: impl Fn(Choices) -> u64 + 'static) -> Report {
    let mut world = World::new("design", &format!("{keys}\n{SPACE}"));
    world.truth = Box::new(move |rules| Some(truth(choices(rules))));
    world.depth_pays = 0.25;
    world.run()
}

fn findings(report: &Report) -> &DesignReport {
    let Findings::Design(findings) = &report.findings else { panic!("not a design report") };
    findings
}

fn best(report: &Report) -> Choices {
    let designed = report.designed().unwrap();
    choices(designed.iter().find(|(rank, _)| *rank == 1).unwrap().1.definition())
}

/// Whether the fair design is among the three nearest to even, when each design gets so many games.
fn even_screening_finds(wins: &BTreeMap<Choices, u64>, games: usize, seed: u64) -> bool {
    let mut random = Random::new(seed);
    let mut play =
        |wins: u64| (0..games).filter(|_| random.below(100) < wins as usize).count().abs_diff(games / 2);
    let mut imbalances = Vec::from_iter(wins.values().map(|&wins| (play(wins), wins)));
    imbalances.sort_by_key(|it| it.0);
    imbalances[..3].iter().any(|it| it.1 == 50)
}

#[test]
fn one_fair_design_among_hundreds_is_found_with_a_fifth_of_the_games_of_even_screening() {
    let (mut found, mut games) = (0, 0);
    for seed in 0..10 {
        let (wins, truth) = (planted(seed), planted(seed));
        let report = search(&format!("seed = {seed}\neffort = 1.5"), move |design| 100 * truth[&design]);
        found += u32::from(wins[&best(&report)] == 50 && findings(&report).fair.is_some());
        games += findings(&report).search.games as usize;
    }
    let even_games = 5 * games / 10 / 300;
    let screened =
        (0..200).filter(|&seed| even_screening_finds(&planted(seed % 10), even_games, seed)).count();
    assert!(
        found >= 9 && screened < 180,
        "{found} of 10, and {screened} of 200 with {even_games} games each"
    );
}

#[test]
fn a_space_without_a_fair_design_has_none_and_is_to_be_widened_towards_the_weaker_side() {
    for seed in 0..3 {
        let report = search(&format!("seed = {seed}"), |design| 100 * (82 - 5 * design[1]));
        let (findings, step) = (findings(&report), findings(&report).finalists.next_step.clone().unwrap());
        assert_eq!((&findings.fair, best(&report)[1], step.code.as_str()), (&None, 4, "widen-the-space"));
        assert!(
            step.text.contains("towards the defenders") && step.text.contains("king_range = 4"),
            "{step:?}"
        );
    }
}

#[test]
fn each_knobs_effect_lies_in_its_interval() {
    let score = |design: Choices| logistic(0.4 * design[2] as f64 - 0.8 * design[3] as f64);
    let report = search("", move |design| 100 * (100.0 * score(design)).round() as u64);
    let effects = &findings(&report).search.effects;
    let truth =
        |knob: &str, to: &str| score(KEYS.map(|key| if key == knob { to.parse().unwrap() } else { 0 })) - 0.5;
    let held = effects.iter().filter(|it| (it.lower..it.upper).contains(&truth(&it.knob, &it.to))).count();
    let clear = effects.iter().filter(|it| it.lower > 0.0 || it.upper < 0.0).map(|it| it.knob.as_str());
    assert!(effects.len() == 16 && held >= 15, "{effects:?}");
    assert_eq!(BTreeSet::from_iter(clear), BTreeSet::from(["attacker_range", "defender_range"]));
}

#[test]
fn an_even_design_that_is_drawn_or_broken_is_passed_over() {
    // The world proves a fortress where one game in a hundred is drawn.
    let rules = "rules = { repetition = 'draw', encirclement = 'off' }";
    let report = search(rules, |design| [2060, 5001, 5300, 8000, 8000][design[1] as usize]);
    let finalists =
        report.designed().unwrap().into_iter().map(|(_, variant)| choices(variant.definition())[1]);
    assert_eq!(Vec::from_iter(finalists), [2, 2, 2]);
}

#[test]
fn the_smallest_change_is_chosen_among_equals() {
    let report = search("prefer.small_change = true", |design| if design[1] == 3 { 5000 } else { 8000 });
    assert_eq!(best(&report)[1..], [3, 0, 0]);
}

#[test]
fn finalists_get_panels_and_seeds_of_their_own_within_the_total() {
    let text = format!("kind = 'design'\nvariant = 'brandubh'\nmax_total_games = 16000\n{SPACE}");
    let mut world = World::of(load_text(&Source::new("test.toml", text).unwrap()).unwrap());
    world.lesson = 0;
    world.truth = Box::new(|rules| Some(100 * (80 - 10 * choices(rules)[1])));
    let report = world.run();
    let (findings, most) = (findings(&report), world.plan.max_games());
    assert!(
        report.games <= most
            && most <= 16000
            && findings.search.players > 1
            && !warns(&report, "search-untrained")
    );
    let panels = findings.finalists.proposals.iter().map(|proposal| proposal.panel.as_ref().unwrap());
    assert_eq!(Vec::from_iter(panels.map(|panel| (panel.shipped, panel.players.len()))), [(false, 8); 2]);
    let seeds = |phase| {
        let streams = report.streams.iter().filter(|stream| stream.phase == phase);
        BTreeSet::from_iter(streams.flat_map(|stream| world.plays(stream.stream)).map(|play| play.seed))
    };
    assert!(seeds(Phase::Screening).is_disjoint(&seeds(Phase::Balance)) && best(&report)[1] == 3);
}

#[test]
fn each_design_starts_from_the_weights_that_it_would_get_alone() {
    let of_chess =
        "'pieces.N.moves' = ['N', 'NN', 'WN']\n'pieces.B.moves' = ['B', 'BW']\nmove_limit = [80, 100]";
    for (variant, rules, starts) in
        [("chess", of_chess, 6), ("tablut", "goal = ['edge', 'corner']\nking_range = [0, 3]", 2)]
    {
        let text = format!(
            "kind = 'design'\nvariant = '{variant}'\nweights = 'shipped'\nmax_total_games = 2000\n[vary.rules]\n{rules}"
        );
        let mut world = World::of(load_text(&Source::new("test.toml", text).unwrap()).unwrap());
        world.truth = Box::new(|_| Some(5000));
        let report = world.run();
        let (roster, mut seen) = (report.roster(), BTreeSet::new());
        for design in report.plan.proposals.len()..roster.count() {
            let alone = default_weights(&roster.variant(design).unwrap()).weights;
            assert_eq!(
                roster.setting(design).weights,
                Hash::of(&alone.to_blob()),
                "{:?}",
                roster.proposal(design)
            );
            seen.insert(roster.setting(design).weights);
        }
        assert_eq!(seen.len(), starts, "{variant}");
    }
}
