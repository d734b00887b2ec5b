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
    /// Print a built-in variant's file
    Show {
        /// A built-in name
        id: String,
    },
}

impl Variants {
    pub fn run(self) -> anyhow::Result<()> {
        match self.action {
            Some(Action::Show { id }) => print_text(builtin_text(&id)?),
            None if self.json => print_json(&Variant::builtins().iter().map(entry).collect::<Vec<_>>()),
            None => list(),
        }
    }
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
