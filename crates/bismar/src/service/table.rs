//! Plain tables, and the figures in them.

use std::time::{SystemTime, UNIX_EPOCH};

use bismar_report::columns;

/// A column that is empty in every row is left out.
pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = Vec::from_iter(rows);
    let shown = Vec::from_iter(
        (0..N).filter(|&column| rows.is_empty() || rows.iter().any(|row| !row[column].is_empty())),
    );
    let cell = |text: &str| if text.is_empty() { "-" } else { text }.to_owned();
    let rows = [header.map(str::to_owned)].into_iter().chain(rows);
    columns(rows.map(|row| shown.iter().map(|&column| cell(&row[column])).collect()), |_| false)
}

/// A length of time in its two largest units.
pub fn span(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d {}h", seconds / 86_400, seconds / 3600 % 24),
    }
}

pub fn ago(unix_seconds: i64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
    format!("{} ago", span(now - unix_seconds as f64))
}

pub fn audits(passed: u64, failed: u64) -> String {
    match (passed, failed) {
        (0, 0) => "-".to_owned(),
        (_, 0) => format!("{passed} passed"),
        _ => format!("{passed} passed, {failed} failed"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_show_their_two_largest_units() {
        let spans = [-3.0, 59.4, 59.6, 3725.0, 90_000.0].map(span);
        assert_eq!(spans, ["0s", "59s", "1m 00s", "1h 02m", "1d 1h"]);
    }

    #[test]
    fn cells_cannot_steer_the_terminal() {
        let text = table(["NAME"], [["a\x1b[2J\nb".to_owned()]]);
        assert!(!text.contains('\x1b') && text.lines().count() == 2, "{text}");
    }
}
