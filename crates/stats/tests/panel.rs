//! The panel's error rates, by seeded simulation with players that differ.

use bismar_game::Random;
use bismar_stats::panel::{EARLY_SHARE, Estimate, is_moving, next_look, seats};

const RUNS: u64 = 1500;

fn normal(random: &mut Random) -> f64 {
    (0..12).map(|_| random.unit()).sum::<f64>() - 6.0
}

/// In logits: the game's own edge, and the spread of a player's luck with each side and of a pairing's.
#[derive(Clone, Copy, Debug)]
struct Truth {
    edge: f64,
    luck: f64,
    draws: f64,
}

impl Truth {
    fn chance(self, luck: f64) -> f64 {
        1.0 / (1.0 + (-self.edge - self.luck * luck).exp())
    }

    fn score(self) -> f64 {
        let mut random = Random::new(9);
        let wins: f64 = (0..200_000).map(|_| self.chance(1.5 * normal(&mut random))).sum();
        self.draws / 2.0 + (1.0 - self.draws) * wins / 200_000.0
    }

    /// The estimates at every planned look up to 2,048 games.
    fn looks(self, size: usize, random: &mut Random) -> Vec<Estimate> {
        let skills: Vec<[f64; 2]> = (0..size).map(|_| [normal(random), normal(random)]).collect();
        let pairings: Vec<f64> = (0..size * size).map(|_| normal(random) / 2.0).collect();
        let (mut players, mut looks) = (vec![[0; 3]; size], Vec::new());
        for game in 0..2048 {
            let [a, b] = seats(game, size);
            let wins = random.unit() < self.chance(skills[a][0] - skills[b][1] + pairings[a * size + b]);
            let cell = if random.unit() < self.draws { 1 } else { 2 * usize::from(wins) };
            [a, b].into_iter().for_each(|player| players[player][cell] += 1);
            if next_look(game) == game + 1 {
                looks.push(Estimate::new(&players, None).unwrap());
            }
        }
        looks
    }
}

#[test]
fn the_interval_holds_the_score_at_whichever_look_play_stops() {
    let mut random = Random::new(1);
    let cases = [
        (8, 0.0, 0.0, 0.0),
        (8, 0.4, 0.1, 0.1),
        (12, 0.6, 0.5, 0.0),
        (8, 3.0, 0.4, 0.0),
        (14, 0.0, 0.3, 0.7),
    ];
    for (size, edge, luck, draws) in cases {
        let truth = Truth { edge, luck, draws };
        let (score, mut misses, mut width) = (truth.score(), 0, 0.0);
        for _ in 0..RUNS {
            let looks = truth.looks(size, &mut random);
            let is_final = |look: &&Estimate| {
                let has_verdict = look.interval(EARLY_SHARE * 0.05).least_imbalance() > 0.0;
                look.narrowing() > 0.93 || has_verdict && look.interval(0.05).width() < 0.15
            };
            let interval = looks.iter().find(is_final).unwrap_or(&looks[4]).interval(0.05);
            misses += u64::from(!(interval.lower..=interval.upper).contains(&score));
            width += interval.width() / RUNS as f64;
        }
        println!("{truth:?}: {misses} misses, width {width:.3}");
        assert!(
            misses as f64 <= 0.06 * RUNS as f64 && width < 0.4,
            "{truth:?}: {misses} misses, width {width}"
        );
    }
}

#[test]
fn everyone_plays_both_sides_equally_and_meets_all_the_others() {
    let mut games = [[0; 8]; 8];
    (0..112).map(|game| seats(game, 8)).for_each(|[a, b]| games[a][b] += 1);
    assert!((0..64).all(|cell| games[cell / 8][cell % 8] == if cell / 8 == cell % 8 { 0 } else { 2 }));
}

#[test]
fn lines_that_decide_their_games_widen_the_interval() {
    let players = [[100, 0, 100]; 8];
    let width = |lines| Estimate::new(&players, lines).unwrap().interval(0.05).width();
    assert!(width(None) < 0.1 && width(Some(&[10, 0, 0, 0, 10])) > 0.4);
    assert!(Estimate::new(&players, Some(&[0, 0, 1])).is_none());
}

#[test]
fn a_settled_score_is_seldom_called_moving_and_a_moving_one_mostly_is() {
    let mut random = Random::new(2);
    let mut share = |drift: f64| {
        let mut changes = || Vec::from_iter((0..8).map(|_| drift + 0.05 * normal(&mut random)));
        (0..RUNS).filter(|_| is_moving(&changes())).count() as f64 / RUNS as f64
    };
    assert!(share(0.0) < 0.2 && share(0.05) > 0.8);
}
