//! Parts a PGN text into games, and each into its tags and the words of its main line.

use bismar_input::{InputError, Source, Span};

const RESULTS: [&str; 6] = ["1-0", "0-1", "1/2-1/2", "½-½", "1/2", "*"];

pub struct Tag {
    pub name: String,
    pub value: String,
    pub span: Span,
}

#[derive(Default)]
pub struct Scanned {
    pub tags: Vec<Tag>,
    pub words: Vec<Span>,
}

enum Token {
    Tag(Tag),
    Word(Span),
}

struct Scanner<'a> {
    source: &'a Source,
    at: usize,
}

pub fn games(source: &Source) -> Result<Vec<Scanned>, InputError> {
    let (text, mut scanner) = (source.text(), Scanner { source, at: 0 });
    let (mut games, mut game) = (Vec::new(), Scanned::default());
    while let Some(token) = scanner.next_token()? {
        // A game that lacks its result ends where the next one begins.
        let begins_next = match &token {
            Token::Tag(tag) => {
                let is_repeated = |name| tag.name == name && game.tags.iter().any(|known| known.name == name);
                !game.words.is_empty() || is_repeated("event") || is_repeated("fen")
            }
            Token::Word(span) => {
                let is_first_move =
                    text[span.clone()].strip_prefix("1.").is_some_and(|rest| !rest.starts_with('.'));
                is_first_move && !game.words.is_empty() && text[..span.start].ends_with('\n')
            }
        };
        games.extend(begins_next.then(|| std::mem::take(&mut game)));
        match token {
            Token::Tag(tag) => game.tags.push(tag),
            Token::Word(span) if RESULTS.contains(&&text[span.clone()]) => {
                games.push(std::mem::take(&mut game))
            }
            Token::Word(span) => game.words.push(span),
        }
    }
    games.push(game);
    games.retain(|game| !game.tags.is_empty() || !game.words.is_empty());
    Ok(games)
}

impl Scanner<'_> {
    /// Passes over comments and variations.
    fn next_token(&mut self) -> Result<Option<Token>, InputError> {
        let (text, mut variations) = (self.source.text(), Vec::new());
        while let Some(first) = text[self.at..].chars().next() {
            let (start, rest) = (self.at, &text[self.at..]);
            let line = || rest.find('\n').unwrap_or(rest.len());
            self.at += first.len_utf8();
            match first {
                _ if first.is_whitespace() => {}
                ';' => self.at = start + line(),
                '%' | '#' if start == 0 || text[..start].ends_with('\n') => self.at = start + line(),
                '{' => self.at += rest.find('}').ok_or_else(|| self.unclosed(start, "comment", '}'))?,
                '(' => variations.push(start),
                ')' if variations.pop().is_some() => {}
                ')' | '}' | ']' => {
                    return Err(self.source.error(
                        start..self.at,
                        format!("this `{first}` closes nothing"),
                        "remove it",
                    ));
                }
                '[' if variations.is_empty() => {
                    return self.tag(start, &rest[..line()]).map(|tag| Some(Token::Tag(tag)));
                }
                '[' => break,
                _ => {
                    let ends_word = |letter: char| letter.is_whitespace() || "{}()[];$".contains(letter);
                    self.at = text[self.at..].find(ends_word).map_or(text.len(), |length| self.at + length);
                    if variations.is_empty() {
                        return Ok(Some(Token::Word(start..self.at)));
                    }
                }
            }
        }
        variations.first().map_or(Ok(None), |&start| Err(self.unclosed(start, "variation", ')')))
    }

    /// `line` runs from the tag's bracket to the end of its line.
    fn tag(&mut self, start: usize, line: &str) -> Result<Tag, InputError> {
        let malformed =
            || self.source.error(start..start + line.len(), "this is no tag", r#"write [Name "value"]"#);
        let (name, quoted) = line[1..].split_once('"').ok_or_else(malformed)?;
        let (mut value, mut letters) = (String::new(), quoted.chars());
        // Some programs leave a quotation mark within a value unescaped.
        let rest = loop {
            match letters.next().ok_or_else(malformed)? {
                '\\' if letters.as_str().starts_with(['"', '\\']) => value.extend(letters.next()),
                letter => match letters.as_str().trim_start().strip_prefix(']') {
                    Some(rest) if letter == '"' => break rest,
                    _ => value.push(letter),
                },
            }
        };
        self.at = start + line.len() - rest.len();
        Ok(Tag { name: name.trim().to_lowercase(), value, span: start..self.at })
    }

    fn unclosed(&self, start: usize, what: &str, closer: char) -> InputError {
        self.source.error(
            start..start + 1,
            format!("this {what} is never closed"),
            format!("end it with `{closer}`"),
        )
    }
}
