//! Finds an experiment: a file, a report to play again, or a built-in one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bismar_engine::SIGNATURE;
use bismar_input::{InputError, MAX_FILE_BYTES, Source, did_you_mean};
use bismar_variants::Variant;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::file::Document;
use crate::kinds::USUAL_KIND;
use crate::limits;
use crate::plan::Plan;
use crate::report::REPORT_FORMAT;
use crate::submission::{Submission, read};

static BUILTINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs/experiments");

/// Takes the path of an experiment file, a `report.json` or a variant file, or else a built-in name in any case:
/// an experiment's, or failing that a variant's. `effort` overrules the experiment's own.
pub fn load(name_or_path: &str, effort: Option<f64>) -> Result<Submission, InputError> {
    let path = Path::new(name_or_path);
    let is_file = path.exists() && !path.is_dir();
    if !is_file && !name_or_path.contains(['/', '\\', '.']) {
        return read(&builtin(name_or_path).or_else(|_| builtin_variant(name_or_path))?, None, effort);
    }
    if path.is_dir() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        if effort.is_some() {
            let remedy = "give the experiment's own file, or leave out --effort";
            return Err(InputError::with_remedy("a report's plan has its effort already", remedy));
        }
        return replay(&if path.is_dir() { path.join("report.json") } else { path.to_owned() });
    }
    let source = Source::read(path)?;
    if !is_variant(&source) {
        return read(&source, path.parent(), effort);
    }
    // Read here first, so that a fault is shown in its own file alone.
    Variant::from_source(&source, path.parent())?;
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    read(&judging(&file_name, &file_name)?, path.parent(), effort)
}

/// Reads no file, so the experiment can name only built-in variants and weights.
pub fn load_text(source: &Source) -> Result<Submission, InputError> {
    read(source, None, None)
}

/// Whether the text is that of a variant file, and of no experiment.
fn is_variant(source: &Source) -> bool {
    let has = |document: Document, keys: [&str; 3]| {
        !document.has("kind") && keys.iter().any(|key| document.has(key))
    };
    Document::parse(source, None).is_ok_and(|document| has(document, ["extends", "family", "otn"]))
}

fn builtin_variant(name: &str) -> Result<Source, InputError> {
    let Ok(variant) = Variant::builtin(name) else {
        let known = builtin_names().into_iter().chain(Variant::builtins().iter().map(Variant::id));
        let message = format!("there is no file, built-in experiment or built-in variant called `{name}`");
        return Err(InputError::with_remedy(message, did_you_mean(name, known)));
    };
    judging(variant.id(), &format!("{}.toml", variant.id()))
}

/// The experiment that judges a variant as it stands.
fn judging(variant: &str, file_name: &str) -> Result<Source, InputError> {
    let (kind, variant) = (USUAL_KIND.name, toml::Value::from(variant));
    Source::new(file_name, format!("kind = \"{kind}\"\nvariant = {variant}\n"))
}

/// The names of the built-in experiments, in order.
pub fn builtin_names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        BUILTINS.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml")).collect();
    names.sort_unstable();
    names
}

fn builtin(name: &str) -> Result<Source, InputError> {
    let file_name = format!("{}.toml", name.trim().to_lowercase());
    let Some(file) = BUILTINS.get_file(&file_name) else {
        let message = format!("there is no file or built-in experiment called `{name}`");
        return Err(InputError::with_remedy(message, did_you_mean(name, builtin_names())));
    };
    Source::new(file_name, file.contents())
}

/// The plan of a report, with the blobs beside it. Under another signature it is a new experiment.
fn replay(path: &Path) -> Result<Submission, InputError> {
    let about_file = |error: InputError| error.about(path.display());
    let mut plan = plan_of(&read_json(path)?).map_err(about_file)?;
    if plan.signature != SIGNATURE {
        plan.base.first_signature.get_or_insert_with(|| plan.base.signature.clone());
        plan.base.first_signature.take_if(|first| first == SIGNATURE);
        plan = plan.with_signature(SIGNATURE);
    }
    let folder = path.with_file_name("blobs");
    let blobs = plan.blobs().into_iter().map(|hash| {
        let remedy = "keep the report beside its blobs/ folder, which `bismar report ID --out DIR` writes";
        Ok((hash, read_bytes(&folder.join(hash.to_string()), remedy)?))
    });
    let blobs = blobs.collect::<Result<_, InputError>>()?;
    plan.validate(&blobs).map_err(about_file)?;
    Ok(Submission { plan, blobs, text: String::new() })
}

fn plan_of(json: &[u8]) -> Result<Plan, InputError> {
    #[derive(Deserialize)]
    struct Envelope<'a> {
        format: u32,
        #[serde(borrow)]
        plan: &'a RawValue,
    }
    let remedy = "give a report.json that Bismar wrote, or an experiment file in TOML";
    let report: Envelope = serde_json::from_slice(json)
        .map_err(|error| InputError::with_remedy(format_args!("this is not a report: {error}"), remedy))?;
    if report.format > REPORT_FORMAT {
        let message =
            format!("the report has format {}, and this release reads up to {REPORT_FORMAT}", report.format);
        return Err(InputError::with_remedy(message, "upgrade Bismar"));
    }
    Plan::decode(report.plan.get().as_bytes()).map_err(InputError::new)
}

/// A report may be larger than any file that a person writes, and then it must be UTF-8.
fn read_json(path: &Path) -> Result<Vec<u8>, InputError> {
    let bytes = read_bytes(path, "give the path of a report.json, or of an experiment file")?;
    if bytes.len() > MAX_FILE_BYTES {
        return Ok(bytes);
    }
    Ok(Source::new(path.display().to_string(), bytes)?.text().into())
}

fn read_bytes(path: &Path, remedy: &str) -> Result<Vec<u8>, InputError> {
    let unreadable =
        |cause| InputError::with_remedy(format_args!("cannot read {}: {cause}", path.display()), remedy);
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::REPORT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(unreadable)?;
    if bytes.len() as u64 > limits::REPORT_BYTES {
        let message =
            format!("{} is larger than the limit of {} MiB", path.display(), limits::REPORT_BYTES >> 20);
        return Err(InputError::with_remedy(message, remedy));
    }
    Ok(bytes)
}
