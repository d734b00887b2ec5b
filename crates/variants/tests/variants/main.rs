//! Variant files, arrays in bulk, and OpenTafl's formats.

mod colourings;
mod damage;
mod files;
mod opentafl;
mod referee;

use bismar_input::{InputError, Source};
use bismar_variants::{Changes, Variant};

fn read(text: &str) -> Result<Variant, InputError> {
    Variant::from_source(&Source::new("mine.toml", text)?, None)
}

fn builtin(id: &str) -> Variant {
    Variant::builtin(id).unwrap()
}

fn changed(id: &str, settings: &[&str]) -> Result<Variant, InputError> {
    builtin(id).with(&settings.iter().copied().try_fold(Changes::default(), Changes::assignment)?)
}
