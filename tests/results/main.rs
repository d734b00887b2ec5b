//! Reports, exports and the live site, through the real binary.

mod access;
mod browser;
mod chromium;
mod commands;
mod form;
mod formats;
mod http;
mod play;
mod site;

/// A name that would do harm as markup, as a formula or as a path.
const HOSTILE: &str = r#"=1+1 <script>alert(1)</script> ../Ragnarök "v2""#;

/// A balance experiment of two proposals that takes a moment.
fn small_experiment() -> String {
    format!(
        "kind = 'balance'\nweights = 'shipped'\nname = '{HOSTILE}'\nvariant = 'brandubh'\nnodes = 100\nmax_games = 12\nproofs = false\n\
         [[proposal]]\nname = '{HOSTILE}'\n[[proposal]]\nname = 'Defenders first'\nrules.first_move = 'defenders'\n"
    )
}
