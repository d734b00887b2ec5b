//! An experiment's summary, games or positions for other programs, streamed in constant memory.

mod parquet;
mod pgn;
mod rows;
mod writers;

use std::io::Write;
use std::path::Path;

use bismar_experiment::Report;
use bismar_input::{InputError, did_you_mean};
use bismar_variants::Family;

use self::parquet::Parquet;
use self::writers::{Csv, JsonLines, RowWriter};
use crate::archive::{Archive, games};
use crate::cell::SummaryRows;
use crate::error::Result;
use crate::folder::write_atomically;
use crate::{sections, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Summary,
    Games,
    /// Training data: a row for each searched move.
    Positions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    JsonLines,
    Parquet,
    Markdown,
    Otg,
    Pgn,
}

/// A subject in a format that can hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Export {
    subject: Subject,
    format: Format,
}

impl Subject {
    pub const ALL: [Subject; 3] = [Subject::Summary, Subject::Games, Subject::Positions];

    pub fn name(self) -> &'static str {
        match self {
            Subject::Summary => "summary",
            Subject::Games => "games",
            Subject::Positions => "positions",
        }
    }

    pub fn exports(self) -> impl Iterator<Item = Export> {
        self.formats().iter().map(move |&format| Export { subject: self, format })
    }

    /// The first is the default.
    fn formats(self) -> &'static [Format] {
        match self {
            Subject::Summary => &[Format::Csv, Format::Markdown],
            Subject::Games => &[Format::JsonLines, Format::Csv, Format::Parquet, Format::Otg, Format::Pgn],
            Subject::Positions => &[Format::JsonLines, Format::Csv, Format::Parquet],
        }
    }
}

impl std::str::FromStr for Subject {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Subject, InputError> {
        let unknown = || InputError::new(did_you_mean(name, Subject::ALL.map(Subject::name)));
        Subject::ALL.into_iter().find(|subject| subject.name().eq_ignore_ascii_case(name)).ok_or_else(unknown)
    }
}

impl Format {
    const ALL: [Format; 6] =
        [Format::Csv, Format::JsonLines, Format::Parquet, Format::Markdown, Format::Otg, Format::Pgn];

    pub fn extension(self) -> &'static str {
        self.spellings().0
    }

    /// Whether it can hold games of this family.
    pub fn suits(self, family: Family) -> bool {
        !matches!((self, family), (Format::Otg, Family::Fairy) | (Format::Pgn, Family::Tafl))
    }

    /// For people.
    pub fn title(self) -> &'static str {
        self.spellings().1
    }

    pub fn media_type(self) -> &'static str {
        self.spellings().2
    }

    fn spellings(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Format::Csv => ("csv", "CSV", "text/csv; charset=utf-8"),
            Format::JsonLines => ("jsonl", "JSON Lines", "application/jsonl"),
            Format::Parquet => ("parquet", "Parquet", "application/vnd.apache.parquet"),
            Format::Markdown => ("md", "Markdown", "text/markdown; charset=utf-8"),
            Format::Otg => ("otg", "OpenTafl", "text/plain; charset=utf-8"),
            Format::Pgn => ("pgn", "PGN", "application/vnd.chess-pgn"),
        }
    }
}

impl std::str::FromStr for Format {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Format, InputError> {
        let is_named = |format: &Format| {
            [format.extension(), format.title()].iter().any(|it| it.eq_ignore_ascii_case(name))
        };
        let unknown = || InputError::new(did_you_mean(name, Format::ALL.map(Format::extension)));
        Format::ALL.into_iter().find(is_named).ok_or_else(unknown)
    }
}

impl Export {
    /// Without a subject it is the games, or the summary where only that has the format.
    pub fn new(subject: Option<Subject>, format: Option<Format>) -> Result<Export, InputError> {
        let usual = if format == Some(Format::Markdown) { Subject::Summary } else { Subject::Games };
        let subject = subject.unwrap_or(usual);
        let format = format.unwrap_or(subject.formats()[0]);
        if subject.formats().contains(&format) {
            return Ok(Export { subject, format });
        }
        let offered: Vec<&str> = subject.formats().iter().map(|format| format.extension()).collect();
        let message = format!("the {} cannot be written as {}", subject.name(), format.title());
        Err(InputError::with_remedy(message, format!("use one of {}", offered.join(", "))))
    }

    pub fn format(self) -> Format {
        self.format
    }

    /// Such as `games.csv`.
    pub fn file_name(self) -> String {
        format!("{}.{}", self.subject.name(), self.format.extension())
    }

    /// Writes the export's own file into `folder`. OpenTafl opens one game a file, so each record gets its own.
    pub fn write_into(self, report: &Report, archive: &dyn Archive, folder: &Path) -> Result<()> {
        if self.format != Format::Otg {
            return write_atomically(&folder.join(self.file_name()), |file| {
                self.write(report, archive, file)
            });
        }
        games(report, archive, 0..report.games).try_for_each(|game| {
            let game = game?;
            write_atomically(&folder.join(format!("{}.otg", game.number)), |file| {
                Ok(file.write_all(game.otg()?.as_bytes())?)
            })
        })
    }

    pub fn write(self, report: &Report, archive: &dyn Archive, out: &mut (dyn Write + Send)) -> Result<()> {
        let mut all_games = games(report, archive, 0..report.games);
        let SummaryRows { columns, rows: summary } = match self.subject {
            Subject::Summary => sections::of(report).summary(),
            Subject::Games => SummaryRows { columns: rows::GAMES, rows: Vec::new() },
            Subject::Positions => SummaryRows { columns: rows::POSITIONS, rows: Vec::new() },
        };
        let mut table: Box<dyn RowWriter> = match self.format {
            Format::Csv => Box::new(Csv::new(columns, out)?),
            Format::JsonLines => Box::new(JsonLines::new(columns, out)),
            Format::Parquet => Box::new(Parquet::new(columns, out)?),
            Format::Markdown => return Ok(out.write_all(text::markdown(report, archive).as_bytes())?),
            Format::Pgn => return all_games.try_for_each(|game| Ok(writeln!(out, "{}", game?.pgn()?)?)),
            Format::Otg => {
                return all_games.try_for_each(|game| Ok(writeln!(out, "{}\n", game?.otg()?.trim_end())?));
            }
        };
        match self.subject {
            Subject::Summary => summary.iter().try_for_each(|row| table.row(row)),
            Subject::Games => all_games.try_for_each(|game| rows::game(&game?, &mut *table)),
            Subject::Positions => all_games.try_for_each(|game| rows::positions(&game?, &mut *table)),
        }?;
        table.finish()
    }
}
