//! The pages in a real browser.

use std::collections::BTreeSet;

use bismar_test_support::process::{json, succeeds};
use serde_json::json;

use crate::access::ADMIN;
use crate::chromium::{Browser, END, LEFT, RIGHT};
use crate::site::Site;
use crate::{HOSTILE, small_experiment};

const STATUS: &str = "game-viewer .status";

#[test]
#[ignore = "needs Chromium"]
fn a_designer_edits_an_array_submits_it_and_steps_through_a_game() {
    let browser = Browser::start();
    let mut site = Site::start(ADMIN);
    browser.open(&format!("{}/sign-in", site.url));
    browser.fill("[name=token]", &site.token("designer", "submitter"));
    browser.click(".primary");
    browser.wait_for("main", "There are none yet.");
    browser.click("nav [href='/new']");
    design(&browser);

    browser.click("#submit");
    browser.wait_for(".headline", "No games have been counted yet.");
    assert_eq!(browser.text("h1"), HOSTILE);
    browser.click("[value=pause]");
    browser.wait_for("#status", "Paused");
    browser.click("[value=cancel]");
    browser.accept_dialog();
    browser.wait_for("#status", "Cancelled");
    browser.click("[value=resume]");
    browser.wait_for("#status", "Running");

    browser.evaluate("window.wasNotReloaded = true");
    site.add_worker(HOSTILE);
    browser.wait_for("#status", "Finished");
    browser.wait_for("#heading", "finished · 12 games");
    assert_eq!(browser.evaluate("window.wasNotReloaded"), true);
    let id = browser.evaluate("location.pathname.split('/').pop()").as_str().unwrap().to_owned();
    let start = &json(&mut site.command(&["game", &id, "0", "--json"]))["start"];
    assert_eq!(start, "/3t3/1t1t1t1/3T3/ttTKTtt/3T3/1t1t1t1/3t3/ attackers");
    browser.click("[data-watch]");
    step_through(&browser, &site, &id);

    browser.click("#status [href$=games]");
    browser.wait_for("h1", "12 games");
    browser.evaluate("window.wasNotReloaded = true");
    browser.click(".games [data-key='0-7']");
    browser.wait_for("[data-part=caption]", "Game 7:");
    assert_eq!(browser.evaluate("window.wasNotReloaded && document.activeElement.dataset.key"), "0-7");
    step_through(&browser, &site, &id);
    browser.press(LEFT);
    let (shown, link) =
        (browser.text(STATUS), browser.evaluate("document.querySelector('[data-part=link]').href"));
    browser.open("about:blank");
    browser.open(link.as_str().unwrap());
    browser.wait_for(STATUS, &shown);
    browser.click("[data-part=play]");
    browser.wait_for("#status", shown.split_inclusive('.').next().unwrap());

    browser.click("nav [href='/workers']");
    browser.wait_for("#workers td", HOSTILE);
    browser.emulate_phone();
    for page in ["/", "/workers", &format!("/experiments/{id}/games"), &format!("/experiments/{id}")] {
        browser.open(&format!("{}{page}", site.url));
        assert!(browser.fits_the_screen(), "{page} fits a phone");
    }
    browser.click("[data-watch]");
    let is_in_view = "(({ top, bottom }) => top >= 0 && bottom <= innerHeight)(document.querySelector('game-viewer .board').getBoundingClientRect())";
    assert_eq!(browser.evaluate(is_in_view), true);
    assert_eq!(browser.console_errors(), [""; 0]);
    browser.click("nav button");
    browser.wait_for("h1", "Sign in");
}

/// Adds four attackers with one click, and makes and mends two faults on the way.
fn design(browser: &Browser) {
    browser.wait_for("#summary", "Ready");
    browser.fill("#name", HOSTILE);
    browser.fill("#nodes", "100");
    browser.fill("#max_games", "0");
    browser.wait_for("#max_games-box .fault", "max_games");
    browser.fill("#max_games", "12");
    browser.click("[data-cell=b2]");
    browser.wait_for("#tally", "Attackers: 12");
    browser.click("[data-cell=d4]");
    browser.wait_for("#array-box .fault", "king");
    browser.click("[name=brush][value=K]");
    browser.click("[data-cell=d4]");
    browser.click("#rule-king_arms [value=unarmed]");
    browser.wait_for("#file", "rules.king_arms = \"unarmed\"");
    browser.wait_for("#summary", "Ready: 1 proposal, and at most 12,020 games.");
    assert_eq!(browser.count(".fault"), 0);

    browser.click("#download");
    assert_eq!(browser.downloaded("experiment.toml"), browser.text("#file"));

    // One fixed player spares the test a panel's training.
    browser.fill("#file", &format!("weights = 'shipped'\n{}", browser.text("#file")));
    browser.wait_for("#summary", "Ready: 1 proposal, and at most 12 games.");
}

/// Steps through the viewer's game by keyboard, and checks what it shows against `bismar game`.
fn step_through(browser: &Browser, site: &Site, id: &str) {
    let note = browser.text(".games [aria-current] small");
    let (number, _) = note.split_once(" · game ").unwrap().1.split_once(',').unwrap();
    let game = json(&mut site.command(&["game", id, number, "--json"]));
    browser.wait_for(STATUS, "The start.");
    assert_eq!(shown_men(browser), men_of(game["start"].as_str().unwrap()));
    [RIGHT, RIGHT, RIGHT, LEFT].into_iter().for_each(|key| browser.press(key));
    browser.wait_for(STATUS, "Move 1, defenders: ");
    assert!(browser.text(STATUS).contains(game["moves"][1].as_str().unwrap()));
    assert_eq!(browser.count("game-viewer .trail"), 1);
    browser.press(END);
    browser.wait_for(STATUS, &format!("after {} plies", game["plies"]));
    assert_eq!(shown_men(browser), men_of(game["position"].as_str().unwrap()));
}

/// The men on the viewer's board of seven ranks, as file, rank and letter.
fn shown_men(browser: &Browser) -> BTreeSet<(usize, usize, char)> {
    let men = browser.evaluate(
        "[...document.querySelectorAll('game-viewer use[x]')].map(({ x, y, href }) =>
           [(x.baseVal.value - 5) / 10, (65 - y.baseVal.value) / 10, 'tTK'[href.baseVal.at(-1)]])",
    );
    serde_json::from_value(men).unwrap()
}

fn men_of(position: &str) -> BTreeSet<(usize, usize, char)> {
    let points = |text: &str| -> Vec<char> {
        text.chars()
            .flat_map(|sign| sign.to_digit(10).map_or(vec![sign], |gap| vec!['.'; gap as usize]))
            .collect()
    };
    let ranks = position.split('/').skip(1).take(7).map(points).enumerate();
    let all = ranks
        .flat_map(|(rank, signs)| signs.into_iter().enumerate().map(move |(file, sign)| (file, rank, sign)));
    all.filter(|(_, _, sign)| *sign != '.').collect()
}

#[test]
#[ignore = "needs Chromium"]
fn the_saved_report_works_alone_and_filters_its_games() {
    let browser = Browser::start();
    let mut site = Site::start("");
    site.add_worker("one");
    let id = site.finish(&small_experiment().replace(
        "name = 'Defenders first'\nrules.first_move = 'defenders'",
        "name = 'Short'\nrules.move_limit = 10",
    ));
    succeeds(&mut site.command(&["report", &id, "--out", "mail"]));
    browser.open(&format!("file://{}/mail/report.html", site.folder.path().display()));
    assert_eq!(browser.text("h1"), HOSTILE);
    browser.click("#proposal-0 [data-watch]");
    step_through(&browser, &site, &id);

    let visible = || {
        browser.evaluate(
            "[...document.querySelectorAll('.games li:not([hidden])')].map(li => li.dataset.result)",
        )
    };
    browser.click("[data-filter=group] [value=Short]");
    browser.click("[data-filter=result] [value=draw]");
    assert!(visible().as_array().unwrap().iter().all(|result| result == "draw") && visible() != json!([]));
    browser.click("[data-filter=ending] [value=escape]");
    assert_eq!((visible(), browser.count("[data-part=none]:not([hidden])")), (json!([]), 1));
    assert_eq!(browser.evaluate("performance.getEntriesByType('resource').length"), 0);
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_refresh_keeps_the_buttons_that_a_click_may_be_on() {
    let (browser, mut site) = (Browser::start(), Site::start(""));
    let id =
        site.submit(&small_experiment().replace("max_games = 12", "max_games = 900000\nstop_early = false"));
    browser.open(&format!("{}/experiments/{id}", site.url));
    browser.evaluate("window.pause = document.querySelector('[value=pause]')");
    site.add_worker("one");
    browser.wait_for(".headline", "So far");
    assert_eq!(browser.evaluate("window.pause.isConnected"), true);
}

#[test]
#[ignore = "needs Chromium"]
fn a_page_of_another_origin_cannot_cancel_an_experiment() {
    let browser = Browser::start();
    let site = Site::start("");
    let id = site.submit(&small_experiment());
    let form = format!(
        "<form method=post action={}/experiments/{id}/state><button name=action value=cancel>Go</button>",
        site.url
    );
    std::fs::write(site.folder.path().join("other.html"), form).unwrap();
    browser.open(&format!("file://{}/other.html", site.folder.path().display()));
    browser.click("button");
    browser.wait_for("body", "another origin");
    assert_eq!(site.state(&id), "running");
}

#[test]
#[ignore = "needs Chromium"]
fn the_viewer_names_the_pieces_and_shows_the_men_in_hand() {
    let browser = Browser::start();
    let mut site = Site::start("");
    site.add_worker("one");
    let id = site.finish(
        "kind = 'balance'\nweights = 'shipped'\nvariant = 'minishogi'\nnodes = 200\nmax_games = 1\nproofs = false\n\
         position = '3sk/4p/5/5/K3R[GG] w - - 0 1'\nrules = { must_capture = 'always' }\nopenings.plies = 0",
    );
    browser.open(&format!("{}/experiments/{id}/games", site.url));
    browser.wait_for("[data-part=hands]", "×2");
    browser.click("[data-press=ArrowRight]");
    browser.wait_for(STATUS, "Rxe4+ (rook), taking the pawn on e4.");
    assert_eq!([".captured", ".moves [aria-current].takes"].map(|mark| browser.count(mark)), [1, 1]);
    let in_hand = "[...document.querySelectorAll('.hand svg')].map(man => man.ariaLabel).sort()";
    assert_eq!(browser.evaluate(in_hand), json!(["gold general", "pawn"]));
    assert_eq!(browser.console_errors(), [""; 0]);
}
