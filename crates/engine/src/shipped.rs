//! The weights of `configs/weights` and the panels of `configs/panels`, built into the binary.

use std::sync::LazyLock;

use bismar_input::Source;
use bismar_variants::{Variant, with_game};
use include_dir::{Dir, File, include_dir};
use quick_cache::sync::Cache;

use crate::family::Playable;
use crate::model::{Weights, WeightsFile};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs/weights");
static PANELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs/panels");

fn shipped(id: &str) -> Option<WeightsFile> {
    static PARSED: LazyLock<Cache<String, WeightsFile>> = LazyLock::new(|| Cache::new(64));
    PARSED.get_or_insert_with(id, || FOLDER.get_file(format!("{id}.toml")).map(read).ok_or(())).ok()
}

fn read(file: &File) -> WeightsFile {
    let source = Source::new(file.path().display().to_string(), file.contents());
    source.and_then(|source| WeightsFile::parse(&source)).expect("a test reads every shipped file")
}

/// The players that we ship for this very game, if any. They share the network of its default weights, which their
/// files leave out.
pub fn shipped_panel(variant: &Variant) -> Vec<WeightsFile> {
    static FIRST_PLAYERS: LazyLock<Vec<(&Dir, WeightsFile)>> = LazyLock::new(|| {
        PANELS.dirs().filter_map(|panel| Some((panel, read(panel.files().next()?)))).collect()
    });
    let Some((panel, first)) = FIRST_PLAYERS.iter().find(|(_, first)| first.is_trained_on(variant)) else {
        return Vec::new();
    };
    let trained_as = first.origin.as_ref().and_then(|origin| Variant::builtin(&origin.variant).ok());
    let network = trained_as.and_then(|variant| default_weights(&variant).weights.network);
    let mut files: Vec<&File> = panel.files().collect();
    files.sort_by_key(|file| file.path());
    let whole =
        |file: WeightsFile| WeightsFile { weights: file.weights.with_network(network.clone()), ..file };
    files.into_iter().map(read).map(whole).collect()
}

/// The shipped weights of the variant's nearest ancestor whose features fit, or else the untuned ones.
pub fn default_weights(variant: &Variant) -> WeightsFile {
    let untuned = Weights::untuned(variant);
    let suits = |id: &String| {
        let is_alike =
            || Variant::builtin(id).is_ok_and(|ancestor| are_alike(&Weights::untuned(&ancestor), &untuned));
        shipped(id).filter(|file| file.weights.check_fit(variant).is_ok() && is_alike())
    };
    variant.ancestors().iter().find_map(suits).unwrap_or(untuned.into())
}

/// Where training starts: the default weights, or else a first guess with whatever the nearest ancestor that has
/// shipped weights can hand down, such as those of the pieces that the two games share.
pub fn weights_to_learn_from(variant: &Variant) -> WeightsFile {
    let default = default_weights(variant);
    let bequest = |id: &String| {
        let (file, ancestor) = (shipped(id)?, Variant::builtin(id).ok()?);
        let weights = inherited(variant, &ancestor, &file.weights);
        (weights != default.weights).then_some(WeightsFile { weights, origin: file.origin, chances: None })
    };
    variant.ancestors().iter().filter(|_| default.origin.is_none()).find_map(bequest).unwrap_or(default)
}

fn inherited(variant: &Variant, ancestor: &Variant, trained: &Weights) -> Weights {
    let (mut weights, guesses) = (Weights::untuned(variant), Weights::untuned(ancestor));
    let heritable = with_game!(variant.start(), start => {
        ancestor.start().try_into().map_or(Vec::new(), |ancestor| start.heritable(&ancestor))
    });
    let schema = weights.schema.clone();
    let known = |index: usize| {
        Some((index, guesses.get(&schema.weights[index].name)?, trained.get(&schema.weights[index].name)?))
    };
    let shared: Vec<(usize, i32, i32)> = heritable.into_iter().filter_map(known).collect();
    if shared.iter().all(|&(index, guess, _)| agree(guess, weights.values[index])) {
        // A file has 0 for a feature that came after it.
        shared.into_iter().filter(|it| it.2 != 0).for_each(|(index, _, value)| weights.values[index] = value);
    }
    weights
}

/// Names alone do not make features fit: a nightrider may be called N, and in losing chess pieces are a burden.
/// The first guesses show such changes.
fn are_alike(one: &Weights, other: &Weights) -> bool {
    one.values.iter().zip(&other.values).all(|(&one, &other)| agree(one, other))
}

fn agree(guess: i32, other: i32) -> bool {
    (guess - other).abs() <= (guess.abs() / 6).max(60)
}
