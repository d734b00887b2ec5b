use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use bismar_game::{Random, Side};
use bismar_solver::ending::{Error, Event, Mates, Settings, Survey, Tables, Value};
use bismar_test_support::reference_table;
use bismar_variants::Variant;

use crate::{QUIET, settings, tables, variant};

fn survey(tables: &mut Tables, material: &str) -> Survey {
    tables.survey(&tables.parse(material).unwrap().0, QUIET).unwrap()
}

fn longest_win(survey: &Survey) -> Option<u32> {
    survey.standings.a.longest_win.as_ref()?.0.moves()
}

/// A table is right if each position's value is that of its best move by the rules. The walks meet positions in all
/// their images, so this tests the symmetries and the moves that are not really made, as well as the values.
fn check_values(variant: &Variant, tables: &mut Tables, material: &str, walks: usize) -> Result<(), Error> {
    let (material, mut random) = (tables.parse(material).unwrap().0, Random::new(1));
    for (side, is_drawn) in [(Side::A, false), (Side::B, false), (Side::A, true), (Side::B, true)] {
        let is_wanted = |value: Value| (value == Value::DRAW) == is_drawn;
        for start in tables.draw_positions((&material, side), &is_wanted, (walks, &mut random), QUIET)? {
            let mut referee = variant
                .referee_at(&start)
                .unwrap_or_else(|error| panic!("{} {start}: {error}", variant.id()));
            for _ in 0..5 {
                let Some(&(_, best)) = tables.moves(referee.game(), QUIET)?.first() else { break };
                assert_eq!(
                    tables.value(referee.game(), QUIET)?,
                    best,
                    "{variant:?} {}",
                    referee.position_text()
                );
                let moves = referee.legal_moves();
                if moves.is_empty() || referee.play(*random.pick(&moves)).is_err() {
                    break;
                }
            }
        }
    }
    Ok(())
}

#[test]
fn each_value_is_that_of_the_best_move_under_every_mechanism() {
    let cases = [
        ("board-4x5", "KPvKP"),
        ("board-4x4", "KNNvKB"),
        ("board-4x5 pieces.P.first_move_from=false", "KPvKN"),
        ("board-4x4 pieces.N.moves=fN|sW|bB pieces.B.moves=hrN|flF", "KNvKB"),
        ("board-5x4 pieces.N.moves=gQ pieces.B.moves=nN", "KNBvK"),
        ("board-4x4 rebirth=home pieces.R.home=a1|d1", "KRvKR"),
        ("board-4x4 rebirth=home pieces.R.reborn_as=B pieces.B.reborn_as=R", "KRvKB"),
        ("board-4x4 rebirth=capturer", "KRvKN"),
        ("board-4x4 rebirth=anywhere", "KRvK"),
        ("board-4x4 capture=mutate", "KRvKN"),
        ("board-4x4 capture=rifle", "KRvKN"),
        ("board-4x4 capture=explode", "KQvKR"),
        ("board-4x4 drops=captures", "KPvK"),
        ("board-4x4 flips=enclosed", "KRvKN"),
        ("board-4x4 layers=alice", "KQvK"),
        ("board-4x4 layers=shared-cells", "KRvK"),
        ("board-5x4 wrap=cylinder", "KQvKN"),
        ("board-5x4 grid=aligned position=K@b2|k@d4|w", "KQvKB"),
        ("board-4x4 madrasi=men", "KRvKR"),
        ("board-4x4 no_retreat=true", "KQvKN"),
        ("board-4x4 longest_move=b", "KRvKR"),
        ("board-4x4 check_limit=2", "KNvKB"),
        ("board-4x4 pass=true", "KRvKN"),
        ("board-4x4 facing=illegal position=K@a1|k@c3|w stalemate=loss", "KNvKB"),
        ("board-4x4 goal=b4 goal_reply=true checks=false position=K@a1|k@d1|w", "KRvKN"),
        ("board-4x4 bare_king=at-once position=K@a1|R@d1|k@a3|r@c4|w", "KRvKN"),
        ("board-4x4 turn_lengths=[1,2]", "KRvK"),
        ("board-4x4 pieces.N.neutral=true", "KRNvK"),
        ("board-4x4 pieces.N.powers=lion pieces.B.powers=hook:fW", "KNvKB"),
        ("board-4x4 royalty=capture must_capture=always", "KRvKB"),
        ("nam-dinh", "KMMvK"),
        ("polgar-superstar", "KPvK"),
        ("glinski", "KRvK"),
        ("xiangqi", "KNvKA"),
        ("minishogi", "KGvK"),
        ("rugby", "BAvD"),
        ("antichess", "PvN"),
        ("brandubh", "ttvKT"),
        ("ashton", "ttvK"),
        ("brandubh berserk=must-capture", "tcvKM"),
    ];
    for (game, material) in cases {
        let variant = variant(game);
        check_values(&variant, &mut tables(&variant), material, 10)
            .unwrap_or_else(|error| panic!("{game}: {error}"));
    }
}

#[test]
#[ignore = "needs time"]
fn at_length_every_built_in_game_has_right_values_or_is_refused() {
    let (mut random, mut checked) = (Random::new(2), 0);
    for variant in Variant::builtins() {
        let (Some(rules), Ok(mut tables)) = (variant.fairy_rules(), Tables::new(variant, settings(1.0)))
        else {
            continue;
        };
        let letters = |is_royal: bool| {
            let kinds = rules.kinds().filter(|&kind| rules.piece_type(kind).spec.royal == is_royal);
            Vec::from_iter(
                kinds.map(|kind| bismar_fairy::text::piece_text(rules, rules.piece(Side::A, kind))),
            )
        };
        let (piece, king) =
            (random.pick(&letters(false)).clone(), letters(true).pop().unwrap_or(letters(false).remove(0)));
        match check_values(variant, &mut tables, &format!("{king}{piece}v{king}"), 3) {
            Ok(()) => checked += 1,
            Err(error) => {
                assert!(matches!(error, Error::TooLarge { .. } | Error::TooMany { .. } | Error::Unheld(_)))
            }
        }
    }
    assert!(checked > 70, "{checked}");
}

#[test]
fn three_men_in_chess_have_their_well_known_figures() {
    let mut tables = tables(&variant("chess"));
    assert_eq!(
        ["KQvK", "KRvK", "KNvK"].map(|it| longest_win(&survey(&mut tables, it))),
        [Some(10), Some(16), None]
    );
    let pawn = survey(&mut tables, "kpVk");
    assert_eq!(
        (longest_win(&pawn), pawn.standings.a.counts[2], pawn.zugzwang_count),
        (Some(28), 124_960, 80)
    );
    assert_eq!(survey(&mut tables, "KvKP").standings.b.counts, pawn.standings.a.counts);
}

#[test]
fn a_line_plays_out_to_the_end_that_its_value_names() {
    let cases = [
        ("antichess", "R@a1 k@d4 w", 17),
        ("polgar-superstar", "K@e11 Q@a7 k@c7 r@c9 w", 14),
        // It must castle to mate at once, and no table of the usual men holds a pawn on its first rank.
        ("chess", "R@h1 K@e1 k@g8 w K", 0),
        ("chess", "P@a1 K@c6 k@h8 w", 0),
    ];
    for (game, position, moves) in cases {
        let variant = variant(game);
        let mut referee = variant.referee_at(position).unwrap();
        let probe = tables(&variant).probe(referee.game(), QUIET).unwrap();
        assert!(moves == 0 || probe.value.moves() == Some(moves), "{position}");
        assert_eq!((probe.value.turns(), probe.value), (Some(probe.line.len() as u32), probe.moves[0].1));
        probe.line.iter().for_each(|step| _ = referee.play_text(&step.text).unwrap());
        assert_eq!(referee.outcome().unwrap().result.winner(), Some(Side::A), "{position}");
    }
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let with = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| survey(&mut tables(&variant("board-4x5")), "KPvKP"))
    };
    assert_eq!(with(1), with(3));
}

#[test]
fn a_table_is_kept_and_a_damaged_one_is_made_again() {
    let (folder, variant, made) = (tempfile::tempdir().unwrap(), variant("board-5x5"), Cell::new(0));
    let ask = |variant: &Variant| {
        let mut tables =
            Tables::new(variant, Settings { folder: Some(folder.path().into()), ..settings(10.0) })?;
        made.set(0);
        tables.survey(&tables.parse("KRvK").unwrap().0, &|event| {
            made.set(made.get() + if let Event::Priced(price) = event { price.tables } else { 0 });
            ControlFlow::Continue(())
        })
    };
    let first = ask(&variant).unwrap();
    assert_eq!((made.get(), ask(&variant).as_ref(), made.get()), (2, Ok(&first), 0));
    let mut files = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let path = files.find(|path| path.to_string_lossy().contains("KRvK")).unwrap();
    let whole = std::fs::read(&path).unwrap();
    for at in [0, 20, 60, whole.len() / 2, whole.len() - 1] {
        let mut flipped = whole.clone();
        flipped[at] ^= 4;
        for damaged in [&flipped[..], &whole[..at]] {
            std::fs::write(&path, damaged).unwrap();
            assert_eq!((ask(&variant).as_ref(), made.get()), (Ok(&first), 1), "byte {at}");
        }
    }
    assert_ne!(ask(&crate::variant("board-5x5 stalemate=loss")).unwrap(), first);
    let newer = [&whole[..13], &[2], &whole[14..]].concat();
    std::fs::write(&path, &newer).unwrap();
    assert!(matches!(ask(&variant), Err(Error::Newer { format: 2, .. })));
    assert_eq!(std::fs::read(&path).unwrap(), newer);
}

#[test]
fn what_is_too_large_or_cannot_be_held_is_refused_before_any_work() {
    let refusal = |game: &str, material: &str| {
        let mut tables = Tables::new(&variant(game), settings(f64::INFINITY))?;
        tables.survey(&tables.parse(material).unwrap().0, &|event| panic!("{event:?}"))
    };
    assert!(matches!(refusal("chess", "KQRvKR"), Err(Error::TooLarge { .. })));
    assert!(matches!(refusal("chess", "KQRRBBNNPPPPPPPPvKQRRBBNNPPPPPPPP"), Err(Error::TooMany { .. })));
    assert!(matches!(
        refusal("chess drops=unlimited", "KvK"),
        Err(Error::TooLarge { .. } | Error::TooMany { .. })
    ));
    for game in
        ["duck", "progressive-scottish", "refusal", "equidistant", "board-4x4 pass=true turn_lengths=[2]"]
    {
        assert!(matches!(refusal(game, "KRvK"), Err(Error::Unheld(_))), "{game}");
    }
}

#[test]
fn the_pieces_that_mate_a_bare_king_are_found() {
    let variant = variant("board-6x6");
    let forces = tables(&variant).forces(&variant, QUIET).unwrap().unwrap();
    let mates =
        BTreeMap::from_iter(forces.iter().map(|force| (force.material.as_str(), force.mates().unwrap())));
    let expected = [
        ("KRvK", Mates::Yes),
        ("KAvK", Mates::Yes),
        ("KBvK", Mates::No),
        ("KBBvK", Mates::Sometimes),
        ("KNNvK", Mates::No),
    ];
    assert!(expected.iter().all(|(material, verdict)| mates[material] == *verdict), "{mates:?}");
    let pair =
        forces.iter().find(|force| force.pieces.len() == 2 && force.mates() == Some(Mates::Yes)).unwrap();
    assert_eq!(pair.standing.as_ref().unwrap().longest_win.as_ref().unwrap().0.moves(), Some(22));
}

/// Four men with a pawn need a table for each promotion too.
fn check_rows(are_long: bool) {
    let mut shelves = BTreeMap::new();
    for row in reference_table("problems/endings.tsv").unwrap() {
        if (row["material"].len() > 4 && row["material"].contains('P')) == are_long {
            let tables = shelves.entry(row["game"].clone()).or_insert_with(|| tables(&variant(&row["game"])));
            assert_eq!(
                longest_win(&survey(tables, &row["material"])),
                row["longest_win"].parse().ok(),
                "{row:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn published_games_and_endings_have_their_longest_wins() {
    check_rows(false);
}

#[test]
#[ignore = "needs ../shared/data"]
fn published_games_and_endings_with_pawns_have_their_longest_wins() {
    check_rows(true);
}
