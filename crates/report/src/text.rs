//! The report as plain text for a terminal, and as Markdown.

use bismar_experiment::Report;
use bismar_input::printable;
use comfy_table::{CellAlignment, presets};

use crate::answer::{Answer, description, subtitle, title};
use crate::archive::Archive;
use crate::causes;
use crate::conditions::facts;
use crate::section::{DETAILED, Synopsis};
use crate::sections;
use crate::words::{Block, TextTable, counted};

const WIDTH: usize = 100;

/// The report for a terminal. Of many proposals it shows the best.
pub fn text(report: &Report, archive: &dyn Archive) -> String {
    let plain = |block| match block {
        Block::Title(text) => printable(&text),
        Block::Paragraph(text) => wrapped(&text, ""),
        Block::Notes(notes) => {
            let notes = notes.iter().map(|(label, text)| wrapped(&format!("{label}: {text}"), "  "));
            notes.collect::<Vec<_>>().join("\n")
        }
        Block::Table(table) => plain_table(table),
    };
    blocks(report, archive, DETAILED).map(plain).collect::<Vec<_>>().join("\n\n") + "\n"
}

pub fn markdown(report: &Report, archive: &dyn Archive) -> String {
    let row = |cells: &[String]| {
        format!("| {} |", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let marked = |block| match block {
        Block::Title(text) => format!("# {}", escaped(&text)),
        Block::Paragraph(text) => with_code(&text),
        Block::Notes(notes) => {
            let notes =
                notes.iter().map(|(label, text)| format!("- **{}:** {}", escaped(label), with_code(text)));
            notes.collect::<Vec<_>>().join("\n")
        }
        Block::Table(TextTable { header, rows }) => {
            let rule = format!("|---|{}---|", "--:|".repeat(header.len() - 2));
            [row(&header), rule]
                .into_iter()
                .chain(rows.iter().map(|cells| row(cells)))
                .collect::<Vec<_>>()
                .join("\n")
        }
    };
    blocks(report, archive, usize::MAX).map(marked).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn blocks(report: &Report, archive: &dyn Archive, proposals: usize) -> impl Iterator<Item = Block> {
    let section = sections::of(report);
    let Answer { synopsis, mut warnings, more_warnings, conditions } = Answer::of(report, &*section);
    let Synopsis { headline, support, proved, next_step } = synopsis;
    if proposals > DETAILED {
        warnings.extend(more_warnings);
    } else if !more_warnings.is_empty() {
        warnings.push(format!(
            "The page and the JSON have {} about other proposals.",
            counted(more_warnings.len() as u64, "more warning")
        ));
    }
    let labelled =
        |label: &'static str, texts: Vec<String>| texts.into_iter().map(move |text| (label.to_owned(), text));
    let head = [
        Block::Title(title(report).to_owned()),
        Block::Paragraph(subtitle(report)),
        Block::Paragraph(description(report).to_owned()),
        Block::Paragraph(headline),
        Block::Paragraph(support),
        Block::Notes(
            labelled("Proved", proved)
                .chain(labelled("Warning", warnings))
                .chain(labelled("Next", Vec::from_iter(next_step)))
                .collect(),
        ),
    ];
    let facts = facts(report, &*section).into_iter().map(|(label, text)| (label.to_owned(), text));
    let foot = [Block::Paragraph(conditions), Block::Notes(facts.collect())];
    let causes = match section.causes(archive) {
        Ok(causes) => causes::blocks(&causes),
        Err(error) => vec![Block::Paragraph(format!("Its games could not be read to explain it: {error}"))],
    };
    head.into_iter().chain(section.blocks(proposals)).chain(causes).chain(foot).filter(|block| match block {
        Block::Title(_) => true,
        Block::Paragraph(text) => !text.is_empty(),
        Block::Notes(notes) => !notes.is_empty(),
        Block::Table(table) => !table.rows.is_empty(),
    })
}

fn plain_table(TextTable { header, rows }: TextTable) -> String {
    let numbers = 1..header.len() - 1;
    let header = Vec::from_iter(header.iter().map(ToString::to_string));
    columns([header].into_iter().chain(rows), |column| numbers.contains(&column))
}

/// Rows of cells for a terminal. The columns of numbers are aligned to the right.
pub fn columns(rows: impl IntoIterator<Item = Vec<String>>, has_numbers: impl Fn(usize) -> bool) -> String {
    let mut table = comfy_table::Table::new();
    let rows = rows.into_iter().map(|cells| cells.into_iter().map(|cell| printable(&cell)));
    table.load_style(presets::NOTHING).add_rows(rows);
    for (place, column) in table.column_iter_mut().enumerate() {
        let alignment = if has_numbers(place) { CellAlignment::Right } else { CellAlignment::Left };
        column.set_padding((0, 2)).set_cell_alignment(alignment);
    }
    table.trim_fmt()
}

fn wrapped(text: &str, indent: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split([' ', '\n']).filter(|word| !word.is_empty()).map(printable) {
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line = word,
            Some(line) if line.chars().count() + word.chars().count() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(format!("{indent}{word}")),
        }
    }
    lines.join("\n")
}

/// Escapes `text`, but keeps keys and moves that stand between backticks as code.
fn with_code(text: &str) -> String {
    let is_plain = |code: &str| {
        code.starts_with(char::is_alphanumeric)
            && code.chars().all(|sign| sign.is_alphanumeric() || "_-=. ".contains(sign))
    };
    let parts: Vec<&str> = text.trim().split('`').collect();
    let (prose, code) = (parts.iter().step_by(2), parts.iter().skip(1).step_by(2));
    // Backticks that touched would pair up differently.
    let touches = text.contains("``");
    if parts.len().is_multiple_of(2) || touches || !code.clone().all(|code| is_plain(code)) {
        return escaped(text.trim());
    }
    let code = code.map(|code| format!("`{code}`")).chain([String::new()]);
    prose.zip(code).map(|(prose, code)| escaped(prose) + &code).collect()
}

/// `text` on one line, with nothing left that Markdown would read as markup or as a link.
fn escaped(text: &str) -> String {
    let text = printable(&text.replace('\n', " "));
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        match letter {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ => {
                let starts_list = matches!(letter, '-' | '+') && before.is_empty()
                    || matches!(letter, '.' | ')') && before.bytes().all(|byte| byte.is_ascii_digit());
                let starts_link =
                    letter == ':' && after.starts_with("//") || letter == '.' && before.ends_with("www");
                if "\\`*_[]|#~$@".contains(letter)
                    || starts_link
                    || starts_list && after.starts_with([' ', '-'])
                {
                    escaped.push('\\');
                }
                escaped.push(letter);
            }
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_names_as_text() {
        assert_eq!(escaped("<script>a|b</script>"), r"&lt;script&gt;a\|b&lt;/script&gt;");
        assert_eq!(escaped("![x](http://e) *y* `z`"), r"!\[x\](http\://e) \*y\* \`z\`");
        assert_eq!(escaped("1. one\n# two"), r"1\. one \# two");
        assert_eq!(escaped("- item"), r"\- item");
        assert_eq!(escaped("Ragnarök \"v2\" =1+1 45.0%"), "Ragnarök \"v2\" =1+1 45.0%");
    }

    #[test]
    fn only_plain_keys_stay_code() {
        assert_eq!(with_code("a_b: set `max_games = 9` <now>"), r"a\_b: set `max_games = 9` &lt;now&gt;");
        assert_eq!(with_code("`<b>` and `x"), r"\`&lt;b&gt;\` and \`x");
    }

    #[test]
    fn a_terminal_gets_short_lines_and_no_commands() {
        let text = wrapped(&format!("\u{1b}[2J{}", "word ".repeat(30)), "  ");
        assert!(text.starts_with(r"\u{1b}[2Jword"));
        assert_eq!(text.lines().map(str::len).collect::<Vec<_>>(), [98, 61]);
    }
}
