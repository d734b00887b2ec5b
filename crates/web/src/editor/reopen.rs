//! The file of an experiment that was submitted, in a form that names no other file where that can be done.

use bismar_experiment::{Plan, load_text};
use bismar_input::{InputError, Source};
use bismar_variants::Variant;

use super::file::File;
use super::subject::{prefix_of, write_game};

/// Without its own text, a file is written only for so many of an experiment's proposals.
const MOST_PROPOSALS: usize = 200;

const INEXACT: &str = "# This is not the very same experiment, which had files or settings that are not here.\n\
                       # `bismar run` takes its report.json, and plays just that again.\n";

/// `written` is the text that was submitted, if it was kept.
pub fn reopened(plan: &Plan, written: Option<&str>) -> Result<String, InputError> {
    let mut file = File::parse(written.unwrap_or_default())?;
    for (key, value) in [("kind", plan.kind()), ("name", &plan.name)] {
        if file.get(key).is_null() {
            file.set(key, value);
        }
    }
    let is_builtin =
        |name: &serde_json::Value| name.as_str().is_some_and(|name| Variant::builtin(name).is_ok());
    if !is_builtin(file.get("variant")) {
        write_game(&mut file, "", &plan.base_variant()?);
    }
    let lists_proposals = written.is_none() && plan.kind() == "balance" && plan.proposals.len() > 1;
    for (place, proposal) in plan.proposals.iter().enumerate().take(MOST_PROPOSALS) {
        let prefix = prefix_of(Some(place));
        if lists_proposals {
            file.push("proposal", None);
            file.set(&format!("{prefix}name"), proposal.name.as_str());
        }
        let own = file.get(&format!("{prefix}variant"));
        if lists_proposals || !own.is_null() && !is_builtin(own) {
            file.set(&format!("{prefix}moves"), serde_json::Value::Null);
            write_game(&mut file, &prefix, &plan.proposal_variant(place)?);
        }
    }
    let text = file.to_string();
    let again = load_text(&Source::new("experiment.toml", &text)?);
    Ok(if again.is_ok_and(|again| plays_alike(&again.plan, plan)) {
        text
    } else {
        format!("{INEXACT}{text}")
    })
}

/// Names may differ, since a variant's file no longer gives it one.
fn plays_alike(one: &Plan, other: &Plan) -> bool {
    let games = |plan: &Plan| {
        let game = |place: usize| (plan.roster().definition(place), plan.setting(place).players.clone());
        Vec::from_iter((0..plan.proposals.len()).map(game))
    };
    (&one.design, &one.openings, one.seed, one.max_plies)
        == (&other.design, &other.openings, other.seed, other.max_plies)
        && games(one) == games(other)
}
