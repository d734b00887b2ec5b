//! The weights of `configs/weights` and the panels of `configs/panels`, built into the binary.

use std::sync::LazyLock;

use bismar_input::Source;
use bismar_variants::{Variant, with_game};
use include_dir::{Dir, File, include_dir};
use quick_cache::sync::Cache;

use crate::family::{Counterpart, Playable};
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

/// The shipped weights of this very game. Or else those of its nearest relative, as they are if they fit and adapted if
/// not. A game without a relative has the untuned ones.
pub fn default_weights(variant: &Variant) -> WeightsFile {
    if let Some(own) = shipped(variant.id()).filter(|file| file.is_trained_on(variant)) {
        return own;
    }
    let (untuned, relatives) = (Weights::untuned(variant), relatives(variant));
    let fits = |relative: &&Variant| {
        Weights::feature_set(relative) == untuned.features()
            && are_alike(&Weights::untuned(relative), &untuned)
    };
    let file = |relative: &Variant| shipped(relative.id()).expect("a relative has shipped weights");
    let adapted = |relative: &Variant| {
        let WeightsFile { weights, origin, .. } = file(relative);
        WeightsFile { weights: adapted(variant, relative, &weights), origin, chances: None }
    };
    let fitting = relatives.iter().copied().find(fits).map(file);
    fitting.or_else(|| relatives.first().copied().map(adapted)).unwrap_or(untuned.into())
}

/// The games that are akin to this one and have shipped weights, the nearest in rules and size first. Ancestors and
/// games that it only adds to come before the rest, which were trained for some rule that it lacks.
fn relatives(variant: &Variant) -> Vec<&'static Variant> {
    static TRAINED: LazyLock<Vec<Variant>> = LazyLock::new(|| {
        FOLDER.files().filter_map(|file| Variant::builtin(file.path().file_stem()?.to_str()?).ok()).collect()
    });
    let is_akin = |other: &&Variant| {
        other.family() == variant.family()
            && with_game!(variant.start(), start => other.start().try_into().is_ok_and(|other| start.is_akin(&other)))
    };
    let span = |variant: &Variant| variant.board().cells.len().isqrt();
    let (mut relatives, own_span) = (Vec::from_iter(TRAINED.iter().filter(is_akin)), span(variant));
    relatives.sort_by_cached_key(|relative| {
        let distance =
            variant.definition().distance(relative.definition()) + own_span.abs_diff(span(relative));
        let generation = variant.ancestors().iter().position(|id| id == relative.id());
        let is_foreign = generation.is_none() && !variant.definition().includes(relative.definition());
        (is_foreign, distance, generation.unwrap_or(usize::MAX), relative.id())
    });
    relatives
}

/// The variant's first guess, changed as training changed the relative's.
fn adapted(variant: &Variant, relative: &Variant, trained: &Weights) -> Weights {
    let (untuned, guesses) = (Weights::untuned(variant), Weights::untuned(relative));
    let counterparts = with_game!(variant.start(), start => {
        relative.start().try_into().map_or(Vec::new(), |relative| start.counterparts(&relative))
    });
    let mut values = Vec::from_iter(untuned.values.iter().map(|&value| f64::from(value)));
    // A file has 0 for a feature that came after it.
    for Counterpart { own, theirs, share } in
        counterparts.into_iter().filter(|it| trained.values[it.theirs] != 0)
    {
        values[own] += share * f64::from(trained.values[theirs] - guesses.values[theirs]);
    }
    untuned.rounded(&values)
}

/// Names alone do not make features fit: a nightrider may be called N. The first guesses show such changes.
fn are_alike(one: &Weights, other: &Weights) -> bool {
    let agree = |(&guess, &other): (&i32, &i32)| (guess - other).abs() <= (guess.abs() / 6).max(60);
    one.values.iter().zip(&other.values).all(agree)
}
