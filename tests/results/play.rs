//! Playing in a real browser: by mouse on a desktop, by finger on a phone, and by keyboard alone.

use bismar_test_support::process::json;

use crate::chromium::{Browser, ENTER, wait_until};
use crate::site::Site;

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Mouse,
    Finger,
    Keyboard,
}

/// Each move is what is picked for it. A word that is no cell is a piece in hand.
const GAMES: [(&str, &str, &str); 3] = [
    ("crazyhouse", "e2-e4 f7-f5 e4-f5 g7-g5 pawn-a6 b7-b6 d1-h5", "Qh5#"),
    ("glinski", "e1-c3 e10-c6 b1-b2 b7-b6 f3-b1 e7-e6 c3-f9", "Qxf9#"),
    ("progressive-scottish", "e2-e4 f7-f6 g7-g5 d1-h5", "Qh5#"),
];

struct Player<'a>(&'a Browser, Input);

impl Player<'_> {
    fn wait_for_turn(&self) {
        let is_ready = || self.0.evaluate("document.querySelector('#play').ariaBusy") == "false";
        assert!(wait_until(is_ready), "{} {:?}", self.0.text("#fault"), self.0.console_errors());
    }

    fn open(&self, site: &Site, address: &str) {
        self.0.open("about:blank");
        self.0.open(&format!("{}/play#{address}", site.url));
        self.wait_for_turn();
    }

    fn make(&self, picks: &str) {
        let (Player(browser, input), (from, to)) = (self, picks.split_once('-').unwrap());
        let [from, to] = [from, to].map(|name| match name.ends_with(char::is_numeric) {
            true => format!("[data-cell={name}]"),
            false => format!("[aria-label='Drop a {name}']"),
        });
        match input {
            Input::Finger => browser.drag(&from, &to),
            Input::Mouse => {
                browser.click(&from);
                assert!(browser.count(".legal") > 0, "the moves of {from} are shown");
                browser.click(&to);
            }
            Input::Keyboard => {
                if from.contains("Drop") {
                    self.press(&from)
                } else {
                    browser.pick_by_keys("#board", &from)
                }
                browser.pick_by_keys("#board", &to);
            }
        }
        self.wait_for_turn();
    }

    fn press(&self, button: &str) {
        if self.1 == Input::Keyboard {
            self.0.tab_to(button);
            self.0.press(ENTER);
        } else {
            self.0.click(button);
        }
    }
}

fn plays_every_sort_of_game_to_its_end(input: Input) {
    let (browser, site) =
        (Browser::start(), Site::play("extends = 'brandubh'\ntitle = 'Swift king'\nmove_limit = 6"));
    let player = Player(&browser, input);
    if input == Input::Finger {
        browser.emulate_phone();
    }
    player.open(&site, "");
    assert_eq!(browser.text("h1"), "Swift king");
    while !["win", "Draw"].iter().any(|end| browser.text("#status").contains(end)) {
        player.press("#hint");
        browser.wait_for("#status", "Try ");
        player.make(browser.text("#status").rsplit_once("Try ").unwrap().1.trim_end_matches('.'));
    }
    player.press("#save");
    std::fs::write(site.folder.path().join("saved.otg"), browser.downloaded("swift-king.otg")).unwrap();
    let replayed = json(&mut site.command(&["replay", "saved.otg", "--json"]));
    assert!(
        replayed["plies"] == browser.count("#moves button") && replayed["result"].is_string(),
        "{replayed}"
    );

    for (variant, moves, last) in GAMES {
        player.open(&site, &format!("variant={variant}&opponent=friend"));
        moves.split(' ').for_each(|picks| player.make(picks));
        browser.wait_for("#status", "White pieces win: checkmate.");
        assert_eq!(browser.text("#moves [aria-current]"), last);
        assert!(browser.fits_the_screen(), "{variant}");
    }

    player.open(&site, "variant=chess&opponent=friend&position=k7/7P/8/8/8/8/8/K7+w");
    player.make("h7-h8");
    assert_eq!(browser.count("#choices button"), 4);
    player.press("#choices button:nth-child(2)");
    browser.wait_for("#status", "and is now a");
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_person_plays_with_a_mouse() {
    plays_every_sort_of_game_to_its_end(Input::Mouse);
}

#[test]
#[ignore = "needs Chromium"]
fn a_person_plays_by_dragging_on_a_phone() {
    plays_every_sort_of_game_to_its_end(Input::Finger);
}

#[test]
#[ignore = "needs Chromium"]
fn a_person_plays_by_keyboard_alone() {
    plays_every_sort_of_game_to_its_end(Input::Keyboard);
}

#[test]
#[ignore = "needs Chromium"]
fn a_game_survives_a_reload_a_new_game_and_an_illegal_move_and_can_be_taken_back() {
    let (browser, site) = (Browser::start(), Site::start(""));
    let (player, plies) = (Player(&browser, Input::Mouse), || browser.count("#moves button"));
    player.open(&site, "variant=xiangqi&side=b&chances");
    assert_eq!(plies(), 1);
    browser.wait_for("#chances", "%");
    browser.fill("#typed", &format!("a10a1{ENTER}"));
    browser.wait_for("#fault", "a10a1");
    player.make("a10-a9");
    browser.navigate("refresh");
    player.wait_for_turn();
    assert_eq!(plies(), 3);
    browser.click("#new-game");
    assert!(wait_until(|| plies() == 1));
    browser.navigate("back");
    assert!(wait_until(|| plies() == 3));
    browser.click("#take-back");
    assert!(wait_until(|| plies() == 1));
}
