use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use bismar_input::{InputError, Source, did_you_mean, printable};
use bismar_variants::{Imported, Remark, import};
use serde_json::json;

use crate::output::{print_json, print_text, say};

/// Convert the games of a Fairy-Stockfish variants.ini to variant files
///
/// A section with a key that cannot be honoured is refused, with the line and the reason. The exit status
/// is 2 if a section that you named is refused, or if all are.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  bismar import variants.ini --out imported\n  bismar import variants.ini mine > mine.toml"
)]
pub struct Import {
    /// The ini file
    file: PathBuf,

    /// The sections to convert [default: all]
    sections: Vec<String>,

    /// Write a file for each section into this folder, instead of printing them
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl Import {
    pub fn run(self) -> anyhow::Result<()> {
        let source = Source::read(&self.file)?;
        let sections = self.chosen(import(&source)?)?;
        let files: Vec<(&str, &str)> =
            sections.iter().filter_map(|it| Some((it.name.as_str(), it.toml.as_deref()?))).collect();
        let refused = sections.len() - files.len();
        if let Some(folder) = &self.out {
            write(folder, &files)?;
        }
        if self.json {
            print_json(&json!({ "imported": files.len(), "refused": refused, "sections": sections }))?;
        } else {
            if self.out.is_none() {
                print(&files)?;
            }
            sections.iter().for_each(|section| explain(source.name(), section));
        }
        let tally = format!("{} imported, {refused} refused", files.len());
        if files.is_empty() || refused > 0 && !self.sections.is_empty() {
            return Err(InputError::new(format!("{}: {tally}", source.name())).into());
        }
        say(tally);
        Ok(())
    }

    fn chosen(&self, all: Vec<Imported>) -> Result<Vec<Imported>, InputError> {
        let find = |name: &String| {
            all.iter().find(|section| section.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
                let message = format!("{} has no section `{name}`", self.file.display());
                InputError::with_remedy(message, did_you_mean(name, all.iter().map(|section| &section.name)))
            })
        };
        if self.sections.is_empty() { Ok(all) } else { self.sections.iter().map(find).collect() }
    }
}

/// Writes nothing if that would replace a file that differs, which someone may have edited.
fn write(folder: &Path, files: &[(&str, &str)]) -> anyhow::Result<()> {
    let files: Vec<_> =
        files.iter().map(|&(name, text)| (folder.join(format!("{name}.toml")), text)).collect();
    if let Some((path, _)) =
        files.iter().find(|(path, text)| fs::read(path).is_ok_and(|old| old != text.as_bytes()))
    {
        let message = format!("{} exists, and differs", path.display());
        return Err(InputError::with_remedy(message, "remove it, or give another folder").into());
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    files.iter().try_for_each(|(path, text)| {
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
    })
}

fn print(files: &[(&str, &str)]) -> anyhow::Result<()> {
    match files {
        [(_, text)] => print_text(text),
        _ => files
            .iter()
            .try_for_each(|(name, text)| print_text(format_args!("\n# ---- {name}.toml ----\n{text}"))),
    }
}

fn explain(file: &str, section: &Imported) {
    let say = |verdict: &str, Remark { key, line, cause }: &Remark| {
        let key = if key.is_empty() { String::new() } else { format!("`{key}`: ") };
        say(printable(&format!("{file}:{line}: [{}] {verdict}: {key}{cause}", section.name)));
    };
    section.refused.iter().for_each(|remark| say("refused", remark));
    section.approximated.iter().for_each(|remark| say("approximated", remark));
    section.ignored.iter().filter(|_| section.toml.is_some()).for_each(|remark| say("ignored", remark));
}
