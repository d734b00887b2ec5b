//! Headless Chromium, driven through ChromeDriver's WebDriver protocol.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::http;

/// Long enough for a badly overloaded machine.
const PATIENCE: Duration = Duration::from_secs(300);

/// WebDriver's name for the field that identifies an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub const LEFT: &str = "\u{e012}";
pub const RIGHT: &str = "\u{e014}";
pub const UP: &str = "\u{e013}";
pub const DOWN: &str = "\u{e015}";
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const END: &str = "\u{e010}";

/// They keep the browser from calling anyone but the pages under test.
const FLAGS: [&str; 9] = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Browser {
    driver: Child,
    session: String,
    /// The profile, and whatever is downloaded.
    pub folder: TempDir,
}

fn on_path(names: &[&str]) -> Option<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    names
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .find(|path| path.is_file())
}

impl Browser {
    pub fn start() -> Browser {
        let chromium = on_path(&["chromium", "chromium-browser"]).expect("chromium is on the PATH");
        let driver = on_path(&["chromedriver"]).expect("chromedriver is on the PATH");
        let mut driver = Command::new(driver).arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            line.split_once("successfully on port ")?.1.trim_end_matches('.').parse::<u16>().ok()
        });
        std::thread::spawn(move || lines.count());
        let session = format!("http://127.0.0.1:{}/session", port.expect("ChromeDriver names its port"));
        let mut browser = Browser { driver, session, folder: tempfile::tempdir().unwrap() };

        let folder = browser.folder.path();
        let mut flags = Vec::from(FLAGS.map(str::to_owned));
        flags.extend([
            format!("--user-data-dir={}", folder.join("profile").display()),
            "--window-size=1280,1000".to_owned(),
        ]);
        flags.extend(is_root(folder).then(|| "--no-sandbox".to_owned()));
        let options =
            json!({ "binary": chromium, "args": flags, "prefs": { "download.default_directory": folder } });
        let wanted = json!({ "acceptInsecureCerts": true, "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "ALL" } });
        let started = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session = format!("{}/{}", browser.session, started["sessionId"].as_str().unwrap());
        browser
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    /// The value of a JavaScript expression, or of the promise that it gives.
    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    pub fn count(&self, selector: &str) -> u64 {
        self.evaluate(&format!("document.querySelectorAll({}).length", json!(selector))).as_u64().unwrap()
    }

    /// The text or value of the first element that `selector` finds, or nothing.
    pub fn text(&self, selector: &str) -> String {
        let found = self.evaluate(&format!(
            "(it => it?.value || it?.textContent)(document.querySelector({}))",
            json!(selector)
        ));
        found.as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str, text: &str) {
        let is_shown = wait_until(|| self.text(selector).contains(text));
        assert!(
            is_shown,
            "{selector} says `{}`, not `{text}`\n{:?}",
            self.text(selector),
            self.console_errors()
        );
    }

    /// A real click, which fails if the element is hidden or covered.
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    /// Replaces the text of a field, key by key.
    pub fn fill(&self, selector: &str, text: &str) {
        self.act(selector, "clear", json!({}));
        self.act(selector, "value", json!({ "text": text }));
    }

    /// Chooses a file for a field that takes one.
    pub fn upload(&self, selector: &str, path: &std::path::Path) {
        self.act(selector, "value", json!({ "text": path }));
    }

    /// Presses keys, one after another, wherever the focus is.
    pub fn press(&self, keys: &str) {
        let stroke = |key: char| ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        let strokes = Vec::from_iter(keys.chars().flat_map(stroke));
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keyboard", "actions": strokes }] }),
        );
    }

    /// Presses Tab until an element has the focus.
    #[track_caller]
    pub fn tab_to(&self, selector: &str) {
        let has_focus =
            || self.evaluate(&format!("document.activeElement.matches({})", json!(selector))) == true;
        let arrives = (0..400).any(|_| {
            has_focus() || {
                self.press(TAB);
                false
            }
        });
        assert!(arrives, "Tab does not reach {selector}");
    }

    /// Picks a cell of a board by the arrow keys and space.
    #[track_caller]
    pub fn pick_by_keys(&self, board: &str, cell: &str) {
        self.tab_to(board);
        let way = format!(
            "(([from, to]) => [to.x - from.x, to.y - from.y].map(Math.round))(['.cursor', {}].map(it => document.querySelector('{board} ' + it).getBBox()))",
            json!(cell)
        );
        for _ in 0..60 {
            match serde_json::from_value(self.evaluate(&way)).unwrap() {
                (0, 0) => return self.press(" "),
                (0, down) => self.press(if down > 0_i64 { DOWN } else { UP }),
                (right, _) => self.press(if right > 0_i64 { RIGHT } else { LEFT }),
            }
        }
        panic!("the arrow keys do not reach {cell}");
    }

    /// Puts a finger on one element, and lifts it on another.
    pub fn drag(&self, from: &str, to: &str) {
        self.evaluate("document.querySelector('#board').scrollIntoView({ block: 'center' })");
        let go =
            |selector: &str| json!({ "type": "pointerMove", "origin": self.find(selector), "x": 0, "y": 0 });
        let [down, up] = ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let finger = json!({ "type": "pointer", "id": "finger", "parameters": { "pointerType": "touch" }, "actions": [go(from), down, go(to), up] });
        self.post("/actions", json!({ "actions": [finger] }));
    }

    /// `step` is `back`, `forward` or `refresh`.
    pub fn navigate(&self, step: &str) {
        self.post(&format!("/{step}"), json!({}));
    }

    pub fn forget_cookies(&self) {
        http::agent().delete(format!("{}/cookie", self.session)).call().unwrap();
    }

    /// The text of a file once it has been downloaded.
    #[track_caller]
    pub fn downloaded(&self, name: &str) -> String {
        let read = || std::fs::read_to_string(self.folder.path().join(name)).unwrap_or_default();
        assert!(wait_until(|| !read().is_empty()), "{name} is not downloaded");
        read()
    }

    pub fn fits_the_screen(&self) -> bool {
        self.evaluate("document.documentElement.scrollWidth <= innerWidth") == true
    }

    pub fn accept_dialog(&self) {
        self.post("/alert/accept", json!({}));
    }

    pub fn emulate_phone(&self) {
        let screen = json!({ "width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false });
        self.post(
            "/goog/cdp/execute",
            json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": screen }),
        );
    }

    /// The console's errors and warnings since the last call.
    pub fn console_errors(&self) -> Vec<String> {
        let log = self.post("/se/log", json!({ "type": "browser" }));
        let grave = log
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| entry["level"] == "SEVERE" || entry["level"] == "WARNING");
        grave.map(|entry| entry["message"].to_string()).collect()
    }

    /// A live page may replace an element between finding it and using it.
    fn act(&self, selector: &str, action: &str, body: Value) {
        let mut attempts = (0..5).map(|_| {
            // ChromeDriver would stop as soon as it is on the screen, perhaps under the form's bar.
            let script =
                "(arguments[0].closest('select') ?? arguments[0]).scrollIntoView({ block: 'center' })";
            self.call("/execute/sync", &json!({ "script": script, "args": [self.find(selector)] }));
            self.call(&format!("/element/{}/{action}", self.find(selector)[ELEMENT].as_str().unwrap()), &body)
        });
        let answer = attempts.find(|answer| answer["error"] != "stale element reference").unwrap();
        assert!(answer["error"].is_null(), "{action} on {selector}: {answer}");
    }

    fn find(&self, selector: &str) -> Value {
        assert!(
            wait_until(|| self.count(selector) > 0),
            "there is no {selector}: {:?}",
            self.console_errors()
        );
        self.post("/element", json!({ "using": "css selector", "value": selector }))
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let answer = self.call(path, &body);
        assert!(answer["error"].is_null(), "{path} {body}: {answer}");
        answer
    }

    fn call(&self, path: &str, body: &Value) -> Value {
        let url = format!("{}{path}", self.session);
        http::call("POST", &url, &[("content-type", "application/json")], &body.to_string()).json()["value"]
            .take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = http::agent().delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

pub fn wait_until(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    true
}

/// Chromium refuses to sandbox itself as root. A folder that we made shows who we are.
#[cfg(unix)]
fn is_root(own_folder: &std::path::Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&own_folder.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &std::path::Path) -> bool {
    false
}
