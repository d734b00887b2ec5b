//! A coordinator on loopback, and what its site serves.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use bismar_test_support::bismar;
use bismar_test_support::process::{json, succeeds};
use tempfile::TempDir;

use crate::http::{self, Reply};
use crate::small_experiment;

pub struct Site {
    pub url: String,
    pub folder: TempDir,
    admin: &'static str,
    processes: Vec<Child>,
}

impl Site {
    /// With an empty `admin` token, the site needs none.
    pub fn start(admin: &'static str) -> Site {
        Site::launch(
            tempfile::tempdir().unwrap(),
            admin,
            &["serve", "--listen", "127.0.0.1:0"],
            "listening on ",
        )
    }

    /// Over TLS, on a database of its own in the cluster of `BISMAR_TEST_POSTGRES`.
    pub fn start_secure(admin: &'static str) -> Site {
        let (folder, cluster) =
            (tempfile::tempdir().unwrap(), std::env::var("BISMAR_TEST_POSTGRES").unwrap());
        let name = format!("site_{}", std::process::id());
        succeeds(Command::new("psql").args([&cluster, "-c", &format!("CREATE DATABASE {name}")]));
        let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        std::fs::write(folder.path().join("cert.pem"), own.cert.pem()).unwrap();
        std::fs::write(folder.path().join("key.pem"), own.signing_key.serialize_pem()).unwrap();
        let db = format!("{}/{name}", cluster.rsplit_once('/').unwrap().0);
        let args = [
            "serve",
            "--listen",
            "127.0.0.1:0",
            "--db",
            &db,
            "--tls-cert",
            "cert.pem",
            "--tls-key",
            "key.pem",
        ];
        Site::launch(folder, admin, &args, "listening on ")
    }

    /// `bismar play` on the text of a variant file.
    pub fn play(game: &str) -> Site {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("game.toml"), game).unwrap();
        let mut site = Site::launch(
            folder,
            "",
            &["play", "game.toml", "--port", "0", "--no-open", "--threads", "1"],
            " is at ",
        );
        site.url.truncate(site.url.len() - "/play".len());
        site
    }

    /// The server names its address after `cue`.
    fn launch(folder: TempDir, admin: &'static str, args: &[&str], cue: &str) -> Site {
        let mut server =
            bismar!(folder).args(args).env("BISMAR_TOKEN", admin).stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(server.stderr.take().unwrap()).lines().map_while(Result::ok);
        let url = log.find_map(|line| Some(line.split_once(cue)?.1.split([' ', '"']).next()?.to_owned()));
        std::thread::spawn(move || log.count());
        Site { url: url.expect("the server names its address"), folder, admin, processes: vec![server] }
    }

    /// A command that calls this coordinator as its admin.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command =
            bismar_test_support::process::command(env!("CARGO_BIN_EXE_bismar"), self.folder.path(), args);
        command.env("BISMAR_SERVER", &self.url).env("BISMAR_TOKEN", self.admin);
        command.envs(self.url.starts_with("https").then_some(("BISMAR_CA_FILE", "cert.pem")));
        command
    }

    pub fn add_worker(&mut self, name: &str) {
        let mut worker = self.command(&["worker", "--threads", "1", "--spool", "spool", "--name", name]);
        self.processes.push(worker.stderr(Stdio::null()).spawn().unwrap());
    }

    /// Submits an experiment file, and returns its id.
    pub fn submit(&self, file: &str) -> String {
        std::fs::write(self.folder.path().join("experiment.toml"), file).unwrap();
        json(&mut self.command(&["submit", "experiment.toml", "--json"]))["id"].as_str().unwrap().to_owned()
    }

    /// Submits an experiment file to a site with a worker, and waits for its end.
    pub fn finish(&self, file: &str) -> String {
        let id = self.submit(file);
        succeeds(&mut self.command(&["submit", "experiment.toml", "--wait"]));
        id
    }

    pub fn token(&self, name: &str, role: &str) -> String {
        succeeds(&mut self.command(&["token", "create", name, "--role", role])).trim().to_owned()
    }

    pub fn state(&self, id: &str) -> String {
        json(&mut self.command(&["report", id, "--json"]))["state"].as_str().unwrap().to_owned()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.call("GET", path, &[], "")
    }

    pub fn call(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
        let form = [("content-type", "application/x-www-form-urlencoded")];
        http::call(method, &format!("{}{path}", self.url), &[headers, &form].concat(), body)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        for process in &mut self.processes {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}

#[test]
fn the_site_serves_what_the_commands_print() {
    let mut site = Site::start("");
    site.add_worker("one");
    let id = site.finish(&small_experiment());
    let served = site.get(&format!("/experiments/{}/report.json", &id[..8]));
    assert_eq!(served.json(), json(&mut site.command(&["report", &id, "--json"])));
    for (subject, format) in [
        ("summary", "csv"),
        ("summary", "md"),
        ("games", "otg"),
        ("games", "parquet"),
        ("positions", "jsonl"),
    ] {
        let served = site.get(&format!("/experiments/{id}/{subject}.{format}"));
        let printed = site.command(&["export", &id, "--what", subject, "--format", format]).output().unwrap();
        assert!(served.body.len() > 100 && served.body == printed.stdout, "{subject}.{format}");
        assert_eq!(
            served.header("content-disposition"),
            format!("attachment; filename=\"{id:.12}-{subject}.{format}\"")
        );
    }
}

#[test]
fn the_list_of_games_holds_just_those_that_fit_its_filters() {
    let mut site = Site::start("");
    site.add_worker("one");
    let id = site.finish(&small_experiment().replace("max_games = 12", "max_games = 40\nstop_early = false"));
    let exported = succeeds(&mut site.command(&["export", &id]));
    let games: Vec<serde_json::Value> =
        exported.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let page = |query: &str| site.get(&format!("/experiments/{id}/games?{query}")).text().to_owned();
    let listed = |query: &str| -> Vec<usize> {
        let number = |item: &str| item.split(" · game ").nth(1)?.split(',').next()?.parse().ok();
        page(query).split("data-key=").skip(1).map(|item| number(item).unwrap()).collect()
    };
    assert_eq!(listed(""), Vec::from_iter(0..50));
    assert!(page("").contains("Look on from game 50"));
    assert_eq!(listed("from=50&result="), Vec::from_iter(50..80));
    for field in ["result", "ending"] {
        let fitting = (40..80).filter(|&number| games[number][field] == games[40][field]);
        assert_eq!(
            listed(&format!("proposal=1&{field}={}", games[40][field].as_str().unwrap())),
            Vec::from_iter(fitting)
        );
    }
    let viewer = |query: &str| {
        page(query).split_once("<game-viewer").unwrap().1.split_once("<ul").unwrap().0.to_owned()
    };
    let key = page("").split("data-key=\"").nth(44).unwrap().split('"').next().unwrap().to_owned();
    let linked = viewer(&format!("at={key}"));
    assert!(linked == viewer("game=43") && linked != viewer("game=3"));
    assert!(page("ending=none").contains("No game fits."));
    assert!(page("game=80").contains("its games have the numbers 0 to 79"));
    assert!(page("from=-1").contains("is not a number"));
}

#[test]
fn what_is_missing_gets_a_page_or_json_that_says_so() {
    let site = Site::start("");
    let id = site.submit(&small_experiment());
    for path in [
        "/nothing",
        "/experiments/ffff0000",
        &format!("/experiments/{id}/games.md"),
        "/assets/..%2FCargo.toml",
    ] {
        let (plain, page) = (site.get(path), site.call("GET", path, &[("accept", "text/html")], ""));
        assert_eq!([plain.status, page.status], [404; 2], "{path}");
        assert!(plain.json()["error"]["message"].is_string() && page.text().contains("<h1>Not Found</h1>"));
    }
    assert!(site.get(&format!("/experiments/{id}")).text().contains("No games have been counted yet."));
}

#[test]
fn submitted_text_can_name_no_file() {
    let site = Site::start("");
    let file = |name: &str, text: &str| {
        std::fs::write(site.folder.path().join(name), text).unwrap();
        site.folder.path().join(name).display().to_string()
    };
    let (variant, book) = (file("mine.toml", "extends = 'brandubh'"), file("book.txt", "d1-c1\n"));
    let readers = [
        format!("variant = '{variant}'"),
        "variant = 'mine.toml'".to_owned(),
        format!("variant = 'brandubh'\nopenings.book = '{book}'"),
    ];
    for keys in readers {
        let text = format!("kind = 'balance'\n{keys}");
        file("local.toml", &text);
        succeeds(&mut site.command(&["check", "local.toml"]));
        assert_eq!(site.call("POST", "/new/submit", &[], &text).status, 400, "{keys}");
        assert!(site.call("POST", "/new/check", &[], &text).json()["error"]["line"].is_number(), "{keys}");
    }
    for (path, body) in [
        ("/play/game", "variant=mine.toml"),
        ("/play/game", "file=extends='mine.toml'"),
        ("/new/upload?name=x.toml", "extends = 'mine.toml'"),
    ] {
        assert_eq!(site.call("POST", path, &[], body).status, 400, "{body}");
    }
    assert!(site.get("/").text().contains("There are none yet."));
}

#[test]
fn a_submitted_experiment_s_file_needs_no_other_and_its_weights_can_be_downloaded() {
    let mut site = Site::start("");
    site.add_worker("one");
    std::fs::write(site.folder.path().join("mine.toml"), "extends = 'brandubh'\nking_range = 2").unwrap();
    let id =
        site.finish("# Quick\nkind = 'tune'\nvariant = 'mine.toml'\nnodes = 100\nmax_games = 400\nseed = 5");
    let file = site.get(&format!("/experiments/{id}/experiment.toml")).text().to_owned();
    assert!(
        file.starts_with("# Quick") && file.contains("king_range = 2") && !file.contains("mine.toml"),
        "{file}"
    );
    assert!(site.call("POST", "/new/check", &[], &file).json()["error"].is_null());

    succeeds(&mut site.command(&["report", &id, "--out", "out"]));
    let written = std::fs::read_to_string(site.folder.path().join("out/weights.toml")).unwrap();
    assert!(
        site.get(&format!("/experiments/{id}")).text().contains(&format!("/experiments/{id}/weights.toml"))
    );
    assert_eq!(site.get(&format!("/experiments/{id}/weights.toml")).text(), written);
    let thought =
        site.call("POST", "/play/think?strength=0", &[], &format!("experiment={id}&player=1")).json();
    assert!(thought["move"]["text"].is_string(), "{thought}");
    assert_eq!(
        site.call("POST", "/play/think?strength=0", &[], &format!("experiment={id}&player=2")).status,
        404
    );
}

#[test]
fn the_list_tells_each_experiment_s_answer_game_and_submitter_and_can_be_searched() {
    let mut site = Site::start(crate::access::ADMIN);
    site.add_worker("one");
    site.finish(&small_experiment());
    site.submit("kind = 'balance'\nname = 'Eastern'\nvariant = 'minishogi'\nengine = 'absent'");
    let bearer = format!("Bearer {}", crate::access::ADMIN);
    let list = |query: &str| {
        site.call("GET", &format!("/?q={query}"), &[("authorization", &bearer)], "").text().to_owned()
    };
    let shown = |query: &str| ["Ragnarök", "Eastern"].map(|name| list(query).contains(name));
    assert_eq!(
        ["", "BRANDUBH", "minishogi+admin", "nothing"].map(shown),
        [[true, true], [true, false], [false, true], [false, false]]
    );
    assert!(list("").contains("<time") && list("nothing").contains("No experiment fits"));
}
