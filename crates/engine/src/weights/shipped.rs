//! The weights of `configs/weights`, built into the binary.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use bismar_input::Source;
use bismar_variants::Variant;
use include_dir::{Dir, File, include_dir};

use super::{Weights, WeightsFile};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs/weights");

/// Each file by its variant's id, parsed when it is first needed.
static SHIPPED: LazyLock<BTreeMap<&str, (&File, OnceLock<WeightsFile>)>> = LazyLock::new(|| {
    let entry =
        |file: &'static File| Some((file.path().to_str()?.strip_suffix(".toml")?, (file, OnceLock::new())));
    FOLDER.files().filter_map(entry).collect()
});

fn shipped(id: &str) -> Option<&'static WeightsFile> {
    let (file, parsed) = SHIPPED.get(id)?;
    Some(parsed.get_or_init(|| {
        let source = Source::new(file.path().display().to_string(), file.contents());
        source.and_then(|source| WeightsFile::parse(&source)).expect("a test reads every shipped file")
    }))
}

/// The shipped weights of the variant's nearest ancestor whose features fit, or else the untuned ones.
pub fn default_weights(variant: &Variant) -> WeightsFile {
    let untuned = Weights::untuned(variant);
    let suits = |id: &String| {
        let is_alike =
            || Variant::builtin(id).is_ok_and(|ancestor| are_alike(&Weights::untuned(&ancestor), &untuned));
        shipped(id).filter(|file| file.weights.check_fit(variant).is_ok() && is_alike())
    };
    variant
        .ancestors()
        .iter()
        .find_map(suits)
        .cloned()
        .unwrap_or(WeightsFile { weights: untuned, origin: None })
}

/// Names alone do not make features fit: a nightrider may be called N, and in losing chess men are a burden.
/// The first guesses show such changes.
fn are_alike(one: &Weights, other: &Weights) -> bool {
    one.values().iter().zip(other.values()).all(|(one, other)| (one - other).abs() <= (one.abs() / 6).max(60))
}
