use bismar_experiment::{MatchReport, Plan};
use bismar_game::Side;

use crate::words::{ELO_LIMIT, Sides, TextTable, count, counted, ending, percent, share, shares, signed};

/// Such as "+20 to +95", rounded outward.
pub fn elo_range(duel: &MatchReport) -> Option<String> {
    let (lower, upper) = (duel.elo_lower?, duel.elo_upper?);
    Some(match (lower > -ELO_LIMIT, upper < ELO_LIMIT) {
        (true, true) => format!("{} to {}", signed(lower.floor()), signed(upper.ceil())),
        (true, false) => format!("at least {}", signed(lower.floor())),
        (false, true) => format!("at most {}", signed(upper.ceil())),
        (false, false) => "any number of".to_owned(),
    })
}

/// The games outside the pairs that a fault spoilt.
pub fn scored(duel: &MatchReport) -> u64 {
    2 * duel.pairs.iter().sum::<u64>()
}

/// Such as ": +20 to +95 Elo, from a score of 58% in 400 games".
pub fn evidence(duel: &MatchReport) -> String {
    let figures = elo_range(duel).zip(duel.score);
    figures.map_or_else(String::new, |(elo, score)| {
        format!(": {elo} Elo, from a score of {} in {}", percent(score), counted(scored(duel), "game"))
    })
}

pub fn match_table(duel: &MatchReport, sides: Sides) -> TextTable {
    let row = |name: String, [lost, drawn, won]: [u64; 3]| {
        let games = lost + drawn + won;
        vec![name, count(games), count(won), count(drawn), count(lost), share(2 * won + drawn, 2 * games)]
    };
    let both = std::array::from_fn(|cell| duel.sides.a[cell] + duel.sides.b[cell]);
    let rows = Side::BOTH.map(|side| row(format!("With the {}", sides.name(side)), duel.sides[side]));
    TextTable {
        header: ["The candidate", "Games", "Won", "Drawn", "Lost", "Score"].map(str::to_owned).into(),
        rows: rows.into_iter().chain([row("In all".to_owned(), both)]).collect(),
    }
}

/// Where the plan asks for adjudication, how many games that ended.
pub fn adjudicated<'a>(plan: &Plan, duels: impl IntoIterator<Item = &'a MatchReport>) -> Option<String> {
    let [games, decided, drawn] = duels.into_iter().fold([0; 3], |[games, decided, drawn], duel| {
        [games + duel.games, decided + duel.adjudicated.decided, drawn + duel.adjudicated.drawn]
    });
    (plan.conduct.resign.is_some() || plan.conduct.draw.is_some()).then(|| {
        let [all, decided, drawn] = [decided + drawn, decided, drawn].map(count);
        format!(
            "Adjudication ended {all} of the {}: {decided} with a winner, and {drawn} drawn.",
            counted(games, "game")
        )
    })
}

/// A row for each of these, from its candidate's view. With `shares`, each has its part of a pooled LLR.
pub fn duels_table<'a>(
    subject: &str,
    duels: impl IntoIterator<Item = (&'a str, &'a MatchReport)>,
    shares: bool,
) -> TextTable {
    let dash = || "–".to_owned();
    let row = |(name, duel): (&str, &MatchReport)| {
        let [lost, drawn, won] = [0, 1, 2].map(|cell| count(duel.sides.a[cell] + duel.sides.b[cell]));
        let figures = [count(scored(duel)), won, drawn, lost, duel.score.map_or_else(dash, percent)];
        let share = shares.then(|| duel.llr.map_or_else(dash, |llr| format!("{llr:+.2}").replace('-', "−")));
        let elo = [duel.elo.map_or_else(dash, signed), elo_range(duel).unwrap_or_else(dash)];
        [name.to_owned()].into_iter().chain(figures).chain(share).chain(elo).collect()
    };
    let header = [subject, "Games", "Won", "Drawn", "Lost", "Score"]
        .into_iter()
        .chain(shares.then_some("Share of LLR"));
    TextTable {
        header: header.chain(["Elo", "Likely"]).map(str::to_owned).collect(),
        rows: duels.into_iter().map(row).collect(),
    }
}

/// How a match's games went, in a few sentences.
pub fn games(duel: &MatchReport) -> Option<String> {
    let endings = shares(&duel.endings, ending);
    Some(format!(
        "Pairs worth 0, ½, 1, 1½ and 2 points: {}. {} of the games were drawn, and they took {:.0} plies on average. Endings: {endings}.",
        duel.pairs.map(|pairs| pairs.to_string()).join(", "),
        percent(duel.draw_rate?),
        duel.mean_plies?,
    ))
}
