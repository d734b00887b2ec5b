//! A file from the designer's own machine: an experiment, a variant or a `variants.ini`.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Query, State};
use bismar_input::{InputError, Source};
use bismar_variants::{Imported, Variant, import};
use serde::Deserialize;
use serde_json::{Value, json};

use super::file::File;
use crate::{Failure, Site};

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

/// `Upload` of `editor.js`.
pub async fn upload(
    State(site): State<Site>,
    Query(Named { name }): Query<Named>,
    bytes: Bytes,
) -> Result<Json<Value>, Failure> {
    Ok(Json(site.draw(move || read(&Source::new(name, bytes)?)).await?))
}

fn read(source: &Source) -> Result<Value, InputError> {
    if source.name().to_lowercase().ends_with(".ini") {
        let game = |Imported { name, toml, refused, .. }| {
            let refusal = refused.first().map(|remark| format!("line {}: {}", remark.line, remark.cause));
            json!({ "name": name, "file": toml, "refusal": refusal })
        };
        return Ok(json!({ "games": Value::from_iter(import(source)?.into_iter().map(game)) }));
    }
    if !File::parse(source.text())?.get("kind").is_null() {
        return Ok(json!({ "experiment": source.text(), "games": [] }));
    }
    let game = Variant::from_source(source, None)?;
    Ok(json!({ "games": [{ "name": game.title(), "file": game.to_heir_toml() }] }))
}
