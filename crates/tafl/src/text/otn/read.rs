use std::collections::{BTreeMap, BTreeSet};

use super::{Otn, keep, simplified};
use crate::rules::{Encirclement, Goal, KingArms, KingStrength, Repetition, Shieldwall};
use crate::text::{TextError, extra_piece, letter, parse_position};
use crate::{ATTACKERS, DEFENDERS, Kind, Kinds, Layout, MAX_SIZE, Point, Position, Rules};

const EVERYONE: &str = "tTK";

/// Keys about pieces and points that we refuse wherever they are present.
const MOOT_KEYS: [&str; 8] = ["nj", "cj", "mj", "gj", "dforh", "dforp", "dfors", "dforre"];

/// Reads a rules string, or names everything in it that we cannot play.
pub fn parse_rules(text: &str) -> Result<Otn, TextError> {
    let mut reader = Reader::new(text)?;
    let position = reader.position()?;
    let mut rules = Rules::default();
    reader.king(&mut rules)?;
    reader.corners(&mut rules, position.size)?;
    reader.throne(&mut rules, position.size)?;
    reader.camps(&mut rules)?;
    reader.endings(&mut rules)?;
    reader.ranges(&mut rules)?;
    let name = reader.entries.remove("name").map(|name| name.replace('_', " "));
    reader.finish()?;
    Ok(Otn { name, rules: simplified(&rules), position })
}

struct Reader<'a> {
    /// The entries not yet read.
    entries: BTreeMap<String, &'a str>,
    refused: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Result<Self, TextError> {
        let mut entries = BTreeMap::new();
        for entry in text.split_whitespace() {
            let Some((key, value)) = entry.split_once(':') else {
                return Err(TextError::new(format!("`{entry}` is not an entry"), "write each as key:value"));
            };
            if entries.insert(key.to_ascii_lowercase(), value).is_some() {
                return Err(TextError::new(format!("`{key}` is given twice"), "keep one"));
            }
        }
        Ok(Reader { entries, refused: Vec::new() })
    }

    fn position(&mut self) -> Result<Position, TextError> {
        let board = match (self.entries.remove("start"), self.entries.remove("starti")) {
            (Some(board), None) => board.to_owned(),
            (None, Some(inverted)) => inverted.rsplit('/').collect::<Vec<_>>().join("/"),
            _ => {
                return Err(TextError::new(
                    "a rules string needs one start",
                    "end it with `start:` or `starti:`",
                ));
            }
        };
        // Plain men stand in for the extra pieces, so that the rest of the string can be judged.
        let extras: BTreeSet<&str> = board.chars().filter_map(extra_piece).collect();
        self.refused.extend(extras.into_iter().map(str::to_owned));
        let board = board.replace(|mark| extra_piece(mark).is_some(), "t");
        let position = parse_position(&board, if self.flag("atkf", "y")? { ATTACKERS } else { DEFENDERS })?;
        match self.entries.remove("dim") {
            Some(dim) if dim.parse() == Ok(position.size) => Ok(position),
            _ => Err(TextError::new(
                format!("`dim` does not give the start's {} ranks", position.size),
                format!("begin with `dim:{}`", position.size),
            )),
        }
    }

    fn king(&mut self, rules: &mut Rules) -> Result<(), TextError> {
        use {KingArms::*, KingStrength::*};
        rules.king_arms =
            self.choice("ka", "y", &[("y", Armed), ("n", Unarmed), ("a", Anvil), ("h", Hammer)])?;
        let strengths = [
            ("s", Strong),
            ("y", Strong),
            ("m", Middleweight),
            ("c", StrongNearThrone),
            ("w", Weak),
            ("n", Weak),
        ];
        rules.king_strength = self.choice("ks", "s", &strengths)?;
        rules.linnaean_capture = self.flag("linc", "n")?;
        for (key, what) in [("kj", "a king who jumps"), ("ber", "berserk moves")] {
            let is_asked = !self.value(key, "n").eq_ignore_ascii_case("n");
            self.refuse_if(is_asked, key, what);
        }
        Ok(())
    }

    fn corners(&mut self, rules: &mut Rules, size: usize) -> Result<(), TextError> {
        let corners = |goal| Layout::new(&Rules { goal, ..Rules::default() }, size).corners.iter().collect();
        let to_corner = self.choice("esc", "c", &[("c", true), ("e", false)])?;
        let points = self.points("cor")?.unwrap_or_else(|| corners(Goal::Corner));
        let (stop, cross) = self.passage("cor", "K")?;
        let hostile = self.hostility("corh", EVERYONE)?;
        if to_corner && points == corners(Goal::CornerBlock) {
            rules.goal = Goal::CornerBlock;
            let is_barred = Vec::from(stop).iter().any(|&kind| kind != Kind::King && !cross.contains(kind));
            self.refuse_if(is_barred, "corp", "corners that a man may stop on but not cross");
        } else if points == corners(Goal::Corner) {
            rules.goal = if to_corner { Goal::Corner } else { Goal::Edge };
        } else {
            let what = "corners other than the four points, or the four 2x2 blocks as goals";
            self.refuse_if(to_corner || !points.is_empty(), "cor", what);
            return Ok(());
        }
        (rules.corner_stop, rules.corners_hostile_to) = (stop, hostile);
        Ok(())
    }

    fn throne(&mut self, rules: &mut Rules, size: usize) -> Result<(), TextError> {
        let centre = BTreeSet::from([Point::new(size / 2, size / 2)]);
        let points = self.points("cen")?.unwrap_or_else(|| centre.clone());
        let (stop, cross) = self.passage("cen", EVERYONE)?;
        let (empty, occupied) = (self.hostility("cenhe", EVERYONE)?, self.hostility("cenh", "t")?);
        if points == centre {
            (rules.throne_stop, rules.throne_cross, rules.empty_throne_hostile_to) = (stop, cross, empty);
            rules.occupied_throne_hostile_to = keep(occupied, |kind| kind != Kind::King);
            return Ok(());
        }
        self.refuse_if(!points.is_empty(), "cen", "a throne other than the centre point");
        (rules.throne_stop, rules.linnaean_capture) = (Kinds::ALL, false);
        if rules.king_strength == KingStrength::StrongNearThrone {
            rules.king_strength = KingStrength::Weak;
        }
        Ok(())
    }

    fn camps(&mut self, rules: &mut Rules) -> Result<(), TextError> {
        let has_defenders_camps = self.points("dfor")?.is_some_and(|points| !points.is_empty());
        self.refuse_if(has_defenders_camps, "dfor", "camps for the defenders");
        rules.camps = self.points("afor")?.into_iter().flatten().collect();
        let (stop, cross) = (self.kinds("afors", EVERYONE)?, self.kinds("aforp", EVERYONE)?);
        let (enter, hostile) = (self.kinds("aforre", EVERYONE)?, self.hostility("aforh", "TK")?);
        if !rules.camps.is_empty() {
            let is_open = Vec::from(enter).iter().any(|&kind| stop.contains(kind) || cross.contains(kind));
            self.refuse_if(is_open, "aforre", "camps that a piece may enter");
            let is_frozen = !stop.contains(Kind::Attacker) || !cross.contains(Kind::Attacker);
            self.refuse_if(is_frozen, "afors", "camps within which attackers may not move");
            rules.camps_hostile_to = hostile;
        }
        Ok(())
    }

    fn endings(&mut self, rules: &mut Rules) -> Result<(), TextError> {
        use Repetition::*;
        let repetitions = [("i", Ignored), ("d", Draw), ("w", RepeaterLoses), ("l", RepeaterWins)];
        rules.repetition = self.choice("tfr", "d", &repetitions)?;
        rules.encirclement =
            if self.flag("surf", "y")? { Encirclement::ClearOfEdge } else { Encirclement::Off };
        rules.exit_fort = self.flag("efe", "n")? && rules.goal != Goal::Edge;
        // With no corners to close a row, a strong shieldwall is a weak one.
        let has_corners = rules.goal != Goal::Edge || rules.corner_stop != Kinds::ALL;
        let strong = if has_corners { Shieldwall::Corners } else { Shieldwall::On };
        rules.shieldwall =
            self.choice("sw", "n", &[("n", Shieldwall::Off), ("w", Shieldwall::On), ("s", strong)])?;
        rules.shieldwall_flank = self.flag("swf", "y")?;
        Ok(())
    }

    /// One number for all, one for each side, or one for each of 4, 5 or 6 types of piece a side.
    fn ranges(&mut self, rules: &mut Rules) -> Result<(), TextError> {
        let text = self.value("spd", "-1");
        let range = |number: &str| match number.parse::<i64>().ok()? {
            -1 => Some(0),
            points @ 1.. => Some(if points < MAX_SIZE as i64 { points as u8 } else { 0 }),
            _ => None,
        };
        let numbers: Option<Vec<u8>> = text.split_terminator(',').map(range).collect();
        [rules.attacker_range, rules.defender_range, rules.king_range] = match numbers.as_deref() {
            Some(&[all]) => [all; 3],
            Some(&[attackers, defenders]) => [attackers, defenders, defenders],
            Some(each) if [8, 10, 12].contains(&each.len()) => {
                [0, each.len() / 2, each.len() / 2 + 3].map(|at| each[at])
            }
            _ => return Err(bad_value("spd", text, "give 1, 2, 8, 10 or 12 numbers, each -1 or above 0")),
        };
        Ok(())
    }

    fn finish(mut self) -> Result<(), TextError> {
        let unknown = self.entries.keys().filter(|key| !MOOT_KEYS.contains(&key.as_str()));
        self.refused.extend(unknown.map(|key| format!("the unknown key `{key}`")));
        if self.refused.is_empty() {
            return Ok(());
        }
        let message =
            format!("the rules string asks for what Bismar cannot play: {}", self.refused.join("; "));
        Err(TextError::new(message, "take that out to play the nearest game"))
    }

    fn refuse_if(&mut self, is_asked: bool, key: &str, what: &str) {
        self.refused.extend(is_asked.then(|| format!("{what} (`{key}`)")));
    }

    fn value(&mut self, key: &str, default: &'a str) -> &'a str {
        self.entries.remove(key).unwrap_or(default)
    }

    fn choice<T: Copy>(&mut self, key: &str, default: &'a str, known: &[(&str, T)]) -> Result<T, TextError> {
        let value = self.value(key, default);
        let found = known.iter().find(|(name, _)| name.eq_ignore_ascii_case(value));
        found.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let names: Vec<&str> = known.iter().map(|&(name, _)| name).collect();
            bad_value(key, value, format!("use one of {}", names.join(", ")))
        })
    }

    fn flag(&mut self, key: &str, default: &'a str) -> Result<bool, TextError> {
        self.choice(key, default, &[("y", true), ("n", false)])
    }

    /// None asks for the default points.
    fn points(&mut self, key: &str) -> Result<Option<BTreeSet<Point>>, TextError> {
        let text = self.value(key, "default");
        if text == "default" {
            return Ok(None);
        }
        let points = text.split_terminator(',').map(str::parse).collect::<Result<_, _>>();
        points.map(Some).map_err(|_| bad_value(key, text, "list points with commas, such as a1,a2,"))
    }

    fn kinds(&mut self, key: &str, default: &'a str) -> Result<Kinds, TextError> {
        let text = self.value(key, default);
        if !text.chars().all(|mark| EVERYONE.contains(mark) || extra_piece(mark).is_some()) {
            return Err(bad_value(key, text, "list pieces by their letters, such as tTK"));
        }
        Ok(keep(Kinds::ALL, |kind| text.contains(letter(kind))))
    }

    /// Who may stop on, and who may cross, the corners or the centre. Both need leave to enter.
    fn passage(&mut self, place: &str, crossers: &'a str) -> Result<(Kinds, Kinds), TextError> {
        let enter = self.kinds(&format!("{place}re"), EVERYONE)?;
        let (stop, cross) =
            (self.kinds(&format!("{place}s"), "K")?, self.kinds(&format!("{place}p"), crossers)?);
        Ok((keep(stop, |kind| enter.contains(kind)), keep(cross, |kind| enter.contains(kind))))
    }

    fn hostility(&mut self, key: &str, default: &'a str) -> Result<Kinds, TextError> {
        let listed = self.kinds(key, default)?;
        Ok(keep(Kinds::ALL, |kind| {
            listed.contains(kind) || kind == Kind::King && listed.contains(Kind::Defender)
        }))
    }
}

fn bad_value(key: &str, value: &str, remedy: impl Into<String>) -> TextError {
    TextError::new(format!("`{key}:{value}` is not valid"), remedy)
}
