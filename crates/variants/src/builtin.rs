//! The files of `configs/variants`, built into the program.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use bismar_input::{InputError, Source, did_you_mean};
use include_dir::{Dir, File, include_dir};

use crate::Variant;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs/variants");

struct Builtin {
    text: &'static str,
    variant: OnceLock<Variant>,
}

static BUILTINS: LazyLock<BTreeMap<&str, Builtin>> = LazyLock::new(|| {
    let entry = |file: &'static File| {
        let id = file.path().to_str()?.strip_suffix(".toml")?;
        Some((id, Builtin { text: file.contents_utf8()?, variant: OnceLock::new() }))
    };
    FILES.files().filter_map(entry).collect()
});

fn find(name: &str) -> Result<(&'static str, &'static Builtin), InputError> {
    let found = BUILTINS.get_key_value(name.trim().to_lowercase().as_str());
    found.map(|(id, builtin)| (*id, builtin)).ok_or_else(|| {
        let message = format!("no built-in variant is called `{name}`");
        InputError::with_remedy(message, did_you_mean(name, BUILTINS.keys()))
    })
}

/// The file of a built-in variant.
pub fn builtin_text(id: &str) -> Result<&'static str, InputError> {
    Ok(find(id)?.1.text)
}

impl Variant {
    /// The built-in variant of this name, in any letter case.
    pub fn builtin(id: &str) -> Result<Variant, InputError> {
        let (id, builtin) = find(id)?;
        let load = || Variant::from_source(&Source::new(format!("{id}.toml"), builtin.text)?, None);
        let variant = builtin.variant.get_or_init(|| {
            let variant = load().unwrap_or_else(|error| panic!("a built-in variant is faulty: {error}"));
            let mut about = variant.about().clone();
            about.ancestors.insert(0, id.to_owned());
            variant.with_about(about)
        });
        Ok(variant.clone())
    }

    /// Every built-in variant, in order of id.
    pub fn builtins() -> &'static [Variant] {
        static ALL: LazyLock<Vec<Variant>> =
            LazyLock::new(|| BUILTINS.keys().flat_map(|id| Variant::builtin(id)).collect());
        &ALL
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_loads_and_its_definition_reads_back() {
        assert_eq!(Variant::builtins().len(), FILES.files().count());
        for variant in Variant::builtins() {
            let again = Variant::from_definition(variant.definition()).unwrap();
            assert_eq!(again.definition(), variant.definition());
            assert_eq!(variant.ancestors()[0], variant.id());
        }
    }
}
