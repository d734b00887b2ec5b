use bismar_variants::{Family, Shape, Variant, builtin_text};
use serde_json::{Value, json};

use crate::output::{print_json, print_text, say};

/// List the built-in variants, or show one
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Examples:\n  bismar variants\n  bismar variants show tablut > mine.toml\n  bismar variants show mine.toml --html > rules.html"
)]
pub struct Variants {
    #[command(subcommand)]
    action: Option<Action>,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print a built-in variant's file, or write any other variant out in full
    Show {
        /// A built-in name, a variant file or an OTN rules string
        id: String,

        /// Print a tafl game's nearest OTN rules string instead, and warn of what it cannot say
        #[arg(long)]
        otn: bool,

        /// Print its rules sheet instead, as a page that needs no other file
        #[arg(long, conflicts_with = "otn")]
        html: bool,
    },
}

impl Variants {
    pub fn run(self) -> anyhow::Result<()> {
        match self.action {
            Some(Action::Show { id, otn: true, .. }) => show_otn(&Variant::load(&id, ".")?),
            Some(Action::Show { id, html: true, .. }) => {
                print_text(bismar_report::page::rules(&Variant::load(&id, ".")?))
            }
            Some(Action::Show { id, .. }) => show(&id),
            None if self.json => print_json(&Variant::builtins().iter().map(entry).collect::<Vec<_>>()),
            None => list(),
        }
    }
}

fn show(id: &str) -> anyhow::Result<()> {
    match builtin_text(id) {
        Ok(text) => print_text(text),
        Err(_) => print_text(Variant::load(id, ".")?.to_toml()),
    }
}

fn show_otn(variant: &Variant) -> anyhow::Result<()> {
    let otn = variant.otn()?;
    otn.lost.iter().for_each(|setting| say(format_args!("warning: OTN cannot say {setting}")));
    otn.ignored.iter().for_each(|setting| say(format_args!("warning: OpenTafl does not act on {setting}")));
    print_text(otn.text)
}

fn entry(variant: &Variant) -> Value {
    json!({
        "id": variant.id(),
        "family": variant.family(),
        "title": variant.title(),
        "description": variant.description(),
        "board": board_size(variant),
        "provisional": Some(&variant.about().provisional).filter(|doubt| !doubt.is_empty()),
        "notes": variant.notes(),
    })
}

fn list() -> anyhow::Result<()> {
    let width = Variant::builtins().iter().map(|variant| variant.id().len()).max().unwrap_or(0);
    let line = |variant: &Variant| {
        let mark = if variant.about().provisional.is_empty() { "" } else { " (provisional: our reading)" };
        format!("  {:width$}  {:>8}  {}{mark}\n", variant.id(), board_size(variant), variant.title())
    };
    let group = |(family, heading): (Family, &str)| {
        let members = Variant::builtins().iter().filter(|variant| variant.family() == family);
        format!("{heading}\n{}", members.map(line).collect::<String>())
    };
    print_text(
        [(Family::Tafl, "Tafl"), (Family::Fairy, "Chess, shogi and their relatives")].map(group).join("\n"),
    )
}

fn board_size(variant: &Variant) -> String {
    let board = variant.board();
    match variant.fairy_rules() {
        _ if board.cells.iter().any(|cell| cell.shape != Shape::Square) => {
            format!("{} hex", board.cells.len())
        }
        Some(rules) => format!("{}x{}", rules.spec.files, rules.spec.ranks),
        None => format!("{}x{}", board.files.len(), board.ranks.len()),
    }
}
