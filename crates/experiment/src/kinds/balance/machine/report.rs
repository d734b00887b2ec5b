use std::collections::BTreeMap;

use bismar_game::{PLY_CAP, Side};
use bismar_solver::proof::is_searched;
use bismar_stats::balance::Verdict;
use bismar_stats::grade::Grade;
use bismar_stats::ladder::{self, Summary};
use bismar_ticket::{Answer, Goal};

use super::results::Results;
use super::rung::{Judgement, Rung};
use super::{Balance, BalanceStage, Entry};
use crate::base::{Field, PanelPlan};
use crate::kinds::balance::advice::next_step;
use crate::kinds::balance::plan::BalancePlan;
use crate::kinds::balance::report::{
    BalanceReport, Firmer, PanelReport, ProofReport, ProposalReport, RungReport, ScreeningReport, Stopped,
};
use crate::kinds::tune::tuning::Tuning;
use crate::limits::DETAILED;
use crate::machine::{Role, StreamReport, first_game};

struct Writer<'a> {
    field: &'a Field<'a>,
    design: &'a BalancePlan,
    streams: &'a [StreamReport],
    level: f64,
    /// Thousands of proposals with few games each have few different counts.
    judgements: BTreeMap<Results, Judgement>,
}

impl Balance {
    /// Best first.
    pub(super) fn ranking(&self, field: &Field, design: &BalancePlan) -> Vec<usize> {
        self.leader_and_ranking(&Writer::new(field, design, &[], &self.entries)).1
    }

    fn leader_and_ranking(&self, writer: &Writer) -> (Option<usize>, Vec<usize>) {
        let leader = self.leader.filter(|&leader| !writer.judgement(self.entries[leader].top()).drawish);
        let mut ranking: Vec<usize> = (0..self.entries.len()).collect();
        ranking.sort_by_cached_key(|&index| (Some(index) != leader, writer.standing(&self.entries[index])));
        (leader, ranking)
    }

    pub fn report(&self, field: &Field, design: &BalancePlan, streams: &[StreamReport]) -> BalanceReport {
        let writer = Writer::new(field, design, streams, &self.entries);
        let (leader, mut ranking) = self.leader_and_ranking(&writer);
        let ranked = ranking
            .iter()
            .zip(1..)
            .map(|(&index, rank)| (index, writer.proposal(index, &self.entries[index], rank)));
        let proposals: BTreeMap<usize, ProposalReport> = ranked.collect();
        ranking.retain(|&index| !self.entries[index].is_out());
        let fairest = ranking.first().copied().filter(|&index| writer.is_playable(&self.entries[index]));
        let name = |index: usize| field.proposals[index].name.clone();
        let mut report = BalanceReport {
            leader: leader.map(name),
            fairest: fairest.map(name),
            next_step: None,
            survivors: ranking.iter().copied().map(name).collect(),
            level: writer.level,
            firmer: writer.firmer(&ranking.iter().map(|&index| &self.entries[index]).collect::<Vec<_>>()),
            proposals: proposals.into_values().collect(),
        };
        report.next_step =
            (self.stage == BalanceStage::Over).then(|| next_step(field, design, &report)).flatten();
        report
    }
}

impl<'a> Writer<'a> {
    fn new(
        field: &'a Field<'a>,
        design: &'a BalancePlan,
        streams: &'a [StreamReport],
        entries: &[Entry],
    ) -> Self {
        let level = design.level(field);
        let mut judgements = BTreeMap::new();
        for rung in entries.iter().flat_map(|entry| &entry.rungs).filter(|rung| !rung.is_clustered()) {
            judgements.entry(rung.results).or_insert_with(|| rung.judgement(design, level));
        }
        Writer { field, design, streams, level, judgements }
    }

    fn judgement(&self, rung: &Rung) -> Judgement {
        if rung.is_clustered() {
            rung.judgement(self.design, self.level)
        } else {
            self.judgements[&rung.results]
        }
    }

    fn is_playable(&self, entry: &Entry) -> bool {
        let results = entry.top().results;
        results.games() > 0 && results.is_decisive_enough(self.design.max_draws) && !self.is_drawish(entry)
    }

    fn is_drawish(&self, entry: &Entry) -> bool {
        entry.rungs.iter().any(|rung| self.judgement(rung).drawish)
    }

    /// Lower is better. Draws narrow an interval, so a proposal with many of them goes behind the others.
    fn standing(&self, entry: &Entry) -> impl Ord + use<> {
        let top = entry.top();
        let has_many_draws = !top.results.is_decisive_enough(self.design.max_draws);
        let unjudged = [Stopped::Untrained, Stopped::Proved].iter().position(|&why| top.stopped == Some(why));
        let screened = entry.dropped_in_round.map(std::cmp::Reverse);
        // The bits of a positive float sort as it does.
        let imbalance = self.judgement(top).interval.most_imbalance().to_bits();
        let lean = top.results.score().map(|score| (score - 0.5).abs().to_bits());
        let group = (unjudged, screened, entry.is_out(), self.is_drawish(entry), has_many_draws);
        (group, imbalance, lean, entry.screening_rank(self.design))
    }

    fn proposal(&self, index: usize, entry: &Entry, rank: usize) -> ProposalReport {
        let ladder = entry.rungs.iter().map(|rung| self.judgement(rung)).map(|j| (j.interval, j.verdict));
        // Most proposals are far beyond any table, which is not worth a word.
        let told =
            entry.proofs.iter().filter(|proof| proof.answer == Answer::Yes || is_searched(&proof.question));
        let proofs = told.map(|proof| ProofReport {
            goal: proof.question.goal,
            side: proof.question.side,
            within: proof.question.within,
            answer: proof.answer,
            line: proof.line.clone(),
        });
        let mut rungs: Vec<RungReport> =
            entry.rungs.iter().enumerate().map(|(step, rung)| self.rung(index, step, rung)).collect();
        let is_broken = entry.top().stopped == Some(Stopped::Proved);
        let mut wins =
            entry.proofs.iter().filter(|it| it.answer == Answer::Yes && it.question.goal == Goal::Win);
        if let Some(winner) = wins.next().map(|proof| proof.question.side).filter(|_| is_broken) {
            let verdict = if winner == Side::A { Verdict::FavoursA } else { Verdict::FavoursB };
            rungs.iter_mut().for_each(|rung| rung.verdict = verdict);
        }
        if rank <= DETAILED {
            self.add_details(index, entry, &mut rungs);
        }
        let tuning = self
            .design
            .tune
            .as_ref()
            .map(|design| Tuning::of(self.field.roster, design, self.field.number(index)));
        ProposalReport {
            name: self.field.proposals[index].name.clone(),
            rank,
            summary: match self.is_drawish(entry) {
                _ if is_broken => Summary::Broken,
                true => Summary::Drawish,
                false => ladder::summarise(&ladder.collect::<Vec<_>>()),
            },
            proofs: proofs.collect(),
            rungs,
            screening: self.design.screening.map(|_| ScreeningReport {
                stream: Role::Screening.stream_in(self.field, index),
                counts: entry.screening.counts,
                score: entry.screening.score(),
                dropped_in_round: entry.dropped_in_round,
            }),
            tune: entry
                .tune
                .as_ref()
                .zip(tuning)
                .map(|(tune, tuning)| tune.report(tuning, self.streams).into()),
            panel: self.field.setting(index).panel.as_ref().and_then(|panel| self.panel(panel, entry)),
        }
    }

    fn panel(&self, panel: &PanelPlan, entry: &Entry) -> Option<PanelReport> {
        let players = entry.players.clone();
        if entry.top().stopped == Some(Stopped::Untrained) {
            let nodes_a_game = (entry.pilot.games > 0).then(|| entry.pilot.nodes_a_game());
            let needs = panel.needs(self.design.effort.factor, nodes_a_game);
            return Some(PanelReport { needs: Some(needs), ..PanelReport::default() });
        }
        let Some(training) = &entry.training else {
            return (!players.is_empty()).then(|| PanelReport {
                players,
                shipped: true,
                ..PanelReport::default()
            });
        };
        Some(PanelReport {
            players,
            training_games: training.games(),
            training_scores: training.scores(),
            still_moving: training.is_moving(),
            ..PanelReport::default()
        })
    }

    fn rung(&self, proposal: usize, step: usize, rung: &Rung) -> RungReport {
        let Judgement { interval, verdict, drawish } = self.judgement(rung);
        let played = rung.games() > 0;
        let grade = played.then(|| Grade::of(interval));
        RungReport {
            nodes: self.design.rungs[step],
            counts: rung.results.counts,
            score: rung.results.score(),
            lower: played.then_some(interval.lower),
            upper: played.then_some(interval.upper),
            verdict,
            grade,
            edge: grade
                .filter(|grade| grade.has_side())
                .map(|_| if interval.middle() > 0.5 { Side::A } else { Side::B }),
            drawish,
            stopped: rung.stopped,
            distinct: rung.stats.distinct.count(),
            distinct_estimated: rung.stats.distinct.is_estimate(),
            mean_plies: rung.stats.lengths.mean_plies(),
            endings: rung.stats.games_by_ending(),
            draws: rung.stats.draw_causes.clone(),
            stream: Role::Rung(step).stream_in(self.field, proposal),
            games: rung.games(),
            unresolved: rung.results.unresolved,
            detail: None,
        }
    }

    fn add_details(&self, proposal: usize, entry: &Entry, reports: &mut [RungReport]) {
        let variant = self.field.proposal_variant(proposal).ok();
        let is_added = |ending: &str| variant.as_ref().is_some_and(|variant| variant.is_added_ending(ending));
        let is_capped_draw = |ending: &str| ending == PLY_CAP && self.field.has_format_one();
        let is_imposed =
            |ending: &str| is_capped_draw(ending) || (ending == "move-limit" && is_added(ending));
        for (rung, report) in entry.rungs.iter().zip(reports).filter(|(rung, _)| rung.games() > 0) {
            let first_game = first_game(self.streams, report.stream);
            let mut detail = rung.detail(self.level, self.design.margin, first_game, is_imposed);
            // Two different players' scores have no one meaning.
            detail
                .chances
                .take_if(|_| self.field.setting(proposal).players.iter().any(|sides| sides.a != sides.b));
            report.detail = Some(Box::new(detail));
        }
    }

    /// The best survivors set the number of games, and all the survivors would have to play them.
    fn firmer(&self, survivors: &[&Entry]) -> Option<Firmer> {
        let best = survivors
            .iter()
            .take(DETAILED)
            .flat_map(|entry| &entry.rungs)
            .filter(|rung| !rung.is_clustered());
        let max_games = round_up(best.filter_map(|rung| self.games_for_firm_answer(rung.results)).max()?);
        // The effort multiplies what the file asks for.
        let to_ask = (max_games as f64 / self.design.effort.factor).ceil() as u64;
        let mut firmer = Firmer { max_games: to_ask, more_games: 0, more_nodes: 0 };
        for rung in survivors.iter().flat_map(|entry| &entry.rungs) {
            let more = max_games.saturating_sub(rung.games());
            let nodes_a_game = rung.stats.nodes.checked_div(rung.games()).unwrap_or(0);
            firmer.more_games += more;
            firmer.more_nodes = firmer.more_nodes.saturating_add(more.saturating_mul(nodes_a_game));
        }
        Some(firmer)
    }

    /// None if the answer is firm already, or if no number of games with these shares would make it so.
    fn games_for_firm_answer(&self, results: Results) -> Option<u64> {
        let (score, margin) = (results.score()?, self.design.margin);
        let is_firm = |factor: &f64| {
            let evidence = results.evidence().scaled(*factor);
            evidence.is_within(score - margin, score + margin, self.level)
                && evidence.verdict(self.level, margin) != Verdict::Undecided
        };
        let factors = std::iter::successors(Some(1.0), |factor| Some(factor * 1.05));
        let factor = factors.take(400).find(is_firm).filter(|&factor| factor > 1.0)?;
        Some((results.games() as f64 * factor) as u64 + 1)
    }
}

/// To two significant digits.
fn round_up(games: u64) -> u64 {
    games.next_multiple_of(10u64.pow(games.ilog10().saturating_sub(1)))
}
