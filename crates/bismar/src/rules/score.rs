//! Lines and variations, numbered as people print them.

use bismar_solver::Step;
use bismar_solver::problem::Variation;

const INDENT: &str = "   ";

/// Numbers turns from 1. With `begins_with_reply` the first turn is the second of its pair.
#[derive(Clone, Copy)]
pub(super) struct Score {
    pub begins_with_reply: bool,
}

/// Moves that have the same sequel.
struct Branch {
    turn: u32,
    moves: Vec<String>,
    /// The rest of its first line, and the lines under that.
    sequel: (String, Vec<String>),
}

impl Score {
    /// What stands before a move, on a line whose last move was in the turn `after`.
    fn number(self, turn: u32, after: Option<u32>) -> String {
        let counted = turn + u32::from(self.begins_with_reply);
        match (after, counted % 2) {
            (Some(after), _) if after == turn => String::new(),
            (_, 0) => format!("{}.", counted / 2 + 1),
            (None, _) => format!("{}...", counted / 2 + 1),
            (Some(_), _) => String::new(),
        }
    }

    pub fn step(self, step: &Step) -> String {
        self.line(std::slice::from_ref(step))
    }

    pub fn line(self, steps: &[Step]) -> String {
        let befores = [None].into_iter().chain(steps.iter().map(|step| Some(step.turn)));
        let words =
            steps.iter().zip(befores).map(|(step, after)| self.number(step.turn, after) + &step.notation);
        Vec::from_iter(words).join(" ")
    }

    /// `mark` follows each first move.
    pub fn tree(self, variations: &[Variation], mark: &str) -> Vec<String> {
        self.branches(variations, mark).into_iter().flat_map(|branch| self.lines(branch, None)).collect()
    }

    fn lines(self, Branch { turn, moves, sequel }: Branch, after: Option<u32>) -> Vec<String> {
        [self.number(turn, after) + &moves.join(", ") + &sequel.0].into_iter().chain(sequel.1).collect()
    }

    fn branches(self, variations: &[Variation], mark: &str) -> Vec<Branch> {
        let mut branches: Vec<Branch> = Vec::new();
        for variation in variations {
            let (sequel, text) = (self.sequel(variation), format!("{}{mark}", variation.step.notation));
            match branches.iter_mut().find(|branch| branch.sequel == sequel) {
                Some(branch) => branch.moves.push(text),
                None => branches.push(Branch { turn: variation.step.turn, moves: vec![text], sequel }),
            }
        }
        branches
    }

    fn sequel(self, variation: &Variation) -> (String, Vec<String>) {
        let note = match &variation.threats[..] {
            [] => if variation.is_zugzwang { " zugzwang" } else { "" }.to_owned(),
            threats => format!(" threat {}", self.tree(threats, "").join(" or ")),
        };
        let mut branches = self.branches(&variation.next, "");
        if note.is_empty()
            && branches.len() == 1
            && let Some(only) = branches.pop()
        {
            let mut lines = self.lines(only, Some(variation.step.turn));
            return (format!(" {}", lines.remove(0)), lines);
        }
        let lines = branches.into_iter().flat_map(|branch| self.lines(branch, None));
        (note, lines.map(|line| format!("{INDENT}{line}")).collect())
    }
}

/// As `--moves` takes them.
pub(super) fn texts<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Vec<&'a str> {
    steps.into_iter().map(|step| step.text.as_str()).collect()
}
