use bismar_variants::{Variant, builtin_text};
use serde_json::{Value, json};

use crate::output::{print_json, print_text};

/// List the built-in variants, or show one
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:\n  bismar variants\n  bismar variants show tablut > mine.toml")]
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

        /// Print the nearest OTN rules string instead, and warn of what it cannot say
        #[arg(long)]
        otn: bool,
    },
}

impl Variants {
    pub fn run(self) -> anyhow::Result<()> {
        match self.action {
            Some(Action::Show { id, otn: true }) => show_otn(&Variant::load(&id, ".")?),
            Some(Action::Show { id, otn: false }) => show(&id),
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
    otn.lost.iter().for_each(|setting| eprintln!("warning: OTN cannot say {setting}"));
    otn.ignored.iter().for_each(|setting| eprintln!("warning: OpenTafl does not act on {setting}"));
    print_text(otn.text)
}

fn entry(variant: &Variant) -> Value {
    json!({
        "id": variant.id(),
        "family": variant.family(),
        "title": variant.title(),
        "description": variant.description(),
        "board": board_size(variant),
        "notes": variant.notes(),
    })
}

fn list() -> anyhow::Result<()> {
    let width = Variant::builtins().iter().map(|variant| variant.id().len()).max().unwrap_or(0);
    Variant::builtins().iter().try_for_each(|variant| {
        print_text(format_args!("{:width$}  {:>5}  {}", variant.id(), board_size(variant), variant.title()))
    })
}

fn board_size(variant: &Variant) -> String {
    let board = variant.board();
    format!("{}x{}", board.files.len(), board.ranks.len())
}
