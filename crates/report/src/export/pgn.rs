//! A game as PGN, with the tags and comments that match runners write.

use bismar_engine::{WIN, is_proved};
use bismar_game::{PLY_CAP, Side};
use bismar_ticket::{ADJUDICATION, FaultKind, Player, Usage};

use crate::archive::Played;
use crate::error::Result;

type Tag = (&'static str, String);

impl Played<'_> {
    pub fn pgn(&self) -> Result<String> {
        let record = &self.record;
        let started = record.timing().map_or(self.submitted_at, |timing| timing.started.cast_signed());
        let tags = [
            ("Event", self.event()),
            ("Site", "?".to_owned()),
            ("Date", date(started)),
            ("Round", self.number.to_string()),
            ("White", self.player_name(Side::A)),
            ("Black", self.player_name(Side::B)),
        ];
        let termination = match record.fault.as_ref().map(|fault| fault.kind) {
            None if [PLY_CAP, ADJUDICATION].contains(&record.ending.as_str()) => "adjudication",
            None => "normal",
            Some(FaultKind::TimeLoss) => "time forfeit",
            Some(FaultKind::Crash | FaultKind::Hang) => "abandoned",
            Some(FaultKind::IllegalMove | FaultKind::RefusedMove | FaultKind::FalseClaim) => {
                "rules infraction"
            }
        };
        let builds =
            Vec::from_iter(self.builds.iter().map(|build| format!("{}: {}", build.name, build.identity())));
        let mut more_tags = self.time_controls();
        more_tags.extend([
            ("Termination", termination.to_owned()),
            ("Ending", record.ending.clone()),
            ("WhiteEngine", self.usage(Side::A, |usage| &usage.id_name).unwrap_or_default()),
            ("BlackEngine", self.usage(Side::B, |usage| &usage.id_name).unwrap_or_default()),
            ("Engines", builds.join("; ")),
        ]);
        more_tags.retain(|(_, value)| !value.is_empty());
        let [tags, more_tags] = [&tags[..], &more_tags]
            .map(|tags| Vec::from_iter(tags.iter().map(|(name, value)| (*name, value.as_str()))));
        let (position, comments) = (record.position.as_deref(), self.comments()?);
        Ok(self.variant.commented_pgn(
            position,
            &record.moves,
            &comments,
            Some(record.result),
            &tags,
            &more_tags,
        )?)
    }

    /// None for an empty text.
    fn usage(&self, side: Side, text: impl Fn(&Usage) -> &String) -> Option<String> {
        Some(text(&self.record.timing()?.players[side]).clone()).filter(|text| !text.is_empty())
    }

    /// Rating programs tell players apart by these names.
    fn player_name(&self, side: Side) -> String {
        if let Some(candidate) = self.candidate() {
            return self.plan.rival_names(self.stream.proposal)[usize::from(side != candidate)].clone();
        }
        let setting = self.plan.proposals.get(self.stream.proposal).map(|it| &self.plan.settings[it.setting]);
        let is_random =
            setting.and_then(|it| it.players.first()).is_some_and(|it| it[side] == Player::Random);
        self.usage(side, |usage| &usage.engine)
            .unwrap_or_else(|| if is_random { "random" } else { "Bismar" }.to_owned())
    }

    /// As the worker scaled them.
    fn time_controls(&self) -> Vec<Tag> {
        // Older records do not say what their clocks were.
        let none = if self.record.timing().is_some() || self.plan.is_reproducible() { "-" } else { "?" };
        match Side::BOTH
            .map(|side| self.usage(side, |usage| &usage.time_control).unwrap_or_else(|| none.to_owned()))
        {
            [white, black] if white == black => vec![("TimeControl", white)],
            [white, black] => vec![("WhiteTimeControl", white), ("BlackTimeControl", black)],
        }
    }

    /// Such as `+0.25/12 0.310s`: the mover's score in pawns, the depth and the time, as far as they are known.
    fn comments(&self) -> Result<Vec<String>> {
        let (record, mut referee, mut comments) = (&self.record, self.referee()?, Vec::new());
        for (ply, (&code, score)) in record.moves.iter().zip(&record.scores).enumerate() {
            let score = score.get().map(|score| pawns(score * referee.chooser().sign()));
            let depth =
                record.telemetry.as_ref().and_then(|it| it.depths.get(ply)).filter(|&&depth| depth > 0);
            let search =
                score.map(|score| depth.map_or_else(|| score.clone(), |depth| format!("{score}/{depth}")));
            let time = record
                .timing()
                .and_then(|it| it.millis.get(ply))
                .map(|millis| format!("{:.3}s", f64::from(*millis) / 1e3));
            let is_book = ply < record.opening_plies as usize;
            comments.push(if is_book {
                "book".to_owned()
            } else {
                Vec::from_iter(search.into_iter().chain(time)).join(" ")
            });
            referee.play(code)?;
        }
        Ok(comments)
    }
}

/// A mate is counted in plies.
fn pawns(score: i32) -> String {
    match is_proved(score) {
        true => format!("{}M{}", if score > 0 { '+' } else { '-' }, (WIN - score.abs()).max(0)),
        false => format!("{:+.2}", f64::from(score) / 100.0),
    }
}

fn date(seconds: i64) -> String {
    crate::words::date(seconds).map_or("????.??.??".to_owned(), |day| day.replace('-', "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_scores_are_written_as_other_programs_read_them() {
        assert_eq!([0, 951_868_799, 1_798_761_600].map(date), ["????.??.??", "2000.02.29", "2027.01.01"]);
        assert_eq!([25, -130, WIN - 3, 4 - WIN].map(pawns), ["+0.25", "-1.30", "+M3", "-M4"]);
    }
}
