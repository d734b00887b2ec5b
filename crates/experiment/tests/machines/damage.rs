//! Damaged files are refused, or read as a valid plan. They never panic.

use bismar_engine::{Weights, WeightsFile};
use bismar_experiment::{Submission, load, load_text};
use bismar_input::{InputError, Source};
use bismar_test_support::damage::survives;

fn valid(loaded: Result<Submission, InputError>) -> Result<(), InputError> {
    loaded.map(|Submission { plan, blobs, .. }| plan.validate(&blobs).unwrap())
}

#[test]
fn damaged_experiment_files() {
    for keys in [
        "kind = 'balance'\nnodes = [20, 80]\nmargin = 0.1 # wide\n[[proposal]]\nname = 'A long name'\nrules.goal = 'edge'",
        "kind = 'match'\nname = 'A long name'\nclock = '10s+0.1s'\nsprt = { elo0 = -5 }\ncandidate.params.width = 7",
        "kind = 'tune'\nname = 'A long name'\nside = 'a'\nmax_games = 900\nfit = { history = 2, sparring = 0.25 }",
    ] {
        let sample = format!("variant = 'brandubh' # the smallest\nweights = 'untuned'\n{keys}\n");
        survives(&sample, |bytes| valid(load_text(&Source::new("damaged.toml", bytes)?)));
    }
}

#[test]
fn damaged_books() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("test.toml");
    let experiment =
        "kind = 'balance'\nvariant = 'brandubh'\nweights = 'untuned'\nopenings.book = 'book.txt'";
    std::fs::write(&file, experiment).unwrap();
    let book = "d2-c2 d3-e3 # a comment\n/3t3/3t3/3T3/ttTKTtt/3T3/7/3t3/ defenders moves d3-a3\n";
    survives(book, |bytes| {
        std::fs::write(folder.path().join("book.txt"), bytes).unwrap();
        valid(load(file.to_str().unwrap(), None))
    });
}

#[test]
fn damaged_weights() {
    let head = "format = 1\nfeatures = 'tafl-7x7'\n[search]\nwidth = 5\n[eval]\nattackers = 900 # a man\n";
    survives(&format!("{head}[network]\nking_b1 = 'AQ{}'\n", "A".repeat(169)), |bytes| {
        let WeightsFile { weights, .. } = WeightsFile::parse(&Source::new("damaged.toml", bytes)?)?;
        assert_eq!(Weights::from_blob(&weights.to_blob()).unwrap(), weights);
        Ok(())
    });
}
