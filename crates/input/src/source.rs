use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use encoding_rs::UTF_8;
use toml::Spanned;
use toml::de::DeTable;

use crate::{InputError, Location, printable};

pub const MAX_FILE_BYTES: usize = 16 << 20;

/// Byte offsets in [`Source::text`].
pub type Span = Range<usize>;

/// A named text, with no byte-order mark and only `\n` between its lines.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// The number of its first line in the file.
    first_line: usize,
}

impl Source {
    pub fn read(path: impl AsRef<Path>) -> Result<Source, InputError> {
        let name = path.as_ref().display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| {
                InputError::with_remedy(
                    format!("cannot read {name}: {cause}"),
                    "give the path of a readable file",
                )
            })?;
        Source::new(name, bytes)
    }

    /// Takes UTF-8, or UTF-16 with its mark. A PGN file may have other bytes too, since its standard is Latin-1 and
    /// they stand only in tags and comments.
    pub fn new(name: impl Into<String>, text: impl AsRef<[u8]>) -> Result<Source, InputError> {
        Source::part(name, text, 1)
    }

    /// Some lines of a file that is too large to read whole.
    pub fn part(
        name: impl Into<String>,
        text: impl AsRef<[u8]>,
        first_line: usize,
    ) -> Result<Source, InputError> {
        let (name, bytes) = (name.into(), text.as_ref());
        if bytes.len() > MAX_FILE_BYTES {
            let message = format!("{name} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(InputError::with_remedy(message, "check that it is the right file, or split it"));
        }
        let (text, _, is_malformed) = UTF_8.decode(bytes);
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let is_strict = is_malformed && !name.to_lowercase().trim_end_matches(".gz").ends_with(".pgn");
        let fault = text.find(|letter| letter == '\0' || is_strict && letter == char::REPLACEMENT_CHARACTER);
        let source = Source { name, text, first_line };
        match fault {
            None => Ok(source),
            Some(at) => Err(source.error(
                at..at + 1,
                format!("{} is not a text file in UTF-8", source.name),
                "save it as UTF-8 text",
            )),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each line with its span.
    pub fn lines(&self) -> impl Iterator<Item = (Span, &str)> {
        self.text.lines().scan(0, |start, line| {
            let span = *start..*start + line.len();
            *start = span.end + 1;
            Some((span, line))
        })
    }

    /// Only the syntax: [`Source::toml`] reads the keys too.
    pub fn parse_toml(&self) -> Result<Spanned<DeTable<'_>>, InputError> {
        DeTable::parse(&self.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.lines().find(|(line, _)| line.end >= span.start).map_or("", |(_, line)| line);
            let (message, remedy) = syntax_fault(error.message());
            self.error(span, message, pasting_fault(line).unwrap_or(remedy))
        })
    }

    pub fn error(&self, span: Span, message: impl Display, remedy: impl Display) -> InputError {
        self.locate(span, InputError::with_remedy(message, remedy))
    }

    /// Gives `error` this place, unless it already has one.
    pub fn locate(&self, span: Span, error: InputError) -> InputError {
        if error.location().is_some() {
            return error;
        }
        let start = self.text.floor_char_boundary(span.start.min(self.text.trim_end_matches('\n').len()));
        let line_start = self.text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = self.text[start..].find('\n').map_or(self.text.len(), |length| start + length);
        let end = self.text.floor_char_boundary(span.end.clamp(start, line_end));
        let line = self.first_line + self.text[..line_start].matches('\n').count();
        let column = 1 + self.text[line_start..start].chars().count();
        let parts = [line_start..start, start..end, end..line_end];
        let snippet = self.snippet(line, parts.map(|part| printable(&self.text[part].replace('\t', " "))));
        error.at(Location { file: self.name.clone(), line, column, snippet })
    }

    fn snippet(&self, line: usize, [before, fault, after]: [String; 3]) -> String {
        let underline = AnnotationKind::Primary.span(before.len()..before.len() + fault.len());
        let text = format!("{before}{fault}{after}");
        let snippet =
            Snippet::source(text).line_start(line).path(printable(&self.name)).annotation(underline);
        Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)])
    }
}

/// The message and the remedy, in place of the parser's own words.
fn syntax_fault(parsed: &str) -> (&'static str, &'static str) {
    let faults = [
        ("duplicate key", "this key is set twice", "keep one"),
        ("unclosed", "a bracket is never closed", "close it"),
        ("must be quoted", "this is neither a number nor text in quotes", "put text in straight quotes"),
        ("string", "this text does not end as it should", "put a straight quote at each end of it"),
        ("missing comma", "a comma is missing", "put one between the items"),
        ("recurs", "these brackets are nested too deeply", "remove some"),
    ];
    let usual =
        ("this line cannot be read", "each line of TOML is `key = value`, with text in straight quotes");
    faults.into_iter().find(|fault| parsed.contains(fault.0)).map_or(usual, |fault| (fault.1, fault.2))
}

/// The remedy for what a line may have picked up from a web page or a word processor.
fn pasting_fault(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with("```") {
        Some("remove the Markdown fences round the text")
    } else if line.contains(['\u{a0}', '\u{200b}', '\u{202f}', '\u{3000}']) {
        Some("this line has a no-break or other special space: type plain spaces instead")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("this line has curly quotes: type straight ones instead")
    } else if line.contains('\\') && line.contains('"') {
        Some("a backslash is special between double quotes: use single quotes, or `/` in a path")
    } else if line.split_once('=').is_some_and(|(_, value)| is_number_with_commas(value.trim())) {
        Some("write a number without commas, as 2000 or 0.5, and a list in square brackets, as [200, 500]")
    } else {
        None
    }
}

fn is_number_with_commas(text: &str) -> bool {
    text.contains(',') && text.chars().all(|sign| sign.is_ascii_digit() || ", ".contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        name: String,
        seed: u32,
    }

    fn read(bytes: impl AsRef<[u8]>) -> Result<Sample, InputError> {
        Source::new("sample.toml", bytes)?.toml()
    }

    #[test]
    fn files_read_alike_however_they_were_saved() {
        let text = "name = \"Þór\"\r\n\r\n\tseed = 7\r\n";
        let marked = format!("\u{feff}{text}");
        let saved: [Vec<u8>; 4] = [
            marked.clone().into(),
            text.replace("\r\n", "\r").into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for bytes in saved {
            let sample = read(bytes).unwrap();
            assert_eq!((sample.name.as_str(), sample.seed), ("Þór", 7));
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line_but_in_a_pgn_file() {
        let text = "seed = 7\nname = '将棋'";
        let unmarked = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, line) in [(encoding_rs::SHIFT_JIS.encode(text).0.into_owned(), 2), (unmarked, 1)] {
            let error = read(bytes).unwrap_err();
            assert_eq!((error.location().unwrap().line, error.remedy()), (line, "save it as UTF-8 text"));
        }
        assert!(Source::new("Games.PGN", b"{R\xe9ti} 1. Nf3").unwrap().text().ends_with("ti} 1. Nf3"));
    }

    #[test]
    fn an_error_shows_the_file_line_value_and_remedy() {
        let error = read("name = 'x'\r\nsede = 1\r\n").unwrap_err();
        let shown = "unknown key `sede`\n --> sample.toml:2:1\n  |\n2 | sede = 1\n  | ^^^^\nhelp: did you mean `seed`?";
        assert_eq!(error.to_string(), shown);
        assert_eq!(
            read("name = 'x'\nseed = -1").unwrap_err().remedy(),
            "write a whole number from 0 to 4294967295"
        );
        assert_eq!(read("").unwrap_err().message(), "the key `name` is missing");
    }

    #[test]
    fn faults_are_told_in_plain_words() {
        let told = |text: &str| read(text).unwrap_err().message().to_owned();
        assert_eq!(told("name = 'x'\nseed = '2,000'"), "the text \"2,000\" cannot stand here");
        assert_eq!(told("name = x"), "this is neither a number nor text in quotes");
        assert_eq!(told("name = 'x"), "this text does not end as it should");
        assert_eq!(told("name = 'x'\nname = 'y'"), "this key is set twice");
        assert!(read("seed = 2,000").unwrap_err().remedy().contains("without commas"));
    }

    #[test]
    fn marks_of_pasting_are_named() {
        for (text, cause) in [("```toml", "fences"), ("seed\u{a0}= 1", "no-break"), ("name = “x”", "curly")]
        {
            assert!(read(text).unwrap_err().remedy().contains(cause), "{text}");
        }
        assert_eq!(read("names = 'Murray’s'").unwrap_err().remedy(), "did you mean `name`?");
    }

    #[test]
    fn huge_deep_and_binary_input_is_refused_briefly() {
        assert!(read(vec![b' '; MAX_FILE_BYTES + 1]).unwrap_err().message().contains("16 MiB"));
        assert!(read(b"\x7fELF\0\0").unwrap_err().message().contains("not a text file"));
        for text in [format!("seed = {}", "[".repeat(100_000)), format!("seed = '{}'", "é".repeat(100_000))]
        {
            assert!(read(text).unwrap_err().to_string().len() < 4000);
        }
    }

    #[test]
    fn any_span_can_be_shown_and_obeys_no_terminal_code() {
        let source = Source::new("odd", "é\x1b[2J\n\n\t漢 x\n").unwrap();
        for start in 0..20 {
            for end in 0..20 {
                assert!(!source.error(start..end, "bad", "").to_string().contains('\x1b'));
            }
        }
    }
}
