use bismar_fairy::spec::Notation;
use bismar_fairy::text;
use bismar_game::{Game, GameResult, MoveCode, Side};
use bismar_input::InputError;

use super::{RULES_TAG, USUAL_VARIANT};
use crate::{AnyGame, Variant};

const LINE_WIDTH: usize = 79;

impl Variant {
    /// One game as PGN. It begins at `position`, or else at the variant's start. `tags` are those that come
    /// before the result, and `more_tags` follow all others.
    pub fn pgn(
        &self,
        position: Option<&str>,
        moves: &[MoveCode],
        result: Option<GameResult>,
        tags: &[(&str, &str)],
        more_tags: &[(&str, &str)],
    ) -> Result<String, InputError> {
        self.commented_pgn(position, moves, &[], result, tags, more_tags)
    }

    /// As [`Variant::pgn`], with a comment after each move that has one.
    pub fn commented_pgn(
        &self,
        position: Option<&str>,
        moves: &[MoveCode],
        comments: &[String],
        result: Option<GameResult>,
        tags: &[(&str, &str)],
        more_tags: &[(&str, &str)],
    ) -> Result<String, InputError> {
        let start = position.map_or_else(|| Ok(self.referee()), |text| self.referee_at(text))?;
        let AnyGame::Fairy(mut game) = start.game().clone() else {
            return Err(InputError::with_remedy(
                "PGN is only for the chess family, and this game is tafl",
                "use otg",
            ));
        };
        let result = match result {
            Some(GameResult::A) => "1-0",
            Some(GameResult::B) => "0-1",
            Some(GameResult::Draw) => "1/2-1/2",
            None => "*",
        };
        let builtin =
            self.ancestors().iter().flat_map(|id| Variant::builtin(id)).find(|it| it.has_rules_of(self));
        let mut head: String =
            tags.iter().chain([&("Result", result)]).map(|(name, value)| tag(name, value)).collect();
        head += &match &builtin {
            Some(builtin) if builtin.pgn_name() == USUAL_VARIANT => String::new(),
            Some(builtin) => tag("Variant", &builtin.pgn_name()),
            None => {
                let rules = serde_json::to_string(self.definition()).expect("a definition has string keys");
                tag("Variant", &format!("{} (own rules)", self.title())) + &tag(RULES_TAG, &rules)
            }
        };
        if position.is_some() || builtin.is_none_or(|builtin| builtin.definition() != self.definition()) {
            head +=
                &(tag("SetUp", "1") + &tag("FEN", &text::position_text_in(&game.position(), Notation::Uci)));
        }
        head.extend(more_tags.iter().map(|(name, value)| tag(name, value)));

        let (mut words, mut numbered) = (Vec::new(), None);
        for (ply, &code) in moves.iter().enumerate() {
            let legal = game.decode(code).filter(|&known| game.is_legal(known));
            let legal = legal.ok_or_else(|| InputError::new(format!("ply {} is illegal", ply + 1)))?;
            let mut position = game.position();
            let number = position.move_number();
            let prefix = match position.mover() {
                _ if numbered.replace(number) == Some(number) => String::new(),
                Side::A => format!("{number}. "),
                Side::B => format!("{number}... "),
            };
            words.push(prefix + &text::san(&mut position, legal));
            let comment = comments.get(ply).filter(|comment| !comment.is_empty());
            words.extend(comment.map(|comment| format!("{{{}}}", comment.replace(['{', '}'], ""))));
            drop(position);
            game.play(legal);
        }
        words.push(result.to_owned());
        Ok(format!("{head}\n{}", wrapped(&words)))
    }

    /// The name that other programs are likeliest to know.
    fn pgn_name(&self) -> String {
        let name = ["pgn", "uci"].iter().find_map(|format| self.about().names.get(*format)?.first());
        let mut letters = name.map_or(self.id(), String::as_str).chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

fn tag(name: &str, value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('"', r#"\""#).replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}

fn wrapped(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.clone()),
        }
    }
    lines.join("\n") + "\n"
}
