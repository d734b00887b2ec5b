use std::sync::atomic::Ordering;

use bismar_game::Random;
use bismar_ticket::{GameRecord, Job, Output, PlyScore, Ticket};
use bismar_variants::Variant;

use crate::fixture::{Fixture, assert_has, in_turn};

const HOSTILE: &str = r#"</script><!--<img src=x onerror="alert(1)">"#;

/// A long game of random moves that end nothing, with a made-up result.
fn long_game(ticket: &Ticket, number: u64) -> GameRecord {
    let (mut random, mut game) = (Random::new(number), in_turn("ab=", number));
    let mut referee = Variant::from_definition(&ticket.variant).unwrap().referee();
    while game.moves.len() < 1000 && referee.outcome().is_none() {
        game.moves.push(*random.pick(&referee.legal_moves()));
        game.scores.push(PlyScore::new(random.below(4000) as i32 - 2000));
        referee.play(*game.moves.last().unwrap()).unwrap();
    }
    game
}

#[test]
fn three_thousand_proposals_with_long_games_fit_in_two_megabytes() {
    let file = "kind = 'balance'\nweights = 'shipped'\nvariant = 'perkis19'\nmax_games = 3\nproofs = false\n\
                rules = { goal = 'corner', move_limit = 0 }\n[generate]\nsymmetry = 'quarter-turn'";
    let script = |proposal, number, ticket: &Ticket| {
        if proposal < 20 { long_game(ticket, number) } else { in_turn("a", 0) }
    };
    let fixture = Fixture::scripted(file, script);
    let page = fixture.page();
    assert!((1_000_000..2_000_000).contains(&page.len()), "{} bytes", page.len());
    assert_eq!(page.matches("<article").count(), 20);
    assert_eq!(page.split_once("other proposals").unwrap().1.matches("<tr><td>").count(), 3109);
    assert!(fixture.text().len() < 12_000);
}

#[test]
fn a_page_reads_a_bounded_sample_and_says_so() {
    let file = "kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nmax_games = 5000\nstop_early = false\nproofs = false";
    let fixture =
        Fixture::scripted(
            file,
            |_, number, ticket| if number < 3 { long_game(ticket, number) } else { in_turn("ab", number) },
        );
    assert_has(&fixture.page(), "in the first 1,000 games");
    assert!(fixture.store.reads.load(Ordering::Relaxed) <= 2004);
}

#[test]
fn names_stay_text_and_the_page_needs_no_network() {
    let file = format!(
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nnodes = 50\nmax_games = 10\nproofs = false\nname = '{HOSTILE}'\n\
         description = '{HOSTILE}'\n[[proposal]]\nname = '{HOSTILE}'\ndescription = '{HOSTILE}'\n\
         [[proposal]]\nname = 'Other'\nrules.first_move = 'defenders'"
    );
    let page = Fixture::played(&file).page();
    assert_has(&page, "&lt;/script&gt;&lt;!--&lt;img src=x onerror=&quot;alert(1)&quot;&gt;");
    assert_eq!([page.matches("<script").count(), page.matches("</script").count()], [2, 2]);
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains(" src=\""));
    assert!(page.split(" href=\"").skip(1).all(|link| link.starts_with('#') || link.starts_with("data:")));
}

#[test]
fn a_balance_page_has_every_chart() {
    let page = Fixture::played("kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nnodes = [50, 100]\nmax_games = 40\nrules.move_limit = 12\nproofs = false").page();
    let titles = [
        "Score against strength",
        "As the games came in",
        "How long games last",
        "How games end",
        "Why they are drawn",
        "Score by first move",
        "Where men are taken",
        "Where the king escapes",
    ];
    titles.iter().for_each(|title| assert_has(&page, &format!("<h4>{title}</h4>")));
    assert!(!page.contains("NaN") && !page.contains("inf%"));
}

#[test]
fn proposals_whose_names_give_one_slug_get_their_own_weights_files() {
    let file = "kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nnodes = 30\nmax_games = 2\nproofs = false\ntune.max_games = 40\n\
                [[proposal]]\nname = '../x'\n[[proposal]]\nname = '<X>'\nrules.first_move = 'defenders'";
    let (fixture, folder) = (Fixture::played(file), tempfile::tempdir().unwrap());
    let written = bismar_report::write_folder(&fixture.report, &fixture.store, folder.path()).unwrap();
    let expected = ["report.html", "report.json", "weights/x_1.toml", "weights/x_2.toml"];
    assert_eq!(written, expected.map(|name| folder.path().join(name)));
    assert!(written.iter().all(|path| path.is_file()));
}

#[test]
fn a_tunes_page_shows_its_weights_and_still_opens_once_they_cannot_be_read() {
    // The candidate wins every game, so each generation is kept.
    let file = "kind = 'tune'\nvariant = 'brandubh'\nnodes = 30\nweights = 'untuned'\nmax_games = 400";
    let mut fixture = Fixture::run(file, |store, ticket, _, _| match &ticket.job {
        Job::Play(play) if play.games.len() == 2 => Output::Games(vec![in_turn("a", 0), in_turn("b", 0)]),
        _ => bismar_arena::run(ticket, store).unwrap(),
    });
    let page = fixture.page();
    for part in ["Elo by generation", "Pairs of games", "<tr><td>eval.", "king_square, tuned from zero"] {
        assert_has(&page, part);
    }
    fixture.store.blobs.values_mut().for_each(Vec::clear);
    assert_has(&fixture.page(), "This release cannot read the tune's weights");
}

#[test]
fn a_chess_family_report_has_no_words_of_tafl() {
    let fixture = Fixture::played(
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'minishogi'\nnodes = 50\nmax_games = 4\nproofs = false",
    );
    let page = fixture.page();
    assert_has(&page, "Score by first move");
    assert_has(&page, r#""hands":[["#);
    for word in ["ttacker", "efender", "ortress", "escape", "OTN", "mirror images"] {
        assert!(!page.contains(word) && !fixture.text().contains(word), "{word}");
    }
}

#[test]
fn a_page_names_the_rule_that_changed_no_game_and_counts_the_kings_that_were_taken() {
    let file = "kind = 'balance'\nweights = 'untuned'\nvariant = 'brandubh'\nnodes = 200\nmax_games = 6\nproofs = false\n\
                rules = { move_limit = 900, king_range = 1 }\nside_b.engine = 'random'";
    let page = Fixture::played(file).page();
    assert!(page.contains("of 6 games depended on <code>move_limit = 900</code>."));
    let king = page.split_once("<td>Defenders: king").unwrap().1;
    assert_ne!(king.split("<td>").nth(3), Some("never"));
}

#[test]
fn the_text_and_the_json_explain_a_game_as_the_page_does() {
    let fixture = Fixture::played(
        "kind = 'balance'\nweights = 'untuned'\nvariant = 'brandubh'\nnodes = 40\nmax_games = 100\nproofs = false\n\
         explain = true\nrules.move_limit = 900",
    );
    let json = serde_json::to_value(bismar_report::json(&fixture.report, &fixture.store)).unwrap();
    let (causes, games) = (&json["causes"][0], |it: &serde_json::Value| {
        it.as_array().unwrap().iter().flat_map(|it| it.as_u64()).sum::<u64>()
    });
    let first_moves =
        Vec::from_iter(causes["first_moves"].as_array().unwrap().iter().map(|line| games(&line["counts"])));
    assert!(first_moves.len() == 5 && first_moves.iter().all(|&games| games >= 2), "{first_moves:?}");
    assert_eq!(first_moves.iter().sum::<u64>() + 4, fixture.report.games);
    assert_eq!(["a", "b"].map(|side| games(&causes["skill"]["stronger"][side]["counts"])), [2, 2]);
    assert_eq!(
        causes["rules"]["changes"][0],
        serde_json::json!({ "rule": "move_limit = 900", "relied": 0, "limited": 0 })
    );
    for told in [
        "depended on `move_limit = 900`",
        "With 4 times its opponent's nodes",
        "Score by first move",
        "Defenders: king",
    ] {
        assert_has(&fixture.text(), told);
    }
    for shown in
        ["Does skill pay?", "The game is drawn after 900 plies without a capture.", "The moves of the king"]
    {
        assert_has(&fixture.page(), shown);
    }
}
