//! The solvers against plain twins, known results and published figures.

mod endings;
mod problems;
mod twin;

use std::ops::ControlFlow;

use bismar_game::{Random, Side};
use bismar_solver::ending::{Observer, Settings, Tables};
use bismar_solver::problem::{Answer, Problem};
use bismar_variants::{Changes, Referee, Variant};

const QUIET: Observer = &|_| ControlFlow::Continue(());

/// A built-in game, with any keys after it: `chess rebirth=home`. Or `board-6x6`, a plain board of that size.
fn variant(text: &str) -> Variant {
    let mut words = text.split(' ');
    let name = words.next().unwrap();
    let changes = words
        .try_fold(Changes::default(), |changes, key| changes.assignment(&key.replace('|', " ")))
        .unwrap();
    let Some((files, ranks)) = name.strip_prefix("board-").and_then(|size| size.split_once('x')) else {
        return Variant::builtin(name).unwrap().with(&changes).unwrap();
    };
    let file = format!(
        "family = 'fairy'\nfiles = {files}\nranks = {ranks}\nposition = 'K@a1 k@a3 w'\n[pieces]\n\
         K = {{ moves = 'K', royal = true }}\nQ = 'Q'\nR = 'R'\nB = 'B'\nN = 'N'\nC = 'RN'\nA = 'BN'\n\
         P = {{ moves = 'fmW fceF ifmnD', pawn = true, home = '*2', first_move_from = '*2', promotes_to = 'R' }}"
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("board.toml"), file).unwrap();
    Variant::load("board.toml", folder.path())
        .unwrap()
        .with(&changes)
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn settings(seconds: f64) -> Settings {
    Settings { memory: 4e9, seconds, folder: None, signature: "test" }
}

fn tables(variant: &Variant) -> Tables {
    Tables::new(variant, settings(f64::INFINITY)).unwrap()
}

fn solve_within(variant: &Variant, referee: &dyn Referee, stipulation: &str, nodes: u64) -> Answer {
    let problem = Problem {
        variant,
        position: referee.game(),
        stipulation: stipulation.parse().unwrap(),
        is_reversed: false,
    };
    problem.solve(nodes, &|| ControlFlow::Continue(())).unwrap()
}

fn solve(game: &str, position: &str, stipulation: &str) -> Answer {
    let variant = variant(game);
    solve_within(&variant, &*variant.referee_at(position).unwrap(), stipulation, u64::MAX)
}

/// The kings and a few other pieces of a game of the chess family, crowded near a corner so that mates are common.
fn random_position(variant: &Variant, random: &mut Random) -> Option<Box<dyn Referee>> {
    let rules = variant.fairy_rules()?;
    let (royals, others): (Vec<_>, Vec<_>) =
        rules.kinds().partition(|&kind| rules.piece_type(kind).spec.royal);
    let mut squares = Vec::from_iter(rules.geometry.squares.iter());
    let corner = [squares[0], squares[squares.len() - 1]][random.below(2)];
    squares.sort_by_cached_key(|square| square.distance(corner) as usize + random.below(3));
    squares.truncate(12);
    let kings = Side::BOTH.into_iter().filter_map(|side| Some((side, *royals.first()?)));
    let men = (0..2 + random.below(3)).map(|_| (*random.pick(&Side::BOTH), *random.pick(&others)));
    let men = Vec::from_iter(kings.chain(men));
    random.shuffle(&mut squares[1..]);
    let name = |((side, kind), square)| {
        format!(
            "{}@{}",
            bismar_fairy::text::piece_text(rules, rules.piece(side, kind)),
            rules.geometry.name(square)
        )
    };
    let list = Vec::from_iter(men.into_iter().zip(squares).map(name)).join(" ");
    variant
        .referee_at(&format!("{list} {}", random.pick(&["w", "b"])))
        .ok()
        .filter(|it| it.outcome().is_none())
}
