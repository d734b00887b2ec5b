//! Style sheets and scripts, built into the binary.

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use bismar_report::html::{STYLE, VIEWER_SCRIPT};

use crate::Failure;

pub async fn file(Path(name): Path<String>) -> Result<impl IntoResponse, Failure> {
    let text = match name.as_str() {
        "style.css" => STYLE,
        "viewer.js" => VIEWER_SCRIPT,
        "site.css" => include_str!("../assets/site.css"),
        "live.js" => include_str!("../assets/live.js"),
        "editor.js" => include_str!("../assets/editor.js"),
        "play.js" => include_str!("../assets/play.js"),
        "picker.js" => include_str!("../assets/picker.js"),
        "draft.js" => include_str!("../assets/draft.js"),
        "cursor.js" => include_str!("../assets/cursor.js"),
        "morph.js" => include_str!("../assets/morph.js"),
        "server.js" => include_str!("../assets/server.js"),
        _ => return Err(Failure::new(StatusCode::NOT_FOUND, "There is no such file.")),
    };
    let kind =
        if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
    Ok(([(header::CONTENT_TYPE, kind)], text))
}
