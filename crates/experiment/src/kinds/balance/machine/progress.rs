use bismar_stats::balance::Verdict;
use bismar_stats::grade::Grade;

use super::rung::{Judgement, Rung};
use super::{Balance, BalanceStage};
use crate::base::{Field, PanelPlan};
use crate::kinds::balance::plan::BalancePlan;
use crate::kinds::balance::report::Stopped;
use crate::kinds::tune::tuning::Tuning;
use crate::machine::{Ledger, Progress, ProgressLine, School, rung_label};

impl Balance {
    pub fn progress_in(&self, field: &Field, design: &BalancePlan, ledger: &Ledger) -> Progress {
        let (phase, lines) = self.phase_and_lines(field, design);
        Progress { games: ledger.games, max_games: self.most_games(field, design, ledger), phase, lines }
    }

    fn phase_and_lines(&self, field: &Field, design: &BalancePlan) -> (String, Vec<ProgressLine>) {
        let survivors = self.survivors();
        match self.stage {
            BalanceStage::Proofs => ("looking for proofs".to_owned(), Vec::new()),
            BalanceStage::ScreenersPilots | BalanceStage::Screening(0) => {
                ("training a player to screen".to_owned(), Vec::new())
            }
            BalanceStage::Tuning if design.tune.is_some() => {
                ("tuning".to_owned(), self.tune_lines(field, design))
            }
            BalanceStage::Tuning | BalanceStage::Training => ("training players".to_owned(), Vec::new()),
            BalanceStage::Screening(round) => {
                let rounds = design.rounds(field).len();
                (format!("screening {} proposals, round {round} of {rounds}", survivors.len()), Vec::new())
            }
            BalanceStage::Race => {
                (format!("racing {} proposals", survivors.len()), self.rung_lines(field, design))
            }
            BalanceStage::Explaining => {
                ("explaining the verdicts".to_owned(), self.rung_lines(field, design))
            }
            BalanceStage::Verdicts | BalanceStage::Over => {
                ("playing".to_owned(), self.rung_lines(field, design))
            }
        }
    }

    fn most_games(&self, field: &Field, design: &BalancePlan, ledger: &Ledger) -> u64 {
        if let BalanceStage::Proofs | BalanceStage::ScreenersPilots | BalanceStage::Screening(_) = self.stage
        {
            return design.most_games(field);
        }
        if self.stage == BalanceStage::Explaining {
            return ledger.games + ledger.open_streams().map(|open| open.limit - open.counted).sum::<u64>();
        }
        let tunes = self.entries.iter().enumerate().filter_map(|(proposal, entry)| {
            Some(entry.tune.as_ref()?.games_left(Tuning::of(
                field.roster,
                design.tune.as_ref()?,
                field.number(proposal),
            )))
        });
        let training: u64 = match self.stage {
            BalanceStage::Tuning => {
                let pilots =
                    self.survivors().into_iter().filter(|&proposal| School::of(field, proposal).is_some());
                let pilots =
                    pilots.map(|proposal| PanelPlan::PILOT_GAMES - self.entries[proposal].pilot.games);
                pilots
                    .filter(|_| design.effort.training_games > 0)
                    .map(|left| left + design.effort.training_games)
                    .sum()
            }
            _ => self.entries.iter().flat_map(|entry| &entry.training).map(|it| it.games_left()).sum(),
        };
        let cap = design.games_per_rung(field);
        let playing =
            self.entries.iter().flat_map(|entry| &entry.rungs).filter(|rung| rung.stopped.is_none());
        let wanted: u64 = playing.map(|rung| cap - rung.games()).sum();
        let most =
            ledger.games + tunes.sum::<u64>() + training + wanted.min(self.judging_left(field, design));
        most + design.explaining_games(field).min(design.most_games(field).saturating_sub(most))
    }

    /// Each tune's latest comparison.
    fn tune_lines(&self, field: &Field, design: &BalancePlan) -> Vec<ProgressLine> {
        let lines = self.entries.iter().enumerate().filter_map(|(proposal, entry)| {
            let tuning = Tuning::of(field.roster, design.tune.as_ref()?, field.number(proposal));
            let line = entry.tune.as_ref()?.progress(tuning).lines.pop()?;
            Some(ProgressLine {
                label: format!("{}, {}", field.proposals[proposal].name, line.label),
                ..line
            })
        });
        lines.take(Progress::MAX_LINES).collect()
    }

    /// Every rung if they are few, and otherwise the first that are still being played.
    fn rung_lines(&self, field: &Field, design: &BalancePlan) -> Vec<ProgressLine> {
        let level = design.level(field);
        let are_few = design.contenders(field) * design.rungs.len() <= Progress::MAX_LINES;
        let entries =
            self.entries.iter().zip(field.proposals).filter(|(entry, _)| entry.dropped_in_round.is_none());
        let rungs = entries.flat_map(|(entry, proposal)| {
            entry.rungs.iter().zip(&design.rungs).map(|(rung, &nodes)| (rung, &proposal.name, nodes))
        });
        let shown = rungs.filter(|(rung, ..)| are_few || (rung.stopped.is_none() && rung.games() > 0));
        let lines = shown.take(Progress::MAX_LINES).map(|(rung, name, nodes)| {
            let judgement = rung.judgement(design, level);
            ProgressLine {
                label: if design.rungs.len() > 1 {
                    format!("{name}, {}", rung_label(nodes))
                } else {
                    name.clone()
                },
                games: rung.games(),
                score: rung.results.score(),
                lower: judgement.interval.lower,
                upper: judgement.interval.upper,
                note: note(rung, judgement).to_owned(),
            }
        });
        lines.collect()
    }
}

fn note(rung: &Rung, judgement: Judgement) -> &'static str {
    match (rung.stopped, judgement.verdict) {
        _ if judgement.drawish => "drawish",
        (Some(Stopped::Proved), _) => "broken",
        (Some(Stopped::Untrained), _) => "no verdict",
        (Some(Stopped::Eliminated), _) => "eliminated",
        (_, Verdict::Balanced) => "balanced",
        (_, Verdict::FavoursA | Verdict::FavoursB) => "unbalanced",
        _ if Grade::of(judgement.interval) == Grade::AboutEven => "about even",
        (Some(_), Verdict::Undecided) => "undecided",
        (None, Verdict::Undecided) => "",
    }
}
