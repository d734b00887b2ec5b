//! A round robin or a gauntlet.

use bismar_experiment::{PlayerRating, Report, TournamentFindings, TournamentPlan};
use maud::{Markup, html};

use super::duel::words::{adjudicated, duels_table};
use crate::cell::Type::{Integer, Real, Text};
use crate::cell::{Cell, Column, SummaryRows};
use crate::error::Result;
use crate::html::Reel;
use crate::html::chart::{Axis, Chart, Span};
use crate::html::context::Context;
use crate::html::parts::{panel, table};
use crate::section::{DETAILED, Section, Synopsis};
use crate::words::{Block, MOST_NAMED, TextTable, Tone, count, counted, list, percent, player, signed};

const RATINGS: &[Column] = &[
    ("player", Text),
    ("rank", Integer),
    ("games", Integer),
    ("losses", Integer),
    ("draws", Integer),
    ("wins", Integer),
    ("score", Real),
    ("elo", Real),
    ("elo_lower", Real),
    ("elo_upper", Real),
];

const EXPLANATION: &str = "Ratings are Elo against the mean of the field. Once all the games are in, each likely range holds the truth with a chance of 95%.";

pub struct TournamentSection<'a> {
    pub report: &'a Report,
    pub design: &'a TournamentPlan,
    pub findings: &'a TournamentFindings,
}

impl TournamentSection<'_> {
    fn ratings(&self) -> TextTable {
        let row = |(rating, rank): (&PlayerRating, u64)| {
            let [lost, drawn, won] = rating.counts;
            let score = rating.score.map_or_else(|| "–".to_owned(), percent);
            let counts = [won + drawn + lost, won, drawn, lost].map(count);
            let elo = [score, signed(rating.elo), likely(rating)];
            [format!("{rank}. {}", rating.name)].into_iter().chain(counts).chain(elo).collect()
        };
        TextTable {
            header: ["Player", "Games", "Won", "Drawn", "Lost", "Score", "Elo", "Likely"]
                .map(str::to_owned)
                .into(),
            rows: self.findings.ratings.iter().zip(1..).map(row).collect(),
        }
    }

    fn pairings(&self) -> TextTable {
        let pairings = self.report.plan.proposals.iter().zip(&self.findings.pairings);
        duels_table(
            "Pairing",
            pairings.map(|(proposal, pairing)| (proposal.name.as_str(), &pairing.r#match)),
            false,
        )
    }

    fn adjudicated(&self) -> Option<String> {
        adjudicated(&self.report.plan, self.findings.pairings.iter().map(|pairing| &pairing.r#match))
    }

    fn chart(&self) -> Markup {
        let ratings = &self.findings.ratings;
        let ranks = Axis::categories((1..=ratings.len()).map(|rank| rank.to_string()));
        let chart =
            Chart::new(ranks, Axis::spanning(ratings.iter().flat_map(|it| [it.elo_lower, it.elo_upper])));
        let chart = ratings.iter().zip(0u32..).fold(chart.guide(0.0, ""), |chart, (rating, x)| {
            chart.whisker(
                Tone::Ink,
                Span { x: x.into(), lower: rating.elo_lower, value: rating.elo, upper: rating.elo_upper },
            )
        });
        let note = "Each player's Elo, inside its likely range.";
        panel("Ratings by rank", note, chart.render("rank", note))
    }
}

/// Rounded outward.
fn likely(rating: &PlayerRating) -> String {
    format!("{} to {}", signed(rating.elo_lower.floor()), signed(rating.elo_upper.ceil()))
}

impl Section for TournamentSection<'_> {
    fn synopsis(&self) -> Synopsis {
        let [first, rest @ ..] = &self.findings.ratings[..] else {
            return Synopsis {
                headline: "No pair of games could be scored.".to_owned(),
                ..Synopsis::default()
            };
        };
        let close =
            Vec::from_iter(rest.iter().filter(|it| it.elo_upper >= first.elo_lower).map(|it| &it.name));
        let support = match close.len() {
            0 => "Its range lies above all the others.".to_owned(),
            _ => format!("Its range overlaps that of {}.", list(&close, MOST_NAMED)),
        };
        let headline =
            format!("{} is rated highest: {} Elo against the mean of the field.", first.name, likely(first));
        Synopsis { headline, support, ..Synopsis::default() }
    }

    fn players(&self) -> Option<String> {
        let entrants = self.design.entrants.iter();
        let told = Vec::from_iter(
            entrants.map(|it| format!("{} is {}", it.name, player(&self.report.plan, &it.player))),
        );
        Some(format!("{}. Each opening is played with both sides.", told.join("; ")))
    }

    fn method(&self) -> String {
        let form = if self.design.is_gauntlet() { "gauntlet" } else { "round robin" };
        let (pairings, games) =
            (counted(self.findings.pairings.len() as u64, "pairing"), counted(self.design.max_games, "game"));
        format!(
            "A {form} of {pairings}, each of {games}. The ratings are fitted to all the pairs of games at once."
        )
    }

    fn blocks(&self, _: usize) -> Vec<Block> {
        let tables = [
            Block::Table(self.ratings()),
            Block::Paragraph(EXPLANATION.to_owned()),
            Block::Table(self.pairings()),
        ];
        tables.into_iter().chain(self.adjudicated().map(Block::Paragraph)).collect()
    }

    fn html(&self, context: &Context, reel: &mut Reel) -> Result<Markup> {
        if self.findings.ratings.is_empty() {
            return Ok(html! {});
        }
        for (proposal, pairing) in
            self.report.plan.proposals.iter().zip(&self.findings.pairings).take(DETAILED)
        {
            reel.add_typical(context, &proposal.name, pairing.r#match.typical)?;
        }
        Ok(html! {
            section {
                h2 { "The ratings" }
                p.lede { (EXPLANATION) }
                .card { (table(&self.ratings())) .panels.wide { (self.chart()) } }
            }
            section {
                h2 { "The pairings" }
                p.lede { "Each from the view of the player that is named first." }
                .card { (table(&self.pairings())) @if let Some(text) = self.adjudicated() { p.quiet { (text) } } }
            }
        })
    }

    fn summary(&self) -> SummaryRows<'static> {
        let row = |(rating, rank): (&PlayerRating, u64)| {
            let counts = [rank, rating.counts.iter().sum()].into_iter().chain(rating.counts).map(Cell::from);
            let figures = [rating.score, Some(rating.elo), Some(rating.elo_lower), Some(rating.elo_upper)];
            [rating.name.clone().into()].into_iter().chain(counts).chain(figures.map(Cell::from)).collect()
        };
        SummaryRows { columns: RATINGS, rows: self.findings.ratings.iter().zip(1..).map(row).collect() }
    }
}
