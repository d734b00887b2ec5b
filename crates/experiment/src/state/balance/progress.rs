use bismar_stats::balance::Verdict;

use super::rung::Rung;
use super::{Balance, Stage};
use crate::state::ledger::Ledger;
use crate::state::tune::Tuning;
use crate::state::{Progress, ProgressLine, rung_label};
use crate::{BalancePlan, Plan, Stopped};

impl Balance {
    pub fn progress(&self, plan: &Plan, design: &BalancePlan, ledger: &Ledger) -> Progress {
        let survivors = self.survivors();
        let (phase, lines) = match self.stage {
            Stage::Screening(round) => {
                let rounds = design.rounds(plan).len();
                (format!("screening {} proposals, round {round} of {rounds}", survivors.len()), Vec::new())
            }
            Stage::Tuning => ("tuning".to_owned(), self.tune_lines(plan, design)),
            Stage::Race => (format!("racing {} proposals", survivors.len()), self.rung_lines(plan, design)),
            Stage::Verdicts | Stage::Over => ("playing".to_owned(), self.rung_lines(plan, design)),
        };
        Progress { games: ledger.games, max_games: self.most_games(plan, design, ledger), phase, lines }
    }

    fn most_games(&self, plan: &Plan, design: &BalancePlan, ledger: &Ledger) -> u64 {
        if let Stage::Screening(_) = self.stage {
            return plan.max_games();
        }
        let tunes = self.entries.iter().enumerate().filter_map(|(proposal, entry)| {
            Some(entry.tune.as_ref()?.games_left(Tuning::new(plan, design.tune.as_ref()?, proposal)))
        });
        let cap = design.games_per_rung(plan);
        let playing =
            self.entries.iter().flat_map(|entry| &entry.rungs).filter(|rung| rung.stopped.is_none());
        let wanted: u64 = playing.map(|rung| cap - rung.games()).sum();
        ledger.games + tunes.sum::<u64>() + wanted.min(self.judging_left(plan, design))
    }

    /// Each tune's latest comparison.
    fn tune_lines(&self, plan: &Plan, design: &BalancePlan) -> Vec<ProgressLine> {
        let lines = self.entries.iter().enumerate().filter_map(|(proposal, entry)| {
            let tuning = Tuning::new(plan, design.tune.as_ref()?, proposal);
            let line = entry.tune.as_ref()?.progress(tuning).lines.pop()?;
            Some(ProgressLine { label: format!("{}, {}", plan.proposals[proposal].name, line.label), ..line })
        });
        lines.take(Progress::MAX_LINES).collect()
    }

    /// Every rung if they are few, and otherwise the first that are still being played.
    fn rung_lines(&self, plan: &Plan, design: &BalancePlan) -> Vec<ProgressLine> {
        let level = design.level(plan);
        let are_few = design.contenders(plan) * design.rungs.len() <= Progress::MAX_LINES;
        let entries =
            self.entries.iter().zip(&plan.proposals).filter(|(entry, _)| entry.dropped_in_round.is_none());
        let rungs = entries.flat_map(|(entry, proposal)| {
            entry.rungs.iter().zip(&design.rungs).map(|(rung, &nodes)| (rung, &proposal.name, nodes))
        });
        let shown = rungs.filter(|(rung, ..)| are_few || (rung.stopped.is_none() && rung.games() > 0));
        let lines = shown.take(Progress::MAX_LINES).map(|(rung, name, nodes)| {
            let interval = rung.results.evidence().interval(level);
            ProgressLine {
                label: if design.rungs.len() > 1 {
                    format!("{name}, {}", rung_label(nodes))
                } else {
                    name.clone()
                },
                games: rung.games(),
                score: rung.results.score(),
                lower: interval.lower,
                upper: interval.upper,
                note: note(rung, design, level).to_owned(),
            }
        });
        lines.collect()
    }
}

fn note(rung: &Rung, design: &BalancePlan, level: f64) -> &'static str {
    match (rung.stopped, rung.results.evidence().verdict(level, design.margin)) {
        _ if rung.results.is_drawish(design.max_draws, level) => "drawish",
        (Some(Stopped::Eliminated), _) => "eliminated",
        (_, Verdict::Balanced) => "balanced",
        (_, Verdict::FavoursA | Verdict::FavoursB) => "unbalanced",
        (Some(_), Verdict::Undecided) => "undecided",
        (None, Verdict::Undecided) => "",
    }
}
