use std::ops::ControlFlow;

use anyhow::Context;
use bismar_input::InputError;
use bismar_solver::proof::{MAX_WITHIN, answer};
use bismar_tafl::{DEFENDERS, study};
use bismar_ticket::{Answer, Goal, Proof, ProofJob, Question};
use bismar_variants::{AnyGame, Family};
use serde_json::json;

use super::PositionArgs;
use crate::output::{print_json, print_text};

/// Prove that a win, or in tafl a fortress or an anchor, can be forced, or that it cannot
///
/// Both `yes` and `no` are proved. When the nodes run out, the answer is `unknown`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bismar prove perkis19 --goal fortress --within 4")]
pub struct Prove {
    /// A variant file, a built-in name or an OTN rules string
    variant: String,

    #[command(flatten)]
    position: PositionArgs,

    #[arg(long, ignore_case = true)]
    goal: GoalArg,

    /// The most turns that the side which wants the goal may take
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_WITHIN)))]
    within: u32,

    /// The most moves to make in the search
    #[arg(long, value_name = "N", default_value_t = 20_000_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GoalArg {
    /// The side to move wins
    Win,
    /// Tafl: the defenders win, or seal the king behind men who cannot be taken
    Fortress,
    /// Tafl: the defenders win, or the king touches a man who cannot be taken
    Anchor,
}

impl Prove {
    pub fn run(self) -> anyhow::Result<()> {
        let (variant, referee) = self.position.open(&self.variant)?;
        let (goal, side) = match self.goal {
            GoalArg::Win => (Goal::Win, referee.chooser()),
            _ if variant.family() != Family::Tafl => {
                let message = "only a tafl game has fortresses and anchors";
                return Err(InputError::with_remedy(message, "use `--goal win`").into());
            }
            _ if matches!(referee.game(), AnyGame::Tafl(game) if !study::knows_strongholds(game.layout())) => {
                let message = "fortresses and anchors cannot be proved in a game with special men, jumps, berserk \
                               moves, `no_entry` or `hostile_when_occupied`";
                return Err(InputError::with_remedy(message, "use `--goal win`").into());
            }
            GoalArg::Fortress => (Goal::Fortress, DEFENDERS),
            GoalArg::Anchor => (Goal::Anchor, DEFENDERS),
        };
        let job =
            ProofJob { questions: vec![Question { goal, side, within: self.within }], nodes: self.nodes };
        let proofs = answer(&variant, referee.game(), &job, &|| ControlFlow::Continue(()));
        let proof = proofs.and_then(|mut proofs| proofs.pop()).context("the proof was abandoned")?;
        if self.json {
            let within = proof.question.within;
            return print_json(&json!({ "answer": proof.answer, "within": within, "line": proof.line }));
        }
        print_text(self.sentence(&proof, variant.side_name(side)))
    }

    fn sentence(&self, proof: &Proof, side: &str) -> String {
        let goal = match proof.question.goal {
            Goal::Win => "a win",
            Goal::Fortress => "a fortress",
            Goal::Anchor => "an anchor",
            Goal::Draw => "a draw",
        };
        let within = proof.question.within;
        let aim = format!("force {goal} within {within} turn{}", if within == 1 { "" } else { "s" });
        match proof.answer {
            Answer::Yes if proof.line.is_empty() => format!("yes: the {side} already have {goal}"),
            Answer::Yes => format!("yes: the {side} can {aim}\n{}", proof.line.join(" ")),
            Answer::No => format!("no: the {side} cannot {aim}"),
            Answer::Unknown => {
                format!(
                    "unknown: {} nodes do not show whether the {side} can {aim}; raise --nodes",
                    self.nodes
                )
            }
        }
    }
}
