//! A section's keys together with those that it inherits, each checked and in one spelling.
//!
//! A letter means the piece that had it in the section that wrote it, so values hold types of piece.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;

use bismar_game::{BySide, Side};
use bismar_input::{did_you_mean, excerpt, nearest};
use serde_json::{Map, Value};

use super::ini::{Entry, Section};
use super::remark::{Remark, bad};
use super::squares::{self, MAX_SIZE, Squares};
use super::tables::{COLOURS, KEYS, Key, Kind, PIECES, order_of_piece};

#[derive(Clone, Default)]
pub struct Settings {
    /// By key in lower case. A key that pairs pieces with values has an entry for each, as `key.type`.
    values: BTreeMap<String, Setting>,
    /// The types of piece that have a letter.
    pub types: BTreeMap<String, Defined>,
    unreadable: Vec<Remark>,
    /// Lines that we read as they were meant, and Fairy-Stockfish does not.
    misread: Vec<Remark>,
    line: usize,
    depth: usize,
}

#[derive(Clone)]
struct Setting {
    value: String,
    written_key: String,
    line: Option<usize>,
    /// How many ancestors the section that wrote it has.
    section: usize,
}

#[derive(Clone)]
pub struct Defined {
    /// A capital.
    pub letter: char,
    pub moves: Option<String>,
}

impl Settings {
    pub fn changed_by(mut self, section: &Section) -> Settings {
        (self.line, self.depth) = (section.line, self.depth + 1);
        // A parent without double steps hands down no squares for them.
        for side in Side::BOTH {
            let key = sided("doubleStepRegion", side);
            if !self.is("doubleStep") {
                let none =
                    Setting { value: "-".to_owned(), written_key: key.clone(), line: None, section: 0 };
                self.values.insert(key.to_lowercase(), none);
            }
        }
        // Letters must be known before they are used, and `flagRegionWhite` outweighs `flagRegion`.
        let generality =
            |entry: &&Entry| KEYS.get(&entry.key.to_lowercase()).map(|(_, key)| key.generality());
        let mut entries: Vec<&Entry> = section.entries.iter().collect();
        entries
            .sort_by_key(|entry| (generality(entry).map(Reverse), order_of_piece(&entry.key.to_lowercase())));
        for entry in entries {
            if let Err(cause) = self.read(entry) {
                self.unreadable.push(Remark { key: excerpt(&entry.key, 60), line: entry.line, cause });
            }
        }
        self
    }

    /// Whether the section itself has this key, and not only an ancestor.
    pub fn is_written_here(&self, key: &str) -> bool {
        self.values.get(&key.to_lowercase()).is_some_and(|setting| setting.section == self.depth)
    }

    /// As a built-in parent, whose lines mean nothing in the user's file.
    pub fn without_lines(mut self) -> Settings {
        self.values.values_mut().for_each(|setting| setting.line = None);
        self
    }

    fn read(&mut self, entry: &Entry) -> Result<(), String> {
        let name = entry.key.to_lowercase();
        if PIECES.contains_key(&name) {
            return self.define(name, entry);
        }
        let Some((spelling, key)) = KEYS.get(&name) else {
            let known = KEYS.values().map(|(spelling, _)| spelling).chain(PIECES.keys());
            let hint = nearest(&name, known).map(|known| format!(": did you mean `{known}`?"));
            return Err(format!("the key is unknown{}", hint.unwrap_or_default()));
        };
        if key.kind != Kind::NoRule {
            self.note_misreading(entry, spelling, key.kind);
        }
        if !matches!(key.kind, Kind::PieceByPiece | Kind::NumberByPiece) {
            let value = self.checked(key, &entry.value)?;
            self.store(&name, &value, entry);
            return Ok(());
        }
        for pair in entry.value.split_whitespace().filter(|&pair| pair != "-") {
            let (piece, value) = pair.split_once(':').ok_or_else(|| bad(pair, "a pair such as `p:q`"))?;
            let value = if key.kind == Kind::PieceByPiece { self.types_of(value) } else { number(value) };
            self.store(&format!("{name}.{}", self.types_of(piece)?), &value?, entry);
        }
        Ok(())
    }

    fn note_misreading(&mut self, entry: &Entry, spelling: &str, kind: Kind) {
        // A switch that it cannot read is off.
        let is_exact =
            matches!(kind, Kind::Switch | Kind::Word) && !entry.value.eq_ignore_ascii_case("false");
        let reads_on = is_exact || matches!(kind, Kind::Pieces | Kind::PieceByPiece);
        let cause = if entry.key != spelling {
            format!("Fairy-Stockfish knows the key only as `{spelling}`")
        } else if is_exact && entry.value != entry.value.to_lowercase() {
            "Fairy-Stockfish knows the value only in small letters".to_owned()
        } else if entry.has_comment && reads_on {
            "Fairy-Stockfish takes the comment for part of the value".to_owned()
        } else {
            return;
        };
        let cause = cause + ", and so does not follow this line";
        self.misread.push(Remark { key: entry.key.clone(), line: entry.line, cause });
    }

    pub fn store(&mut self, name: &str, value: &str, entry: &Entry) {
        match KEYS.get(name).map_or(&[][..], |(_, key)| &key.sets) {
            [] => {
                let (value, written_key) = (value.to_owned(), entry.key.clone());
                self.values.insert(
                    name.to_owned(),
                    Setting { value, written_key, line: Some(entry.line), section: self.depth },
                );
            }
            others => others.iter().for_each(|other| self.store(&other.to_lowercase(), value, entry)),
        }
    }

    fn define(&mut self, piece: String, entry: &Entry) -> Result<(), String> {
        let (letter, moves) = match entry.value.split_once(':') {
            Some((letter, moves)) => (letter.trim(), Some(moves.trim().to_owned())),
            None => (entry.value.as_str(), None),
        };
        let letter = match letter.as_bytes() {
            b"-" => {
                self.remove(&piece);
                return Ok(());
            }
            [letter] if letter.is_ascii_alphabetic() => char::from(letter.to_ascii_uppercase()),
            _ => return Err(bad(letter, "one letter, or `-`")),
        };
        if moves.is_some() && piece != "king" && !PIECES[&piece].name.is_empty() {
            return Err("only the king and custom pieces can be given moves".to_owned());
        }
        if let Some(former) = self.type_of(letter).map(str::to_owned) {
            self.remove(&former);
        }
        if moves.is_some() {
            self.note_misreading(entry, &piece.replace("custompiece", "customPiece"), Kind::Pieces);
        }
        self.store(&piece, "", entry);
        self.types.insert(piece, Defined { letter, moves });
        Ok(())
    }

    /// Pawns no longer promote to a piece that is removed, even if it is defined again.
    fn remove(&mut self, piece: &str) {
        self.types.remove(piece);
        for (_, options) in self.values.iter_mut().filter(|(key, _)| key.starts_with("promotionpiecetypes")) {
            options.value = options.value.split(' ').filter(|&it| it != piece).collect::<Vec<_>>().join(" ");
        }
    }

    fn checked(&self, key: &Key, written: &str) -> Result<String, String> {
        let value = written.to_lowercase();
        let on_board = |line: Option<u8>, what: &str| {
            let line = line.filter(|line| (1..=MAX_SIZE).contains(line));
            line.map(|line| line.to_string()).ok_or_else(|| bad(written, what))
        };
        match key.kind {
            Kind::Switch if value != "true" && value != "false" => Err(bad(written, "`true` or `false`")),
            Kind::Number => number(&value),
            Kind::Rank => on_board(value.parse().ok(), &format!("a rank from 1 to {MAX_SIZE}")),
            Kind::File => {
                on_board(value.parse().ok().or(squares::file_number(&value)), "a file's letter or number")
            }
            Kind::Region => squares::parse(&value, (1, 1)).map(|_| value.clone()),
            Kind::Pieces => self.types_of(written),
            Kind::Word if value != key.default_value() && !key.gives.contains_key(&value) => {
                let words = key.gives.keys().map(String::as_str).chain([key.default_value()]);
                Err(format!(
                    "`{}` is not one of its values: {}",
                    excerpt(written, 40),
                    did_you_mean(&value, words)
                ))
            }
            Kind::Text => Ok(written.to_owned()),
            _ => Ok(value),
        }
    }

    fn types_of(&self, letters: &str) -> Result<String, String> {
        if letters == "*" || letters == "-" {
            return Ok(letters.to_owned());
        }
        let named =
            |letter: char| self.type_of(letter).ok_or_else(|| format!("no piece has the letter `{letter}`"));
        let types = letters.chars().filter(|letter| !letter.is_whitespace()).map(named);
        Ok(types.collect::<Result<Vec<_>, _>>()?.join(" "))
    }

    pub fn type_of(&self, letter: char) -> Option<&str> {
        let found = self.types.iter().find(|(_, defined)| defined.letter == letter.to_ascii_uppercase());
        found.map(|(piece, _)| piece.as_str())
    }

    pub fn get(&self, key: &str) -> &str {
        let key = key.to_lowercase();
        let default = || KEYS.get(&key).map_or("-", |(_, key)| key.default_value());
        self.values.get(&key).map_or_else(default, |setting| &setting.value)
    }

    pub fn is(&self, key: &str) -> bool {
        self.get(key) == "true"
    }

    pub fn number(&self, key: &str) -> u8 {
        self.get(key).parse().unwrap_or_default()
    }

    /// Files and ranks.
    pub fn size(&self) -> (u8, u8) {
        (self.number("maxFile"), self.number("maxRank"))
    }

    pub fn squares(&self, key: &str) -> Squares {
        squares::parse(self.get(key), self.size()).expect("it was checked when it was read")
    }

    pub fn squares_by_side(&self, key: &str) -> BySide<Squares> {
        BySide::from_fn(|side| self.squares(&sided(key, side)))
    }

    /// The squares to which a type of piece may go.
    pub fn mobility(&self, piece: &str) -> BySide<Squares> {
        BySide::from_fn(|side| {
            let squares = self.squares(&(sided("mobilityRegion", side) + piece));
            if squares.is_empty() { squares::all(self.size()).collect() } else { squares }
        })
    }

    /// The sides for which a switch is on.
    pub fn sides(&self, key: &str) -> BySide<bool> {
        BySide::from_fn(|side| self.is(&sided(key, side)))
    }

    /// Whether a set of pieces has this type.
    pub fn lists(&self, key: &str, piece: &str) -> bool {
        self.get(key).split(' ').any(|listed| listed == piece || listed == "*")
    }

    /// An `e` in a custom piece's moves lets it capture en passant, unless a later key says who may.
    pub fn has_en_passant_flag(&self, piece: &str) -> bool {
        let section = |key: &str| self.values.get(key).map(|setting| setting.section);
        let is_overruled = section("enpassanttypeswhite") >= section(piece);
        self.types[piece].moves.as_ref().is_some_and(|moves| moves.contains('e')) && !is_overruled
    }

    /// Our own keys, as far as the table gives them.
    pub fn given_keys(&self) -> Map<String, Value> {
        KEYS.iter()
            .filter_map(|(name, (_, key))| key.gives.get(self.get(name)))
            .flat_map(Map::clone)
            .collect()
    }

    pub fn refuse(&self, key: &str, cause: impl Display) -> Remark {
        let setting = self.values.get(&key.to_lowercase());
        Remark {
            key: setting.map_or(key, |setting| &setting.written_key).to_owned(),
            line: setting.and_then(|setting| setting.line).unwrap_or(self.line),
            cause: cause.to_string(),
        }
    }

    /// Every key that is unreadable.
    pub fn faults(&self) -> Vec<Remark> {
        let mut faults = self.unreadable.clone();
        faults.sort_by_key(|fault| fault.line);
        faults
    }

    pub fn ignored(&self) -> Vec<Remark> {
        self.remarks(|key| (key.kind == Kind::NoRule).then(|| "it is no rule of the game".to_owned()))
    }

    pub fn caveats(&self) -> Vec<Remark> {
        [self.misread.clone(), self.remarks(|key| key.caveat.clone())].concat()
    }

    /// What `cause` says of each key that does not have its default.
    fn remarks(&self, cause: impl Fn(&Key) -> Option<String>) -> Vec<Remark> {
        let remark = |(name, setting): (&String, &Setting)| {
            let (_, key) = KEYS.get(name)?;
            let is_set = key.kind == Kind::NoRule || setting.value != key.default_value();
            cause(key).filter(|_| is_set).map(|cause| self.refuse(name, cause))
        };
        let mut remarks: Vec<Remark> = self.values.iter().filter_map(remark).collect();
        remarks.dedup();
        remarks
    }
}

pub fn sided(key: &str, side: Side) -> String {
    format!("{key}{}", COLOURS[side as usize])
}

fn number(text: &str) -> Result<String, String> {
    text.parse::<u8>().map(|number| number.to_string()).map_err(|_| bad(text, "a whole number up to 255"))
}
