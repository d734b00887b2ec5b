use bismar_experiment::schema;

use crate::output::print_json;

/// Print the JSON Schema of experiment or variant files, for an editor
#[derive(clap::Args)]
#[command(after_help = "Example:\n  bismar schema experiment > experiment.schema.json\n\n\
                        Then begin a file with `#:schema ./experiment.schema.json`.")]
pub struct Schema {
    #[arg(ignore_case = true)]
    file: File,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum File {
    Experiment,
    Variant,
}

impl Schema {
    pub fn run(self) -> anyhow::Result<()> {
        print_json(&match self.file {
            File::Experiment => schema::experiment(),
            File::Variant => schema::variant(),
        })
    }
}
