//! The words say only what the numbers show.

use bismar_experiment::Status;
use bismar_ticket::{GameRecord, Job, Limit, Player, Ticket};

use crate::fixture::{Fixture, assert_has, in_turn};

/// A balance experiment whose proposals, P0, P1 and so on, have these patterns of results.
fn balance(settings: &str, patterns: &[&str]) -> Fixture {
    let proposal = |index| format!("[[proposal]]\nname = 'P{index}'\nrules.move_limit = {}\n", 100 + index);
    let proposals: String = (0..patterns.len()).map(proposal).collect();
    let file = format!(
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nmargin = 0.1\nproofs = false\n{settings}\n{proposals}"
    );
    Fixture::scripted(&file, |proposal, number, _| in_turn(patterns[proposal], number))
}

/// What is said of the results, before the account of the method defines its terms.
fn findings(fixture: &Fixture) -> String {
    fixture.text().split("Both sides are played").next().unwrap().to_owned()
}

fn nodes(ticket: &Ticket) -> Limit {
    match &ticket.job {
        Job::Play(play) if let Player::Searcher(searcher) = &play.games[0].a => searcher.limit,
        _ => panic!("the ticket has no searcher"),
    }
}

#[test]
fn the_answer_names_the_balanced_proposal_and_why_the_others_fail() {
    let text = balance("", &["aaab", "ab", "bbba", "="]).text();
    assert_has(
        &text,
        "In the hands of one player: P1 is the fairest. It is balanced: the attackers score between 4",
    );
    assert_has(&text, "P0 strongly favours the attackers. P2 strongly favours the defenders. P3 is drawish.");
}

#[test]
fn a_drawish_proposal_is_never_called_balanced() {
    let fixture = balance("nodes = [100, 400]\nstop_early = false\nmax_games = 300", &["="]);
    assert_has(&fixture.text(), "P0 is drawish");
    assert!(!findings(&fixture).to_lowercase().contains("balanced"));
    assert!(!fixture.page().contains(">Balanced<"));
}

#[test]
fn too_few_games_give_no_verdict_and_the_cost_of_one() {
    let text = balance("max_games = 20", &["ab", "aab"]).text();
    assert_has(&text, "P0 looks the fairest. It is undecided: the attackers score between");
    assert_has(&text, "more games: set `max_games = ");
}

#[test]
fn the_games_to_ask_for_allow_for_the_effort() {
    let asked = |keys| -> u64 {
        let text = balance(keys, &["aab"]).text().replace('\n', " ");
        text.split("`max_games = ").nth(1).unwrap().split('`').next().unwrap().parse().unwrap()
    };
    assert_eq!(asked("max_games = 40\neffort = 0.5"), 2 * asked("max_games = 20"));
}

#[test]
fn a_race_names_its_leader_even_if_that_is_unfair() {
    let text = balance("goal = 'fairest'", &["aaaaaaaaab", "aab", "b"]).text();
    assert_has(
        &text,
        "P1 is the fairest of the 3 proposals, to within 2 points. It moderately favours the attackers",
    );
}

#[test]
fn a_race_of_drawish_proposals_has_no_leader() {
    let text = findings(&balance("goal = 'fairest'", &["=", "====a"]));
    assert_has(&text, "The race has no leader, because every proposal in it is drawish.");
    assert!(!text.contains("fairest") && !text.contains("may yet"));
}

#[test]
fn a_verdict_that_moves_with_strength_is_the_headline() {
    let file =
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'brandubh'\nnodes = [100, 400]\nproofs = false";
    let script = |_, number, ticket: &Ticket| {
        in_turn(if nodes(ticket) == Limit::Nodes(100) { "bbba" } else { "aaab" }, number)
    };
    let text = Fixture::scripted(file, script).text();
    assert_has(
        &text,
        "favours one side or the other, as the players' strength decides: at 400 nodes the attackers",
    );
    assert_has(&text, "at 100 and 400 nodes a move");
}

#[test]
fn a_proof_leaves_no_score_to_give_and_added_rules_are_named() {
    let file = "kind = 'balance'\nweights = 'shipped'\nvariant = 'perkis19'\nmargin = 0.2\n[[proposal]]\nname = 'Murray'";
    let fixture = Fixture::scripted(file, |_, number, _| in_turn("ab", number));
    let (text, page) = (fixture.text(), fixture.page());
    assert_has(
        &text,
        "runs for the edge. Murray is broken: the defenders can force a fortress, which draws.",
    );
    assert_has(&text, "Proved: Murray has a forced fortress. Whatever the attackers do");
    assert_has(&text, "200 plies without a capture draws");
    assert!(text.find("One line:").unwrap() < text.find("Won / drawn / lost").unwrap());
    assert_has(&page, "Proved: a forced fortress");
    assert_has(&page, "The marked men are the wall of a fortress.");
}

#[test]
fn an_anchor_is_no_flaw_where_waiting_loses() {
    let fixture = Fixture::scripted(
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'copenhagen'\nmargin = 0.2\nproofs.nodes = 20000",
        |_, number, _| in_turn("ab", number),
    );
    assert!(!fixture.text().contains("anchor"));
    assert_has(&fixture.page(), "It has a forced anchor");
}

#[test]
fn warnings_about_many_proposals_do_not_bury_the_general_ones() {
    let fixture = balance("max_games = 40\nside_a.weights = 'untuned'", &["="; 12]);
    assert_eq!(fixture.text().matches("Warning: P").count(), 8);
    assert_has(&fixture.text(), "more warnings about other proposals");
    assert!(
        fixture.page().find("has untuned weights").unwrap() < fixture.page().find("more cautions").unwrap()
    );
}

#[test]
fn a_verdict_that_all_share_is_said_once() {
    assert_has(
        &balance("", &["aaab", "aaaab", "aaabaaaab"]).text(),
        "All 3 proposals strongly favour the attackers.",
    );
}

#[test]
fn an_unfinished_report_says_so() {
    let mut fixture = balance("", &["aaab"]);
    fixture.report.state = Status::Cancelled;
    assert_has(&fixture.text(), "So far: In the hands of one player: P0 strongly favours the attackers");
}

#[test]
fn a_match_is_told_from_the_candidates_view() {
    let text = |settings: &str, pattern| {
        let file = format!(
            "kind = 'match'\nvariant = 'brandubh'\nmax_games = 400\n{settings}\n[candidate]\nnodes = 50"
        );
        Fixture::scripted(&file, |_, number, _| in_turn(pattern, number)).text()
    };
    assert_has(&text("", "abaa"), "The candidate is stronger than the baseline: +1");
    assert_has(&text("", "abaa"), "With the attackers 200 200 0 0 100% With the defenders 200 100 0 100 50%");
    assert_has(&text("", "babb"), "The candidate is weaker than the baseline: −2");
    assert_has(&text("", "abba"), "Neither player is shown to be stronger");
    assert_has(&text("sprt = { elo0 = 0, elo1 = 50 }", "abaa"), "The candidate passed its test");
}

#[test]
fn a_tune_that_gained_nothing_says_so() {
    let file = "kind = 'tune'\nmethod = 'spsa'\nvariant = 'brandubh'\nmax_games = 100";
    let fixture = Fixture::scripted(file, |_, number, _| in_turn("a", number));
    assert_has(&fixture.text(), "The tune gained nothing.");
    assert_has(&fixture.page(), "hardly moved");
}

#[test]
fn findings_of_another_kind_than_the_plan_are_called_damaged() {
    let run = |kind: &str| {
        let file = format!("kind = '{kind}'\nvariant = 'brandubh'\nweights = 'untuned'\nmax_games = 2");
        Fixture::scripted(&file, |_, number, _| in_turn("ab", number))
    };
    let mut fixture = run("balance");
    fixture.report.plan = run("match").report.plan;
    assert_has(&fixture.text(), "This report is damaged");
    assert_has(&fixture.page(), "This report is damaged");
}

#[test]
fn draws_are_told_by_their_causes_only_if_one_is_known() {
    let text = |cause: Option<&str>| {
        let file = "kind = 'balance'\nvariant = 'brandubh'\nweights = 'untuned'\nmax_games = 20";
        let game = |number| GameRecord { draw_cause: cause.map(str::to_owned), ..in_turn("d", number) };
        Fixture::scripted(file, |_, number, _| game(number)).text()
    };
    assert_has(&text(Some("anchor")), "Of the draws:");
    assert!(!text(None).contains("known cause"));
}
