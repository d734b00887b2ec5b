use std::str::FromStr;

use bismar_ticket::Outside;

/// An option that a worker sets by itself, and so may be any text. An operator writes `OPTION=VALUE` for every engine
/// that has the option, or `ENGINE:OPTION=VALUE` for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preset {
    /// An engine that is named must have the option.
    pub engine: Option<String>,
    pub option: String,
    pub value: String,
    /// Whether the value is the path of a file that the experiment sent.
    pub is_sent: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PresetError {
    #[error("write OPTION=VALUE or ENGINE:OPTION=VALUE on one line, such as `SyzygyPath=/data/syzygy`")]
    Shape,
    #[error("an engine's threads are counted against the worker's, so only an experiment may set them")]
    Threads,
}

impl FromStr for Preset {
    type Err = PresetError;

    fn from_str(text: &str) -> Result<Self, PresetError> {
        let (name, value) =
            text.split_once('=').filter(|_| !text.contains(char::is_control)).ok_or(PresetError::Shape)?;
        let (engine, option) =
            name.split_once(':').map_or((None, name), |(engine, option)| (Some(engine), option));
        match option.trim() {
            "" => Err(PresetError::Shape),
            option if Outside::is_threads_option(option) => Err(PresetError::Threads),
            option => Ok(Preset {
                engine: engine.map(|engine| engine.trim().to_owned()),
                option: option.to_owned(),
                value: value.trim().to_owned(),
                is_sent: false,
            }),
        }
    }
}
