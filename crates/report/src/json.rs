use bismar_experiment::Report;
use serde::Serialize;

use crate::archive::Archive;
use crate::causes::Causes;
use crate::sections;

/// The report as `report.json` has it. Its `causes` are null if the games cannot be read.
pub fn json<'a>(report: &'a Report, archive: &dyn Archive) -> impl Serialize + use<'a> {
    #[derive(Serialize)]
    struct Explained<'a> {
        #[serde(flatten)]
        report: &'a Report,
        causes: Option<Vec<Causes>>,
    }
    Explained { report, causes: sections::of(report).causes(archive).ok() }
}
