//! Drawing a game in a real browser, and never losing it.

use crate::access::ADMIN;
use crate::chromium::{Browser, DOWN, ENTER, wait_until};
use crate::site::Site;

fn settle(browser: &Browser) {
    assert!(wait_until(|| browser.evaluate("document.querySelector('#form').ariaBusy") == "false"));
}

fn sign_in(browser: &Browser, token: &str) {
    browser.fill("[name=token]", &format!("{token}{ENTER}"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_new_piece_gets_a_verdict_on_a_phone_with_no_toml_typed() {
    let (browser, site) = (Browser::start(), Site::play("extends = 'gardner'"));
    browser.emulate_phone();
    browser.open(&format!("{}/new", site.url));
    browser.click("#add-piece");
    browser.wait_for("#piece-words", "It never moves.");
    browser.fill("#piece-name", "ox");
    browser.click("#steps [data-pick='0,2']");
    browser.wait_for("#piece-words", "It leaps two squares along a rank or file.");
    browser.fill("#piece-moves", "D F");
    browser.wait_for("#piece-words", "or steps one square diagonally");
    assert_eq!(browser.count("#steps .reach"), 8);
    browser.click("#array [data-cell=b1]");
    browser.wait_for("#outcome", "Ox, a new piece");
    browser.click("#weights [value=shipped]");
    browser.fill("#nodes", "100");
    browser.fill("#max_games", "40");
    browser.wait_for("#summary", "at most 40 games. It takes roughly");
    assert!(browser.fits_the_screen());

    browser.click("#submit");
    browser.wait_for("#status", "Finished");
    browser.wait_for(".headline", "In the hands of one player");
    browser.wait_for("#rules", "It leaps two squares along a rank or file, or steps one square diagonally.");
    browser.click("#status [href^='/play']");
    browser.wait_for("#sheet", "Ox");
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_new_piece_gets_a_verdict_by_keyboard_alone() {
    let (browser, site) = (Browser::start(), Site::play("extends = 'gardner'"));
    let key = |selector: &str, keys: &str| {
        browser.tab_to(selector);
        browser.press(keys);
        settle(&browser);
    };
    browser.open(&format!("{}/new", site.url));
    settle(&browser);
    key("#view-find", "castling wins");
    key("#add-piece", ENTER);
    browser.pick_by_keys("#steps", "[data-pick='1,1']");
    browser.wait_for("#piece-words", "It steps one square diagonally.");
    key("#weights", DOWN);
    key("#nodes", "100");
    key("#max_games", "40");
    browser.pick_by_keys("#array", "[data-cell=b1]");
    browser.wait_for("#outcome", "Piece Z, a new piece");
    browser.tab_to("#submit");
    browser.press(ENTER);
    browser.wait_for("#status", "Finished");
}

#[test]
#[ignore = "needs Chromium and PostgreSQL"]
fn nothing_is_lost_to_a_reload_to_going_back_or_to_a_lost_sign_in() {
    let (browser, site) = (Browser::start(), Site::start_secure(ADMIN));
    let token = site.token("designer", "submitter");
    browser.open(&format!("{}/new", site.url));
    sign_in(&browser, &token);
    browser.wait_for("#summary", "Ready");
    browser.fill("#file", &format!("# By hand\nseed = 7\n{}", browser.text("#file")));
    browser.fill("#name", "Mine");
    browser.fill("#nodes", "200,500");
    browser.wait_for("#nodes-box .fault", "write 200500, or 200 500");
    browser.fill("#nodes", "200, 500");
    browser.fill("#max_games", "2,000");
    browser.click("#start [value=tablut]");
    browser.click("#add-proposal");
    browser.wait_for("#file", "Proposal 2");
    browser.click("#rule-king_arms [value=unarmed]");
    browser.click("#remove-proposal");
    settle(&browser);
    assert!(!browser.text("#file").contains("unarmed"));
    browser.click("#undo");
    browser.wait_for("#file", "unarmed");

    let whole = browser.text("#file");
    for kept in ["# By hand\nseed = 7", "name = \"Mine\"", "nodes = [200, 500]", "max_games = 2000", "tablut"]
    {
        assert!(whole.contains(kept), "{kept} is not in {whole}");
    }
    let is_whole = || {
        browser.wait_for("#summary", "Ready: 2 proposals");
        assert_eq!(
            ["#file", "#name", "#nodes", "#start"].map(|it| browser.text(it)),
            [&whole, "Mine", "200 500", "tablut"]
        );
    };
    browser.navigate("refresh");
    is_whole();
    browser.click("nav [href='/workers']");
    browser.wait_for("h1", "Workers");
    browser.navigate("back");
    is_whole();

    browser.forget_cookies();
    browser.fill("#margin", "10%");
    browser.click("#signed-out:not([hidden]) a");
    sign_in(&browser, &token);
    browser.wait_for("#file", "margin = 0.1");
    let submitted = browser.text("#file");
    browser.click("#submit");
    browser.click("#status [href^='/new']");
    browser.wait_for("#summary", "Ready: 2 proposals");
    assert_eq!(browser.text("#file"), submitted);

    browser.open(&format!("{}/play#variant=chess&opponent=friend&moves=e4", site.url));
    browser.wait_for("#status", "e4");
    browser.forget_cookies();
    browser.navigate("refresh");
    sign_in(&browser, &token);
    browser.wait_for("#status", "e4");
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_comes_from_an_ini_file_and_its_knobs_from_menus() {
    let (browser, site) = (Browser::start(), Site::start(""));
    let ini = site.folder.path().join("variants.ini");
    std::fs::write(&ini, "\u{feff}[plain:chess]\r\n\r\n[quick:chess]\r\nstalemateValue = loss\r\n").unwrap();
    browser.open(&format!("{}/new", site.url));
    browser.upload("#upload", &ini);
    browser.click("dialog button:nth-of-type(2)");
    browser.wait_for("#rule-stalemate select", "loss");
    browser.click("#question [value=design]");
    browser.click("#add-knob [value='pieces.N.moves']");
    browser.fill("#vary-rules-pieces-N-moves", "N, NW");
    browser.wait_for("#file", "vary.rules.pieces.N.moves = [\"N\", \"NW\"]");
    browser.wait_for("#summary", "Ready");
    assert_eq!(browser.console_errors(), [""; 0]);
}
