//! Streams rows as CSV and JSON Lines.

use std::borrow::Cow;
use std::io::Write;

use serde::Serializer;

use crate::cell::{Cell, Column};
use crate::error::Result;

pub trait RowWriter {
    /// `cells` has one cell for each column, of that column's type.
    fn row(&mut self, cells: &[Cell]) -> Result<()>;

    fn finish(self: Box<Self>) -> Result<()>;
}

pub struct Csv<W: Write>(csv::Writer<W>);

impl<W: Write> Csv<W> {
    pub fn new(columns: &[Column], out: W) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(columns.iter().map(|(name, _)| name))?;
        Ok(Csv(writer))
    }
}

impl<W: Write> RowWriter for Csv<W> {
    fn row(&mut self, cells: &[Cell]) -> Result<()> {
        for cell in cells {
            match cell {
                Cell::Null => self.0.write_field("")?,
                Cell::Text(text) => self.0.write_field(inert_in_spreadsheets(text).as_bytes())?,
                other => self.0.write_field(serde_json::to_vec(other)?)?,
            }
        }
        Ok(self.0.write_record(None::<&[u8]>)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.0.flush()?)
    }
}

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe leads.
fn inert_in_spreadsheets(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub struct JsonLines<W> {
    columns: &'static [Column],
    out: W,
}

impl<W: Write> JsonLines<W> {
    pub fn new(columns: &'static [Column], out: W) -> Self {
        JsonLines { columns, out }
    }
}

impl<W: Write> RowWriter for JsonLines<W> {
    fn row(&mut self, cells: &[Cell]) -> Result<()> {
        let names = self.columns.iter().map(|(name, _)| name);
        serde_json::Serializer::new(&mut self.out).collect_map(names.zip(cells))?;
        Ok(self.out.write_all(b"\n")?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.out.flush()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cell::Type;

    const COLUMNS: &[Column] = &[("name", Type::Text), ("score", Type::Integer), ("scores", Type::Integers)];

    fn fill(mut table: Box<dyn RowWriter + '_>) {
        table.row(&["=1+1".into(), (-5).into(), Cell::Integers(vec![Some(-1), None])]).unwrap();
        table.row(&["Ragnarök \"v2\"".into(), Cell::Null, Cell::Integers(vec![])]).unwrap();
        table.row(&[" @SUM(A1)".into(), 0.into(), Cell::Null]).unwrap();
        table.finish().unwrap();
    }

    #[test]
    fn csv_disarms_formulas_but_not_negative_numbers() {
        let mut out = Vec::new();
        fill(Box::new(Csv::new(COLUMNS, &mut out).unwrap()));
        let expected =
            "name,score,scores\n'=1+1,-5,\"[-1,null]\"\n\"Ragnarök \"\"v2\"\"\",,[]\n' @SUM(A1),0,\n";
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }

    #[test]
    fn json_lines_keep_text_as_it_is() {
        let mut out = Vec::new();
        fill(Box::new(JsonLines::new(COLUMNS, &mut out)));
        let text = String::from_utf8(out).unwrap();
        assert_eq!(text.lines().next(), Some(r#"{"name":"=1+1","score":-5,"scores":[-1,null]}"#));
        assert_eq!(text.lines().count(), 3);
    }
}
