//! Who may call each route of the site.

use bismar_test_support::process::succeeds;

use crate::site::Site;
use crate::small_experiment;

pub const ADMIN: &str = "the-first-admin-token-of-this-test";

#[test]
fn every_route_checks_the_token_and_its_role() {
    let site = Site::start(ADMIN);
    let (id, file) = (site.submit(&small_experiment()), small_experiment());
    let [worker, viewer, submitter] = ["worker", "viewer", "submitter"].map(|role| site.token(role, role));
    let revoked = site.token("former", "admin");
    succeeds(&mut site.command(&["token", "revoke", "former"]));

    let [state, own_file] = ["state", "experiment.toml"].map(|rest| format!("/experiments/{id}/{rest}"));
    let reading =
        ["", "/games", "/report.json", "/report.html", "/summary.csv", "/games.parquet", "/positions.jsonl"];
    let reading = reading.map(|rest| format!("/experiments/{id}{rest}"));
    let reading = reading
        .iter()
        .map(String::as_str)
        .chain(["/", "/workers", "/play"])
        .map(|path| ("GET", path, "", true));
    let playing = ["/play/game", "/play/position", "/play/think?strength=0", "/play/record"];
    let reading = reading.chain(playing.map(|path| ("POST", path, "variant=brandubh", true)));
    let steering = [
        ("GET", "/new", ""),
        ("GET", &own_file, ""),
        ("POST", "/new/check", file.as_str()),
        ("POST", "/new/upload?name=mine.toml", &file),
        ("POST", "/new/submit", &file),
        ("POST", &state, "action=pause"),
        ("POST", &state, "action=resume"),
        ("POST", &state, "action=cancel"),
    ];
    for (method, path, body, viewers_may) in
        reading.chain(steering.map(|(method, path, body)| (method, path, body, false)))
    {
        let allowed = if path == state { 303 } else { 200 };
        assert_eq!(site.call(method, path, &[], body).status, 401, "{method} {path} without a token");
        let viewers = if viewers_may { allowed } else { 403 };
        for (token, status) in
            [("unknown", 401), (&revoked, 401), (&worker, 403), (&viewer, viewers), (&submitter, allowed)]
        {
            let hex: String = token.bytes().map(|byte| format!("{byte:02x}")).collect();
            for (name, value) in
                [("authorization", format!("Bearer {token}")), ("cookie", format!("bismar_token={hex}"))]
            {
                let reply = patiently(|| site.call(method, path, &[(name, &value)], body));
                assert_eq!(reply.status, status, "{method} {path} {body:.20} by {name}");
            }
        }
    }
    assert_eq!(site.state(&id), "cancelled");
}

/// Waits out the coordinator's limit on the rate of requests.
fn patiently(call: impl Fn() -> crate::http::Reply) -> crate::http::Reply {
    let replies = (0..100).map(|attempt| {
        std::thread::sleep(std::time::Duration::from_millis(if attempt == 0 { 0 } else { 200 }));
        call()
    });
    replies.into_iter().find(|reply| reply.status != 429).expect("the limit lifts")
}

#[test]
fn signing_in_takes_only_a_token_that_may_read() {
    let site = Site::start(ADMIN);
    let sign_in = |token: &str| site.call("POST", "/sign-in", &[], &format!("token={token}&next=%2Fworkers"));
    for (token, status) in [("", 401), ("unknown", 401), (&site.token("worker", "worker"), 403)] {
        let refusal = sign_in(token);
        assert_eq!((refusal.status, refusal.header("set-cookie")), (status, ""));
    }
    let welcome = sign_in(&site.token("reader", "viewer"));
    assert_eq!((welcome.status, welcome.header("location")), (303, "/workers"));
    let (cookie, attributes) = welcome.header("set-cookie").split_once(';').unwrap();
    assert!(attributes.contains("HttpOnly") && attributes.contains("SameSite=Lax"));
    let page = site.call("GET", "/", &[("cookie", cookie)], "");
    assert!(page.text().contains("Sign out (reader)") && !page.text().contains("New experiment"));
    assert!(page.header("content-security-policy").contains("frame-ancestors 'none'"));
}

#[test]
fn another_origin_can_change_and_read_nothing_on_loopback() {
    let site = Site::start("");
    let (id, other) = (site.submit(&small_experiment()), small_experiment().replace("= 12", "= 13"));
    let state = format!("/experiments/{id}/state");
    let strangers = [
        ("origin", "http://other.invalid"),
        ("origin", "null"),
        ("sec-fetch-site", "same-site"),
        ("host", "other.invalid"),
    ];
    for stranger in strangers {
        for (path, body) in [(state.as_str(), "action=cancel"), ("/new/submit", &other), ("/sign-out", "")] {
            assert_eq!(site.call("POST", path, &[stranger], body).status, 403, "{path} {stranger:?}");
        }
    }
    assert_eq!(site.call("GET", "/", &[("host", "other.invalid")], "").status, 403);
    assert_eq!(site.call("GET", "/", &[strangers[0]], "").header("access-control-allow-origin"), "");
    assert_eq!(site.get(&format!("{state}?action=cancel")).status, 405);
    assert_eq!(site.state(&id), "running");
    assert_eq!(site.call("POST", &state, &[("origin", &site.url)], "action=cancel").status, 303);
}
