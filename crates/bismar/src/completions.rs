use clap_complete::Shell;

use crate::output::print_text;

/// Print a script that completes these commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  bismar completions bash > ~/.local/share/bash-completion/completions/bismar
  bismar completions fish > ~/.config/fish/completions/bismar.fish")]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, mut commands: clap::Command) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut commands, "bismar", &mut script);
        print_text(String::from_utf8(script)?)
    }
}
