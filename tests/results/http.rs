//! Plain HTTP calls that follow no redirect and take any status.

use ureq::Agent;
use ureq::http::{HeaderMap, Request};

pub struct Reply {
    pub status: u16,
    pub body: Vec<u8>,
    headers: HeaderMap,
}

pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).http_status_as_error(false).max_redirects(0).build().into()
}

pub fn call(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Reply {
    let request =
        headers.iter().fold(Request::builder(), |request, (name, value)| request.header(*name, *value));
    let request = request.method(method).uri(url);
    let response = match method {
        "GET" => agent().run(request.body(()).unwrap()),
        _ => agent().run(request.body(body).unwrap()),
    };
    let (head, mut body) = response.unwrap_or_else(|error| panic!("{method} {url}: {error}")).into_parts();
    Reply { status: head.status.as_u16(), body: body.read_to_vec().unwrap(), headers: head.headers }
}

impl Reply {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|error| panic!("{error}: {}", self.text()))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}
