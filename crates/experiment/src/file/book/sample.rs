//! Draws openings from a book that is too large to hold, in one pass.
//!
//! Each opening's text draws a lot by the seed, and the lowest lots win. So a larger sample begins with a smaller one,
//! and a copy of a line gives it no second chance.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};

use bismar_game::mix;
use bismar_input::{InputError, Source};
use bismar_ticket::Hash;

use super::packing::unreadable;
use crate::limits;

const MOST_OPENING_BYTES: usize = 1 << 20;
const MOST_HELD_BYTES: usize = 256 << 20;

pub(super) struct Sample {
    /// An opening each, in the order of their lots.
    pub parts: Vec<Source>,
    pub among: u64,
}

struct Urn {
    seed: u64,
    size: usize,
    /// By lot, the number of an opening's first line and its text.
    held: BTreeMap<u64, (usize, Vec<u8>)>,
    held_bytes: usize,
    /// The highest lot that can still win.
    bar: u64,
    seen: u64,
}

impl Sample {
    pub fn draw(
        name: &str,
        text: impl Read,
        is_pgn: bool,
        seed: u64,
        size: usize,
    ) -> Result<Sample, InputError> {
        let mut urn = Urn { seed, size, held: BTreeMap::new(), held_bytes: 0, bar: u64::MAX, seen: 0 };
        let mut reader = BufReader::with_capacity(1 << 18, text.take(limits::BOOK_BYTES + 1));
        let (mut line, mut game, mut game_line, mut has_moves) = (Vec::new(), Vec::new(), 0, false);
        for number in 1.. {
            line.clear();
            let read = reader.by_ref().take(MOST_OPENING_BYTES as u64 + 1).read_until(b'\n', &mut line);
            if read.map_err(|cause| unreadable(name, cause))? == 0 {
                break;
            }
            if line.len() + game.len() > MOST_OPENING_BYTES {
                let message =
                    format!("{name}:{number}: this opening is longer than {} MiB", MOST_OPENING_BYTES >> 20);
                return Err(InputError::with_remedy(
                    message,
                    "save the book as UTF-8, with a line feed after each line",
                ));
            }
            let text = line.trim_ascii();
            if !is_pgn {
                if !matches!(text, [] | [b'#', ..] | [b';']) {
                    urn.offer(number, text);
                }
                continue;
            }
            let is_tag = matches!(text, [b'[', first, ..] if first.is_ascii_alphabetic());
            if has_moves && (is_tag || text.starts_with(b"1.") && !text.starts_with(b"1..")) {
                urn.offer(game_line, game.trim_ascii_end());
                game.clear();
                has_moves = false;
            }
            if game.is_empty() {
                game_line = number;
            }
            has_moves |= !is_tag && !matches!(text, [] | [b'%' | b'#' | b';' | 0xef, ..]);
            game.extend_from_slice(&line);
        }
        if reader.get_ref().limit() == 0 {
            let message = format!("{name} is larger than the limit of {} GiB", limits::BOOK_BYTES >> 30);
            return Err(InputError::with_remedy(message, "use a part of it"));
        }
        if !game.trim_ascii().is_empty() {
            urn.offer(game_line, game.trim_ascii_end());
        }
        let parts = urn.held.into_values().map(|(line, text)| Source::part(name, text, line));
        Ok(Sample { parts: parts.collect::<Result<_, _>>()?, among: urn.seen })
    }
}

impl Urn {
    fn offer(&mut self, line: usize, text: &[u8]) {
        self.seen += 1;
        let digest = Hash::of(text).0.first_chunk().copied().unwrap_or_default();
        let lot = mix(self.seed, u64::from_le_bytes(digest));
        if lot > self.bar || self.held.contains_key(&lot) {
            return;
        }
        self.held_bytes += text.len();
        self.held.insert(lot, (line, text.to_vec()));
        while self.held.len() > self.size || self.held_bytes > MOST_HELD_BYTES {
            let (lot, (_, text)) = self.held.pop_last().expect("it holds too many");
            (self.bar, self.held_bytes) = (lot.saturating_sub(1), self.held_bytes - text.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draw(text: &str, is_pgn: bool, seed: u64, size: usize) -> (Vec<String>, u64) {
        let sample = Sample::draw("book", text.as_bytes(), is_pgn, seed, size).unwrap();
        (sample.parts.iter().map(|part| part.text().to_owned()).collect(), sample.among)
    }

    #[test]
    fn a_larger_sample_begins_with_a_smaller_one_whatever_the_line_ends() {
        let book =
            String::from_iter((0..1000).map(|number| format!("line {}\n\n# a comment\n", number % 500)));
        let (all, among) = draw(&book, false, 1, 2000);
        assert_eq!((all.len(), among), (500, 1000));
        assert_eq!(draw(&book.replace('\n', "\r\n"), false, 1, 40).0, all[..40]);
        assert_ne!(draw(&book, false, 2, 40).0, all[..40]);
    }

    #[test]
    fn a_pgn_file_is_parted_where_its_games_begin() {
        let games = [
            "[Event \"a\"]\n[Site \"?\"]\n\n1. e4 {\n[%eval 1]}\n1... e5 *",
            "1. d4 *",
            "[FEN \"x\"]\n1. c4",
        ];
        let (mut drawn, _) = draw(&games.join("\n\n"), true, 1, 9);
        drawn.sort_by_key(|game| games.iter().position(|known| known == game));
        assert_eq!(drawn, games);
    }
}
