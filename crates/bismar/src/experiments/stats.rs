use std::ops::RangeInclusive;

use bismar_experiment::{limits, validate_sprt};
use bismar_stats::balance::{Evidence, Verdict};
use bismar_stats::elo::{self, Estimate};
use bismar_stats::score;
use bismar_stats::sprt::{Decision, Model, Sprt};
use serde::Serialize;

use crate::output::{print_json, print_text};

const MAX_COUNT: u64 = 1_000_000_000_000;

#[derive(clap::Subcommand)]
pub enum Stats {
    Balance(Balance),
    Sprt(SprtTest),
}

/// Say whether side A's results show a fair game
///
/// The interval holds however often you look at it, so you may stop playing as soon as it gives a
/// verdict.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bismar stats balance --counts 410,95,495")]
pub struct Balance {
    #[command(flatten)]
    shared: Shared,

    /// How far from 0.5 a balanced game's expected score may be
    #[arg(long, default_value_t = 0.05, allow_hyphen_values = true, value_parser = within(limits::MARGIN))]
    margin: f64,
}

/// Say whether a candidate's results show it to be stronger than its opponent
///
/// The test passes if `elo1` is the likelier bound by enough, and fails if `elo0` is.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bismar stats sprt --counts 105,1402,3310,1533,121 --elo0 0 --elo1 5")]
pub struct SprtTest {
    #[command(flatten)]
    shared: Shared,

    /// The lower bound, in normalized Elo
    #[arg(long, default_value_t = Sprt::GAIN.elo0, allow_hyphen_values = true)]
    elo0: f64,

    /// The upper bound, in normalized Elo
    #[arg(long, default_value_t = Sprt::GAIN.elo1, allow_hyphen_values = true)]
    elo1: f64,

    /// The chance of failing when the truth is `elo1`
    #[arg(long, default_value_t = 0.05, allow_hyphen_values = true, value_parser = within(limits::ERROR_RATE))]
    beta: f64,

    /// Read the bounds as ordinary, logistic Elo
    #[arg(long)]
    logistic: bool,
}

#[derive(clap::Args)]
struct Shared {
    /// Losses, draws and wins, or the pairs of games worth 0, 0.5, 1, 1.5 and 2 points
    #[arg(long, value_name = "a,b,c[,d,e]", allow_hyphen_values = true, value_parser = parse_counts)]
    counts: Counts,

    /// The error rate: the chance that the interval misses, or of passing when the truth is `elo0`
    #[arg(long, default_value_t = 0.05, allow_hyphen_values = true, value_parser = within(limits::ERROR_RATE))]
    alpha: f64,

    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
struct Counts(Vec<u64>);

#[derive(Serialize)]
struct BalanceAnswer {
    score: Option<f64>,
    lower: f64,
    upper: f64,
    verdict: Verdict,
}

#[derive(Serialize)]
struct SprtAnswer {
    llr: f64,
    llr_bounds: [f64; 2],
    verdict: Decision,
    score: Option<f64>,
    elo: Option<f64>,
    elo_lower: Option<f64>,
    elo_upper: Option<f64>,
    nelo: Option<f64>,
    /// These three hold only if the number of games was fixed beforehand.
    elo95: Option<f64>,
    nelo95: Option<f64>,
    los: Option<f64>,
}

impl Stats {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Stats::Balance(command) => command.run(),
            Stats::Sprt(command) => command.run(),
        }
    }
}

impl Balance {
    fn run(self) -> anyhow::Result<()> {
        let Shared { counts: Counts(counts), alpha, json } = self.shared;
        let evidence = Evidence::new(&counts);
        let (interval, verdict) = (evidence.interval(alpha), evidence.verdict(alpha, self.margin));
        let answer =
            BalanceAnswer { score: score(&counts), lower: interval.lower, upper: interval.upper, verdict };
        if json {
            return print_json(&answer);
        }
        let words = match verdict {
            Verdict::Balanced => format!("Balanced, to within {} of an even score.", self.margin),
            Verdict::FavoursA => "The game favours side A.".to_owned(),
            Verdict::FavoursB => "The game favours side B.".to_owned(),
            Verdict::Undecided => "Undecided: it needs more games.".to_owned(),
        };
        let so_far =
            answer.score.map_or_else(String::new, |score| format!(" It has scored {score:.4} so far."));
        print_text(format_args!(
            "{words}\nSide A's expected score is between {:.4} and {:.4}, with an error rate of {alpha}.{so_far}",
            answer.lower, answer.upper
        ))
    }
}

impl SprtTest {
    fn run(self) -> anyhow::Result<()> {
        let Shared { counts: Counts(counts), alpha, json } = self.shared;
        let model = if self.logistic { Model::Logistic } else { Model::Normalized };
        let sprt = Sprt { elo0: self.elo0, elo1: self.elo1, model, alpha, beta: self.beta };
        validate_sprt(&sprt)?;
        let answer = SprtAnswer::new(&sprt, &counts);
        if json {
            return print_json(&answer);
        }
        let verdict = match answer.verdict {
            Decision::Passed => "Passed",
            Decision::Failed => "Failed",
            Decision::Undecided => "Undecided",
        };
        let [fail, pass] = answer.llr_bounds;
        print_text(format_args!(
            "{verdict}: the LLR is {:.3}. It fails at {fail:.3} and passes at {pass:.3}.",
            answer.llr
        ))?;
        if let SprtAnswer { elo: Some(elo), elo_lower: Some(lower), elo_upper: Some(upper), .. } = answer {
            print_text(format_args!(
                "Elo {elo:+.1}, between {lower:+.1} and {upper:+.1} with 95% confidence."
            ))?;
        }
        Ok(())
    }
}

impl SprtAnswer {
    fn new(sprt: &Sprt, counts: &[u64]) -> Self {
        let cells = counts.iter().filter(|&&count| count > 0).count();
        let estimate = (cells > 0).then(|| Estimate::new(counts));
        let varied = estimate.filter(|_| cells > 1);
        let interval = (cells > 0).then(|| Evidence::new(counts).interval(0.05));
        SprtAnswer {
            llr: sprt.llr(counts),
            llr_bounds: sprt.bounds(),
            verdict: sprt.decide(counts),
            score: score(counts),
            elo: estimate.map(|estimate| elo::from_score(estimate.score)),
            elo_lower: interval.map(|interval| elo::from_score(interval.lower)),
            elo_upper: interval.map(|interval| elo::from_score(interval.upper)),
            nelo: varied.map(|estimate| estimate.nelo),
            elo95: varied.map(|estimate| estimate.elo95()),
            nelo95: varied.map(|estimate| estimate.nelo95),
            los: varied.map(|estimate| estimate.los),
        }
    }
}

fn parse_counts(text: &str) -> Result<Counts, String> {
    let parse = |count: &str| {
        let number = count.trim().parse().ok().filter(|&number| number <= MAX_COUNT);
        number
            .ok_or_else(|| format!("each count is a whole number from 0 to {MAX_COUNT}, with commas between"))
    };
    let counts: Vec<u64> =
        text.trim().trim_matches(['[', ']']).split(',').map(parse).collect::<Result<_, _>>()?;
    match counts.len() {
        3 | 5 => Ok(Counts(counts)),
        other => Err(format!("there are {other} counts: give three for games, or five for pairs")),
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("use a number from {} to {}", range.start(), range.end()))
    }
}
