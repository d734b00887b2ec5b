use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bismar_input::InputError;
use bismar_report::words::counted;
use bismar_solver::problem::{Answer, Goal, Problem, Stipulation, Variation};
use serde_json::{Value, json};

use super::PositionArgs;
use super::score::{Score, texts};
use crate::output::{print_json, print_text, say};

const REPORT_PERIOD: Duration = Duration::from_secs(10);

/// Solve a problem: a direct mate, helpmate, selfmate, reflexmate, series or proof game
///
/// The side to move begins. Repetition and the move limit are ignored. A search that runs out of nodes says so.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    bismar solve chess --position \"kbK5/pp6/1P6/8/8/8/8/R7 w\" --stipulation \"#2\"\n  \
    bismar solve circe --position \"K@g6 R@a1 k@h8 b\" --stipulation h#1")]
pub struct Solve {
    /// A variant file, a built-in name or an OTN rules string
    variant: String,

    #[command(flatten)]
    position: PositionArgs,

    /// #N, =N, h#N, h#N.5, h=N, s#N, r#N, ser-#N, ser-=N, ser-+N, ser-h#N, ser-h=N, ser-s#N, or diaN for a proof game
    /// that ends in the position. `exact-` before it rules out short solutions
    #[arg(long, value_name = "TEXT")]
    stipulation: String,

    /// Then solve it with the other side beginning
    #[arg(long)]
    duplex: bool,

    /// The most moves to make in the search
    #[arg(long, value_name = "N", default_value_t = 2_000_000_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<()> {
        let stipulation: Stipulation =
            self.stipulation.parse().map_err(|error: InputError| error.about("--stipulation"))?;
        let (mut variant, referee) = self.position.open(&self.variant)?;
        let mut side = referee.chooser();
        if stipulation.goal == Goal::Diagram {
            variant = self.position.variant(&self.variant)?;
            side = variant.playable_at(&referee.position_text()).map(|_| variant.referee().chooser())?;
        }
        let problem =
            |is_reversed| Problem { variant: &variant, position: referee.game(), stipulation, is_reversed };
        let reversed = self.duplex.then(|| self.answer(problem(true))).transpose()?;
        let answer = self.answer(problem(false))?;
        if self.json {
            let mut document = document(&answer, stipulation);
            document["duplex"] = json!(reversed.map(|answer| self::document(&answer, stipulation)));
            return print_json(&document);
        }
        let halves = [Some((side, answer)), reversed.map(|answer| (!side, answer))].into_iter().flatten();
        let texts = halves.map(|(side, answer)| self.text(&answer, stipulation, variant.side_name(side)));
        print_text(Vec::from_iter(texts).join("\n\n"))
    }

    fn answer(&self, problem: Problem) -> Result<Answer, InputError> {
        let (start, calls, reports) = (Instant::now(), Cell::new(0u32), Cell::new(1));
        problem.solve(self.nodes, &|| {
            calls.set(calls.get().wrapping_add(1));
            if calls.get().is_multiple_of(256) && start.elapsed() > REPORT_PERIOD * reports.get() {
                say(format_args!("still searching after {} s", start.elapsed().as_secs()));
                reports.set(2 * reports.get());
            }
            ControlFlow::Continue(())
        })
    }

    fn text(&self, answer: &Answer, stipulation: Stipulation, side: &str) -> String {
        let score = Score { begins_with_reply: stipulation.begins_with_reply() };
        let listed = answer.solutions.len() as u64;
        let verdict = match answer.count {
            None if listed == 0 => format!("unknown: {} nodes do not settle it; raise --nodes", self.nodes),
            None => format!(
                "at least {}, but {} nodes do not find all; raise --nodes",
                counted(listed, "solution"),
                self.nodes
            ),
            Some(0) => "no solution".to_owned(),
            Some(count) if answer.short_count > 0 => {
                format!("{}, {} short", counted(count, "solution"), answer.short_count)
            }
            Some(count) => counted(count, "solution"),
        };
        let mark = if stipulation.has_keys() { "!" } else { "" };
        let solutions = |is_short: bool| {
            let wanted = answer.solutions.iter().filter(|solution| solution.is_short == is_short);
            wanted.flat_map(|solution| score.tree(std::slice::from_ref(&solution.play), mark)).collect()
        };
        let set_play = match stipulation.has_keys() {
            true => score.tree(&answer.set_play, ""),
            false => answer.set_play.chunks(1).flat_map(|line| score.tree(line, "")).collect(),
        };
        let tries = answer
            .tries
            .iter()
            .map(|it| format!("{}? but {}!", score.step(&it.step), score.step(&it.refutation)));
        let sections: [(&str, Vec<String>); 4] = [
            ("Short solutions", solutions(true)),
            (if stipulation.has_keys() { "Keys" } else { "Solutions" }, solutions(false)),
            ("Set play", set_play),
            ("Tries", tries.collect()),
        ];
        let mut text = format!("{stipulation}, the {side} to begin: {verdict}");
        for (title, lines) in sections.iter().filter(|section| !section.1.is_empty()) {
            text += &format!("\n\n{title}\n  {}", lines.join("\n  "));
        }
        match answer.count {
            Some(count) if count > listed => {
                text += &format!("\n\nOnly the first {listed} solutions are shown.")
            }
            Some(_) if !answer.is_complete => {
                text += "\n\nThe nodes ran out before all variations, tries and set play were found."
            }
            _ => {}
        }
        text
    }
}

fn document(answer: &Answer, stipulation: Stipulation) -> Value {
    let lines = |plays: &mut dyn Iterator<Item = &Variation>| {
        json!(Vec::from_iter(plays.flat_map(Variation::lines).map(texts)))
    };
    json!({
        "stipulation": stipulation.to_string(),
        "solutions": answer.count,
        "short_solutions": answer.count.map(|_| answer.short_count),
        "first_moves": answer.first_moves,
        "lines": lines(&mut answer.solutions.iter().map(|solution| &solution.play)),
        "keys": stipulation.has_keys().then_some(&answer.solutions),
        "tries": answer.tries,
        "set_play": lines(&mut answer.set_play.iter()),
        "complete": answer.is_complete,
        "nodes": answer.nodes,
    })
}
