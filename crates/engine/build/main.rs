mod signature;

use std::path::Path;

fn main() -> Result<(), signature::Error> {
    let (signature, read) = signature::of(Path::new("../.."))?;
    // `include_dir!` does not tell cargo which files it read.
    let included = ["../../configs/weights", "../../configs/panels"].map(Into::into);
    read.iter().chain(&included).for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
    println!("cargo::rustc-env=BISMAR_SIGNATURE={signature}");
    Ok(())
}
