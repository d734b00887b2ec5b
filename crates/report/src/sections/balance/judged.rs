use std::collections::BTreeMap;

use bismar_experiment::{BalancePlan, BalanceReport, ProofReport, ProposalReport, Report, RungReport};
use bismar_game::Side;
use bismar_ticket::Answer;

use super::standing::Standing;
use crate::sheet::Sheet;
use crate::words::{
    Sides, TextTable, count, counted, draw_cause, ending, flaw_name, has_known_cause, percent, range, shares,
};

/// A proposal, with what is to be said of it.
pub struct Judged<'a> {
    /// Its number on the roster.
    pub index: usize,
    pub proposal: &'a ProposalReport,
    /// Its name, or its game's title if it is named after that game's file.
    pub title: String,
    pub standing: Standing,
    pub sides: Sides,
    /// The proofs that break it, the gravest first.
    pub flaws: Vec<&'a ProofReport>,
    /// What else was proved: an anchor, or a fortress that is no sure draw under its rules.
    pub facts: Vec<&'a ProofReport>,
    pub design: &'a BalancePlan,
}

/// Best first. The findings' proposals are numbered on from `first`.
pub fn ranked<'a>(
    report: &Report,
    first: usize,
    design: &'a BalancePlan,
    findings: &'a BalanceReport,
) -> Vec<Judged<'a>> {
    let (roster, max_draws) = (report.roster(), design.max_draws);
    // The proposals of one setting name their sides alike.
    let mut names = BTreeMap::new();
    let judge = |(index, proposal): (usize, &'a ProposalReport)| {
        let mut found: Vec<_> = proposal.proofs.iter().filter(|proof| proof.answer == Answer::Yes).collect();
        found.sort_by_key(|proof| proof.goal);
        let (flaws, facts): (Vec<_>, _) =
            found.into_iter().partition(|proof| roster.is_broken_by(index, proof.goal));
        let standing = if flaws.is_empty() { Standing::of(proposal, max_draws) } else { Standing::Broken };
        let setting = roster.proposal(index).setting;
        let sides = *names.entry(setting).or_insert_with(|| Sides::of_proposal(roster, index));
        let game = &roster.setting(index).about;
        let title =
            if game.id == proposal.name && !game.title.is_empty() { &game.title } else { &proposal.name }
                .clone();
        Judged { index, proposal, title, standing, sides, flaws, facts, design }
    };
    let mut all: Vec<Judged> = (first..).zip(&findings.proposals).map(judge).collect();
    all.sort_by_key(|judged| judged.proposal.rank);
    all
}

impl Judged<'_> {
    /// The name for use in a sentence, where one of several words needs quotation marks.
    pub fn mention(&self) -> String {
        let name = &self.title;
        if name.contains(char::is_whitespace) { format!("“{name}”") } else { name.clone() }
    }

    /// The rules in which it differs from the plan's game.
    pub fn changes(&self, report: &Report) -> Vec<String> {
        let variants =
            report.plan.base_variant().and_then(|base| Ok((base, report.roster().variant(self.index)?)));
        variants.map(|(base, own)| Sheet::changes(&base, &own)).unwrap_or_default()
    }

    pub fn label(&self) -> String {
        self.standing.label(self.sides)
    }

    /// Such as "forced fortress".
    pub fn flaw(&self) -> Option<&'static str> {
        self.flaws.first().map(|proof| flaw_name(proof.goal))
    }

    /// The rungs that have games, the weakest first.
    pub fn rungs(&self) -> impl Iterator<Item = (&RungReport, Standing)> {
        let played = self.proposal.rungs.iter().filter(|rung| rung.games > 0);
        played.map(|rung| match self.standing {
            Standing::Broken => (rung, Standing::Broken),
            _ => (rung, Standing::of_rung_in(self.proposal, rung, self.design.max_draws)),
        })
    }

    /// How the games on the top rung ended, in a sentence or two.
    pub fn endings(&self) -> Option<String> {
        let rung = self.proposal.top_rung()?;
        let distinct =
            format!("{}{}", if rung.distinct_estimated { "About " } else { "" }, count(rung.distinct));
        let draws = match has_known_cause(&rung.draws) {
            true => format!(" Of the draws: {}.", shares(&rung.draws, draw_cause)),
            false => String::new(),
        };
        let (endings, games) = (shares(&rung.endings, ending), counted(rung.games, "game"));
        Some(format!("Its games end by {endings}.{draws} {distinct} of {games} differ."))
    }

    /// One row for each rung that has games. Without any, it gets its screening games, or dashes.
    fn rows(&self) -> Vec<Vec<String>> {
        let dash = || "–".to_owned();
        let flaw = self.flaw().map(|flaw| format!("; {flaw}")).unwrap_or_default();
        let row = |nodes: Option<u64>,
                   games: u64,
                   [b, draws, a]: [u64; 3],
                   score,
                   length: Option<f64>,
                   standing: Standing| {
            vec![
                self.proposal.name.clone(),
                nodes.map_or_else(dash, count),
                count(games),
                score,
                format!("{} / {} / {}", count(a), count(draws), count(b)),
                length.map_or_else(dash, |plies| count(plies.round() as u64)),
                format!("{}{flaw}", standing.label(self.sides)),
            ]
        };
        if self.proposal.top_rung().is_none() {
            let screening = self.proposal.screening.as_ref();
            let score =
                screening.and_then(|it| it.score).map_or_else(dash, |it| format!("({})", percent(it)));
            let counts = screening.map_or([0; 3], |it| it.counts);
            return vec![row(None, counts.iter().sum(), counts, score, None, self.standing)];
        }
        let rungs = self.rungs().map(|(rung, standing)| {
            let interval = rung.lower.zip(rung.upper).map_or_else(dash, |(lower, upper)| range(lower, upper));
            row(rung.nodes, rung.games, rung.counts, interval, rung.mean_plies, standing)
        });
        rungs.collect()
    }
}

pub fn table(proposals: &[Judged], sides: Sides) -> TextTable {
    let score = format!("{}' score", sides.title(Side::A));
    let header = ["Proposal", "Nodes", "Games", &score, "Won / drawn / lost", "Plies", "Verdict"];
    let rows = proposals.iter().flat_map(|judged| judged.rows());
    TextTable { header: header.map(str::to_owned).into(), rows: rows.collect() }
}
