use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const ROOT: &str = "../../proto";
const FILES: [&str; 3] = ["bismar/v1/experiment.proto", "bismar/v1/token.proto", "bismar/v1/worker.proto"];
/// The messages that commands print as JSON.
const PRINTED: [&str; 3] = [".bismar.v1.Experiment", ".bismar.v1.Token", ".bismar.v1.WorkerRecord"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ROOT}/bismar");
    let mut compiler = protox::Compiler::new([ROOT])?;
    compiler.include_source_info(true).include_imports(true).open_files(FILES)?;
    let descriptors = PathBuf::from(env::var("OUT_DIR")?).join("descriptors.bin");
    fs::write(descriptors, compiler.encode_file_descriptor_set())?;
    let builder = PRINTED.iter().fold(tonic_prost_build::configure(), |builder, message| {
        builder.message_attribute(message, "#[derive(serde::Serialize)]")
    });
    Ok(builder.compile_fds(compiler.file_descriptor_set())?)
}
