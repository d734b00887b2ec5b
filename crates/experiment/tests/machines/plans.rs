//! Loading, and the checks on a plan that a client sends.

use std::collections::BTreeSet;

use bismar_experiment::{Plan, Submission, builtin_names, load, load_text};
use bismar_game::Random;
use bismar_input::Source;
use serde_json::{Value, json};

use crate::world::{World, balance, contest, proposal, submission, tune, warns};

const BOOK: &str = "# Seven lines, of which one transposes to another\r\n\r\nd2-c2\nd2-e2 d3-c3 d6-c6\nd6-c6 d3-c3 d2-e2\n\
                    d2-b2  # a comment\nd2-f2\nstartpos moves d2-a2\n/3t3/3t3/3T3/ttTKTtt/3T3/7/3t3/ defenders moves d3-a3\n";

fn with_book(kind: &str, keys: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "kind = '{kind}'\nvariant = 'brandubh'\nweights = 'shipped'\nopenings.book = 'book.txt'\n{keys}"
    );
    std::fs::write(folder.path().join("book.txt"), BOOK).unwrap();
    std::fs::write(folder.path().join("test.toml"), text).unwrap();
    World::of(
        load(folder.path().join("test.toml").to_str().unwrap(), None)
            .unwrap_or_else(|error| panic!("{error}")),
    )
}

fn openings(world: &World, stream: u32) -> BTreeSet<String> {
    world
        .plays(stream)
        .iter()
        .map(|play| format!("{:?}", (&play.opening.position, &play.opening.moves)))
        .collect()
}

#[test]
fn every_shipped_experiment_loads_to_the_same_valid_plan_each_time() {
    assert!(builtin_names().contains(&"alea-evangelii"));
    for name in builtin_names() {
        let Submission { plan, blobs, .. } =
            load(&name.to_uppercase(), None).unwrap_or_else(|error| panic!("{error}"));
        plan.validate(&blobs).unwrap();
        assert_eq!(Plan::decode(&plan.encode()).unwrap().id(), load(name, None).unwrap().plan.id());
    }
}

#[test]
fn every_training_benchmark_and_study_file_loads() {
    let configs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../configs");
    let paths = ["training", "benchmarks", "studies"]
        .iter()
        .flat_map(|folder| configs.join(folder).read_dir().unwrap());
    let experiments = paths
        .map(|entry| entry.unwrap().path())
        .filter(|path| std::fs::read_to_string(path).is_ok_and(|text| text.starts_with("kind")));
    let loaded =
        experiments.map(|path| load(path.to_str().unwrap(), None).unwrap_or_else(|error| panic!("{error}")));
    assert!(loaded.count() >= 7);
}

#[test]
fn a_proposal_gets_the_weights_that_it_would_get_alone() {
    for player in ["", "weights = 'shipped'", "weights = 'untuned'"] {
        let weights = |proposals: &str| {
            let text = format!("kind = 'balance'\nvariant = 'chess'\n{player}\nproposal = [{proposals}]");
            let plan = load_text(&Source::new("x.toml", text).unwrap()).unwrap().plan;
            Vec::from_iter(plan.proposals.iter().map(|proposal| plan.settings[proposal.setting].weights))
        };
        let riders = "{ rules.pieces.N.moves = 'NN' }";
        let together = weights(&format!("{{}}, {riders}"));
        assert_eq!(together, [weights("{}")[0], weights(riders)[0]]);
        assert_ne!(together[0], together[1]);
    }
}

#[test]
fn the_ply_cap_is_the_experiments_or_else_the_largest_that_its_variants_ask_for() {
    let cap = |keys: &str| {
        let source = Source::new("x.toml", format!("kind = 'balance'\nvariant = 'putback'\n{keys}")).unwrap();
        load_text(&source).unwrap().plan.max_plies
    };
    assert_eq!(cap(""), 400);
    assert_eq!(cap("max_plies = 50"), 50);
    assert_eq!(cap("proposal = [{}, { variant = 'chess' }]"), 1000);
}

#[test]
fn the_19x19_points_give_70_and_3129_arrays() {
    for (symmetry, arrays) in [("full", 70), ("quarter-turn", 3129)] {
        let text = format!("kind = 'balance'\nvariant = 'perkis19'\ngenerate.symmetry = '{symmetry}'");
        let plan = load_text(&Source::new("bulk.toml", text).unwrap()).unwrap().plan;
        assert_eq!((plan.proposals.len(), plan.settings.len()), (arrays, 1));
        assert!(plan.encode().len() < 20_000 + 350 * arrays);
    }
}

#[test]
fn a_book_loses_its_duplicates_and_each_line_is_used_once() {
    let mut world = with_book("balance", "");
    let report = world.run();
    assert_eq!((report.games, openings(&world, 0).len()), (6, 6));
    assert!(warns(&report, "book-exhausted"));
    assert_ne!(with_book("balance", "seed = 2").plan.openings.book, world.plan.openings.book);

    let report = with_book("match", "").run();
    assert!(contest(&report).games == 12 && warns(&report, "book-exhausted"));
    assert!(!warns(&with_book("match", "max_games = 12").run(), "book-exhausted"));
}

#[test]
fn neither_screening_nor_training_uses_the_openings_that_judge() {
    let field = [proposal("x", 45, 10), proposal("y", 45, 12)].concat();
    let mut world = with_book("balance", &format!("screening = {{ games = 2, finalists = 1 }}\n{field}"));
    let report = world.run();
    let finalist = balance(&report).proposals.iter().find(|proposal| proposal.rank == 1).unwrap();
    let judging = openings(&world, finalist.rungs[0].stream);
    assert!(
        judging.len() == 4
            && judging.is_disjoint(&openings(&world, finalist.screening.as_ref().unwrap().stream))
    );

    let mut world = with_book("tune", "max_games = 100");
    let report = world.run();
    let confirming = openings(&world, tune(&report).confirmation.stream);
    assert!(confirming.len() == 3 && confirming.is_disjoint(&openings(&world, report.streams[0].stream)));
}

#[test]
fn text_without_a_folder_can_name_no_file() {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/../../configs/variants/tablut.toml");
    for keys in ["variant = 'brandubh'\nweights", "variant = 'brandubh'\nopenings.book", "variant"] {
        let text = format!("kind = 'balance'\n{keys} = '{manifest}'");
        let error = load_text(&Source::new("site", text).unwrap()).unwrap_err();
        assert!(
            ["cannot be read from here", "no built-in variant"]
                .iter()
                .any(|cause| error.message().contains(cause)),
            "{error}"
        );
    }
}

#[test]
fn a_plan_needs_its_own_blobs_and_a_known_format() {
    let Submission { mut plan, mut blobs, .. } = submission("balance", "");
    blobs.values_mut().for_each(|blob| blob.push(b' '));
    assert!(plan.validate(&blobs).unwrap_err().message().contains("missing or damaged"));
    plan.base.format += 1;
    assert!(Plan::decode(&plan.encode()).unwrap_err().to_string().contains("upgrade"));
}

fn leaves<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    if !value.is_object() && value.as_array().is_none_or(|items| items.is_empty()) {
        return found.push(value);
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, found)),
        Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, found)),
        _ => {}
    }
}

#[test]
fn a_damaged_plan_is_refused_or_runs_without_a_panic() {
    let field = [proposal("x", 45, 10), proposal("y", 90, 0), proposal("z", 5, 90)].concat();
    let designs = [
        (
            "balance",
            format!(
                "max_games = 9\nscreening = {{ games = 2, finalists = 2 }}\ntune.max_games = 20\n{field}"
            ),
        ),
        ("match", "max_games = 8\nsprt = {}".to_owned()),
        ("tune", "max_games = 20\nside = 'a'\nmethod = 'spsa'\nspsa.params = ['width']".to_owned()),
    ];
    let odd = [
        json!(0),
        json!(1),
        json!(-1),
        json!(7),
        json!(u64::MAX),
        json!(1e300),
        json!(""),
        json!([]),
        json!(null),
    ];
    let (mut random, mut ran, mut refused) = (Random::new(5), 0, 0);
    for (kind, keys) in designs {
        let Submission { plan, blobs, .. } = submission(kind, &keys);
        for _ in 0..250 {
            let mut json = serde_json::to_value(&plan).unwrap();
            let mut found = Vec::new();
            leaves(&mut json, &mut found);
            *found.swap_remove(random.below(found.len())) = random.pick(&odd).clone();
            let Ok(plan) = serde_json::from_value::<Plan>(json) else { continue };
            if plan.validate(&blobs).is_err() {
                refused += 1;
                continue;
            }
            assert!(
                World::of(Submission { plan: plan.clone(), blobs: blobs.clone(), text: String::new() })
                    .run()
                    .games
                    <= plan.max_games()
            );
            ran += 1;
        }
    }
    assert!(ran > 20 && refused > 20, "{ran} ran and {refused} were refused");
}

#[test]
fn a_comparison_of_players_opens_at_random_unless_the_file_says_how() {
    for (kind, keys, random_plies) in [
        ("match", "", 2),
        ("tune", "", 2),
        ("tournament", "player = [{ name = 'A' }, { name = 'B', nodes = 9 }]", 2),
        ("match", "openings.random_plies = 0", 0),
        ("match", "openings.plies = 4", 0),
        ("match", "baseline.engine = 'other'", 2),
        ("balance", "side_b.engine = 'random'", 0),
        ("balance", "", 0),
    ] {
        assert_eq!(
            crate::world::submission(kind, keys).plan.openings.random_plies,
            random_plies,
            "{kind} {keys}"
        );
    }
}
